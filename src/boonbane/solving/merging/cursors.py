"""A `for` loop's place in what it goes through, as a value that a state can hold.

A cursor is what is left of a range or a tuple, the number of turns left where only that matters,
or one of the classes here.
"""

import gc
import itertools
from collections.abc import Callable, Iterator
from enum import EnumType
from typing import NamedTuple, TypeAlias

from boonbane.solving.states.environment import EnvironmentChanged
from boonbane.solving.states.layouts import Value

Cursor: TypeAlias = "int | range | tuple[object, ...]"
Step: TypeAlias = "tuple[object, Cursor | None]"

# A count that gives one turn, and the count after it: see `repeats.py`.
ONE_TURN, AFTER_ONE_TURN = -2, -1
# The calls that `cursor_for` stands in for. Those that combine are given cursors.
COMBINING = (zip, enumerate, itertools.cycle)
_LISTING = (itertools.product, itertools.combinations, itertools.permutations)
STARTING = (reversed, itertools.count, itertools.repeat, *_LISTING)

_ENDED: Step = None, None
_VIEWS: dict[type, str] = {type({}.keys()): "keys", type({}.values()): "values"}
_VIEWS[type({}.items())] = "items"
# Longer than any loop that could be followed, and short enough for `len`.
_ENDLESS = 2**62


class _InList(NamedTuple):
    """The list itself is kept, since the loop may change it."""

    items: list[object]
    place: int
    step: int

    def advance(self) -> Step:
        if not 0 <= self.place < len(self.items):
            return _ENDED
        return self.items[self.place], _InList(self.items, self.place + self.step, self.step)


class _InHashed(NamedTuple):
    """In a set, or in a `view` of a dict, which had these `keys` when the loop began."""

    container: Value
    view: str
    place: int
    keys: tuple[object, ...]

    def advance(self) -> Step:
        container = self.container
        kind: Value = set if type(container) is set else dict
        if kind.__len__(container) != len(self.keys):
            what = "Set" if kind is set else "dictionary"
            raise RuntimeError(f"{what} changed size during iteration")
        if tuple(kind.__iter__(container)) != self.keys:
            # What Python does next depends on gaps in its hash table, which a copy does not have.
            raise EnvironmentChanged("a loop replaces the keys that it goes through")
        if self.place == len(self.keys):
            return _ENDED
        items = getattr(kind, self.view)(container)
        return next(itertools.islice(items, self.place, None)), self._replace(place=self.place + 1)


class _Zipped(NamedTuple):
    cursors: tuple[Cursor, ...]
    strict: bool

    def advance(self) -> Step:
        items: list[object] = []
        following: list[Cursor] = []
        for each in self.cursors:
            item, after = advance(each)
            if after is None:
                later = self.cursors[1:] if self.strict and not items else ()
                if (self.strict and items) or any(advance(it)[1] is not None for it in later):
                    raise ValueError("zip() was given arguments of different lengths")
                return _ENDED
            items.append(item)
            following.append(after)
        return (tuple(items), _Zipped(tuple(following), self.strict)) if items else _ENDED


class _Cycling(NamedTuple):
    """As `itertools.cycle`, it keeps each item as it was when it was first reached."""

    ahead: Cursor
    behind: tuple[object, ...]

    def advance(self) -> Step:
        item, after = advance(self.ahead)
        if after is not None:
            return item, _Cycling(after, (*self.behind, item))
        return _Cycling(self.behind, ()).advance() if self.behind else _ENDED


class _InIterator(NamedTuple):
    """No state can hold this, so its loop is replayed."""

    iterator: Iterator[object]

    def advance(self) -> Step:
        for item in self.iterator:
            return item, self
        return _ENDED


# Those that may be in a list.
LIST_CURSORS = frozenset({_InList, _Zipped})


def cursor(items: Value) -> Cursor:
    kind = type(items)
    if kind is range:
        return range(items.start, items.stop, items.step)
    if kind in (str, frozenset, EnumType) or getattr(kind, "__iter__", None) is tuple.__iter__:
        return tuple(items)
    if kind is set:
        return _InHashed(items, "__iter__", 0, tuple(items))
    if kind is list:
        return _InList(items, 0, 1)
    if getattr(kind, "__iter__", None) is dict.__iter__:
        items = dict.keys(items)
    if type(items) in _VIEWS:
        (mapping,) = gc.get_referents(items)
        return _InHashed(mapping, _VIEWS[type(items)], 0, tuple(dict.keys(mapping)))
    return _InIterator(iter(items))


def without_past_items(place: Value, can_drop: Callable[[object], bool]) -> Value:
    """A cursor with only what is left of each list that nothing else holds, or any other value."""
    if type(place) is _Zipped:
        inner = [without_past_items(each, can_drop) for each in place.cursors]
        return _Zipped(tuple(inner), place.strict)
    if type(place) is not _InList or not can_drop(place.items):
        return place
    within = 0 <= place.place < len(place.items)
    return tuple(place.items[place.place :: place.step]) if within else ()


def cursor_for(function: Callable[..., Value], /, *given: Value, **named: Value) -> Cursor:
    """The cursor of `function(*given, **named)`."""
    if function is zip:
        return _Zipped(given, **{"strict": False, **named})
    if function is enumerate:
        ((start, _),) = enumerate([None], *given[1:], **named)
        return _Zipped((range(start, start + _ENDLESS), given[0]), strict=False)
    if function is itertools.cycle:
        return _Cycling(*given, (), **named)  # type: ignore[call-arg]
    made = function(*given, **named)
    if function is reversed and type(given[0]) is list:
        return _InList(given[0], len(given[0]) - 1, -1)
    if function is reversed and type(given[0]) in (range, tuple, str):
        return cursor(given[0][::-1])
    if function is itertools.count and all(type(n) is int for n in (*given, *named.values())):
        start, second = next(made), next(made)
        if second != start:
            return range(start, start + _ENDLESS * (second - start), second - start)
    if function is itertools.repeat and len(given) + len(named) == 1:
        return _Cycling((next(made),), ())
    return tuple(made) if function in (*_LISTING, itertools.repeat) else _InIterator(made)


def counter(items: Cursor) -> Cursor:
    """For a loop that does not look at its items."""
    if isinstance(items, range) and items[_ENDLESS - 1 :]:
        return _Cycling((None,), ())
    return len(items) if isinstance(items, range) or type(items) is tuple else items


def advance(place: Value) -> Step:
    """The next item, and the cursor after it, which is None if there was no item."""
    kind = type(place)
    if kind is int:
        if place == AFTER_ONE_TURN:
            # A lone turn stops before this, unless it leaves what no state can hold. It then fails.
            raise RuntimeError("The turns of this loop have to be taken one by one.")
        return (None, AFTER_ONE_TURN if place == ONE_TURN else place - 1) if place else _ENDED
    if kind is range or kind is tuple:
        return (place[0], place[1:]) if place else _ENDED
    step: Step = place.advance()
    return step
