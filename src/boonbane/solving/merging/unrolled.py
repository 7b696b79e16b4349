"""A list whose dice are rolled only as it is read: see `rewrites/unrolled_lists.py`.

Until then it is the chances of what each turn of the loop that makes it would add to it.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple, NoReturn, TypeAlias

from boonbane.dice.die import MAX_DICE
from boonbane.distributions.weights import Weights, mix
from boonbane.solving.games import Game
from boonbane.solving.merging.cursors import Step
from boonbane.solving.merging.large_pools import like_dice
from boonbane.solving.merging.orders import SORTABLE
from boonbane.solving.search import Search, StandInWasRead
from boonbane.solving.states.layouts import Value
from boonbane.solving.states.snapshots import Key, thaw

# The chance of each result of a call, unless it may change or give back an object it is given.
FixedResults: TypeAlias = Callable[[Value, Sequence[object]], Weights[Key] | None]
Branch: TypeAlias = Callable[[str, object, Game], object]

_LISTED = {list, tuple, str, range, dict, *map(type, ({}.keys(), {}.values(), {}.items()))}


class Turn:
    """`chances` are those of the tuple of items that it adds."""

    def __init__(self, name: str, chances: Weights[Key], branch: Branch) -> None:
        self._name, self.chances, self._branch = name, chances, branch

    def roll(self) -> tuple[object, ...]:
        items: tuple[object, ...] = thaw(self._branch(self._name, None, self.chances))
        return items


# Each turn in order, with how many times running it is taken.
Unrolled: TypeAlias = tuple[tuple[Turn, int], ...]


class UnrolledCursor(NamedTuple):
    """The items that have been rolled and not yet read, and the turns after those."""

    later: Unrolled
    rolled: tuple[object, ...] = ()

    def advance(self) -> Step:
        later, rolled = self
        while later and not rolled:
            turn, times = later[0]
            later, rolled = ((turn, times - 1),) * (times > 1) + later[1:], turn.roll()
        return (rolled[0], UnrolledCursor(later, rolled[1:])) if rolled else (None, None)


def rolled_items(unrolled: Unrolled) -> Iterator[object]:
    """For a loop that has not been split into blocks."""
    for turn, times in unrolled:
        for _ in range(times):
            yield from turn.roll()


class StepFacts(NamedTuple):
    """A step makes the list `name`. Where that has to be rolled at once, it goes by its `label`.

    If it `is_reordered`, its items are not in the order that a real roll would give them.
    """

    name: str
    label: str
    reads_items: bool
    is_reordered: bool


class UnrolledLists:
    """A step's `function` is given some items and its other inputs, and gives a tuple of items."""

    def __init__(self, search: Search, fixed_results: FixedResults, branch: Branch) -> None:
        self._search, self._fixed_results, self._branch = search, fixed_results, branch
        self._turns: dict[Hashable, Turn] = {}

    def dice_of(self, pool: object, label: str) -> list[object]:
        die, size = like_dice(pool) or self._give_up(label)
        return [die] * size

    def from_items(self, items: Value, about: Value, function: Value, *inputs: object) -> Unrolled:
        step = StepFacts(*about)
        if type(items) not in _LISTED or (type(items) is range and items[MAX_DICE:]):
            self._give_up(step.label)
        alike = groupby(items if step.reads_items else [None] * len(items), id)
        runs = [[*run] for _, run in alike]
        turns = [(self._solved(step, function, (it[0],), inputs), len(it)) for it in runs]
        return self._joined(step, turns)

    def from_unrolled(
        self, unrolled: Unrolled, about: Value, function: Value, *inputs: object
    ) -> Unrolled:
        step = StepFacts(*about)

        def then(before: Weights[Key]) -> Weights[Key]:
            after = [self._solved(step, function, thaw(it), inputs) for it in before.values]
            return mix(zip(before.counts, after, strict=True), before.denominator)

        return self._joined(step, [(then(turn.chances), times) for turn, times in unrolled])

    def _solved(
        self, step: StepFacts, function: Value, items: object, inputs: Sequence[object]
    ) -> Weights[Key]:
        """An exception has to come when the list is made, and not if ever its item is read."""
        results = self._fixed_results(function, (items, *inputs))
        if results is None or any(type(thaw(key)) is not tuple for key in results.values):
            self._give_up(step.label)
        return results

    def _joined(self, step: StepFacts, runs: Sequence[tuple[Weights[Key], int]]) -> Unrolled:
        items = chain.from_iterable(thaw(key) for chances, _ in runs for key in chances.values)
        # Floats add up differently in another order, and 1 and True differ as a `max`.
        if step.is_reordered and {*map(type, items)} not in (set(), *SORTABLE):
            self._give_up(step.label)
        turns = [(self._turn(step.name, chances), times) for chances, times in runs]
        alike = groupby(turns, lambda run: run[0])
        return tuple([(turn, sum(times for _, times in same)) for turn, same in alike])

    def _turn(self, name: str, chances: Weights[Key]) -> Turn:
        """Equal ones are one object, so that the states that hold them are equal."""
        chances = chances.reduced()
        key = name, frozenset(chances.items()), chances.denominator
        return self._turns.setdefault(key, Turn(name, chances, self._branch))

    def _give_up(self, label: str) -> NoReturn:
        self._search.explorer.interrupt(StandInWasRead({label}))
