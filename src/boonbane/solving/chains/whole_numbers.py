"""Where a chain with only short cycles ends, in one pass of whole numbers.

Fractions would be reduced at every move. Here one denominator serves every path: the least number
that stays whole when it is divided by the divisor of each component on the way.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import chain
from operator import mul
from typing import TypeAlias

from flint import fmpq_mat, fmpz_mat

from boonbane.distributions.weights import Weights
from boonbane.limits import estimates
from boonbane.limits.budget import Budget
from boonbane.solving.chains.components import Layers, Transitions, cycle_matrix

# Inverting a larger cycle costs more than fractions do.
_LONGEST_CYCLE = 32

# A divisor, and the whole numbers that give each state's visits from what enters each state.
_Inverse: TypeAlias = tuple[int, Sequence[Sequence[int]]]


class _Denominators(dict[tuple[int, frozenset[int]], int]):
    """The place in `numbers` of a divisor times the least common multiple of those at some places.

    The numbers are long and most states share theirs, so each is worked out and kept only once.
    """

    def __init__(self) -> None:
        self.numbers = [1]
        self._places = {1: 0}

    def __missing__(self, key: tuple[int, frozenset[int]]) -> int:
        divisor, onward = key
        number = divisor * math.lcm(*map(self.numbers.__getitem__, onward))
        place = self[key] = self._places.setdefault(number, len(self.numbers))
        if place == len(self.numbers):
            self.numbers.append(number)
        return place


def layered_ends(in_layers: Layers, budget: Budget) -> Weights[Hashable] | None:
    """As `whole_number_ends`, with no search for the least denominator. None if that would pay."""
    states, rows, onward, layers = in_layers
    denominators, whole = [row.denominator for row in rows], 1
    for layer in layers:
        whole *= math.lcm(*{*map(denominators.__getitem__, layer)})
        if whole.bit_length() > estimates.SHORT_WEIGHT_BITS:
            return None
    inflow = [0] * len(states)
    inflow[layers[0][0]] = whole
    for layer in layers:
        for place in layer:
            share, inflow[place] = inflow[place] // denominators[place], 0
            for following, count in zip(onward[place], rows[place].counts):  # noqa: B905 - slower
                inflow[following] += share * count
        if len(layer) > estimates.ROWS_A_CHECK:
            budget.check()
    return Weights(states[len(rows) :], inflow[len(rows) :], whole)


def whole_number_ends(
    start: Hashable, rows: Transitions, parts: list[list[Hashable]], budget: Budget
) -> Weights[Hashable] | None:
    """The odds of the states that have no row. None if a component is large or cannot be left."""
    if not parts or max(map(len, parts)) > _LONGEST_CYCLE:
        return None
    denominators = _Denominators()
    # For each state, the place in `denominators` of the one that serves all paths from there.
    places: dict[Hashable, int] = defaultdict(int)
    place_of = places.__getitem__
    inverses: list[_Inverse] = []
    for number, part in enumerate(parts):
        row = rows[part[0]]
        if len(part) == 1 and part[0] not in row.values:
            inverses.append((row.denominator, ()))
            places[part[0]] = denominators[row.denominator, frozenset(map(place_of, row.values))]
        else:
            inverses.append(_inverse(tuple(cycle_matrix(part, rows))))
            onward = frozenset(map(place_of, chain(*(rows[state].values for state in part))))
            places.update(dict.fromkeys(part, denominators[inverses[-1][0], onward]))
        if not number % 1024:
            budget.check()
    whole = denominators.numbers[places[start]]
    if not whole:
        return None
    inflow: dict[Hashable, int] = defaultdict(int, {start: whole})
    for number, part in enumerate(reversed(parts)):
        divisor, inverse = inverses.pop()
        if inverse:
            entering = [inflow.pop(state, 0) // divisor for state in part]
            shares = [sum(map(mul, column, entering)) for column in inverse]
        else:
            shares = [inflow.pop(part[0]) // divisor]
        for state, share in zip(part, shares):  # noqa: B905 - strict is slower
            row = rows[state]
            for following, count in zip(row.values, row.counts):  # noqa: B905
                inflow[following] += share * count
        if inverse:
            for state in part:
                inflow.pop(state, None)
        if not number % 256:
            budget.check()
    return Weights.of(inflow, whole)


@lru_cache(maxsize=256)
def _inverse(entries: tuple[int, ...]) -> _Inverse:
    """Most cycles of a chain are alike. One that cannot be left gets a divisor of 0."""
    size = math.isqrt(len(entries))
    matrix = fmpz_mat(size, size, list(entries))
    if not matrix.det():
        return 0, ()
    numerators, divisor = fmpq_mat(matrix).transpose().inv().numer_denom()
    return int(divisor), [[*map(int, row)] for row in numerators.tolist()]
