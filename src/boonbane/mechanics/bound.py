"""A mechanic with its parameters set: the thing that is rolled, and that has odds."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Concatenate, ParamSpec

from boonbane.dice.die import MAX_DICE, Die
from boonbane.dice.expressions import Dice, UsableAsDie
from boonbane.dice.values import is_number, value_text
from boonbane.distributions.conditions import Conditions
from boonbane.errors import BoonbaneError
from boonbane.mechanics.query import PLAIN_QUERY, OddsQuery
from boonbane.mechanics.roll import Ask, Roll
from boonbane.mechanics.rounds import Rounds, roll_rounds
from boonbane.rolling.session import Planner, RollSession, TypedFaces
from boonbane.rules.choices import Answers
from boonbane.rules.result_dice import kept_odds
from boonbane.rules.round_terms import RoundTerms
from boonbane.rules.rule import BoundRule
from boonbane.rules.sums_of_rolls import Sum

if TYPE_CHECKING:
    from boonbane.distributions.odds import Odds
    from boonbane.mechanics.definition import Mechanic

_Options = ParamSpec("_Options")
_Method = Callable[Concatenate["BoundMechanic", _Options], "Odds"]


def _taking(_: Callable[_Options, OddsQuery]) -> Callable[[_Method[...]], _Method[_Options]]:
    """Tells type checkers that a method's keywords are the fields of the query."""
    return lambda method: method


class BoundMechanic(BoundRule, UsableAsDie):
    """A mechanic with its parameters set. `given` holds those that were, and `arguments` all."""

    mechanic: "Mechanic"
    dice: Dice | None = None
    reading: str | None = None
    comment: str | None = None
    # On how its text was read.
    cautions: tuple[str, ...] = ()

    @property
    def question(self) -> str:
        """The text that asks for this on the command line, in `roll()` and in the web app."""
        pairs = [
            f"{name}={_quoted(value_text(value))}"
            for name, value in self.given.items()
            if value is not None or self.mechanic.parameters[name].default is not None
        ]
        comment = [f"# {self.comment}"] if self.comment else []
        return " ".join([self.mechanic.address, *pairs, *comment])

    def __call__(self, /, **changes: object) -> "BoundMechanic":
        """The same mechanic with some parameters changed."""
        changed = {
            self.mechanic.find_parameter(name).name: value for name, value in changes.items()
        }
        return self.mechanic(**{**self.given, **changed})

    def roll(
        self,
        *,
        seed: int | Random | None = None,
        faces: TypedFaces = None,
        choices: Iterable[object] | None = None,
        choose: Answers = None,
        wait: bool | None = None,
        max_dice: int = MAX_DICE,
        best: Conditions = None,
        worst: Conditions = None,
    ) -> Roll:
        """Roll once: on the system's randomness, on a `seed`, or on the `faces` of real dice.

        Choices take their defaults unless `choose` answers them, or the roll is to `wait` at the
        first that is unanswered. An earlier roll's `faces` and `choices` replay it, and wait.
        With both `faces` and a `seed`, the seed gives any dice beyond those faces.
        With `best` or `worst`, the choices that `choose` leaves are made as `odds` makes them.
        """
        session = RollSession(seed, faces, self.mechanic.strategy(choose), max_dice)
        if best is not None or worst is not None:
            session.planner = self.planner(OddsQuery(choose=choose, best=best, worst=worst))
        waits = choices is not None if wait is None else wait
        trace = session.trace(self, choices or (), waits)
        session.check_spare(self, trace)
        return Roll(self, trace, session)

    def planner(self, query: OddsQuery) -> Planner | None:
        """What makes a roll's choices for the query's goal, if it has one."""
        if not query.goal:
            return None
        from boonbane.mechanics.best_rolls import BestPlanner

        return BestPlanner(self, query)

    def roll_rounds(
        self,
        *,
        rounds: int | None = None,
        until: Conditions = None,
        sum: str | None = None,
        seed: int | Random | None = None,
        faces: TypedFaces = None,
        choose: Answers = None,
        ask: Ask | None = None,
    ) -> Rounds:
        """Roll round after round, feeding carried fields back in.

        `ask` is given each roll that waits at a choice, and returns the option.
        """
        session = RollSession(seed, faces, self.mechanic.strategy(choose))
        played = roll_rounds(self, session, RoundTerms(rounds, until, sum), ask)
        session.check_empty()
        return played

    @_taking(OddsQuery)
    def odds(self, **options: object) -> "Odds":
        """The exact odds of the outcome.

        `show` keeps some fields and `given` adds conditions. Choices take their defaults unless
        `choose` answers them, or `best` or `worst` names a field or condition to play for.
        `rounds`, `until` and `sum` play several rounds. `budget` is the seconds allowed, and
        `tolerance` the most chance that may stay unresolved.
        """
        return self.answer(OddsQuery.of(options) if options else PLAIN_QUERY)

    def answer(self, query: OddsQuery) -> "Odds":
        # The solver, and FLINT with it, would double the time that a roll takes to start.
        from boonbane.mechanics.exact_odds import ExactOdds

        # As in d(odds("4d6kh3")), within a rule.
        if self.dice is not None and query == PLAIN_QUERY:
            return kept_odds(self, lambda: ExactOdds(self, query).odds())
        return ExactOdds(self, query).odds()

    def odds_by_round(self, rounds: int, **options: object) -> "list[Odds]":
        """The odds after 1, 2, … `rounds` rounds, with the options of `odds`."""
        from boonbane.mechanics.exact_odds import ExactOdds

        return ExactOdds(self, OddsQuery.of({**options, "rounds": rounds})).odds_by_round()

    @cached_property
    def zero_sum(self) -> Sum:
        """A dict declares no fields, so a sample roll shows which they are."""
        try:
            sample = {} if self.dice is not None else self.roll(seed=0).outcome
        except BoonbaneError:
            return 0
        zeros = tuple([(name, 0) for name, value in sample.items() if is_number(value)])
        return zeros if zeros and list(sample) != ["outcome"] else 0

    def as_die(self) -> Die:
        return kept_odds(self, self.odds).as_die()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BoundMechanic):
            return NotImplemented
        return self.mechanic is other.mechanic and self.arguments == other.arguments

    def __hash__(self) -> int:
        return hash((self.mechanic, *self.arguments.values()))

    def __reduce__(self) -> tuple[object, ...]:
        return self.mechanic.bind, (self.given,)

    def __str__(self) -> str:
        return self.question

    def __repr__(self) -> str:
        return f"<BoundMechanic {self.question}>"


def _quoted(text: str) -> str:
    if text and not re.search(r"""[\s#"']""", text):
        return text
    return f"'{text}'" if '"' in text else f'"{text}"'
