"""The rows of odds, in Icepool."""

import sys
from fractions import Fraction
from functools import cache
from itertools import combinations

import icepool
from icepool import (
    Deck,
    Die,
    MultisetEvaluator,
    Order,
    UnsupportedOrder,
    d,
    d6,
    d10,
    d20,
    d100,
    multiset_function,
    z,
)
from sides import games

# Icepool recurses once for each die of a sum.
sys.setrecursionlimit(10_000)


def warm_up():
    return 2 @ d(4)


def chances(die):
    return {value: Fraction(count, die.denominator()) for value, count in die.items()}


def sum_100d6():
    return 100 @ d6


def sum_1000d6():
    return 1000 @ d6


def sum_100d100():
    return 100 @ d100


def keep_20d20():
    return d20.highest(20, 10)


def keep_100d20():
    return d20.highest(100, 50)


def rolled_size():
    return (10 @ d10) @ d10


def compound():
    return d10.explode(depth=9).highest(10, 5)


def middle():
    return d20.middle(41, 11)


def matching_set():
    return d10.pool(50).largest_count()


def risk_battle(repeat=60):
    """No battle outlasts 60 clashes."""

    @cache
    def clash(attack, defence):
        pairs = min(attack, defence)
        sides = [d6.pool(n).highest(pairs).expand(Order.Descending) for n in (attack, defence)]
        return icepool.map(games.losses, *sides, star=False)

    def fight(attackers, defenders):
        if not attackers or not defenders:
            return attackers, defenders
        return clash(min(attackers, 3), min(defenders, 2)).map(
            lambda mine, theirs: (attackers - mine, defenders - theirs), star=True
        )

    return icepool.map(fight, (30, 30), star=True, repeat=repeat)


def risk_chain():
    return risk_battle("inf")


def tug_of_war():
    def pull(rope, move):
        return rope if abs(rope) >= 60 else rope + move

    return icepool.map(pull, 0, d10 - d10, repeat="inf")


def black_white():
    return icepool.map(games.black_white, d10, d10)


def risk_reward():
    return icepool.map(games.risk_reward, 2 @ z(10) + z(6), 2 @ z(4))


def red_blue():
    return icepool.map(games.red_blue, 4 @ d6 - 2 @ d6, 4 @ d6 - 3 @ d6)


@multiset_function
def faces_and_sixes(dice):
    return dice.unique().expand(), dice.keep_outcomes([6]).size()


def positive_negative():
    negative = (
        d6.pool(4)
        .highest_outcome_and_count()
        .map(lambda face, count: (face, count if face == 6 else 0), star=True)
    )
    return icepool.map(
        games.positive_negative, d20, faces_and_sixes(d6.pool(4)), negative, star=False
    )


def best_play():
    """Icepool has no choices, so the function itself tries each Negative die."""
    dice = faces_and_sixes(d6.pool(4))
    return icepool.map(games.referees_best, d20, dice, dice, star=False)


rounds = sum_1000d6


def duel():
    def swing(bonus, armour, dice, sides, extra):
        def damage(natural):
            if natural == 20:
                return (2 * dice) @ d(sides) + extra
            return dice @ d(sides) + extra if natural > 1 and natural + bonus >= armour else 0

        return d20.map(damage)

    # As one chain, with `repeat="inf"`, it takes several times as long as this recursion.
    @cache
    def wins(hp, foe):
        def exchange(dealt, taken):
            if foe <= dealt or hp <= taken:
                return foe <= dealt
            return wins(hp - taken, foe - dealt) if dealt or taken else icepool.Reroll

        return icepool.map(exchange, ours, theirs).simplify()

    ours = (2 @ swing(7, 13, 2, 6, 4)).simplify()
    theirs = (2 @ swing(6, 18, 2, 8, 4)).simplify()
    return wins(44, 59)


def blows():
    """The damage of one attack by the hero, and of one by the foe."""
    return (d20 >= 8).if_else(d(8) + 3, 0).simplify(), (d20 >= 11).if_else(2 @ d6, 0).simplify()


def battle():
    @cache
    def wins(hero, foe):
        def exchange(dealt, taken):
            if foe <= dealt or hero <= taken:
                return foe <= dealt
            return wins(hero - taken, foe - dealt) if dealt or taken else icepool.Reroll

        return icepool.map(exchange, ours, theirs).simplify()

    ours, theirs = blows()
    return wins(30, 35)


def capped_duel():
    def exchange(state, dealt, taken):
        hero, foe, end = state
        if end:
            return state
        if foe <= dealt or hero <= taken:
            return 0, 0, turn if foe <= dealt else -turn
        return hero - taken, foe - dealt, 0

    states, both = Die([(30, 35, 0)]), blows()
    for turn in range(1, 41):  # noqa: B007 - the exchange reads it
        states = icepool.map(exchange, states, *both, star=False)
    return states.marginals[2]


def volley():
    # Two counts as the digits of one number, since a sum of vectors takes several times as long.
    hit = d6.reroll([1], depth=1).map(lambda face: (face >= 3) + 100 * (face == 6))
    wound, unsaved = d6.reroll([1, 2, 3], depth=1) >= 4, d6 < 4
    wounds = (60 @ hit).map(lambda counts: counts // 100 + (counts % 100) @ wound)

    def damage(state, die):
        slain, left = state
        return (slain + 1, 3) if left <= die else (slain, left - die)

    @cache
    def after(shots):
        return icepool.map(damage, after(shots - 1), d(3), star=False) if shots else Die([(0, 3)])

    return (
        (wounds @ unsaved).map(after, star=False).map(lambda slain, left: min(slain, 10), star=True)
    )


def hundred_dice():
    return icepool.map(lambda total, die: total + die, 0, d6, repeat=100)


def risk():
    return risk_battle().map(lambda attackers, defenders: defenders == 0, star=True)


def yahtzee():
    """Icepool has no choices, so the best keep is found by a memoised search over its dice."""

    @cache
    def after_keeping(kept, rolls):
        rolled = d6.pool(5 - len(kept)).expand()
        return rolled.map(lambda new: best(tuple(sorted(kept + new)), rolls - 1), star=False)

    @cache
    def best(dice, rolls):
        if not rolls:
            return Die([len(set(dice)) == 1])
        keeps = {kept for size in range(6) for kept in combinations(dice, size)}
        return max(
            (after_keeping(kept, rolls) for kept in keeps), key=lambda die: die.probability(True)
        )

    return after_keeping((), 3)


def shooting():
    def take(state, blow):
        slain, left = state
        return (slain + 1, 3) if blow >= left else (slain, left - blow)

    blow = (d6.reroll([1], depth=1) >= 3).if_else((d6 >= 4).if_else(icepool.d3, 0), 0)
    return icepool.map(take, (0, 3), blow, star=False, repeat=60).marginals[0]


def winning_streak():
    def go_on(state, wins):
        streak = state[0] + 1 if wins else 0
        return streak, max(state[1], streak)

    return icepool.map(go_on, (0, 0), d6 > d6, star=False, repeat=40).marginals[1]


def initiative():
    @multiset_function
    def first(hands):
        return hands[0].highest(1).sum(), hands[1].sum()

    return first(Deck(games.ACTION_DECK).deal((4, 1))).map(
        lambda ours, theirs: ours > theirs, star=True
    )


def poker_sets():
    return Deck(games.POKER_RANKS).deal(5).all_counts()


def overdrive():
    left = d6.pool(10) - d6.pool(10)
    return left.highest_outcome_and_count().map(
        lambda face, count: games.overdrive(face if count else 0, count if face == 6 else 0),
        star=True,
    )


def face_to_face():
    class Shots(MultisetEvaluator):
        def initial_state(self, order, outcomes, *sizes):
            if order != Order.Ascending:
                raise UnsupportedOrder
            return 0, False

        def next_state(self, state, order, face, ours, theirs):
            return games.face_to_face(state, face, ours, theirs)

    return Shots().evaluate(d20.pool(5), d20.pool(3)).marginals[0]
