"""Variables as the slots of a state, each frozen apart unless it shares an object with another."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from boonbane.solving.merging.cursors import items_ahead
from boonbane.solving.states.layouts import Value
from boonbane.solving.states.snapshots import OWN_KEYS, Key, Snapshots, thaw

_CONTAINERS = (list, set, dict, Counter, defaultdict)
_SORTABLE_KEYS = ({int}, {str})
_SORTABLE = (*_SORTABLE_KEYS, {bool})


class Shared(NamedTuple):
    """The slot of one of the variables `names`, which are frozen together as `group`."""

    group: Key
    names: tuple[str, ...]
    place: int


def freeze_slots(
    snapshots: Snapshots, names: Sequence[str], values: Sequence[Value], unordered: Collection[str]
) -> list[Key]:
    slots: list[Key] = list(values)
    # The places of the variables that hold each mutable object.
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
            sharing.update(holders[id(value)], (at,))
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
        if objects and (ahead := items_ahead(value)) is not None:
            slots[at] = ahead
    if sharing:
        places = sorted(sharing)
        group = snapshots.freeze_objects(tuple([values[at] for at in places]))[0]
        together = tuple([names[at] for at in places])
        for place, at in enumerate(places):
            slots[at] = Shared(group, together, place)
    return slots


def _in_order(container: Value) -> Value:
    """A sorted copy, or the container itself unless its items are all of one plain type.

    A set gives a list, since it would keep an order of its own.
    """
    if set(map(type, container)) not in _SORTABLE:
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
