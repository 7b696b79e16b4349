"""A list of rolls is sorted only where no code could tell. BOONBANE_FUZZ sets how many rules."""

import heapq
import os
import re
from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from random import Random
from statistics import median
from textwrap import indent

import pytest

from boonbane import deck, mechanic
from tests.support.solving_ways import (
    RAISES,
    TooManyRolls,
    assert_merges_as_rolled,
    rolled,
    run_cell,
    solved,
    solved_by,
)

RULES = int(os.environ.get("BOONBANE_FUZZ", "60"))
COST = {1: 0, 2: 1, 3: 2, 4: 4, 5: 7, 6: 9}


def ten_dice(throw):
    return [throw.roll("die", "d6") for _ in range(10)]


def best_three(rolls):
    return sum(sorted(rolls)[-3:])


def hits_less_ones(rolls):
    hits, ones = 0, 0
    for face in rolls:
        if face >= 5:
            hits += 1
        elif face == 1:
            ones += 1
    return hits - ones


def filtered(rolls):
    hits = [face for face in rolls if face >= 5]
    return len(hits)


def widest_set(rolls):
    counts = Counter(rolls)
    return max(counts.values()) + counts[6]


def most_alike(rolls):
    return Counter(rolls).most_common(1)[0][1]


def most_alike_unpacked(rolls):
    counts = Counter(rolls)
    _, times = counts.most_common()[0]
    return times


def sorted_in_place(rolls):
    rolls.sort(reverse=True)
    return rolls[0] - rolls[3]


def largest(rolls):
    return sum(heapq.nlargest(3, rolls))


def priced(rolls):
    return sum(COST[face] for face in rolls)


@pytest.mark.parametrize(
    "read",
    [
        *[best_three, hits_less_ones, filtered, sorted_in_place, largest, priced],
        *[widest_set, most_alike, most_alike_unpacked],
    ],
)
def test_ten_dice_in_a_list_pass_from_one_helper_to_another(read):
    source = "def rule(throw):\n    rolls = ten_dice(throw)\n    return read(rolls)\n"
    rule = run_cell(source, {"__name__": "cell", "ten_dice": ten_dice, "read": read})["rule"]
    expected = Counter()
    for faces in combinations_with_replacement(range(1, 7), 10):
        orders = factorial(10) // prod(map(factorial, Counter(faces).values()))
        expected[read(list(faces))] += Fraction(orders, 6**10)
    assert {value: p for (value,), p in mechanic(rule)().odds().rows()} == expected


def test_the_median_of_fifteen_dice():
    rule = mechanic(lambda throw: median([throw.roll("die", "d6") for _ in range(15)]))
    eight_sixes = sum(Fraction(comb(15, k) * 5 ** (15 - k), 6**15) for k in range(8, 16))
    assert rule().odds(budget=5).chance(6) == eight_sixes


def d6(throw):
    return throw.roll("die", "d6")


def test_a_pool_may_be_pushed_by_a_helper_that_rolls_one_die():
    @mechanic
    def push(throw):
        dice = [d6(throw) for _ in range(8)]
        if 6 not in dice:
            dice = [face if face == 1 else d6(throw) for face in dice]
        return 6 in dice

    assert push().odds(budget=10).chance(False) == (Fraction(1, 6) + Fraction(4 * 5, 36)) ** 8


def test_a_policy_sees_the_last_die_that_a_filter_rolls():
    @mechanic
    def rule(throw):
        dice = [throw.roll("die", "d2") for _ in range(3)]
        throw.roll("wait", f"d{len(dice)}")
        kept = len([face for face in dice if throw.roll("test", f"d1+{face}") > 0])
        return kept * throw.choose("times", (2, 3))

    with solved_by("merging"):
        found = rule().odds(choose={"times": lambda choice: choice.seen["test"]})
    assert found.chance(6) == Fraction(1, 2)


@pytest.mark.parametrize("empty", [(), []])
def test_a_hand_may_grow_card_by_card(empty):
    @mechanic
    def lands(throw):
        hand, cards = empty[:], deck(dict.fromkeys(["land", "bolt", "bear", "ring"], 15))
        for _ in range(12):
            drawn, cards = throw.draw("card", cards)
            hand += drawn
        return hand.count("land")

    expected = {n: Fraction(comb(15, n) * comb(45, 12 - n), comb(60, 12)) for n in range(13)}
    assert {value: p for (value,), p in lands().odds().rows()} == expected


HELPERS = """
import heapq, statistics
from collections import Counter, defaultdict
from boonbane import d
WHOLE, PARTS = {1: 4, 2: 0, 3: 7}, {1: 1e16, 2: 1.0, 3: -1e16}
def pool(throw): return [throw.roll("x", "d3") for _ in range(3)]
def rerolled(throw, rolls): return [throw.roll("y", "d2") if x == 1 else x for x in rolls]
def first(rolls): return rolls[:1]
def top(rolls): return sorted(rolls)[-2:]
def same(rolls): return rolls
def evens(rolls): return [x for x in rolls if x != 3]
def grow(rolls): rolls.append(2)
def trim(rolls): del rolls[:1]
def coin(throw, name="y"): return throw.roll(name, "d2")
def given(throw, die): return throw.roll("y", die)
def other(throw, box): return box.roll("y", "d2")
def sneaky(throw, b, x): return throw.roll(f"{b.append(x)}", "d1")
class Box:
    turn = 0
    def roll(self, *_):
        self.turn += 1
        return self.turn
def deep(rolls, n=2): return deep(rolls, n - 1) if n else rolls[:1]
"""
# Each of these looks much like a use of `a` in any order, and is not one.
NEAR_MISSES = [
    "n = 0\nfor x in a: n = x\nreturn n",
    "for x in a: pass\nreturn x",
    "n = 0\nfor x in a:\n    if x > n: n += 1\nreturn n",
    "n = 0\nfor x in a:\n    if x == 3: break\n    n += 1\nreturn n",
    "n = 0\nfor x in a:\n    if x == 1: n = 1\n    if x == 2: n = 2\nreturn n",
    "n = 0\nfor x in a:\n    n += x\n    n = min(n, x)\nreturn n",
    "n = y = 0\nfor x in a:\n    if x > 1: y = x\n    n += y\nreturn n",
    "n = 2.0**53\nfor x in a: n += x\nreturn int(n - 2**53)",
    "n = 0\nfor x in a: n += PARTS[x]\nreturn n == 1",
    "b = []\nfor x in a: b.append(x)\nreturn b[0]",
    "b = []\nfor x in a:\n    if not b: b.append(x)\nreturn sum(b)",
    "b = c = []\nfor x in a:\n    if not c: b.append(x)\nreturn sum(b)",
    "b = [x for x in a if x > 1]\nreturn b[:1]",
    "b = (x for x in a)\nany(x > 2 for x in b)\nreturn sum(b)",
    "b = [2.0**53] + a\nreturn int(sum(list(b)) - 2**53)",
    "it = iter([1, 2, 3])\nreturn all(x in it for x in a)",
    "return Counter(a).most_common(1)[0][0]",
    "return max(Counter(a).most_common(1)[0])",
    "face, times = Counter(a).most_common(1)[0]\nreturn face",
    "_, pair = Counter(a * 2 + [4]).most_common(2)\nreturn pair",
    "return Counter(a * 2 + [4]).most_common()[:2][1]",
    "c = Counter(a)\nreturn max(c, key=c.get)",
    "c = Counter(a)\nc[1], c[2], c[3] = 1e16, 1.0, -1e16\nreturn sum(c.values())",
    "c = defaultdict(int)\nsum(c[x] for x in a)\nreturn list(c)",
    'b = ()\nfor x in a: b += (x + throw.roll("y", "d2"),)\nreturn b[0]',
    "class Dot:\n    def __radd__(self, xs): return xs[0]\nb = Dot()\na += b\nreturn a",
    "return (a or [0])[0]",
    "b = a and (x for x in a)\nany(x > 2 for x in b)\nreturn sum(b)",
    "n, b = 0, Box()\nfor x in a: n += x * other(throw, b)\nreturn n",
    "n, b = 0, Box()\nfor x in a: n += x * coin(b)\nreturn n",
    "n, b = 0, Box()\nfor x in a:\n    if b.roll('y', 'd2') == 1: n += x\nreturn n",
    "return max(given(throw, d([(1, 1.0, True)[x - 1]])) for x in a)",
    "b = [1]\nreturn sum(x * sneaky(throw, b, x) for x in a), b",
    "return statistics.mode(a)",
    "return first(a)",
    "return deep(a)",
    "return same(a)[0]",
    "trim(a)\nreturn sum(a)",
    "b = rerolled(throw, a)\nreturn b[0]",
]


@pytest.mark.parametrize("ending", NEAR_MISSES)
def test_a_list_keeps_its_order_where_that_shows(ending):
    # A list that is read only once would be rolled as it is read, and never put in order.
    body = f'a = pool(throw)\nthrow.roll("w", f"d{{len(a) - 2}}")\n{ending}'
    source = f"def body(throw):\n{indent(body, '    ')}\ndef rule(throw): return repr(body(throw))"
    bound = mechanic(run_cell(source, run_cell(HELPERS))["rule"])()
    with solved_by("merging") as merged:
        assert solved(bound.odds) == rolled(lambda faces: bound.roll(faces=faces)) != RAISES
    assert merged


@pytest.mark.parametrize(
    "test", ["1 // (x - 2)", "1 % (x - 2)", "(x - 2) ** -1", "1 << x - 3", "max(range(x - 2))"]
)
def test_all_may_stop_before_an_item_that_would_raise(test):
    source = f"""
def body(throw):
    a = pool(throw)
    throw.roll("w", f"d{{len(a) - 2}}")
    limit = -5
    return all(x != 1 and {test} > limit for x in a)
def rule(throw):
    try:
        return body(throw)
    except (ZeroDivisionError, ValueError):
        return "raised"
"""
    assert_merges_as_rolled(mechanic(run_cell(source, run_cell(HELPERS))["rule"])(), source)


STARTS = [
    "a = pool(throw)",
    'a = ()\nfor _ in range(3): a += throw.faces("x", "d3")',
    'a = [throw.roll("x", "d3") for _ in range(3)]',
    'a = []\nfor _ in range(3): a = a + [throw.roll("x", "d3")]',
    'a = []\nfor _ in range(3): c[x := throw.roll("x", "d3")] += 1; a.append(x)',
    'a = []\nfor _ in range(3):\n    x = throw.roll("x", "d3")\n    c[x] = c.get(x, 0) + 1',
]
ITEMS = [
    "x",
    "x",
    "x + 1",
    "1",
    "x > 1",
    "WHOLE[x]",
    "PARTS[x]",
    "x if x > 1 else 1.0",
    "n",
    "c[x]",
    "x + coin(throw)",
]
TESTS = [
    "x > 1",
    "x > coin(throw)",
    "x != 2",
    "x > n",
    "not b",
    "x in b",
    "x == max(a)",
    "x in it",
    "len(b) < 2",
]
LISTS = [
    *["L", "L", "list(L)", "sorted(L)", "L + [2]", "[2] + L", "[ITEM for x in L if TEST]"],
    *[
        "same(L)",
        "evens(L)",
        "top(L)",
        "first(L)",
        "deep(L)",
        "rerolled(throw, a)",
        "L if n else L",
        "(L or L)",
        "(L and L)",
    ],
]
IN_TURNS = [
    *[
        "n += ITEM",
        "n -= ITEM",
        "m += ITEM",
        "n = n + ITEM",
        "n = max(n, ITEM)",
        "n = min(n, ITEM)",
    ],
    *["b.append(ITEM)", "b.append(ITEM)", "n = x", "n = 1", "n = 2", "continue", "break"],
    *['x = throw.roll("y", "d2")', "y = ITEM", "n += y", "n = n * 2", "c[x] += 1"],
]
STATEMENTS = [
    *[
        "L = LIST",
        "L = LIST",
        "L.sort()",
        "L = LIST\nL.sort()",
        "grow(L)",
        "trim(L)",
        "LOOP",
        "LOOP",
    ],
    *["n = 0\nLOOP", "n, m = 0, 0\nLOOP", "b = []\nLOOP", "b = []\nn = 0\nLOOP", "n = 1e16\nLOOP"],
    *["c = Counter(L)", "c[2] = 1e16", "c[1] -= 1", "it = iter([1, 2, 3, 2])"],
    *['n += throw.roll("z", "d2")', "b = (x for x in a)\nn = any(x > 2 for x in b)\nb = list(b)"],
]
RESULTS = [
    *[
        "n",
        "n",
        "m",
        "x",
        "y",
        "sum(LIST)",
        "sum(LIST)",
        "sorted(LIST)",
        "max(LIST, default=0)",
        "LIST",
    ],
    *[
        "heapq.nlargest(2, L)",
        "sum(c.values())",
        "list(c)",
        "c[1]",
        "sorted(c.items())",
        "c.get(2)",
    ],
    *["max(((k, v) for k, v in c.items()), default=0)", "any(ITEM for x in L)", "len(L)"],
]


def random_rule(seed):
    random = Random(seed)

    def turn():
        step = random.choice(IN_TURNS)
        return f"if TEST:\n    {step}" if random.random() < 0.5 else step

    def loop():
        body = "\n".join(turn() for _ in range(random.choice([1, 1, 2, 3])))
        return (
            f"for x in {random.choice(['a', 'a', 'list(L)', 'evens(a)'])}:\n{indent(body, '    ')}"
        )

    counts = random.choice(["Counter()", "defaultdict(int)"])
    lines = [f"b = []\nc = {counts}\nit = (1, 3)\nn = m = x = y = 0", random.choice(STARTS)]
    # A draw between two statements makes the solver hold a state there.
    lines += ['throw.roll("w", "d1")', *random.choices(STATEMENTS, k=random.choice([1, 2, 3]))]
    results = ", ".join(random.choices(RESULTS, k=random.choice([1, 2])))
    text = "\n".join([*lines, 'throw.roll("w", "d1")', f"return repr(({results},))"])
    for word, make in [
        ("LOOP", loop),
        ("LIST", lambda: random.choice(LISTS)),
        ("ITEM", lambda: random.choice(ITEMS)),
        ("TEST", lambda: random.choice(TESTS)),
        ("L", lambda: random.choice("aab")),
    ]:
        first, *others = re.split(rf"\b{word}\b", text)
        text = first + "".join(make() + each for each in others)
    return f"def rule(throw):\n{indent(text, '    ')}\n"


def test_merging_agrees_with_really_rolling_whatever_is_done_with_a_list():
    helpers, varied = run_cell(HELPERS), 0
    for seed in range(RULES):
        source = random_rule(seed)
        bound = mechanic(run_cell(source, dict(helpers))["rule"])()
        try:
            expected = rolled(lambda faces, bound=bound: bound.roll(faces=faces))
        except TooManyRolls:
            continue
        with solved_by("merging"):
            assert solved(bound.odds) == expected, f"seed {seed}:\n{source}"
        varied += expected != RAISES and len(expected) > 1
    assert varied > RULES / 3
