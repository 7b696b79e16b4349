"""Values as keys that are equal only if no code could tell the values apart, and back again.

A key records each type, the order of each dict and set, and which objects are shared. It never
asks a user's `__eq__` or `__hash__`. Whole numbers, text, None and tuples of those are their own
keys, which makes the commonest states free.
"""

from collections.abc import Hashable, Mapping, Sequence
from itertools import chain
from types import FunctionType
from typing import NamedTuple, TypeAlias

from boonbane.solving.states.environment import Environment
from boonbane.solving.states.layouts import (
    ATOM,
    COMPOSITE,
    MUTABLE,
    Layout,
    Nature,
    Same,
    Value,
    layout_of,
)

Key: TypeAlias = Hashable

# Not bool, since True equals 1.
OWN_KEYS = frozenset({int, str, type(None)})
_are_own_keys = OWN_KEYS.issuperset
_NOT_A_NUMBER = {"nan", "Decimal('NaN')", "np.float64(nan)"}


class OpaqueError(Exception):
    """A value cannot be copied, so the code that holds it has to be replayed."""

    def __init__(self, value: object, which: str = "") -> None:
        super().__init__(f"a {type(value).__name__}{which}")


class Fixed:
    """The key of a value that cannot change. There is one for each distinct value."""

    __slots__ = ("parts", "value")

    def __init__(self, value: object, parts: tuple[Key, ...] = ()) -> None:
        self.value, self.parts = value, parts


class _Reference:
    __slots__ = ("place",)

    def __init__(self, place: int) -> None:
        self.place = place


class _Composite(NamedTuple):
    """An immutable value that holds a mutable one."""

    layout: Layout
    parts: tuple[Key, ...]


_Node: TypeAlias = tuple[Layout, tuple[Key, ...], tuple[Key, ...]]


class Snapshot:
    """The key of a value with mutable objects in it. `nodes` has each one's parts and contents.

    `flat` has the layout and the contents of a lone object that holds only own keys.
    """

    __slots__ = ("flat", "nodes", "root")

    def __init__(self, root: Key, nodes: tuple[_Node, ...]) -> None:
        self.root, self.nodes = root, nodes
        self.flat: tuple[Layout, tuple[Key, ...]] | None = None


class Snapshots:
    """Makes and opens the keys of one question. What the `environment` holds is never copied."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._layouts: dict[type, Layout] = {}
        # Each entry keeps its value alive, so no other object can take that id.
        self._by_id: dict[int, Fixed] = {id(each): Fixed(each) for each in (True, False)}
        self._fixed: dict[Hashable, Fixed] = {}
        self._snapshots: dict[Hashable, Snapshot] = {}
        self._flat: dict[Hashable, Snapshot] = {}
        self._references: list[_Reference] = []
        # The mutable objects of the value that is being frozen, and how often one has been met.
        self._objects: list[object] = []
        self._places: dict[int, int] = {}
        self._met = 0

    def freeze(self, value: object) -> Key:
        if type(value) is tuple:
            # For a few items this is twice as quick as a test of sets.
            for item in value:
                if type(item) not in OWN_KEYS:
                    break
            else:
                return value
        elif type(value) in OWN_KEYS:
            return value
        return self._by_id.get(id(value)) or self.freeze_objects(value)[0]

    def freeze_all(self, values: list[object]) -> list[Key]:
        """The key of each. It is the list itself if all are their own keys."""
        for value in values:
            if type(value) is tuple:
                for item in value:
                    if type(item) is not int and type(item) not in OWN_KEYS:
                        return [self.freeze(each) for each in values]
            elif type(value) not in OWN_KEYS:
                return [self.freeze(each) for each in values]
        return values

    def freeze_objects(
        self, value: object, first: Sequence[object] = ()
    ) -> tuple[Key, list[object]]:
        """The key, and the mutable objects in it. Those in `first` are part of it, and lead."""
        objects = self._objects = list(first)
        self._places = {id(each): place for place, each in enumerate(first)} if first else {}
        try:
            root = value if type(value) in OWN_KEYS else self._key(value)
            if not objects:
                return root, objects
            # The list grows as the loop finds more.
            nodes = tuple([self._node(each) for each in objects])
        except RecursionError:
            raise OpaqueError(value) from None
        return self._snapshot(root, nodes), objects

    def freeze_flat(self, value: object) -> Snapshot | None:
        """A short cut for the commonest mutable value: one roll's own, holding only own keys."""
        layout = self._layouts.get(type(value))
        if layout is None or not layout.can_be_flat or self._environment.holds(value):
            return None
        contents = tuple(layout.contents(value))
        if not _are_own_keys(map(type, contents)):
            return None
        snapshot = self._flat.get(flat := (layout, contents))
        if snapshot is None:
            snapshot = self._snapshot(self._reference(0), ((layout, (), contents),))
            snapshot.flat, self._flat[flat] = flat, snapshot
        return snapshot

    def freeze_set(self, items: list[object]) -> Snapshot:
        """For a set of these plain items, which belongs to one roll and whose order is not read."""
        layout = self._layouts.get(set) or self._layout(set)
        return self._snapshot(self._reference(0), ((layout, (), self._keys(items)),))

    def _snapshot(self, root: Key, nodes: tuple[_Node, ...]) -> Snapshot:
        snapshot = self._snapshots.get((root, nodes))
        if snapshot is None:
            snapshot = self._snapshots[root, nodes] = Snapshot(root, nodes)
        return snapshot

    def copies(self, value: object) -> bool:
        """Whether a mutable object belongs to one roll, and so is copied."""
        return not self._environment.holds(value)

    def holds(self, value: object, unique: object) -> bool:
        """Whether this one of a kind is anywhere within the value."""
        try:
            waiting = [self.freeze(value)]
        except OpaqueError:
            return False
        while waiting:
            key = waiting.pop()
            if type(key) is Snapshot:
                waiting += key.root, *(part for _, *parts in key.nodes for part in chain(*parts))
            elif type(key) is _Composite:
                waiting += key.parts
            elif type(key) is Fixed:
                if key.value is unique:
                    return True
                waiting += key.parts
        return False

    def known_keys(self, values: Sequence[object]) -> list[Key] | None:
        """The keys, if each is at hand: a short cut for the commonest values."""
        by_id = self._by_id
        try:
            return [
                each
                if type(each) in OWN_KEYS
                or (type(each) is tuple and _are_own_keys(map(type, each)))
                else by_id[id(each)]
                for each in values
            ]
        except KeyError:
            return None

    def _keys(self, values: Sequence[object]) -> tuple[Key, ...]:
        if _are_own_keys(map(type, values)):
            return tuple(values)
        return tuple([each if type(each) in OWN_KEYS else self._key(each) for each in values])

    def _layout(self, kind: type) -> Layout:
        self._environment.adopt(kind)
        layout = self._layouts[kind] = layout_of(kind, by_identity=self._environment.uses_identity)
        return layout

    def _key(self, value: Value) -> Key:
        identity = id(value)
        if identity in self._by_id:
            return self._by_id[identity]
        kind = type(value)
        layout = self._layouts.get(kind) or self._layout(kind)
        nature = layout.nature
        if nature is COMPOSITE:
            if kind is Same:
                return self._unique(value.value)
            met, parts = self._met, self._keys(layout.parts(value))
            if layout.keys:
                self._check_keys(value, layout)
            if self._met != met:
                return _Composite(layout, parts)
            if kind is tuple and _are_own_keys(map(type, parts)):
                return parts
            return self._interned(value, layout, parts)
        if nature is ATOM:
            parts = tuple(layout.parts(value))
            # It is equal to nothing, yet `in` finds it by identity.
            if parts[-1] in _NOT_A_NUMBER:
                raise OpaqueError(value)
            return self._interned(value, layout, parts)
        place = self._places.get(identity)
        if place is None:
            if self._environment.holds(value):
                return self._unique(value)
            if nature is Nature.UNIQUE or (kind is FunctionType and _is_top_level(value)):
                self._environment.adopt(value)
                return self._unique(value)
            if nature is not MUTABLE:
                raise OpaqueError(value)
            place = self._places[identity] = len(self._objects)
            self._objects.append(value)
        self._met += 1
        return self._reference(place)

    def _reference(self, place: int) -> _Reference:
        while place >= len(self._references):
            self._references.append(_Reference(len(self._references)))
        return self._references[place]

    def _unique(self, value: object) -> Fixed:
        return self._by_id.setdefault(id(value), Fixed(value))

    def _interned(self, value: object, layout: Layout, parts: tuple[Key, ...]) -> Fixed:
        fixed = self._fixed.get((layout, parts))
        if fixed is None:
            fixed = self._fixed[layout, parts] = self._by_id[id(value)] = Fixed(value, parts)
        return fixed

    def _node(self, value: object) -> _Node:
        layout = self._layouts[type(value)]
        parts = layout.parts(value)
        node = layout, self._keys(parts) if parts else (), self._keys(layout.contents(value))
        if layout.keys:
            self._check_keys(value, layout)
        return node

    def _check_keys(self, value: object, layout: Layout) -> None:
        """Refuse a dict or a set that could not be filled again just as it is."""
        assert layout.keys is not None
        keys, is_set = list(layout.keys(value)), isinstance(value, set | frozenset)
        for key in keys:
            # A copy is hashed before it is filled, and has another address to be ordered by.
            if type(key) not in OWN_KEYS and type(self._key(key)) in (_Reference, _Composite):
                hash_of: object = type(key).__hash__
                if is_set or hash_of is not object.__hash__:
                    raise OpaqueError(value)
        if is_set and list(map(id, set(keys))) != list(map(id, keys)):
            raise OpaqueError(value, " whose order may matter (go through it sorted)")


def _is_top_level(function: FunctionType) -> bool:
    return "<" not in function.__code__.co_qualname


def result_alone(end: Key, call: Key) -> Key | None:
    """The key of a call's result, unless it has changed its objects or its result may hold one."""
    if type(end) is not Snapshot or type(call) is not Snapshot:
        return end
    is_immutable = type(end.root) not in (_Reference, _Composite)
    return end.root if is_immutable and end.nodes == call.nodes else None


def thaw(key: Key) -> Value:
    """A fresh copy of the value."""
    if type(key) is Fixed:
        return key.value
    if type(key) is not Snapshot:
        return key
    if key.flat is None:
        return thaw_objects(key)[0]
    layout, contents = key.flat
    layout.fill(copy := layout.make(()), contents)
    return copy


def thaw_objects(
    key: Key, into: Sequence[object] = (), before: Key = None
) -> tuple[Value, list[object]]:
    """A copy of the value, and its mutable objects.

    Those `into` take the places of the leading ones, and are changed to match them. `before` is a
    key that they led when they were as they now are, so that unchanged ones are left alone.
    """
    if type(key) is not Snapshot:
        return thaw(key), []
    nodes = key.nodes
    objects: list[object] = [*into, *[None] * (len(nodes) - len(into))]
    same = before.nodes[: len(into)] if into and type(before) is Snapshot else ()
    for place, node in enumerate(nodes):
        if place >= len(same) or node != same[place]:
            layout, _, contents = node
            if _are_own_keys(map(type, contents)):
                layout.fill(_object_at(place, nodes, objects), contents)
            else:
                values = [_value_of(part, nodes, objects) for part in contents]
                layout.fill(_object_at(place, nodes, objects), values)
    return _value_of(key.root, nodes, objects), objects


def thaw_with(key: Snapshot, stand_ins: Mapping[int, object]) -> tuple[Value, list[object]]:
    """As `thaw_objects`, with stand-ins for the mutable objects at some places."""
    nodes = key.nodes
    objects = [*map(stand_ins.get, range(len(nodes)))]
    for place, (layout, _, contents) in enumerate(nodes):
        if place not in stand_ins:
            values = [_value_of(part, nodes, objects) for part in contents]
            layout.fill(_object_at(place, nodes, objects), values)
    return _value_of(key.root, nodes, objects), objects


def _value_of(part: Key, nodes: tuple[_Node, ...], objects: list[object]) -> object:
    if type(part) is _Reference:
        return _object_at(part.place, nodes, objects)
    if type(part) is Fixed:
        return part.value
    if type(part) is _Composite:
        return part.layout.make([_value_of(each, nodes, objects) for each in part.parts])
    return part


def _object_at(place: int, nodes: tuple[_Node, ...], objects: list[object]) -> object:
    """It is made when it is first needed, and filled later."""
    found = objects[place]
    if found is None:
        layout, parts, _ = nodes[place]
        values = parts and [_value_of(each, nodes, objects) for each in parts]
        found = objects[place] = layout.make(values)
    return found
