"""A rule that is too large is refused with the line, what multiplies, and what would help."""

import gc
import inspect
import re
import time
from contextlib import nullcontext
from math import comb

import pytest

from boonbane import BoonbaneError, LimitError, mechanic, odds
from boonbane.limits import budget
from boonbane.limits.budget import watching
from boonbane.solving import call_games


def refusal(function, **options):
    with pytest.raises(LimitError) as raised:
        odds(mechanic(function), **options)
    assert raised.value.code == "over_budget"
    return raised.value.reason


def place(function, text):
    lines, first = inspect.getsourcelines(function)
    (line,) = [first + at for at, each in enumerate(lines) if text in each]
    return f"at line {line} of test_refusals.py"


def paired(throw):
    attack = throw.faces("attack", "6d10")
    dodge = throw.faces("dodge", "6d10")
    return sum(ours > theirs for ours, theirs in zip(attack, dodge, strict=True))


def test_two_pools_are_named_with_their_sizes_and_a_smaller_reading():
    reason = refusal(paired, budget=3)
    assert place(paired, '"dodge"') in reason
    assert "attack 5,005 × dodge 5,005" in reason
    assert "throw.read" in reason


def rises(throw):
    rolls = []
    for _ in range(20):
        rolls.append(throw.roll("die", "d6"))
    return sum(rolls[at] < rolls[at + 1] for at in range(19))


def test_a_list_that_keeps_every_roll_is_named():
    reason = refusal(rises, budget=2)
    assert place(rises, "append") in reason
    assert "Keep less in rolls" in reason


def middle(throw):
    rolls = [throw.roll("die", "d10") for _ in range(15)]
    return sorted(rolls)[len(rolls) // 2]


def test_a_list_with_too_many_ways_to_fall_is_refused_before_they_are_listed():
    reason = refusal(middle, budget=20)
    assert place(middle, "rolls =") in reason
    assert f"rolls {comb(15 + 9, 9):,}" in reason


def from_a_generator(throw):
    def dice():
        while True:
            yield throw.roll("die", "d6")

    faces = dice()
    return sum(next(faces) for _ in range(20))


def mapped(throw):
    return sum(map(lambda _: throw.roll("die", "d6"), range(20)))  # noqa: C417


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (from_a_generator, "gives a generator"),
        (mapped, "a lambda or generator that is handed on"),
        (eval("lambda throw: sum(throw.roll('die', 'd6') for _ in range(20))"), "has no source"),
    ],
)
def test_what_stopped_a_merge_is_named(function, cause):
    reason = refusal(function)
    assert "die 6 (for each of 20 draws)" in reason
    assert "could not be merged" in reason
    assert cause in reason


def lucky_or_long(throw):
    with nullcontext():
        if throw.roll("luck", "d6") <= 2:
            return 0
        return sum(throw.roll("die", "d6") for _ in range(20))


def test_a_hopeless_rule_is_foreseen_though_its_first_rolls_end_at_once():
    runs = []
    with watching(runs.append):
        assert "die 6 (for each of 20 draws)" in refusal(lucky_or_long, budget=10)
    # Progress is reported every 64 runs, and ten seconds would be a million of those.
    assert len(runs) < 500


def wide_steps(throw):
    total = 0
    for turn in range(1000):
        with nullcontext():
            total += turn * throw.roll("first", "d150") * throw.roll("second", "d150") % 2
    return total


def test_steps_that_each_fit_the_budget_are_named_when_all_together_do_not():
    reason = refusal(wide_steps, budget=2)
    assert place(wide_steps, '"second"') in reason
    assert "first 150 × second 150" in reason


def rounds_fought(throw, ours, theirs):
    if ours <= 0 or theirs <= 0:
        return 0
    return 1 + rounds_fought(throw, ours - throw.roll("a", "d8"), theirs - throw.roll("b", "d8"))


def test_a_recursion_is_named_with_its_arguments():
    reason = refusal(lambda throw: rounds_fought(throw, 300, 300), budget=2)
    assert place(rounds_fought, "def ") in reason
    assert re.search(r"ours \d+ × theirs \d+", reason)
    assert "Write it as a while loop" in reason


def test_a_recursion_is_named_where_each_call_is_put_off(monkeypatch):
    monkeypatch.setattr(call_games, "_MOST_NESTED", 2)
    reason = refusal(lambda throw: rounds_fought(throw, 300, 300), budget=1)
    assert "Write it as a while loop" in reason


def test_a_recursion_that_has_ended_is_not_blamed():
    reason = refusal(lambda throw: rounds_fought(throw, 9, 9) + paired(throw), budget=3)
    assert "attack 5,005 × dodge 5,005" in reason


def test_memory_that_no_estimate_foresees_is_measured(monkeypatch):
    monkeypatch.setattr(budget, "_BYTES_A_SECOND", 2**20)

    def hoard(throw):
        return bytes([throw.roll("first", "d250"), throw.roll("second", "d250")]).hex() * 100_000

    assert "0.25 GiB of memory" in refusal(hoard)


def test_the_budget_holds_where_a_thread_has_no_clock(monkeypatch):
    monkeypatch.delattr(time, "thread_time")
    assert budget.work_clock() > 0
    assert "budget of 0.2 s" in refusal(paired, budget=0.2)


def test_a_search_leaves_the_collector_as_it_was():
    before = gc.get_threshold()
    refusal(mapped)
    assert gc.get_threshold() == before


def test_a_bet_that_always_pays_to_repeat_has_no_best_play():
    def triple_or_nothing(throw):
        pot = 1
        while throw.choose("again", (False, True)):
            if throw.roll("coin", "d2") == 1:
                return 0
            pot *= 3
        return pot

    with pytest.raises(BoonbaneError, match="may have no best play"):
        odds(mechanic(triple_or_nothing), best="outcome")
