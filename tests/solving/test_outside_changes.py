"""A rule may change nothing that outlives a roll, and take no chance but the throw's."""

from fractions import Fraction
from unittest.mock import patch

import pytest

from boonbane import MechanicError, odds
from boonbane.solving.states.environment import Environment, EnvironmentChanged
from boonbane.solving.states.watch import Watch
from tests.support.solving_ways import run_cell

HOLDER = "class Holder:\n    pass\nit = Holder()\nit.x = 0"
COUNTER = """
def counter():
    n = 0
    def tick():
        nonlocal n
        n += 1
    return tick
it = counter()
"""
CACHED = """
from functools import cached_property
class Holder:
    @cached_property
    def x(self):
        return 1
it = Holder()
"""
CHANGES = [
    *[
        ("it = [3, 1]", change)
        for change in (
            *("it[0] = 9", "it[:1] = []", "del it[0]", "own = it; own += [1]", "it.sort()"),
            *("own = it; own *= 2", "it.append(1)", "it.extend([1])", "it.insert(0, 1)"),
            *("it.pop()", "it.remove(1)", "it.clear()", "it.reverse()", "it.__init__()"),
            *("list.append(it, 1)", "getattr(it, 'p' + 'op')()", "it and eval('it.pop()')"),
            *("import heapq; heapq.heapify(it)", "[it.pop() for _ in range(1)]"),
            "for it[0] in [9]: pass",
        )
    ],
    *[
        ("it = {1: 2}", change)
        for change in (
            *("it[1] = 3", "del it[1]", "own = it; own |= {3: 4}", "it.update(a=1)"),
            *("it.setdefault(3, 4)", "it.popitem()", "it.pop(1)", "it.clear()", "it[1] += 1"),
        )
    ],
    *[
        ("it = {1, 2}", change)
        for change in (
            *(f"own = it; own {sign}= {{1, 3}}" for sign in "|&-^"),
            *("it.add(3)", "it.discard(1)", "it.difference_update({1})", "it.update({3})"),
        )
    ],
    *[(HOLDER, change) for change in ("it.x = 1", "del it.x", "setattr(it, 'x', 1)")],
    (HOLDER, "Holder.x = 1"),
    (HOLDER + "\nput = setattr", "put(it, 'x', 1)"),
    ("it = [[1]]", "it[0].pop()"),
    ("it = [1].append", "it(2)"),
    ("it, put = [1], list.append", "put(it, 2)"),
    ("from heapq import heapify\nit = [3, 1]", "heapify(it)"),
    ("from operator import iadd\nit = [1]", "iadd(it, [2])"),
    ("from collections import defaultdict\nit = defaultdict(int)", "it[1]"),
    ("from collections import deque\nit = deque([1, 2])", "it.rotate()"),
    ("from collections import Counter\nit = Counter()", "it.subtract([1])"),
    ("from collections import Counter\nit = {1: 2}", "Counter.subtract(it, [1])"),
    ("import numpy\nit = numpy.zeros(2)", "it.fill(1)"),
    ("it = 0", "global it; it = it + 1"),
    ("def it():\n    pass", "it.calls = 1"),
    (COUNTER, "it()"),
    (CACHED, "it.x"),
]


def rule_of(before, *lines):
    body = "".join(f"    {line}\n" for line in lines)
    source = f"from boonbane import mechanic\n{before}\n@mechanic\ndef rule(throw):\n{body}"
    return run_cell(source)["rule"]


@pytest.mark.parametrize(("before", "change"), CHANGES)
def test_each_way_to_change_what_lasts_is_noticed_straight_after_the_run(before, change):
    rule = rule_of(before, change)
    environment = Environment()
    environment.scan_rule(rule())
    environment.check()
    rule.function(None)
    with pytest.raises(EnvironmentChanged):
        environment.check()


def test_a_rule_with_no_means_to_change_its_table_is_not_compared_after_every_run():
    rule = rule_of(
        "HARM = {1: 0, 2: 1}",
        "step = lambda throw, total: total + HARM[throw.roll('die', 'd2')]",
        "return throw.loop(step, 0, until=lambda total: total == 100)",
    )
    with patch.object(Watch, "changed", autospec=True, side_effect=Watch.changed) as changed:
        assert odds(rule).distribution() == {100: 1}
    # The loop takes 200 runs.
    assert 0 < changed.call_count < 30


ONE_DIE = "face = throw.roll('die', 'd20')"
LASTING = "rule changes something that lasts from one roll to the next"


@pytest.mark.parametrize(
    ("before", "once"),
    [
        ("used = False", "global used; was, used = used, True"),
        ("used = []", "was = bool(used); used.append(1)"),
        ("class Hero:\n    used = False", "was, Hero.used = Hero.used, True"),
        ("def spent(used=[]):\n    used += [1]\n    return len(used) > 1", "was = spent()"),
    ],
)
def test_a_power_that_one_roll_uses_up_for_the_next_gets_a_caution_and_is_not_spent(before, once):
    rule = rule_of(before, ONE_DIE, "if face != 11: return face", once, "return 11 if was else 20")
    (caution,) = odds(rule).cautions
    assert caution.startswith(LASTING)
    assert [rule().roll(faces=[11]).outcome["outcome"] for _ in range(2)] == [20, 11]


@pytest.mark.parametrize("before", ["import numpy\nused = numpy.zeros(1)", "used = bytearray(1)"])
def test_a_power_that_cannot_be_given_back_still_gets_a_caution(before):
    once = "was, used[0] = used[0], 1"
    rule = rule_of(before, ONE_DIE, "if face != 11: return face", once, "return 11 if was else 20")
    (caution,) = odds(rule).cautions
    assert caution.startswith(LASTING)


def test_an_iterator_that_outlives_a_roll_gets_a_caution():
    rule = rule_of("extra = iter(range(9))", ONE_DIE, "return next(extra) if face == 11 else face")
    (caution,) = odds(rule).cautions
    assert caution.startswith(LASTING)


@pytest.mark.parametrize(
    ("before", "line"),
    [
        ("log = []", "log.append(face)"),
        ("runs = 0", "global runs; runs += 1"),
        ("stack = []", "stack.append(face); face = stack.pop()"),
        ("from functools import cache\nsame = cache(lambda n: n)", "face = same(face)"),
    ],
)
def test_what_no_later_roll_could_read_gets_no_caution(before, line):
    found = odds(rule_of(before, ONE_DIE, line, "return face"))
    assert (found.mean(), found.cautions) == (Fraction(21, 2), ())


TWO_DICE = "a, b = throw.roll('a', 'd20'), throw.roll('b', 'd20')"


@pytest.mark.parametrize(
    ("before", "chance"),
    [
        ("import random", "random.random()"),
        ("from random import random", "random()"),
        ("from random import Random\nown = Random()", "own.random()"),
        ("import random\ndef helper():\n    return random.random()", "helper()"),
        ("def helper():\n    import random\n    return random.random()", "helper()"),
    ],
)
def test_random_is_refused_though_only_one_roll_in_400_uses_it(before, chance):
    rule = rule_of(before, TWO_DICE, f"return {chance} < 1e-9 if a == b == 7 else a > b")
    with pytest.raises(MechanicError, match="uses the random module"):
        odds(rule)


@pytest.mark.parametrize(
    ("before", "chance", "source"),
    [
        ("import secrets", "secrets.randbits(64)", "secrets"),
        ("from secrets import randbelow", "randbelow(2**64)", "secrets"),
        ("from random import SystemRandom\nown = SystemRandom()", "own.random()", "SystemRandom"),
        ("import os", "any(os.urandom(8))", "os.urandom"),
        ("from os import urandom", "any(urandom(8))", "os.urandom"),
        ("import numpy as np", "np.random.random()", "numpy.random"),
        ("from numpy.random import default_rng\nown = default_rng()", "own.random()", "numpy"),
        ("from uuid import uuid4", "uuid4().int", "uuid4"),
        ("import time", "time.time()", "the clock"),
        ("from time import monotonic", "monotonic()", "the clock"),
        ("from datetime import date", "date.today().day", "the clock"),
    ],
)
def test_chance_that_cannot_be_watched_gets_a_caution(before, chance, source):
    rule = rule_of(before, TWO_DICE, f"return {chance} == 0 if a == b == 7 else a > b")
    (caution,) = odds(rule).cautions
    assert caution.startswith(f"rule can reach {source}")


def test_random_that_no_one_run_uses_gets_a_caution():
    rule = rule_of(
        "import random",
        "over = lambda n: n > 3 or (n == 2 and random.random() < 1e-9)",
        "return throw.loop(lambda throw, n: n + throw.roll('die', 'd2'), 0, until=over)",
    )
    (caution,) = odds(rule).cautions
    assert caution.startswith("The random module was used while rule was being solved.")


@pytest.mark.parametrize(
    ("before", "value"),
    [
        ("import random", "random.random() if a > 20 else a"),
        ("import numpy as np", "int(np.sum([a]))"),
        ("import os", "len(os.sep) * a"),
        ("secrets = 1\ndef helper():\n    import json\n    return secrets", "helper() * a"),
    ],
)
def test_a_library_that_gives_no_chance_gets_no_caution(before, value):
    found = odds(rule_of(before, TWO_DICE, f"return {value}"))
    assert (found.mean(), found.cautions) == (Fraction(21, 2), ())


def test_what_python_keeps_for_the_annotations_of_a_class_may_change():
    # From 3.14 on, each annotated class has such a function, and the collector may empty its dict.
    before = "own = {'a': 1}\nclass Hero:\n    def __annotate__(format):\n        return own"
    environment = Environment()
    environment.scan_rule((rule := rule_of(before, "return Hero is None"))())
    rule.function.__globals__["own"].clear()
    environment.spot_check()
    assert not environment.holds(rule.function.__globals__["own"])
