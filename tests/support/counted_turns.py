"""For tests of loops whose turns are counted."""

from collections import Counter
from contextlib import contextmanager
from fractions import Fraction
from itertools import product
from unittest.mock import patch

from boonbane.solving.chains.turns import Turns
from tests.support.solving_ways import solved_by


@contextmanager
def counting():
    """Merges all that it can, and gives a mock that is called for each loop that is counted."""
    with (
        solved_by("merging"),
        patch.object(Turns, "ends", autospec=True, side_effect=Turns.ends) as ends,
    ):
        yield ends


def assert_bounds(found, chances):
    listed = found.distribution()
    assert found.unresolved <= Fraction(1, 10**12)
    for value, chance in chances.items():
        assert listed.get(value, 0) <= chance <= listed.get(value, 0) + found.unresolved, value


def standing_after(hp, hit, damage, rounds):
    """The chance that a fighter still stands after 0, 1, 2 … attacks."""
    left, chances = {hp: Fraction(1)}, []
    for _ in range(rounds):
        chances.append(sum(left.values()))
        after = Counter({hp: chance * (1 - hit) for hp, chance in left.items()})
        for (hp, chance), blow in product(left.items(), range(1, damage + 1)):
            after[hp - blow] += chance * hit / damage * (hp > blow)
        left = +after
    return chances
