"""A helper is given only the parts that it reads, wherever that can make no difference."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import NamedTuple

import pytest

from boonbane import mechanic
from boonbane.solving.calls import Calls
from tests.support.solving_ways import WAYS, rolled_to_the_end, solved, solved_by


@dataclass
class Fighter:
    hp: int
    bonus: int = 1
    ally: object = None
    gear: list = field(default_factory=list)
    armour = 1

    def strike(self, throw, other):
        other.hp -= throw.roll("damage", "d2") + self.bonus - self.armour

    def drain(self, throw, other):
        other.hp -= throw.roll("damage", "d2")
        return self.hp

    def guard(self, throw):
        self.ally.ally.hp -= throw.roll("damage", "d2")
        return self.hp

    def loot(self, throw):
        self.gear.append(throw.roll("coins", "d2"))

    def rage(self, throw):
        return self.fury + throw.roll("fury", "d2") * self.fury

    @property
    def fury(self):
        self.hp -= 1
        return self.hp


class Veteran(Fighter):
    def drain(self, throw, other):
        return super().drain(throw, other) + self.bonus


class Counting(Fighter):
    def __getattribute__(self, name):
        if name == "bonus":
            self.hp += 1
        return super().__getattribute__(name)


@dataclass(slots=True)
class Slotted:
    hp: int
    bonus: int


class Named(NamedTuple):
    hp: int
    bonus: int


CHAMPION = Fighter(5)
CASES = []


def case(function):
    CASES.append(function)
    return function


@case
def a_fighter_may_be_its_own_target(throw):
    hero = Fighter(5)
    return hero.drain(throw, hero), hero.drain(throw, other=hero), hero.hp


@case
def an_attribute_may_lead_back_to_its_owner(throw):
    hero = Fighter(5)
    hero.ally = Fighter(3, ally=hero)
    return hero.guard(throw), hero.guard(throw), hero.hp


@case
def a_list_that_is_only_looked_up_is_still_changed(throw):
    hero = Fighter(5)
    hero.loot(throw)
    hero.loot(throw)
    return tuple(hero.gear)


@case
def a_property_runs_each_time(throw):
    hero = Fighter(5)
    return hero.rage(throw), hero.rage(throw), hero.hp


@case
def super_takes_the_whole_object(throw):
    hero, foe = Veteran(5), Fighter(5)
    return hero.drain(throw, foe), foe.drain(throw, hero), hero.drain(throw, foe)


@case
def a_class_may_see_each_lookup(throw):
    hero, foe = Counting(5), Fighter(5)
    hero.strike(throw, foe)
    hero.strike(throw, foe)
    return hero.hp, foe.hp


@case
def a_closure_may_change_the_argument(throw):
    hero = Fighter(5)

    def wound(throw, who):
        hero.hp -= throw.roll("damage", "d2")
        return who.hp

    return wound(throw, hero), wound(throw, hero)


def watcher(throw, who):
    face = throw.roll("glance", "d2")
    return lambda: face + who.hp


@case
def a_closure_may_read_the_argument_later(throw):
    hero = Fighter(5)
    look = watcher(throw, hero)
    hero.hp -= throw.roll("damage", "d2")
    return look()


def lend(throw, who):
    face = throw.roll("loan", "d2")
    CHAMPION.hp += face
    seen = who.hp
    CHAMPION.hp -= face
    return seen


@case
def a_global_may_be_changed_and_put_back(throw):
    return lend(throw, CHAMPION), lend(throw, CHAMPION)


def luck(throw, who):
    face = throw.roll("luck", "d2")
    try:
        return face + who.luck
    except AttributeError as error:
        return str(error)


@case
def an_attribute_may_be_missing(throw):
    return luck(throw, SimpleNamespace(luck=2)), luck(throw, Fighter(5))


def describe(throw, who):
    return who.__module__ * throw.roll("times", "d2")


@case
def a_special_name_is_the_objects_own(throw):
    return describe(throw, Fighter(5)), describe(throw, Fighter(4))


def tagged(throw, who, /, **tags):
    return who.hp + tags["who"].bonus * throw.roll("tag", "d2")


@case
def a_keyword_may_have_the_name_of_another_parameter(throw):
    return tagged(throw, Fighter(5), who=Fighter(4)), tagged(throw, Fighter(4), who=Fighter(3))


def wear(throw, who, blows):
    for _ in blows:
        who.hp -= throw.roll("blow", "d3")
    return who.hp


@case
def a_call_that_is_run_in_place_does_not_take_the_next_ones_draw(throw):
    hero, nothing = Slotted(9, 0), (each for each in ())
    return wear(throw, hero, nothing), wear(throw, hero, (1, 2)), wear(throw, hero, nothing)


@case
def a_call_is_given_each_runs_own_objects(throw):
    hero, foe = Slotted(9, 0), Slotted(7, 0)
    return wear(throw, foe, (1, 2)), wear(throw, who=hero, blows=(1, 2)), hero.hp, foe.hp


def swap(throw, who, other):
    if throw.roll("swap", "d2") == 1:
        who = other
    return who.hp


@case
def a_parameter_may_be_set_again(throw):
    return swap(throw, Fighter(5), Fighter(4)), swap(throw, Fighter(3), Fighter(4))


def hit(throw, own, other):
    other["hp"] -= throw.roll("damage", "d2") + own["bonus"]
    return own["hp"]


@case
def a_dict_may_be_its_own_target(throw):
    hero, foe = {"hp": 9, "bonus": 1}, {"bonus": True, "hp": 7}
    return hit(throw, hero, foe), hit(throw, foe, hero), hit(throw, hero, hero), foe["hp"]


@case
def a_dict_may_make_up_a_key(throw):
    hero, foe = defaultdict(int, hp=9), {"hp": 7}
    return hit(throw, hero, foe), hit(throw, Counter(), foe), tuple(hero), foe["hp"]


@case
def a_key_may_be_missing(throw):
    foe = {"hp": 7}
    try:
        return hit(throw, {"bonus": 1}, foe)
    except KeyError:
        return foe["hp"]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("function", CASES)
def test_it_gives_the_odds_of_really_rolling(function, way):
    bound = mechanic(function)()
    with solved_by(way):
        assert solved(bound.odds) == rolled_to_the_end(bound)


def attack(throw, who):
    return throw.roll("attack", "d2") + who.bonus


def attack_by_key(throw, who):
    return throw.roll("attack", "d2") + who["bonus"]


@pytest.mark.parametrize("kind", [Fighter, Slotted, Named, SimpleNamespace, dict])
def test_hit_points_that_a_helper_ignores_do_not_multiply_its_work(kind, monkeypatch):
    helper = attack_by_key if kind is dict else attack
    calls, solve = [], Calls._solve

    def noted(self, problem, function, **options):
        calls.append(function)
        return solve(self, problem, function, **options)

    @mechanic
    def rule(throw):
        hp = throw.roll("hp", "d20")
        return helper(throw, kind(hp=hp, bonus=throw.roll("bonus", "d3"))) + hp

    monkeypatch.setattr(Calls, "_solve", noted)
    with solved_by("merging"):
        assert rule().odds().mean() == 10.5 + 2 + 1.5
    assert calls.count(helper) == 3
