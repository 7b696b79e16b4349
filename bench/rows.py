"""What is measured. Each side has a function for each row that it can answer."""

from typing import NamedTuple


class Row(NamedTuple):
    name: str
    title: str


ODDS = [
    Row("sum_100d6", "`100d6`"),
    Row("sum_1000d6", "`1000d6`"),
    Row("sum_100d100", "`100d100`"),
    Row("keep_20d20", "`20d20kh10`"),
    Row("keep_100d20", "`100d20kh50`"),
    Row("rolled_size", "`(10d10)d10`"),
    Row("compound", "`10d10!!kh5`, 9 explosions deep"),
    Row("middle", "`41d20km11`"),
    Row("matching_set", "Largest matching set of 50d10"),
    Row("risk_battle", "Risk by `throw.loop`, 30 armies against 30"),
    Row("risk_chain", 'The same, with Icepool\'s `repeat="inf"`'),
    Row("tug_of_war", "Tug of war to ±60 by d10 − d10"),
    Row("black_white", "Black & White as one function, joint"),
    Row("risk_reward", "Risk and Reward as one function, joint"),
    Row("red_blue", "Red & Blue as one function, joint"),
    Row("positive_negative", "`positive-negative`, 4 against 4, joint"),
    Row("best_play", "The same, with `--best success`"),
    Row("rounds", "`d6 --rounds 1000 --sum total`"),
]
PLAIN_PYTHON = [
    Row("duel", "A duel, 44 hit points against 59"),
    Row("volley", "A volley of 60 attacks"),
    Row("hundred_dice", "A hundred d6, one at a time"),
    Row("risk", "Risk, 30 armies against 30"),
    Row("yahtzee", "A Yahtzee in three rolls, at best play"),
]
OBJECTS = [
    Row("battle", "A class that plays its own battle, 30 hit points against 35"),
    Row("capped_duel", "The round that ends it, of at most 40, with a class for each fighter"),
]
LISTS = [
    Row("shooting", "Models slain by 60 shots, rerolled and filtered in stages"),
    Row("winning_streak", "The longest run of wins between two lists of 40 dice"),
]
ANYDICE = [
    Row("program_sum", "`output 50d20`"),
    Row("program_keep", "The best 5 of 10 exploding d10"),
    Row("program_count", "Successes and botches of 10d10, by a function"),
    Row("program_straight", "The longest straight in 8d10, by a loop"),
    Row("program_duel", "A duel to 20 hit points, by recursion"),
]
CARDS_AND_POOLS = [
    Row("initiative", "The highest of 4 cards against 1, from 54"),
    Row("poker_sets", "The matching sets in a poker hand"),
    Row("overdrive", "Neon City Overdrive, 10 dice against 10"),
    Row("face_to_face", "Infinity, 5 dice against 3"),
]
# The rows whose answers are compared between the sides.
COMPARED = [*ODDS, *PLAIN_PYTHON, *OBJECTS, *LISTS, *CARDS_AND_POOLS, *ANYDICE]
ROLLS = [Row("roll_d20", "`1d20+5`"), Row("roll_4d6", "`4d6kh3`")]
MEMORY = [Row("sum_10000d6", "`10000d6`"), Row("sum_1000d100", "`1000d100`")]
START_UP = Row("start_up", "`boonbane roll d20`")

ROLLS_TIMED = 5000
