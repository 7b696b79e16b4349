"""The step of a `throw.loop` from each of its states, and the test of whether it is over."""

from collections.abc import Hashable
from functools import partial
from types import FunctionType

from boonbane.rules.interpreter import no_next_state
from boonbane.rules.rule import RuleFunction
from boonbane.solving.calls import Calls
from boonbane.solving.games import Game
from boonbane.solving.raised import Failed
from boonbane.solving.search import Search
from boonbane.solving.states.layouts import Value
from boonbane.solving.states.snapshots import Key, Snapshot, thaw, thaw_objects
from boonbane.solving.states.watch import Watch
from boonbane.solving.sweeps import Sweeper


class SharesObjects(BaseException):
    """A loop does more than turn one state into the next, so it is solved as plain code."""


class LoopSteps:
    """Each state is a key, paired with its context if the search has one.

    `functions` is the key of the step and the test, and `steps` gathers the game from each state.
    """

    def __init__(
        self,
        search: Search,
        calls: Calls,
        functions: Key,
        first: Hashable,
        steps: dict[Hashable, Game],
    ) -> None:
        self._search, self._first, self._steps = search, first, steps
        self._throw, self._has_context = search.interpreter.throw, search.has_context
        self._bound = search.interpreter.scope.bound
        # Copies, so that nothing is lost if the step turns out to change them.
        (self._step, self._until), captured = thaw_objects(functions)
        self._outside = set(map(id, captured))
        changing = [each for each in captured if type(each) is not FunctionType or vars(each)]
        self._watch = Watch(changing) if changing else None
        # The state that is being explored.
        self._origin: Value = None
        self._sweeper = None
        if not (self._has_context or search.environment.may_change(changing)):
            self._sweeper = Sweeper(search.explorer, self._bare, self._keys)
        ways = self._step, partial(calls.call, self._step)
        replay, by_call = [partial(self._run, search.interpreter.scoped(way)) for way in ways]
        sweep_on = self._sweeper.sweep_on if self._sweeper else None
        self._explore = calls.solver(self._step, replay, by_call, sweep_on)

    def step_from(self, state: Hashable) -> Game:
        game = self._steps.get(state)
        if game is None:
            self._origin, sweeper = state, self._sweeper
            if sweeper is None:
                game = self._explore()
            elif (game := sweeper.guessed()) is None:
                game = sweeper.explored(self._explore)
            self._steps[state] = game
        return game

    def _bare(self) -> object:
        key, step = self._origin, self._step
        return step(self._throw, key if type(key) is tuple else thaw(key))

    def _keys(self, states: list[object]) -> list[Hashable]:
        keys = self._search.snapshots.freeze_all(states)
        if keys is not states and Snapshot in map(type, keys) and any(map(self._shares, states)):
            raise SharesObjects
        return keys

    def _run(self, step: RuleFunction) -> Hashable:
        search, key, watch = self._search, self._origin, self._watch
        if self._has_context:
            key, context = key
            search.enter(context)
        try:
            state = step(self._throw, key if type(key) is tuple else thaw(key))
            if state is None:
                raise no_next_state(self._bound)
        except Exception as error:
            state = search.failed(error)
        search.environment.check()
        key = search.snapshots.freeze(state)
        if (watch and watch.changed()) or (type(key) is Snapshot and self._shares(state)):
            raise SharesObjects
        return (key, search.context()) if self._has_context else key

    def _shares(self, state: object) -> bool:
        _, objects = self._search.snapshots.freeze_objects(state)
        return not self._outside.isdisjoint(map(id, objects))

    def is_over(self, end: Value) -> bool:
        key = end[0] if self._has_context else end
        state = key if type(key) is tuple else thaw(key)
        try:
            over = type(state) is Failed or (end != self._first and bool(self._until(state)))
        except Exception:
            raise SharesObjects from None
        if self._watch and self._watch.changed():
            raise SharesObjects
        if type(key) is Snapshot and self._search.snapshots.freeze(state) is not key:
            raise SharesObjects
        return over
