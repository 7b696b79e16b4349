"""A question's states are freed when it is answered, and do not wait for the collector."""

import gc

import pytest

from boonbane import mechanic, odds
from boonbane.distributions.weights import Weights


def step(throw, race):
    return race[0] + throw.roll("hare", "d3"), race[1] + throw.roll("tortoise", "d2")


def by_loop(throw):
    return throw.loop(step, (0, 0), until=lambda race: max(race) > 60)[0] > 60


def by_while(throw):
    race = 0, 0
    while max(race) <= 60:
        race = step(throw, race)
    return race[0] > 60


def tables_held():
    return sum(type(each) is Weights for each in gc.get_objects())


@pytest.mark.parametrize("race", [by_loop, by_while])
def test_a_race_of_a_thousand_states_leaves_few_tables(race):
    gc.collect()
    gc.disable()
    try:
        before = tables_held()
        odds(mechanic(race))
        assert tables_held() - before < 50
    finally:
        gc.enable()
