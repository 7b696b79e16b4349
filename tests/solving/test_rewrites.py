"""A list that a helper makes, or that is a dict's values, costs only what is read of it."""

import os
from contextlib import suppress
from fractions import Fraction
from math import comb
from random import Random
from unittest.mock import patch

import pytest

from boonbane import MechanicError, d, mechanic, odds
from boonbane.solving.merging.tables import Tables
from tests.support.grammar import rule_of, written
from tests.support.solving_ways import RAISES, TooManyRolls, rolled, run_cell, solved, solved_by

RULES = int(os.environ.get("BOONBANE_FUZZ", "150"))
POOLS = """
def pool(throw, dice, sides=6):
    return [throw.roll("die", f"d{sides}") for _ in range(dice)]

def exploding(throw, dice):
    rolls = []
    for _ in range(dice):
        face = throw.roll("die", "d6")
        rolls.append(face)
        if face == 6:
            rolls.append(throw.roll("extra", "d6"))
    return rolls
"""


def binomial(trials, chance):
    return {
        n: comb(trials, n) * chance**n * (1 - chance) ** (trials - n) for n in range(trials + 1)
    }


def assert_agrees(rule, why=None):
    with solved_by("merging") as merged:
        expected = rolled(lambda faces: rule.roll(faces=faces), 400)
        assert solved(rule.odds) == expected, why
    assert merged or expected == RAISES, why
    return expected


@pytest.mark.parametrize(
    "attack",
    [
        "hits = sum(face >= 3 for face in pool(throw, 40))\n"
        "wounds = sum([face >= 4 for face in pool(throw, dice=hits)])\n"
        "return wounds - pool(throw, wounds, 3).count(3)",
        "hits = [face for face in pool(throw, 40) if face >= 3]\n"
        "wounds = [face for face in pool(throw, len(hits)) if face >= 4]\n"
        "return sum(throw.roll('save', 'd6') < 5 for _ in wounds)",
        "hits = []\nfor _ in range(40):\n  if (face := throw.roll('hit', 'd6')) >= 3:\n"
        "    hits.append(face)\nwounds = []\nfor _ in hits:\n"
        "  wounds.append(throw.roll('wound', 'd6') >= 4)\n"
        "saves = pool(throw, sum(wounds))\nreturn len(saves) - saves.count(5) - saves.count(6)",
    ],
)
def test_forty_attacks_hit_and_wound_and_are_saved(attack):
    found = rule_of(attack, POOLS).odds(budget=10)
    assert found.distribution() == binomial(40, Fraction(2, 3) * Fraction(1, 2) * Fraction(2, 3))


def test_a_pool_may_botch_on_a_one_if_it_has_no_hit():
    rule = rule_of(
        "rolls = pool(throw, 25, 10)\nhits = [face for face in rolls if face >= 8]\n"
        "return -1 if not hits and 1 in rolls else len(hits)",
        POOLS,
    )
    botch = Fraction(7**25 - 6**25, 10**25)
    expected = binomial(25, Fraction(3, 10)) | {-1: botch, 0: Fraction(6, 10) ** 25}
    assert rule.odds(budget=5).distribution() == expected


@pytest.mark.parametrize(
    "body",
    [
        "rolls = throw.faces('pool', '40d10')\n"
        "return sum(it >= 7 for it in rolls) + rolls.count(10)",
        "dice = 40 @ d(10)\n"
        "return sum(1 + (it == 10) for it in throw.faces('pool', dice) if it > 6)",
        "def hits(dice):\n  rolls = throw.faces('pool', f'{dice}d10')\n"
        "  return len([it for it in rolls if it >= 7]) + rolls.count(10)\n"
        "return hits(15) + hits(25)",
        "def hits(dice):\n"
        "  return sum((it > 6) + (it > 9) for it in throw.faces('pool', f'{dice}d10'))\n"
        "return hits(40)",
    ],
)
def test_the_faces_of_a_large_pool_may_be_counted(body):
    found = rule_of(body, "from boonbane import d").odds(budget=5)
    assert found.distribution() == odds(40 @ d([0] * 6 + [1, 1, 1, 2])).distribution()


def test_the_faces_of_a_small_pool_are_listed_without_merging():
    with solved_by("default") as merged:
        found = rule_of("n = 4\nreturn sum(it > 3 for it in throw.faces('pool', f'{n}d6'))").odds()
    assert found.distribution() == binomial(4, Fraction(1, 2))
    assert not merged


def test_a_roll_goes_on_from_the_faces_of_a_large_pool():
    rule = rule_of(
        "hits = sum(it >= 5 for it in throw.faces('pool', '20d6'))\n"
        "if throw.choose('push', (False, True)):\n"
        "  hits += sum(it >= 5 for it in throw.faces('more', f'{20 - hits}d6'))\nreturn hits"
    )
    waiting = rule.roll(faces=[6, 5] + [1] * 18, wait=True)
    expected = {2 + n: chance for n, chance in binomial(18, Fraction(1, 3)).items()}
    assert waiting.leads_to(True).distribution() == expected


def test_a_helper_may_fill_its_list_by_hand():
    found = rule_of("return sum(exploding(throw, 20))", POOLS).odds(budget=5)
    assert found.distribution() == odds((20 @ d(6)).explode(limit=1)).distribution()


def test_a_helper_may_be_in_another_cell_or_module():
    rule = "def rule(throw):\n    return sum(sorted(pool(throw, 30, 10))[-2:])"
    for namespace in run_cell(POOLS), {"__name__": "other", "pool": run_cell(POOLS)["pool"]}:
        found = mechanic(run_cell(rule, namespace)["rule"])().odds(budget=5)
        assert found.distribution() == odds("30d10kh2").distribution()


def test_a_helper_of_another_module_keeps_its_own_globals():
    other = run_cell(
        "N = 3\ndef pool(throw):\n    return [throw.roll('x', 'd2') for _ in range(N)]"
    )
    source = "N = 1\ndef rule(throw):\n    return sum(pool(throw)) * N"
    assert_agrees(mechanic(run_cell(source, {"__name__": "it", "pool": other["pool"]})["rule"])())


def test_a_fault_in_a_helper_names_the_helpers_line():
    helper = "def pool(throw):\n    return [1 // (throw.roll('x', 'd2') - 1) for _ in range(3)]"
    with solved_by("merging"), pytest.raises(MechanicError, match=r"line 2\b"):
        rule_of("return sum(pool(throw))", helper).odds()


@pytest.mark.parametrize(
    "scores",
    [
        "scores = {name: throw.roll(name, '4d6kh3') for name in ABILITIES}",
        "scores = {}\nfor name in ('a', 'b', 'c', 'd', 'e', 'f'):\n"
        "  scores[name] = throw.roll(name, '4d6kh3')",
    ],
)
def test_six_scores_may_be_kept_by_ability(scores):
    rule = rule_of(
        f"{scores}\nreturn sum((score - 10) // 2 for score in scores.values())",
        "ABILITIES = ['STR', 'DEX', 'CON', 'INT', 'WIS', 'CHA']",
    )
    expected = odds("+".join(["floor((4d6kh3-10)/2)"] * 6))
    assert rule.odds(budget=5).distribution() == expected.distribution()


def test_dice_that_are_added_up_within_a_loop_are_solved_once_for_all_its_states():
    def tables_for(damage):
        rule = rule_of(
            f"a = b = 40\nwhile a > 0 and b > 0:\n  a -= {damage}\n  b -= {damage}\nreturn a > b"
        )
        with solved_by("merging"), patch.object(Tables, "of", autospec=True, side_effect=Tables.of):
            return rule.odds().distribution(), Tables.of.call_count

    expected, few = tables_for("throw.roll('damage', '3d4')")
    found, looked_up = tables_for("sum(throw.roll('damage', 'd4') for _ in range(3))")
    assert found == expected
    assert looked_up < 2 * few


HELPERS = """
N, SHARED, Twice, Keys = 2, [1], ("a", "a"), ("a", "b")

def plain(throw, n=2):
    return [throw.roll("die", "d2") for _ in range(n)]

def filled(throw, n, *, least=1):
    rolls = [least]
    while n > 0:
        n -= 1
        face = throw.roll("die", "d2")
        rolls.append(max(face, least))
    return rolls

def by_global(throw, n):
    return [throw.roll("die", "d2") + n for rolls in range(N)]

def stale(throw, n):
    if n > 1:
        bonus = 1
    return [throw.roll("die", "d2") + bonus]

def late(throw, n):
    later = (n for _ in "a")
    n += throw.roll("die", "d2")
    return [next(later), n]

def kept(throw, n, box=[0]):
    return [throw.roll("die", "d2"), box[0], n]

def swapped(throw, n):
    rolls = []
    rolls.append(throw.roll("die", "d2"))
    if n > 1:
        rolls = SHARED
    return rolls

def early(throw, n):
    if n == 1:
        return (5, 5)
    return [throw.roll("die", "d2") / n]
"""
GRAMMAR = {
    "DIE": ["throw.roll('die', 'd2')"],
    "ARG": ["1", "2", "n", "n", "DIE", "n - 1", "(n := n + 1) % 3"],
    "HELPER": [
        "plain",
        "plain",
        "filled",
        "by_global",
        "stale",
        "late",
        "kept",
        "swapped",
        "early",
    ],
    "POOL": ["'2d2'", "'2d2'", "f'{n}d2'", "'2d2kh1'", "'2d3'", "('d2', 'd2')", "'d2+d2'"],
    "MADE": [
        *["throw.faces('pool', POOL)"] * 3,
        *["HELPER(throw, ARG)", "HELPER(throw, ARG)", "HELPER(n=ARG, throw=throw)", "plain(throw)"],
        *["filled(throw, least=ARG, n=ARG)", "[DIE for _ in range(ARG)]", "plain(throw, *[ARG])"],
        *["[face for face in MADE if face > 1]", "[n for n in plain(throw, n)]"],
    ],
    "ONCE": [
        *["sum(MADE)", "len(MADE)", "max(MADE)", "MADE.count(ARG)", "sum(sorted(MADE)[-1:])"],
        *[
            "sum(face >= n for face in MADE)",
            "sum(DIE * n for _ in range(ARG))",
            "min(MADE, default=n)",
        ],
        *["any(DIE == n for _ in range(2))", "sum(DIE + face for _ in range(n - 1))"],
        *["sum(DIE > n for n in MADE)", "max((DIE for _ in 'ab'), key=lambda it: it % 2 * n)"],
    ],
    "READ": [
        *["sum(rolls)", "len(rolls)", "len(rolls)", "(not rolls)", "rolls.count(2)", "rolls[0]"],
        *["rolls[-1]", "sum(1e16 * (face - 2) + 1 for face in rolls)", "(2 in rolls)"],
        *["sum(DIE for _ in rolls)", "sum(face for face in rolls)", "(lambda: len(rolls))()"],
    ],
    "NAMES": ["Keys", "Keys", "Twice", "range(2)", "(1, True)", "['a', 'b']", "('a', 'a')"],
    "SCORES": [
        "scores = {key: DIE for key in NAMES}",
        "scores = {}\nfor key in NAMES:\n  scores[key] = DIE",
        "scores = {}\nfor key in NAMES:\n  key = 1\n  scores[key] = DIE",
        "scores = {}\nfor key in NAMES:\n  scores[key] = DIE + len(scores)",
        "scores = {n: DIE for key in NAMES}",
    ],
    "VALUES": [
        *["sum(scores.values())", "max(it for it in scores.values())", "len(scores)"],
        *["scores.values().count(1)", "(lambda scores: sum(scores.values()))({0: 9})"],
    ],
    "STEP": [
        *["total += ONCE", "total += ONCE", "rolls = MADE\ntotal += READ", "n = 1 + ONCE % 2"],
        *["rolls = MADE\nif READ:\n  total += READ", "SCORES\ntotal += VALUES + VALUES"],
        *["for _ in range(2):\n  STEP", "for n in (2, 1):\n  STEP", "N = face = DIE"],
        "rolls = MADE\nfor _ in rolls:\n  total += DIE",
        "rolls = [1]\nfor _ in rolls:\n  if len(rolls) < 3 and DIE == 1:\n    rolls.append(0)\n"
        "total += len(rolls)",
        "try:\n  STEP\nexcept (NameError, ValueError, IndexError, AttributeError):\n  total = -1",
    ],
}


# Each of these looks much like one that can be rewritten.
@pytest.mark.parametrize(
    "steps",
    [
        "rolls = late(throw, 1)\ntotal = sum(rolls)",
        "for n in (2, 1):\n  rolls = stale(throw, n)\n  total += sum(rolls)",
        "N = 3\nrolls = by_global(throw, N)\ntotal = sum(rolls)",
        "if n > 2:\n  face = 1\nfor n in (0, 0):\n  total += sum(DIE + face for _ in range(n))",
        "scores = {key: DIE for key in Twice}\ntotal = sum(scores.values())",
        "scores = {key: DIE for key in Keys}\n"
        "total = (lambda scores: sum(scores.values()))({0: 9}) + sum(scores.values())",
    ],
)
def test_a_rewrite_keeps_whatever_shows(steps):
    body = written(f"n, total = 2, 0\n{steps}\nreturn total", GRAMMAR, Random(0))
    assert_agrees(rule_of(body, HELPERS))


def test_random_uses_of_helpers_give_the_odds_of_really_rolling():
    outcomes = []
    for seed in range(RULES):
        body = written(
            "n, total = 2, 0\nSTEP\nSTEP\nreturn repr((n, total))", GRAMMAR, Random(seed)
        )
        with suppress(TooManyRolls, SyntaxError):
            expected = assert_agrees(rule_of(body, HELPERS), body)
            outcomes.append(0 if expected == RAISES else len(expected))
    assert sum(count > 1 for count in outcomes) > RULES / 4
