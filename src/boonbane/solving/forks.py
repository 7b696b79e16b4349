"""The draws and choices that one run has passed, and the way from there to the next run."""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from boonbane.dice.expressions import Dice
from boonbane.dice.readings import Reading
from boonbane.distributions.weights import Weights
from boonbane.solving import games
from boonbane.solving.games import Game
from boonbane.solving.states.layouts import Value
from boonbane.solving.too_large import Factor

# The leaf of a run that was too unlikely to follow to its end.
CUT: Hashable = object()
NOWHERE: Weights[Hashable] = Weights([], [], 1)


class RepeatedCall(NamedTuple):
    """A call that two runs have made alike, so that later ones need not find its `key` again.

    It is made at this `step` of a run, and its mutable objects are the arguments at these `places`.
    """

    step: int
    key: Hashable
    places: list[int]


def repeated_call(
    step: int, key: Hashable, given: Sequence[object], objects: Sequence[object]
) -> RepeatedCall | None:
    """None if some object is not itself an argument."""
    place_of = {id(each): place for place, each in enumerate(given)}
    places = [place_of[id(each)] for each in objects if id(each) in place_of]
    return RepeatedCall(step, key, places) if len(places) == len(objects) else None


class Fork:
    """`what` was asked under `name`, with any `readings`, and this run gets `values[at]`.

    Branch i is taken with the chance reach × counts[i] / out_of. It leads to the fork `next`.
    """

    __slots__ = (
        "at",
        "below",
        "counts",
        "game",
        "name",
        "next",
        "out_of",
        "place",
        "reach",
        "readings",
        "repeated",
        "values",
        "what",
    )

    def __init__(self, name: str, what: object, game: Game, above: "Fork | None") -> None:
        branches = game if type(game) is Weights else games.branches(game)
        self.name, self.what, self.game = name, what, game
        self.readings: tuple[Reading, ...] | None = None
        self.repeated: RepeatedCall | None = None
        self.values: Sequence[Value] = branches.values
        self.counts = branches.counts
        self.at = 0
        self.next: Fork | None = None
        if above is None:
            self.reach, self.out_of = 1, branches.denominator
        else:
            self.reach = above.reach * above.counts[above.at]
            self.out_of = above.out_of * branches.denominator
        self.below: list[Game] = []
        self.place: tuple[str, int] | None = None

    @property
    def factor(self) -> Factor:
        example = self.values[-1] if isinstance(self.what, Dice) else None
        return Factor(self.name, len(self.counts), example)


# Stands for the forks of a run that may pass only the one that was guessed for it.
GUESSED: list[Fork] = []


def width_of(forks: list[Fork]) -> float:
    return float(min(math.prod([len(fork.counts) for fork in forks]), 10**300))


def has_repeats(forks: list[Fork]) -> bool:
    return len({fork.name for fork in forks}) < len(forks)


def move_on(forks: list[Fork]) -> bool:
    """Drop the last fork, and take the next branch above it. False if none is left."""
    forks.pop()
    while forks:
        fork = forks[-1]
        fork.next = None
        fork.at += 1
        if fork.at < len(fork.counts):
            return True
        forks.pop()
    return False


def grow_tree(forks: list[Fork], leaf: Hashable) -> Game | None:
    """Hang the leaf on its fork and move on. Gives the whole tree after the last leaf."""
    game: Game = NOWHERE if leaf is CUT else Weights([leaf], [1], 1)
    while forks:
        fork = forks[-1]
        fork.below.append(game)
        fork.next = None
        fork.at += 1
        if fork.at < len(fork.counts):
            return None
        forks.pop()
        game = games.followed_by(fork.game, fork.below)
    return game
