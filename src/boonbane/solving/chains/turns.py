"""Where a chain ends and after how many turns, from a chain whose states hold no count.

All the chance is passed through the same rows once for each turn, as whole numbers.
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
from boonbane.solving.chains.chain import Chain
from boonbane.solving.chains.components import Layers, layers_of

# A number of turns, and a state.
AtTurn: TypeAlias = tuple[int, Hashable]
_Chances: TypeAlias = dict[int, int]

# Turns that do not matter are followed only until so many states have been gone through.
_STATES_SEARCHED = 2_000


class _NextTurn(NamedTuple):
    state: Hashable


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
        self, entering: Weights[AtTurn], cut_off: Fraction, least_turns: int
    ) -> Weights[AtTurn]:
        """Each end with the turn in which it comes, from the first states and their turns.

        A small chain is followed for `least_turns` in any case.
        """
        least_turns = min(least_turns, _STATES_SEARCHED // len(self._moves))
        finished = list(self._turn_by_turn(entering, cut_off, least_turns))
        rows = sum(len(ended) for _, ended in finished)
        self._budget.expect(*estimates.mixing(rows, len(finished) * self._whole.bit_length()))
        ends, counts, scale = [], [], fmpz(1)
        for turn, ended in reversed(finished):
            self._budget.check()
            ends += [(turn, self._states[place]) for place in reversed(ended)]
            counts += [int(scale * count) for count in reversed(ended.values())]
            scale *= self._whole
        return Weights(ends[::-1], counts[::-1], entering.denominator * int(scale))

    def _turn_by_turn(
        self, entering: Weights[AtTurn], cut_off: Fraction, least_turns: int
    ) -> Iterator[tuple[int, _Chances]]:
        """What ends in each turn. Its denominator is `_whole` times that of the turn before."""
        later: dict[int, _Chances] = defaultdict(dict)
        for (turn, state), count in entering.items():
            if self._places.get(state, math.inf) < len(self._moves):
                later[turn][self._places[state]] = count
        least, out_of = (cut_off * entering.denominator / (len(later) or 1)).as_integer_ratio()
        scale, playing = 1, self._next
        while later:
            playing.clear()
            for done, turn in enumerate(itertools.count(min(later))):
                for place, count in later.pop(turn, {}).items():
                    playing[place] += count * scale
                if sum(playing.values()) * out_of <= least * scale * (done >= least_turns):
                    break
                yield turn, self._one_turn()
                scale *= self._whole

    def _one_turn(self) -> _Chances:
        moves, denominators, whole = self._moves, self._denominators, self._whole
        self._layers[0].update({place: count * whole for place, count in self._next.items()})
        self._next.clear()
        self._ended.clear()
        for layer in self._layers:
            for place, weight in layer.items():
                share = weight // denominators[place]
                for chances, following, count in moves[place]:
                    chances[following] += share * count
            layer.clear()
            self._budget.check()
        return dict(self._ended)


def turns_of(chain: Chain, heads: Container[Hashable], budget: Budget) -> Turns | None:
    """A turn begins at each of the `heads`. None if one can go round a cycle of its own."""
    first = [state for state in chain.rows if state in heads]
    rows: dict[Hashable, Weights[Hashable]] = {chain.start: Weights(first, [1] * len(first), 1)}
    renamed = {state: _NextTurn(state) for state in first}
    for state, row in chain.rows.items():
        onward = [*map(renamed.get, row.values, row.values)]
        rows.setdefault(state, Weights(onward, row.counts, row.denominator))
    in_layers = layers_of(chain.start, rows)
    return Turns(in_layers, chain.ends, budget) if in_layers else None
