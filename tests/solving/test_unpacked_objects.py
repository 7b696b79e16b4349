"""An object that holds a whole game costs what plain variables would."""

import os
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from textwrap import indent
from unittest.mock import patch

import pytest

from boonbane import MechanicError, mechanic, odds
from boonbane.solving.merging.rewrites import object_parts
from boonbane.solving.merging.rewrites.methods_apart import MethodsApart
from tests.support.grammar import written
from tests.support.solving_ways import (
    RAISES,
    TooManyRolls,
    assert_merges_as_rolled,
    rolled,
    run_cell,
    solved,
    solved_by,
)

RULES = int(os.environ.get("BOONBANE_FUZZ", "150"))
DIE = "throw.roll('die', 'd2')"


@contextmanager
def unpacking():
    """Merges all that it can, and lists whether each object that was tried could be unpacked."""
    tried, parts_of = [], object_parts.parts_of

    def noted(*given, **named):
        tried.append((parts := parts_of(*given, **named)) is not None)
        return parts

    with solved_by("merging"), patch.object(object_parts, "parts_of", noted):
        yield tried


class Battle:
    def __init__(self, throw, hero, foe):
        self.throw, self.round, self.hero, self.foe = throw, 0, hero, foe

    @property
    def is_over(self):
        """Whether either has fallen."""
        return self.hero <= 0 or self.foe <= 0

    def blow(self, needs, damage):
        if self.throw.roll("hit", "d20") < needs:
            return 0
        return self.throw.roll("damage", damage)

    def exchange(self):
        self.round += 1
        self.foe -= self.blow(6, "d8+4")
        if self.is_over:
            return
        self.hero -= self.blow(11, "2d6+2")

    def fight(self):
        while not self.is_over:
            self.exchange()
        return self.round if self.hero > 0 else -self.round


def standing(hp, hit, damage):
    """The chance that a fighter still stands after 0, 1, 2 … attacks."""
    left, blows = {hp: Fraction(1)}, odds(damage).distribution()
    while True:
        yield sum(left.values())
        after = {hp: chance * (1 - hit) for hp, chance in left.items()}
        for hp, chance in left.items():
            for blow in filter(lambda blow, hp=hp: blow < hp, blows):
                after[hp - blow] = after.get(hp - blow, 0) + chance * hit * blows[blow]
        left = after


def test_a_battle_that_plays_itself():
    found = odds(mechanic(lambda throw: Battle(throw, 44, 59).fight()), budget=10)
    foe, hero = standing(59, Fraction(3, 4), "d8+4"), standing(44, Fraction(1, 2), "2d6+2")
    foe_before = next(foe)
    for turn, foe_after, hero_before in zip(range(1, 25), foe, hero, strict=False):
        missing = (foe_before - foe_after) * hero_before - found.distribution().get(turn, 0)
        assert 0 <= missing <= found.unresolved < 1e-12
        foe_before = foe_after


@dataclass
class Fighter:
    hp: int
    dealt: int = 0

    def strike(self, throw, other):
        if throw.roll("hit", "d2") == 2:
            damage = throw.roll("damage", "d2")
            if damage == 2 and throw.roll("critical", "d2") == 2:
                damage *= 2
            other.hp -= damage
            self.dealt += damage


def test_two_objects_may_be_handed_to_each_other():
    @mechanic
    def duel(throw):
        hero, foe = Fighter(3), Fighter(4)
        for _ in range(2):
            hero.strike(throw, foe)
            foe.strike(throw, other=hero)
        return hero.hp, foe.hp

    with unpacking() as tried:
        assert_merges_as_rolled(duel())
    # Each is tried on the first run, and again on the run that checks it.
    assert tried.count(True) >= 4
    assert all(tried)


def test_a_fault_in_a_method_names_its_own_line():
    source = """
class Game:
    def __init__(self):
        self.left = 2
    def turn(self, throw):
        self.left -= throw.roll("die", "d2")
        self.left //= self.left
def rule(throw):
    game = Game()
    game.turn(throw)
    return game.left
"""
    with unpacking() as tried, pytest.raises(MechanicError, match="line 7"):
        odds(mechanic(run_cell(source)["rule"]))
    assert all(tried)
    assert tried


@pytest.mark.parametrize(
    ("play", "method"),
    [
        (
            "while one.score + other.score < 5:\n  one.long_turn(throw)\n  other.turn(throw)",
            "long_turn",
        ),
        ("other.turn(throw)\none.long_turn(throw)\none.score += other.score", "long_turn"),
        ("for _ in range(2):\n  one.long_turn(throw)", "long_turn"),
        ("while one.score < 3:\n  one.score += one.long_look(throw)", "long_look"),
        ("while one.score < 3:\n  one.long_turn(throw)\n  one.gold += one.score", "long_turn"),
        ("while one.score < 3:\n  one.long_turn(throw)", None),
    ],
)
def test_a_long_method_is_solved_apart_where_its_caller_holds_more(play, method):
    source = f"""
class Player:
    def __init__(self):
        self.score = self.gold = self.turns = 0
    def turn(self, throw):
        self.turns += 1
        self.score += throw.roll("die", "d2")
    def long_turn(self, throw):
        for _ in range(2):
            self.turn(throw)
    def long_look(self, throw):
        best = max(throw.roll("die", "d2") for _ in range(2))
        return best + self.score
def rule(throw):
    one, other = Player(), Player()
{indent(play, "    ")}
    return one.score, one.gold
"""
    apart = patch.object(MethodsApart, "call_of", autospec=True, side_effect=MethodsApart.call_of)
    with unpacking() as tried, apart as calls:
        assert_merges_as_rolled(mechanic(run_cell(source)["rule"])())
    assert set(tried) == {True}
    assert {call.args[-1].__name__ for call in calls.call_args_list} == {method} - {None}


CLASSES = """
import dataclasses, types, weakref
step = 1

@dataclasses.dataclass{slots}
class Game:
    hp: int = 2
    gold: int = 0
    deeds: int = 0
    bag: list = dataclasses.field(default_factory=list)
    bonus = 1

    @property
    def is_rich(self):
        return self.gold > 1

    def stride(self, times=1):
        return step * times

    def best(self, least):
        return max([it for it in (self.hp, self.gold) if it >= least], default=0)

    def pay(self, cost):
        self.gold -= cost
        return self.gold

    def duel(self, throw, other):
        other.hp -= self.act(throw)
        return other.pay(self.hp)

    def act(self, throw, n=1):
{act}

def rest(throw, it, n):
{rest}

def rule(throw):
{rule}
"""
GRAMMAR = {
    "DIE": [DIE],
    "VALUE": [
        *["DIE", "DIE", "n", "n", "OWN.hp", "OWN.gold", "OWN.hp + n", "OWN.pay(1)"] * 2,
        *["OWN.bonus", "OWN.pay(n)", "OWN.pay(DIE)", "OWN.stride()"],
        *["OWN.best(n)", "OWN.best(OWN.pay(1))", "OWN.pay(1) - OWN.gold", "OWN.gold - OWN.pay(1)"],
        *["sum(OWN.stride(2) for step in (5, 6))", "len(OWN.bag)", "OWN.stride(times=n)"],
    ],
    "TEST": ["DIE == 1", "OWN.is_rich", "not OWN.is_rich", "VALUE > 1", "n > 1 and OWN.pay(1)"],
    "CHANGE": [
        *["OWN.gold += VALUE", "OWN.hp = VALUE", "n += VALUE", "n = VALUE", "OWN.bag.append(n)"],
        *["OWN.hp, OWN.gold = OWN.gold, VALUE", "OWN.pay(n)", "OWN.deeds += n"],
    ],
    "STEP": [
        *["CHANGE", "CHANGE", "CHANGE", "if TEST: STEP", "if TEST:\n  return VALUE\nCHANGE"],
        "if TEST:\n  CHANGE\nelse:\n  return 7",
        "for _ in range(2):\n  CHANGE\n  if TEST:\n    return n\nelse:\n  CHANGE",
        "for _ in range(2):\n  if TEST:\n    break\n  if TEST:\n    return n",
        "try:\n  CHANGE\n  n //= OWN.gold\nexcept ZeroDivisionError:\n  CHANGE",
    ],
    "CALL": [
        "game.act(throw)", "game.act(throw, n)",
        "rest(throw, game, n)", "rest(throw, n=2, it=game)",
    ],
    "PLAY": [
        *["CALL", "n = CALL", "game.gold += CALL", "if CALL > 1:\n  CHANGE", "n = CALL + CALL"],
        "for _ in range(2):\n  CALL",
        *["ally.act(throw)\nn = CALL", "n = game.duel(throw, ally)\nn += ally.duel(throw, game)"],
        "turns = 0\nwhile CALL < 3:\n  turns += 1\n  if turns == 1:\n    continue\n  break",
        "try:\n  n = 1 // CALL\nexcept ZeroDivisionError:\n  pass",
    ],
}  # fmt: skip


def random_source(random):
    def suite(form, own, margin):
        return indent(written(form, {**GRAMMAR, "OWN": [own]}, random), " " * margin)

    return CLASSES.format(
        slots=random.choice(["", "(slots=True)"]),
        act=suite("STEP\nSTEP\nreturn VALUE", "self", 8),
        rest=suite("STEP\nreturn it.act(throw, n)", "it", 4),
        rule=suite(
            "n = 1\ngame, ally = Game(gold=DIE), Game()\nPLAY\n"
            "return repr((n, game.gold, game.hp, game.bag, ally.hp))",
            "game",
            4,
        ),
    )


def test_random_games_give_the_odds_of_really_rolling():
    unpacked = 0
    for seed in range(RULES):
        rule = mechanic(run_cell(source := random_source(Random(seed)))["rule"])()
        with suppress(TooManyRolls), unpacking() as tried:
            expected = rolled(lambda faces, rule=rule: rule.roll(faces=faces), 300)
            assert solved(rule.odds) == expected, source
            unpacked += bool(tried) and expected != RAISES
            assert all(tried), source
    assert unpacked > RULES / 6


# In each of these the object is not all that it seems, or is reached in another way.
@pytest.mark.parametrize(
    ("members", "play"),
    [
        ("def __init__(self):\n  self.hp, self.twin = 0, self", "game.twin.hp += DIE"),
        ("def __init__(self, all):\n  all.append(self)", "game.hp = DIE\nn = all[0].hp"),
        ("def __init__(self):\n  self.hurt = self.wound", "game.hurt(DIE)"),
        ("def __init__(self):\n  self.wound = abs", "game.wound(DIE)"),
        (
            "def __init__(self, all):\n  all.append(weakref.ref(self))",
            "game.hp = all.pop()() is None",
        ),
        (
            "def __new__(cls):\n  return types.SimpleNamespace(hp=1, wound=abs)",
            "game.hp += DIE\nn = game.twice",
        ),
        (
            "def __setattr__(self, name, to):\n  object.__setattr__(self, name, 2 * to)",
            "game.hp = DIE",
        ),
        ("def __getattr__(self, name):\n  return self.hp", "game.hp = DIE\nn = game.luck"),
        ("def __getattribute__(self, name):\n  return 7", "game.hp = DIE"),
        ("", "game.twice = DIE\nn = game.twice"),
        ("", "game.luck = DIE\nn = game.luck"),
        ("", "game.hp = DIE\ndel game.hp"),
        ("__slots__ = ()", "game.hp = DIE"),
        ("", "look = lambda: game.hp\ngame.hp = DIE\nn = look()"),
        ("", "look = (game.hp for _ in 'a')\ngame.hp = DIE\nn = next(look)"),
        ("", "n = [0 for game.hp in (DIE,)]"),
        ("", "game.hp = DIE\nmatch 1:\n  case game.hp:\n    n = 5"),
        ("", "game.hp += game.wound(DIE)"),
        (
            "def hit(self, other):\n  other.hp += 1\n  return 5",
            "foe = [Game()][0]\nfoe.hp += game.hit(foe)\nn = foe.hp + DIE",
        ),
        (
            "def call(self, it):\n  it()\n  return 5",
            "def more():\n  nonlocal n\n  n += 1\nn += game.call(more)\nn += DIE",
        ),
        ("def plus(self, it):\n  return sum(n + it for n in (1, 2))", "n = game.plus(n) + DIE"),
        ("", "other = game\nother.hp = DIE"),
        ("", "Game.hp = DIE\nn = game.hp\nGame.hp = 0"),
        ("", "setattr(Game, 'hp', DIE)\nn = game.hp\nsetattr(Game, 'hp', 0)"),
        ("", "old, Game.wound = Game.wound, abs\nn = game.wound(-2)\nGame.wound = old\nn += DIE"),
        (
            "def long(self, throw):\n  for _ in 'ab':\n    self.hp += 1\n    1 // (DIE - 1)",
            "try:\n  game.long(throw)\nexcept ZeroDivisionError:\n  n += 1",
        ),
        (
            "def then(self, first, it):\n  return first() or it",
            "def more():\n  nonlocal n\n  n += 1\ngame.hp = game.then(more, n) + DIE",
        ),
        ("def double(self, it):\n  return (n := it) + n", "game.hp = game.double(1) + DIE"),
        ("", "while game.wound(DIE) < 0:\n  pass\nelse:\n  game.hp = 9"),
        (
            "def swap(self, it):\n  self = it\n  self.hp += 1",
            "game.swap(types.SimpleNamespace(hp=5))\nn = DIE",
        ),
        ("def drop(self, throw):\n  throw = 0\n  self.hp = 1", "game.drop(throw)\nn = DIE"),
    ],
)
def test_an_object_keeps_whatever_shows(members, play):
    made = "Game(all)" if "all)" in members else "Game()"
    body = f"n, all = 3, []\ngame = {made}\n{play}\nreturn repr((n, game.hp))"
    source = f"""
import types, weakref
class Game:
    hp = 0
    def wound(self, n):
        self.hp -= n
        return n
    @property
    def twice(self):
        return 2 * self.hp
    @twice.setter
    def twice(self, n):
        self.hp = 5 * n
{indent(members.replace("DIE", DIE), "    ")}
def rule(throw):
{indent(body.replace("DIE", DIE), "    ")}
"""
    assert_merges_as_rolled(mechanic(run_cell(source)["rule"])(), source)


@pytest.mark.parametrize(
    "start", ["{'hit points': 3, 'hit_points': 0}", "dict(hit_points=0, **{'hit points': 3})"]
)
def test_a_dict_may_hold_the_game(start):
    source = f"""
def turn(throw, state):
    state["hit points"] -= throw.roll("die", "d2")
    state["hit_points"] += 1
def rule(throw):
    state = {start}
    while state["hit points"] > 0:
        turn(throw, state)
    return state["hit_points"]
"""
    with unpacking() as tried:
        found = odds(mechanic(run_cell(source)["rule"]))
    assert found.distribution() == {2: Fraction(3, 4), 3: Fraction(1, 4)}
    assert set(tried) == {True}
