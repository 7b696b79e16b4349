"""The odds of `throw.loop`: a chain of its states, with one step from each."""

from collections.abc import Hashable
from functools import partial
from types import FunctionType
from typing import cast

from boonbane.distributions.weights import Weights
from boonbane.errors import LimitError
from boonbane.rules.interpreter import Until, no_next_state
from boonbane.rules.returned import own_copy
from boonbane.rules.rule import RuleFunction
from boonbane.solving.calls import Calls
from boonbane.solving.chains.chain import Chain
from boonbane.solving.explorer import Bare, Run
from boonbane.solving.games import Game
from boonbane.solving.likely_draw import guessing
from boonbane.solving.raised import Failed
from boonbane.solving.search import Context, Process, Search
from boonbane.solving.states.layouts import Value
from boonbane.solving.states.snapshots import (
    OWN_KEYS,
    Key,
    OpaqueError,
    Snapshot,
    thaw,
    thaw_objects,
)
from boonbane.solving.states.watch import Watch
from boonbane.solving.too_large import Factor, TooLargeError

_NAME = "a loop"


class _SharesObjects(BaseException):
    """A loop does more than turn one state into the next, so it is solved as plain code."""


def _is_plain(key: Key) -> bool:
    return all(map(_is_plain, key)) if type(key) is tuple else type(key) in OWN_KEYS


def _plain_loop(
    throw: object, step: RuleFunction, state: object, until: Until, search: Search
) -> object:
    while True:
        state = step(throw, state)
        if state is None:
            raise no_next_state(search.interpreter.scope.bound)
        if until(state):
            return state
        search.explorer.count_step()


class Loops:
    def __init__(self, search: Search, calls: Calls) -> None:
        self._search, self._calls = search, calls
        # For each step and test, the game from each state. None where objects are shared.
        self._steps: dict[Key, dict[Hashable, Game] | None] = {}
        self._solved: dict[Hashable, Game] = {}

    def last_state(self, step: RuleFunction, start: object, until: Until) -> object:
        search, interpreter = self._search, self._search.interpreter
        copies: dict[int, object] = {}
        state = own_copy(start, copies)
        while search.history:
            copies.clear()
            state = interpreter.run_step(partial(self._calls.call, step), state)
            if until(state):
                return state
        search.explorer.count_step()
        fork = search.explorer.ahead
        place = search.explorer.steps, id(getattr(step, "__code__", None))
        try:
            if fork is not None and fork.name is _NAME and fork.what == place:
                game: Game | None = fork.game
            else:
                game = self._game(step, state, until, {*map(id, copies.values())})
        except BaseException as error:
            search.explorer.interrupt(error)
        if game is not None:
            # Its ends serve the next run too, unless they hold what a run makes anew, as a class.
            is_plain = fork is None and type(game) is Weights and all(map(_is_plain, game.values))
            end = self._calls.branch(_NAME, place if is_plain else None, game)
            return self._calls.taken(end)
        if interpreter.records or not search.findings.merges:
            return interpreter.run_loop(step, state, until)
        return self._calls.call(_plain_loop, interpreter.throw, step, state, until, search)

    def _game(self, step: RuleFunction, state: object, until: Until, own: set[int]) -> Game | None:
        """None unless the state is all that passes from step to step, and out of the loop."""
        search = self._search
        if not search.findings.merges:
            return None
        search.environment.check()
        try:
            functions, _ = search.snapshots.freeze_objects((step, until))
            start, objects = search.snapshots.freeze_objects(state)
            steps = self._steps.setdefault(functions, {})
            if steps is None or not own.issuperset(map(id, objects)):
                return None
            if not steps and search.snapshots.holds(until, search.interpreter.throw):
                raise _SharesObjects
            problem = functions, start, search.context()
            if problem not in self._solved:
                self._solved[problem] = self._solve(functions, start, problem[2], steps)
        except OpaqueError as opaque:
            search.note_obstacle(f"a loop holds {opaque}")
            return None
        except _SharesObjects:
            self._steps[functions] = None
            return None
        return self._solved[problem]

    def _solve(
        self, functions: Key, start: Key, context: Context, steps: dict[Hashable, Game]
    ) -> Game:
        """Each state of the chain is a key, paired with its context if there is one."""
        search, interpreter = self._search, self._search.interpreter
        # Copies, so that nothing is lost if the step turns out to change them.
        (step, until), captured = thaw_objects(functions)
        outside = set(map(id, captured))
        changing = [each for each in captured if type(each) is not FunctionType or vars(each)]
        watch = Watch(changing) if changing else None
        freeze, check = search.snapshots.freeze, search.environment.check
        freeze_all = search.snapshots.freeze_all
        throw, bound, origin = interpreter.throw, interpreter.scope.bound, cast("Value", None)

        def taking(one_step: RuleFunction) -> Run:
            def run() -> Hashable:
                key = origin
                if context is not None:
                    key, then = origin
                    search.enter(then)
                try:
                    state = one_step(throw, key if type(key) is tuple else thaw(key))
                    if state is None:
                        raise no_next_state(bound)
                except Exception as error:
                    state = search.failed(error)
                check()
                key = freeze(state)
                if (watch and watch.changed()) or (type(key) is Snapshot and shares(state)):
                    raise _SharesObjects
                return key if context is None else (key, search.context())

            return run

        def leaves(states: list[object]) -> list[Hashable]:
            keys = freeze_all(states)
            if keys is not states and Snapshot in map(type, keys) and any(map(shares, states)):
                raise _SharesObjects
            return keys

        def bare_step() -> object:
            return step(throw, origin if type(origin) is tuple else thaw(origin))

        replay = taking(interpreter.scoped(step))
        by_call = taking(interpreter.scoped(partial(self._calls.call, step)))
        bare = Bare(bare_step, leaves) if context is None and watch is None else None
        solve_step = self._calls.solver(step, replay, by_call, bare)
        if context is None:
            solve_step = guessing(search.explorer, bare or Bare(replay, list), solve_step)

        def shares(state: object) -> bool:
            return not outside.isdisjoint(map(id, search.snapshots.freeze_objects(state)[1]))

        def step_from(state: Hashable) -> Game:
            nonlocal origin
            if (game := steps.get(state)) is None:
                origin = state
                game = steps[state] = solve_step()
            return game

        def is_over(end: Value) -> object:
            key = end if context is None else end[0]
            state = key if type(key) is tuple else thaw(key)
            try:
                over = type(state) is Failed or (end != first and bool(until(state)))
            except Exception:
                raise _SharesObjects from None
            if (watch and watch.changed()) or (type(key) is Snapshot and freeze(state) is not key):
                raise _SharesObjects
            return over

        first = start if context is None else (start, context)
        outer = search.turns, interpreter.secret, interpreter.scope
        try:
            game = search.solve_chain(first, Process(step_from, is_over, _explained))
        finally:
            search.turns, interpreter.secret, interpreter.scope = outer
        check()
        return game


def _explained(error: LimitError, chain: Chain) -> LimitError:
    if isinstance(error, TooLargeError):
        return error
    return TooLargeError(error, [Factor("the state of throw.loop", len(chain.states_met))], None)
