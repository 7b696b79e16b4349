"""What answers a throw's calls: one traced roll, a simulation, or the search for exact odds."""

from collections.abc import Callable, Mapping
from typing import Protocol, TypeAlias

from boonbane.dice.expressions import Dice
from boonbane.dice.readings import Reading
from boonbane.errors import MechanicError
from boonbane.rules.choices import Choice, ChoicePoint
from boonbane.rules.loop_variables import loop_variables
from boonbane.rules.returned import own_copy
from boonbane.rules.rule import BoundRule, RuleFunction
from boonbane.rules.sums_of_rolls import Sum, added, addend

Until: TypeAlias = Callable[..., object]

# The most rolls, choices and steps that one roll may take before it is judged never to end.
MAX_STEPS_A_ROLL = 300_000


class Scope:
    """The rule that is running, and what its choosers may be told.

    `seen` has each value that the throw has given, with whether it is secret. `state` is that of
    the `throw.loop` step that is running, if one is.
    """

    __slots__ = ("bound", "seen", "state")

    def __init__(
        self, bound: BoundRule, seen: dict[str, tuple[object, bool]], state: object = None
    ) -> None:
        self.bound, self.seen, self.state = bound, seen, state


class Interpreter(Protocol):
    """The `Throw` checks each call, and then hands it to one of the first five methods.

    The others have bodies that simply run the user's code, which is all that rolling needs.
    """

    throw: object
    scope: Scope
    # Whether anyone may look at `scope.seen`. It is not filled in otherwise.
    records: bool
    # Whether a secret die has been rolled.
    secret: bool

    def total(self, name: str, dice: Dice, secret: bool) -> object: ...

    def read(
        self, name: str, dice: Dice, readings: tuple[Reading, ...], secret: bool
    ) -> tuple[object, ...]: ...

    def decides(self, choice: str) -> bool:
        """Whether this choice may take anything but its default."""

    def decide(self, point: ChoicePoint) -> object: ...

    def count_step(self) -> None:
        """Note some work that rolls no die, so that a rule which never ends is stopped."""

    def note_choice(self, name: str) -> None:
        """Note that a choice was on offer, whether or not it is decided."""
        self.count_step()

    def note_reading(self, value: object) -> None:
        """Note what the rule was given for the pool last read, once its picks are made."""
        return

    def inner(self, name: str, bound: BoundRule, secret: bool) -> object:
        """What another mechanic returns."""
        return self.run_rule(bound)

    def inner_sum(self, name: str, bound: BoundRule, times: int, secret: bool) -> Sum:
        """The sum of one or more rolls of another mechanic."""
        total, rule = None, bound.mechanic.name
        for _ in range(times):
            self.count_step()
            total = added(total, addend(self.inner(name, bound, secret), rule), rule)
        assert total is not None
        return total

    def loop(self, step: RuleFunction, start: object, until: Until) -> object:
        """The last state of a loop that takes at least one step."""
        return self.run_loop(step, own_copy(start), until)

    def run_loop(self, step: RuleFunction, state: object, until: Until) -> object:
        while not until(state := self.run_step(step, state)):
            self.count_step()
        return state

    def run_rule(self, bound: BoundRule) -> object:
        outer, self.scope = self.scope, Scope(bound, {})
        try:
            return bound.run(bound.function, self.throw, *bound.values)
        finally:
            self.scope = outer

    def run_step(self, step: RuleFunction, state: object) -> object:
        following = self.scoped(step)(self.throw, state)
        if following is None:
            raise no_next_state(self.scope.bound)
        return following

    def scoped(self, step: RuleFunction) -> RuleFunction:
        """The step, with a scope of its own each time if a chooser may look at that."""
        if not self.records:
            return step

        def in_scope(throw: object, state: object) -> object:
            outer = self.scope
            self.scope = Scope(outer.bound, dict(outer.seen), state)
            try:
                return step(throw, state)
            finally:
                self.scope = outer

        return in_scope

    def choice(self, point: ChoicePoint) -> Choice:
        """The choice with all that its chooser knows."""
        scope, sees_all = self.scope, point.by == "gm"
        seen: Mapping[str, object] = {
            name: value for name, (value, secret) in scope.seen.items() if sees_all or not secret
        }
        state = scope.state
        # Any variable might give a secret die away.
        if state is None and (sees_all or not self.secret):
            state = loop_variables(BoundRule.run.__code__)
        prompt = scope.bound.mechanic.choices.get(point.name) or point.name.replace("_", " ")
        return Choice(*point[:4], prompt, point.words or {}, seen, state, scope.bound.arguments)


def no_next_state(bound: BoundRule) -> MechanicError:
    return MechanicError(f"{bound.mechanic.name}: a loop's step must return the next state.")
