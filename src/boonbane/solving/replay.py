"""The interpreter behind exact odds, on which each call of the throw is a fork."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar, cast

from boonbane.dice.expressions import Dice, Pool
from boonbane.dice.readings import Reading
from boonbane.distributions.weights import Weights
from boonbane.errors import BoonbaneError, LimitError, MechanicError
from boonbane.limits.budget import Budget
from boonbane.limits.collector import fewer_collections
from boonbane.remedies import choosing
from boonbane.rules.choices import Choice, ChoicePoint, Strategy, Turns, place_of
from boonbane.rules.interpreter import Interpreter, Scope, Until
from boonbane.rules.loop_variables import Variables
from boonbane.rules.rule import BoundRule, RuleFunction
from boonbane.rules.sums_of_rolls import Sum, added, addend
from boonbane.rules.throw import Throw
from boonbane.solving import games
from boonbane.solving.calls import Calls, Leaves
from boonbane.solving.dice_tables import DiceTables, summed_results
from boonbane.solving.explorer import with_factors
from boonbane.solving.forks import Fork
from boonbane.solving.games import Game
from boonbane.solving.loops import Loops
from boonbane.solving.raised import Failed
from boonbane.solving.replay_throw import ReplayThrow
from boonbane.solving.search import Findings, Search, StandInWasRead
from boonbane.solving.situations import offer_of
from boonbane.solving.states.environment import EnvironmentChanged, IdentityMatters
from boonbane.solving.states.layouts import Value
from boonbane.solving.states.snapshots import thaw
from boonbane.solving.too_large import explained

Result = TypeVar("Result")


class _PolicyLooksFurther(BaseException):
    """A policy has read something that states did not hold, so they were merged too freely."""


class _Seen(Mapping[str, object]):
    """A choice's `seen`, which notes the names that are asked for, with None for all of them."""

    def __init__(self, values: Mapping[str, object], reads: set[str | None]) -> None:
        self._values, self._reads = values, reads

    def __getitem__(self, name: str) -> object:
        self._reads.add(name)
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        self._reads.add(None)
        return iter(self._values)

    def __len__(self) -> int:
        return len([*self.__iter__()])

    def __repr__(self) -> str:
        return repr(dict(self))


def solve(
    bound: BoundRule,
    strategy: Strategy,
    budget: Budget,
    work: Callable[["Replay"], Result],
    *,
    player_raises: bool | None = None,
    findings: Findings | None = None,
) -> Result:
    """Do the work with a fresh interpreter, and again whenever it finds that it assumed too much.

    `player_raises` is given for best play, and is false for worst.
    """
    findings, tables = findings or Findings(), DiceTables(budget)
    while True:
        replay = Replay(bound, strategy, budget, tables, findings, player_raises)
        try:
            # A search keeps nearly all that it makes, so the collector would visit that in vain.
            with fewer_collections():
                result = _checked(work, replay)
                replay.forget()
                return result
        except EnvironmentChanged as change:
            if findings.ignores_logs:
                findings.merges, findings.obstacles = False, {str(change): None}
            findings.ignores_logs = True
        except IdentityMatters:
            findings.uses_identity = True
        except StandInWasRead as read:
            findings.labels_read |= read.labels
        except _PolicyLooksFurther:
            pass
        except LimitError as error:
            if error.code != "over_budget":
                raise
            refusal = with_factors(error, replay.search.explorer.longest)
            raise explained(refusal, bound.mechanic.name, findings.obstacles) from None
        findings.left_changed |= replay.search.environment.cannot_be_restored()
        replay.search.environment.restore()


def _checked(work: Callable[["Replay"], Result], replay: "Replay") -> Result:
    """Neither a result nor a fault stands if something has changed unseen.

    Asking for odds is no roll, so whatever the rule has changed is put back.
    """
    environment = replay.search.environment
    try:
        result = work(replay)
    except MechanicError as error:
        # Some built-in functions take no stand-in.
        if replay.search.stand_in_labels and _comes_of_a_type(error):
            raise StandInWasRead(replay.search.stand_in_labels) from None
        environment.check_at_the_end()
        environment.restore()
        raise
    environment.check_at_the_end()
    environment.restore()
    return result


def _comes_of_a_type(error: BaseException | None) -> bool:
    return error is not None and (isinstance(error, TypeError) or _comes_of_a_type(error.__cause__))


class Replay(Interpreter):
    """`offered` collects the names of the choices that come up."""

    def __init__(
        self,
        bound: BoundRule,
        strategy: Strategy,
        budget: Budget,
        tables: DiceTables,
        findings: Findings,
        player_raises: bool | None,
    ) -> None:
        self.scope = Scope(bound, {})
        self.records, self.secret = strategy.has_policy, False
        self.offered: dict[str, None] = {}
        self.tables = tables
        plays = player_raises is not None
        self.search = Search(self, budget, findings, strategy.first_turns, plays=plays)
        self._explorer = self.search.explorer
        self.throw = Throw(self) if self.records else ReplayThrow(self, self._explorer)
        self._calls = Calls(self.search)
        self._strategy, self._answering = strategy, bool(strategy)
        self._player_raises = player_raises
        # Most inner mechanics are like a die: nothing but an immutable result comes of them.
        self._results: dict[int, tuple[BoundRule, Weights[Hashable]] | None] = {}
        self._sums: dict[Hashable, Weights[Sum] | None] = {}

    @cached_property
    def _loops(self) -> Loops:
        return Loops(self.search, self._calls)

    def forget(self) -> None:
        """Free the states now. A search's parts form cycles, which would wait for the collector."""
        self._calls.forget()
        if "_loops" in vars(self):
            self._loops.forget()

    @property
    def any_cut_off(self) -> bool:
        return self.tables.any_cut_off or self._explorer.any_cut_off

    def outcomes(
        self,
        bound: BoundRule,
        leaves: Leaves,
        turns: Turns | None = None,
        history: Sequence[object] = (),
    ) -> Game:
        """The chance of each leaf, once the throw has given the answers in `history`."""
        self.scope, self.secret = Scope(bound, {}), False
        if history:
            self.throw = Throw(self)
        self.search.turns = self._strategy.first_turns if turns is None else turns
        self.search.history = list(reversed(history))
        return self._calls.explore_rule(bound, leaves)

    def total(self, name: str, dice: Dice, secret: bool) -> object:
        return self._draw(name, dice, None)

    def read(
        self, name: str, dice: Dice, readings: tuple[Reading, ...], secret: bool
    ) -> tuple[object, ...]:
        return cast("tuple[object, ...]", self._draw(name, dice, readings))

    def _draw(self, name: str, dice: Dice, readings: tuple[Reading, ...] | None) -> object:
        explorer = self._explorer
        if self.search.history:
            return self.search.history.pop()
        fork = explorer.fork_again(name, dice)
        if fork is not None and (fork.what is dice or fork.what == dice):
            return fork.values[fork.at]
        try:
            if readings is None:
                table = self.tables.totals(dice)
            else:
                table = self.tables.readings(dice, readings, self.search)
        except BaseException as error:
            explorer.interrupt(error)
        if fork is not None:
            return self._same_side(fork, dice, table)
        fork = explorer.fork(name, dice, table)
        fork.readings = readings
        return fork.values[fork.at]

    def _same_side(self, fork: Fork, dice: Dice, table: Weights[object]) -> object:
        """A die whose faces are objects of the rule's own has new faces on each run."""
        is_one_die = isinstance(dice, Pool) and dice.size == 1 and not dice.modifiers
        faces = [it[0] if type(it) is tuple and it else it for it in table.values]
        objects = any(type(face).__eq__ is object.__eq__ for face in faces)
        if not (is_one_die and objects and list(table.counts) == list(fork.counts)):
            self._explorer.interrupt(self._explorer.differs(fork, f"{fork.name} ({dice})"))
        return table.values[fork.at]

    def inner(self, name: str, bound: BoundRule, secret: bool) -> object:
        explorer, known = self._explorer, self._results.get(id(bound))
        if known and not self.search.history:
            fork = explorer.fork_again(name, bound)
            if fork is None:
                self._calls.check_environment()
                fork = explorer.fork(name, bound, known[1])
            return known[1].values[fork.at]
        outer, self.scope = self.scope, Scope(bound, {})
        try:
            result = bound.run(self._calls.rule, name, bound)
        finally:
            self.scope = outer
        if id(bound) not in self._results:
            table = self._calls.fixed_results(bound)
            self._results[id(bound)] = (bound, table) if table else None
        return result

    def inner_sum(self, name: str, bound: BoundRule, times: int, secret: bool) -> Sum:
        """By convolution, unless a roll has choices to play or leaves something to the next."""
        sums = None if self.search.history else self._sum_table(bound, times)
        if sums is not None:
            return cast("Sum", self._calls.branch(name, None, sums))
        rule = bound.mechanic.name

        def add_one(_: object, so_far: tuple[int, Sum | None]) -> tuple[int, Sum]:
            more = addend(self.inner(name, bound, secret), rule)
            return so_far[0] + 1, added(so_far[1], more, rule)

        end: Value = self.loop(add_one, (0, None), lambda so_far: so_far[0] == times)
        return cast("Sum", end[1])

    def _sum_table(self, bound: BoundRule, times: int) -> Weights[Sum] | None:
        outer, self.scope = self.scope, Scope(bound, {})
        try:
            game, context = self._calls.rule_game(bound), self.search.context()
        finally:
            self.scope = outer
        if not isinstance(game, Weights):
            return None
        if (game, times) not in self._sums:
            keys: Sequence[Value] = game.values
            if context is not None:
                keys = [key for key, left in keys if left == context]
            results = [*map(thaw, keys)]
            if not results or len(results) < len(game) or Failed in map(type, results):
                return None
            each, name = Weights(results, game.counts, game.denominator), bound.mechanic.name
            try:
                self._sums[game, times] = summed_results(each, times, name, self.search.budget)
            except LimitError as error:
                self._explorer.interrupt(error)
        return self._sums[game, times]

    def loop(self, step: RuleFunction, start: object, until: Until) -> object:
        return self._loops.last_state(step, start, until)

    def count_step(self) -> None:
        self._explorer.count_step()

    def note_choice(self, name: str) -> None:
        if not self.search.history:
            self.offered[name] = None
        self._explorer.count_step()

    def decides(self, choice: str) -> bool:
        search = self.search
        if search.plays or search.history:
            return True
        return self._answering and self._strategy.answers(choice, search.turns)

    def decide(self, point: ChoicePoint) -> object:
        search = self.search
        if search.history:
            return point.options[cast("int", search.history.pop())]
        if self._answering and self._strategy.answers(point.name, search.turns):
            return self._answer(point)
        return point.default if len(point.options) == 1 else self._any_option(point)

    def _answer(self, point: ChoicePoint) -> object:
        search, findings = self.search, self.search.findings
        seen: set[str | None] = set()
        variables: set[str | None] = set()

        def watched(point: ChoicePoint) -> Choice:
            choice = self.choice(point)
            state = choice.state
            state = Variables(vars(state), variables) if type(state) is Variables else state
            return replace(choice, seen=_Seen(choice.seen, seen), state=state)

        try:
            option, search.turns = self._strategy.answer(point, search.turns, watched)
        except BoonbaneError as error:
            self._explorer.interrupt(error)
        finally:
            if not (seen <= findings.seen and variables <= findings.variables):
                findings.seen |= seen
                findings.variables |= variables
                self._explorer.stop = _PolicyLooksFurther()
                self._explorer.interrupt(self._explorer.stop)
        return option

    def _any_option(self, point: ChoicePoint) -> object:
        """Under best play each option is a branch. The default comes first, and wins a tie."""
        explorer = self._explorer
        if point.by == "player" and self.secret:
            explorer.interrupt(
                BoonbaneError(
                    f"Best play is refused: the player makes the choice {point.name} after a "
                    "secret die, and may not look at it.",
                    "secret_die",
                    [choosing("Fix that choice", point.name)],
                )
            )
        fork = explorer.fork_again(point.name)
        if fork is None:
            raises = (point.by == "player") == self._player_raises
            offer = offer_of(point) if self.search.findings.names_choices else None
            game = games.open_choice(raises, len(point.options), offer)
            fork = explorer.fork(point.name, place_of(point.default, point.options), game)
        elif len(fork.values) != len(point.options):
            explorer.interrupt(explorer.differs(fork, "other options"))
        default = cast("int", fork.what)
        return point.options[fork.at - (fork.at <= default) if fork.at else default]
