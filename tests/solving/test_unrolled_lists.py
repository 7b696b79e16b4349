"""A list of dice that is rerolled, filtered and gone through costs what one loop would."""

import os
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from random import Random
from textwrap import indent
from unittest.mock import patch

import pytest

from boonbane import LimitError, d, mechanic, odds
from boonbane.solving.merging.unrolled import Turn
from tests.support.agreement import assert_agrees
from tests.support.grammar import written
from tests.support.solving_ways import (
    TooManyRolls,
    assert_merges_as_rolled,
    rolled,
    run_cell,
    solved,
    solved_by,
)

RULES = int(os.environ.get("BOONBANE_FUZZ", "150"))


def binomial(dice, chance):
    return {k: comb(dice, k) * chance**k * (1 - chance) ** (dice - k) for k in range(dice + 1)}


def chances(rule):
    found = odds(mechanic(rule), budget=5)
    assert found.method == "exact"
    return {value: chance for (value,), chance in found.rows()}


def roll_pool(throw, size):
    return [throw.roll("hit", "d6") for _ in range(size)]


def reroll_ones(throw, dice):
    """Each is rerolled only once."""
    return [throw.roll("again", "d6") if face == 1 else face for face in dice]


def at_least(dice, target):
    kept = []
    for face in dice:
        if face >= target:
            kept.append(face)
    return kept


def by_comprehensions(throw):
    dice = [throw.roll("hit", "d6") for _ in range(40)]
    dice = [throw.roll("again", "d6") if face == 1 else face for face in dice]
    return len([face for face in dice if face >= 4])


def by_helpers(throw):
    dice = roll_pool(throw, 40)
    dice = reroll_ones(throw, dice)
    hits = at_least(dice, target=4)
    return len(hits)


def in_place(throw):
    dice = list(throw.faces("hit", 40 @ d(6)))
    for place, face in enumerate(dice):
        if face == 1:
            dice[place] = throw.roll("again", "d6")
    return sum(face >= 4 for face in dice)


def if_allowed(throw, may_reroll=True):
    dice = throw.faces("hit", "40d6")
    if may_reroll:
        dice = reroll_ones(throw, dice)
    return dice.count(4) + sum(face >= 5 for face in dice)


def count_hits(dice):
    hits = 0
    for face in dice:
        if face >= 4:
            hits += 1
    return hits


def counted_by_a_helper(throw):
    dice = roll_pool(throw, 40)
    dice = reroll_ones(throw, dice)
    return count_hits(dice)


def straight_from_the_pool(throw):
    hits = 0
    for face in throw.faces("hit", "40d6"):
        if face >= 4 or (face == 1 and throw.roll("again", "d6") >= 4):
            hits += 1
    return hits


@pytest.mark.parametrize(
    "rule",
    [
        by_comprehensions,
        by_helpers,
        in_place,
        if_allowed,
        counted_by_a_helper,
        straight_from_the_pool,
    ],
)
def test_forty_attacks_that_reroll_ones(rule):
    assert chances(rule) == binomial(40, Fraction(1, 2) + Fraction(1, 12))


def test_hits_then_wounds_with_each_pool_rolled_within_a_call():
    def attack(throw):
        hits = count_hits(roll_pool(throw, 40))
        return count_hits(dice=roll_pool(throw, hits))

    assert chances(attack) == binomial(40, Fraction(1, 4))


def test_such_a_call_within_a_loop():
    def three_turns(throw):
        hits = 0
        for _ in range(3):
            hits += count_hits(roll_pool(throw, 30))
        return hits

    assert chances(three_turns) == binomial(90, Fraction(1, 2))


def added(throw):
    dice = roll_pool(throw, 15) + [throw.roll("bonus", "d6") for _ in range(25)]
    return sum(face >= 4 for face in dice)


def extended(throw):
    dice = []
    for size in (15, 25):
        dice.extend(roll_pool(throw, size))
    return sum(face >= 4 for face in dice)


def as_dicts(throw):
    shots = [{"hit": throw.roll("hit", "d6")} for _ in range(40)]
    return sum(shot["hit"] >= 4 for shot in shots)


@pytest.mark.parametrize("rule", [added, extended, as_dicts])
def test_forty_attacks_that_are_gathered(rule):
    assert chances(rule) == binomial(40, Fraction(1, 2))


@dataclass
class Weapon:
    attacks: int
    skill: int


def test_damage_that_is_lost_once_a_model_is_slain():
    def volley(throw):
        gun = Weapon(attacks=30, skill=3)
        shots = [throw.roll("hit", "d6") for _ in range(gun.attacks)]
        hits = [face for face in shots if face >= gun.skill]
        wounds = [throw.roll("wound", "d6") for _ in hits]
        damage = [throw.roll("damage", "d3") for face in wounds if face >= 4]
        slain, left = 0, 3
        for each in damage:
            left -= each
            if left <= 0:
                slain, left = slain + 1, 3
        return slain

    # Ninths: six shots in nine do nothing, and one does each damage.
    ways = {(0, 3): 1}
    for _ in range(30):
        before, ways = ways, {}
        for (slain, left), count in before.items():
            for damage in (0, 0, 0, 0, 0, 0, 1, 2, 3):
                state = (slain + 1, 3) if damage >= left else (slain, left - damage)
                ways[state] = ways.get(state, 0) + count
    expected = {
        slain: Fraction(sum(n for state, n in ways.items() if state[0] == slain), 9**30)
        for slain in range(31)
    }
    assert chances(volley) == expected


def test_two_pools_that_are_paired_as_they_fall():
    def paired(throw):
        ours, theirs = "d6", "d8"
        attack = [throw.roll("attack", ours) for _ in range(30)]
        defence = [throw.roll("defence", theirs) for _ in range(30)]
        return sum(a > b for a, b in zip(attack, defence, strict=True))

    assert chances(paired) == binomial(30, Fraction(15, 48))


def test_the_place_of_the_first_six():
    def first_six(throw):
        dice = [throw.roll("die", "d6") for _ in range(30)]
        for place, face in enumerate(dice, 1):
            if face == 6:
                return place
        return 0

    misses = Fraction(5, 6)
    assert chances(first_six) == {0: misses**30} | {k + 1: misses**k / 6 for k in range(30)}


def sixes_again(throw, size):
    dice = [throw.roll("die", "d6") for _ in range(size)]
    dice = [1 + one_more(throw) if face == 6 else 0 for face in dice]
    return sum(dice)


def one_more(throw):
    return sixes_again(throw, 1)


def test_a_step_may_start_the_whole_rule_again():
    found = odds(mechanic(lambda throw: sixes_again(throw, 12)), budget=10)
    assert float(found.mean()) == pytest.approx(12 / 5, abs=1e-9)


def test_a_list_that_has_no_order_is_not_given_one():
    def best_again(throw):
        dice = [throw.roll("die", "d6") for _ in range(8)]
        best = max(dice)
        again = [throw.roll("again", "d2") * (face == best) for face in dice]
        hits = [face for face in again if face]
        return len(hits) == 8

    def against_the_best(throw):
        dice = [throw.roll("die", "d2") for _ in range(30)]
        tries = [throw.roll("try", "d2") >= max(dice) for _ in range(2)]
        hits = [hit for hit in tries if hit]
        return len(hits)

    assert chances(best_again)[True] == Fraction(1, 6**7)
    assert chances(against_the_best)[0] == (1 - Fraction(1, 2**30)) / 4


def test_a_list_that_could_never_be_made_is_refused():
    @mechanic
    def endless(throw):
        dice = [throw.roll("die", "d2") for _ in range(10**30)]
        return next(face for face in dice)

    with pytest.raises(LimitError):
        odds(endless, budget=1)


def gamble(throw):
    dice = [throw.roll("die", "d2") for _ in range(3)]
    wanted = throw.choose("wanted", (1, 2))
    score = 0
    for face in dice:
        score = 2 * score + (face == wanted)
    return score


def test_a_choice_knows_the_dice_that_were_rolled_before_it():
    with solved_by("merging"):
        assert assert_agrees(mechanic(gamble)(), best="outcome").mean() == Fraction(11, 2)


def test_a_roll_that_is_under_way_keeps_its_faces():
    @mechanic
    def rule(throw):
        dice = [throw.roll("die", "d3") for _ in range(2)]
        score = throw.roll("first", "d3")
        throw.choose("go_on", (True, False))
        for face in dice:
            score = 10 * score + face
        return score + throw.roll("last", "d1")

    waiting = rule().roll(faces=[1, 2, 3], wait=True)
    with solved_by("merging"):
        assert waiting.leads_to(True).chance(313) == 1


@contextmanager
def turns_rolled():
    """Lists each time that a die of an unrolled list is rolled."""
    turns, roll = [], Turn.roll
    with patch.object(Turn, "roll", lambda turn: turns.append(turn) or roll(turn)):
        yield turns


HELPERS = """
def coin(throw):
  return throw.roll('coin', 'd2')
def named(throw, name):
  return throw.roll(name, 'd2')
def frozen(throw):
  dice = [coin(throw) for _ in range(2)]
  dice = tuple(dice)
  return dice
def summed(throw):
  dice = [coin(throw) for _ in range(2)]
  if dice:
    dice = sum(dice)
  return dice
def pool(throw, size):
  return [coin(throw) for _ in range(size)]
def counting(throw, size):
  return [coin(throw) + at for at in range(size)]
def sized(throw, size):
  return [coin(throw) + size for _ in range(size)]
def again(throw, dice, on=1):
  return [coin(throw) if face == on else face for face in dice]
def twos(dice, wanted=2):
  kept = []
  for face in dice:
    if face == wanted:
      kept.append(face)
  return kept
def bumped(dice, by):
  for at in range(len(dice)):
    dice[at] += by
  return dice
def spread(dice):
  return [face + len(dice) for face in dice]
def running(dice, total):
  return [(total := total + face) for face in dice]
def paired(dice, others):
  return [face + len(others) for face in dice]
def then_sorted(dice):
  kept = [face for face in dice]
  kept.sort()
  return kept
def noted(throw, log):
  log.append(face := coin(throw))
  return face
def digits(items):
  return ''.join(map(repr, items))
def number(dice, base=10):
  total = 0
  for face in dice:
    if face > 2:
      return -total
    total = base * total + face
  return total
def drained(dice):
  dice.reverse()
  return 0
def highs(dice):
  return sum(face > 1 for face in dice)
def rule(throw):
  try:
    return repr(play(throw))
  except Exception as error:
    return type(error).__name__
def play(throw, n=3, yes=True, given=()):
  log, bonus, score, mixed = [], 1, 0, (1, 1.0, True)
"""
START = "dice = [coin(throw) for _ in range(n)]"
FACES = "dice = throw.faces('pool', f'{n}d2')"
READ = "for face in dice:\n  score = 10 * score + face\nreturn score"


def rule_of(*lines):
    source = HELPERS + indent("\n".join(lines), "  ")
    return mechanic(run_cell(source)["rule"])(), source


@pytest.mark.parametrize(
    "lines",
    [
        (START, READ),
        ("dice = [coin(throw) + bonus for _ in range(n)]", "bonus = 5", READ),
        ("dice: list[int] = list(coin(throw) for _ in 'abc')", READ),
        ("dice = [f for f in (coin(throw) for _ in range(n)) if f > 1]", READ),
        ("dice = [throw.roll('die', die) for die in ('d2', 'd2', 'd3')]", READ),
        ("dice = pool(throw, coin(throw))", "dice = again(throw, dice, on=coin(throw))", READ),
        (START, "dice = bumped(dice, 1)", "kept = twos(dice)", "return kept, len(kept)"),
        (START, "if coin(throw) == 1:\n  dice = twos(dice)\nelse:\n  bonus = 2", READ),
        (START, "dice = twos(dice)", "return [(a, b) for a, b in zip(dice, 'ab')]"),
        (START, "dice = twos(dice)", "return [a for a, _ in zip(dice, 'ab', strict=True)]"),
        (START, "return sum((f * f for f in dice if f > bonus), coin(throw))"),
        (START, "return next((at for at, f in enumerate(dice) if f == 2), 9)"),
        (FACES, "dice = again(throw, dice)", "dice.sort()", "return dice[1:]"),
        (START, "return [a - b for a, b in zip(dice, [coin(throw), 1])]"),
        ("for _ in 'a':", indent(f"{START}\nscore += sum(f * coin(throw) for f in dice)", "  ")),
        ("for _ in range(2):", indent(f"{START}\ndice = twos(dice)\nscore += len(dice)", "  ")),
    ],
)
def test_what_is_rolled_only_as_it_is_read(lines):
    rule, source = rule_of(*lines, "return score")
    with turns_rolled() as turns:
        assert_merges_as_rolled(rule, source)
    assert turns
    with solved_by("mixed"):
        assert solved(rule.odds) == rolled(lambda faces: rule.roll(faces=faces)), source


@pytest.mark.parametrize(
    "lines",
    [
        # An item that is never read may yet have raised, or changed something.
        ("dice = [1 // (coin(throw) - 1) for _ in range(n)]", "for f in dice:\n  return f"),
        ("dice = [noted(throw, log) for _ in range(n)]", "for f in dice:\n  return f, log"),
        ("dice = [[coin(throw)] for _ in range(n)]", "for f in dice:\n  f += [3]\n  return f"),
        ("dice = [(log, coin(throw)) for _ in range(n)]", "for f in dice:\n  return f[0] is log"),
        ("dice = [coin(throw) + it for it in iter(mixed)]", READ),
        ("dice = [coin(throw) for _ in iter(mixed)]", READ),
        ("range = None", "dice = [coin(throw) for _ in 'ab']", READ),
        # The list is read more than once.
        ("dice = []", "look = lambda: dice", START, "for f in dice:\n  score += 1\nreturn look()"),
        (
            "log = dice = [1, 1]",
            "for at, f in enumerate(dice):\n  dice[at] = coin(throw)",
            "for f in dice:\n  score += f\nreturn score, log",
        ),
        (
            f"kept = []\n{START}",
            "if yes:\n  kept = [f + 1 for f in dice]\n  dice = [f for f in kept]",
            "return kept, dice",
        ),
        (f"kept = []\n{START}", "if yes:\n  kept = list(dice)", "dice = []", "return kept, dice"),
        (
            "for _ in 'a':",
            indent(f"{START}\nkept = list(dice)\nif yes:\n  break\nkept.sort()", "  "),
            "return kept",
        ),
        (START, "for _ in range(2):\n  for f in dice:\n    score = 10 * score + f\nreturn score"),
        (START, "for f in dice:\n  score = 10 * score + f\nreturn score, dice"),
        (START, "for f in dice:\n  score = 10 * score + f + dice[0]\nreturn score"),
        (START, "return [[f for f in dice] for _ in range(2)]"),
        (
            START,
            "while bonus < 3 and sum(f * bonus for f in dice) < 9:\n  bonus += 1\nreturn bonus",
        ),
        (START, "kept = twos(dice)", "return kept, dice"),
        (START, "dice = [f + dice[0] for f in dice]", READ),
        (START, "dice = paired(dice, dice)", READ),
        (START, "dice = spread(dice)", READ),
        (START, "if yes:\n  dice = twos(dice)\n  bonus = len(dice)", "return bonus, dice"),
        (START, "if not yes:\n  kept = twos(dice)\nelse:\n  kept = [7]", "return kept"),
        (START, "if dice[0] == 1:\n  dice = twos(dice)", READ),
        ("if yes:", indent(f"{START}\nfor f in dice:\n  score = 10 * score + f", "  "), READ),
        (
            "for turn in range(2):\n  if turn:\n    return score, dice",
            indent(f"{START}\nfor f in dice:\n  score = 10 * score + f", "  "),
        ),
        ("look = lambda: dice", START, "for f in dice:\n  score += 1\nreturn look()"),
        (
            "more = [coin(throw) for _ in range(n)]",
            "more[0] += drained(more)",
            "score = more[0] - more[2]",
            START,
            READ,
        ),
        # A list that is given a name is still rolled in its turn.
        ("return noted(throw, log), highs([noted(throw, log) + 1 for _ in 'ab']), log",),
        (
            "log = [1]",
            "log[0] += highs([log.insert(0, 5) or coin(throw)for _ in 'a'])",
            "return log",
        ),
        (
            "def raised():\n  nonlocal bonus\n  bonus += 1\n  return 2",
            "return bonus + highs([raised() * coin(throw) for _ in 'a'])",
        ),
        ("return not yes and highs([noted(throw, log) for _ in 'a']), log",),
        ("given += pool(throw, 2)", "return sum(given)"),
        ("both = frozen(throw) + frozen(throw)", START, READ + ", both"),
        ("score = summed(throw) + summed(throw)", START, READ),
        ("dice = ()", "dice += pool(throw, 2)", "return sum(dice)"),
        ("dice = [1]", "dice = [len(dice) * coin(throw) for _ in 'a'] + pool(throw, 2)", READ),
        ("dice = [coin(throw) for _ in 'a'] + mixed", READ),
        # One turn knows of another.
        (START, "dice = running(dice, 0)", READ),
        (START, "dice = then_sorted(dice)", READ),
        ("dice = counting(throw, n)", READ),
        ("dice = sized(throw, n)", READ),
        ("dice = [(bonus := bonus + coin(throw)) for _ in range(n)]", READ),
        ("dice = []\nfor _ in range(n):\n  bonus += coin(throw)\n  dice.append(bonus)", READ),
        ("dice = []\nfor _ in range(n):\n  dice.append(len(dice) + coin(throw))", READ),
        (
            "dice = []\nfor _ in range(n):\n  if coin(throw) == 1:\n    break\n  dice.append(1)",
            READ,
        ),
        (
            "dice = []\nfor _ in range(n):\n  dice.append(coin(throw))\nelse:\n  dice.append(3)",
            READ,
        ),
        (START, "for at, f in enumerate(dice):\n  dice[at] = f + at", READ),
        (START, "for at, f in enumerate(dice):\n  dice[at] = f + dice[0]", READ),
        (START, "for at, f in enumerate(dice):\n  if f == 1:\n    del dice[at]", READ),
        (START, "for at, f in enumerate(dice):\n  bonus += f\n  dice[at] = bonus", READ),
        # A loop leaves its variables set.
        (
            "dice = []\nfor _ in range(n):\n  last = coin(throw)\n  dice.append(last)",
            "score = last",
            READ,
        ),
        ("dice = []\nfor at in range(n):\n  dice.append(coin(throw))\ndel at", READ),
        (
            "if yes:\n  dice = []\n  for last in range(n):\n    dice.append(coin(throw))",
            "  for f in dice:\n    score = 10 * score + f\nreturn score, last",
        ),
        # A pool's faces are a tuple, in order.
        (FACES, "kept = dice", "kept.append(1)", "return sum(kept)"),
        (FACES, READ),
        (FACES, "return sum(named(throw, f'{log.append(f)}') for f in dice), log"),
        (FACES, "dice = again(throw, dice)", "return dice"),
        (FACES, "for at, f in enumerate(dice):\n  dice[at] = 1", "return sum(dice)"),
        (FACES, "if not yes:\n  dice = twos(dice)", "dice.append(1)", "return sum(dice)"),
        (FACES, "dice = [(1, True)[f - 1] for f in dice]", "return max(dice)"),
        ("dice = throw.faces('pool', f'{n}d2kh2')", "dice = twos(dice)", "return len(dice)"),
    ],
)
def test_what_would_show_if_dice_were_rolled_late(lines):
    assert_merges_as_rolled(*rule_of(*lines))


GRAMMAR = {
    "SIZE": ["n", "n", "2", "0", "coin(throw)"],
    "DIE": [
        *["coin(throw)", "throw.roll('die', 'd2')", "coin(throw) + bonus", "mixed[coin(throw)]"],
        *["coin(throw)", "throw.roll('die', 'd2')", "noted(throw, log)", "2 // (coin(throw) - 1)"],
    ],
    "START": [
        *["dice = [DIE for _ in range(SIZE)]"] * 3,
        *["dice = throw.faces('pool', f'{SIZE}d2')", "dice = list(throw.faces('pool', f'{n}d2'))"],
        *["dice = pool(throw, SIZE) + [DIE for _ in 'a']", "dice = again(throw, pool(throw, n))"],
        *["dice = pool(throw, SIZE)", "dice = [DIE * it for it in mixed]"],
        "dice = [CHANGE for face in throw.faces('pool', f'{n}d2')]",
        "dice = []\nfor _ in range(SIZE):\n  face = DIE\n  if TEST:\n    dice.append(face)",
    ],
    "TEST": ["face == 1", "face > bonus", "face != 1", "face == 1 or throw.roll('t', 'd2') == 1"],
    "CHANGE": ["face + 1", "face * bonus", "DIE if face == 1 else face", "face > 1", "face / 10"],
    "STEP": [
        *["pass", "pass", "bonus += 1", "log.append(3)", "score = coin(throw)"],
        *["dice = [CHANGE for face in dice]", "dice = [face for face in dice if TEST]"],
        *["dice = again(throw, dice)", "dice = twos(dice, bonus)", "dice = bumped(dice, bonus)"],
        *["dice += pool(throw, 1)", "score += highs(pool(throw, 2))"],
        *["dice = spread(dice)", "dice = [face for face in dice for _ in range(bonus)]"],
        "kept = [face for face in dice if TEST]\ndice = [CHANGE for face in kept]",
        "new = []\nfor face in dice:\n  if TEST:\n    continue\n  new.append(CHANGE)\ndice = new",
        "for at, face in enumerate(dice):\n  if TEST:\n    dice[at] = CHANGE",
        *["if CONDITION:\n  STEP", "if CONDITION:\n  STEP\nelse:\n  STEP", "score += len(dice)"],
    ],
    "CONDITION": ["yes", "not yes", "bonus > 1", "coin(throw) == 1"],
    "READ": [
        "for face in dice:\n  score = 10 * score + face",
        "for face in dice:\n  if TEST:\n    break\n  score += 1\nelse:\n  score = -score",
        "for face in dice:\n  if TEST:\n    score += 1",
        "for at, face in enumerate(dice):\n  if TEST:\n    return at",
        "for face, it in zip(dice, mixed):\n  log.append(face * it)",
        "if CONDITION:\n  READ",
        *["score = VALUE", "score = VALUE", "score = VALUE, VALUE", "score = 1 + bool(VALUE)"],
    ],
    "VALUE": [
        *["sum(dice)", "len(dice)", "sorted(dice)", "dice", "dice.count(2)", "digits(dice)"],
        *["number(dice)", "highs(dice)", "number(dice, highs(dice))", "len(twos(dice))"],
        *["max(dice, default=0)", "sum(CHANGE for face in dice)", "any(TEST for face in dice)"],
        *["[CHANGE for face in dice]", "{face: at for at, face in enumerate(dice)}"],
    ],
    "PLAY": ["START\nSTEP\nSTEP\nREAD"] * 4 + ["for _ in range(2):\n  START\n  STEP\n  READ"],
    "SHOWN": ["score", "score", "score, log", "score, bonus", "score, dice", "score, face"],
}


def test_random_lists_agree_with_the_roller():
    unrolled = 0
    for seed in range(RULES):
        rule, source = rule_of(written("PLAY\nreturn SHOWN", GRAMMAR, Random(seed)))
        try:
            expected = rolled(lambda faces, rule=rule: rule.roll(faces=faces), 600)
        except TooManyRolls:
            continue
        with turns_rolled() as turns, solved_by("mixed" if seed % 3 == 0 else "merging"):
            assert solved(rule.odds) == expected, source
        unrolled += bool(turns)
    assert unrolled > RULES / 5
