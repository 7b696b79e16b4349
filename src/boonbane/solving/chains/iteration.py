"""Where a chain ends, to within the cut-off, when one of its cycles is too large to solve.

The chance is passed on from state to state, again and again, until next to none is in play. It is
held as whole numbers that are rounded down, so what reaches each end is a true lower bound.
"""

from collections.abc import Hashable, Sequence
from fractions import Fraction

from boonbane.distributions.weights import Weights
from boonbane.limits.budget import Budget
from boonbane.solving.chains.components import Transitions

# Each visit to a state rounds away less than its row's denominator. This leaves room for all.
_BITS_FOR_ROUNDING = 48


def rounding_scale(widest: int, cut_off: Fraction) -> int:
    """A denominator at which rounding loses next to nothing, where no row has a wider one."""
    return 1 << (widest * cut_off.denominator).bit_length() + _BITS_FOR_ROUNDING


def iterated_ends(
    start: Hashable, rows: Transitions, parts: Sequence[Sequence[Hashable]], budget: Budget
) -> Weights[Hashable]:
    """The odds of the states that have no row. It must be possible to leave each component."""
    whole = rounding_scale(max(row.denominator for row in rows.values()), budget.cut_off)
    inflow: dict[Hashable, int] = {start: whole}
    for part in reversed(parts):
        places = {state: place for place, state in enumerate(part)}
        moves = [
            [(places.setdefault(following, len(places)), n) for following, n in rows[state].items()]
            for state in part
        ]
        denominators = [rows[state].denominator for state in part]
        mass = [inflow.pop(state, 0) for state in places]
        negligible = sum(mass[: len(part)]) * budget.cut_off / len(parts)
        while sum(mass[: len(part)]) > negligible:
            budget.check()
            for place, denominator in enumerate(denominators):
                share, mass[place] = mass[place] // denominator, 0
                for to, count in moves[place] if share else ():
                    mass[to] += share * count
        inflow |= {state: mass[place] for state, place in places.items() if place >= len(part)}
    return Weights.of({end: count for end, count in inflow.items() if count}, whole)
