"""A growing list costs only what is read of it. A set's order costs nothing."""

from fractions import Fraction
from math import comb
from textwrap import indent

import pytest

from boonbane import mechanic
from tests.support.solving_ways import rolled, run_cell, solved, solved_by


def rule_of(body):
    return mechanic(run_cell(f"def rule(throw):\n{indent(body, '    ')}")["rule"])()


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
    with solved_by("merging") as merged:
        assert solved(rule.odds) == rolled(lambda faces: rule.roll(faces=faces))
    assert merged or result == "log[-6]"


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
    with solved_by("merging"):
        assert solved(rule.odds) == rolled(lambda faces: rule.roll(faces=faces))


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
