"""Conditions on an outcome: `success`, `boon=no`, `8<=total<=12`, `hits>crits`."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from fractions import Fraction
from functools import cache
from typing import TypeAlias

from boonbane.dice.modifiers import COMPARISONS
from boonbane.dice.values import (
    Number,
    is_number,
    read_number,
    read_yes_no,
    rounded_number,
    spells,
    value_text,
    without_numpy,
    word_key,
)
from boonbane.distributions.outcome import Outcome, Tiers, find_field
from boonbane.errors import BoonbaneError, suggest

RowTest: TypeAlias = Callable[[Sequence[object]], bool]
Conditions: TypeAlias = "str | Callable[[Outcome], object] | Iterable[object] | None"

_SIGNS = {"==": "=", "≥": ">=", "≤": "<=", "≠": "!=", "=>": ">=", "=<": "<="}
_LETTERS = re.compile(r"[^\W\d_]+")
_WRITTEN = re.compile(r"([^<>=!≥≤≠]*)(?:(==|=>|=<|>=|<=|!=|[<>=≥≤≠])([^<>=]+))?")
_RANGE = re.compile(
    r"([^<>=!≥≤≠]+)(=>|=<|>=|<=|[<>≥≤])([^<>=!≥≤≠]+)(=>|=<|>=|<=|[<>≥≤])([^<>=≥≤]+)"
)
_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


@dataclass(frozen=True, slots=True)
class Condition:
    """A field against a value. With no sign the field must be yes, or a number other than 0.

    With no field it means the outcome's main one. A text target is read as users type it, and
    may name another numeric field. A range has its other end in `first`, as a value and a sign.
    """

    field: str | None
    sign: str | None = None
    target: object = None
    first: tuple[str, str] | None = None

    @classmethod
    def parse(cls, text: str) -> "Condition":
        if ends := _RANGE.fullmatch(text.strip()):
            low, before, field, after, high = (_SIGNS.get(it, it).strip() for it in ends.groups())
            if before[0] != after[0] or not (low and field):
                raise BoonbaneError(
                    f'"{text}" is not a range. Write one such as 8<=total<=12.', "bad_condition"
                )
            return cls(field, after, high.strip("\"'"), (low.strip("\"'"), before))
        written = _WRITTEN.fullmatch(text.strip())
        if not written or not text.strip():
            raise BoonbaneError(
                f'"{text}" is not a condition. Write one such as success, boon=no or total>=15.',
                "bad_condition",
            )
        field, sign, target = written.groups()
        if sign is None:
            return cls(field.strip())
        return cls(field.strip() or None, _SIGNS.get(sign, sign), target.strip().strip("\"'"))

    def __str__(self) -> str:
        test = f"{self.sign}{value_text(self.target)}" if self.sign else ""
        return f"{''.join(self.first or ())}{self.field or ''}{test}"

    @property
    def ends(self) -> tuple["Condition", ...]:
        """Itself, or for a range one condition for each end."""
        if self.first is None:
            return (self,)
        value, sign = self.first
        return Condition(self.field, _TURNED[sign], value), replace(self, first=None)

    def target_field(self, fields: Sequence[str]) -> str | None:
        """The field that the target could name."""
        if not isinstance(self.target, str) or _as_number(self.target) is not None:
            return None
        return next((field for field in fields if word_key(field) == word_key(self.target)), None)

    def on_rows(
        self, fields: Sequence[str], main: str, tiers: Tiers, mixed: Collection[str]
    ) -> RowTest:
        field = find_field(self.field or main, fields)
        holds, place = self.on_values(field, tiers, field in mixed), fields.index(field)
        other = self.target_field(fields)
        if other is None or self.sign is None or field in tiers or field in mixed:
            return lambda row: holds(row[place])
        compare, other_place = COMPARISONS[self.sign], fields.index(other)

        def against_field(row: Sequence[object]) -> bool:
            if not is_number(row[place]):
                return holds(row[place])
            if not is_number(row[other_place]):
                raise BoonbaneError(
                    f"Cannot test {self}: {other} is not a number.", "bad_condition"
                )
            return compare(row[place], row[other_place])

        return against_field

    def on_values(self, field: str, tiers: Tiers, mixed: bool) -> Callable[[object], bool]:
        """A test of the field's value. In a `mixed` field, a value of another kind just fails."""
        if self.sign is not None and field in tiers:
            return self._on_tiers(field, tiers[field], self.sign)

        def holds(value: object) -> bool:
            answer = self._compare(value)
            if answer is None and not mixed:
                raise self._mismatch(field, value)
            return self.sign == "!=" if answer is None else answer

        return cache(holds)

    def _on_tiers(
        self, field: str, order: tuple[object, ...], sign: str
    ) -> Callable[[object], bool]:
        place = next((at for at, tier in enumerate(order) if self._names(tier)), None)
        if place is None:
            word = value_text(self.target)
            raise BoonbaneError(
                f"{field} is never {word}. {suggest(word, map(value_text, order))}", "bad_condition"
            )
        passing = {tier for at, tier in enumerate(order) if COMPARISONS[sign](at, place)}
        return passing.__contains__

    def check_spelling(self, field: str, values: Collection[object], words: Iterable[str]) -> None:
        """Refuse a word that is none of the field's values, nor made of the rule's own words."""
        word = self.target
        texts = [value_text(value) for value in values if isinstance(value, str | Enum)]
        if not (texts and isinstance(word, str)) or any(map(self._names, values)):
            return
        known = {part for text in (*texts, *words) for part in _LETTERS.findall(text.casefold())}
        if not known.issuperset(_LETTERS.findall(word.casefold())):
            raise BoonbaneError(f"{field} is never {word}. {suggest(word, texts)}", "bad_condition")

    def _names(self, value: object) -> bool:
        return bool(
            value == self.target or (isinstance(self.target, str) and spells(self.target, value))
        )

    def _compare(self, value: object) -> bool | None:
        """None where the value and the target are not of a kind that the sign can compare."""
        if self.sign is None:
            return bool(value) if is_number(value) else None
        if is_number(value):
            target = _as_number(self.target)
            return None if target is None else COMPARISONS[self.sign](value, target)
        return self._names(value) == (self.sign == "=") if self.sign in ("=", "!=") else None

    def _mismatch(self, field: str, value: object) -> BoonbaneError:
        if isinstance(value, bool):
            fix = f"is yes or no, as in {field}=yes"
        elif is_number(value):
            fix = f"is a number, as in {field}>={value_text(value)}"
        else:
            fix = f"is neither a number nor yes or no. Name a value: {field}={value_text(value)}"
        return BoonbaneError(f"Cannot test {self}: {field} {fix}.", "bad_condition")


def _as_number(target: object) -> Number | None:
    if isinstance(target, str):
        yes_no = read_yes_no(target)
        return read_number(target) if yes_no is None else yes_no
    target = without_numpy(target)
    if isinstance(target, float):
        return rounded_number(target)
    return target if isinstance(target, int | Fraction) else None


Part: TypeAlias = Condition | Callable[[Outcome], object]


class AllOf:
    """Several conditions that must all hold. Each is text, a value or a function of the outcome."""

    def __init__(
        self, conditions: Conditions = None, values: Mapping[str, object] | None = None
    ) -> None:
        if conditions is None:
            conditions = ()
        elif isinstance(conditions, str | Condition) or callable(conditions):
            conditions = [conditions]
        self.parts: list[Part] = [*map(self._read, conditions)]
        self.parts += [Condition(name, "=", value) for name, value in (values or {}).items()]

    @staticmethod
    def _read(condition: object) -> Part:
        if isinstance(condition, str):
            return Condition.parse(condition)
        if isinstance(condition, Condition) or callable(condition):
            return condition
        return Condition(None, "=", condition)

    def __bool__(self) -> bool:
        return bool(self.parts)

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(getattr(part, "__name__", None) or str(part) for part in self.parts)

    def __str__(self) -> str:
        return " and ".join(self.texts)

    @property
    def bare_field(self) -> str | None:
        """The field, if all that this does is name one."""
        only = self.parts[0] if len(self.parts) == 1 else None
        return only.field or None if isinstance(only, Condition) and not only.sign else None

    def fields_read(self, fields: Sequence[str], main: str) -> set[str]:
        plain = [part for part in self.parts if isinstance(part, Condition)]
        if len(plain) < len(self.parts):
            return set(fields)
        others = [end.target_field(fields) for part in plain for end in part.ends]
        return {find_field(part.field or main, fields) for part in plain} | {*filter(None, others)}

    def names(self, field: str) -> bool:
        """Whether a condition is written with this field, on either side."""
        ends = [end for part in self.parts if isinstance(part, Condition) for end in part.ends]
        return any(word_key(end.field or "") == field or end.target_field([field]) for end in ends)

    def test(
        self, fields: Sequence[str], main: str, tiers: Tiers, mixed: Collection[str] = ()
    ) -> RowTest:
        """A test of a row, which holds the values of `fields` in order."""

        def one(part: Part) -> RowTest:
            if not isinstance(part, Condition):
                return lambda row: bool(part(Outcome(zip(fields, row, strict=True))))
            return part.on_rows(fields, main, tiers, mixed)

        tests = [
            one(end)
            for it in self.parts
            for end in (it.ends if isinstance(it, Condition) else [it])
        ]
        return tests[0] if len(tests) == 1 else lambda row: all(test(row) for test in tests)
