"""Variables as the slots of a state, each frozen apart unless it shares an object with another."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from boonbane.solving.merging.cursors import LIST_CURSORS, without_past_items
from boonbane.solving.merging.orders import SORTABLE
from boonbane.solving.merging.stand_ins.placing import StandIns
from boonbane.solving.search import Search
from boonbane.solving.states.layouts import Value
from boonbane.solving.states.snapshots import OWN_KEYS, Key, Snapshots, thaw

_CONTAINERS = (list, set, dict, Counter, defaultdict)
_SORTABLE_KEYS = ({int}, {str})


class Shared(NamedTuple):
    """The slot of one of the variables `names`, which are frozen together as `group`."""

    group: Key
    names: tuple[str, ...]
    place: int


class Slots:
    """Freezes the variables of one search's states, with no more in them than may be read."""

    def __init__(self, search: Search) -> None:
        self._snapshots, self._stand_ins = search.snapshots, StandIns(search)

    def of(
        self, names: Sequence[str], values: Sequence[Value], unordered: Collection[str]
    ) -> list[Key]:
        """Nothing but these variables may hold their objects."""
        slots, objects, holders = _frozen(self._snapshots, names, values, unordered)
        if not objects:
            return slots
        if placed := self._stand_ins.placed(names, values, objects):
            return self.of(names, placed, unordered)
        if LIST_CURSORS.isdisjoint(map(type, values)):
            return slots
        dropped: list[int] = []

        def can_drop(items: object) -> bool:
            if is_alone := len(holders.get(id(items), ())) == 1:
                dropped.append(id(items))
            return is_alone

        ahead = [without_past_items(value, can_drop) for value in values]
        if dropped:
            simpler, _, holders = _frozen(self._snapshots, names, ahead, unordered)
            # An item may lead back to its list.
            if holders.keys().isdisjoint(dropped):
                return simpler
        return slots


def frozen_alone(snapshots: Snapshots, items: list[object], *, in_order: bool) -> Key:
    """The slot of a list that nothing else holds, and whose order is not read."""
    items = items if in_order else _in_order(items)
    return snapshots.freeze_flat(items) or snapshots.freeze(items)


def _frozen(
    snapshots: Snapshots, names: Sequence[str], values: Sequence[Value], unordered: Collection[str]
) -> tuple[list[Key], list[object], dict[int, list[int]]]:
    """The slots, their mutable objects, and the places of the variables that hold each, by id."""
    slots: list[Key] = list(values)
    found: list[object] = []
    holders: dict[int, list[int]] = {}
    sharing: set[int] = set()
    for at, value in enumerate(values):
        kind = type(value)
        if kind in OWN_KEYS:
            continue
        if kind is tuple and names[at] in unordered and set(map(type, value)) in _SORTABLE_KEYS:
            slots[at] = tuple(sorted(value))
            continue
        if id(value) in holders:
            holders[id(value)].append(at)
            sharing.update(holders[id(value)])
            continue
        is_own = kind in _CONTAINERS and snapshots.copies(value)
        copy = _in_order(value) if is_own and names[at] in unordered else value
        if kind is set and copy is not value:
            slots[at], objects = snapshots.freeze_set(copy), [value]
        elif key := snapshots.freeze_flat(copy):
            slots[at], objects = key, [value]
        elif known := snapshots.known_keys((value,)):
            slots[at], objects = known[0], []
        else:
            slots[at], objects = snapshots.freeze_objects(copy)
            if is_own:
                objects[0] = value
        for each in objects:
            places = holders.setdefault(id(each), [])
            places.append(at)
            if len(places) > 1:
                sharing.update(places)
        found += objects
    if sharing:
        places = sorted(sharing)
        group = snapshots.freeze_objects(tuple([values[at] for at in places]))[0]
        together = tuple([names[at] for at in places])
        for place, at in enumerate(places):
            slots[at] = Shared(group, together, place)
    return slots, found, holders


def _in_order(container: Value) -> Value:
    """A sorted copy, or the container itself unless its items are all of one plain type.

    A set gives a list, since it would keep an order of its own.
    """
    if set(map(type, container)) not in SORTABLE:
        return container
    if not isinstance(container, dict):
        return sorted(container)
    if set(map(type, container.values())) != {int} or getattr(container, "__dict__", None):
        return container
    copy = container.copy()
    copy.clear()
    dict.update(copy, sorted(container.items()))
    return copy


def thaw_slots(slots: Iterable[Key]) -> list[Value]:
    groups: dict[Key, Value] = {}
    values = []
    for slot in slots:
        if type(slot) is not Shared:
            values.append(thaw(slot))
            continue
        if (group := slot[:2]) not in groups:
            groups[group] = thaw(slot.group)
        values.append(groups[group][slot.place])
    return values
