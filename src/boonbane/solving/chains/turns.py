"""Where a chain ends and after how many turns, from a chain whose states hold no count.

All the chance is passed through the same rows once for each turn, as whole numbers. They grow with
each turn, so where turns are cut off anyway, they are rounded down once they are long.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Container, Hashable, Iterator
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from flint import fmpz

from boonbane.distributions.weights import Weights
from boonbane.limits import estimates
from boonbane.limits.budget import Budget
from boonbane.solving.chains.absorption import absorb
from boonbane.solving.chains.chain import MAX_STEPS, STATES_SEARCHED, Chain, too_many_steps
from boonbane.solving.chains.components import (
    Layers,
    Transitions,
    components,
    has_cycles,
    layers_of,
)
from boonbane.solving.chains.iteration import rounding_scale

# A number of turns, and a state.
AtTurn: TypeAlias = tuple[int, Hashable]
_Chances: TypeAlias = dict[int, int]

# The bits that one weight, and all those of one turn, may have before they are rounded.
_EXACT_BITS, _EXACT_BITS_A_TURN = 2**14, 2**20
# Each state of a cycle within a turn takes a linear solve.
_LONGEST_CYCLE = 32


class _NextTurn(NamedTuple):
    state: Hashable


class _Turn(NamedTuple):
    """What `ended` in one, out of a denominator that is `factor` times that of the turn before."""

    number: int
    factor: int
    ended: _Chances


class Turns:
    """The start of `in_layers` leads to each state where a turn begins. Others lead to a next turn.

    States go by their places there. The chance that waits at each is in the dict of its layer.
    """

    def __init__(self, in_layers: Layers, ends: Container[Hashable], budget: Budget) -> None:
        self._states, rows, onward, (_, *layers) = in_layers
        self._budget, self._places = budget, {it: at for at, it in enumerate(self._states)}
        self._denominators = [row.denominator for row in rows]
        self._whole = math.prod(
            math.lcm(*{self._denominators[place] for place in layer}) for layer in layers
        )
        self._layers: list[_Chances] = [defaultdict(int) for _ in layers]
        self._next: _Chances = defaultdict(int)
        self._ended: _Chances = defaultdict(int)
        targets = {
            at: (it, at) for it, layer in zip(self._layers, layers, strict=True) for at in layer
        }
        for place, state in enumerate(self._states[len(rows) :], len(rows)):
            if type(state) is _NextTurn:
                targets[place] = self._next, self._places[state.state]
            elif state in ends:
                targets[place] = self._ended, place
        self._moves = [
            [(*targets[to], n) for to, n in zip(places, row.counts, strict=True) if to in targets]
            for places, row in zip(onward, rows, strict=True)
        ]

    def ends(
        self, entering: Weights[AtTurn], cut_off: Fraction, least_turns: int, cap: int | None
    ) -> Weights[AtTurn]:
        """Each end with the turn in which it comes, from the first states and their turns.

        A small chain is followed for `least_turns` in any case. At the turn `cap`, each state that
        is in play is given as an end. Nothing is then rounded, nor cut off past half-way.
        """
        least_turns = min(least_turns, STATES_SEARCHED // len(self._moves))
        turns = list(self._turn_by_turn(entering, cut_off, least_turns, cap))
        bits = sum(turn.factor.bit_length() for turn in turns if turn.factor > 1)
        self._budget.expect(*estimates.mixing(sum(len(turn.ended) for turn in turns), bits))
        ends, counts, scale = [], [], fmpz(1)
        for number, factor, ended in reversed(turns):
            self._budget.check()
            ends += [(number, self._states[place]) for place in reversed(ended)]
            counts += [int(scale * count) for count in reversed(ended.values())]
            scale *= factor
        return Weights(ends[::-1], counts[::-1], entering.denominator * int(scale))

    def _turn_by_turn(
        self, entering: Weights[AtTurn], cut_off: Fraction, least_turns: int, cap: int | None
    ) -> Iterator[_Turn]:
        later: dict[int, _Chances] = defaultdict(dict)
        for (turn, state), count in entering.items():
            if self._places.get(state, math.inf) < len(self._moves):
                later[turn][self._places[state]] = count
        least, out_of = (cut_off * entering.denominator / (len(later) or 1)).as_integer_ratio()
        longest: float = math.inf
        if cut_off and cap is None:
            exact = 1 << min(_EXACT_BITS, _EXACT_BITS_A_TURN // len(self._moves))
            longest = max(exact, rounding_scale(max(self._denominators), cut_off))
        scale, playing = 1, self._next
        while later:
            playing.clear()
            for done, turn in enumerate(itertools.count(min(later))):
                for place, count in later.pop(turn, {}).items():
                    playing[place] += count * scale
                may_stop = done >= least_turns and (cap is None or 2 * done < cap)
                if sum(playing.values()) * out_of <= least * scale * may_stop:
                    break
                if done == cap:
                    yield _Turn(turn, 1, dict(playing))
                    break
                if done > MAX_STEPS:
                    raise too_many_steps()
                factor = self._whole if scale < longest else 1
                yield _Turn(turn, factor, self._one_turn(factor))
                scale *= factor

    def _one_turn(self, factor: int) -> _Chances:
        moves, denominators = self._moves, self._denominators
        self._layers[0].update({place: count * factor for place, count in self._next.items()})
        self._next.clear()
        self._ended.clear()
        for layer in self._layers:
            for place, weight in layer.items():
                if share := weight // denominators[place]:
                    for chances, following, count in moves[place]:
                        chances[following] += share * count
            layer.clear()
            self._budget.check()
        return dict(self._ended)


def turns_of(chain: Chain, heads: Container[Hashable], budget: Budget) -> Turns | None:
    """A turn begins at each of the `heads`. None if one has a long cycle of its own."""
    first = [state for state in chain.rows if state in heads]
    rows: dict[Hashable, Weights[Hashable]] = {chain.start: Weights(first, [1] * len(first), 1)}
    renamed = {state: _NextTurn(state) for state in first}
    for state, row in chain.rows.items():
        onward = [*map(renamed.get, row.values, row.values)]
        rows.setdefault(state, Weights(onward, row.counts, row.denominator))
    in_layers = layers_of(chain.start, rows)
    if in_layers is None and (straight := _without_cycles(chain.start, rows, budget)):
        in_layers = layers_of(chain.start, straight)
    return Turns(in_layers, chain.ends, budget) if in_layers else None


def _without_cycles(start: Hashable, rows: Transitions, budget: Budget) -> Transitions | None:
    """The rows that are still reached once each state of a cycle leads straight out of it."""
    cycles = [part for part in components(start, rows) if has_cycles([part], rows)]
    if max(map(len, cycles)) > _LONGEST_CYCLE:
        return None
    cycle_of = {state: part for part in cycles for state in part}
    straight: dict[Hashable, Weights[Hashable]] = {}
    waiting = [start]
    for state in waiting:  # The list grows as the loop finds more.
        if state in rows and state not in straight:
            straight[state] = rows[state]
            if state in cycle_of:
                within = {each: rows[each] for each in cycle_of[state]}
                outside = {to for row in within.values() for to in row.values}
                straight[state] = absorb(state, within, outside, budget).ends
            waiting += straight[state].values
    return straight
