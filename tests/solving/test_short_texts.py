"""A growing text costs only what is read of it."""

import os
from fractions import Fraction
from random import Random

import pytest

from boonbane import d, mechanic, odds
from tests.support.grammar import written
from tests.support.solving_ways import assert_merges_as_rolled, run_cell

RULES = int(os.environ.get("BOONBANE_FUZZ", "60"))
COIN = d(["H", "T"])


@mechanic
def penney(throw, mine: str, theirs: str):
    flips = ""
    while not flips.endswith((mine, theirs)):
        flips += throw.roll("coin", COIN)
    return flips.endswith(mine)


# Conway's odds for the second player's best reply.
@pytest.mark.parametrize(
    ("theirs", "mine", "to_one"), [("HHH", "THH", 7), ("HHT", "THH", 3), ("HTH", "HHT", 2)]
)
def test_penneys_game(theirs, mine, to_one):
    assert penney(mine, theirs).odds(budget=5).chance(True) == Fraction(to_one, to_one + 1)


@pytest.mark.parametrize(("pattern", "mean"), [("HTH", 10), ("HTT", 8), ("HHH", 14)])
def test_the_wait_for_a_pattern(pattern, mean):
    @mechanic
    def wait(throw, wanted: str):
        flips = ""
        while wanted not in flips:
            flips = flips + throw.roll("coin", COIN)
        return len(flips)

    assert float(odds(wait(pattern), budget=10).mean()) == pytest.approx(mean, abs=1e-8)


GRAMMAR = {
    "PART": ["'ab'[throw.roll('die', 'd2') - 1]"] * 3 + ["'ab' * throw.roll('die', 'd{0,2}')"],
    "WORD": ["'a'", "'ab'", "'bba'", "''", "word", "Word", "late", "'\\0'", "'\\0a'", "odd"],
    "READING": [
        *["len(text)", "text.endswith(WORD)", "text.endswith((WORD, WORD))", "text[-1]"],
        *["text[-3:]", "WORD in text", "WORD not in text", "WORD in text"],
    ],
    "OTHER": [
        *["text", "text[0]", "text[-3:-1]", "text.count('a')", "text[-0:]", "text in 'abbabb'"],
        *["[word in text for word in ('aab', 'bbb')]", "(lambda: text)()", "(other := text + 'a')"],
    ],
    "SHOWN": ["READING", "READING, READING", "READING, READING, READING", "READING, OTHER"],
    "STEP": [
        "pass",
        "pass",
        "late += 'b'",
        "if READING == True:\n  text = 'b'",
        "text += 'ba'",
        "text += Echo()",
        "text += (text := 'ab')",
    ],
}
RULE = """
Word = 'aab'
class Echo:
  def __radd__(self, text):
    return text + text[0]
def rule(throw, word='ba', odd=('a',)):
  text, late = 'b', 'a'
  for _ in range(5):
    text += PART
    STEP
  return repr((SHOWN,))
"""


@pytest.mark.parametrize(
    ("step", "shown"),
    [
        ("pass", "[word in text for word in ('aaa', 'bbb')]"),
        ("pass", "'a' in text, 'b' in text, '\\0' in text"),
        ("text += Echo()", "text[-1]"),
    ],
)
def test_a_text_keeps_whatever_shows(step, shown):
    forms = {"PART": GRAMMAR["PART"][:1], "STEP": [step], "SHOWN": [shown]}
    source = written(RULE.replace("range(5)", "range(8)"), forms, Random(0))
    assert_merges_as_rolled(mechanic(run_cell(source)["rule"])(), source)


def test_random_readings_agree_with_the_roller():
    for seed in range(RULES):
        source = written(RULE, GRAMMAR, Random(seed))
        assert_merges_as_rolled(mechanic(run_cell(source)["rule"])(), source)
