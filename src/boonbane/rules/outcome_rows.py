"""A mechanic's results as the rows of one table."""

from itertools import chain
from typing import Any

from boonbane.distributions.outcome import Outcome, Row
from boonbane.errors import MechanicError
from boonbane.rules.returned import PLAIN_TYPES
from boonbane.rules.rule import BoundRule


class OutcomeRows:
    """`fields` are those of the first result, and every other must have the same."""

    def __init__(self, bound: BoundRule) -> None:
        self.fields: tuple[str, ...] = ()
        self._bound = bound
        self._tiers: list[tuple[int, tuple[object, ...]]] = []
        self._single = False
        self._named_tuple: type | None = None

    def of(self, result: Any) -> Row:
        # Most results need no converting, and odds pass each of thousands through here.
        kind = type(result)
        row: Row = ()
        if kind is dict or kind is Outcome:
            values = row = tuple(result.values()) if tuple(result) == self.fields else ()
        elif kind is self._named_tuple:
            values = row = tuple(result)
        elif self._single:
            row = (result,)
            values = result if kind is tuple else row
        if row and PLAIN_TYPES.issuperset(map(type, values)):
            for place, tiers in self._tiers:
                if row[place] not in tiers:
                    break
            else:
                return row
        return self._converted(result)

    def all_of(self, results: list[Any]) -> list[Row]:
        """The row of each. Where all are alike and need no converting, this is much quicker."""
        kinds = {*map(type, results)}
        rows: list[Row] = []
        if self.fields and kinds == {dict} and {*map(tuple, results)} == {self.fields}:
            values = rows = [*map(tuple, map(dict.values, results))]
        elif kinds == {self._named_tuple}:
            values = rows = [*map(tuple, results)]
        elif self._single:
            rows = [*zip(results)]
            values = results if kinds == {tuple} else rows
        is_plain = rows and PLAIN_TYPES.issuperset(map(type, chain.from_iterable(values)))
        if is_plain and all(row[place] in tiers for place, tiers in self._tiers for row in rows):
            return rows
        return [self.of(result) for result in results]

    def _converted(self, result: object) -> Row:
        outcome = self._bound.outcome_of(result)
        names = tuple(outcome)
        if not self.fields:
            self.fields, declared = names, self._bound.mechanic.tiers
            self._single = names == ("outcome",)
            self._tiers = [
                (at, declared[name]) for at, name in enumerate(names) if name in declared
            ]
        if names == self.fields:
            if getattr(result, "_fields", None) == names and isinstance(result, tuple):
                self._named_tuple = type(result)
            return tuple(outcome.values())
        if set(names) != set(self.fields):
            raise MechanicError(
                f"{self._bound.mechanic.name} returns {', '.join(self.fields)} on some dice and "
                f"{', '.join(names)} on others. Return the same fields on every path."
            )
        return tuple(outcome[name] for name in self.fields)
