"""Solves a loop that counts its turns, with its counters at 0 as each turn begins.

The states before the loop are solved as far as its head, and those after it from where it is left,
with the turns added to the counters again. No step may have a choice. Counters that are compared
with a cap begin each turn as they began the first, for as many turns as that gives the same answer.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from operator import sub
from typing import NamedTuple, TypeAlias, cast

from boonbane.distributions.weights import Weights, mix
from boonbane.limits import estimates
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


class _NearTheCapError(Exception):
    """The states of a loop cannot all be found within its cap, so its count stays in them."""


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
        return states.ended(number) or (type(number) is int and bool(states.block(number).turn))

    reached = cast("Weights[Hashable]", states.solve_from(starts, states.step, stops, None))
    head = next((states.block(it) for it in reached.values if not states.ended(it)), None)
    if head is None:
        return reached
    entering, others = reached.split(lambda number: states.block(number) is head)
    left = _Loop(head, entering, states, search).left()
    return past_counted_loops(mix([(1, left), (1, others)], 1), states, search)


class _Loop(NamedTuple):
    """A loop, with the states in which it is entered."""

    head: Block
    entering: Weights[Hashable]
    states: NumberedStates
    search: Search

    def left(self) -> Weights[Hashable]:
        """The states in which it is left."""
        head = self.head
        counters = (*head.counters, *dict.fromkeys(cap.counter for cap in head.caps))
        if turns := self._turns_below_the_caps(counters):
            with suppress(_NearTheCapError):
                first = self.counts(self.entering.values[0], counters)
                stopped = _CountedLoop(self, counters, first, turns).stopped()
                left, at_the_cap = stopped.split(self.is_left)
                return mix([(1, left), (1, self._uncounted(at_the_cap))], 1)
        if head.counters:
            return _CountedLoop(self, head.counters, (0,) * len(head.counters), None).stopped()
        return self._uncounted(self.entering)

    def is_left(self, number: Hashable) -> bool:
        states = self.states
        return type(number) is int and (
            states.ended(number) or states.block(number) not in self.head.turn
        )

    def counts(self, number: Hashable, names: Sequence[str]) -> _Counts:
        state = self.states.state(number)
        return tuple([state[self.head.places[name]] for name in names])

    def _uncounted(self, starts: Weights[Hashable]) -> Weights[Hashable]:
        """They are scaled up, or else the last turns would be cut off for being so unlikely."""
        if not starts:
            return starts
        left = self.states.solve_from(starts.rescaled(), self.states.step, self.is_left, None)
        return mix([(starts.mass, cast("Weights[Hashable]", left))], starts.denominator)

    def _turns_below_the_caps(self, counters: Sequence[str]) -> int:
        """How many, from the first, no count reaches its cap in. It is 0 unless they are many."""
        caps = self.head.caps
        names = [*counters, *(cap.limit for cap in caps if isinstance(cap.limit, str))]
        first, *others = {self.counts(number, names) for number in self.entering.values}
        if not caps or others or {*map(type, first)} != {int}:
            return 0
        values, turns = dict(zip(names, first, strict=True)), []
        for counter, step, limit in caps:
            gap = (values[limit] if isinstance(limit, str) else limit) - values[counter]
            # A count moves away from a limit that it has passed.
            if gap * step >= 0:
                turns.append(-(-gap // step) - 1)
        least = min(turns, default=0)
        return least if least >= estimates.TURNS_WORTH_COUNTING - 1 else 0


class _CountedLoop:
    """Each turn begins with the `counters` at `base`. It stops after `most_turns`, if given."""

    def __init__(
        self, loop: _Loop, counters: Sequence[str], base: _Counts, most_turns: int | None
    ) -> None:
        self._loop, self._counters, self._base, self._most_turns = loop, counters, base, most_turns
        self._head, self._entering, self._states, self._search = loop
        # Each state that has been met at the head, and the same with its counters at the base.
        self._at_base: dict[Hashable, Hashable] = {}
        # A number of turns after which each state can be reached.
        self._reached: dict[Hashable, int] = {}
        self._seen: set[Hashable] = set()
        self._added: _Counts | None = None

    def stopped(self) -> Weights[Hashable]:
        """The states in which the loop is left, and those at its head after the most turns."""
        starts = self._entering.map(self._to_base)
        self._reached |= dict.fromkeys(starts.values, 0)
        left = self._states.solve_from(starts, self._step, self._loop.is_left, self._ends_of)
        return cast("Weights[Hashable]", left)

    def _counts(self, number: Hashable) -> _Counts:
        """Less the base."""
        counts = self._loop.counts(number, self._counters)
        if {*map(type, counts)} != {int}:
            raise NotCountedError
        return tuple(map(sub, counts, self._base))

    def _with_more(self, number: Hashable, more: Sequence[int]) -> Hashable:
        slots = list(self._states.state(number))
        for name, amount in zip(self._counters, more, strict=True):
            if place := slots[0].places.get(name):
                slots[place] += amount
        return self._states.number(tuple(slots))

    def _to_base(self, number: Hashable) -> Hashable:
        self._at_base[number] = self._with_more(number, [-it for it in self._counts(number)])
        return self._at_base[number]

    def _step(self, number: Hashable) -> Game:
        row, turns = cast("Weights[Hashable]", self._states.step(number)), self._reached[number]
        for following in {*row.values} - self._seen:
            self._seen.add(following)
            self._reached.setdefault(following, turns)
            if self._states.block(following) is self._head:
                self._added = self._added or self._counts(following)
                if self._counts(following) != self._added:
                    raise NotCountedError
                # A state that only a turn past the cap could reach must not be run: it might raise.
                if (
                    self._reached.setdefault(self._to_base(following), turns + 1)
                    == self._most_turns
                ):
                    raise _NearTheCapError
        onward = [*map(self._at_base.get, row.values, row.values)]
        return Weights(onward, row.counts, row.denominator)

    def _ends_of(self, chain: Chain) -> Weights[Hashable]:
        budget, parts = self._search.budget, components(chain.start, chain.rows)
        heads, is_capped = {*self._at_base.values()}, self._most_turns is not None
        traps = [part for part in parts if is_trap(part, chain.rows)]
        if is_capped and any(map(heads.isdisjoint, traps)):
            raise _NearTheCapError
        if traps and not is_capped:
            # This refuses it, with the chance that it never ends.
            loop_ends(chain, chain.rows, self._search.explorer.name, budget)
        turns = turns_of(chain, heads, budget)
        if turns is None:
            raise NotCountedError
        cut_off, left = budget.cut_off * has_cycles(parts, chain.rows), []
        for first, entering in self._by_first_counts().items():
            starts = Weights.of(entering, self._entering.denominator)
            ends = turns.ends(starts, cut_off, DEEP, self._most_turns)
            numbers = [self._with_more(it, self._after(turn, first)) for turn, it in ends.values]
            left.append((1, Weights(numbers, ends.counts, ends.denominator)))
        return mix(left, 1).reduced()

    def _by_first_counts(self) -> dict[_Counts, dict[AtTurn, int]]:
        """Counts that differ by whole turns are taken as one, which enters at different turns."""
        groups: dict[_Counts, dict[AtTurn, int]] = defaultdict(dict)
        for number, weight in self._entering.items():
            counts = self._counts(number)
            turn = counts[0] // self._added[0] if self._added and self._added[0] else 0
            groups[self._after(-turn, counts)][turn, self._at_base[number]] = weight
        return groups

    def _after(self, turns: int, counts: _Counts) -> _Counts:
        added = self._added or [0] * len(counts)
        return tuple([count + turns * each for count, each in zip(counts, added, strict=True)])
