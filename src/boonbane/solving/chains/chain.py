"""Finding the states of a process that repeats: a loop, or round after round."""

import math
from collections.abc import Callable, Hashable
from itertools import filterfalse, islice
from operator import itemgetter

from boonbane.distributions.weights import Weights
from boonbane.errors import LimitError
from boonbane.limits import estimates
from boonbane.limits.budget import Budget
from boonbane.solving.chains.escape import escape_chance
from boonbane.solving.chains.forecast import Plays

MAX_STEPS = 100_000
_FIRST_LOOK = 60
# Finitely many states are solved exactly. So the search for the last state goes on until one of
# these sizes, or for twice as long as it takes the chance outside to become negligible.
STATES_SEARCHED, _MOVES_SEARCHED = 2_000, 20_000
_PATHS_FOLLOWED = 8


def too_many_steps() -> LimitError:
    return LimitError(
        f"The loop may never end: it still finds new states after {MAX_STEPS:,} steps. "
        "Give it a last step, or a cap on what grows.",
        "never_ends",
    )


class Chain:
    """The states that can be reached from `start`, found one step further at a time.

    `rows` gives the odds of the next state, for each state found that is not one of `ends`. The
    states on the `frontier` have no row yet; reaching one counts as unresolved. States with equal
    `work_of` share most of the work of their rows.
    """

    def __init__(
        self,
        start: Hashable,
        row: Callable[[Hashable], Weights[Hashable]],
        ended: Callable[[Hashable], object],
        budget: Budget,
        work_of: Callable[[Hashable], Hashable] = lambda state: state,
    ) -> None:
        self.start = start
        self._cut_off = float(budget.cut_off)
        self._row, self._ended, self._budget = row, ended, budget
        # The rows that were found before it began again.
        self._known: dict[Hashable, Weights[Hashable]] = {}
        self._sample: list[Hashable] = []
        self._started = budget.spent
        self._is_slow = True
        self._work_of = work_of
        self._next_forecast = budget.seconds * estimates.SHARE_BEFORE_FORECAST
        self._begin()

    def _begin(self) -> None:
        start = self.start
        self.rows: dict[Hashable, Weights[Hashable]] = {}
        self.ends: dict[Hashable, None] = {start: None} if self._ended(start) else {}
        self.frontier = [] if self.ends else [start]
        self.steps = self._moves = 0
        self._found = {start}
        # The chances of a few paths to the frontier, which often show that it still matters.
        self._paths = [(state, 1.0) for state in self.frontier]

    @property
    def states_met(self) -> set[Hashable]:
        """With some from further on, for a refusal to name what multiplies."""
        return self._found.union(self._sample)

    def grow(self) -> None:
        layer, self.frontier = self.frontier, []
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise too_many_steps()
        found, rows, frontier, ended = self._found, self.rows, self.frontier, self._ended
        row_of, is_found = self._known_row if self._known else self._row, found.__contains__
        between_checks = estimates.CHAIN_STATES_A_CHECK
        for state in layer:
            row = rows[state] = row_of(state)
            for following in filterfalse(is_found, row.values):
                found.add(following)
                if ended(following):
                    self.ends[following] = None
                else:
                    frontier.append(following)
            self._moves += (moves := len(row.counts))
            if self._is_slow or moves > between_checks or not len(rows) % between_checks:
                self._check(layer)

    def _known_row(self, state: Hashable) -> Weights[Hashable]:
        return self._known[state] if state in self._known else self._row(state)

    def _follow_paths(self) -> None:
        """After a step, extend those that stay likelier than the cut-off."""
        onward: dict[Hashable, float] = {}
        for state, chance in self._paths:
            row = self.rows[state]
            for following, count in row.items():
                if following not in self.rows and following not in self.ends:
                    share = chance * (count / row.denominator)
                    onward[following] = onward.get(following, 0) + share
        likeliest = sorted(onward.items(), key=itemgetter(1))[-_PATHS_FOLLOWED:]
        self._paths = [path for path in likeliest if path[1] > self._cut_off]

    def _check(self, layer: list[Hashable]) -> None:
        budget = self._budget
        spent = budget.check() - self._started
        self._is_slow = spent > estimates.SLOW_STATE_SECONDS * len(self.rows)
        if spent > self._next_forecast:
            self._refuse_if_hopeless(layer, spent)
            self._next_forecast = estimates.FORECAST_GAP * (budget.spent - self._started)

    def _refuse_if_hopeless(self, layer: list[Hashable], spent: float) -> None:
        """A forecast grows with its number of plays, so one that nears the budget gets more."""
        budget = self._budget
        waiting = [state for state in (*layer, *self.frontier) if state not in self.rows]
        plays = Plays(self._row, self._ended, self._work_of, self.rows, waiting, budget)
        for share in estimates.SHARES_FOR_FORECAST:
            plays.play_for(spent * share, self.start)
            seconds, self._sample = plays.forecast()
            budget.expect(seconds=seconds / estimates.FORECAST_MARGIN)
            if budget.allows(seconds * estimates.FORECAST_MAY_GROW, 0):
                return

    def grow_enough(
        self,
        *,
        escape: Callable[[], float] | None = None,
        after_step: Callable[[], None] | None = None,
        least_steps: int = 0,
    ) -> None:
        """Find every state, or else so many that the chance of any other is under the cut-off.

        A chain that stays small is followed for `least_steps` in any case.
        """
        while self.frontier and len(self.rows) < STATES_SEARCHED and self._moves < _MOVES_SEARCHED:
            self.grow()
        if not self.frontier:
            return
        # It may have no end, so go through it again to find how much of it matters.
        self._known = self.rows
        self._begin()
        next_look = _FIRST_LOOK
        while self.frontier:
            self.grow()
            if after_step:
                after_step()
            is_early = self.steps <= least_steps and self._moves < STATES_SEARCHED
            self._follow_paths()
            if self.frontier and self._moves >= next_look and not (is_early or self._paths):
                next_look = self._moves * 3 // 2
                if (escape or self.escape)() <= self._budget.cut_off:
                    break
        enough = len(self.rows), len(self.ends), self.frontier
        # There is an answer now, which the search for a last state must not put at risk.
        twice, budget, self._next_forecast = 2 * self._moves, self._budget, math.inf
        seconds = budget.seconds * estimates.SHARE_FOR_A_LAST_STATE
        while self.frontier and self.steps < MAX_STEPS and self._moves < twice:
            if budget.spent > seconds:
                break
            self.grow()
        if self.frontier:
            self.rows = dict(islice(self.rows.items(), enough[0]))
            self.ends = dict(islice(self.ends.items(), enough[1]))
            self.frontier = enough[2]

    def escape(self) -> float:
        """A bound, in floats, on the chance of ever reaching the frontier."""
        return escape_chance(self.start, self.rows, self.frontier, self._budget)
