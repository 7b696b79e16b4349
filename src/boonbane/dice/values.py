"""The values that faces and outcomes take: exact numbers, yes or no, words and symbols."""

import math
from collections.abc import Hashable, Iterable
from enum import Enum
from fractions import Fraction
from numbers import Integral
from typing import Any, TypeAlias, TypeVar

from boonbane.errors import BoonbaneError

Number: TypeAlias = int | Fraction
Face: TypeAlias = Hashable
FaceT = TypeVar("FaceT", bound=Face)

_LARGEST_JSON_NUMBER = 2**53
# Python refuses to print an int of over 4,300 digits, which is a little over this many bits.
_PRINTABLE_BITS = 14_000


class Spelt:
    """A value that knows for itself which typed texts name it."""

    __slots__ = ()

    def is_spelt(self, text: str) -> bool:
        raise NotImplementedError


def exact_number(number: Number | float) -> Number:
    """An int where the number is whole, else a Fraction. The float 0.1 gives 1/10."""
    if type(number) is int:
        return number
    if isinstance(number, float):
        if not math.isfinite(number):
            raise BoonbaneError(f"{number} is not a number that dice can give.")
        simple = Fraction(number).limit_denominator(10**6)
        number = simple if float(simple) == number else Fraction(repr(number))
    return number.numerator if number.denominator == 1 else number


def rounded_number(number: float) -> Number:
    """To 15 digits, so that 3 × 1.1 is 3.3. A simple fraction with those digits stays one."""
    digits = f"{number:.15g}"
    rounded = exact_number(float(digits))
    simple = Fraction(number).limit_denominator(10**6)
    is_simple = rounded.denominator <= 10**6
    return rounded if is_simple or f"{float(simple):.15g}" != digits else exact_number(simple)


def plain_face(face: Face) -> Face:
    """A number of any kind, NumPy's too, as an int or a Fraction. A symbol stays as it is."""
    if isinstance(face, float | Fraction):
        return exact_number(face)
    return int(face) if not isinstance(face, int | str) and isinstance(face, Integral) else face


def is_numpy_scalar(kind: type) -> bool:
    """By name, since NumPy need not be installed."""
    return any((each.__module__, each.__name__) == ("numpy", "generic") for each in kind.__mro__)


def without_numpy(value: Any) -> object:
    """One of NumPy's scalars as Python's own, an array as a list, and anything else as it is."""
    is_numpy = type(value).__module__ == "numpy" and hasattr(value, "tolist")
    return value.tolist() if is_numpy else value


def is_number(value: object) -> bool:
    return isinstance(value, int | Fraction)


def as_number(face: Face) -> Number:
    """A face of dice that were checked to be numeric when they were built."""
    if not isinstance(face, Number):
        raise TypeError(f"{face!r} is not a number.")
    return face


def sort_key(value: object) -> tuple[int, Any]:
    """One order for any mix of values: numbers, then an Enum's own order, words and tuples."""
    if isinstance(value, int | Fraction):
        return 0, value
    if isinstance(value, Enum):
        return 1, list(type(value)).index(value)
    if isinstance(value, tuple):
        return 3, [sort_key(item) for item in value]
    return 2, str(value)


def ascending(values: Iterable[FaceT]) -> list[FaceT]:
    """Sorted by `sort_key`, which plain ints are quicker without."""
    listed: list[Any] = list(values)
    listed.sort(key=None if {int}.issuperset(map(type, listed)) else sort_key)
    return listed


def number_text(number: Number) -> str:
    """`7` or `11/4`, however many digits it has."""
    if number.denominator != 1:
        return f"{number_text(number.numerator)}/{number_text(number.denominator)}"
    if number.numerator.bit_length() < _PRINTABLE_BITS:
        return str(number.numerator)
    from flint import fmpz

    return str(fmpz(number.numerator))


def value_text(value: object) -> str:
    """A value as a user types it."""
    if type(value) is int and value.bit_length() < _PRINTABLE_BITS:
        return str(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Enum):
        return value.value if isinstance(value.value, str) else value.name
    if isinstance(value, int | Fraction):
        return number_text(value)
    if type(value) is tuple:
        return ",".join(
            f"({value_text(item)})" if type(item) is tuple else value_text(item) for item in value
        )
    return "none" if value is None else str(value)


def face_text(face: Face) -> str:
    """One face among others. Brackets hold together a face of several symbols."""
    if type(face) is tuple:
        return f"({value_text(face)})"
    if isinstance(face, tuple) and is_bare_named_tuple(face):
        return f"{type(face).__name__}({','.join(map(face_text, face))})"
    return value_text(face)


def is_bare_named_tuple(value: object) -> bool:
    """Whether it is a named tuple whose class gives it no text of its own."""
    kind = type(value)
    return (
        hasattr(kind, "_fields")
        and kind.__str__ is object.__str__
        and kind.__repr__.__module__ == "collections"
        and isinstance(value, tuple)
    )


def value_json(value: object) -> Any:
    """A value as JSON holds it: a number that JavaScript would round becomes a string."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | Fraction) and not isinstance(value, Enum):
        whole = value.denominator == 1 and abs(value.numerator) < _LARGEST_JSON_NUMBER
        return value.numerator if whole else number_text(value)
    if isinstance(value, tuple):
        return [value_json(item) for item in value]
    return value_text(value)


def word_key(text: str) -> str:
    """A typed word in a form that ignores case, spacing, hyphens and underscores."""
    return " ".join(text.casefold().replace("_", " ").replace("-", " ").split())


def read_number(text: str) -> Number | None:
    """The number in `3`, `+3`, `−3`, `0.5` or `1/2`, or None if the text is not one."""
    text = text.strip().replace("−", "-").replace("–", "-")
    # An exponent could ask for a number with a billion digits.
    if "e" in text.casefold():
        return None
    try:
        return exact_number(Fraction(text))
    except (ValueError, ZeroDivisionError):
        return None


def read_yes_no(text: str) -> bool | None:
    return {"yes": True, "true": True, "no": False, "false": False}.get(word_key(text))


def spells(text: str, value: object) -> bool:
    """Whether typed text names this value."""
    if isinstance(value, bool):
        return read_yes_no(text) is value
    if isinstance(value, Enum):
        return word_key(text) in (word_key(value.name), word_key(value_text(value)))
    if isinstance(value, int | Fraction):
        return read_number(text) == value
    if isinstance(value, str):
        return word_key(text) == word_key(value)
    if isinstance(value, Spelt):
        return value.is_spelt(text)
    spellings = [value_text(value)]
    if isinstance(value, tuple):
        symbols = "+".join(map(value_text, value)) or "blank"
        spellings += face_text(value), face_text(tuple(value)), symbols
    return _unspaced(text) in map(_unspaced, spellings)


def _unspaced(text: str) -> str:
    return "".join(text.casefold().split())
