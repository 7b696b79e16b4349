"""A cap on a loop's turns adds no states."""

import os
from contextlib import contextmanager, suppress
from fractions import Fraction
from random import Random
from unittest.mock import patch

import pytest

from boonbane import BoonbaneError, mechanic
from boonbane.solving.chains.turns import Turns
from tests.support.grammar import rule_of, written
from tests.support.solving_ways import (
    RAISES,
    TooManyRolls,
    assert_merges_as_rolled,
    rolled,
    run_cell,
    solved,
    solved_by,
)

RULES = int(os.environ.get("BOONBANE_FUZZ", "120"))


@contextmanager
def capping():
    """Merges all that it can, and lists the turns for which each capped loop was counted."""
    caps, ends = [], Turns.ends

    def noted(*given):
        caps.extend(filter(None, given[-1:]))
        return ends(*given)

    with solved_by("merging"), patch.object(Turns, "ends", noted):
        yield caps


@pytest.mark.parametrize(
    "loop",
    [
        "for n in range(1, 41):\n        TURN",
        "for n in range(1, most + 1):\n        TURN",
        "for n in range(1, MOST + 1):\n        TURN",
        "while n < 40:\n        n += 1\n        TURN",
        "while most > n:\n        n += 1\n        TURN",
        "while n != MOST:\n        n = n + 1\n        TURN",
        "while True:\n        n += 1\n        TURN\n        if n >= 40: break",
    ],
)
def test_the_turn_of_a_second_success_is_exact_up_to_the_cap(loop):
    turn = "hits += throw.roll('die', 'd20') == 20\n        if hits == 2: return n"
    source = f"""
MOST = 40
def rule(throw, most=40):
    n = hits = 0
    {loop.replace("TURN", turn)}
    return -hits
"""
    hit, miss = Fraction(1, 20), Fraction(19, 20)
    expected = {n: (n - 1) * hit**2 * miss ** (n - 2) for n in range(2, 41)}
    with capping() as caps:
        found = mechanic(run_cell(source)["rule"])().odds()
    assert found.distribution() == expected | {0: miss**40, -1: 40 * hit * miss**39}
    assert caps == [39]


def test_a_cap_that_is_far_beyond_any_real_chance_is_cut_off():
    rule = rule_of("for n in range(1, 1000000):\n  if throw.roll('die', 'd2') == 1:\n    return n")
    with capping() as caps:
        found = rule.odds()
    assert caps
    assert 0 < found.unresolved <= Fraction(1, 10**12)
    assert [found.chance(n) for n in range(1, 40)] == [Fraction(1, 2**n) for n in range(1, 40)]


def test_a_cap_that_is_only_a_little_beyond_any_real_chance_is_reached_exactly():
    rule = rule_of("for _ in range(80):\n  if throw.roll('die', 'd3') > 1:\n    return 1\nreturn 0")
    fewer_turns = patch("boonbane.solving.merging.counted_turns.DEEP", 0)
    with capping() as caps, fewer_turns, patch("boonbane.solving.chains.turns._EXACT_BITS", 0):
        assert rule.odds(tolerance=1e-20).chance(0) == Fraction(1, 3**80)
    assert caps


def test_the_last_turn_of_a_large_loop_is_exact_however_unlikely():
    rule = rule_of(
        "square = throw.roll('start', 'd2500')\nfor _ in range(40):\n"
        "  if throw.roll('die', 'd3') > 1:\n    return 0\nreturn square"
    )
    with capping() as caps:
        assert rule.odds().chance(1) == Fraction(1, 2500 * 3**40)
    assert caps


def test_a_cap_ends_a_stalemate():
    rule = rule_of(
        "sides = throw.roll('sides', 'd2')\nfor _ in range(50):\n"
        "  if throw.roll('die', f'd{sides}') == 2:\n    return 'win'\nreturn 'draw'"
    )
    with capping() as caps:
        assert rule.odds().chance(outcome="draw") == Fraction(1, 2) + Fraction(1, 2**51)
    assert caps


def test_a_turn_that_never_ends_is_not_ended_by_the_cap():
    rule = rule_of(
        "for _ in range(50):\n  sides = throw.roll('sides', 'd2')\n"
        "  while throw.roll('die', f'd{sides}') == 1:\n    pass\n  if sides == 2:\n    return 1"
    )
    with capping(), pytest.raises(BoonbaneError, match=r"may never end: 50(\.0+)?%"):
        rule.odds()


def test_a_count_goes_on_being_counted_beside_a_cap_that_is_near():
    rule = rule_of(
        "n = k = 0\nwhile k < 2:\n  n += 1\n  k += 1\n  if throw.roll('die', 'd2') == 1:\n"
        "    break\nreturn n"
    )
    with (
        solved_by("merging"),
        patch("boonbane.limits.estimates.TURNS_WORTH_COUNTING", 30),
        patch.object(Turns, "ends", autospec=True, side_effect=Turns.ends) as ends,
    ):
        assert rule.odds().distribution() == {1: Fraction(1, 2), 2: Fraction(1, 2)}
    assert ends.call_args.args[-1] is None


GRAMMAR = {
    "DIE": ["throw.roll('die', 'd2')"],
    "CAP": ["5", "6", "top", "top", "Top", "hp + 3", "5.5", "-1", "0"],
    "START": ["0", "0", "0", "0", "DIE", "True", "-2"],
    "COUNT": ["n += 1", "n += 1", "n = n + 2", "n += 1\nm -= 1"],
    "TEST": ["DIE == 1", "hp == 1", "hp == 1", "n == 4", "n > CAP", "m < -4", "0 < n", "n >= -5"],
    "STEP": [
        *["pass", "pass", "pass", "if TEST: STEP", "if TEST:\n  return repr((n, hp))"],
        *[
            "if TEST:\n  break",
            "if TEST:\n  continue",
            "hp = 3 - hp",
            "top -= hp == 1",
            "n -= hp % 2",
        ],
        *["if TEST:\n  n += 3\n  return n > 6", "m = [0, 1, 2, 3, 4, 5, 6][m + 1]"],
        "for _ in range(2):\n  if TEST:\n    return repr((n, m))",
    ],
    "BLOW": ["hp -= DIE - 1\nif hp <= 0:\n  break", "if DIE == hp:\n  return repr(n)"],
    "LOOP": [
        "while n < CAP:\n  COUNT\n  STEP\n  BLOW",
        "while hp and CAP >= n:\n  BLOW\n  COUNT\n  STEP\nelse:\n  m += n",
        "while True:\n  COUNT\n  if n >= CAP:\n    break\n  BLOW\n  STEP",
        "for n in range(CAP):\n  BLOW\n  STEP",
        "for n in range(START, CAP):\n  STEP\n  BLOW\nelse:\n  m = 9",
        "for _ in range(CAP):\n  BLOW\n  n += 1\n  STEP",
    ],
    "PLACE": [
        *["LOOP", "LOOP", "LOOP", "LOOP\nhp = 2\nLOOP", "top += DIE\nLOOP"],
        "try:\n  LOOP\nexcept IndexError:\n  n += 3\n  return n > 6",
    ],
    "RESULT": ["n", "n, m", "n, hp", "hp", "n + DIE"],
}
RULE = "hp, m, top = 2, 0, 6\nn = START\nPLACE\nreturn repr((RESULT))"


# Each would go wrong if its count were taken to be the same on every turn.
@pytest.mark.parametrize(
    "loop",
    [
        "for _ in range(5):\n  m = [1, 2, 3, 4, 5][m]\n  BLOW",
        "while n < top:\n  n += 1\n  top -= 1\n  BLOW",
        "while n < 6:\n  n += 1\n  BLOW\n  m += n == 4",
        "while n < 6:\n  n += 1\n  BLOW\n  m += n % 3",
        "while n < 6:\n  n += 1\n  BLOW\n  m = any(n > 3 for n in (m, 4))",
        "while n < 6:\n  n += 1\n  BLOW\n  m = (lambda: n > 3)()",
        "top += DIE\nwhile n < top:\n  n += 1\n  BLOW",
        "n += DIE\nwhile n < top:\n  n += 1\n  BLOW",
        "try:\n  while n < 6:\n    n += 1\n    hp = 1 // (DIE - 1)\n"
        "except ZeroDivisionError:\n  n += 3\n  hp = n > 6\n  n = 0",
        "n = 'kept'\nfor n in range(7, 6):\n  BLOW",
        "while n < 7:\n  n += 1\n  BLOW\n  if hp:\n    n += 3\n    m = n > 6\n    n -= 3",
        "while n < top:\n  n += 1\n  top = 9 - top\n  BLOW",
        "while n < 6:\n  n += 1\n  BLOW\n  m = max((9, 3), key=lambda top: n > top)",
        "def lower():\n  nonlocal top\n  top = 3\nwhile n < top:\n  n += 1\n  lower()\n  BLOW",
    ],
)
def test_a_count_keeps_whatever_shows(loop):
    body = f"hp, m, n, top = 2, 0, 0, 6\n{loop}\nreturn repr((n, m, hp))"
    assert_merges_as_rolled(rule_of(written(body, GRAMMAR, Random(1))), body)


def test_random_capped_loops_give_the_odds_of_really_rolling():
    capped = 0
    for seed in range(RULES):
        rule = rule_of(body := written(RULE, GRAMMAR, Random(seed)), "Top = 7")
        with suppress(TooManyRolls), capping() as caps:
            expected = rolled(lambda faces, rule=rule: rule.roll(faces=faces), 400)
            assert solved(rule.odds) == expected, body
            capped += bool(caps) and expected != RAISES
    assert capped > RULES / 8
