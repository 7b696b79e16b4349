"""A step that made one draw from the last state mostly makes the same from the next."""

from collections.abc import Callable

from boonbane.dice.expressions import Dice
from boonbane.dice.readings import Fold
from boonbane.distributions.weights import Weights
from boonbane.limits import estimates
from boonbane.rules.rule import BoundRule
from boonbane.solving.explorer import Bare, Explorer
from boonbane.solving.forks import GUESSED, Fork
from boonbane.solving.games import Game

# Guessing ends once so many more guesses have been wrong than right.
_PATIENCE = 4


def guessing(explorer: Explorer, bare: Bare, explore: Callable[[], Game]) -> Callable[[], Game]:
    """As `explore`, but it first tries the fork that came up last time, which is much quicker."""
    (call, leaves_of), environment = bare, explorer.environment
    fork, branches, patience = None, 0, _PATIENCE

    def solve() -> Game:
        nonlocal fork, branches, patience
        if fork and explorer.runs + branches < explorer.next_repeat and environment.is_read_only:
            outer = explorer.forks, explorer.ahead, explorer.steps
            explorer.forks, fork.at = GUESSED, 0
            try:
                results = explorer.sweep(call, fork, fork, branches)
            finally:
                explorer.forks, explorer.ahead, explorer.steps = outer
            if len(results) == branches:
                patience += 1
                chances = Weights(leaves := leaves_of(results), fork.counts, fork.out_of)
                return chances if len({*leaves}) == branches else chances.map(lambda leaf: leaf)
            patience -= 1
        explorer.last_root = None
        game = explore()
        fork = _worth_guessing(explorer.last_root) if patience else None
        branches = len(fork.counts) if fork else 0
        return game

    return solve


def _worth_guessing(fork: Fork | None) -> Fork | None:
    if fork is None or len(fork.counts) > estimates.RUNS_A_CHECK:
        return None
    # Folds that are equal may yet differ in what they have captured.
    is_plain = isinstance(fork.what, (Dice, BoundRule)) and Fold not in map(
        type, fork.readings or ()
    )
    return fork if is_plain else None
