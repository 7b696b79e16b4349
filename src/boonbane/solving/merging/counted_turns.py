"""Solves a loop that counts its turns, with its counters at 0 as each turn begins.

The states before the loop are solved as far as its head, and those after it from where it is left,
with the turns added to the counters again. No step may have a choice.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeAlias, cast

from boonbane.distributions.weights import Weights, mix
from boonbane.solving.chains.absorption import loop_ends
from boonbane.solving.chains.chain import Chain
from boonbane.solving.chains.components import components, has_cycles, is_trap
from boonbane.solving.chains.turns import AtTurn, turns_of
from boonbane.solving.explorer import DEEP
from boonbane.solving.games import Game
from boonbane.solving.merging.compiled import Block, State
from boonbane.solving.search import Search

# A number for each of a loop's counters.
_Counts: TypeAlias = tuple[int, ...]
_Step: TypeAlias = Callable[[Hashable], Game]
_Ended: TypeAlias = Callable[[Hashable], bool]
_EndsOf: TypeAlias = Callable[[Chain], Weights[Hashable]]


class NotCountedError(Exception):
    """The loop has to be solved with its counters in its states."""


class NumberedStates(NamedTuple):
    """The states of one call, which go by their numbers, and the means to solve a chain of them."""

    state: Callable[[Hashable], State]
    number: Callable[[State], Hashable]
    step: _Step
    ended: _Ended
    solve_from: Callable[[Game, _Step, _Ended, _EndsOf | None], Game]

    def block(self, number: Hashable) -> Block:
        return cast("Block", self.state(number)[0])


def past_counted_loops(
    starts: Weights[Hashable], states: NumberedStates, search: Search
) -> Weights[Hashable]:
    """The ends of a call of a function that has such loops."""

    def stops(number: Hashable) -> bool:
        return states.ended(number) or (type(number) is int and bool(states.block(number).counters))

    reached = cast("Weights[Hashable]", states.solve_from(starts, states.step, stops, None))
    head = next((states.block(it) for it in reached.values if not states.ended(it)), None)
    if head is None:
        return reached
    entering, others = reached.split(lambda number: states.block(number) is head)
    left = _CountedLoop(head, entering, states, search).left()
    return past_counted_loops(mix([(1, left), (1, others)], 1), states, search)


class _CountedLoop:
    def __init__(
        self, head: Block, entering: Weights[Hashable], states: NumberedStates, search: Search
    ) -> None:
        self._head, self._entering, self._states, self._search = head, entering, states, search
        # Each state that has been met at the head, and the same with its counters at 0.
        self._from_zero: dict[Hashable, Hashable] = {}
        self._seen: set[Hashable] = set()
        self._added: _Counts | None = None

    def left(self) -> Weights[Hashable]:
        """The states in which the loop is left."""
        starts = self._entering.map(self._at_zero)
        left = self._states.solve_from(starts, self._step, self._is_left, self._ends_of)
        return cast("Weights[Hashable]", left)

    def _counts(self, number: Hashable) -> _Counts:
        state, head = self._states.state(number), self._head
        counts = tuple([state[head.places[name]] for name in head.counters])
        if {*map(type, counts)} != {int}:
            raise NotCountedError
        return counts

    def _with_more(self, number: Hashable, more: Sequence[int]) -> Hashable:
        slots = list(self._states.state(number))
        for name, amount in zip(self._head.counters, more, strict=True):
            if place := slots[0].places.get(name):
                slots[place] += amount
        return self._states.number(tuple(slots))

    def _at_zero(self, number: Hashable) -> Hashable:
        self._from_zero[number] = self._with_more(number, [-it for it in self._counts(number)])
        return self._from_zero[number]

    def _step(self, number: Hashable) -> Game:
        row = cast("Weights[Hashable]", self._states.step(number))
        for following in {*row.values} - self._seen:
            self._seen.add(following)
            if self._states.block(following) is self._head:
                self._added = self._added or self._counts(following)
                if self._counts(following) != self._added:
                    raise NotCountedError
                self._at_zero(following)
        onward = [*map(self._from_zero.get, row.values, row.values)]
        return Weights(onward, row.counts, row.denominator)

    def _is_left(self, number: Hashable) -> bool:
        states = self._states
        return type(number) is int and (
            states.ended(number) or states.block(number) not in self._head.turn
        )

    def _ends_of(self, chain: Chain) -> Weights[Hashable]:
        budget, parts = self._search.budget, components(chain.start, chain.rows)
        if any(is_trap(part, chain.rows) for part in parts):
            # This refuses it, with the chance that it never ends.
            loop_ends(chain, chain.rows, self._search.explorer.name, budget)
        turns = turns_of(chain, {*self._from_zero.values()}, budget)
        if turns is None:
            raise NotCountedError
        cut_off, left = budget.cut_off * has_cycles(parts, chain.rows), []
        for first, entering in self._by_first_counts().items():
            ends = turns.ends(Weights.of(entering, self._entering.denominator), cut_off, DEEP)
            numbers = [self._with_more(it, self._after(turn, first)) for turn, it in ends.values]
            left.append((1, Weights(numbers, ends.counts, ends.denominator)))
        return mix(left, 1).reduced()

    def _by_first_counts(self) -> dict[_Counts, dict[AtTurn, int]]:
        """Counts that differ by whole turns are taken as one, which enters at different turns."""
        groups: dict[_Counts, dict[AtTurn, int]] = defaultdict(dict)
        for number, weight in self._entering.items():
            counts = self._counts(number)
            turn = counts[0] // self._added[0] if self._added and self._added[0] else 0
            groups[self._after(-turn, counts)][turn, self._from_zero[number]] = weight
        return groups

    def _after(self, turns: int, counts: _Counts) -> _Counts:
        added = self._added or [0] * len(counts)
        return tuple([count + turns * each for count, each in zip(counts, added, strict=True)])
