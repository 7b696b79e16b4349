"""Two small steps taken as one, where the states between them could never merge."""

from collections.abc import Hashable

from boonbane.distributions.weights import Weights, mix
from boonbane.solving.merging.compiled import Block, State
from boonbane.solving.merging.slots import Shared
from boonbane.solving.merging.tables import BlockTable, Tables

# Wider steps are not taken as one, since the budget is checked only between steps.
_MOST_ROWS = 64


def is_narrow(table: BlockTable) -> bool:
    return table.game is None and len(table.chances.counts) <= _MOST_ROWS


class DoubleSteps:
    """States that differ only in totals, which the two blocks only add to, share the work."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        # A state, and where it leads.
        self._known: dict[Hashable, tuple[State, Weights[State]]] = {}

    def step(self, state: State, table: BlockTable) -> Weights[State]:
        """`table` is the state's own, and is narrow."""
        totals = _totals(state)
        key = _without(state, totals)
        if (known := self._known.get(key)) is not None:
            like, ends = known
            more = {name: state[at] - like[at] for name, at in totals.items()}
            return Weights(
                [_with_more(end, more) for end in ends.values], ends.counts, ends.denominator
            )
        parts, is_shared = [], bool(totals)
        for count, between in zip(table.chances.counts, table.following(state), strict=True):
            second = self._tables.of(between)
            if second is None or not is_narrow(second):
                parts.append((count, Weights.certain(between)))
                continue
            # Its table has used the totals themselves if any of the block's is not a whole number.
            is_shared &= all(type(between[at]) is int for at in between[0].totals)
            rows = second.chances
            parts.append((count, Weights(second.following(between), rows.counts, rows.denominator)))
        ends = mix(parts, table.chances.denominator)
        if is_shared:
            self._known[key] = state, ends
        return ends


def _totals(state: State) -> dict[str, int]:
    """The place of each that the first block passes by, and that every second one only adds to."""
    block: Block = state[0]
    if Shared in map(type, state):
        return {}
    return {
        name: place
        for name, place in block.places.items()
        if type(state[place]) is int
        and name not in block.inputs
        and all(name not in given and it.places.get(name) in it.totals for it, given in block.exits)
    }


def _without(state: State, totals: dict[str, int]) -> Hashable:
    """The names count too, since a block has no totals once it is seen to add a fraction."""
    slots = list(state)
    for place in totals.values():
        slots[place] = None
    return tuple(slots), tuple(totals)


def _with_more(state: State, more: dict[str, int]) -> State:
    slots, places = list(state), state[0].places
    for name in more.keys() & places.keys():
        slots[places[name]] += more[name]
    return tuple(slots)
