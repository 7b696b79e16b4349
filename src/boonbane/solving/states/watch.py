"""Noticing, cheaply enough to ask after every run, that some objects have changed."""

import gc
import pickle
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, repeat
from operator import is_not
from types import CellType, FunctionType

from boonbane.solving.states.layouts import Unset, slots_of

# Keeps an item that moves from the end of one list to the start of the next from going unseen.
_BETWEEN = (object(),)


class _Bindings:
    def __init__(self, namespace: Mapping[str, object], names: Collection[str] | None) -> None:
        self._namespace, self._names = namespace, () if names is None else names
        # How large the namespace was when its names were listed, if all of them are wanted.
        self._size = -1 if names is None else None

    def __iter__(self) -> Iterator[object]:
        if self._size is not None and self._size != len(self._namespace):
            # Python itself adds to a class now and then, under names with two underscores.
            self._names = [name for name in self._namespace if name[:2] != "__"]
            self._size = len(self._namespace)
        return map(self._namespace.get, self._names, repeat(Unset))


class Watch:
    """What each object holds is compared by identity, and not followed any further."""

    def __init__(self, objects: Iterable[object] = ()) -> None:
        self._views: list[Iterable[object]] = []
        self._holders: list[object] = []
        self._pickled: list[tuple[object, bytes]] = []
        self._held: list[object] = []
        for each in objects:
            self.add(each)
        self.settle()

    @property
    def is_empty(self) -> bool:
        return not (self._views or self._holders or self._pickled)

    def add(self, value: object) -> None:
        """Watch a cell, a function, a container or an instance."""
        if type(value) is CellType:
            self._holders.append(value)
            return
        if type(value) is FunctionType:
            # This is cheaper than two views. An instance's dict may hide its values from gc.
            self._holders.append(vars(value))
            return
        if isinstance(value, dict):
            self._views += dict.keys(value), dict.values(value), _BETWEEN
        elif isinstance(value, list | set | deque):
            self._views += value, _BETWEEN
        if slots_of(type(value)):
            self._holders.append(value)
        if type(value).__dictoffset__:
            self.add(vars(value))

    def add_names(self, namespace: Mapping[str, object], names: Collection[str] | None) -> None:
        """Watch what these names are bound to, or else all but the special ones."""
        self._views += _Bindings(namespace, names), _BETWEEN

    def add_pickled(self, value: object) -> None:
        """Watch an object whose insides only its pickle shows, such as a NumPy array."""
        self._pickled.append((value, pickle.dumps(value)))

    def settle(self) -> None:
        """Take the objects as they now are for unchanged."""
        self._held = [*chain.from_iterable(self._views), *gc.get_referents(*self._holders)]

    def pickles_changed(self) -> bool:
        return any(pickle.dumps(value) != was for value, was in self._pickled)

    def changed(self) -> bool:
        if self._pickled and self.pickles_changed():
            return True
        now = gc.get_referents(*self._holders)
        if self._views:
            now[:0] = chain.from_iterable(self._views)
        return len(now) != len(self._held) or any(map(is_not, now, self._held))
