"""A list or a total in an object, a dict or a closure costs only what is read of it."""

import os
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from math import comb
from random import Random
from unittest.mock import patch

import pytest

from boonbane import LimitError, MechanicError, mechanic, odds
from boonbane.solving.merging.stand_ins import placing
from tests.support.solving_ways import assert_merges_as_rolled, run_cell, solved_by

RULES = int(os.environ.get("BOONBANE_FUZZ", "60"))


@contextmanager
def shortening():
    """Counts the stand-ins that were `made`, and the searches that were `given up`."""
    seen, place, give_up = Counter(), placing.StandIns.placed, placing.StandIns._give_up

    def placed(*given):
        if copies := place(*given):
            seen["made"] += 1
        return copies

    def given_up(*given):
        seen["given up"] += 1
        give_up(*given)

    with patch.multiple(placing.StandIns, placed=placed, _give_up=given_up):
        yield seen


@dataclass
class Fighter:
    hp: int
    log: list[str] = field(default_factory=list)

    def strike(self, throw, other):
        damage = throw.roll("damage", "d6")
        other.hp -= damage
        self.log.append(f"a blow of {damage}")


def test_each_fighter_may_keep_a_log():
    @mechanic
    def duel(throw):
        hero, foe = Fighter(30), Fighter(30)
        while hero.hp > 0:
            hero.strike(throw, foe)
            if foe.hp <= 0:
                return True
            foe.strike(throw, hero)
        return False

    # The hero wins in round n if that blow is the first to reach 30, and the foe's have not.
    short = [Fraction(1), *(odds(f"{n}d6").chance("total<30") for n in range(1, 31))]
    assert odds(duel, budget=10).mean() == sum(
        (short[n - 1] - short[n]) * short[n - 1] for n in range(1, 31)
    )


class Player:
    def __init__(self):
        self.rolls = []

    def roll(self, throw):
        self.rolls.append(throw.roll("die", "d6"))

    def score(self):
        return sum(self.rolls)


def test_a_players_rolls_cost_their_total():
    @mechanic
    def game(throw):
        player = Player()
        for _ in range(25):
            player.roll(throw)
        return player.score()

    assert odds(game, budget=10).distribution() == odds("25d6").distribution()


def test_a_list_that_a_helper_fills_may_count_the_turns():
    def move(throw, log):
        log.append(step := throw.roll("move", "d2"))
        return step

    @mechanic
    def turns(throw):
        moves, square = [], 0
        while square < 60:
            square += move(throw, moves)
        return len(moves)

    short = [sum(Fraction(comb(n, k), 2**n) for k in range(60 - n)) for n in range(60)]
    assert odds(turns, budget=10).mean() == sum(short)


def test_a_refusal_names_a_list_that_has_a_stand_in():
    def move(throw, log):
        log.append(throw.roll("move", "d1000"))

    @mechanic
    def long_walk(throw):
        moves = []
        for _ in range(1000):
            move(throw, moves)
        return sum(moves), max(moves)

    with shortening() as seen, pytest.raises(LimitError, match="multiply: moves"):
        odds(long_walk, budget=1)
    assert seen.keys() == {"made"}


PRELUDE = """
import copy, dataclasses, heapq, json, pickle
from collections.abc import Hashable
from itertools import chain
from types import SimpleNamespace

@dataclasses.dataclass
class Hero:
    log: list = dataclasses.field(default_factory=list)

@dataclasses.dataclass(slots=True)
class Slotted:
    log: list

class Joined(tuple):
    def __radd__(self, other):
        return ()

def note(throw, entries):
    for _ in range(2):
        entries.append(throw.roll("note", "d2"))
"""
# Each way to hold the list: how it is started, what it goes by, and another way to reach it.
HOLDERS = [
    ("[it] = [Hero()]", "it.log", "getattr(it, 'log')"),
    ("it = Hero()", "it.log", "getattr(it, 'log')"),
    ("[it] = [Slotted([3])]", "it.log", "getattr(it, 'log')"),
    ("it = SimpleNamespace(log=[1, 2])", "it.log", "getattr(it, 'log')"),
    ("[it] = [{'log': []}]", "it['log']", "it.get('log')"),
    ("it = [Hero(), Hero()]; it[1].log = it[0].log", "it[1].log", "getattr(it[0], 'log')"),
    ("it = {'log': []}; log = it['log']; size = lambda: len(log)", "log", "it.get('log')"),
]
ADDITIONS = [
    "{0}.append(face)", "{0}.append(face > 1)", "{0} += [face, turn]", "note(throw, {0})",
    "{0}.extend(range(face))", "{0}.clear() if face == turn else {0}.append(-face)",
]  # fmt: skip
SUMMARIES = [
    "len({})", "not {}", "sum({})", "max({}, default=0)", "min({})", "{}[-1]", "{}[-3]", "{}[-2:]",
    "({} and 1) == 1", "0",
]  # fmt: skip
# These come by the other way, so the source gives no warning of them.
OTHER_READINGS = [
    "len({})", "sum({})", "not {}", "{}[0]", "{}[-4:]", "{}[-1:0]", "{}[-2::2]", "{}[-True]",
    "{} == []", "[2, 2] != {}", "[2] < {}", "2 in {}", "[0] + {}", "2 * {}", "{} + [0]", "{}",
    "str({})", "format({})", "'%s' % ({},)", "{}.count(2)", "[*reversed({})]", "sorted({})",
    "[*{}]", "isinstance({}, list)", "type({}) is list", "{}.pop()", "list.copy({})",
    "json.dumps({})", "copy.deepcopy({})", "pickle.loads(pickle.dumps({}))", "heapq.heappop({})",
    "{}.__len__()", "isinstance({}, Hashable)",
    "hasattr({}, 'sort')", "hasattr({}, '_length')",
]  # fmt: skip


def rule_with(holder, addition, result, more=""):
    start, label, _ = holder
    source = f"""{PRELUDE}
def rule(throw):
    {start}
    for turn in range(2):
        face = throw.roll("die", "d2")
        {addition.format(label)}
    {more}
    return repr(({result},))
"""
    return mechanic(run_cell(source)["rule"])(), source


@pytest.mark.parametrize("summary", SUMMARIES)
@pytest.mark.parametrize("holder", HOLDERS, ids=lambda holder: holder[0])
def test_a_summary_needs_no_second_search(holder, summary):
    with shortening() as seen:
        assert_merges_as_rolled(*rule_with(holder, ADDITIONS[0], summary.format(holder[1])))
    assert seen.keys() == {"made"}


@pytest.mark.parametrize("reading", OTHER_READINGS)
@pytest.mark.parametrize("summary", ["0", "not {0}, {0}[-2], max({0})"])
def test_a_reading_that_the_source_does_not_show(summary, reading):
    holder = HOLDERS[0]
    result = f"{summary.format(holder[1])}, {reading.format(holder[2])}"
    assert_merges_as_rolled(*rule_with(holder, ADDITIONS[0], result))


@pytest.mark.parametrize(
    ("more", "result"),
    [
        ("pass", "it"),
        ("pass", "it == Hero([1, 2])"),
        ("pass", "dataclasses.asdict(it)"),
        ("it.log.append(0.1)", "sum(it.log)"),
        ("it.log.append(other := [1]); other[0] = 5", "it.log[-1]"),
        ("it.log += [1]; it.log += {1: 2}", "len(it.log)"),
        ("sum = max", "sum(it.log)"),
        ("it.log = [other := [1]]; throw.roll('x', 'd2'); other[0] = 5", "it.log[-1]"),
        ("it.log.clear(); it.log += [[2], other := [1]]; other[0] = 5", "max(it.log)"),
        ("it.log += Joined()", "len(it.log)"),
        ("it.log = map(abs, chain(getattr(it, 'log'), [-1]))", "min(it.log)"),
        ("it.log = map((3).__mul__, chain(map(int, []), getattr(it, 'log')))", "sum(it.log)"),
        ("it.log = map((3).__add__, chain(getattr(it, 'log')))", "sum(it.log)"),
        ("n = 0\n    match getattr(it, 'log'):\n        case [a, b]: n = a", "n"),
        ("try: n = heapq.heappop(getattr(it, 'log'))\n    except Exception: n = 0", "n"),
    ],
)
def test_what_a_stand_in_could_get_wrong(more, result):
    assert_merges_as_rolled(*rule_with(HOLDERS[0], ADDITIONS[0], result, more))


def test_a_list_that_a_call_was_given_is_changed_for_its_caller():
    def fill(throw, log):
        for _ in range(3):
            log.append(throw.roll("die", "d2"))

    @mechanic
    def rule(throw):
        fill(throw, (hero := {"log": []})["log"])
        return len(hero["log"])

    # A third call would show that the search had to start again.
    assert len(assert_merges_as_rolled(rule())) == 2


@mechanic
def retreat(throw):
    hero = Fighter(4)
    while hero.hp > 0:
        if throw.choose("flee", (False, True)):
            return hero.hp
        hero.log.append(damage := throw.roll("damage", "d2"))
        hero.hp -= 3 * damage - 3
        hero.hp -= 1
    return 0


def test_a_policy_sees_the_list_itself():
    def flee(choice):
        return type(choice.state.hero.log) is list and choice.state.hero.hp < 4

    with solved_by("merging"):
        assert odds(retreat, choose={"flee": flee}).chance(3) == Fraction(1, 2)


def test_a_strategy_sees_the_list_itself():
    with solved_by("merging"):
        best = odds(retreat, best="outcome=1")
        with shortening() as seen:
            assert best.strategy("flee").records()
    assert not seen


def test_a_global_log_is_left_with_no_stand_in():
    rule, _ = rule_with(HOLDERS[0], "{0}.append(face); Seen.append(it)", "0")
    seen = rule.mechanic.function.__globals__["Seen"] = []
    with solved_by("merging"):
        rule.odds()
    assert {type(each.log) for each in seen} == {list}


def test_a_set_whose_order_is_unknown_may_be_held_beside_a_list():
    @mechanic
    def collected(throw):
        missing = {7, 15, 23, 31, 39, 47}
        hero = Fighter(0)
        for _ in range(20):
            hero.log.append("a turn")
            hero = Fighter(0)
            missing.discard(8 * throw.roll("die", "d6") - 1)
        return not missing and hero.hp == 0

    expected = sum((-1) ** k * comb(6, k) * Fraction(6 - k, 6) ** 20 for k in range(7))
    assert odds(collected, budget=10).mean() == expected


def test_a_fault_is_told_as_the_rules_own():
    rule, _ = rule_with(HOLDERS[0], "note(throw, {0}); " * 4, "1 // (len(it.log) - 16)")
    fault = pytest.raises(MechanicError, match="ZeroDivisionError")
    with solved_by("merging"), shortening() as seen, fault as raised:
        rule.odds()
    assert seen.keys() == {"made"}
    assert "log=…" in str(raised.getrepr(showlocals=True, chain=True))


def test_random_uses_agree_with_the_roller():
    with shortening() as seen:
        for seed in range(RULES):
            random = Random(seed)
            _, label, other = holder = random.choice(HOLDERS)
            readings = [it.format(label) for it in random.sample(SUMMARIES, 2)]
            readings += [random.choice(OTHER_READINGS).format(other)] * (seed % 3 == 0)
            addition = "; ".join(random.sample(ADDITIONS, 2))
            assert_merges_as_rolled(*rule_with(holder, addition, ", ".join(readings)))
    assert seen["made"] > RULES / 2
    assert seen["given up"] > RULES / 10


def test_a_battle_may_count_what_nothing_reads():
    class Battle:
        def __init__(self):
            self.hp, self.round, self.stats = 20, 0, {"misses": 0, "dealt": 0.0, "story": ""}

        def fight(self, throw):
            self.round += 1
            face = throw.roll("die", "d3")
            self.hp -= face - 1
            self.stats["misses"] += face == 1
            self.stats["dealt"] += face / 3
            self.stats["story"] += f"A {face}. "

    @mechanic
    def overkill(throw):
        battle = Battle()
        while battle.hp > 0:
            battle.fight(throw)
        return battle.hp

    # Each blow that lands takes 1 or 2, so exactly 0 is reached with a chance of 2/3 + (-1/2)ⁿ/3.
    assert odds(overkill, budget=10).chance(0) == Fraction(2, 3) + Fraction(1, 3 * 2**20)


TOTALS = """
import copy, dataclasses, json, math
from collections import Counter
from collections.abc import Iterable

@dataclasses.dataclass
class Hero:
    hits: int = 0
    log: list = dataclasses.field(default_factory=list)

@dataclasses.dataclass(slots=True)
class Slotted:
    hits: int = 0

class Seeing:
    def __radd__(self, total):
        return 1 // (total - 3)

def rule(throw):
    one, other, slotted, counts = Hero(), Hero(), Slotted(), Counter()
    for _ in range(2):
        one.hits += throw.roll("die", "d2")
        other.hits += throw.roll("die", "d2")
        slotted.hits -= 1
        counts["hits"] += throw.roll("die", "d2")
    hidden = getattr(one, "hi" + "ts")
    {more}
    return repr(({result},))
"""


@pytest.mark.parametrize(
    "result",
    [
        *["one == other", "[one, other].index(other)", "one", "slotted", "counts.total()"],
        *[
            "hidden",
            "hidden + 1",
            "1 + hidden",
            "hidden * 2",
            "-hidden",
            "hidden > 2",
            "not hidden",
        ],
        *[
            "'abcde'[hidden]",
            "range(hidden)",
            "float(hidden)",
            "hidden in (2, 3)",
            "{hidden: 1}[2]",
        ],
        *["isinstance(hidden, int)", "isinstance(hidden + 0.5, int)", "type(hidden) is int"],
        *["math.sqrt(hidden)", "round(hidden)", "json.dumps(hidden)", "f'{hidden:03}'"],
        *[
            "hidden.bit_length()",
            "copy.copy(one)",
            "hidden | 1",
            "divmod(7, hidden)",
            "abs(hidden)",
        ],
        *[
            "hidden + 'a'",
            "hidden + Seeing()",
            "hidden + 1 == hidden + 1",
            "'%d' % hidden",
            "isinstance(hidden, Iterable)",
            "hasattr(hidden, '__len__')",
        ],
    ],
)
def test_a_total_that_is_read_where_the_source_does_not_show(result):
    source = TOTALS.format(more="pass", result=result)
    assert_merges_as_rolled(mechanic(run_cell(source)["rule"])(), source)


def test_a_total_that_proves_to_be_read_leaves_the_other_stand_ins():
    source = TOTALS.format(more="one.log.append(1)", result="hidden")
    with shortening() as seen, patch.object(placing, "ShortList", wraps=placing.ShortList) as made:
        assert_merges_as_rolled(mechanic(run_cell(source)["rule"])())
    assert seen["given up"] == 1
    assert len({call.args[0] for call in made.call_args_list}) == 2


def test_a_party_that_is_gone_through_once_costs_one_hero_at_a_time():
    @mechanic
    def fallen(throw):
        party, dead = [{"passed": 0, "failed": 0} for _ in range(12)], 0
        for place, hero in enumerate(party):
            while hero["passed"] < 3 and hero["failed"] < 3:
                hero["passed" if throw.roll("save", "d20") > 10 else "failed"] += 1
            dead += hero["failed"] == 3 and place > 0
        return dead

    expected = {n: Fraction(comb(11, n), 2**11) for n in range(12)}
    assert odds(fallen, budget=5).distribution() == expected


@pytest.mark.parametrize(
    "other_way", ["party[0]['all'] = party[1]['all'] = party", "own = {'all': party}"]
)
def test_a_party_that_grows_while_it_is_gone_through(other_way):
    source = f"""
def rule(throw):
    party, total, own = [{{}}, {{}}], 0, None
    {other_way}
    for hero in party:
        total += (face := throw.roll("die", "d2"))
        if face == 2 and total < 5 and (own or hero):
            (own or hero)["all"].append({{}})
    return total
"""
    assert_merges_as_rolled(mechanic(run_cell(source)["rule"])())
