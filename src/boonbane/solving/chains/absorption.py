"""Where a chain ends, exactly: one linear solve for each strongly connected component."""

import math
from collections.abc import Container, Hashable, Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpz_mat

from boonbane.distributions.figures import percent
from boonbane.distributions.weights import Weights
from boonbane.errors import BoonbaneError
from boonbane.limits import estimates
from boonbane.limits.budget import Budget
from boonbane.solving.chains.chain import Chain
from boonbane.solving.chains.components import (
    Transitions,
    components,
    cycle_matrix,
    is_trap,
    layers_of,
)
from boonbane.solving.chains.iteration import iterated_ends
from boonbane.solving.chains.whole_numbers import layered_ends, whole_number_ends


class Ending(NamedTuple):
    """`never` is the chance of going on for ever. `expected_steps` is None if not worked out."""

    ends: Weights[Hashable]
    never: Fraction
    expected_steps: Fraction | None = None


def _cost_of_solving(component: Sequence[Hashable], rows: Transitions) -> estimates.Cost:
    bits = max(rows[state].denominator for state in component).bit_length()
    return estimates.linear_solve(len(component), bits)


def solve_component(
    component: Sequence[Hashable],
    rows: Transitions,
    known: Sequence[fmpq],
    budget: Budget,
    *,
    back: bool,
) -> list[fmpq]:
    """Solve (D − C)x = known, or its transpose, for the `cycle_matrix` of the component.

    Backwards it gives each state's worth; forwards, its visits over its row's denominator.
    """
    size = len(component)
    if size == 1:
        return [known[0] / cycle_matrix(component, rows)[0]]
    budget.expect(*_cost_of_solving(component, rows))
    matrix = fmpz_mat(size, size, cycle_matrix(component, rows))
    system = fmpq_mat(matrix if back else matrix.transpose())
    return list(system.solve(fmpq_mat(size, 1, list(known))).entries())


def absorb(start: Hashable, rows: Transitions, ends: Container[Hashable], budget: Budget) -> Ending:
    """Follow all the chance from `start`. What reaches neither a row nor an end is unresolved."""
    zero = fmpq(0)
    inflow: dict[Hashable, fmpq] = {start: fmpq(1)}
    steps = never = zero
    parts = components(start, rows)
    for number, component in enumerate(reversed(parts)):
        if not number % 16:
            budget.check(number / len(parts))
        entering = [inflow.pop(state, zero) for state in component]
        if is_trap(component, rows):
            never += sum(entering, zero)
            continue
        inside = set(component)
        shares = solve_component(component, rows, entering, budget, back=False)
        for state, share in zip(component, shares, strict=True):
            steps += share * rows[state].denominator
            for following, count in rows[state].items():
                if following not in inside:
                    inflow[following] = inflow.get(following, zero) + share * count
    reached = {state: chance for state, chance in inflow.items() if state in ends}
    common = math.lcm(*{int(chance.q) for chance in reached.values()})
    counts = [int((chance * common).p) for chance in reached.values()]
    return Ending(Weights(list(reached), counts, common), _fraction(never), _fraction(steps))


def chain_ends(
    start: Hashable, rows: Transitions, ends: Container[Hashable], budget: Budget
) -> Ending:
    """As `absorb`, but quicker where the number of steps is not wanted, and for larger cycles."""
    in_layers = layers_of(start, rows)
    reached = layered_ends(in_layers, budget) if in_layers else None
    if reached is None:
        parts = components(start, rows, in_layers)
        reached = whole_number_ends(start, rows, parts, budget)
    if reached is None:
        is_solvable = not parts or budget.allows(*_cost_of_solving(max(parts, key=len), rows))
        if is_solvable or any(is_trap(part, rows) for part in parts):
            return absorb(start, rows, ends, budget)
        reached = iterated_ends(start, rows, parts, budget)
    return Ending(reached.where(ends.__contains__).reduced(), Fraction(0))


def loop_ends(chain: Chain, rows: Transitions, name: str, budget: Budget) -> Weights[Hashable]:
    ending = chain_ends(chain.start, rows, chain.ends, budget)
    if ending.never:
        raise BoonbaneError(
            f"A loop in {name} may never end: {percent(ending.never)} of those that start go on "
            "for ever. Check what ends it, and the choices that it assumes.",
            "never_ends",
        )
    return ending.ends


def _fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))
