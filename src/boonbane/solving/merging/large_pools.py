"""Which pools of like dice can fall in too many ways to list."""

import math
from contextlib import suppress

from boonbane.dice.expressions import Pool
from boonbane.errors import BoonbaneError
from boonbane.limits import estimates
from boonbane.rules.throw import parsed

# Choosing more than this many only makes a hopeless count larger, and slow to work out.
_MOST_CHOSEN = 40


def different_pools(faces: int, dice: int) -> int:
    """How many ways so many like dice can fall, order aside, or else a hopeless number."""
    return math.comb(faces + dice - 1, min(dice, faces - 1, _MOST_CHOSEN))


def large_pool(dice: object) -> tuple[Pool, int] | None:
    """One die of it and their number, if it is such a pool of plain numbered dice."""
    with suppress(BoonbaneError):  # Raised again when the dice are rolled.
        pool = parsed(dice) if type(dice) is str else dice
        if type(pool) is Pool and type(pool.size) is int and not pool.modifiers:
            is_numbered, ways = type(pool.die.values) is range, estimates.POOLS_WORTH_SPLITTING
            if is_numbered and pool.size > 1 and different_pools(pool.die.sides, pool.size) > ways:
                return Pool(1, pool.die), pool.size
    return None
