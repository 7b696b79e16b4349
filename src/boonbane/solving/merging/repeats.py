"""A loop whose turns do not depend on each other, solved as a pool of that many like dice."""

import math
from collections.abc import Hashable, Sequence

from boonbane.dice.readings import all_faces
from boonbane.dice.values import Number
from boonbane.distributions.weights import Weights
from boonbane.limits import estimates
from boonbane.limits.budget import Budget
from boonbane.solving.dice.face_by_face import read_face_by_face
from boonbane.solving.dice.sums import repeated
from boonbane.solving.dice.weight_tables import mapped
from boonbane.solving.merging.compiled import Repeat, State
from boonbane.solving.merging.cursors import AFTER_ONE_TURN, ONE_TURN
from boonbane.solving.merging.large_pools import different_pools
from boonbane.solving.merging.slots import Shared, frozen_alone
from boonbane.solving.states.snapshots import Snapshot, Snapshots, thaw

# Fewer turns are as quickly taken one by one.
FEWEST_TURNS = 4


def lone_turn(state: State, repeat: Repeat, snapshots: Snapshots) -> State | None:
    """The state from which one turn shows what any turn adds: with empty totals and lists."""
    if any(type(slot) is Shared for slot in state):
        return None
    if any(type(state[place]) is not int for place in repeat.totals):
        return None
    if any(
        type(state[at]) is not Snapshot or type(thaw(state[at])) is not list for at in repeat.lists
    ):
        return None
    slots = list(state)
    slots[repeat.cursor] = ONE_TURN
    for places, empty in (repeat.totals, 0), (repeat.unmentioned, None):
        for place in places:
            slots[place] = empty
    for place in repeat.lists:
        slots[place] = snapshots.freeze([])
    return tuple(slots)


def gains(turn: State, ends: Weights[State], repeat: Repeat) -> Weights[tuple[int, ...]] | None:
    """What one turn adds to each total, or to the one list. None if it does anything else."""
    changing = {*repeat.totals, *repeat.lists}
    same = list(turn)
    same[repeat.cursor] = AFTER_ONE_TURN
    if not ends or len(repeat.lists) > (0 if repeat.totals else 1):
        return None
    for end in ends.values:
        if end[0] is not turn[0] or any(
            end[at] != same[at] for at in {*range(len(end))} - changing
        ):
            return None
    if repeat.lists:
        added = [tuple(thaw(end[repeat.lists[0]])) for end in ends.values]
    else:
        added = [tuple([end[place] for place in repeat.totals]) for end in ends.values]
    if any({*map(type, each)} - {int} or len(each) != len(changing) for each in added):
        return None
    return Weights(added, ends.counts, ends.denominator)


def after_all_turns(
    state: State,
    each: Weights[tuple[int, ...]],
    repeat: Repeat,
    snapshots: Snapshots,
    budget: Budget,
) -> Weights[Hashable]:
    """The states at the loop's head once no turn is left."""
    turns, slots = state[repeat.cursor], list(state)
    slots[repeat.cursor] = 0

    def with_list(faces: Sequence[object]) -> State:
        slots[repeat.lists[0]] = frozen_alone(snapshots, [*before, *faces], in_order=not before)
        return tuple(slots)

    if repeat.lists:
        before = thaw(state[repeat.lists[0]])
        die = each.map(lambda added: added[0])
        budget.expect(*estimates.listing_pools(different_pools(len(die), turns)))
        pools = read_face_by_face([(die, turns)], (0, turns), all_faces(), budget)
        return mapped(pools, with_list, budget)
    # The totals are the digits of one long total.
    columns = list(zip(*each.values, strict=True))
    lows = [min(column) for column in columns]
    radixes = [turns * (max(column) - min(column)) + 1 for column in columns]
    worths = [math.prod(radixes[:at]) for at in range(len(radixes))]

    def packed(added: tuple[int, ...]) -> int:
        return sum((n - low) * worth for n, low, worth in zip(added, lows, worths, strict=True))

    def with_totals(total: Number) -> State:
        for place, low, radix, worth in zip(repeat.totals, lows, radixes, worths, strict=True):
            slots[place] = state[place] + total // worth % radix + turns * low
        return tuple(slots)

    return mapped(repeated(each.map(packed), turns, budget), with_totals, budget)
