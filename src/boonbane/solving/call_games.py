"""The game of each call that has been solved, and what it takes to solve calls within calls."""

import math
from collections import defaultdict
from types import FunctionType
from typing import Protocol

from boonbane.errors import LimitError
from boonbane.rules.faults import is_engine_file
from boonbane.rules.interpreter import Scope
from boonbane.rules.rule import BoundRule
from boonbane.solving.call_forms import Problem, Rest, as_call
from boonbane.solving.forks import NOWHERE
from boonbane.solving.games import Game
from boonbane.solving.search import Search
from boonbane.solving.states.layouts import Value
from boonbane.solving.states.snapshots import OpaqueError, thaw
from boonbane.solving.too_large import blaming_recursion

# Each call within a call takes a dozen frames of Python's stack, so deeper ones are put off.
_MOST_NESTED = 16
# Recursion is cut off at this depth for each digit of the cut-off, and refused at the deepest.
_DEPTH_A_DIGIT, _DEEPEST = 4, 1000
_FEWEST_CALLS_TO_BLAME = 30


class Solve(Protocol):
    def __call__(self, problem: Problem, function: Value, *, may_replay: bool) -> Game: ...


class _Postponed(BaseException):
    """`callers` collects the problems that wait for this one."""

    def __init__(self, problem: Problem, depth: int) -> None:
        self.problem, self.depth = problem, depth
        self.callers: list[Problem] = []


class CallGames:
    """`unfinished` are the problems that are being solved, or wait for one that was put off."""

    def __init__(self, search: Search, solve: Solve) -> None:
        self._search, self._explorer, self._solve = search, search.explorer, solve
        # None for a call whose outcome no state can hold.
        self.known: dict[Problem, Game | None] = {}
        self.unfinished: set[Problem] = set()
        self._running: dict[int, int] = defaultdict(int)
        # The calls that each function has made of itself, and the one that the budget ran out in.
        self._recursive: dict[int, list[Problem]] = defaultdict(list)
        self._refused_in: FunctionType | None = None
        self._nesting = self._depth = 0

    def is_running(self, function: FunctionType) -> bool:
        return self._running[id(function.__code__)] > 0

    def of(self, problem: Problem) -> Game | None:
        """None where the call has to be run in place."""
        cut_off, plays = self._search.budget.cut_off, self._search.plays
        if problem in self.unfinished:
            if plays:
                return None
            problem = problem._replace(depth=self._depth)
        if problem in self.known:
            return self.known[problem]
        try:
            if self._depth > _DEEPEST:
                name = self._explorer.name
                raise LimitError(
                    f"{name} may never end: it calls itself without end.", "never_ends"
                )
            # Best play would shun an option that was cut off, however likely it was.
            if not plays and self._depth > _DEPTH_A_DIGIT * math.log10(cut_off.denominator):
                return NOWHERE
            if self._nesting >= _MOST_NESTED:
                raise _Postponed(problem, self._depth)
            return self._solved(problem) if self._nesting else self._solved_with_postponed(problem)
        except BaseException as error:
            self._explorer.interrupt(error)

    def _solved_with_postponed(self, problem: Problem) -> Game | None:
        """Solve first each call that was too deep, and then start again on the one that made it."""
        waiting = [_Postponed(problem, 0)]
        try:
            while waiting:
                try:
                    self._depth = waiting[-1].depth
                    self._solved(waiting[-1].problem)
                    self.unfinished.difference_update(waiting.pop().callers)
                except _Postponed as postponed:
                    self.unfinished.update(postponed.callers)
                    waiting.append(postponed)
        except LimitError as error:
            raise self._explained(error) from None
        finally:
            self._depth, self._refused_in = 0, None
        return self.known[problem]

    def _explained(self, error: LimitError) -> LimitError:
        """A refusal that came from within a recursion of many calls is put down to that."""
        function = self._refused_in
        if function is None or is_engine_file(function.__code__.co_filename):
            return error
        names, freeze = function.__code__.co_varnames, self._search.snapshots.freeze
        calls = []
        for problem in self._recursive[id(function.__code__)]:
            call = as_call(thaw(problem.key), self._search)
            given = *zip(names, call.given, strict=False), *call.named
            calls.append({name: freeze(it) for name, it in given} | {"its depth": problem.depth})
        return blaming_recursion(error, function, calls)

    def _solved(self, problem: Problem) -> Game | None:
        interpreter, turns = self._search.interpreter, self._search.turns
        outer = interpreter.scope, interpreter.secret
        call = thaw(problem.key)
        bound = call if isinstance(call, BoundRule) else outer[0].bound
        function = None if isinstance(call, Rest) else as_call(call, self._search).function
        code = id(getattr(function, "__code__", None))
        interpreter.scope = Scope(bound, {})
        self.unfinished.add(problem)
        if self._running[code] > 0 and type(function) is FunctionType:
            self._recursive[code].append(problem)
        self._running[code] += 1
        self._nesting, self._depth = self._nesting + 1, self._depth + 1
        try:
            game = self._solve(
                problem, function, may_replay=not interpreter.records or bound is call
            )
        except OpaqueError as opaque:
            self._search.note_obstacle(f"a call gives {opaque}")
            game = None
        except _Postponed as postponed:
            postponed.callers.append(problem)
            raise
        except LimitError as error:
            # A call that was put off is no longer within its callers, but is one of theirs.
            if len(self._recursive[code]) >= _FEWEST_CALLS_TO_BLAME and error.code == "over_budget":
                self._refused_in = function
            raise
        finally:
            self._nesting, self._depth = self._nesting - 1, self._depth - 1
            self._running[code] -= 1
            self.unfinished.discard(problem)
            interpreter.scope, interpreter.secret = outer
            self._search.turns = turns
        self.known[problem] = game
        return game
