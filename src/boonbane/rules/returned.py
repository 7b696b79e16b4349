"""What a mechanic returns, as named fields of exact values."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction

from boonbane.dice.decks import Deck
from boonbane.dice.expressions import Dice
from boonbane.dice.readings import Reading
from boonbane.dice.values import exact_number, rounded_number, sort_key, without_numpy
from boonbane.errors import MechanicError

# Values of these types are outcomes as they stand.
PLAIN_TYPES = frozenset({int, bool, str, type(None)})


def named_fields(result: object) -> dict[str, object]:
    """A dict, named tuple or dataclass as its fields. Any other value is the field `outcome`."""
    pairs: Iterable[tuple[object, object]]
    if type(result) in PLAIN_TYPES or type(result) is tuple:
        return {"outcome": _exact(result)}
    if type(result) is dict:
        pairs = result.items()
    elif isinstance(result, tuple) and hasattr(result, "_fields"):
        pairs = zip(result._fields, result, strict=True)
    elif isinstance(result, Mapping):
        pairs = result.items()
    elif is_dataclass(result) and not isinstance(result, Dice | Deck):
        pairs = {field.name: getattr(result, field.name) for field in fields(result)}.items()
    else:
        return {"outcome": _exact(result)}
    return {str(name): it if type(it) in PLAIN_TYPES else _exact(it) for name, it in pairs}


def _exact(value: object) -> object:
    value = without_numpy(value)
    if type(value) in PLAIN_TYPES:
        return value
    if isinstance(value, float):
        return rounded_number(value)
    if isinstance(value, list | tuple):
        return tuple(map(_exact, value))
    if isinstance(value, Fraction):
        return exact_number(value)
    if isinstance(value, set | frozenset):
        return tuple(sorted(map(_exact, value), key=sort_key))
    if isinstance(value, Mapping):
        return tuple((key, _exact(item)) for key, item in value.items())
    if isinstance(value, Dice | Reading):
        raise MechanicError(f"The dice {value} were returned unrolled. Use throw.roll(name, dice).")
    kind: type[object] = type(value)
    by_identity = kind.__eq__ is object.__eq__ and not isinstance(value, Enum)
    if by_identity or not _is_hashable(value):
        raise MechanicError(
            f"A {kind.__name__} cannot be an outcome, because equal ones cannot be counted "
            "together. Use numbers, words, tuples, a dict, a NamedTuple or a dataclass."
        )
    return value


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def own_copy(value: object, copies: dict[int, object] | None = None) -> object:
    """A copy of the lists, dicts, sets and dataclasses in a value. What it shares stays shared.

    Unlike `deepcopy`, it leaves whatever is hashable as it is, since `is` may be asked of that.
    """
    if _is_hashable(value):
        return value
    copies = {} if copies is None else copies
    if id(value) in copies:
        return copies[id(value)]
    if isinstance(value, tuple):
        return tuple.__new__(type(value), [own_copy(item, copies) for item in value])
    twin = copies[id(value)] = copy(value)
    if isinstance(twin, list):
        twin[:] = [own_copy(item, copies) for item in twin]
    elif isinstance(twin, dict):
        for key, item in list(twin.items()):
            twin[key] = own_copy(item, copies)
    elif is_dataclass(twin):
        for name in {field.name for field in fields(twin)}.union(getattr(twin, "__dict__", ())):
            object.__setattr__(twin, name, own_copy(getattr(twin, name), copies))
    return twin
