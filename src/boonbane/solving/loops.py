"""The odds of `throw.loop`: a chain of its states, with one step from each."""

from collections.abc import Hashable
from functools import partial

from boonbane.distributions.weights import Weights
from boonbane.errors import LimitError
from boonbane.rules.interpreter import Until, no_next_state
from boonbane.rules.returned import own_copy
from boonbane.rules.rule import RuleFunction
from boonbane.solving.calls import Calls
from boonbane.solving.chains.chain import Chain
from boonbane.solving.games import Game
from boonbane.solving.loop_steps import LoopSteps, SharesObjects
from boonbane.solving.search import Context, Process, Search
from boonbane.solving.states.snapshots import (
    OWN_KEYS,
    Key,
    OpaqueError,
)
from boonbane.solving.too_large import Factor, TooLargeError

_NAME = "a loop"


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

    def forget(self) -> None:
        for steps in filter(None, self._steps.values()):
            steps.clear()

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
                raise SharesObjects
            problem = functions, start, search.context()
            if problem not in self._solved:
                self._solved[problem] = self._solve(functions, start, problem[2], steps)
        except OpaqueError as opaque:
            search.note_obstacle(f"a loop holds {opaque}")
            return None
        except SharesObjects:
            self._steps[functions] = None
            return None
        return self._solved[problem]

    def _solve(
        self, functions: Key, start: Key, context: Context, steps: dict[Hashable, Game]
    ) -> Game:
        search, interpreter = self._search, self._search.interpreter
        first = start if context is None else (start, context)
        loop = LoopSteps(search, self._calls, functions, first, steps)
        outer = search.turns, interpreter.secret, interpreter.scope
        try:
            game = search.solve_chain(first, Process(loop.step_from, loop.is_over, _explained))
        finally:
            search.turns, interpreter.secret, interpreter.scope = outer
        search.environment.check()
        return game


def _explained(error: LimitError, chain: Chain) -> LimitError:
    if isinstance(error, TooLargeError):
        return error
    return TooLargeError(error, [Factor("the state of throw.loop", len(chain.states_met))], None)
