"""The distributions of the dice that a rule rolls, each worked out once."""

from collections.abc import Hashable
from functools import lru_cache

from boonbane.dice.expressions import Dice
from boonbane.dice.readings import Fold, Reading, reading_cautions
from boonbane.distributions.weights import Weights
from boonbane.errors import BoonbaneError, MechanicError
from boonbane.limits import estimates
from boonbane.limits.budget import Budget
from boonbane.rules.sums_of_rolls import Sum, addend
from boonbane.rules.throw import ALL_FACES
from boonbane.solving.dice import reading_weights, total_weights
from boonbane.solving.dice.sums import repeated, repeated_fields
from boonbane.solving.dice.weight_tables import is_numeric
from boonbane.solving.merging.large_pools import large_pool
from boonbane.solving.merging.rewrites.all_rewrites import may_split_a_pool
from boonbane.solving.search import Search
from boonbane.solving.states.snapshots import OpaqueError


@lru_cache(maxsize=512)
def _kept(dice: Dice, readings: Hashable, cut_off: tuple[int, int]) -> list[Weights[object]]:
    """Where a small table outlives its question, since a sweep's next cell rolls the same dice."""
    return []


def summed_results(
    results: Weights[object], times: int, rule: str, budget: Budget
) -> Weights[Sum] | None:
    """The sum of so many rolls of a mechanic. None unless all have the same numeric fields."""
    try:
        each = results.map(lambda result: addend(result, rule))
    except BoonbaneError:
        return None
    if is_numeric(each):
        return repeated(each, times, budget)
    rows = [dict(row) if isinstance(row, tuple) else {} for row in each.values]
    names = tuple(rows[0])
    if any(tuple(row) != names for row in rows):
        return None
    numbers = Weights([tuple(row.values()) for row in rows], each.counts, each.denominator)
    sums = repeated_fields(numbers, times, budget)
    return sums.map(lambda row: tuple(zip(names, row, strict=True)))


class DiceTables:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._known: dict[Hashable, Weights[object]] = {}
        # Most forks roll what the one before did, and dice are slow to hash.
        self._latest: tuple[Dice, Weights[object]] | None = None
        self.any_cut_off = False
        self.cautions: dict[str, None] = {}

    def totals(self, dice: Dice) -> Weights[object]:
        if self._latest is None or self._latest[0] is not dice:
            weights = self._known.get(dice)
            if weights is None:
                weights = self._known[dice] = self._lasting(dice, None)
            self._latest = dice, weights
        return self._latest[1]

    def readings(
        self, dice: Dice, readings: tuple[Reading, ...], search: Search
    ) -> Weights[object]:
        if any(type(reading) is Fold for reading in readings):
            return self._folded(dice, readings, search)
        weights = self._known.get((dice, readings))
        if weights is None:
            # Merging may need only a count of a large pool's faces, unless a policy sees them.
            if readings is ALL_FACES and large_pool(dice) and not search.interpreter.records:
                search.explorer.give_way_if(may_split_a_pool)
            weights = self._known[dice, readings] = self._lasting(dice, readings)
            self.cautions |= dict.fromkeys(reading_cautions(dice, readings))
        return weights

    def _lasting(self, dice: Dice, readings: tuple[Reading, ...] | None) -> Weights[object]:
        place = _kept(dice, readings, self._budget.cut_off.as_integer_ratio())
        weights = place[0] if place else self._solve(dice, readings)
        is_small = estimates.is_worth_keeping(len(weights), weights.denominator.bit_length())
        # The next question's budget must learn for itself of an inherited cut-off.
        if not place and is_small and not self._budget.inherits_cut_off:
            place.append(weights)
        self.any_cut_off |= weights.mass != weights.denominator
        return weights

    def _folded(self, dice: Dice, readings: tuple[Reading, ...], search: Search) -> Weights[object]:
        """A fold is the user's own code, so its table depends on all that it has captured."""
        key = self._captured(readings, search)
        weights = self._known.get((dice, key)) if key else None
        if weights is None:
            weights = self._known[dice, key] = self._solve(dice, readings)
            self.any_cut_off |= weights.mass != weights.denominator
            self.cautions |= dict.fromkeys(reading_cautions(dice, readings))
            if key != self._captured(readings, search):
                raise MechanicError(
                    "A fold's step may change nothing but the state that it returns."
                )
        return weights

    def _captured(self, readings: tuple[Reading, ...], search: Search) -> Hashable:
        if not search.findings.merges:
            return None
        search.environment.check()
        try:
            return search.snapshots.freeze(readings)
        except OpaqueError:
            return None

    def _solve(self, dice: Dice, readings: tuple[Reading, ...] | None) -> Weights[object]:
        if readings is None:
            return total_weights(dice, self._budget)
        return reading_weights(dice, readings, self._budget)
