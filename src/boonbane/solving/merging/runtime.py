"""What compiled blocks call on, besides the user's own names."""

import operator
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partialmethod
from math import isfinite
from numbers import Number, Rational, Real
from typing import Literal, NamedTuple, TypeAlias

from boonbane.dice.values import is_numpy_scalar, without_numpy
from boonbane.solving.merging import cursors
from boonbane.solving.merging.large_pools import large_pool
from boonbane.solving.merging.rewrites import object_parts, short_texts, summary_steps
from boonbane.solving.merging.unrolled import UnrolledCursor, UnrolledLists, rolled_items
from boonbane.solving.raised import Failed
from boonbane.solving.search import Search, StandInWasRead
from boonbane.solving.states.environment import EnvironmentChanged
from boonbane.solving.states.layouts import Unset, Value

# How a call may be followed in place, where its odds are already being worked out further up.
Descent: TypeAlias = Literal["never", "and return", "for good"]
HelperCall: TypeAlias = Callable[[Value, Sequence[object], Mapping[str, object], Descent], object]
# Since Python 3.12 `sum` makes up for rounding, so it can differ from adding one at a time.
SUM_COMPENSATES = sys.version_info >= (3, 12)
_CAN_BE_FORGOTTEN = {int, bool, float, Fraction, str}


class InAnyOrder(NamedTuple):
    """A helper whose caller does not look at the order of its result."""

    function: object


class _Subtotal(NamedTuple):
    """A `sum` so far, unless that is a plain int, with the terms that wait until the end.

    It does the adding, so that a total of the user's own type is never handed a `_Term`.
    """

    total: Value
    waiting: tuple[Value, ...] = ()

    def __add__(self, term: object) -> object:  # type: ignore[override]
        value, waits = term if type(term) is _Term else (term, False)
        if not (waits or self.waiting):
            added = self.total + value
            if not (SUM_COMPENSATES and _is_rounded(self.total, value, added)):
                return Runtime.subtotal(added)
        return _Subtotal(self.total, (*self.waiting, value))


class _Term(NamedTuple):
    """A term of a `sum` that is not a plain int."""

    value: Value
    waits: bool

    def __radd__(self, total: int) -> object:
        return _Subtotal(total) + self


class _Forgotten(NamedTuple):
    """Stands for any total of the same type as `zero`."""

    zero: Value


class Runtime:
    """`resuming` holds the result of a call that was followed in place, for its block to take."""

    unset, set, locals, iter = Unset, set, staticmethod(locals), staticmethod(iter)
    cursor, cursor_for = staticmethod(cursors.cursor), staticmethod(cursors.cursor_for)
    in_any_order, max, min = InAnyOrder, staticmethod(max), staticmethod(min)
    counter, range, dict = staticmethod(cursors.counter), range, dict
    short_text = staticmethod(short_texts.short_text)
    share = staticmethod(summary_steps.share)
    total_of_shares = staticmethod(summary_steps.total_of_shares)
    add_if_new = staticmethod(summary_steps.add_if_new)
    add_if_wanted = staticmethod(summary_steps.add_if_wanted)
    add_if_deciding = staticmethod(summary_steps.add_if_deciding)
    add_at_end = staticmethod(summary_steps.add_at_end)
    add_by_rank = staticmethod(summary_steps.add_by_rank)
    unrolled_cursor, rolled_items = UnrolledCursor, staticmethod(rolled_items)

    def __init__(
        self,
        call_helper: HelperCall,
        search: Search,
        outlined: Sequence[object],
        lists: UnrolledLists,
    ) -> None:
        self._call_helper, self._search, self.outlined = call_helper, search, outlined
        self.dice_of, self.from_items = lists.dice_of, lists.from_items
        self.from_unrolled = lists.from_unrolled
        self.is_resuming = False
        self.resuming: object = None

    def resume(self) -> object:
        self.is_resuming = False
        if type(self.resuming) is Failed:
            raise self.resuming.as_raised()
        return self.resuming

    def _call(
        self, descent: Descent, function: Value, /, *given: object, **named: object
    ) -> object:
        return self._call_helper(function, given, named, descent)

    call = partialmethod(_call, "never")
    resumable_call = partialmethod(_call, "and return")
    tail_call = partialmethod(_call, "for good")

    def advance(self, place: Value) -> cursors.Step:
        try:
            return cursors.advance(place)
        except EnvironmentChanged as change:  # The rule's own bare `except:` would catch it.
            self._search.explorer.interrupt(change)

    def die_and_size(self, dice: object) -> tuple[object, int]:
        """The size is 0 if the pool is to be listed, as when a real roll has given its faces."""
        return (None if self._search.history else large_pool(dice)) or (None, 0)

    def add_unread(self, total: Value, term: Value, operation: str) -> object:
        is_forgotten, add = type(total) is _Forgotten, getattr(operator, operation)
        total, plain = total.zero if is_forgotten else total, without_numpy(term)
        if type(total) in _CAN_BE_FORGOTTEN and type(plain) in _CAN_BE_FORGOTTEN:
            return _Forgotten(type(add(total, plain))())
        if is_forgotten:  # The term's own code would be given the total.
            why = f"a {type(term).__name__} is added to a total"
            self._search.explorer.interrupt(EnvironmentChanged(why))
        return add(total, term)

    def parts_of(self, made: object, control: object, *others: Value) -> list[object]:
        parts = object_parts.parts_of(made, control, *others, code=self._search.environment.code)
        if parts is None:
            self._search.explorer.interrupt(StandInWasRead({object_parts.PARTS}))
        return parts

    def text_term(self, term: object) -> object:
        """For a text that has been shortened, and that the term's own code would be given."""
        if hasattr(type(term), "__radd__"):
            why = f"a {type(term).__name__} is added to a text"
            self._search.explorer.interrupt(EnvironmentChanged(why))
        return term

    @staticmethod
    def is_list(value: object) -> bool:
        return type(value) is list

    @staticmethod
    def term(value: object, is_listed: bool) -> object:
        """A list is added up once whole, so its items that may yet change or fail to add wait."""
        if type(value) in (int, bool):
            return value
        return _Term(value, is_listed and not _is_real(value))

    @staticmethod
    def subtotal(value: object) -> object:
        return value if type(value) is int else _Subtotal(value)

    @staticmethod
    def total(value: object) -> object:
        if type(value) is not _Subtotal:
            return value
        return sum(value.waiting, value.total) if value.waiting else value.total

    @staticmethod
    def better(
        function: object, best: tuple[Value, ...], item: Value, key: Value = None
    ) -> tuple[Value, ...]:
        """One step of `max` or `min`. `best` is empty, or holds an item and then any key of it."""
        new = (item,) if key is None else (item, key(item))
        if not best or (new[-1] > best[-1] if function is max else new[-1] < best[-1]):
            return new
        return best

    @staticmethod
    def contenders(function: object, best: tuple[Value, ...], item: Value) -> tuple[Value, ...]:
        """As `better`, for a list. That is compared once whole, so what may yet change is kept."""
        if len(best) <= 1 and _is_settled((*best, item)):
            with suppress(Exception):  # Raised again when the whole list is compared.
                return Runtime.better(function, best, item)
        return *best, item


def _is_rounded(total: object, term: object, added: object) -> bool:
    if not (isinstance(total, Rational | float) and type(term) is float and type(added) is float):
        return False
    return isfinite(added) and Fraction(added) != Fraction(total) + Fraction(term)


def _is_real(value: object) -> bool:
    # NumPy's truth values are not registered as numbers.
    return isinstance(value, Real) or (
        is_numpy_scalar(type(value)) and type(without_numpy(value)) is bool
    )


def _is_settled(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_settled, value))
    return isinstance(value, Number | str)
