"""Runs made one straight after another, with none of the explorer's work between them.

They differ only in the branches of the last two forks. The last may be a guess, since most rules
draw the same dice next whatever the ones before showed. A run that does anything else is left to
the explorer.
"""

from collections.abc import Callable, Hashable, Sequence
from itertools import product
from typing import NamedTuple

from boonbane.dice.expressions import Dice
from boonbane.dice.readings import Fold
from boonbane.distributions.weights import Weights
from boonbane.rules.rule import BoundRule
from boonbane.solving.explorer import CutOff, Explorer
from boonbane.solving.forks import GUESSED, NOWHERE, Fork
from boonbane.solving.games import Game
from boonbane.solving.states.layouts import Value

# Guessing from state to state ends once so many more guesses have been wrong than right.
_PATIENCE = 8


class _Runs(NamedTuple):
    """Some runs, each of which must pass the `forks` from the `first`.

    They differ in their `places`: the branch of the fork `above`, and that of the `last`.
    """

    forks: list[Fork]
    first: Fork
    above: Fork
    last: Fork
    places: list[tuple[int, int]]


# Stands above a last fork that moves alone. Nothing reads its branch.
_NO_FORK = Fork("", None, NOWHERE, None)


class Sweeper:
    """`call` is the user's function alone, and `leaves` gives the leaves of some of its results.

    It is used only while the rule can change nothing, so results may wait and a run may be undone.
    """

    def __init__(
        self,
        explorer: Explorer,
        call: Callable[[], object],
        leaves: Callable[[list[Value]], Sequence[Hashable]],
    ) -> None:
        self._explorer, self._call, self._leaves = explorer, call, leaves
        # The fork whose branches have been found to lead to different draws.
        self._varies: Fork | None = None
        # The runs that take each branch of an exploration's first draw, by the id of what is drawn.
        self._draws: dict[int, _Runs] = {}
        self._likely: _Runs | None = None
        self._latest: _Runs | None = None
        self._leaves_repeat = False
        self._patience = _PATIENCE

    def sweep_on(self, table: dict[Hashable, int]) -> None:
        """Go on with the exploration as far as its next check, and add the leaves to its table."""
        forks, room = self._explorer.forks, self._explorer.runs_a_check
        last, above = forks[-1], forks[-2] if len(forks) > 1 else None
        start, width = last.at, len(last.counts)
        places = [*product((0,), range(start, width)[:room])]
        leaves = self._swept(_Runs(forks, forks[0], _NO_FORK, last, places))
        last.at = start + len(leaves)
        _add(table, leaves, [last.reach], last.counts[start : last.at])
        if above and above is not self._varies and last.at == width and _can_be_guessed(last):
            self._guess_on(table, above, last, room // width)

    def _guess_on(self, table: dict[Hashable, int], above: Fork, last: Fork, most: int) -> None:
        """Take so many more branches above, for as long as each leads to the same last fork."""
        start, width = above.at + 1, len(last.counts)
        branches = range(start, len(above.counts))[:most]
        places = [*product(branches, range(width))]
        leaves = self._swept(_Runs(GUESSED, self._explorer.forks[0], above, last, places))
        reaches = [above.reach * above.counts[at] for at in branches]
        _add(table, leaves, reaches, last.counts)
        whole, more = divmod(len(leaves), width)
        above.at, last.at = (start + whole, more) if more else (start + whole - 1, width)
        last.reach = above.reach * above.counts[above.at]
        if whole < len(branches) and not more:
            self._varies = above

    def guessed(self) -> Weights[Hashable] | None:
        """The leaves of a new exploration, if all it does is a draw that was `explored`.

        A leaf may be named twice.
        """
        runs = self._likely
        if runs is None or self._patience <= 0:
            return None
        leaves = self._swept(runs)
        if not leaves and (wanted := self._draws.get(id(self._explorer.wanted), runs)) is not runs:
            runs, leaves = wanted, self._swept(wanted)
        if len(leaves) < len(runs.places):
            self._patience -= 1
            return None
        # A draw that comes up twice in a row is taken for the usual one.
        if runs is self._latest:
            self._likely = runs
        self._latest, self._patience = runs, self._patience + 1
        chances = Weights(leaves, runs.last.counts, runs.last.out_of)
        return chances.map(lambda leaf: leaf) if self._leaves_repeat else chances

    def explored(self, explore: Callable[[], Game]) -> Game:
        """What it gives. Its first draw is noted, for `guessed`."""
        self._explorer.last_root = None
        game, root = explore(), self._explorer.last_root
        is_short = root and len(root.counts) <= self._explorer.runs_a_check
        if root and is_short and self._patience > 0 and _can_be_guessed(root):
            places = [*product((0,), range(len(root.counts)))]
            runs = self._draws[id(root.what)] = _Runs(GUESSED, root, _NO_FORK, root, places)
            self._likely = self._likely or runs
            self._leaves_repeat |= isinstance(game, Weights) and len(game) < len(root.counts)
        return game

    def _swept(self, runs: _Runs) -> Sequence[Hashable]:
        """The leaves of the first of these runs. As many are made twice as by the explorer."""
        explorer = self._explorer
        if not (explorer.environment.is_read_only and (results := self._results(runs))):
            return ()
        leaves, first = self._leaves(results), explorer.runs + 1
        explorer.runs += len(leaves)
        if explorer.runs >= explorer.next_repeat:
            due = [max(run - first, 0) for run in explorer.runs_to_repeat()]
            self._repeat(runs._replace(places=[runs.places[at] for at in due]), due, leaves)
        return leaves

    def _repeat(self, runs: _Runs, due: list[int], leaves: Sequence[Hashable]) -> None:
        found = [leaves[at] for at in due]
        self._explorer.compare(found, lambda: [*self._leaves(self._results(runs))])

    def _results(self, runs: _Runs) -> list[Value]:
        """It stops short of any run that does more than pass the forks and return a value."""
        explorer, call = self._explorer, self._call
        outer = explorer.forks, explorer.ahead, explorer.steps
        explorer.forks, first, above, last, places = runs
        results = []
        try:
            for above.at, last.at in places:
                explorer.ahead = first
                explorer.steps = 0
                result = call()
                if result is None or explorer.ahead or last.next or explorer.stop is not None:
                    break
                results.append(result)
        except BaseException as error:
            if explorer.stop is None and not isinstance(error, Exception):
                raise
        finally:
            explorer.forks, explorer.ahead, explorer.steps = outer
        if last.next:
            del runs.forks[runs.forks.index(last.next) :]
            last.next = None
        if explorer.stop is not None:
            stop, explorer.stop = explorer.stop, None
            if not isinstance(stop, CutOff):
                raise stop
        return results


def _add(
    table: dict[Hashable, int],
    leaves: Sequence[Hashable],
    reaches: Sequence[int],
    counts: Sequence[int],
) -> None:
    """Each leaf has the weight of the next pair of a reach and a count."""
    for leaf, (reach, count) in zip(leaves, product(reaches, counts), strict=False):
        table[leaf] = table.get(leaf, 0) + reach * count


def _can_be_guessed(fork: Fork) -> bool:
    """Folds that are equal may yet differ, as a step that holds 1 does from one with True."""
    return isinstance(fork.what, (Dice, BoundRule)) and Fold not in map(type, fork.readings or ())
