"""What every part of one search for a rule's odds shares."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias, cast

from boonbane.distributions.weights import Weights
from boonbane.errors import LimitError
from boonbane.limits.budget import Budget
from boonbane.rules.interpreter import Interpreter, Scope
from boonbane.rules.rule import BoundRule
from boonbane.solving import games
from boonbane.solving.chains.absorption import loop_ends
from boonbane.solving.chains.chain import Chain
from boonbane.solving.explorer import Explorer, Run, TreeSize
from boonbane.solving.games import Game
from boonbane.solving.raised import Failed, Origin
from boonbane.solving.states.environment import Environment
from boonbane.solving.states.layouts import Value
from boonbane.solving.states.snapshots import Snapshots, thaw

# What a run leaves besides its result: answers used, secret dice, and what a policy has seen.
Context: TypeAlias = Hashable


class StandInWasRead(BaseException):
    """More is needed of the values with these labels than their stand-ins have kept."""

    def __init__(self, labels: set[str]) -> None:
        self.labels = labels


@dataclass
class Findings:
    """What earlier attempts at the same question have learnt.

    `seen` and `variables` are the names that a policy looks at, with None for all of them.
    """

    merges: bool = True
    ignores_logs: bool = False
    uses_identity: bool = False
    labels_read: set[str] = field(default_factory=set)
    # Whether an attempt has made a change that could not be undone, so later ones start from that.
    left_changed: bool = False
    # Whether each choice of best play is to be told with its variables, for a strategy.
    names_choices: bool = False
    seen: set[str | None] = field(default_factory=set)
    variables: set[str | None] = field(default_factory=set)
    obstacles: dict[str, None] = field(default_factory=dict)
    # The runs that each function may still take by replay before it is merged instead.
    allowances: dict[int, float] = field(default_factory=dict)


class Process(NamedTuple):
    """What a `Chain` needs, where a step may have choices. `explained` adds to a refusal.

    `ends_of` solves a chain that has no choices, if that is not done in the usual way.
    """

    step: Callable[[Hashable], Game]
    ended: Callable[[Hashable], object]
    explained: Callable[[LimitError, Chain], LimitError]
    work_of: Callable[[Hashable], Hashable] = lambda state: state
    situation: games.SituationOf = games.no_situation
    ends_of: Callable[[Chain], Weights[Hashable]] | None = None


class _Running:
    """Stands for a bound rule in a key, so that its arguments are not copied."""

    def __init__(self, bound: BoundRule) -> None:
        self.bound = bound


class Search:
    """`turns` counts the answers used from each list. `history` holds those of a roll so far."""

    def __init__(
        self,
        interpreter: Interpreter,
        budget: Budget,
        findings: Findings,
        turns: tuple[int, ...],
        *,
        plays: bool,
    ) -> None:
        bound = interpreter.scope.bound
        self.interpreter, self.budget, self.findings = interpreter, budget, findings
        self.environment = Environment(
            ignores_logs=findings.ignores_logs,
            uses_identity=findings.uses_identity,
            runs_other_code=interpreter.records,
            merges=findings.merges,
            carries_over=findings.left_changed,
        )
        self.environment.scan_rule(bound)
        self.explorer = Explorer(bound.mechanic.name, budget, self.environment, keeps_trees=plays)
        self.plays, self.turns = plays, turns
        self.history: list[object] = []
        self.stand_in_labels: set[str] = set()
        self.has_context = bool(turns) or plays or interpreter.records
        self._rules: dict[int, _Running] = {}
        self._origins: dict[Hashable, Origin] = {}

    @cached_property
    def snapshots(self) -> Snapshots:
        return Snapshots(self.environment)

    def context(self) -> Context:
        if not self.has_context:
            return None
        interpreter, seen = self.interpreter, None
        if interpreter.records:
            scope, names = interpreter.scope, self.findings.seen
            watched = [item for item in scope.seen.items() if item[0] in names or None in names]
            seen = self.snapshots.freeze((self._running(scope.bound), *watched))
        return self.turns, interpreter.secret and (self.plays or interpreter.records), seen

    def _running(self, bound: BoundRule) -> _Running:
        return self._rules.setdefault(id(bound), _Running(bound))

    def enter(self, context: Value) -> None:
        if context is not None:
            interpreter = self.interpreter
            self.turns, interpreter.secret, seen = context
            if seen is not None:
                bound, *watched = thaw(seen)
                interpreter.scope = Scope(bound.bound, dict(watched), interpreter.scope.state)

    def explore(self, run: Run) -> Game:
        game = self.explorer.explore(run)
        assert not isinstance(game, TreeSize)
        return game

    def note_obstacle(self, why: str) -> None:
        self.findings.obstacles[why] = None

    def failed(self, error: Exception) -> Failed:
        """The exception as a result, unless it is the search that has failed and not the rule."""
        exhausted = RecursionError | MemoryError
        if (
            self.explorer.stop
            or isinstance(error, exhausted)
            or isinstance(error.__cause__, exhausted)
        ):
            raise error
        last = error.__traceback__
        while last and last.tb_next:
            last = last.tb_next
        line = last and (last.tb_frame.f_code, last.tb_lineno)
        origin = Origin(error.__traceback__, error.__cause__)
        return Failed(error, self._origins.setdefault(line, origin))

    def solve_chain(self, start: Hashable, process: Process, least_steps: int = 0) -> Game:
        """Where the process ends."""
        choices: dict[Hashable, Game] = {}
        step = process.step

        def row(state: Hashable) -> Weights[Hashable]:
            game = step(state)
            if type(game) is Weights:
                return game
            choices[state] = game
            return games.spread(game)

        def escape() -> float:
            return games.escapes(chain, chain.rows | choices)[start] if choices else chain.escape()

        name = self.interpreter.scope.bound.mechanic.name
        rows = row if self.plays else cast("Callable[[Hashable], Weights[Hashable]]", step)
        chain = Chain(start, rows, process.ended, self.budget, process.work_of)
        try:
            chain.grow_enough(escape=escape, least_steps=least_steps)
            self.explorer.any_cut_off |= bool(chain.frontier)
            if choices and not choices.keys().isdisjoint(chain.rows):
                return games.LoopGame(
                    chain, chain.rows | choices, name, self.budget, process.situation
                )
            if process.ends_of:
                ends = process.ends_of(chain)
            else:
                ends = loop_ends(chain, chain.rows, name, self.budget)
            self.explorer.any_cut_off |= ends.mass != ends.denominator
            return ends
        except LimitError as error:
            if error.code != "over_budget":
                raise
            raise process.explained(error, chain) from None
