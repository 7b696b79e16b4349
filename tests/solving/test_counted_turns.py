"""A count of a loop's turns adds no states, and a total that is never read costs nothing."""

import os
from contextlib import suppress
from fractions import Fraction
from random import Random
from unittest.mock import patch

import pytest

from boonbane import BoonbaneError, LimitError, mechanic
from boonbane.solving.merging import compiled
from tests.support.counted_turns import assert_bounds, counting, standing_after
from tests.support.grammar import rule_of, written
from tests.support.solving_ways import (
    RAISES,
    TooManyRolls,
    assert_merges_as_rolled,
    rolled,
    solved,
    solved_by,
)

RULES = int(os.environ.get("BOONBANE_FUZZ", "120"))


def test_the_length_of_a_duel():
    @mechanic
    def duel(throw):
        hero, foe, rounds = 30, 35, 0
        while True:
            rounds += 1
            if throw.roll("hero", "d20") > 5:
                foe -= throw.roll("sword", "d8")
            if foe <= 0:
                return rounds
            if throw.roll("foe", "d20") > 10:
                hero -= throw.roll("axe", "d12")
            if hero <= 0:
                return -rounds

    foe = standing_after(35, Fraction(3, 4), 8, 60)
    hero = standing_after(30, Fraction(1, 2), 12, 60)
    wins = {n: (foe[n - 1] - foe[n]) * hero[n - 1] for n in range(1, 60)}
    losses = {-n: (hero[n - 1] - hero[n]) * foe[n] for n in range(1, 60)}
    with counting() as counted:
        assert_bounds(duel().odds(), wins | losses)
    assert counted.call_count == 1


def test_two_loops_may_share_a_count():
    rule = rule_of(
        "days = 0\nwhile throw.roll('search', 'd4') > 1:\n  days += 2\n"
        "while throw.roll('return', 'd4') > 1:\n  days = days + 2\nreturn days"
    )
    expected = {2 * n: (n + 1) * Fraction(3, 4) ** n / 16 for n in range(200)}
    with counting() as counted:
        assert_bounds(rule.odds(), expected)
    assert counted.call_count == 2


def test_counts_may_start_far_apart():
    rule = rule_of(
        "n = 10 ** (3 * throw.roll('start', 'd3'))\n"
        "while throw.roll('die', 'd2') > 1:\n  n += 1\nreturn n"
    )
    expected = {1000**k + n: Fraction(1, 6 * 2**n) for k in (1, 2, 3) for n in range(60)}
    with counting() as counted:
        assert_bounds(rule.odds(), expected)
    assert counted.call_count == 1


def test_a_loop_with_a_last_turn_is_not_cut_off():
    rule = rule_of(
        "hp, turns = 200, 0\nwhile hp > 0:\n  hp -= throw.roll('die', 'd2')\n  turns += 1\n"
        "return turns"
    )
    with counting() as counted:
        found = rule.odds()
    assert counted.called
    assert found.method == "exact"
    # Either one of the first 198 dice is a 2 and the last is anything, or only the last is a 2.
    assert found.chance(199) == Fraction(2 * 198 + 1, 2**199)


def test_a_turn_may_have_a_loop_of_its_own():
    rule = rule_of(
        "games = 0\nwhile True:\n  games += 1\n  point = throw.roll('come out', '2d6')\n"
        "  if point in (2, 3, 12):\n    return games\n  while point not in (7, 11):\n"
        "    total = throw.roll('again', '2d6')\n    if total == 7:\n      return games\n"
        "    if total == point:\n      break"
    )
    wins = Fraction(244, 495)  # The shooter's chance at craps.
    with counting() as counted:
        found = rule.odds()
    assert counted.called
    assert [found.chance(n + 1) for n in range(30)] == [wins**n * (1 - wins) for n in range(30)]


def test_a_rare_count_within_a_slow_cycle_is_cut_off():
    rule = rule_of(
        "level = square = 0\nwhile throw.roll('stop', 'd20') > 1:\n"
        "  square = (square + throw.roll('move', 'd3')) % 5\n"
        "  level += square >= 0 and throw.roll('luck', 'd100') == 100\nreturn level"
    )
    # Before it stops there are 19 chances of a level, at 1 in 100, for each chance of stopping.
    rises = Fraction(19, 119)
    assert_bounds(rule.odds(budget=10), {n: rises**n * (1 - rises) for n in range(20)})


def test_a_count_that_passes_many_short_cycles_is_cut_off():
    rule = rule_of(
        "for _ in range(2):\n  n, hp = 0, 3\n  while hp:\n    n += 1\n"
        "    hp -= throw.roll('die', 'd2') - 1\n    while throw.roll('stall', 'd2') == 1:\n"
        "      pass\nreturn n"
    )
    expected = {n: Fraction((n - 1) * (n - 2) // 2, 2**n) for n in range(3, 60)}
    assert_bounds(rule.odds(budget=10), expected)


def test_long_weights_are_rounded_down():
    rule = rule_of(
        "for tries in count(1):\n  if throw.roll('die', 'd7') == 7:\n    return tries",
        "from itertools import count",
    )
    expected = {n: Fraction(6, 7) ** (n - 1) / 7 for n in range(1, 250)}
    with counting() as counted, patch("boonbane.solving.chains.turns._EXACT_BITS", 0):
        assert_bounds(found := rule.odds(), expected)
    assert counted.called
    assert found.chance(10) == expected[10]
    assert 0 < found.chance(150) < expected[150]


def test_a_mean_that_only_late_turns_unsettle_gets_its_caution():
    rule = rule_of(
        "n = 0\nwhile throw.roll('die', 'd1000') == 1:\n  n += 1\nreturn 1 if n < 10 else 10000**n"
    )
    with counting() as counted:
        assert "have not settled" in rule.odds().cautions[0]
    assert counted.called


def test_a_counted_loop_that_can_get_stuck_says_how_often():
    rule = rule_of(
        "sides, n = throw.roll('sides', 'd4'), 0\n"
        "while throw.roll('die', f'd{sides}') == 1:\n  n += 1\nreturn n"
    )
    with counting(), pytest.raises(BoonbaneError, match=r"may never end: 25(\.0+)?%"):
        rule.odds()


def test_a_counted_loop_that_only_its_cut_off_dice_leave_is_refused():
    rule = rule_of("n = 0\nwhile throw.roll('die', 'd6!') > 0:\n  n += 1\nreturn n")
    fewer_steps = patch("boonbane.solving.chains.turns.MAX_STEPS", 100)
    with counting(), fewer_steps, pytest.raises(LimitError, match="may never end"):
        rule.odds()


def test_a_count_may_be_given_a_fraction_on_the_way_out():
    rule = rule_of(
        "hp, n = 3, 0\nwhile hp > 0:\n  n += 1\n  hp -= throw.roll('die', 'd2')\n"
        "else:\n  n += 0.5\nreturn n"
    )
    with solved_by("merging"):
        assert rule.odds().distribution() == {2.5: Fraction(3, 4), 3.5: Fraction(1, 4)}


HELPERS = """
from itertools import count
def again(throw, depth):
    turns = 0
    while depth > 0:
        turns += 1
        depth -= 1
        if throw.roll('deeper', 'd2') == 1:
            return turns + again(throw, depth)
    return turns

class Odd:
    def __radd__(self, total):
        return 1 // (total - 1)
"""
GRAMMAR = {
    "DIE": ["throw.roll('die', 'd2')"],
    "START": ["0", "0", "0", "DIE", "3 * DIE", "True", "0.5", "-7"],
    "COUNT": ["n += 1", "n += 1", "n = n + 2", "n -= 1", "n += 1\nm += 3", "n += 0"],
    "TEST": ["DIE == 1", "hp == 2", "hp % 2", "hp <= 1", "n > 1"],
    "STEP": [
        *["pass", "pass", "if TEST: STEP", "if TEST:\n  return repr((n, hp))", "COUNT"],
        *["if TEST:\n  break", "if TEST:\n  hp -= 1\n  continue", "m += DIE", "m += hp", "n = 1"],
        "if TEST:\n  m = n + DIE\n  break",
        "for _ in range(2):\n  if TEST:\n    return repr((n, m))",
        "for _ in range(2):\n  hp -= DIE - 1",
        "try:\n  hp -= 1 // (DIE - 1)\nexcept ZeroDivisionError:\n  STEP",
        "lazy = iter([DIE])\nhp -= DIE - 1\nm += next(lazy)",
        "m += again(throw, 2)",
        *["m += 'a' if hp == 1 else 1", "m += Odd() if hp == 1 else 1", "m -= DIE / 2"],
    ],
    "LOOP": [
        "while hp > 0:\n  STEP\n  COUNT\n  hp -= DIE\n  STEP",
        "while hp > 0:\n  COUNT\n  hp -= DIE\n  STEP\nelse:\n  m += n",
        "while True:\n  COUNT\n  hp -= DIE\n  if hp <= 0:\n    break\n  STEP",
        "while (hp := hp - DIE) > 0:\n  COUNT\n  STEP",
        "for n in count(2):\n  hp -= DIE\n  if hp <= 0:\n    break\n  STEP",
    ],
    "PLACE": [
        *["LOOP", "LOOP", "LOOP\nhp += 3\nLOOP", "if DIE == 1:\n  LOOP\nelse:\n  LOOP"],
        *["for _ in range(2):\n  LOOP\n  hp = 2", "try:\n  LOOP\nexcept TypeError:\n  hp = n"],
    ],
    "RESULT": ["n", "n", "n, m", "n, hp", "hp", "m", "n > 2", "n + DIE"],
}
RULE = "hp, m = 3, 0\nn = START\nPLACE\nreturn repr((RESULT))"


# In each of these a step reads the count, or adds to it, in a way that is easily missed.
@pytest.mark.parametrize(
    "loop",
    [
        "while hp > 0:\n  n += 1\n  hp -= DIE\n  if hp == 2:\n    n += 1",
        "hp += DIE\nwhile hp > 0:\n  n += 1\n  hp -= DIE\n  if hp == 4:\n    n -= 1",
        "while hp > 0:\n  n += 1\n  hp -= DIE\n  lazy = iter([hp])\nn *= 3\nn += DIE + next(lazy)",
    ],
)
def test_a_count_keeps_whatever_shows(loop):
    rule = rule_of(written(f"hp, n = 3, 5\n{loop}\nreturn n", GRAMMAR, Random(0)))
    assert_merges_as_rolled(rule)


def test_a_count_may_be_read_by_the_first_draw_after_its_loop():
    rule = rule_of(
        "n = 0\nwhile True:\n  n += 1\n  if throw.roll('stop', 'd2') == 1:\n    break\n"
        "  throw.roll('other', 'd2')\nn *= 2 * throw.roll('sign', 'd2') - 3\nreturn n"
    )
    with counting() as counted:
        assert_bounds(rule.odds(), {n: Fraction(1, 2 ** (abs(n) + 1)) for n in (-9, -2, 1, 7)})
    assert counted.called


def test_a_counted_loop_may_call_its_own_function():
    rule = rule_of(
        "return climb(throw)",
        "def climb(throw):\n  n = 0\n  while throw.roll('on', 'd4') == 1:\n    n += 1\n"
        "    if throw.roll('again', 'd100') == 1:\n      return climb(throw)\n  return n",
    )
    # Only the last climb counts, in which each step went on and did not start again.
    goes_on = Fraction(1, 4) * Fraction(99, 100)
    with solved_by("merging"):
        assert_bounds(rule.odds(), {n: goes_on**n * (1 - goes_on) for n in range(15)})


def test_random_loops_give_the_odds_of_really_rolling():
    counted_rules = 0
    for seed in range(RULES):
        rule = rule_of(body := written(RULE, GRAMMAR, Random(seed)), HELPERS)
        with suppress(TooManyRolls), counting() as counted:
            expected = rolled(lambda faces, rule=rule: rule.roll(faces=faces), 400)
            assert solved(rule.odds) == expected, body
            counted_rules += counted.called and expected != RAISES
    assert counted_rules > RULES / 6


def test_random_endless_loops_give_what_they_do_with_their_counts_in_their_states():
    # A blow may now miss, and rules that then count two things at once are slow.
    forms = {name: [it.replace("hp -= DIE\n", "hp -= DIE - 1\n") for it in GRAMMAR[name]]
             for name in GRAMMAR}  # fmt: skip
    forms["STEP"] = [it for it in forms["STEP"] if "m" not in it and "n >" not in it]
    forms["TEST"], forms["START"] = ["DIE == 1", "hp == 2"], ["0", "3 * DIE"]
    forms["COUNT"], forms["RESULT"] = ["n += 1", "n -= 2"], ["n", "n, hp"]
    forms["STEP"][forms["STEP"].index("COUNT")] = "while DIE == 1:\n  pass"
    bounded = 0
    for seed in range(RULES // 6):
        rule = rule_of(body := written(RULE, forms, Random(seed)), HELPERS)
        with counting() as counted:
            found = rule.odds()
        with solved_by("merging"), patch.object(compiled, "counted_loops", lambda *_: ()):
            plain = rule.odds()
        ours, theirs = found.distribution(), plain.distribution()
        for value in ours.keys() | theirs.keys():
            gap = ours.get(value, 0) - theirs.get(value, 0)
            assert -found.unresolved <= gap <= plain.unresolved, body
        bounded += counted.called and found.method == "bounded"
    assert bounded > RULES / 24


@pytest.mark.parametrize(
    ("start", "note"),
    [
        ("turns = 0", "turns += 1"),
        ("log = ''", "log += f'rolled {face}. '"),
        ("dealt = missed = 0", "dealt = dealt + face / 2\n  missed -= face == 1"),
    ],
)
def test_a_total_that_is_never_read_leaves_a_loop_exact(start, note):
    rule = rule_of(
        f"{start}\nhp = 20\nwhile hp > 0:\n  face = throw.roll('die', 'd3')\n  {note}\n"
        "  hp -= face - 1\nreturn hp"
    )
    # Each blow that lands takes 1 or 2, so exactly 0 is reached with a chance of 2/3 + (-1/2)ⁿ/3.
    assert rule.odds(budget=5).method == "exact"
    assert rule.odds(budget=5).chance(0) == Fraction(2, 3) + Fraction(1, 3 * 2**20)


def test_a_bare_except_does_not_hide_that_a_total_is_needed():
    rule = rule_of(
        "m = 0\nfor _ in range(2):\n  m += throw.roll('die', 'd2') - 1\n"
        "try:\n  m += Odd()\nexcept:\n  return 'caught'\nreturn 'added'",
        HELPERS,
    )
    with solved_by("merging"):
        assert rule.odds().distribution()["caught"] == Fraction(1, 2)


def test_a_bare_except_does_not_hide_that_a_loop_has_replaced_its_keys():
    rule = rule_of(
        "hp, n = {'a': 1, 'b': 2}, 0\ntry:\n  for name in hp:\n    n += throw.roll('die', 'd2')\n"
        "    if name == 'a':\n      hp['c'] = hp.pop('b')\nexcept:\n  n = -1\nreturn n"
    )
    assert_merges_as_rolled(rule)
