"""What compiled blocks call on to keep the summary of a list up to date.

Only plain numbers and text are summarised as they come. Any other item might yet change, or fail to
add or compare, so it is kept until the list is read.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from boonbane.solving.states.layouts import Value

# What one item adds to a total, if anything. The other arguments are the fixed values that it uses.
Shares: TypeAlias = Callable[..., list[Value]]

_PLAIN = {int, bool, str, float, Fraction, range, type(None)}


class _Waiting(NamedTuple):
    """A total so far, and then each item that could not be added to it, or later share."""

    total: Value
    later: tuple[Value, ...]

    def __add__(self, share: Value) -> "_Waiting":
        term = share.share if type(share) is _Item else share
        if not self.later and _adds_exactly(self.total, term):
            return _Waiting(self.total + term, ())
        return _Waiting(self.total, (*self.later, share))


class _Item(NamedTuple):
    """`share` is None unless it is known, and is a fraction or a float."""

    value: Value
    share: Value = None

    def __radd__(self, total: int) -> _Waiting:
        return _Waiting(total, ()) + self


def _adds_exactly(total: Value, term: Value) -> bool:
    """What `sum` does about rounding depends on the version of Python, and on the earlier terms."""
    kinds = {type(total), type(term)}
    if kinds <= {int, Fraction}:
        return True
    try:
        return kinds <= {int, float} and Fraction(total + term) == Fraction(total) + Fraction(term)
    except (OverflowError, ValueError):
        return False


def share(shares: Shares, item: object, *fixed: object) -> object:
    if all(map(is_plain, (item, *fixed))):
        with suppress(Exception):  # Raised again when the list is read.
            found = shares(item, *fixed)
            if all(type(each) in (int, bool) for each in found):
                return sum(found)
            if type(found[0]) in (float, Fraction):
                return _Item(item, found[0])
    return _Item(item)


def has_rounded_terms(total: object) -> bool:
    """Whether it is a total that has to keep its floats in their order."""
    later = total.later if type(total) is _Waiting else ()
    return any(type(it) is _Item and type(it.share) is float for it in later)


def total_of_shares(total: object, shares: Shares, *fixed: object) -> object:
    if type(total) is not _Waiting:
        return total
    later = (shares(it.value, *fixed) if type(it) is _Item else [it] for it in total.later)
    # A share of 0 may stand for an item that was passed over.
    terms = (it for each in later for it in each if type(it) is not int or it)
    return sum(terms, total.total)


def is_plain(value: Value, containers: tuple[type, ...] = (tuple, frozenset)) -> bool:
    """Whether working with it runs none of the user's code."""
    return all(map(is_plain, value)) if type(value) in containers else type(value) in _PLAIN


def add_if_new(items: list[object], item: object) -> None:
    """It is left out only if no search of the list, and no set of it, could tell."""
    kind = type(item)
    if kind not in (int, str) or not any(type(it) is kind and it == item for it in items):
        items.append(item)


def add_if_wanted(items: list[object], item: object, wanted: object) -> None:
    """For a list that is only searched for that value."""
    if not (is_plain(item) and is_plain(wanted)) or item in (wanted,):
        add_if_new(items, item)


def add_if_deciding(items: list[object], item: object, decides: Shares, *fixed: object) -> None:
    """For a list that only an `any` or an `all` goes through, as far as an item that decides it."""

    def verdict(each: object) -> bool | None:
        with suppress(Exception):  # Raised again when the list is read.
            return any(decides(each, *fixed)) if all(map(is_plain, (each, *fixed))) else None
        return None

    if not (items and verdict(items[-1])) and verdict(item) is not False:
        items.append(item)


def add_at_end(items: list[object], item: object, *depths: object) -> None:
    """For a list that is only read so far back from its end."""
    items.append(item)
    if depth := _deepest(depths):
        del items[:-depth]


def add_by_rank(items: list[Value], item: object, is_high: bool, *depths: object) -> None:
    """For a list of which only so many of the highest or the lowest are read."""
    items.append(item)
    if (depth := _deepest(depths)) and all(type(each) is int for each in items):
        items.sort(reverse=is_high)
        del items[depth:]


def _deepest(depths: tuple[object, ...]) -> int:
    """0 if one of them does not count from the end that it seemed to."""
    whole = [depth for depth in depths if type(depth) is int and depth > 0]
    return max(whole) if len(whole) == len(depths) else 0
