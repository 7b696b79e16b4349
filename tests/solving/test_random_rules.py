"""Merging, replay and the real roller agree on random rules. BOONBANE_FUZZ sets how many."""

import os
import sys
import warnings
from collections import Counter
from functools import partial

import pytest

from boonbane import MechanicError, mechanic
from boonbane.rolling.traced_dice import TooFewFaces
from tests.support.agreement import every_roll_at_best
from tests.support.random_rules import PRELUDE, random_source
from tests.support.solving_ways import (
    RAISES,
    WAYS,
    TooManyRolls,
    rolled,
    run_cell,
    solved,
    solved_by,
)

RULES = int(os.environ.get("BOONBANE_FUZZ", "98"))
MOST_ROLLS = 250


def by_what_was_seen(choice):
    return choice.options[(choice.seen.get("x", 0) + choice.seen.get("z", 0)) % len(choice.options)]


def by_the_variables(choice):
    state = choice.state
    number = getattr(state, "a", 0) + sum(getattr(state, "xs", ())[:1])
    return choice.options[number % len(choice.options)]


def answering(choose, bound, **terms):
    roll = bound.roll_rounds if terms else bound.roll
    expected = rolled(lambda faces: roll(faces=faces, choose=choose, **terms), MOST_ROLLS)
    return expected, partial(bound.odds, choose=choose, **terms)


def with_lists(bound):
    return answering({"pick": [2, 1]}, bound)


def over_rounds(bound):
    return answering(None, bound, rounds=2)


def at_best(bound):
    class Counted:
        rolls = 0

        def roll(self, **options):
            self.rolls += 1
            if self.rolls > 2 * MOST_ROLLS:
                raise TooManyRolls
            return bound.roll(**options)

    try:
        _, chances = every_roll_at_best(Counted(), lambda outcome: outcome["score"], True, None)
        expected = {frozenset(outcome): p for outcome, p in chances.items()}
    except MechanicError:
        expected = RAISES
    return expected, partial(bound.odds, best="score")


def from_a_waiting_roll(bound):
    faces = ()
    try:
        for _ in range(MOST_ROLLS):
            try:
                roll = bound.roll(faces=faces, wait=True)
                break
            except TooFewFaces as wanted:
                faces += (wanted.die.faces[len(faces) % wanted.die.sides],)
        else:
            raise TooManyRolls
    except MechanicError:
        return answering(None, bound)
    if roll.pending is None:
        return answering(None, bound)
    option = roll.pending.options[-1]
    onward = partial(bound.roll, choices=[option], wait=False)
    return rolled(lambda faces: onward(faces=faces), MOST_ROLLS, faces), partial(
        roll.leads_to, option
    )


QUESTIONS = {
    "defaults": partial(answering, None),
    "rounds": over_rounds,
    "lists": with_lists,
    "seen": partial(answering, by_what_was_seen),
    "variables": partial(answering, by_the_variables),
    "best": at_best,
    "waiting": from_a_waiting_roll,
}
WITH_CHOICES = "lists", "seen", "variables", "best", "waiting"


def rule_for(question, seed):
    """The first of this seed's rules that Python accepts and that suits the question."""
    for attempt in range(1000):
        source = random_source(f"{seed} {attempt}", secrets=question not in ("best", "waiting"))
        own = source.removeprefix(PRELUDE)
        if question in WITH_CHOICES and '"pick"' not in own.partition(", start")[2]:
            continue
        # This release crashes on reading f_locals where a comprehension hides a closure's variable.
        if sys.version_info[:3] == (3, 13, 0) and "* a for a in" in own:
            continue
        try:
            with warnings.catch_warnings(action="ignore"):
                return own, run_cell(source)["rule"]
        except SyntaxError:
            continue
    raise AssertionError("The grammar gives no such rule.")


def check(question, seed):
    """Says what came of the rule, once every way has agreed on it."""
    source, rule = rule_for(question, seed)
    carry = ["start"] if question == "rounds" else []
    bound = mechanic(rule, carried=carry, choices={"pick": "", "foe": ""})()
    try:
        expected, odds = QUESTIONS[question](bound)
    except TooManyRolls:
        return "too large"
    merges = {}
    for way in WAYS:
        with solved_by(way) as merges[way]:
            assert solved(odds) == expected, f"{way}, {question}, seed {seed}:\n{source}"
    assert not merges["replay"]
    if expected == RAISES:
        return "raises"
    if not merges["merging"]:
        return "replayed"
    return "merged" if len(expected) > 1 else "merged, with one outcome"


def check_a_small_one(question, seed):
    """Many rules have too many rolls to list, above all over two rounds, so a seed has a few."""
    results = (check(question, seed + RULES * spare) for spare in range(3))
    return next((result for result in results if result != "too large"), "too large")


@pytest.mark.parametrize("question", QUESTIONS)
def test_every_way_gives_the_odds_of_really_rolling(question):
    seeds = range(list(QUESTIONS).index(question), RULES, len(QUESTIONS))
    results = Counter(check_a_small_one(question, seed) for seed in seeds)
    assert results["merged"] >= len(seeds) // 10, results
    assert results["merged"] + results["merged, with one outcome"] >= len(seeds) / 3, results
