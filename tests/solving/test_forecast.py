"""A few plays of a growing chain tell how many states it has left, and never far too many."""

import math

import pytest

from boonbane.distributions.weights import Weights
from boonbane.limits.budget import Budget
from boonbane.solving.chains.chain import Chain
from boonbane.solving.chains.forecast import Plays


def evenly(*states):
    return Weights(states, [1] * len(states), len(states))


def states_left(start, row, ended, steps):
    """The forecast after so many steps, and the states that have rows by then."""
    budget = Budget(math.inf)
    chain = Chain(start, row, ended, budget)
    for _ in range(steps):
        chain.grow()
    plays = Plays(row, ended, lambda state: state, chain.rows, chain.frontier, budget)
    plays.play_for(math.inf, start)
    return plays.states_left(), len(chain.rows)


def one_more_die(counts):
    return evenly(*[(*counts[:at], counts[at] + 1, *counts[at + 1 :]) for at in range(6)])


def one_more_blow(hps):
    ours, theirs = hps
    return evenly(*[it for n in range(1, 7) for it in [(ours - n, theirs), (ours, theirs - n)]])


@pytest.mark.parametrize(
    ("start", "row", "ended", "states"),
    [
        ((0,) * 6, one_more_die, lambda counts: sum(counts) == 20, math.comb(19 + 6, 6)),
        ((200, 200), one_more_blow, lambda hps: min(hps) <= 0, 200 * 200),
    ],
)
def test_rare_states_are_counted_too(start, row, ended, states):
    left, done = states_left(start, row, ended, steps=9)
    assert 0.4 < left / (states - done) < 1.1


def test_a_game_that_is_mostly_short_is_seen_to_have_far_more_states():
    # Half of all games end at each roll, so fair plays would seldom pass the tenth.
    def row(rolls):
        return Weights([None, (*rolls, 1), (*rolls, 2)], [2, 1, 1], 4)

    left, done = states_left((), row, lambda rolls: rolls is None, steps=10)
    assert left > 100 * done


def test_states_too_unlikely_to_be_searched_are_not_counted():
    def row(place):
        x, y = place
        return Weights([None, (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)], [4, 1, 1, 1, 1], 8)

    chain = Chain((0, 0), row, lambda place: place is None, Budget())
    chain.grow_enough()
    left, done = states_left((0, 0), row, lambda place: place is None, steps=10)
    assert 0 < left <= len(chain.rows) - done


def test_a_wide_row_is_not_gone_through_for_each_play():
    class Counts(list):
        readings = 0

        def __iter__(self):
            self.readings += 1
            return super().__iter__()

    wide = Weights(range(1, 1001), Counts([1] * 1000), 1000)
    states_left(0, lambda state: evenly(None) if state else wide, lambda it: it is None, steps=1)
    assert 0 < wide.counts.readings < 10
