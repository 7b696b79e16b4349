"""Rough costs of each step of the work. Every constant that was fitted to a machine is here.

A loop that can be interrupted just calls `budget.check()`. An estimate is kept only where it picks
between algorithms, guards memory or a call that cannot be interrupted, or lets a hopeless question
be refused at once: `budget.expect(*estimates.table(rows, bits))`.

Throughout, `rows` is the number of entries in a table, and `bits` is the length of one weight.
"""

import math
from typing import NamedTuple


class Cost(NamedTuple):
    """CPU seconds and bytes, in the order that `Budget.expect` takes them."""

    seconds: float = 0
    memory: float = 0


_FREE = Cost()

# How often loops check the budget.

ROWS_A_CHECK = 256
PRODUCTS_A_CHECK = 2048
STATES_A_CHECK = 20_000
STATES_A_BRANCH = 10  # What a branch of a face-by-face reading costs before its first state.
SAMPLING_STEPS_A_CHECK = 2_000
CHAIN_STATES_A_CHECK = 32
SLOW_STATE_SECONDS = 0.001  # If states take longer than this, a chain checks after each.


def runs_a_check(runs: int, seconds: float) -> int:
    """As many as take a tenth of a second, where the latest runs took so long, and at most 128."""
    return min(128, 1 + int(0.1 * runs / seconds)) if seconds > 0 else 128


# Below these sizes, reading the clock would cost more than the work.

NEGLIGIBLE_BYTES = 50_000
NEGLIGIBLE_PAIRS = 1000
NEGLIGIBLE_ROWS = 100

# Larger sizes are counted as this one, since one such as 6 ** 9999 would overflow a float.
HOPELESS_SIZE = 10**30

# Tables of weights in Python.

_ROW_BYTES = 200  # A value and its weight, with their place in the dict or list built from them.
_ROW_SECONDS = 2e-7
_BYTE_SECONDS = 1e-9
_CASE_BITS = 8000  # A case of a pool, with the objects that describe its dice.


def table(rows: float, bits: float, passes: float = 1) -> Cost:
    """Holding a table, and going over it so many times in Python."""
    # Python holds 30 bits in each 4 bytes.
    rows, size = min(rows, HOPELESS_SIZE), min(bits, HOPELESS_SIZE) / 7.5
    memory = rows * (_ROW_BYTES + size)
    if memory * passes <= NEGLIGIBLE_BYTES:
        return _FREE
    return Cost(rows * passes * (_ROW_SECONDS + size * _BYTE_SECONDS), memory)


def holding(rows: float, bits: float) -> Cost:
    """The memory of a table that is already being built."""
    return Cost(0, table(rows, bits).memory)


def stored_bytes(rows: int, bits: int) -> float:
    """The memory of a finished table that is set aside."""
    return rows * (100 + bits / 8)


def mixing(rows: int, bits: float) -> Cost:
    return table(rows, bits, passes=3)


def making_fractions(rows: int, bits: float = 0) -> Cost:
    return table(rows, bits, passes=12)


def product_seconds(bits: float, other_bits: float) -> float:
    """The time that Python takes to multiply two ints, by Karatsuba's method once they are long."""
    short, long = sorted((bits / 30 + 1, other_bits / 30 + 1))
    return 1e-9 * long * float(min(short, 6 * short**0.585))


def _at_least(seconds: float, cost: Cost) -> Cost:
    return Cost(max(seconds, cost.seconds), cost.memory)


# Polynomials in FLINT.

_FLINT_BYTE_SECONDS = 1.5e-8
# FLINT cannot be interrupted, and aborts when memory runs out, so no one call is larger than this.
FLINT_CALL_BYTES = 32 * 2**20
_FLINT_CALL_PAIRS = 2_000_000
# A longer series is quicker split in halves than by Horner's rule.
MOST_HORNER_TERMS = 8


def polynomial_bytes(terms: int, bits: float) -> float:
    return terms * (bits / 8 + 8)


def coefficient_list(length: int) -> Cost:
    """A list that is mostly zeros."""
    return table(length / 4, 0)


def converting(terms: int, bits: float) -> Cost:
    """A polynomial turned into a table, which holds its coefficients three times over."""
    return table(terms, 3 * bits)


def dense_product(size: float, longer: int, shorter: int) -> Cost:
    """A product of `size` bytes, split by Karatsuba's method if it is too large for one call."""
    slowing = max(1, 2 * shorter / longer * size / FLINT_CALL_BYTES) ** 0.585
    return Cost(size * slowing * _FLINT_BYTE_SECONDS / (1 if shorter > 16 else 8), 4 * size)


def sparse_product(pairs: int, bits: int) -> Cost:
    return Cost(pairs * 1e-8 * (1 + bits / 500))


def terms_a_flint_call(other_terms: int, bits: int) -> int:
    """How many terms of a sparse polynomial to multiply by the other at once."""
    return max(1, int(_FLINT_CALL_PAIRS / (1 + bits / 500) / other_terms))


def suits_composition(terms: int, bits: int) -> bool:
    """Whether one polynomial can be put into another in a single call."""
    return terms * (bits + 64) < 2 * FLINT_CALL_BYTES


def suits_dense_sum(span: int, longer: int, shorter: int) -> bool:
    """Whether the sums of two tables, spread over `span` steps, leave few gaps."""
    return span <= min(4 * longer * shorter, 10**6 + 32 * longer)


def suits_dense_power(span: int, faces: int, dice: int) -> bool:
    """Whether sums of `dice` values, from `faces` spread over `span` steps, leave few gaps."""
    if span <= 4 * faces or span * dice <= 512:
        return True
    multisets = math.comb(dice + faces - 1, min(dice, faces - 1, 40))
    return span * dice <= 4 * multisets and (span <= 32 * faces or span * dice <= 10**6)


# Sums and arithmetic.


def adding(rows: int, bits: float) -> Cost:
    return table(rows, bits, passes=4)


def power_by_squaring(rows: int, bits: float) -> Cost:
    seconds = rows * 4e-7 + polynomial_bytes(rows, bits) * _FLINT_BYTE_SECONDS
    return Cost(seconds, table(rows, 4 * bits).memory)


def power_by_recurrence(rows: int, terms: int, bits: float, weight_bits: int) -> Cost:
    return Cost(rows * (terms + 3) * (1e-7 + 2 * product_seconds(bits, weight_bits)))


def suits_separate_sums(sizes: int, spread: int) -> bool:
    """Whether a rolled size takes so few values, so far apart, that each is best solved alone."""
    return 20 * sizes < spread


def rolled_sum(rows: int, sizes: int, bits: float) -> Cost:
    seconds = min(rows, HOPELESS_SIZE) * bits / 8 * _FLINT_BYTE_SECONDS
    return _at_least(seconds, table(rows + sizes, 4 * bits))


def every_pair(pairs: int, bits: int, other_bits: int, *, whole: bool) -> Cost:
    """An operation on each pair of values, which is slower unless they are all whole numbers."""
    return Cost(pairs * ((2e-7 if whole else 3e-6) + product_seconds(bits, other_bits)))


def comparing(shorter: int, shorter_bits: int, longer: int, longer_bits: int) -> Cost:
    seconds = 2 * shorter * product_seconds(shorter_bits, longer_bits)
    return _at_least(seconds, table(longer, 2 * longer_bits, passes=3))


# One die and its explosions. Past each limit here, explosions are cut off and not solved exactly,
# so a change to one changes which odds are exact.

MOST_EXACT_COMPOUNDS = 200
MOST_EXACT_EXPLODING_DICE = 300
MOST_LISTED_EXPLOSIONS = 300


def most_exact_explosions(cut_off_depth: int) -> int:
    """How many explosions are worth following to be exact, where so many would do for a bound."""
    return 2 * cut_off_depth + 20


def listing_faces(sides: int) -> Cost:
    return table(sides, 128)


def modifying_die(rows: int, bits: float) -> Cost:
    return table(rows, bits, passes=8)


def exploding(rows: int, bits: float) -> Cost:
    return table(rows, bits, passes=6)


def pool_cases(cases: int, bits: float = 0) -> Cost:
    return table(cases, _CASE_BITS + bits, passes=10)


# Keeps. `size` is the bytes of one polynomial of the kept dice's total.


def ranking(faces: int, different_dice: int, place: int, bits: float) -> Cost:
    """Finding the die that has `place` dice before it."""
    over_faces, over_places = table(faces, bits, passes=5 * different_dice), table(place, 3 * bits)
    seconds = faces * (place + 1) * (5e-7 + product_seconds(bits / 2, bits / 4))
    return Cost(max(seconds, over_faces.seconds), max(over_faces.memory, over_places.memory))


def ranks_a_check(place: int, bits: float) -> int:
    return 1 if bits * (place + 1) > 10_000 else ROWS_A_CHECK


def scoring_faces(faces: int) -> Cost:
    """A table of its own for each face."""
    return table(faces, 2000, passes=40)


def keeping(faces: int, kept: int, dice: int, rows: int, bits: float) -> Cost:
    """The least that a keep takes, by any method."""
    seconds = faces * kept * product_seconds(bits, bits / dice * kept) / 4
    return _at_least(seconds, table(rows, 4 * bits))


def keep_by_products(faces: int, size: float) -> Cost:
    return Cost(faces * size * _FLINT_BYTE_SECONDS / 8)


def keep_by_sums(faces: int, kept: int, bits: float) -> Cost:
    return Cost(faces * kept**2 * (1e-7 + product_seconds(bits, kept)))


def suits_keep_by_sums(by_sums: Cost, by_products: Cost, faces: int) -> bool:
    """The estimate of products is a lower bound, so it is raised to a likely time here."""
    return by_sums.seconds < 4 * by_products.seconds + faces * 1e-5


def keeping_unlike(kept: int, size: float) -> Cost:
    return Cost(0, 4 * kept * size)


def keeping_middle(faces: int, kept: int, size: float) -> Cost:
    return Cost(faces * kept**2 / 2 * (1e-6 + size * 2e-10), 2 * kept * size)


def dropping_lowest(faces: int, dice: int, dropped: int, bits: float) -> Cost:
    """Counting the ways for the dice below a middle keep to fall."""
    return _at_least(faces * dropped * product_seconds(bits / 2, bits / 2), table(dice, bits))


# Readings.


def listing_answers(rows: int, bits: float) -> Cost:
    return table(rows, bits, passes=10)


def listing_pools(pools: int) -> Cost:
    """Making a state of every way that a list of like dice can fall, and taking a step from it."""
    return _at_least(min(pools, HOPELESS_SIZE) * 3e-5, table(pools, 64))


def listing_hands(hands: int) -> Cost:
    """Listing every hand of cards, and running a rule on each."""
    return _at_least(min(hands, HOPELESS_SIZE) * 2e-5, table(hands, 64))


def face_by_face(faces: int, dice: int, bits: float) -> Cost:
    """The least that a reading takes, which is when it has only one state."""
    each = 2e-7 + product_seconds(bits / 4, bits / 4)
    return _at_least(max(0, faces - 2) * dice**2 / 2 * each, table(dice, bits))


def state_cost(bits: float) -> float:
    """How many states with short weights take as long to move as one with this weight."""
    return 1 + bits / 1000


def placements(rows: int, bits: float, different_dice: int) -> Cost:
    return table(rows, 2 * bits + 64 * different_dice)


def holding_states(states: int, bits: float, kept: int) -> Cost:
    """A state may list every die that is kept."""
    return holding(states, bits + 64 * min(kept, 200))


def packing_digits(faces: int) -> Cost:
    return table(faces, 0, passes=30)


def unpacking_digits(rows: int, bits: float, digits: int) -> Cost:
    return table(rows, bits + 300 * digits, passes=15)


def reading_rolls(rolls: int, bits: float, kept: int) -> Cost:
    return table(rolls, bits + 600 * kept, passes=40)


def matching_sets(dice: int, bits: float, different_weights: int) -> Cost:
    seconds = dice**2 * bits / 8 * _FLINT_BYTE_SECONDS * different_weights
    return _at_least(seconds, table(dice, 20 * bits))


# Sampling. Up to these sizes, each die is thrown on its own. They decide which random numbers are
# drawn, so a change to one changes every seeded simulation.

FEW_DICE = 48
FEW_COINS = 10_000
FEW_HITS = 6


def _dice_thrown(dice: int, sides: int) -> int:
    """Many dice are counted side by side, which takes about as long as 50 throws a side."""
    return min(dice, 50 * sides)


def sampling_steps(dice: int, sides: int) -> int:
    return 1 + _dice_thrown(dice, sides) // 10


def sampling(dice: int, sides: int) -> Cost:
    thrown = _dice_thrown(dice, sides)
    return Cost(thrown * 1e-7, thrown * 100)


# AnyDice programs.

SECONDS_A_CHECK = 0.005
SHARE_FOR_REMEMBERED_CALLS = 0.1  # Of the budget's memory.


def listing_sequences(rolls: int, dice: int, bits: float) -> Cost:
    return table(rolls, bits + 64 * dice, passes=2)


def running_function(times: int) -> Cost:
    """The least that so many runs of a function take."""
    return Cost(min(times, HOPELESS_SIZE) * 5e-7)


def looping(turns: int) -> Cost:
    """The least that so many turns of a loop take."""
    return Cost(min(turns, HOPELESS_SIZE) * 1e-7)


def rest_of(left: int, done: int, seconds: float) -> Cost:
    """The least that a loop's remaining turns take. Later turns may be far quicker than these."""
    if done < 20 or seconds < 0.25:
        return _FREE
    return Cost(min(left, HOPELESS_SIZE) * seconds / done / 10)


def seconds_for_second_runs(spent: float, allowed: float) -> float:
    """How long to spend on finding out whether one of three influences changed an answer."""
    return max(1e-3, min(0.25 + 2 * spent, 1, (allowed - spent) / 4))


# Rules and chains.

# Reading and compiling a function takes about as long as so many runs of it. Calls of no more runs
# than the second figure are as quick by replay, however many of them there are.
RUNS_WORTH_MERGING = 6000
RUNS_OF_A_SMALL_CALL = 12
# A loop whose cap is nearer than this is as quick with its count in its states.
TURNS_WORTH_COUNTING = 30
# A pool that can fall in no more ways than this is as quickly listed as rolled die by die.
POOLS_WORTH_SPLITTING = 3000
# The runs of a loop are long, and it gains most from merging, so its replay is given up sooner.
SHARE_OF_RUNS_FOR_A_LOOP = 0.1
# A replay's size is estimated from random paths: a few to pick a method, and more to refuse it.
# That is rough, so it must pass the budget by the margin.
FEW_PROBES, PROBES, RUNS_BEFORE_PROBES, PROBE_MARGIN = 16, 64, 4096, 2
# A chain's time is forecast after this share of the budget, and again each time the work has grown
# by the gap. It must pass the budget by the margin.
SHARE_BEFORE_FORECAST, FORECAST_GAP, FORECAST_MARGIN = 1 / 30, 2, 1.15
# That takes the first share of the time so far, and then the second if it may yet pass the budget.
SHARES_FOR_FORECAST, FORECAST_MAY_GROW = (0.25, 1), 8
# Past this share of the budget, a chain that has been followed far enough is taken for endless.
SHARE_FOR_A_LAST_STATE = 0.5
# The share of the time that replay would take for which merging is tried first, and the least
# time in which it could get anywhere.
SHARE_FOR_MERGING, LEAST_SECONDS_FOR_MERGING = 0.2, 0.04
# Weights up to this length cost little more to add up than the shortest do.
SHORT_WEIGHT_BITS = 2048
# New objects between runs of Python's cycle collector, during a search.
OBJECTS_A_COLLECTION = 100_000


def is_worth_keeping(rows: int, bits: int) -> bool:
    """Whether a table is small enough to keep from one question to the next."""
    return rows * (500 + bits) < 200_000


def linear_solve(size: int, bits: int) -> Cost:
    """Lifting takes a matrix product for each word of the answer, which has size × bits bits."""
    return Cost(3e-10 * size**3 * (bits + 2), size * size * (40 + bits))
