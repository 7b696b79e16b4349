"""Every row, through boonbane's public API."""

import importlib
import pkgutil
from enum import Enum

from rows import ROLLS_TIMED
from sides import anydice_programs, games, list_games, object_games, plain_games

from boonbane import anydice, count, d, deck, fold, highest, largest_set, mechanic, odds, roll


def warm_up():
    # Much of boonbane is imported only when it is first used, and imports are not timed.
    for part in ("solving", "mechanics", "systems"):
        package = importlib.import_module(f"boonbane.{part}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    importlib.import_module("psutil")
    odds("2d4")
    str(roll("2d4"))
    anydice("output 2d4")


def chances(table):
    rows = [
        (tuple(value.value if isinstance(value, Enum) else value for value in row), chance)
        for row, chance in table.rows()
    ]
    return {row if len(row) > 1 else row[0]: chance for row, chance in rows}


globals().update(anydice_programs.rows(lambda text: anydice(text)[0]))


def sum_100d6():
    return odds("100d6")


def sum_1000d6():
    return odds("1000d6")


def sum_100d100():
    return odds("100d100")


def sum_10000d6():
    assert odds("10000d6").mean() == 35_000


def sum_1000d100():
    assert odds("1000d100").mean() == 50_500


def keep_20d20():
    return odds("20d20kh10")


def keep_100d20():
    return odds("100d20kh50")


def rolled_size():
    return odds("(10d10)d10")


def compound():
    return odds((10 @ d(10)).compound(limit=9).keep_highest(5))


def middle():
    return odds("41d20km11")


def matching_set():
    @mechanic
    def matching(throw):
        return throw.read("dice", "50d10", largest_set())[0]

    return odds(matching)


def risk_battle():
    pools = {dice: dice @ d(6) for dice in (1, 2, 3)}
    best = {pairs: highest(pairs) for pairs in (1, 2)}

    @mechanic
    def clash(throw, attack: int, defence: int):
        paired = best[min(attack, defence)]
        (mine,) = throw.read("attack", pools[attack], paired)
        (theirs,) = throw.read("defence", pools[defence], paired)
        return games.losses(mine, theirs)

    clashes = {(a, b): clash(attack=a, defence=b) for a in (1, 2, 3) for b in (1, 2)}

    def fight(throw, armies):
        attackers, defenders = armies
        mine, theirs = throw.roll("clash", clashes[min(attackers, 3), min(defenders, 2)])
        return attackers - mine, defenders - theirs

    @mechanic
    def war(throw):
        attackers, defenders = throw.loop(fight, (30, 30), until=lambda armies: 0 in armies)
        return {"attackers": attackers, "defenders": defenders}

    return odds(war)


risk_chain = risk_battle


def tug_of_war():
    def pull(throw, rope):
        return rope + throw.roll("move", "d10-d10")

    @mechanic
    def tug(throw):
        return throw.loop(pull, 0, until=lambda rope: abs(rope) >= 60)

    return odds(tug)


def joint(rule, first, second):
    """The peers' function of two rolls, as a mechanic."""
    return odds(
        mechanic(lambda throw: rule(throw.roll("first", first), throw.roll("second", second)))
    )


def black_white():
    return joint(games.black_white, d(10), d(10))


def risk_reward():
    return joint(games.risk_reward, 2 @ d(range(10)) + d(range(6)), 2 @ d(range(4)))


def red_blue():
    return joint(games.red_blue, 4 @ d(6) - 2 @ d(6), 4 @ d(6) - 3 @ d(6))


FOUR_AGAINST_FOUR = "positive-negative attribute=12 difficulty=2 positive=4 negative=4"


def positive_negative():
    return odds(FOUR_AGAINST_FOUR, show="success,result,benefit,hindrance")


def best_play():
    return odds(FOUR_AGAINST_FOUR, show="success,result,benefit,hindrance", best="success")


def rounds():
    return odds("d6", rounds=1000, sum="total")


def duel():
    return odds(plain_games.duel)


def volley():
    return odds(plain_games.volley)


def hundred_dice():
    return odds(plain_games.hundred_dice)


def risk():
    return odds(plain_games.risk)


def yahtzee():
    return odds(plain_games.yahtzee, best="outcome")


def battle():
    return odds(object_games.battle)


def capped_duel():
    return odds(object_games.capped_duel)


def shooting():
    return odds(list_games.shooting)


def winning_streak():
    return odds(list_games.winning_streak)


def initiative():
    @mechanic
    def first(throw):
        ((ours, theirs),) = throw.read("cards", deck(games.ACTION_DECK).deal(4, 1), highest())
        return ours > theirs

    return odds(first)


def poker_sets():
    def sets(sizes, rank, copies):
        return tuple(sorted((*sizes, copies), reverse=True))

    @mechanic
    def hand(throw):
        return throw.read("hand", deck(games.POKER_RANKS).deal(5), fold(sets, ()))[0]

    return odds(hand)


def overdrive():
    @mechanic
    def check(throw):
        left = (10 @ d(6)).cancel(10 @ d(6))
        return games.overdrive(*throw.read("dice", left, highest(), count(6)))

    return odds(check)


def face_to_face():
    @mechanic
    def shots(throw):
        pools = 5 @ d(20), 3 @ d(20)
        return throw.read("shots", pools, fold(games.face_to_face, (0, False)))[0][0]

    return odds(shots)


def roll_d20():
    for _ in range(ROLLS_TIMED):
        str(roll("1d20+5"))


def roll_4d6():
    for _ in range(ROLLS_TIMED):
        str(roll("4d6kh3"))
