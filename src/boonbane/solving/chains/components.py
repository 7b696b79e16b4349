"""The cycles of a chain: its strongly connected components."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TypeAlias

from boonbane.distributions.weights import Weights

# The odds of the next state, from each state that has one. A row may name a state twice.
Transitions: TypeAlias = Mapping[Hashable, Weights[Hashable]]


def layers(start: Hashable, rows: Transitions) -> list[list[Hashable]] | None:
    """The states in layers, so that each move goes to a later one. None if there is a cycle."""
    ways_in = dict(Counter(chain.from_iterable([row.values for row in rows.values()])))
    found, layer = [], [start] if start in rows and start not in ways_in else []
    while layer:
        found.append(layer)
        layer = []
        for state in found[-1]:
            for following in rows[state].values:
                ways_in[following] = left = ways_in[following] - 1
                if not left and following in rows:
                    layer.append(following)
    return found if sum(map(len, found)) == len(rows) else None


def components_of(layers: list[list[Hashable]]) -> list[list[Hashable]]:
    """As `components` gives them, where each is one state."""
    return [[state] for layer in reversed(layers) for state in layer]


def components(start: Hashable, rows: Transitions) -> list[list[Hashable]]:
    """Tarjan's components, each after all that it leads to. A chain is too deep to recurse on."""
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
        for following, count in row.items():
            if following in places:
                entries[place * size + places[following]] -= count
    return entries
