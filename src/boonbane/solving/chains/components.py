"""The cycles of a chain: its strongly connected components."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from typing import NamedTuple, TypeAlias

from boonbane.distributions.weights import Weights

# The odds of the next state, from each state that has one. A row may name a state twice.
Transitions: TypeAlias = Mapping[Hashable, Weights[Hashable]]

_FIRST_STATES = 128


class Layers(NamedTuple):
    """A chain with no cycle, whose states go by their places in `states`, since lists are quick.

    Those with `rows` come first. Each leads to the states `onward`, which are in later `layers`.
    """

    states: list[Hashable]
    rows: list[Weights[Hashable]]
    onward: list[list[int]]
    layers: list[list[int]]


def layers_of(start: Hashable, rows: Transitions) -> Layers | None:
    """None if there is a cycle. The rows are in the order that they were reached from the start."""
    if start not in rows:
        return None
    size = len(rows)
    # Most chains with a cycle have one among their first states.
    if size > 8 * _FIRST_STATES and not layers_of(start, dict(islice(rows.items(), _FIRST_STATES))):
        return None
    places = defaultdict(count(size).__next__, zip(rows, range(size), strict=True))
    place_of = places.__getitem__
    onward = [[*map(place_of, row.values)] for row in rows.values()]
    ways_in = [0] * len(places)
    for place in chain.from_iterable(onward):
        ways_in[place] += 1
    layers, layer = [], [] if ways_in[places[start]] else [places[start]]
    while layer:
        layers.append(layer)
        layer = []
        for before in layers[-1]:
            for place in onward[before]:
                ways_in[place] = left = ways_in[place] - 1
                if not left and place < size:
                    layer.append(place)
    is_whole = sum(map(len, layers)) == size
    return Layers([*places], [*rows.values()], onward, layers) if is_whole else None


def components(
    start: Hashable, rows: Transitions, in_layers: Layers | None = None
) -> list[list[Hashable]]:
    """Tarjan's components, each after all that it leads to. A chain is too deep to recurse on."""
    if in_layers:
        return [[in_layers.states[at]] for layer in reversed(in_layers.layers) for at in layer]
    if start not in rows:
        return []
    order: dict[Hashable, int] = {start: 0}
    # The states that are not in a component yet, which leaves those that need no second look.
    unsettled = set(rows)
    open_states = [start]
    path: list[tuple[Hashable, Iterator[Hashable], int, int]] = []
    found: list[list[Hashable]] = []
    is_unsettled = unsettled.__contains__
    state, onward, place, lowest = start, filter(is_unsettled, rows[start].values), 0, 0
    while True:
        for following in onward:
            if following not in order:
                path.append((state, onward, place, lowest))
                state, onward = following, filter(is_unsettled, rows[following].values)
                place, lowest = len(open_states), order.setdefault(following, len(order))
                open_states.append(following)
                break
            lowest = min(lowest, order[following])
        else:
            reached = lowest
            if reached == order[state]:
                found.append(open_states[place:])
                del open_states[place:]
                unsettled.difference_update(found[-1])
            if not path:
                return found
            state, onward, place, lowest = path.pop()  # type: ignore[assignment]
            lowest = min(lowest, reached)


def has_cycles(parts: Sequence[Sequence[Hashable]], rows: Transitions) -> bool:
    """`parts` are the chain's components."""
    return any(len(part) > 1 or part[0] in rows[part[0]].values for part in parts)


def is_trap(component: Sequence[Hashable], rows: Transitions) -> bool:
    """Whether it can never be left."""
    inside = set(component)
    return all(
        inside.issuperset(row.values) and row.mass == row.denominator
        for row in map(rows.__getitem__, component)
    )


def cycle_matrix(component: Sequence[Hashable], rows: Transitions) -> list[int]:
    """D − C row by row, for the counts C within the component and the rows' denominators D."""
    size = len(component)
    places = {state: place for place, state in enumerate(component)}
    entries = [0] * size**2
    for place, state in enumerate(component):
        row = rows[state]
        entries[place * size + place] = row.denominator
        for following, weight in row.items():
            if following in places:
                entries[place * size + places[following]] -= weight
    return entries
