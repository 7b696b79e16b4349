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


def like_dice(dice: object) -> tuple[Pool, int] | None:
    """One die of it and their number, if it is a pool of plain numbered dice."""
    with suppress(BoonbaneError):  # Raised again when the dice are rolled.
        pool = parsed(dice) if type(dice) is str else dice
        if type(pool) is Pool and type(pool.size) is int and not pool.modifiers:
            return (Pool(1, pool.die), pool.size) if type(pool.die.values) is range else None
    return None


def large_pool(dice: object) -> tuple[Pool, int] | None:
    """Its `like_dice`, if there are too many ways for them to fall."""
    if (found := like_dice(dice)) is None or found[1] <= 1:
        return None
    ways = different_pools(found[0].die.sides, found[1])
    return found if ways > estimates.POOLS_WORTH_SPLITTING else None
