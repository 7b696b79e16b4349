"""Running some code once for every combination of the answers that it gets.

Each call on the throw is a fork, with a branch for each answer. The code is run again and again,
and between runs the last fork that has a branch left moves on to it.
"""

import inspect
import math
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from random import Random
from time import perf_counter
from types import FrameType
from typing import NamedTuple, NoReturn

from boonbane.distributions.weights import Weights, mix
from boonbane.errors import BoonbaneError, LimitError, MechanicError
from boonbane.limits import estimates
from boonbane.limits.budget import Budget
from boonbane.rules.faults import Interruption, impure, is_engine_file, raised_in
from boonbane.solving.forks import (
    CUT,
    GUESSED,
    NOWHERE,
    Fork,
    grow_tree,
    has_repeats,
    move_on,
    width_of,
)
from boonbane.solving.games import Game
from boonbane.solving.states.environment import Environment
from boonbane.solving.too_large import TooLargeError

Run = Callable[[], Hashable]
# Takes a table of leaves, and may add those of further branches of the last two forks.
SweepOn = Callable[[dict[Hashable, int]], None]

# A loop may roll without end. A path this deep is cut off once its chance is negligible.
DEEP = 48
# Playing a tree recurses, a few frames for each fork.
_MOST_FORKS, _MOST_FORKS_IN_A_TREE = 2000, 200
_MOST_STEPS = 100_000
_FEWEST_RUNS_TO_BLAME = 64
_RUNS_TO_BLAME_RANDOM, _RUNS_TO_BLAME_DRAWS = 50, 10_000


class TreeSize(NamedTuple):
    """The estimated runs of a tree, their seconds, and the forks on the widest path seen."""

    runs: float
    seconds: float
    widest: Sequence[Fork] = ()
    # Whether some draw is made twice. A loop's tree may be far larger than the estimate.
    repeats: bool = True


_ENDLESS = TreeSize(math.inf, math.inf)


class CutOff(BaseException):
    """The rest of this run is too unlikely to follow."""


class _GivesWay(BaseException):
    """This exploration should be left to the other way."""


class Explorer:
    """With `keeps_trees`, a choice may be a fork too, and the result is then a game."""

    def __init__(
        self, name: str, budget: Budget, environment: Environment, *, keeps_trees: bool
    ) -> None:
        self.name, self.budget = name, budget
        self.forks: list[Fork] = []
        # The next fork that this run should come to, if an earlier run went so far.
        self.ahead: Fork | None = None
        self.steps = self.runs = 0
        self.any_cut_off = False
        # The first fork of the exploration that ended last.
        self.last_root: Fork | None = None
        # The forks of a run of the longest exploration, if one was long enough to blame.
        self.longest: list[Fork] = []
        self._longest_runs = _RUNS_TO_BLAME_DRAWS
        # What a run drew, the last time that a guess at that was wrong.
        self.wanted: object = None
        # What ended this run early. It is kept, since a bare `except:` may catch the interruption.
        self.stop: BaseException | None = None
        self.environment, self._keeps_trees = environment, keeps_trees
        self._probe: Random | None = None
        self._has_another_way: Callable[[], bool] = bool
        self._nesting = 0
        # When the budget is next looked at, and when a run is next made twice to compare them.
        self._next_check = self.next_repeat = self.runs_a_check = 1
        self._last_check = 0, 0.0
        self._done: float | None = None

    def explore(
        self,
        run: Run,
        most_runs: float = math.inf,
        has_another_way: Callable[[], bool] = bool,
        sweep_on: SweepOn | None = None,
    ) -> Game | TreeSize:
        """The chance of each result of `run`.

        If it looks like taking over `most_runs`, and there is another way, it gives only the size.
        """
        outer = self.forks, self.ahead, self.steps, self._probe, self._has_another_way
        forks = self.forks = []
        self._probe, self._has_another_way = None, has_another_way
        self._nesting += 1
        # The leaves so far, by the denominator of their chances.
        tables: dict[int, dict[Hashable, int]] = {}
        first = last = size = None
        runs, next_look = 0, 1
        next_probes: float = estimates.RUNS_BEFORE_PROBES
        try:
            while True:
                # This is `_run_once`, written out since it is the innermost loop of all odds.
                self.ahead, self.steps = first, 0
                try:
                    leaf = run()
                except BaseException:
                    if self.stop is None:
                        raise
                if self.stop is not None or self.ahead is not None:
                    leaf = self._stopped()
                runs += 1
                self.runs += 1
                if self.runs >= self._next_check:
                    if runs > self._longest_runs:
                        self.longest, self._longest_runs = forks.copy(), runs
                    self._check(leaf, run, size and min(runs / size.runs, 0.99))
                if not forks:
                    return NOWHERE if leaf is CUT else Weights([leaf], [1], 1)
                if (runs >= next_look or leaf is CUT) and len(forks) > 1:
                    next_look = 2 * runs
                    width = width_of(forks)
                    loop_runs = most_runs * estimates.SHARE_OF_RUNS_FOR_A_LOOP
                    is_long = max(runs, width) > loop_runs and has_repeats(forks)
                    if (leaf is CUT or is_long) and has_another_way():
                        return _ENDLESS
                    is_wide = size is None and width > most_runs
                    if (is_wide or runs > most_runs) and has_another_way():
                        size = self._size(run, estimates.FEW_PROBES, runs)
                        if size.runs > most_runs:
                            return size
                    elif runs >= next_probes:
                        next_probes = math.inf
                        size = self._size(run, estimates.PROBES, runs)
                        self._refuse_if_hopeless(size)
                if last is None or last.next is not None:
                    first = forks[0]
                    if self._keeps_trees:
                        if (tree := grow_tree(forks, leaf)) is not None:
                            return tree
                        continue
                    last = forks[-1]
                    counts = last.counts
                    table = tables.setdefault(last.out_of, {})
                if leaf is not CUT:
                    table[leaf] = table.get(leaf, 0) + last.reach * counts[last.at]
                last.at += 1
                if sweep_on is not None and len(counts) > 2 and self.environment.is_read_only:
                    before = self.runs
                    sweep_on(table)
                    runs += self.runs - before
                if last.at == len(counts):
                    if last is first or not move_on(forks):
                        self.last_root = first
                        if len(tables) == 1:
                            return Weights([*table], [*table.values()], last.out_of)
                        return mix([(1, Weights.of(it, n)) for n, it in tables.items() if it], 1)
                    last = None
        except _GivesWay:
            return _ENDLESS
        except LimitError as error:
            if error.code == "over_budget" and runs > _FEWEST_RUNS_TO_BLAME:
                raise with_factors(error, forks) from None
            raise
        finally:
            self._nesting -= 1
            self.forks, self.ahead, self.steps, self._probe, self._has_another_way = outer

    def _run_once(self, run: Run) -> Hashable:
        self.ahead, self.steps = self.forks[0] if self.forks else None, 0
        try:
            leaf = run()
        except BaseException:
            if self.stop is None:
                raise
        return leaf if self.stop is None and self.ahead is None else self._stopped()

    def _stopped(self) -> Hashable:
        """The leaf of a run that ended early, if that was no fault."""
        stop, self.stop = self.stop, None
        if stop is None:
            assert self.ahead is not None
            raise impure(self.name, f"on the same dice it left out {self.ahead.name}")
        if not isinstance(stop, CutOff):
            raise stop
        self.any_cut_off = True
        return CUT

    def _check(self, leaf: Hashable, run: Run, done: float | None) -> None:
        runs, chance = self.runs, self.environment.outside_chance
        if repeats := runs >= self.next_repeat:
            self.runs_to_repeat()
            self.compare(leaf, partial(self._run_once, run))
        if (chance.is_direct or repeats) and chance.moved():
            self._blame_for_random(leaf, run)
        if self._nesting == 1 and done is not None:
            self._done = done
        (runs_before, before), now = self._last_check, self.budget.check(self._done)
        self.runs_a_check = estimates.runs_a_check(runs - runs_before, now - before)
        self._last_check = runs, now
        gap = 1 if chance.is_direct else self.runs_a_check
        self._next_check = min(runs + gap, self.next_repeat)

    def runs_to_repeat(self) -> list[int]:
        """Those newly made of the 1st, 2nd, 4th, 8th … run, which cost little to make again."""
        due = []
        while self.next_repeat <= self.runs:
            due.append(self.next_repeat)
            self.next_repeat *= 2
        return due

    def compare(self, found: object, again: Callable[[], object]) -> None:
        """Require that nothing has changed, and that the same dice give the same again."""
        self.environment.spot_check()
        adoptions = self.environment.adoptions
        # A class that the rule defines is a new one on each run.
        if again() != found and adoptions == self.environment.adoptions:
            raise impure(self.name, "the same dice gave another result")

    def _blame_for_random(self, leaf: Hashable, run: Run) -> None:
        """Another thread might move `random` once, but not on run after run."""
        for _ in range(_RUNS_TO_BLAME_RANDOM):
            self.compare(leaf, partial(self._run_once, run))
            if not self.environment.outside_chance.moved():
                return
        raise impure(self.name, "it uses the random module")

    def _size(self, run: Run, probes: int, at_least: int) -> TreeSize:
        """Knuth's estimate of a tree's size: the mean product of the forks on random paths."""
        outer, paths, times = self.forks, [], []
        self._probe = Random(0)
        try:
            for _ in range(probes):
                self.forks = []
                if self._run_once(run) is CUT and self._has_another_way():
                    return _ENDLESS
                paths.append(self.forks)
                # The same path again costs what most runs do, with its tables at hand.
                started = perf_counter()
                self._run_once(run)
                times.append(perf_counter() - started)
        finally:
            self.forks, self._probe = outer, None
        runs = max(sum(map(width_of, paths)) / probes, at_least)
        repeats = any(map(has_repeats, paths))
        return TreeSize(runs, runs * sorted(times)[probes // 2], max(paths, key=width_of), repeats)

    def _refuse_if_hopeless(self, size: TreeSize) -> None:
        try:
            self.budget.expect(seconds=size.seconds / estimates.PROBE_MARGIN)
        except LimitError as error:
            raise with_factors(error, size.widest) from None

    def fork_again(self, name: str, what: object = None) -> Fork | None:
        """The fork that an earlier run made at this point, if there is one. This run passes it."""
        if self.forks is GUESSED:
            self.wanted = what
            self.interrupt(CutOff())
        fork = self.ahead
        if fork is not None:
            self.ahead = fork.next
            if fork.name != name:
                self.interrupt(self.differs(fork, name))
        return fork

    def differs(self, fork: Fork, now: object) -> MechanicError:
        return impure(self.name, f"on the same dice it drew {fork.name}, and then {now}")

    def fork(self, name: str, what: object, game: Game) -> Fork:
        forks = self.forks
        fork = Fork(name, what, game, forks[-1] if forks else None)
        if self.stop is not None or not fork.counts or (len(forks) > DEEP and self._should_stop()):
            self.interrupt(CutOff())
        if len(forks) > (most := _MOST_FORKS_IN_A_TREE if self._keeps_trees else _MOST_FORKS):
            self.interrupt(self._endless(f"{most:,} rolls and choices"))
        if self._probe or self.runs > estimates.RUNS_BEFORE_PROBES:
            frame = _user_frame()
            fork.place = frame and (frame.f_code.co_filename, frame.f_lineno)
            if self._probe:
                fork.at = self._probe.randrange(len(fork.counts))
        if forks:
            forks[-1].next = fork
        forks.append(fork)
        return fork

    def give_way_if(self, is_better: Callable[[FrameType], bool]) -> None:
        """End the exploration if it has another way, and that suits the user's running code."""
        frame = _user_frame()
        if frame and self._has_another_way() and is_better(frame):
            self.interrupt(_GivesWay())

    def count_step(self) -> None:
        self.steps += 1
        if self.steps > _MOST_STEPS:
            self.interrupt(self._endless(f"{_MOST_STEPS:,} choices and steps"))

    def interrupt(self, why: BaseException) -> NoReturn:
        """End this run from within the throw, in a way that the rule cannot catch."""
        if self.stop is None:
            is_users = isinstance(why, Exception) and not isinstance(why, BoonbaneError)
            self.stop = raised_in(self.name, why) if is_users else why
            self.stop.__cause__ = why if is_users else why.__cause__
        raise Interruption

    def _should_stop(self) -> bool:
        if self._has_another_way():
            return True
        # A branch of a game may be certain under some play, so only those of chance count.
        chance = 1.0
        for fork in self.forks:
            if isinstance(fork.game, Weights):
                chance *= fork.counts[fork.at] / fork.game.denominator
        return chance < self.budget.cut_off

    def _endless(self, length: str) -> LimitError:
        reason = f"{self.name} may never end: one run makes over {length}. Check what ends it."
        return LimitError(reason, "never_ends")


def _user_frame() -> FrameType | None:
    """None within a built-in system, whose caller's line would say nothing of the draw."""
    frame = inspect.currentframe()
    while frame is not None and frame.f_code is not Explorer.explore.__code__:
        if not is_engine_file(frame.f_code.co_filename):
            return frame
        frame = frame.f_back
    return None


def with_factors(error: LimitError, forks: Sequence[Fork]) -> LimitError:
    """The refusal, put down to these forks unless it has found a cause already."""
    if isinstance(error, TooLargeError) or not forks:
        return error
    factors = [fork.factor for fork in forks]
    return TooLargeError(error, factors, forks[-1].place)
