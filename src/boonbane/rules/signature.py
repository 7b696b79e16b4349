"""What a function's signature says: its parameters, and the help and tiers of its fields."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import is_dataclass, replace
from enum import Enum
from fractions import Fraction
from types import NoneType, SimpleNamespace, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    NotRequired,
    Required,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from boonbane.dice.decks import Deck
from boonbane.dice.expressions import Dice
from boonbane.dice.values import is_number
from boonbane.errors import MechanicError
from boonbane.rules.parameters import Param, Parameter, ParameterKind

LOOKS_LIKE_DICE = re.compile(r"[dz]\d.*|df", re.IGNORECASE)

_KINDS: dict[object, ParameterKind] = {
    bool: "yes-no",
    int: "integer",
    Fraction: "number",
    float: "number",
    str: "text",
}


class Field(NamedTuple):
    name: str
    help: str = ""
    tiers: tuple[object, ...] = ()


class _Hint(NamedTuple):
    """A type with its wrappers taken off."""

    core: Any
    about: Param
    optional: bool


def _unwrap(hint: Any) -> _Hint:
    about, optional = Param(), False
    while True:
        origin, inside = get_origin(hint), get_args(hint)
        if origin is Annotated:
            for note in inside[1:]:
                if isinstance(note, str | Param):
                    about = Param(note) if isinstance(note, str) else note
        elif origin in (Union, UnionType):
            optional |= NoneType in inside
            inside = tuple(member for member in inside if member is not NoneType)
            if len(inside) > 1:
                numbers = set(inside) <= {int, float, Fraction}
                return _Hint(Fraction if numbers else Any, about, optional)
        elif hasattr(hint, "__value__"):
            inside = (hint.__value__,)
        elif origin not in (Required, NotRequired):
            return _Hint(hint, about, optional)
        hint = inside[0]


def _listed_values(core: object) -> tuple[object, ...]:
    if get_origin(core) is Literal:
        return get_args(core)
    return tuple(core) if isinstance(core, type) and issubclass(core, Enum) else ()


def _resolve(
    function: Callable[..., object], annotation: object, local: Mapping[str, object]
) -> object:
    holder = SimpleNamespace(__annotations__={"it": annotation})
    names = inspect.unwrap(function).__globals__
    return get_type_hints(holder, names, local, include_extras=True)["it"]


def _parameter(declared: inspect.Parameter, hint: object) -> Parameter:
    required = declared.default is declared.empty
    default = None if required else declared.default
    if hint is declared.empty:
        hint = tuple[type(default[0]), ...] if default and type(default) is tuple else type(default)  # type: ignore[misc]
    core, about, optional = _unwrap(hint)
    many = get_origin(core) in (tuple, list, Sequence) and not about.parse
    if many:
        core = _unwrap(get_args(core)[0]).core
    if not about.options:
        about = replace(about, options=_listed_values(core))
    kind = _KINDS.get(core, "any")
    if about.options or about.parse:
        kind = "option" if about.options else "text"
    elif isinstance(core, type) and issubclass(core, Dice):
        kind = "dice"
    elif core is Deck:
        kind = "deck"
    return Parameter(
        declared.name,
        kind,
        about,
        many=many,
        optional=optional or (default is None and not required),
        required=required,
        default=default,
        parsed=core if isinstance(core, type) and core not in (Any, NoneType) else object,
    )


def read_parameters(
    function: Callable[..., object], signature: inspect.Signature, local: Mapping[str, object]
) -> dict[str, Parameter]:
    name = function.__name__
    declared = list(signature.parameters.values())
    if not declared or declared[0].default is not declared[0].empty:
        raise MechanicError(f"{name} must take the throw first: def {name}(throw, …).")
    parameters = {}
    for each in declared[1:]:
        if each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            raise MechanicError(f"{name} takes {each}, but users set each parameter by its name.")
        if LOOKS_LIKE_DICE.fullmatch(each.name):
            raise MechanicError(
                f"{name} has a parameter {each.name}, which would be read as dice. Rename it."
            )
        parameters[each.name] = _parameter(each, _resolve(function, each.annotation, local))
    return parameters


def read_fields(
    function: Callable[..., object], signature: inspect.Signature, local: Mapping[str, object]
) -> dict[str, Field]:
    """The fields that the return annotation declares. A plain dict declares none."""
    annotation = signature.return_annotation
    if annotation is inspect.Signature.empty:
        return {}
    hint = _resolve(function, annotation, local)
    core = _unwrap(hint).core
    if is_typeddict(core) or is_dataclass(core) or hasattr(core, "_fields"):
        hints = get_type_hints(core, localns=local, include_extras=True)
    elif core in _KINDS or _listed_values(core):
        hints = {"outcome": hint}
    else:
        return {}
    return {name: _field(name, _unwrap(hint)) for name, hint in hints.items()}


def _field(name: str, hint: _Hint) -> Field:
    tiers = _listed_values(hint.core)
    if all(is_number(tier) and not isinstance(tier, Enum) for tier in tiers):
        return Field(name, hint.about.help)
    return Field(name, hint.about.help, (None, *tiers) if hint.optional else tiers)
