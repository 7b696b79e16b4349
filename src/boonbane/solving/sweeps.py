"""Runs made one straight after another, with none of the explorer's work between them.

They differ only in the branch of the last fork. That fork may be a guess, since most rules draw the
same dice next whatever the last ones showed. A run that does anything else is left to the explorer.
"""

from collections.abc import Callable, Hashable

from boonbane.dice.expressions import Dice
from boonbane.dice.readings import Fold
from boonbane.distributions.weights import Weights
from boonbane.limits import estimates
from boonbane.rules.rule import BoundRule
from boonbane.solving.explorer import CutOff, Explorer
from boonbane.solving.forks import GUESSED, Fork
from boonbane.solving.games import Game
from boonbane.solving.states.layouts import Value

# Guessing from state to state ends once so many more guesses have been wrong than right.
_PATIENCE = 8


class Sweeper:
    """`call` is the user's function alone, and `leaves` gives the leaves of some of its results.

    It is used only while the rule can change nothing, so results may wait and a run may be undone.
    """

    def __init__(
        self,
        explorer: Explorer,
        call: Callable[[], object],
        leaves: Callable[[list[Value]], list[Hashable]],
    ) -> None:
        self._explorer, self._call, self._leaves = explorer, call, leaves
        # The fork whose branches have been found to lead to different draws.
        self._varies: Fork | None = None
        # The first draws of explorations, by the id of what was drawn.
        self._draws: dict[int, Fork] = {}
        self._likely: Fork | None = None
        self._latest: Fork | None = None
        self._leaves_repeat = False
        self._patience = _PATIENCE

    def sweep_on(self, table: dict[Hashable, int]) -> None:
        """Go on with the exploration as far as its next check, and add the leaves to its table."""
        explorer = self._explorer
        forks = explorer.forks
        last, above = forks[-1], forks[-2] if len(forks) > 1 else None
        end = min(explorer.next_repeat - 1, explorer.runs + estimates.RUNS_A_CHECK)
        while explorer.runs < end and explorer.environment.is_read_only:
            if is_guess := last.at == len(last.counts):
                if above in (None, self._varies) or above.at + 1 == len(above.counts):
                    return
                if not _can_be_guessed(last):
                    return
                above.at, last.at = above.at + 1, 0
                last.reach = above.reach * above.counts[above.at]
            reach, counts = last.reach, last.counts[last.at : last.at + end - explorer.runs]
            passed = GUESSED if is_guess else forks
            results = self._results(passed, forks[0], last, len(counts))
            for leaf, count in zip(self._leaves(results), counts):  # noqa: B905 - it may stop short
                table[leaf] = table.get(leaf, 0) + reach * count
            if len(results) < len(counts):
                if is_guess and not results and above:
                    above.at, last.at, self._varies = above.at - 1, len(last.counts), above
                return

    def guessed(self) -> Weights[Hashable] | None:
        """The leaves of a new exploration, if all it does is a draw that was `explored`.

        A leaf may be named twice.
        """
        explorer = self._explorer
        if self._patience <= 0 or not explorer.environment.is_read_only:
            return None
        fork: Fork | None = self._likely
        while fork is not None:
            fork.at, branches = 0, len(fork.counts)
            if explorer.runs + branches >= explorer.next_repeat:
                return None
            results = self._results(GUESSED, fork, fork, branches)
            if len(results) == branches:
                # A draw that comes up twice in a row is taken for the usual one.
                if fork is self._latest:
                    self._likely = fork
                self._latest, self._patience = fork, self._patience + 1
                chances = Weights(self._leaves(results), fork.counts, fork.out_of)
                return chances.map(lambda leaf: leaf) if self._leaves_repeat else chances
            wanted = self._draws.get(id(explorer.wanted))
            fork = wanted if fork is self._likely and wanted is not fork and not results else None
        self._patience -= 1
        return None

    def explored(self, explore: Callable[[], Game]) -> Game:
        """What it gives. Its first draw is noted, for `guessed`."""
        self._explorer.last_root = None
        game, root = explore(), self._explorer.last_root
        is_short = root and len(root.counts) <= estimates.RUNS_A_CHECK
        if root and is_short and self._patience > 0 and _can_be_guessed(root):
            self._likely = self._likely or root
            self._draws[id(root.what)] = root
            self._leaves_repeat |= isinstance(game, Weights) and len(game) < len(root.counts)
        return game

    def _results(self, forks: list[Fork], first: Fork, last: Fork, branches: int) -> list[Value]:
        """Those of the next so many branches of the last fork, which moves on past them.

        It stops short of any run that does more than pass the forks and return a value.
        """
        explorer, call = self._explorer, self._call
        outer = explorer.forks, explorer.ahead, explorer.steps
        explorer.forks, results, start = forks, [], last.at
        try:
            for last.at in range(start, start + branches):
                explorer.ahead = first
                explorer.steps = 0
                result = call()
                if result is None or explorer.ahead or last.next or explorer.stop is not None:
                    break
                results.append(result)
            else:
                last.at += 1
        except BaseException as error:
            if explorer.stop is None and not isinstance(error, Exception):
                raise
        finally:
            explorer.forks, explorer.ahead, explorer.steps = outer
        if explorer.stop is not None:
            stop, explorer.stop = explorer.stop, None
            if not isinstance(stop, CutOff):
                raise stop
        explorer.runs += len(results)
        return results


def _can_be_guessed(fork: Fork) -> bool:
    """Folds that are equal may yet differ, as a step that holds 1 does from one with True."""
    return isinstance(fork.what, (Dice, BoundRule)) and Fold not in map(type, fork.readings or ())
