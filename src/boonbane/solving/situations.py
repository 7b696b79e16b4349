"""A rule's variables at a choice, as the columns of a strategy."""

import inspect
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from types import CellType, CodeType, FrameType, ModuleType
from typing import NamedTuple

from boonbane.dice.decks import Deck
from boonbane.dice.expressions import Dice
from boonbane.dice.lookalikes import strict_key
from boonbane.dice.values import ascending
from boonbane.rules.choices import ChoicePoint, place_of
from boonbane.rules.throw import Throw
from boonbane.solving.explorer import Explorer
from boonbane.solving.games import OpenChoice
from boonbane.solving.merging.compiled import Block
from boonbane.solving.merging.syntax_trees import RUNTIME
from boonbane.solving.states.layouts import Unset, slots_of

# A column whose name starts with this is none of the user's variables, and is dropped first.
UNNAMED = "$"
# No column: it holds the `variables_key` of a block that has only the user's own variables.
KEY = f"{UNNAMED}key"
_DEEPEST = 4
_ENGINE = tuple(f"boonbane.{part}." for part in ("rules", "rolling", "solving", "mechanics"))


def rule_frames(outermost: CodeType) -> list[FrameType]:
    """The rule's own functions that are running within this code, the innermost first."""
    frames = []
    frame = inspect.currentframe()
    while frame is not None and frame.f_code is not outermost:
        if not frame.f_globals.get("__name__", "").startswith(_ENGINE):
            frames.append(frame)
        frame = frame.f_back
    return frames


class VariablesKey(NamedTuple):
    """A line of a function, and what is still to be read there. `values` is their strict key."""

    line: int
    names: tuple[str, ...]
    values: Hashable


def variables_key(line: int, variables: Mapping[str, object]) -> VariablesKey:
    values = {name: _content(it) for name, it in variables.items()}
    names = tuple([name for name, it in values.items() if not isinstance(it, Throw)])
    return VariablesKey(line, names, strict_key(tuple([values[name] for name in names])))


def _content(value: object) -> object:
    if not isinstance(value, CellType):
        return value
    return Unset if value == CellType() else value.cell_contents


def offer_of(point: ChoicePoint) -> OpenChoice:
    """The choice, with the variables of the functions that this run has replayed to reach it."""
    found: dict[str, object] = {}
    # Functions further up may have called for this game with other variables too.
    for frame in rule_frames(Explorer.explore.__code__):
        if RUNTIME not in frame.f_locals:
            own = {name: it for name, it in frame.f_locals.items() if name.isidentifier()}
            found = within(_columns(own), found)
    # They may be all that shows of the dice, as when one die of a pool is picked.
    found[f"{UNNAMED}options"] = _frozen(point.options, _DEEPEST)
    return OpenChoice(point.name, point.options, place_of(point.default, point.options), found)


def block_situation(block: Block, variables: Mapping[str, object]) -> dict[str, object]:
    """The variables that are still to be read at the start of a block."""
    named: dict[str, object] = {f"{UNNAMED}line": block.line}
    for name, value in variables.items():
        if name.isidentifier():
            named[name] = value
        elif name in block.program.labels:
            label = block.program.label(name)
            if name.startswith("$for"):
                is_count = isinstance(value, int | range) or type(value) is tuple
                label = "turns left" if is_count else "loop"
                value = len(value) if is_count and isinstance(value, range | tuple) else value
            while UNNAMED + label in named:
                label = f"inner {label}"
            named[UNNAMED + label] = value
    own = {name: it for name, it in named.items() if name.isidentifier()}
    is_plain = len(own) == len(named) - 1
    return _columns(named) | {KEY: variables_key(block.line, own) if is_plain else None}


def within(outer: Mapping[str, object], inner: Mapping[str, object]) -> dict[str, object]:
    """The variables of a caller and of what it calls. The inner ones keep their names."""
    both = dict(inner)
    for name, value in outer.items():
        while name in both:
            name = f"{UNNAMED}outer {name.removeprefix(UNNAMED)}"
        both[name] = value
    return both


def unshadowed(situation: Mapping[str, object]) -> dict[str, object]:
    """The columns, but for those whose names an inner call has taken."""
    shadowed = f"{UNNAMED}outer "
    return {n: it for n, it in situation.items() if n != KEY and not n.startswith(shadowed)}


def is_column(name: str) -> bool:
    return name != KEY and not (name.startswith(UNNAMED) and name.endswith("outer key"))


def lone_key(situation: Mapping[str, object]) -> VariablesKey | None:
    """The key of a situation that is nothing but the named variables of one function."""
    key = situation.get(KEY)
    is_alone = f"{UNNAMED}outer key" not in situation
    return key if is_alone and isinstance(key, VariablesKey) else None


def _columns(variables: Mapping[str, object]) -> dict[str, object]:
    return dict(column for name, it in variables.items() for column in _flat(name, it, _DEEPEST))


def _flat(name: str, value: object, depth: int) -> Iterator[tuple[str, object]]:
    """A record gives a column for each of its fields, such as `hero.hp`."""
    value = _content(value)
    if callable(value) or isinstance(value, Throw | Iterator | ModuleType):
        return
    parts = _record(value) if depth else None
    if parts is None:
        yield name, _frozen(value, _DEEPEST)
    for field, part in (parts or {}).items():
        yield from _flat(f"{name}.{field}", part, depth - 1)


def _record(value: object) -> Mapping[str, object] | None:
    if isinstance(value, Dice | Deck | Enum) or type(value).__module__ == "fractions":
        return None
    if isinstance(value, tuple):
        return value._asdict() if hasattr(value, "_asdict") else None
    if type(value) is dict and all(type(key) is str for key in value):
        return value
    if is_dataclass(value):
        return {field.name: getattr(value, field.name, None) for field in fields(value)}
    if isinstance(value, Mapping):
        return None
    slots = {it.__name__: getattr(value, it.__name__, None) for it in slots_of(type(value))}
    return (slots | getattr(value, "__dict__", {})) or None


def _frozen(value: object, depth: int) -> object:
    """A value that can be hashed, and that the rule cannot change afterwards."""
    if isinstance(value, Dice):
        return str(value)
    if not depth and not isinstance(value, int | str):
        return "…"
    if isinstance(value, Mapping):
        value = tuple(value.items())
    elif isinstance(value, set | frozenset):
        value = ascending(value)
    elif (record := _record(value)) is not None:
        value = tuple(record.values())
    if isinstance(value, list | tuple):
        return tuple([_frozen(item, depth - 1) for item in value])
    return repr(value) if type(value).__hash__ is None else value
