"""Python that is easy to split or copy wrongly. Each rule is named for the fact that it shows."""

import functools
import itertools
import linecache
import math
import runpy
from collections import Counter, OrderedDict, defaultdict, deque
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from types import SimpleNamespace
from typing import ClassVar, NamedTuple

import numpy as np
import pytest

from boonbane import d, mechanic
from tests.support.agreement import assert_agrees
from tests.support.solving_ways import WAYS, rolled_to_the_end, run_cell, solved, solved_by

CASES = []


def trap(function=None, *, merges=True, choose=None):
    if function is None:
        return functools.partial(trap, merges=merges, choose=choose)
    CASES.append(pytest.param(function, merges, choose, id=function.__name__))
    return function


replayed = trap(merges=False)


def coin(throw):
    return throw.roll("coin", "d2")


# A comprehension's variable may have the name of a helper.


def measure(given):
    return len(given)


def lowest_of(given):
    return min(given)


@trap
def a_list_is_given_to_the_variable_and_not_to_the_helper(throw):
    dice = [coin(throw) for _ in range(3)]
    return sum(measure(dice) for measure in (lowest_of, max))


@dataclass
class Chest:
    gold: int


def worth(chest):
    return chest.gold


@trap
def an_object_is_given_to_the_variable_and_not_to_the_helper(throw):
    chest = Chest(0)
    for _ in range(3):
        chest.gold += coin(throw)
    return [worth(chest) for worth in (repr, bool)]


# Two draws in a row, which are taken as one step.


@trap
def states_that_differ_only_in_their_totals_share_a_step(throw):
    ours = theirs = 2
    while ours and theirs:
        first = throw.roll("ours", "d2")
        if first > throw.roll("theirs", "d2"):
            theirs -= 1
        else:
            ours -= 1
    return ours, theirs


@trap
def a_total_may_turn_out_to_take_a_fraction(throw):
    score = throw.roll("start", "d3")
    for sides in (2, 3):
        first = throw.roll("first", f"d{sides}")
        second = throw.roll("second", "d2")
        score += 0.5 if first == 3 else first * second
    return repr(score)


@trap
def one_total_may_be_whole_while_another_is_not(throw):
    score, time = throw.roll("start", "d3"), 0.5
    for _ in range(2):
        first = throw.roll("first", "d2")
        second = throw.roll("second", "d2")
        score += first * second / 4
        time += second
    return score, time


@trap
def a_total_may_be_read_by_only_one_of_the_second_draws(throw):
    score = throw.roll("start", "d3")
    for _ in range(2):
        first = throw.roll("first", "d2")
        if first == 1:
            second = throw.roll("added", "d2")
            score += first + second
        else:
            second = throw.roll("doubled", "d2")
            score = 2 * score + first * second
    return score


@trap
def a_total_may_be_dead_after_one_way_out(throw):
    score = throw.roll("start", "d3")
    for _ in range(2):
        first = throw.roll("first", "d2")
        second = throw.roll("second", "d2")
        if first == second == 2:
            return 0
        score += first - second
    return score


@trap
def a_loop_that_is_run_in_place_is_not_taken_for_the_one_within_it(throw):
    turns = []

    def step(throw, total):
        turns.append(total)
        inner = throw.loop(lambda throw, n: n + coin(throw), 0, until=lambda n: n > 1)
        return total + inner

    total = throw.loop(step, 0, until=lambda total: total > 2)
    return total, len(turns), throw.loop(lambda throw, n: n + coin(throw), 0, until=bool)


@trap
def the_second_of_two_draws_may_have_other_sides_or_end_the_loop(throw):
    left = 3
    while left > 0:
        first = coin(throw)
        second = throw.roll("second", d(first + 1))
        if second == 3:
            break
        left -= max(first, second)
    return left


@trap
def the_second_of_two_draws_may_raise(throw):
    def turns(throw, left):
        while left > 0:
            first = coin(throw)
            second = coin(throw)
            left -= 2 // (first + second - 2)
        return left

    try:
        return turns(throw, 2)
    except ZeroDivisionError:
        return "fumble"


# What outlives a roll.

BONUS = 0
STACK = []
SETTINGS = SimpleNamespace(bonus=0)


def with_bonus(throw):
    return coin(throw) + BONUS + len(STACK) + SETTINGS.bonus + Weather.wind


class Weather:
    wind = 0
    marks: ClassVar[list] = []


@replayed
def a_global_may_be_set_and_reset(throw):
    global BONUS
    BONUS = 0
    first = with_bonus(throw)
    BONUS = first
    second = with_bonus(throw)
    BONUS = 0
    return first, second


@replayed
def a_global_may_be_set_through_its_dict(throw):
    globals()["BONUS"] = coin(throw)
    total = with_bonus(throw) + with_bonus(throw)
    globals()["BONUS"] = 0
    return total


@replayed
def a_global_list_may_be_filled_and_emptied(throw):
    STACK.clear()
    for _ in range(3):
        if with_bonus(throw) > 1:
            STACK.append(0)
    size = len(STACK)
    STACK.clear()
    return size


@replayed
def a_class_attribute_may_be_set_and_reset(throw):
    Weather.wind = coin(throw)
    total = with_bonus(throw) + with_bonus(throw)
    Weather.wind = 0
    return total


@replayed
def a_class_attribute_may_come_and_go(throw):
    first = coin(throw) + hasattr(Weather, "storm")
    Weather.storm = first
    total = coin(throw) + Weather.storm
    del Weather.storm
    return total


def with_own_bonus(throw):
    return coin(throw) + getattr(with_own_bonus, "bonus", 0)


@replayed
def a_function_attribute_may_come_and_go(throw):
    with_own_bonus.bonus = coin(throw)
    total = with_own_bonus(throw) + with_own_bonus(throw)
    del with_own_bonus.bonus
    return total


def remembering(throw, last, memory=[]):  # noqa: B006
    memory.append(coin(throw))
    total = sum(memory)
    if last:
        memory.clear()
    return total


@replayed
def a_default_argument_may_be_filled_and_emptied(throw):
    remembering.__defaults__[0].clear()
    return remembering(throw, False), remembering(throw, False), remembering(throw, True)


@contextmanager
def blessed(amount):
    SETTINGS.bonus = amount
    try:
        yield
    finally:
        SETTINGS.bonus = 0


blessable = mechanic(with_bonus)


@replayed
def a_setting_may_last_for_one_with_statement(throw):
    plain = throw.roll("plain", blessable)
    with blessed(plain):
        return plain, throw.roll("blessed", blessable)


WIND = ContextVar("wind", default=0)


def in_the_wind(throw):
    return coin(throw) + WIND.get()


@replayed
def a_context_variable_may_be_set_and_reset(throw):
    WIND.set(coin(throw))
    total = in_the_wind(throw) + in_the_wind(throw)
    WIND.set(0)
    return total


@replayed
def an_enum_members_attribute_may_come_and_go(throw):
    Stance.LOW.bonus = coin(throw)
    total = coin(throw) + Stance.LOW.bonus
    del Stance.LOW.bonus
    return total


@functools.cache
def shared_list(name):
    return [0]


@functools.lru_cache(maxsize=8)
def shared_dict(name):
    return {}


@replayed
def a_cached_list_is_one_object(throw):
    held = shared_list("held")
    held[0] = 0
    for _ in range(3):
        shared_list("held")[0] += coin(throw)
    return held[0]


@replayed
def what_a_bounded_cache_holds_may_be_changed(throw):
    shared_dict("turns").clear()
    for turn in range(3):
        shared_dict("turns")[turn] = coin(throw)
    return sum(shared_dict("turns").values())


@functools.cache
def sides_up_to(most):
    return [*range(1, most + 1)]


@trap
def a_cached_list_that_is_only_read_stops_no_merge(throw):
    total = 0
    for _ in range(3):
        sides = sides_up_to(total % 3 + coin(throw))
        total += sides[-1] + coin(throw)
    return total


@replayed
def one_of_many_cached_lists_is_changed(throw):
    lists = [shared_list(name) for name in range(60)]
    lists[0][0] = 0
    for _ in range(3):
        shared_list(0)[0] += coin(throw)
    return lists[0][0]


class Crate:
    pass


@functools.cache
def first_seen(box):
    return box.size


@replayed
def a_cache_remembers_an_object_as_it_first_was(throw):
    box = Crate()
    box.size = total = 0
    for _ in range(3):
        box.size += coin(throw)
        total += first_seen(box)
    return total


@replayed
def the_keywords_of_a_partial_may_be_changed(throw):
    floored = functools.partial(max, [], default=0)
    for _ in range(3):
        floored.keywords["default"] += coin(throw)
    return floored()


# Identity and equality.


class Point(NamedTuple):
    x: int


@dataclass(frozen=True)
class Card:
    rank: int


ORIGIN, JOKER, NOTHING = Point(0), Card(0), object()


@trap
def a_named_tuple_is_not_its_equal(throw):
    here = ORIGIN if coin(throw) == 1 else Point(0)
    there = here if coin(throw) == 1 else Point(0)
    return coin(throw), here is ORIGIN, here is there


@trap
def a_frozen_dataclass_is_not_its_equal(throw):
    hand = [Card(0), Card(0), JOKER]
    card = hand[throw.roll("card", "d3") - 1]
    return coin(throw), [card is each for each in hand]


@trap
def a_sentinel_stays_itself(throw):
    own = object()
    held = [own, NOTHING, object()][throw.roll("which", "d3") - 1]
    return coin(throw), held is own, held is NOTHING


@replayed
def an_objects_id_stays_the_same(throw):
    piles = [[1], [1]]
    marked = {id(piles[coin(throw) - 1])}
    return coin(throw), id(piles[coin(throw) - 1]) in marked


@replayed
def an_object_may_be_changed_through_its_dict(throw):
    token = Token()
    attributes = vars(token)
    for _ in range(2):
        attributes["hits"] += coin(throw)
    return token.hits


class Alike:
    __slots__ = ("_hp", "mark")

    def __init__(self, hp):
        self._hp = hp

    def __eq__(self, other):
        return True

    def __hash__(self):
        return 0

    @property
    def hp(self):
        return self._hp

    @hp.setter
    def hp(self, value):
        self._hp = max(value, 0)

    def hit(self, throw):
        self.hp -= coin(throw)


class Armoured(Alike):
    def hit(self, throw):
        if coin(throw) == 1:
            super().hit(throw)
            self.mark = True


@trap
def objects_that_claim_to_be_equal_stay_apart(throw):
    foe = Armoured(3)
    for _ in range(3):
        foe.hit(throw)
    return foe.hp, hasattr(foe, "mark")


class Stance(Enum):
    LOW = 1
    HIGH = 2


@trap
def library_containers_keep_their_order_and_settings(throw):
    counts, lists, last, order = Counter(), defaultdict(list), deque(maxlen=2), OrderedDict()
    for turn in range(3):
        stance = Stance(coin(throw))
        counts[stance.name] += 1
        lists[stance].append(turn)
        last.append(stance)
        order[stance.value] = turn
        order.move_to_end(stance.value)
    return repr((counts.most_common(), lists, last, order))


@trap
def equal_numbers_of_other_types_stay_apart(throw):
    held = (1, True, 1.0, Fraction(1), 0.0, -0.0)[throw.roll("which", "d6") - 1]
    return coin(throw), repr(held)


# Sets.


@trap
def a_set_keeps_the_order_that_it_was_filled_in(throw):
    seen = set()
    for _ in range(3):
        seen.add(8 * throw.roll("x", "d3"))
    return list(seen)


@trap
def a_set_may_not_grow_within_its_loop(throw):
    seen = {1}
    try:
        for _ in seen:
            seen.add(coin(throw))
    except RuntimeError:
        return "grew"
    return "same"


@replayed
def a_key_may_be_replaced_within_its_loop(throw):
    table, met = {0: 0, 1: 0, 2: 0}, []
    try:
        for key in table:
            met.append(key)
            if key == 0 and coin(throw) == 1:
                del table[0]
                table[5] = 0
    except RuntimeError:
        met.append("changed")
    return met


# What a rule defines for itself.


@trap
def a_class_may_be_defined_in_the_rule(throw):
    armour = coin(throw)

    class Knight:
        def __init__(self):
            self.hp = 4

        def hit(self, throw):
            self.hp -= max(0, throw.roll("hit", "d3") - armour)

    knight = Knight()
    for _ in range(2):
        knight.hit(throw)
    return knight.hp


@replayed
def a_class_defined_in_the_rule_may_hold_a_count(throw):
    class Score:
        points = 0

    for _ in range(3):
        Score.points += coin(throw)
    return Score.points


@replayed
def a_class_defined_in_the_rule_may_share_its_list(throw):
    log = []

    class Scribe:
        def note(self, face):
            log.append(face)

    scribe = Scribe()
    for _ in range(2):
        scribe.note(coin(throw))
    return log


@replayed
def a_class_defined_in_the_rule_sees_its_list_grow(throw):
    log = []

    class Scribe:
        def total(self):
            return sum(log)

    scribe = Scribe()
    for _ in range(2):
        log.append(coin(throw))
    return scribe.total(), len(log)


@trap
def a_dataclass_and_a_named_tuple_may_be_defined_in_the_rule(throw):
    @dataclass
    class Foe:
        hp: int = 4

    class Blow(NamedTuple):
        damage: int

    foe = Foe()
    for _ in range(2):
        blow = Blow(coin(throw))
        foe.hp -= blow.damage * coin(throw)
    return foe.hp


@replayed
def a_mechanic_defined_in_the_rule_sees_its_variables_change(throw):
    bonus = 0

    @mechanic
    def attack(throw):
        return coin(throw) + bonus

    for _ in range(3):
        bonus = throw.roll("attack", attack)
    return bonus


@trap
def a_nonlocal_may_be_declared_and_never_used(throw):
    unused = total = 0

    def add(face):
        nonlocal unused, total
        total += face

    add(coin(throw))
    add(coin(throw))
    return total


@trap
def closures_share_a_loops_variable(throw):
    late = []
    for _ in range(2):
        face = coin(throw)
        late.append(lambda: face)  # noqa: B023
    return [each() for each in late]


@trap
def a_lazy_generator_sees_the_last_value_of_a_comprehensions_variable(throw):
    lazy = [iter(n * 10 for _ in "a") for n in range(3) if coin(throw) == 1]
    return [next(each) for each in lazy]


class Token:
    def __init__(self):
        self.hits = 0


@trap
def a_die_may_have_the_rules_own_objects_as_faces(throw):
    tokens = [Token(), Token()]
    for _ in range(3):
        throw.roll("target", d(tokens)).hits += 1
    return tokens[0].hits


@trap
def a_die_of_the_rules_own_objects_may_be_kept(throw):
    tokens = [Token(), Token()]
    die = d(tokens)
    for _ in range(3):
        throw.roll("target", die).hits += 1
    return tokens[0].hits


class Table:
    def __init__(self, throw):
        self.throw, self.pot = throw, 0

    def __call__(self):
        return self.face

    @property
    def face(self):
        return self.throw.roll("face", "d2")

    def bet(self):
        self.pot += self.face


@trap
def an_object_may_hold_the_throw(throw):
    table = Table(throw)
    for _ in range(2):
        table.bet()
    return table.pot, table(), table.face


def twice(function):
    @functools.wraps(function)
    def better(*given, **named):
        return max(function(*given, **named), function(*given, **named))

    return better


@twice
def lucky(throw, /, sides=2, *, bonus=0):
    return throw.roll("lucky", d(sides)) + bonus


@trap
def a_decorator_is_not_skipped(throw):
    return lucky(throw, 3) + functools.partial(lucky, throw, bonus=1)()


# Exceptions.


@replayed
def a_generator_expression_lets_no_stop_iteration_out(throw):
    try:
        return sum(next(iter(range(1, coin(throw)))) for _ in range(2))
    except StopIteration:
        return "stopped"
    except RuntimeError:
        return "broken"


class Fled(Exception):
    def __init__(self, who, *, turn):
        super().__init__(f"fled on turn {turn}")
        self.who, self.turn = who, turn


def fight(throw, party):
    for turn in range(2):
        party[turn].hits += 1
        if coin(throw) == 1:
            raise Fled(party[turn], turn=turn)


@trap
def an_exception_carries_the_very_object(throw):
    party = [Token(), Token()]
    try:
        fight(throw, party)
    except Fled as fled:
        fled.who.hits += 10
        return fled.turn, party[0].hits, party[1].hits
    return "stayed"


def look_up(throw):
    try:
        return {}[coin(throw)]
    except KeyError as error:
        raise ValueError("no such entry") from error


@trap
def an_exception_keeps_its_cause(throw):
    try:
        return look_up(throw)
    except ValueError as error:
        return error.__cause__.args


class Rout(BaseException):
    pass


def stand(throw):
    if coin(throw) == 1:
        raise Rout


@replayed
def an_exception_need_not_be_derived_from_exception(throw):
    try:
        for _ in range(2):
            stand(throw)
    except Rout:
        return 0
    return 1


def pass_it_on(throw):
    if coin(throw) == 1:
        raise


@replayed
def a_helper_may_raise_what_its_caller_is_handling(throw):
    try:
        try:
            return {1: "found"}[coin(throw)]
        except KeyError:
            pass_it_on(throw)
    except KeyError:
        return "raised again"
    except RuntimeError:
        return "nothing to raise"
    return "handled"


def fail_twice(throw):
    try:
        return {1: 0}[coin(throw)]
    except KeyError:
        raise ValueError  # noqa: B904


@replayed
def an_exception_keeps_its_context(throw):
    try:
        return fail_twice(throw)
    except ValueError as error:
        return error.__context__.args[0]


@trap
def a_bare_except_catches_only_what_the_rule_raises(throw):
    total = 0
    for _ in range(3):
        try:
            total += 6 // (coin(throw) - 1)
        except:  # noqa: E722
            total -= coin(throw)
    return total


@trap
def adding_to_a_total_that_is_never_read_may_raise(throw):
    total = coin(throw)
    try:
        total += [1, None][coin(throw) - 1]
    except TypeError:
        return "raised"
    return "added"


@trap
def a_break_from_a_handler_unsets_its_name(throw):
    error = "set"
    for _ in range(2):
        try:
            1 // (coin(throw) - 1)
        except ZeroDivisionError as error:  # noqa: F841
            break
    try:
        return error
    except NameError:
        return "unset"


# What no state can hold.


@trap
def a_loop_ends_though_no_state_can_hold_its_variable(throw):
    held = 0
    for _ in range(4):
        held = bytearray([coin(throw)])
    return held[0]


def faces(throw):
    while True:
        yield coin(throw)


@trap
def a_generator_may_be_held_across_draws(throw):
    source, deck = faces(throw), iter([5, 6, 7])
    total = next(source)
    for _ in range(2):
        if coin(throw) == 1:
            total += next(deck)
    return total + next(source)


@trap
def an_array_and_its_view_may_be_held_across_draws(throw):
    board = np.zeros(3, int)
    view, total = board[1:], np.int8(0)
    for _ in range(2):
        board[coin(throw)] += 1
        total += coin(throw)
    return view.tolist(), type(total).__name__, int(total)


# The order of evaluation.


@trap
def the_highest_of_a_list_is_found_once_it_is_whole(throw):
    early, late = [5], [0]

    def turn(throw, number):
        early[0] -= number * coin(throw)
        return early if number == 0 else late if number == 1 else [-9]

    return max([turn(throw, number) for number in range(3)])[0]


@trap
def a_list_is_whole_before_its_items_fail_to_compare(throw):
    drawn = [0]

    def turn(throw, number):
        drawn[0] += coin(throw)
        return "miss" if number == 1 else number

    try:
        return max([turn(throw, number) for number in range(3)])
    except TypeError:
        return drawn[0]


@trap
def a_list_is_whole_before_its_items_fail_to_add(throw):
    drawn = [0]

    def turn(throw, number):
        drawn[0] += coin(throw)
        return "miss" if number == 1 else number

    try:
        return sum([turn(throw, number) for number in range(3)])
    except TypeError:
        return drawn[0]


class Stack:
    def __init__(self, coins):
        self.coins = coins

    def __radd__(self, total):
        return total + self.coins


@trap
def the_sum_of_a_list_is_found_once_it_is_whole(throw):
    stack = Stack(0)

    def turn(throw):
        stack.coins += coin(throw)
        return stack

    return sum([turn(throw) for _ in range(3)])


@trap
def a_numpy_total_takes_any_term(throw):
    terms = (0, 0.1, Stack(1))
    return float(sum([term or np.int64(coin(throw)) for term in terms])) + coin(throw)


@dataclass
class Purse:
    coins: float

    def __add__(self, more):
        return Purse(self.coins + more) if isinstance(more, int | float) else self

    __radd__ = __add__


@trap
def the_start_of_a_sum_is_given_the_terms_themselves(throw):
    start = Purse(0)
    return sum((coin(throw) / 2 for _ in range(3)), start).coins


@trap
def a_total_that_became_an_object_is_given_the_terms_themselves(throw):
    return sum(coin(throw) / 2 if turn else Purse(0) for turn in range(3)).coins


class Fickle(Table):
    def __bool__(self):
        return self.face == 1


@trap
def each_operand_of_a_test_is_asked_once(throw):
    fickle = Fickle(throw)
    if fickle or coin(throw) == 1:
        return "yes"
    return "no"


@trap
def a_loops_variable_may_be_only_added_to(throw):
    rolls = 0
    for turn in range(2):
        turn += coin(throw)
        rolls += 1
    return rolls


@trap
def a_draw_may_be_within_an_unpacking_target(throw):
    cards = [1, 2, 3]
    at, cards[0], cards[at * coin(throw)] = 1, 7, 8
    return cards


@trap
def max_calls_its_key_once_for_each_item(throw):
    def luck(_):
        return coin(throw)

    return max((throw.roll("x", "d2") + n for n in range(3)), key=luck)


@trap
def a_list_is_extended_item_by_item(throw):
    rolls = [coin(throw)]
    rolls.extend(len(rolls) * coin(throw) for _ in range(2))
    return rolls


class Batches(list):
    def extend(self, items):
        self.append(tuple(items))


@trap
def an_objects_own_extend_is_called_once(throw):
    rolls = Batches()
    rolls.extend(coin(throw) for _ in range(2))
    return list(rolls)


@trap
def a_set_that_is_only_sorted_and_searched_has_no_order(throw):
    tiles = {1, 8, 9, 16, 17, 24}
    for _ in range(3):
        tiles -= {sorted(tiles)[throw.roll("x", "d3")]}
    return 8 in tiles, len(tiles), min(tiles)


@trap
def a_set_that_has_shrunk_keeps_its_order(throw):
    tiles = set(range(1, 10))
    for tile in range(2, 8):
        tiles.discard(tile + (coin(throw) if tile == 7 else 0))
    return tuple(tiles)


@trap
def floats_are_added_in_the_order_of_their_list(throw):
    rolls, large = [], 1e16
    for _ in range(4):
        rolls += [throw.roll("x", "d3")]
    return sum(large if face == 3 else -large if face == 2 else face for face in rolls) == 2


@trap
def the_first_of_equal_items_is_the_greatest(throw):
    rolls, one = [], 1.0
    for _ in range(2):
        rolls.append(coin(throw) - 1)
    return coin(throw), repr(max(face or one for face in rolls))


@trap
def enumerate_may_be_given_its_items_by_name(throw):
    total = 0
    for at, face in enumerate(iterable=[3, 4]):
        total += at * face * coin(throw)
    return total


@trap
def a_loop_may_be_longer_than_len_can_count(throw):
    total = 0
    for _ in range(10**30):
        total += coin(throw)
        if total > 2:
            break
    return total


@trap
def a_cycle_takes_turns(throw):
    hp = {"a": 2, "b": 2}
    for who in itertools.cycle(hp):
        hp[who] -= coin(throw)
        if hp[who] <= 0:
            return who
    return None


# What a policy sees.


@trap(choose=lambda choice: choice.state.need > 1)
def a_policy_sees_the_variables_from_within_a_generator(throw):
    need = coin(throw)
    return need, sum(coin(throw) * throw.choose("take", [False, True]) for _ in range(2))


@trap(choose=lambda choice: choice.state.face > 1)
def a_policy_sees_a_comprehensions_variable(throw):
    faces = [coin(throw), coin(throw)]
    return [face for face in faces if throw.choose("keep", [False, True])]


@trap(choose=lambda choice: len(choice.state.kept))
def a_policy_sees_the_old_list_until_the_new_one_is_whole(throw):
    kept = [0] * coin(throw)
    kept = [throw.choose("keep", [0, 1, 2]) for _ in range(2)]
    return kept  # noqa: RET504


@pytest.mark.parametrize(("function", "merges", "choose"), CASES)
def test_every_way_gives_the_odds_of_really_rolling(function, merges, choose):
    bound = mechanic(function)()
    found, merged = {}, {}
    for way in WAYS:
        with solved_by(way) as merged[way]:
            found[way] = solved(lambda: bound.odds(choose=choose))
    expected = rolled_to_the_end(bound, choose)
    for way in WAYS:
        assert found[way] == expected, way
    assert merged["merging"] or not merges


def exploding(throw):
    face = throw.roll("x", "d3")
    return face + exploding(throw) if face == 3 else face


def flipping(throw, token=None):
    token = token or Token()
    if throw.roll("x", "d3") < 3:
        return token.hits
    token.hits = 1 - token.hits
    try:
        return 1 - flipping(throw, token) + token.hits
    finally:
        token.hits = 0


def rerolling(throw):
    total = 0
    for _ in range(2):
        for _ in itertools.count():
            if (face := throw.roll("x", "d3")) < 3:
                break
        total += face
    return total


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("function", [exploding, lambda throw: flipping(throw), rerolling])
def test_a_rule_that_may_go_on_for_ever_is_within_its_bounds(function, way):
    with solved_by(way):
        assert_agrees(mechanic(function)(), most_faces=8, most_unrolled=Fraction(1, 200))


def first_six(throw):
    return next((turn for turn in range(40) if throw.roll("x", "d6") == 6), -1) >= 0


def any_six(throw):
    return any(throw.roll("x", "d6") == 6 for _ in range(5) for _ in range(8))


def sixes_from_a_generator(throw):
    sixes = 0
    for face in (throw.roll("x", "d6") for _ in range(40)):
        sixes += face == 6
    return sixes > 0


def sixes_from_two_generators(throw):
    return sum(face == 6 for face in (throw.roll("x", "d6") for _ in range(40))) > 0


def product_of_misses(throw):
    return not math.prod(int(throw.roll("x", "d6") < 6) for _ in range(40))


def sixes_in_a_set(throw):
    return max({throw.roll("x", "d6") // 6 for _ in range(40)}) == 1


def sixes_in_an_extended_list(throw):
    rolls = []
    rolls.extend(throw.roll("x", "d6") // 6 for _ in range(40))
    return sum(5 if face else 0 for face in rolls) > 0


def sixes_summed_from_a_list(throw):
    return sum([throw.roll("x", "d6") == 6 for _ in range(40)]) > 0


def sixes_summed_from_a_list_of_numpy_bools(throw):
    return sum([throw.roll("x", "d6") == np.int64(6) for _ in range(40)]) > 0


def highest_of_a_list(throw):
    return max([throw.roll("x", "d6") for _ in range(40)]) == 6


Forty = Enum("Forty", [f"member{number}" for number in range(40)])


def sixes_for_each_member(throw):
    sixes = 0
    for _ in Forty:
        sixes += throw.roll("x", "d6") == 6
    return sixes > 0


@pytest.mark.parametrize(
    "function",
    [
        first_six,
        any_six,
        sixes_from_a_generator,
        sixes_from_two_generators,
        product_of_misses,
        sixes_in_a_set,
        sixes_in_an_extended_list,
        sixes_summed_from_a_list,
        sixes_summed_from_a_list_of_numpy_bools,
        highest_of_a_list,
        sixes_for_each_member,
    ],
)
def test_forty_dice_are_within_reach_however_the_loop_is_written(function):
    assert mechanic(function)().odds(budget=5).mean() == 1 - Fraction(5, 6) ** 40


SOURCE = """
def rule(throw):
    total = 0
    for _ in range({turns}):
        total += throw.roll("x", "d2") * {worth}
    return total
"""


def test_source_that_was_edited_after_import_is_not_used(tmp_path):
    path = tmp_path / "rule.py"
    path.write_text(SOURCE.format(turns=3, worth=1))
    rule = mechanic(runpy.run_path(str(path))["rule"])
    path.write_text(SOURCE.format(turns=3, worth=2))
    linecache.checkcache(str(path))
    with solved_by("merging") as merged:
        assert rule().odds().mean() == Fraction(9, 2)
    assert not merged


def test_a_notebook_cell_is_merged_and_may_be_run_again():
    notebook = run_cell(SOURCE.format(turns=60, worth=1))
    assert mechanic(notebook["rule"])().odds().mean() == 90
    run_cell(SOURCE.format(turns=60, worth=2), notebook)
    assert mechanic(notebook["rule"])().odds().mean() == 180
