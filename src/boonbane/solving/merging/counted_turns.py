"""Solves a loop that counts its turns, with its counters at 0 as each turn begins.

The states before the loop are solved as far as its head, and those after it from where it is left,
with the turns added to the counters again.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Protocol, cast

from boonbane.distributions.weights import Weights, mix
from boonbane.solving.chains.absorption import loop_ends
from boonbane.solving.chains.chain import Chain
from boonbane.solving.chains.components import components, has_cycles, is_trap
from boonbane.solving.chains.turns import AtTurn, turns_of
from boonbane.solving.explorer import DEEP
from boonbane.solving.games import Game
from boonbane.solving.merging.compiled import Block, State
from boonbane.solving.search import Search


class NotCountedError(Exception):
    """The loop has to be solved with its counters in its states."""


class SolveFrom(Protocol):
    def __call__(
        self,
        starts: Game,
        step: Callable[[Hashable], Game],
        ended: Callable[[Hashable], bool],
        ends_of: Callable[[Chain], Weights[Hashable]] | None = None,
    ) -> Game: ...


class CountedTurns:
    """States go by their `numbers`, which are their places in `states`. No step has a choice."""

    def __init__(
        self,
        search: Search,
        states: Sequence[State],
        numbers: Callable[[State], Hashable],
        step: Callable[[Hashable], Game],
        solve_from: SolveFrom,
    ) -> None:
        self._search, self._states, self._number_of = search, states, numbers
        self._step, self._solve_from = step, solve_from

    def past_all(
        self, starts: Weights[Hashable], ended: Callable[[Hashable], bool]
    ) -> Weights[Hashable]:
        """The ends, from these states of a function that has such loops."""

        def stops(number: Hashable) -> bool:
            return ended(number) or (type(number) is int and bool(self._block(number).counters))

        while True:
            reached = cast("Weights[Hashable]", self._solve_from(starts, self._step, stops))
            first = next((it for it in reached.values if not ended(it)), None)
            if first is None:
                return reached
            head = self._block(first)
            entering, others = reached.split(lambda it, head=head: self._block(it) is head)  # type: ignore[misc]
            starts = mix([(1, self._past(head, entering, ended)), (1, others)], 1)

    def _block(self, number: Hashable) -> Block:
        return cast("Block", self._states[cast("int", number)][0])

    def _counts(self, number: Hashable, head: Block) -> tuple[int, ...]:
        state = self._states[cast("int", number)]
        counts = tuple([state[head.places[name]] for name in head.counters])
        if {*map(type, counts)} != {int}:
            raise NotCountedError
        return counts

    def _with_more(self, number: Hashable, head: Block, more: Sequence[int]) -> Hashable:
        slots = list(self._states[cast("int", number)])
        for name, amount in zip(head.counters, more, strict=True):
            if place := slots[0].places.get(name):
                slots[place] += amount
        return self._number_of(tuple(slots))

    def _past(
        self, head: Block, entering: Weights[Hashable], ended: Callable[[Hashable], bool]
    ) -> Weights[Hashable]:
        """The states in which the loop is left."""
        heads: set[Hashable] = set()
        each_turn: set[tuple[int, ...]] = set()
        known: dict[Hashable, Hashable] = {}

        def from_zero(number: Hashable) -> Hashable:
            first = self._with_more(number, head, [-it for it in self._counts(number, head)])
            heads.add(first)
            return first

        def onward(number: Hashable) -> Hashable:
            if number not in known:
                known[number] = number
                if self._block(number) is head:
                    each_turn.add(self._counts(number, head))
                    if len(each_turn) > 1:
                        raise NotCountedError
                    known[number] = from_zero(number)
            return known[number]

        def step(number: Hashable) -> Game:
            row = cast("Weights[Hashable]", self._step(number))
            return Weights([*map(onward, row.values)], row.counts, row.denominator)

        def is_left(number: Hashable) -> bool:
            return type(number) is int and (ended(number) or self._block(number) not in head.turn)

        def ends_of(chain: Chain) -> Weights[Hashable]:
            (added,) = each_turn or [(1,) * len(head.counters)]
            # Counts that differ by whole turns are one count that enters at different turns.
            groups: dict[tuple[int, ...], dict[AtTurn, int]] = defaultdict(dict)
            for number, weight in entering.items():
                counts = self._counts(number, head)
                turn = counts[0] // added[0] if added[0] else 0
                groups[_after(-turn, added, counts)][turn, from_zero(number)] = weight
            budget, parts = self._search.budget, components(chain.start, chain.rows)
            if any(is_trap(part, chain.rows) for part in parts):
                loop_ends(chain, chain.rows, self._search.explorer.name, budget)
            turns = turns_of(chain, heads, budget)
            if turns is None:
                raise NotCountedError
            cut_off = budget.cut_off * has_cycles(parts, chain.rows)
            left = []
            for first, group in groups.items():
                ends = turns.ends(Weights.of(group, entering.denominator), cut_off, DEEP)
                more = {turn: _after(turn, added, first) for turn, _ in ends.values}
                numbers = [
                    self._with_more(number, head, more[turn]) for turn, number in ends.values
                ]
                left.append((1, Weights(numbers, ends.counts, ends.denominator)))
            return mix(left, 1).reduced()

        left = self._solve_from(entering.map(from_zero), step, is_left, ends_of)
        return cast("Weights[Hashable]", left)


def _after(turns: int, added: Sequence[int], counts: Sequence[int]) -> tuple[int, ...]:
    return tuple([count + turns * each for count, each in zip(counts, added, strict=True)])
