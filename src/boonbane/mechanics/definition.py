"""`@mechanic`: a plain function becomes a rule that can be rolled and solved."""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias, TypedDict, Unpack, overload

from boonbane.dice.die import Die
from boonbane.dice.expressions import Dice, UsableAsDie
from boonbane.errors import MechanicError, suggest
from boonbane.mechanics.bound import BoundMechanic
from boonbane.mechanics.roll import Roll
from boonbane.rules.returned import PLAIN_TYPES
from boonbane.rules.rule import Rule, RuleFunction
from boonbane.rules.signature import read_fields, read_parameters
from boonbane.rules.table_play import TablePlay

Explain: TypeAlias = Callable[[Roll], Iterable[str] | str]


class About(TypedDict, total=False):
    name: str
    title: str
    author: str
    source: str
    house: bool
    carried: Sequence[str]
    public: Sequence[str]
    summary: Sequence[str]
    choices: Mapping[str, str] | Sequence[str]
    explain: Explain
    table: TablePlay


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Mechanic(Rule, UsableAsDie):
    """A rule for dice. Call it with its parameters to get something to roll or to solve."""

    explain: Explain | None = None
    # How another process finds it again: a name in its module, or a call as `__reduce__` gives it.
    recipe: str | tuple[object, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self).update(__doc__=self.function.__doc__, __module__=self.function.__module__)

    def __call__(self, /, *values: object, **named: object) -> BoundMechanic:
        # A mechanic that rolls another binds it afresh on every run.
        for value in (*values, *named.values()):
            if type(value) not in PLAIN_TYPES and not isinstance(value, Dice | Enum):
                return self.bind(self.checked_arguments(values, named))
        return _bound(self, *values, **named)

    def bind(self, given: Mapping[str, object]) -> BoundMechanic:
        """From arguments that have been checked."""
        return BoundMechanic(self, given)

    def as_die(self) -> Die:
        return self().as_die()

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            bound = name in ("roll", "odds", "roll_rounds", "odds_by_round")
            hint = (
                f" Set its parameters first: {self.function.__name__}().{name}()." if bound else ""
            )
            raise AttributeError(f"A mechanic has no {name}.{hint}")

    def __reduce__(self) -> str | tuple[object, ...]:
        return self.recipe

    def __repr__(self) -> str:
        return f"<Mechanic {self.name}>"


@lru_cache(maxsize=1024, typed=True)
def _bound(rule: Mechanic, /, *values: object, **named: object) -> BoundMechanic:
    return rule.bind(rule.checked_arguments(values, named))


def _names(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


@overload
def mechanic(function: RuleFunction, /, **about: Unpack[About]) -> Mechanic: ...
@overload
def mechanic(**about: Unpack[About]) -> Callable[[RuleFunction], Mechanic]: ...
def mechanic(
    function: RuleFunction | None = None, /, **about: Unpack[About]
) -> Mechanic | Callable[[RuleFunction], Mechanic]:
    """Make a rule from a pure function of a `throw` and its parameters.

    `carried` fields become the next round's parameters. `public` fields are all that a player
    sees once a die is secret. `summary` lists the fields that odds show by default, the verdict
    first. `choices` gives each choice its prompt. `explain` turns a roll into its verdict and the
    sentences that follow the dice. `table` declares how it is played at a game table. `name`,
    `title`, `author`, `source` and `house` describe it.
    """
    for key in about.keys() - About.__optional_keys__:
        hint = suggest(key, sorted(About.__optional_keys__))
        raise MechanicError(f"@mechanic has no option {key}. {hint}")
    # Annotations that are strings may name classes local to the function that defines this one.
    local = dict(sys._getframe(1).f_locals)  # noqa: SLF001 - documented, despite its name

    def define(function: RuleFunction) -> Mechanic:
        name = about.get("name") or function.__name__.strip("_").replace("_", "-")
        choices, signature = about.get("choices", {}), inspect.signature(function)
        return Mechanic(
            function=function,
            name=name,
            address=name,
            title=about.get("title") or name,
            rules=inspect.cleandoc(function.__doc__) if function.__doc__ else "",
            author=about.get("author"),
            source=about.get("source"),
            house=about.get("house", False),
            parameters=read_parameters(function, signature, local),
            fields=read_fields(function, signature, local),
            carried=_names(about.get("carried", ())),
            public=_names(about.get("public", ())),
            summary=_names(about.get("summary", ())),
            choices=choices if isinstance(choices, dict | Mapping) else dict.fromkeys(choices, ""),
            declares_choices="choices" in about,
            explain=about.get("explain"),
            table=about.get("table", Mechanic.table),
            recipe=function.__qualname__,
        )

    return define if function is None else define(function)
