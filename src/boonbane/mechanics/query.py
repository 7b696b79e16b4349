"""Every option of odds, in one place. Python, the command line and the web app all read it.

To add an option, add a field here, and act on it in `exact_odds.py` or `study/simulation.py`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self, get_args

from boonbane.dice.values import exact_number, word_key
from boonbane.distributions.conditions import AllOf, Condition, Conditions
from boonbane.distributions.outcome import field_names
from boonbane.errors import BoonbaneError, suggest
from boonbane.limits.budget import DEFAULT_TOLERANCE
from boonbane.remedies import Remedy, Wording
from boonbane.rules.choices import Answers
from boonbane.rules.round_terms import ROUNDS_FIELD, RoundTerms

if TYPE_CHECKING:
    from boonbane.distributions.odds import Odds

_FINEST_TOLERANCE = Fraction(1, 10**200)
# Best play compares worths, which a cut-off blurs, so it cuts off this much more finely.
_FINER_FOR_BEST_PLAY = 10**6
# An option of these forms may be typed several times.
REPEATABLE_FORMS = ("fields", "conditions", "answers")


class Option(NamedTuple):
    """How an option is typed in, and its help. The web app sets those that are not `on_web`."""

    form: Literal[
        "fields",
        "field",
        "conditions",
        "goal",
        "answers",
        "count",
        "seed",
        "seconds",
        "chance",
        "dialect",
    ]
    help: str
    on_web: bool = True


@dataclass(frozen=True, kw_only=True)
class OddsQuery:
    """What can be asked of the exact odds."""

    show: Annotated[
        str | Iterable[str] | None, Option("fields", "These fields; several make one table.")
    ] = None
    given: Annotated[
        Conditions, Option("conditions", "Only rolls where it holds, as in boon=no. Repeatable.")
    ] = None
    choose: Annotated[
        Answers, Option("answers", "Answer a choice; go_on=yes,yes,no answers in turn. Repeatable.")
    ] = None
    best: Annotated[
        Conditions, Option("goal", "The player chooses to raise it, the GM to lower it.")
    ] = None
    worst: Annotated[
        Conditions, Option("goal", "The player chooses to lower it, the GM to raise it.")
    ] = None
    rounds: Annotated[
        int | None, Option("count", "Play N rounds, carrying fields on; with until, at most N.")
    ] = None
    until: Annotated[
        Conditions,
        Option(
            "conditions", "Play rounds until it holds. Repeat it for several that must all hold."
        ),
    ] = None
    sum: Annotated[str | None, Option("field", "Add a field up over the rounds.")] = None
    budget: Annotated[
        float | None,
        Option("seconds", "Allow this much work, and memory in step. Default: 30.", on_web=False),
    ] = None
    tolerance: Annotated[
        Fraction | float | None,
        Option(
            "chance",
            "The most that endless dice may leave unresolved. Default: 1e-12.",
            on_web=False,
        ),
    ] = None

    # The conditions that a study will ask of the answer. It is no option of the user's.
    measured: tuple[str, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        # A study puts the same query to many questions, and an iterator would serve only the first.
        for name, value in vars(self).items():
            if isinstance(value, Iterator):
                object.__setattr__(self, name, list(value))

    @classmethod
    def names(cls) -> list[str]:
        return [each.name for each in fields(cls) if each.repr]

    @classmethod
    def options(cls) -> dict[str, Option]:
        """Those that a user can type in."""
        notes = {each.name: get_args(each.type)[-1] for each in fields(cls)}
        return {name: note for name, note in notes.items() if isinstance(note, Option)}

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        for name in options.keys() - cls.names():
            hint = suggest(name, sorted(cls.names()))
            raise BoonbaneError(f"Odds have no option {name}. {hint}", "unknown_option")
        return cls(**options)

    @classmethod
    def split(cls, keywords: Mapping[str, object]) -> tuple[Self, dict[str, Any]]:
        """The options among these keywords, and the rest, which are parameters."""
        rest = dict(keywords)
        return cls.of({name: rest.pop(name) for name in rest.keys() & cls.names()}), rest

    @cached_property
    def conditions(self) -> AllOf:
        return AllOf(self.given)

    @cached_property
    def shown(self) -> list[str]:
        return list(dict.fromkeys(field_names(self.show or ())))

    def shown_of(self, odds: "Odds") -> "Odds":
        """The fields that are shown, and any that a study will compare them with."""
        if not self.shown:
            return odds
        compared = [
            other
            for condition in map(Condition.parse, self.measured)
            for end in condition.ends
            if (other := end.target_field(odds.fields)) and odds.is_numeric(end.field)
        ]
        return odds.marginal(*self.shown, *compared)

    @cached_property
    def terms(self) -> RoundTerms:
        asked = bool(self.rounds or self.until) and (
            ROUNDS_FIELD in map(word_key, self.shown)
            or any(AllOf(each).names(ROUNDS_FIELD) for each in (self.given, self.measured))
        )
        return RoundTerms(self.rounds, self.until, self.sum, counted=asked)

    @cached_property
    def round_phrases(self) -> tuple[str, ...]:
        """The rounds that are played, in words."""
        until = AllOf(self.until)
        phrases = [f"until {until}"] if until else []
        if self.rounds:
            most = "at most " * bool(until)
            phrases.append(f"for {most}{self.rounds:,} round{'s' * (self.rounds > 1)}")
        return *phrases, *([f"with {self.sum} summed"] if self.sum else [])

    @cached_property
    def aim(self) -> Literal["best", "worst"] | None:
        """Which kind of play is asked for, if any."""
        return "best" if AllOf(self.best) else "worst" if AllOf(self.worst) else None

    @cached_property
    def goal(self) -> AllOf:
        best, worst = AllOf(self.best), AllOf(self.worst)
        if best and worst:
            raise BoonbaneError("Best and worst play cannot go together. Ask for one of them.")
        return best or worst

    @cached_property
    def most_unresolved(self) -> Fraction:
        if self.tolerance is None:
            return DEFAULT_TOLERANCE
        if not _FINEST_TOLERANCE <= self.tolerance < 1:
            raise BoonbaneError(
                f"The tolerance is a chance from 1e-200 up to 1, not {self.tolerance}."
            )
        return Fraction(exact_number(self.tolerance))

    @cached_property
    def first_cut_off(self) -> Fraction:
        return self.most_unresolved / 100 / (_FINER_FOR_BEST_PLAY if self.goal else 1)


# The commonest query. What is worked out from its options serves every question that asks it.
PLAIN_QUERY = OddsQuery()


@dataclass(frozen=True, kw_only=True)
class StudyQuery(OddsQuery):
    """What can be asked where the odds may also be estimated, and on several cores."""

    simulate: Annotated[int | None, Option("count", "Estimate from N random rolls.")] = None
    seed: Annotated[int | Random | None, Option("seed", "Roll the same random dice each time.")] = (
        None
    )
    processes: int | None = None
    # It is spent on reading the question, so the odds of a bound mechanic do not take it.
    dialect: Annotated[
        str | None,
        Option("dialect", "Read the dice as roll20, foundry, avrae or dice-maiden does."),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.seed is None or isinstance(self.seed, Random):
            object.__setattr__(self, "seed", (self.seed or Random()).getrandbits(64))


def read_count(text: str) -> int | None:
    """A count as people type it: 500, 100,000 or 1e6."""
    ungrouped = re.sub(r"[,_\s](?=\d{3})", "", text.strip())
    digits = re.fullmatch(r"(\d{1,4000})(?:e(\d\d?))?", ungrouped)
    return int(digits[1] + "0" * int(digits[2] or 0)) if digits else None


def read_answers(texts: Iterable[str], wording: Wording) -> dict[str, str] | None:
    """The answers to choices, from texts such as `go_on=no`."""
    found: dict[str, str] = {}
    option = wording.name("choose")
    for text in texts:
        name, _, answer = (part.strip() for part in text.partition("="))
        if not (name and answer):
            raise BoonbaneError(f"{option} takes NAME=OPTION, such as go_on=no, not {text}.")
        if found.setdefault(name, answer) != answer:
            in_turn = Remedy("Answer in turn", {"choose": f"{name}={found[name]},{answer}"})
            raise BoonbaneError(f"{option} answers {name} twice.", remedies=[in_turn])
    return found or None
