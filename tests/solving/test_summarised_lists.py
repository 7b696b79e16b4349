"""A growing list costs only what is read of it. A set's order costs nothing."""

import os
from contextlib import suppress
from fractions import Fraction
from math import comb
from random import Random

import pytest

from boonbane import LimitError, d, mechanic, odds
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

RULES = int(os.environ.get("BOONBANE_FUZZ", "80"))


@pytest.mark.parametrize(
    "note", ['log.append(f"rolled {face}")', "log += [turn, face]", "log.extend((face,))"]
)
def test_a_log_of_sixty_dice_costs_nothing(note):
    rule = rule_of(
        "log: list[str] = []\nsixes = 0\nfor turn in range(60):\n"
        f"    face = throw.roll('die', 'd6')\n    {note}\n    sixes += face == 6\nreturn sixes"
    )
    expected = {n: Fraction(comb(60, n) * 5 ** (60 - n), 6**60) for n in range(61)}
    assert rule.odds(budget=5).distribution() == expected


def test_a_list_of_rolls_may_count_the_turns():
    @mechanic
    def turns(throw):
        moves, square = [], 0
        while square < 60:
            step = throw.roll("move", "d2")
            moves.append(step)
            square += step
        return len(moves) if moves else -1

    # The chance of being short of square 60 after n moves, of which k were twos.
    short = [sum(Fraction(comb(n, k), 2**n) for k in range(60 - n)) for n in range(60)]
    assert turns().odds(budget=5).mean() == sum(short)


def test_a_set_may_shrink_until_it_is_empty():
    @mechanic
    def collected(throw):
        missing, turns = {7, 15, 23, 31, 39, 47}, 0
        while missing and turns < 30:
            missing.discard(8 * throw.roll("die", "d6") - 1)
            turns += 1
        return not missing

    expected = sum((-1) ** k * comb(6, k) * Fraction(6 - k, 6) ** 30 for k in range(7))
    assert collected().odds(budget=5).mean() == expected


def test_a_streak_costs_only_its_last_flips():
    @mechanic
    def streak(throw, heads: int = 4):
        flips = []
        for _ in range(60):
            flips.append(throw.roll("coin", "d2"))
            if flips[-heads:] == [2] * heads:
                return True
        return False

    # The sequences with no four heads in a row are counted by the tetranacci numbers.
    without = [1, 2, 4, 8]
    while len(without) <= 60:
        without.append(sum(without[-4:]))
    assert streak().odds(budget=5).mean() == 1 - Fraction(without[60], 2**60)


def test_a_list_may_be_read_at_its_end_and_counted():
    @mechanic
    def until_a_repeat(throw):
        rolls = [throw.roll("die", "d6")]
        while len(rolls) < 40:
            rolls.append(throw.roll("die", "d6"))
            if rolls[-1] == rolls[-2]:
                break
        return len(rolls)

    expected = {n: Fraction(5, 6) ** (n - 2) / 6 for n in range(2, 40)}
    assert until_a_repeat().odds(budget=5).distribution() == expected | {40: Fraction(5, 6) ** 38}


@pytest.mark.parametrize(
    "result",
    [
        *["log[-1]", "log[-3]", "log[-5]", "log[-6]", "log[-3:]", "log[-3:-1]", "log[-1:-3]"],
        *["log[-2:], len(log), not log", "log[-1], log[0]", "log[-1], log[:-1]", "log[-2:4]"],
        *["log[-1::-1]", "log[-0]", "log[-0:]", "log[-True:]", "log[-1], sum(log)"],
        *["log[-two:]", "log[-none:]", "log[-less:]", "log[-2:-less]", "log[-grown:]"],
        *["log[-TWO:]", "[log[-two] for two in (1, 4)]"],
    ],
)
def test_a_list_keeps_as_much_of_its_end_as_is_read(result):
    source = f"""
TWO = 2
def rule(throw, two=2, none=0, less=-1, grown=1):
    log = [7]
    for _ in range(2):
        log.append(throw.roll("die", "d2"))
        log += [throw.roll("die", "d2") + 2 * len(log)]
        grown += 1
    return repr(({result}))
"""
    rule = mechanic(run_cell(source)["rule"])()
    merged = assert_merges_as_rolled(rule)
    assert merged or result == "log[-6]"


def test_a_list_that_is_only_added_up_costs_its_total():
    filled = rule_of("rolls = [throw.roll('die', 'd20') for _ in range(30)]\nreturn sum(rolls)")
    assert filled.odds(budget=5).distribution() == odds("30d20").distribution()
    grown = rule_of(
        "rolls = []\nwhile sum(rolls) < 60:\n"
        "    rolls.append(throw.roll('die', 'd6'))\nreturn len(rolls)"
    )
    # Each further die is rolled only if those before it fell short.
    short = [odds(f"{n}d6").chance("total<60") for n in range(1, 60)]
    assert grown.odds(budget=5).mean() == 1 + sum(short)


def test_a_list_may_be_asked_only_for_its_extremes():
    rule = rule_of(
        "rolls = [throw.roll('die', 'd12') for _ in range(30)]\nreturn max(rolls) - min(rolls)"
    )
    spans_all = (12**30 - 2 * 11**30 + 10**30) / Fraction(12**30)
    assert rule.odds(budget=5).chance(11) == spans_all


def test_a_list_may_be_asked_only_which_faces_it_has():
    rule = rule_of(
        "rolls = []\nwhile len(set(rolls)) < 6 and len(rolls) < 25:\n"
        "    rolls.append(throw.roll('die', 'd6'))\nreturn all([1 in rolls, len(set(rolls)) == 6])"
    )
    expected = sum((-1) ** k * comb(6, k) * Fraction(6 - k, 6) ** 25 for k in range(7))
    assert rule.odds(budget=10).mean() == expected


def test_a_pool_may_be_counted_after_it_is_rolled():
    @mechanic
    def successes(throw, target: int = 8):
        rolls = [throw.roll("die", "d10") for _ in range(40)]
        hits = sum(1 for face in rolls if face >= target)
        return hits + rolls.count(10) - len([face for face in rolls if face == 1])

    expected = odds(40 @ d([-1, 0, 0, 0, 0, 0, 0, 1, 1, 2]))
    assert successes().odds(budget=5).distribution() == expected.distribution()


def test_a_pool_may_be_asked_whether_any_or_all_of_its_dice_pass():
    rule = rule_of(
        "log = [throw.roll('die', 'd10') for _ in range(30)]\n"
        "return any(face == 10 for face in log) and all(face > 1 for face in log)"
    )
    assert rule.odds(budget=5).chance(True) == Fraction(9**30 - 8**30, 10**30)


@pytest.mark.parametrize(
    "filling",
    [
        "log = []\nfor sides in pools:\n    for _ in range(20):\n        log.append(DIE)",
        "log = [DIE for sides in pools for _ in range(20)]",
    ],
)
def test_a_list_may_be_filled_from_several_pools(filling):
    filling = filling.replace("DIE", "throw.roll('die', f'd{sides}')")
    rule = rule_of(
        f"pools = 6, 8\n{filling}\nhits = [it for it in log if it > 4]\nreturn len(hits)"
    )
    assert rule.odds(budget=5).mean() == Fraction(20, 3) + 10


def test_a_target_that_is_a_list_may_change_before_the_count():
    source = """
def hits(throw, wanted):
    rolls = [throw.roll("die", "d3") for _ in range(3)]
    wanted.append(3)
    return sum(face in wanted for face in rolls)

def rule(throw):
    return hits(throw, [1])
"""
    with solved_by("merging"):
        assert mechanic(run_cell(source)["rule"])().odds().mean() == 2


def test_a_global_target_may_change_for_a_moment():
    source = """
TARGET = 3

def aim_at(number):
    global TARGET
    TARGET = number

def rule(throw):
    rolls = [throw.roll("die", "d3") for _ in range(3)]
    aim_at(2)
    hits = sum(face >= TARGET for face in rolls)
    aim_at(3)
    return hits
"""
    with solved_by("merging"):
        assert mechanic(run_cell(source)["rule"])().odds().mean() == 2


def test_the_faces_that_count_may_be_a_global():
    source = """
HITS = {5, 6}

def rule(throw):
    rolls = [throw.roll("die", "d6") for _ in range(60)]
    return sum(face in HITS for face in rolls)
"""
    assert mechanic(run_cell(source)["rule"])().odds(budget=5).mean() == 20


@pytest.mark.parametrize(
    ("kept", "dice"),
    [("sorted(rolls)[-2:]", "12d20kh2"), ("sorted(rolls, reverse=True)[-2:]", "12d20kl2")],
)
def test_a_pool_may_be_asked_only_for_its_best_few(kept, dice):
    rule = rule_of(f"rolls = [throw.roll('die', 'd20') for _ in range(12)]\nreturn sum({kept})")
    assert rule.odds(budget=5).distribution() == odds(dice).distribution()


@pytest.mark.parametrize(
    "result",
    [
        *["best[:2]", "best[0], best[2]", "best[-1]", "best[0], best[-1]", "best[0], len(best)"],
        *["best[0], best.pop()", "best[:one]", "best[:less]", "[best[:one] for one in (1, 3)]"],
    ],
)
def test_a_sorted_copy_keeps_as_much_as_is_read(result):
    source = f"""
def rule(throw, one=1, less=-1):
    best = sorted((throw.roll("die", "d3") for _ in range(4)), reverse=True)
    return repr(({result}))
"""
    rule = mechanic(run_cell(source)["rule"])()
    assert_merges_as_rolled(rule)


def test_a_large_pool_may_be_sorted_before_its_best_are_read():
    rule = rule_of(
        "best = sorted((throw.roll('die', 'd10') for _ in range(15)), reverse=True)\n"
        "return sum(best[:3])"
    )
    assert rule.odds(budget=5).distribution() == odds("15d10kh3").distribution()


def test_six_scores_may_be_rolled_die_by_die():
    rule = rule_of(
        "scores = [sum(sorted(throw.roll('die', 'd4') for _ in range(4))[1:]) for _ in range(6)]\n"
        "return sum([(score - 10) // 2 for score in scores])"
    )
    expected = odds("+".join(["floor((4d4kh3-10)/2)"] * 6))
    assert rule.odds(budget=5).distribution() == expected.distribution()


ITEMS = [
    "face",
    "face > 1",
    "face > 1 or 1",
    "face / 10",
    "(1e16, 1.0, -1e16)[face - 1]",
    "(1, 1.0, True)[face - 1]",
    "'abc'[face - 1]",
    "(1, 'b', 3)[face - 1]",
    "(face, 0)",
    "box",
    "face % 2 or None",
]
READINGS = [
    "sum(log)",
    "max(log), min(log)",
    "max(log, default=0), len(log)",
    "max(log, key=repr)",
    "sum(log, 0.5)",
    "sorted(map(repr, set(log)))",
    "1 in log, 'b' not in log, [2] in log",
    "log[-1], sum(log), 1 if log else 2",
    "[n in log for n in (1, 2)]",
    "sum(log) if face == 9 else 0",
    "sum(it >= 2 for it in log), len([it for it in log if it == 'b']), log.count(1)",
    "sum(it for it in log if it != 2)",
    "sum(it > face for it in log)",
    "sum([it * 1.5 for it in log])",
    "len([it + 1 for it in log])",
    "sorted(log)[-2:], sorted(log, reverse=True)[1]",
    "sorted(log)[1:2], sorted(log, reverse=True)[-1]",
    "sorted(log)[1:], sorted(log)[:-1]",
    "sorted(log, key=repr)[-1]",
    "any(it > 2 for it in log), all(it for it in log if it != 1)",
    "all(it < 2 for it in log), any(it == [2] for it in log)",
    "box.clear(), any(not it for it in log)",
    "sum(1 for _ in log), log[0]",
    "len([1 for _ in log]), any(face for _ in log), log[0], log[1]",
]


@pytest.mark.parametrize("item", ITEMS)
def test_a_summary_gives_what_the_whole_list_would(item):
    for reading in READINGS:
        rule = rule_of(
            "box = [0]\nlog = []\nfor _ in range(3):\n    face = throw.roll('die', 'd3')\n"
            f"    box[0] = face\n    log.append({item})\n"
            f"try:\n    return repr(({reading}))\nexcept TypeError as error:\n    return str(error)"
        )
        assert assert_merges_as_rolled(rule, reading)


GRAMMAR = {
    "ITEM": ["DIE", "DIE", "DIE", "DIE > 1", "DIE / 2", "n", "NUMBER", "(1, True)[DIE - 1]", "'a'"],
    "DIE": ["throw.roll('die', 'd2')"],
    "NUMBER": [
        *["len(log)", "sum(log)", "max(log)", "min(log, default=0)", "log[-1]", "len(set(log))"],
        *["len(log[-2:])", "sum(log[-3:-1])", "(2 in log)", "(not log)", "NUMBER + DIE"],
        *["log.count(2)", "sum(x > 1 for x in log)", "len([x for x in log if x != n])"],
        *["sum(2 // (x - 1) for x in log)", "sum(sorted(log)[-2:])", "sorted(log)[1]"],
        *["any(2 // (x - 1) > 1 for x in log)", "all(x != 2 for x in log)", "sum(1 for _ in log)"],
    ],
    "TEST": ["log", "NUMBER > 1", "n and log", "DIE in log", "log and DIE == 1", "DIE == 1"],
    "START": ["log = []", "log = [ITEM]", "log = [DIE for _ in range(2)]", "log: list = [1, ITEM]"],
    "STEP": [
        *["log.append(ITEM)", "log.append(ITEM)", "log += [ITEM, NUMBER]", "log.extend((ITEM,))"],
        *["n += NUMBER", "n = NUMBER", "START", "if TEST: STEP", "if TEST:\n  STEP\nelse:\n  STEP"],
        "for _ in range(2):\n  STEP\n  if TEST: break",
        "for face in (1, 2):\n  log.append(face)",
        "try:\n  STEP\nexcept (TypeError, IndexError, ValueError):\n  n = 7",
    ],
}


def test_random_uses_of_a_list_give_the_odds_of_really_rolling():
    outcomes = []
    for seed in range(RULES):
        body = written(
            "n = 1\nSTART\nSTEP\nSTEP\nSTEP\nreturn repr((n, NUMBER))", GRAMMAR, Random(seed)
        )
        rule = rule_of(body)
        with suppress(TooManyRolls), solved_by("merging"):
            expected = rolled(lambda faces, rule=rule: rule.roll(faces=faces), 300)
            assert solved(rule.odds) == expected, body
            outcomes.append(0 if expected == RAISES else len(expected))
    assert sum(count > 1 for count in outcomes) > RULES / 4


# In each of these the list looks much like one that is only counted.
@pytest.mark.parametrize(
    ("start", "result"),
    [
        ("log = []", "log[0]"),
        ("log = []", "repr(log or 0)"),
        ("log = same = []", "sum(same)"),
        ("log = []\nsame = log", "sum(same)"),
        ("log = []\nread = lambda items=log: sum(items)", "read()"),
        ("log = []\nread = lambda: len(log)", "read()"),
        ("log = []\nlate = (len(log) for _ in 'a')", "next(late)"),
        ("log = []\nlen = sum", "len(log)"),
        ("log = [*range(3)]", "len(log)"),
        ("log = []\nlog += [*range(3)]", "len(log)"),
        ("log = [1, 2]\nlog.append(len(log))", "len(log)"),
        ("if throw.roll('start', 'd2') == 1:\n    log = []", "0"),
        ("log = []\nlog.append(1 // (throw.roll('start', 'd2') - 1))", "0"),
        ("log = []\nkept = [0]\nlog.append(kept.append(1))", "sum(kept)"),
    ],
)
def test_a_list_keeps_whatever_shows(start, result):
    rule = rule_of(
        f"{start}\nfor _ in range(2):\n    log.append(throw.roll('die', 'd3'))\nreturn {result}"
    )
    assert_merges_as_rolled(rule)


def test_a_policy_sees_the_items():
    rule = rule_of(
        "log = []\nfor _ in range(3):\n    log.append(throw.roll('die', 'd3'))\n"
        "    if throw.choose('stop', (False, True)):\n        break\nreturn len(log)"
    )
    choose = {"stop": lambda choice: choice.state.log[-1] == 3}
    with solved_by("merging") as merged:
        found = rule.odds(choose=choose).distribution()
    assert found == {1: Fraction(1, 3), 2: Fraction(2, 9), 3: Fraction(4, 9)}
    assert merged


@pytest.mark.parametrize("half", ["0.5", "Fraction(1, 2)"])
def test_halves_are_added_up_as_they_come(half):
    rule = rule_of(
        f"rolls = [throw.roll('die', 'd6') * {half} for _ in range(30)]\nreturn 2 * sum(rolls)",
        "from fractions import Fraction",
    )
    assert rule.odds(budget=5).distribution() == odds("30d6").distribution()


@pytest.mark.parametrize(
    "terms",
    [
        "(0.1, 0.7)", "(0.5, 0.1)", "(1e16, 1.0)", "(2**60 + 1, -(2.0**60))", "(1, 0.25)",
        "(Fraction(1, 2), 0.1)", "(-0.0, 0)", "(1e308, float('inf'))", "(True, Fraction(1))",
    ],
)  # fmt: skip
def test_a_sum_is_rounded_just_as_python_rounds_it(terms):
    rule = rule_of(
        f"rolls = []\nfor _ in range(6):\n  rolls.append({terms}[throw.roll('die', 'd2') - 1])\n"
        "return repr((sum(rolls), sum(it for it in rolls if it < 1)))",
        "from fractions import Fraction",
    )
    assert assert_merges_as_rolled(rule)


def test_a_sum_of_rounded_floats_is_refused_for_that():
    rule = rule_of("rolls = [throw.roll('die', 'd6') * 1.1 for _ in range(30)]\nreturn sum(rolls)")
    with pytest.raises(LimitError, match="Floats are rounded"):
        rule.odds(budget=1)
