"""A guessed draw never changes the odds. Each rule is checked against plain enumeration."""

import os
import textwrap
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random
from typing import Literal, NamedTuple

import pytest

from boonbane import LimitError, MechanicError, count, d, fold, highest, lowest, mechanic, odds
from boonbane.solving.replay_throw import ReplayThrow
from boonbane.solving.sweeps import Sweeper
from tests.support.solving_ways import run_cell

RULES = int(os.environ.get("BOONBANE_FUZZ", "40"))
D3, D4, TWO, LOPSIDED = d(3), d(4), 2 @ d(3), d([1, 2, 3, 3])
HIGH, LOW, THREES = highest(), lowest(), count(3)


@mechanic
def capped(throw, cap: int):
    return min(throw.roll("die", D4), cap)


CAPPED = {cap: capped(cap=cap) for cap in (2, 3)}
PAIRS = [*product((1, 2, 3), repeat=2)]
# Each way to draw, with the equally likely values that it gives.
DRAWS = {
    'throw.roll("x", D3)': (1, 2, 3),
    'throw.roll("y", D3)': (1, 2, 3),
    'throw.roll("x", D4)': (1, 2, 3, 4),
    'throw.roll("x", "d4")': (1, 2, 3, 4),
    'throw.roll("x", d(4))': (1, 2, 3, 4),
    'throw.roll("x", LOPSIDED)': (1, 2, 3, 3),
    'throw.roll("x", TWO)': [*map(sum, PAIRS)],
    'throw.roll("x", D3, times=2)': [*map(sum, PAIRS)],
    'throw.faces("x", TWO)[0]': [*map(min, PAIRS)],
    'throw.read("x", TWO, HIGH)[0]': [*map(max, PAIRS)],
    'throw.read("x", TWO, LOW)[0]': [*map(min, PAIRS)],
    'throw.read("x", TWO, THREES)[0]': [pair.count(3) for pair in PAIRS],
    'throw.roll("x", CAPPED[2])': (1, 2, 2, 2),
    'throw.roll("x", CAPPED[3])': (1, 2, 3, 3),
    'again_on_three(throw, D3)': (1, 1, 1, 2, 2, 2, 4, 5, 6),
    'or_two(throw, D4)': (1, 2, 2, 4),
    'whatever_happens(throw, D4)': (1, 2, 3, 4),
    "2": (2,),
}  # fmt: skip
PRELUDE = f"""
from {__name__} import CAPPED, D3, D4, HIGH, LOPSIDED, LOW, THREES, TWO, d

def again_on_three(throw, die):
    face = throw.roll("x", die)
    return face + throw.roll("x", die) if face == 3 else face

def or_two(throw, die):
    face = throw.roll("x", die)
    try:
        return face + 0 // (face - 3)
    except ZeroDivisionError:
        return 2

def whatever_happens(throw, die):
    try:
        return throw.roll("x", die)
    except:
        return 50
"""


@pytest.fixture
def swept(monkeypatch):
    """Counts the runs that were made in sweeps."""
    runs, results = Counter(), Sweeper._results

    def counted(self, planned):
        found = results(self, planned)
        runs["passed" if planned.forks else "guessed"] += len(found)
        return found

    monkeypatch.setattr(Sweeper, "_results", counted)
    return runs


def random_draws(random, number):
    """The source of a draw that depends on a number, and its values for each number."""
    usual, *others = random.sample(sorted(DRAWS), 3)
    ways = random.sample([usual] * 5 + others, 7)
    source = " else ".join(f"{way} if {number} % 7 == {at}" for at, way in enumerate(ways))
    return f"({source} else 0)", lambda n: DRAWS[ways[n % 7]]


def test_a_loop_whose_draw_depends_on_its_state(swept):
    for seed in range(RULES):
        draw, values = random_draws(Random(seed), "state[0]")
        source = f"""{PRELUDE}
def step(throw, state):
    face = {draw}
    return state[0] + 1 + face, (state[1] + face) % 3

def rule(throw):
    return throw.loop(step, (0, 0), until=lambda state: state[0] > 20)
"""

        @cache
        def ends(place, rest, values=values):
            if place > 20:
                return {(place, rest): Fraction(1)}
            chances = Counter()
            for face in values(place):
                for end, p in ends(place + 1 + face, (rest + face) % 3).items():
                    chances[end] += p / len(values(place))
            return chances

        assert odds(mechanic(run_cell(source)["rule"])).distribution() == ends(0, 0), source
    assert swept["guessed"] > 10 * RULES


def test_a_draw_that_depends_on_the_one_before(swept):
    for seed in range(RULES):
        draw, values = random_draws(Random(seed), "first")
        source = f"""{PRELUDE}
def rule(throw):
    bonus, first = throw.roll("bonus", LOPSIDED), throw.roll("first", "2d6")
    return bonus + first * {draw}
"""
        expected = Counter()
        for bonus, one, other in product((1, 2, 3, 3), range(1, 7), range(1, 7)):
            faces = values(one + other)
            for face in faces:
                expected[bonus + (one + other) * face] += Fraction(1, 144 * len(faces))
        assert odds(mechanic(run_cell(source)["rule"])).distribution() == expected, source
    assert min(swept["guessed"], swept["passed"]) > 5 * RULES


def test_a_state_that_only_looks_like_another_is_kept_apart(swept):
    def step(throw, state):
        face = throw.roll("x", D4)
        return state[0] + 1, face == 1 or 1

    @mechanic
    def rule(throw):
        return throw.loop(step, (0, 0), until=lambda state: state[0] == 30)[1] is True

    assert odds(rule).chance(True) == Fraction(1, 4)
    assert swept["guessed"]


class Giving(tuple):
    __slots__ = ()

    def __call__(self, state, face, dice):
        return self[0]


def test_folds_that_are_equal_but_answer_apart(swept):
    def step(throw, state):
        (answer,) = throw.read("x", TWO, fold(Giving([1 if state[0] < 29 else True]), 0))
        return state[0] + 1, answer is True

    @mechanic
    def rule(throw):
        return throw.loop(step, (0, False), until=lambda state: state[0] == 30)[1]

    assert odds(rule).chance(True) == 1


def test_the_same_dice_read_on_most_turns_and_added_up_on_one(swept):
    def step(throw, state):
        face = throw.read("x", TWO, HIGH)[0] if state[0] < 29 else throw.roll("x", TWO)
        return state[0] + 1, face

    @mechanic
    def rule(throw):
        return throw.loop(step, (0, 0), until=lambda state: state[0] == 30)[1]

    assert odds(rule).chance(6) == Fraction(1, 9)
    assert swept["guessed"]


def test_a_step_that_changes_what_it_has_captured_on_one_turn(swept):
    @mechanic
    def rule(throw):
        is_lit = False

        def step(throw, turn):
            nonlocal is_lit
            if turn == 21:
                is_lit = not is_lit
            throw.roll("x", D4)
            return turn + 1

        throw.loop(step, 0, until=lambda turn: turn == 30)
        return is_lit

    assert odds(rule).chance(True) == 1


def test_a_step_that_returns_nothing_on_one_face_is_refused(swept):
    def step(throw, turn):
        return None if throw.roll("x", D4) == 3 and turn == 21 else turn + 1

    with pytest.raises(MechanicError, match="must return the next state"):
        odds(mechanic(lambda throw: throw.loop(step, 0, until=lambda turn: turn == 30)))
    assert swept["guessed"]


@pytest.mark.parametrize(
    ("fault", "message"), [(lambda: None, "returned nothing"), (lambda: 1 // 0, "ZeroDivision")]
)
def test_a_fault_on_one_branch_is_named(swept, fault, message):
    @mechanic
    def rule(throw):
        total = 10 * throw.roll("tens", "d10") + throw.roll("ones", "d10")
        return fault() if total == 57 else total

    with pytest.raises(MechanicError, match=message):
        odds(rule)
    assert swept["guessed"]


def test_a_result_that_the_next_run_overwrites(swept):
    scratch = [1]

    @mechanic
    def rule(throw):
        scratch[0] = 1 + (throw.roll("x", "d100") in (41, 42, 43))
        return scratch

    assert odds(rule).distribution() == {(1,): Fraction(97, 100), (2,): Fraction(3, 100)}


class Pair(NamedTuple):
    low: object
    high: object


@pytest.mark.parametrize("kind", ["Pair({})", "dict(zip(('low', 'high'), ({})))", "({})"])
@pytest.mark.parametrize(("odd", "shown"), [("0.5", Fraction(1, 2)), ("[1]", (1,)), ("7", 7)])
def test_one_result_among_many_that_needs_converting(swept, kind, odd, shown):
    result = kind.format(f"0, {odd} if face == 57 else 1")
    source = f"def rule(throw):\n    face = throw.roll('x', 'd100')\n    return {result}"
    rows = odds(mechanic(run_cell(source, {"__name__": "cell", "Pair": Pair})["rule"])).rows()
    found = {repr(row if len(row) > 1 else row[0]): chance for row, chance in rows}
    assert found == {"(0, 1)": Fraction(99, 100), repr((0, shown)): Fraction(1, 100)}


def test_one_result_among_many_with_its_fields_in_another_order(swept):
    @mechanic
    def rule(throw):
        return {"b": 2, "a": 1} if throw.roll("x", "d100") == 57 else {"a": 1, "b": 2}

    assert [*odds(rule).rows()] == [((1, 2), 1)]
    assert swept["passed"] > 90


def test_one_result_among_many_that_is_not_a_tier(swept):
    @mechanic
    def rule(throw) -> Literal["hit", "miss"]:
        return "graze" if throw.roll("x", "d100") == 57 else "hit"

    with pytest.raises(MechanicError, match="'graze', which is not among its tiers"):
        odds(rule)


def test_the_sixty_fourth_run_is_made_twice_though_it_is_swept(swept, monkeypatch):
    seen, roll = Counter(), ReplayThrow.roll

    def noted(self, name, dice):
        seen[name, face := roll(self, name, dice)] += 1
        return face + (seen[name, 64] == 2)

    monkeypatch.setattr(ReplayThrow, "roll", noted)
    with pytest.raises(MechanicError, match="the same dice gave another result"):
        odds(mechanic(lambda throw: throw.roll("x", "d100")))
    assert swept["passed"] > 64


@pytest.mark.parametrize("library", [None, textwrap], ids=["swept", "explored"])
def test_slow_runs_keep_to_the_budget(library, monkeypatch):
    clock, roll = [0], ReplayThrow.roll

    def taking_a_second(*given):
        clock[0] += 1
        return roll(*given)

    monkeypatch.setattr(ReplayThrow, "roll", taking_a_second)
    monkeypatch.setattr("boonbane.limits.budget.work_clock", lambda: clock[0])
    with pytest.raises(LimitError, match="budget of 10 s"):
        odds(mechanic(lambda throw: (throw.roll("x", "d100"), bool(library))), budget=10)
    assert clock[0] <= 13
