"""A bound, in floats, on the chance that a chain gets beyond the states that have been found."""

import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Hashable

from boonbane.limits.budget import Budget
from boonbane.solving.chains.components import Transitions

# The work allowed, as passes over every row. A row that next to no chance reaches is only glanced
# at, so a chain that is slow to end gets more passes as it grows.
_MOST_PASSES, _GLANCES_A_ROW = 300, 20
_PASSES_A_LOOK = 10


def escape_chance(
    start: Hashable, rows: Transitions, frontier: Collection[Hashable], budget: Budget
) -> float:
    """It may be far too high where the chance is over the cut-off, or is too slow to find."""
    cut_off = float(budget.cut_off)
    negligible = cut_off / (2 * len(rows))
    chances: dict[Hashable, float] = defaultdict(float, {start: 1.0})
    work_left, before = float(_MOST_PASSES * len(rows)), math.inf
    for passes in itertools.count(1):
        budget.check()
        work = len(rows) / _GLANCES_A_ROW
        for state, row in rows.items():
            if (here := chances[state]) > negligible:
                chances[state], denominator, work = 0.0, row.denominator, work + 1
                for following, count in row.items():
                    chances[following] += here * (count / denominator)
        escaped, in_play = [sum(map(chances.__getitem__, each)) for each in (frontier, rows)]
        work_left -= work
        if escaped > cut_off or escaped + in_play <= cut_off or work_left <= 0:
            break
        if not passes % _PASSES_A_LOOK:
            # Its end may come faster later on, so it is given up only if it is far too slow.
            kept = min(in_play / before, 1) ** (work_left / work / _PASSES_A_LOOK)
            if in_play * kept > math.sqrt(cut_off):
                break
            before = in_play
    return escaped + in_play
