"""The ways of finding a rule's odds, each of which must give what the real roller gives."""

import linecache
from collections import Counter
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from functools import partial
from itertools import count
from math import inf, prod
from random import Random
from unittest.mock import patch

from boonbane import MechanicError
from boonbane.limits import estimates
from boonbane.mechanics import exact_odds
from boonbane.rolling.traced_dice import TooFewFaces
from boonbane.solving.merging import repeats
from boonbane.solving.merging.merger import Merger
from boonbane.solving.search import Findings

WAYS = "merging", "mixed", "default", "replay"
RAISES = "raises"

_SETTINGS = {
    "merging": [
        (estimates, "RUNS_WORTH_MERGING", 0),
        (estimates, "RUNS_OF_A_SMALL_CALL", 0),
        (estimates, "SHARE_FOR_MERGING", inf),
        (estimates, "POOLS_WORTH_SPLITTING", 2),
        (estimates, "TURNS_WORTH_COUNTING", 2),
        (repeats, "FEWEST_TURNS", 2),
    ],
    # The smallest calls are replayed, and the others are given up half-way and merged.
    "mixed": [
        (estimates, "RUNS_WORTH_MERGING", 5),
        (estimates, "RUNS_OF_A_SMALL_CALL", 2),
        (estimates, "LEAST_SECONDS_FOR_MERGING", 0),
    ],
    "default": [],
    "replay": [(exact_odds, "Findings", partial(Findings, merges=False))],
}
_cells = count()


class TooManyRolls(BaseException):
    pass


@contextmanager
def solved_by(way):
    """Gives a list, which gains an item for each call that is merged to its end."""
    merged, solve = [], Merger.solve

    def noted(*given, **named):
        merged.append(game := solve(*given, **named))
        return game

    with ExitStack() as stack:
        for setting in (*_SETTINGS[way], (Merger, "solve", noted)):
            stack.enter_context(patch.object(*setting))
        yield merged


def run_cell(source, namespace=None):
    """Run source that only linecache holds, as a notebook does, and give its variables."""
    name = f"<cell {next(_cells)}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    namespace = {"__name__": "cell"} if namespace is None else namespace
    exec(compile(source, name, "exec"), namespace)
    return namespace


def rolled(roll, most_rolls=2000, faces=()):
    """The chance of each outcome of `roll(faces)`, or RAISES if it raises on any faces."""
    chances, waiting = Counter(), [(tuple(faces), Fraction(1))]
    for _ in range(most_rolls):
        faces, chance = waiting.pop()
        try:
            chances[frozenset(roll(faces).outcome.items())] += chance
        except TooFewFaces as wanted:
            waiting += [((*faces, face), chance / wanted.die.sides) for face in wanted.die.faces]
        except MechanicError:
            return RAISES
        if not waiting:
            return dict(chances)
    raise TooManyRolls


class _Script(Random):
    """Gives these sides in turn and then the first of each die, and notes the size of each."""

    def __init__(self, sides):
        super().__init__(0)
        self.sides, self.sizes = sides, []

    def randrange(self, size):
        at = len(self.sizes)
        self.sizes.append(size)
        return self.sides[at] if at < len(self.sides) else 0


def rolled_to_the_end(bound, choose=None):
    """As `rolled`, for a rule that has to tidy up after itself or whose faces cannot be typed."""
    chances, waiting = Counter(), [()]
    while waiting:
        script = _Script(sides := waiting.pop())
        outcome = bound.roll(seed=script, choose=choose).outcome
        chances[frozenset(outcome.items())] += Fraction(1, prod(script.sizes))
        for at in range(len(sides), len(script.sizes)):
            first = (*sides, *[0] * (at - len(sides)))
            waiting += [(*first, side) for side in range(1, script.sizes[at])]
    return dict(chances)


def assert_merges_as_rolled(rule, why=None):
    """Gives the calls that were merged."""
    with solved_by("merging") as merged:
        assert solved(rule.odds) == rolled(lambda faces: rule.roll(faces=faces)), why
    return merged


def solved(odds):
    """The result of `odds()` in the form that `rolled` gives."""
    try:
        found = odds()
    except MechanicError as error:
        if " raised " not in str(error):
            raise
        return RAISES
    assert not found.unresolved
    return {frozenset(zip(found.fields, row, strict=True)): p for row, p in found.rows()}
