"""Calls that are solved once for each distinct argument, and are then a single fork.

A call's outcome is its result together with the new contents of each mutable object that it was
given, paired with the search's context if it has one. A small function is solved by replay, and a
large one by merging.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property, partial
from types import FunctionType
from typing import Protocol

from boonbane.distributions.weights import Weights
from boonbane.rules.loop_variables import CALLERS, stack_variables
from boonbane.rules.rule import BoundRule, RuleFunction
from boonbane.solving import games
from boonbane.solving.call_forms import Call, Problem, Rest, as_call, unwrapped
from boonbane.solving.call_games import CallGames
from boonbane.solving.choice_of_method import ChoiceOfMethod
from boonbane.solving.explorer import Run, SweepOn
from boonbane.solving.forks import Fork, repeated_call
from boonbane.solving.games import Game
from boonbane.solving.merging.compiled import ORIGINALS, RETURN_TO, Block, Variables
from boonbane.solving.merging.descent import Descend
from boonbane.solving.merging.merger import Merger
from boonbane.solving.merging.programs import Programs
from boonbane.solving.merging.runtime import Descent, InAnyOrder, Runtime
from boonbane.solving.merging.syntax_trees import RESULT
from boonbane.solving.merging.unrolled import UnrolledLists
from boonbane.solving.raised import Failed
from boonbane.solving.read_parts import ReadParts
from boonbane.solving.search import Search
from boonbane.solving.states.environment import EnvironmentChanged, IdentityMatters
from boonbane.solving.states.layouts import Value
from boonbane.solving.states.snapshots import (
    Key,
    OpaqueError,
    Snapshot,
    result_alone,
    thaw,
    thaw_objects,
)
from boonbane.solving.sweeps import Sweeper


class Leaves(Protocol):
    """What is kept of a rule's results."""

    def of(self, result: Value) -> Hashable: ...

    def all_of(self, results: list[Value]) -> Sequence[Hashable]: ...


class Calls:
    def __init__(self, search: Search) -> None:
        self._search, self._explorer = search, search.explorer
        self._programs = Programs(search)
        self._methods = ChoiceOfMethod(search, self._programs)
        self._games = CallGames(search, self._solve)
        # Whether the call about to be solved is the rule itself, whose exceptions no one catches.
        self._uncaught = False

    @cached_property
    def _merger(self) -> Merger:
        search, outlined = self._search, self._programs.outlined
        lists = UnrolledLists(search, self._results_of, self.branch)
        return Merger(search, Runtime(self._call_helper, search, outlined, lists))

    @cached_property
    def _read_parts(self) -> ReadParts:
        return ReadParts(self._programs, self._search.snapshots)

    def forget(self) -> None:
        self._games.known.clear()
        if merger := vars(self).pop("_merger", None):
            vars(merger).clear()

    def solver(
        self, function: RuleFunction, replay: Run, by_call: Run, sweep_on: SweepOn | None
    ) -> Callable[[], Game]:
        """What finds the chances of a run whose whole work is one call of the function.

        `replay` makes that call itself, and `by_call` leaves it to this class.
        """
        merged = partial(self._search.explore, by_call)
        if self._search.history:
            return merged
        if type(function) is not FunctionType:
            function = unwrapped(function, (), {}).function
        return self._methods.solver(function, replay, merged, sweep_on)

    def explore_rule(self, bound: BoundRule, leaves: Leaves) -> Game:
        search, context, history = self._search, self._search.context(), self._search.history
        leaf = leaves.of
        run, call = bound.run, partial(bound.function, search.interpreter.throw, *bound.values)

        def replay() -> Hashable:
            if context is not None:
                search.enter(context)
            return leaf(run(call))

        def by_call() -> Hashable:
            search.enter(context)
            search.history, self._uncaught = history.copy(), True
            return leaf(run(self.rule, bound.mechanic.name, bound))

        sweep_on = Sweeper(self._explorer, call, leaves.all_of).sweep_on
        return self.solver(bound.function, replay, by_call, None if context else sweep_on)()

    def rule(self, name: str, bound: BoundRule) -> object:
        """What a mechanic returns. The caller has set the scope."""
        return self._result(bound, name, "never")

    def rule_game(self, bound: BoundRule) -> Game | None:
        """Its outcomes, if it is given nothing that it could change."""
        problem, objects = self._problem(bound)
        return None if problem is None or objects else self._games.of(problem)

    def fixed_results(self, bound: BoundRule) -> Weights[Hashable] | None:
        """The results of a mechanic that has been solved, if it gives only immutable ones."""
        problem, objects = self._problem(bound)
        game = problem and self._games.known.get(problem)
        if objects or not isinstance(game, Weights) or self._search.context() is not None:
            return None
        if any(key is None or type(key) is Snapshot for key in game.values):
            return None
        return Weights([*map(thaw, game.values)], game.counts, game.denominator)

    def _results_of(self, function: RuleFunction, given: Sequence[object]) -> Weights[Key] | None:
        """Their keys, if it changes nothing that it is given, and they hold none of that."""
        _, problem, _ = self._narrowest(Call(function, tuple(given)))
        game = problem and self._games.of(problem)
        if problem is None or not isinstance(game, Weights):
            return None
        results = game.map(partial(result_alone, call=problem.key))
        return None if None in results.values else results

    def check_environment(self) -> None:
        try:
            self._search.environment.check()
        except (EnvironmentChanged, IdentityMatters) as change:
            self._explorer.interrupt(change)

    def call(self, function: RuleFunction, /, *given: object) -> object:
        return self._call_helper(function, given, {}, "never")

    def _call_helper(
        self,
        function: Value,
        given: Sequence[object],
        named: Mapping[str, object],
        descent: Descent,
    ) -> object:
        any_order = type(function) is InAnyOrder
        function = function.function if any_order else function
        call, search = unwrapped(function, given, named, any_order), self._search
        if not self._programs.is_helper(call.function):
            return function(*given, **named)
        if search.interpreter.records:
            # A policy may look at a step's state and the callers' variables, which no key holds.
            if search.interpreter.scope.state is not None or not self._can_split(call):
                return function(*given, **named)
            values, looping = stack_variables(BoundRule.run.__code__)
            wanted = search.findings.variables
            watched = [item for item in values.items() if item[0] in wanted or None in wanted]
            call = call._replace(callers=tuple(watched) if looping else None)
        return self._result(call, call.function.__name__, descent)

    def _can_split(self, call: Call) -> bool:
        return self._search.findings.merges and self._programs.can_split(call.function)

    def _result(self, call: Call | BoundRule, name: str, descent: Descent) -> object:
        uncaught, self._uncaught = self._uncaught, False
        if self._search.history:
            return self._after_history(call, name)
        explorer, fork = self._explorer, self._explorer.ahead
        given = call.given if type(call) is Call else None
        # A mechanic's call is not counted, since later runs may pass its fork without coming here.
        if given is not None:
            explorer.steps += 1
            if fork is not None and (seen := fork.repeated) and seen.step == explorer.steps:
                explorer.ahead = fork.next
                return self.taken(fork.values[fork.at], [given[at] for at in seen.places], seen.key)
        call, problem, objects = self._narrowest(call)
        if problem is None:
            return self._ready(call)()
        if descent != "never" and isinstance(call, Call):
            again = descent == "for good" and self._games.is_running(call.function)
            if (again or problem in self._games.unfinished) and self._can_split(call):
                raise Descend(*self._entered(call), returns=descent == "and return")
        if fork is None or fork.name != name or fork.what != problem:
            self._uncaught = uncaught
            game = self._games.of(problem)
            if game is None:
                return self._ready(call)()
            return self.taken(self.branch(name, problem, game), objects, problem.key)
        explorer.ahead = fork.next
        if given is not None:
            fork.repeated = repeated_call(explorer.steps, problem.key, given, objects)
        return self.taken(fork.values[fork.at], objects, problem.key)

    def branch(self, name: str, what: object, game: Game) -> object:
        """This run's branch of the game."""
        explorer = self._explorer
        fork: Fork | None = explorer.fork_again(name)
        if fork is None:
            fork = explorer.fork(name, what, game)
        elif fork.game is not game:
            # A class that the rule defines is new on each run, and so is every key that holds it.
            values = games.branches(game).values
            if len(values) != len(fork.values):
                explorer.interrupt(explorer.differs(fork, f"another {name}"))
            return values[fork.at]
        return fork.values[fork.at]

    def taken(self, outcome: Value, objects: Sequence[object] = (), before: Key = None) -> object:
        """Give the caller an outcome: change its objects, and return the result or raise it."""
        key = outcome
        if self._search.has_context:
            key, context = outcome
            self._search.enter(context)
        result = thaw_objects(key, objects, before)[0] if objects else thaw(key)
        if type(result) is Failed:
            raise result.as_raised()
        return result

    def _narrowest(
        self, call: Call | BoundRule
    ) -> tuple[Call | BoundRule, Problem | None, Sequence[object]]:
        """The call with no more of its arguments than it reads, and the `_problem` of that."""
        # A policy or a strategy may look at any of a helper's variables.
        is_watched = self._search.interpreter.records or self._search.findings.names_choices
        if type(call) is Call and not is_watched:
            narrow, replaced = self._read_parts.narrowed(call)
            if replaced:
                problem, objects = self._problem(narrow)
                if problem is not None and {*map(id, objects)}.isdisjoint(map(id, replaced)):
                    return narrow, problem, objects
        return call, *self._problem(call)

    def _problem(
        self, call: Call | BoundRule | Rest, first: Sequence[object] | None = None
    ) -> tuple[Problem | None, Sequence[object]]:
        search = self._search
        if not search.findings.merges:
            return None, ()
        try:
            search.environment.check()
            key, objects = search.snapshots.freeze_objects(call, first or ())
            originals = objects if first is None else first
            return Problem(key, search.context(), len(originals)), originals
        except OpaqueError as opaque:
            search.note_obstacle(f"a call is given {opaque}")
            return None, ()
        except BaseException as error:
            self._explorer.interrupt(error)

    def _ready(self, call: Call | BoundRule) -> Callable[[], object]:
        if isinstance(call, Call):
            return partial(call.function, *call.given, **dict(call.named))
        return partial(call.run, call.function, self._search.interpreter.throw, *call.values)

    def _entered(self, call: Call) -> tuple[Block, Variables]:
        program, variables = self._programs.enter(
            call.function, call.given, dict(call.named), call.any_order
        )
        looping = program.has_loop or call.callers is not None
        callers = dict(call.callers or ()) if looping else None
        return program.entry, variables | {CALLERS: callers, ORIGINALS: (), RETURN_TO: None}

    def _after_history(self, whole: Call | BoundRule, name: str) -> object:
        """Run the call block by block on the answers of a roll, and solve what is left of it."""
        call = as_call(whole, self._search)
        problem, originals = self._problem(whole)
        if problem is None or not self._can_split(call):
            return self._ready(whole)()
        block, variables = self._entered(call)
        while not (block.is_end and variables[RETURN_TO] is None):
            if not self._search.history:
                rest = Rest(block, tuple(self._merger.live_values(block, variables)))
                problem, _ = self._problem(rest, originals)
                if problem is not None and (game := self._games.of(problem)) is not None:
                    return self.taken(self.branch(name, problem, game), originals, problem.key)
            block, variables = self._merger.advance(block, variables)
        if type(variables[RESULT]) is Failed:
            raise variables[RESULT].as_raised()
        return variables[RESULT]

    def _solve(self, problem: Problem, function: Value, *, may_replay: bool) -> Game:
        search, (key, context, held, depth) = self._search, problem
        uncaught, self._uncaught = self._uncaught, False
        snapshots, check = search.snapshots, search.environment.check
        # A call with nothing in it that could change is made ready only once.
        same = self._thawed(key)[0] if function and type(key) is not Snapshot else None

        def replay() -> Hashable:
            if context is not None:
                search.enter(context)
            call, objects = (same, ()) if same else self._thawed(key)
            try:
                result = call()
            except Exception as error:
                result = search.failed(error)
            check()
            end = (
                snapshots.freeze_objects(result, objects)[0]
                if objects
                else snapshots.freeze(result)
            )
            return end if context is None else (end, search.context())

        def start() -> tuple[Block, Variables]:
            search.enter(context)
            call, objects = thaw_objects(key)
            if isinstance(call, Rest):
                block, variables = (
                    call.block,
                    dict(zip(call.block.live, call.variables, strict=True)),
                )
            else:
                block, variables = self._entered(as_call(call, self._search))
            return block, variables | {ORIGINALS: tuple(objects[:held])}

        if depth:  # A block's table would serve every depth, and keep the cut-off of the deepest.
            return search.explore(replay)
        merged = partial(self._merger.solve, start, uncaught=uncaught)
        if function and may_replay:
            sweep_on = None
            if same and context is None:
                whole = as_call(thaw(key), self._search)
                bare = partial(whole.function, *whole.given, **dict(whole.named))
                sweep_on = Sweeper(self._explorer, bare, snapshots.freeze_all).sweep_on
            return self._methods.solver(function, replay, merged, sweep_on)()
        return merged()

    def _thawed(self, key: Key) -> tuple[Callable[[], object], Sequence[object]]:
        """A copy of a call, ready to make, and its mutable objects."""
        call, objects = thaw_objects(key)
        return self._ready(call), objects
