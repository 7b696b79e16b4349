"""How long a chain that is still growing will take, judged from a few random plays of it.

Fair plays keep to the likeliest states, while a search has to visit the rare ones too. So each play
has loaded dice, and is dropped once fair ones would seldom have gone its way. Plays from the start
show how much further the search must go, and the others go as far from a state that is waiting.
"""

import math
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import accumulate
from random import Random
from time import perf_counter
from typing import NamedTuple

from boonbane.distributions.weights import Weights
from boonbane.limits.budget import Budget

_LONGEST_PLAY = 2_000
# Enough to tell ten million states from a few.
_MOST_MOVES = 30_000
# Added to the count of those met twice, since so small a count is uncertain.
_DOUBT = 3
# A play's dice are the more heavily loaded, the lower the one of these that it takes.
_FAIRNESS = (1, 2, 4, 8)
# One play in so many is from the start.
_PLAYS_A_START = 4
# The slowest timings are left out, and so is a lone one. They may be of a helper that is solved
# only once, or be the collector's.
_SHARE_OF_TIMINGS = 0.9


class Forecast(NamedTuple):
    """The least that is left to do, and some of the states that lie ahead."""

    seconds: float
    sample: list[Hashable]


class _Onward(NamedTuple):
    """The next states that are no end, their chance in all, and the running total of its shares."""

    states: Sequence[Hashable]
    chance: float
    bounds: list[float]


class _LoadedDice:
    """Pólya's urn: each way that a row has gone makes rows like it likelier to go that way.

    They never lead to an end. `fair_share` is how much less likely the play is with fair dice.
    """

    def __init__(self, random: Random) -> None:
        self.fair_share = 1.0
        self._random, self._fairness = random, random.choice(_FAIRNESS)
        self._taken: dict[Hashable, list[int]] = defaultdict(list)

    def next_state(self, onward: _Onward) -> Hashable:
        states, chance, bounds = onward
        self.fair_share *= chance
        if len(states) == 1:
            return states[0]
        random, fairness = self._random, self._fairness
        taken = self._taken[len(bounds), bounds[0]]
        at = int(random.random() * (fairness + len(taken)))
        way = taken[at] if at < len(taken) else bisect(bounds, random.random())
        fair = bounds[way] - (bounds[way - 1] if way else 0)
        if fair:
            self.fair_share *= fair * (fairness + len(taken)) / (fair * fairness + taken.count(way))
        taken.append(way)
        return states[way]


class Plays:
    """States with equal `work_of` share most of their work, so both are counted.

    Those that are `done` have their rows, and those that are `waiting` are known to need one.
    """

    def __init__(
        self,
        row: Callable[[Hashable], Weights[Hashable]],
        ended: Callable[[Hashable], object],
        work_of: Callable[[Hashable], Hashable],
        done: Collection[Hashable],
        waiting: Sequence[Hashable],
        budget: Budget,
    ) -> None:
        self._row, self._ended, self._work_of = row, ended, work_of
        self._done, self._waiting, self._budget = done, waiting, budget
        # The same plays as last time would find their rows at hand, and seem to cost nothing.
        self._random = Random(len(done))
        self._known_work = set(map(work_of, done))
        self._tried = set(self._known_work)
        self._onward: dict[Hashable, _Onward] = {}
        # For each play, the states that it met which have no row yet.
        self._ahead: list[set[Hashable]] = []
        # The seconds of each new row, by whether its work had been done before.
        self._times: dict[bool, list[float]] = {True: [], False: []}
        self._moves = self._furthest = 0

    def play_for(self, seconds: float, start: Hashable) -> None:
        budget = self._budget
        deadline, least = budget.spent + seconds, float(budget.cut_off)
        while self._moves < _MOST_MOVES and not self._is_late(deadline):
            budget.check()
            if len(self._ahead) % _PLAYS_A_START and self._waiting:
                # To reach the state may have been as unlikely as to go on from there.
                state = self._random.choice(self._waiting)
                met = self._play(state, self._furthest, math.sqrt(least), deadline)
            else:
                met = self._play(start, _LONGEST_PLAY, least, deadline)
                self._furthest = max(self._furthest, len(met))
            self._ahead.append(met)

    def _play(self, state: Hashable, moves: int, least: float, deadline: float) -> set[Hashable]:
        dice, met = _LoadedDice(self._random), set()
        for _ in range(max(moves, 1)):
            self._moves += 1
            is_new = state not in self._onward
            onward = self._timed_row(state) if is_new else self._onward[state]
            if state not in self._done:
                met.add(state)
            if not onward.states or (is_new and self._is_late(deadline)):
                break
            state = dice.next_state(onward)
            if dice.fair_share < least:
                break
        return met

    def _is_late(self, deadline: float) -> bool:
        """Not while a lone timing waits for a second."""
        return self._budget.spent > deadline and len(self._times[False]) != 1

    def _timed_row(self, state: Hashable) -> _Onward:
        started = perf_counter()
        row = self._row(state)
        going_on = [(it, count) for it, count in row.items() if not self._ended(it)]
        if state not in self._done:
            seconds, work = perf_counter() - started, self._work_of(state)
            self._times[work in self._tried].append(seconds)
            self._tried.add(work)
        totals = [*accumulate(count for _, count in going_on)]
        chance = totals[-1] / row.denominator if totals else 0
        bounds = [total / totals[-1] for total in totals]
        self._onward[state] = _Onward([it for it, _ in going_on], chance, bounds)
        return self._onward[state]

    def states_left(self) -> float:
        return max(_at_least(self._ahead), len(self._waiting))

    def forecast(self) -> Forecast:
        work_of, known, states = self._work_of, self._known_work, self.states_left()
        work = max(
            _at_least([{*map(work_of, met)} - known for met in self._ahead]),
            len(set(map(work_of, self._waiting)) - known),
        )
        seconds = states * _usual(self._times[True]) + work * _usual(self._times[False])
        return Forecast(seconds, [state for met in self._ahead for state in met])


def _at_least(plays: Iterable[Collection[Hashable]]) -> float:
    """Chao's lower bound on how many things there are, from those met once and met twice."""
    met = Counter(thing for play in plays for thing in play)
    times = Counter(met.values())
    return len(met) + times[1] * (times[1] - 1) / (2 * (times[2] + _DOUBT))


def _usual(seconds: list[float]) -> float:
    kept = sorted(seconds)[: int(len(seconds) * _SHARE_OF_TIMINGS)]
    return sum(kept) / len(kept) if kept else 0
