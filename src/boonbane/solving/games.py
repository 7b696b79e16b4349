"""A mechanic's choices as a game tree.

A game is a `Weights` of leaves where nothing is left to choose, and else one of the classes here.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from boonbane.distributions.weights import Weights, mix
from boonbane.limits.budget import Budget
from boonbane.solving.chains.absorption import chain_ends
from boonbane.solving.chains.chain import Chain
from boonbane.solving.chains.components import components, has_cycles, layers_of

# The variables of a state of a chain, by name.
SituationOf: TypeAlias = Callable[[Hashable], Mapping[str, object]]


def no_situation(_: Hashable) -> Mapping[str, object]:
    return {}


class OpenChoice(NamedTuple):
    """What a choice is, for a strategy. `situation` has the variables that no state holds."""

    name: str
    options: tuple[object, ...]
    default_place: int
    situation: Mapping[str, object]


class ChanceNode(NamedTuple):
    counts: Sequence[int]
    denominator: int
    below: Sequence["Game"]


class ChoiceNode(NamedTuple):
    """The default's game comes first, so that a tie goes to it."""

    maximises: bool
    below: Sequence["Game"]
    offer: OpenChoice | None = None


class Subgame(NamedTuple):
    """A loop or a call that has choices, and the game after each way that it ends."""

    game: "Game"
    after: Mapping[Hashable, "Game"]


class Relabelled(NamedTuple):
    """A step of a chain, as a game whose `leaves` stand for the values of `ends`, its `spread`."""

    game: "Game"
    leaves: Sequence[Hashable]
    ends: Weights[Hashable]

    def labels(self) -> dict[Hashable, Hashable]:
        return dict(zip(self.leaves, self.ends.values, strict=True))


@dataclass(eq=False)
class LoopGame:
    """`chain` has a move wherever any option leads. `steps` has the game of each state's step."""

    chain: Chain
    steps: Mapping[Hashable, "Game"]
    name: str
    budget: Budget
    situation: SituationOf = no_situation

    @cached_property
    def components(self) -> list[list[Hashable]]:
        start, rows = self.chain.start, self.chain.rows
        return components(start, rows, layers_of(start, rows))

    @cached_property
    def ends(self) -> Weights[Hashable]:
        return chain_ends(self.chain.start, self.chain.rows, self.chain.ends, self.budget).ends


Game: TypeAlias = Weights[Hashable] | ChanceNode | ChoiceNode | Subgame | Relabelled | LoopGame


def spread(game: Game) -> Weights[Hashable]:
    """Where the game ends if each choice is made at random, so every end that it can have."""
    if isinstance(game, Weights):
        return game
    if isinstance(game, (Relabelled, LoopGame)):
        return game.ends
    if isinstance(game, ChanceNode):
        return mix(zip(game.counts, map(spread, game.below), strict=True), game.denominator)
    if isinstance(game, ChoiceNode):
        return mix([(1, spread(option)) for option in game.below], len(game.below))
    return spread(then(spread(game.game), game.after))


def branches(game: Game) -> Weights[Hashable]:
    """The ends that a fork on this game has. Their weights count only if it is all chance."""
    if isinstance(game, LoopGame):
        # The chances would cost a solve.
        return Weights(list(game.chain.ends), [1] * len(game.chain.ends), 1)
    if isinstance(game, Relabelled | Subgame):
        inner = branches(game.game).values
        if isinstance(game, Relabelled):
            ends = dict.fromkeys(map(game.labels().__getitem__, inner))
        else:
            ends = {end: None for leaf in inner for end in branches(game.after[leaf]).values}
        return Weights(list(ends), [1] * len(ends), 1)
    return spread(game)


def open_choice(maximises: bool, options: int, offer: OpenChoice | None = None) -> ChoiceNode:
    """A choice whose leaves are the numbers of its options."""
    return ChoiceNode(maximises, [Weights.certain(place) for place in range(options)], offer)


def followed_by(game: Game, below: Sequence[Game]) -> Game:
    """The game, and then one of those `below` for each of its `branches`."""
    if isinstance(game, Weights):
        node = ChanceNode(game.counts, game.denominator, below)
        return spread(node) if all(type(each) is Weights for each in below) else node
    after = dict(zip(branches(game).values, below, strict=True))
    if isinstance(game, ChoiceNode) and all(map(_is_certain, game.below)):
        # Options that lead to the same leaf are one, and the first of them is as good.
        ends = [after[spread(option).values[0]] for option in game.below]
        if game.offer:
            return game._replace(below=ends)
        options = {spread(end).values[0] if _is_certain(end) else object(): end for end in ends}
        return ChoiceNode(game.maximises, [*options.values()]) if len(options) > 1 else ends[0]
    return Subgame(game, after)


def _is_certain(game: Game) -> bool:
    return isinstance(game, Weights) and len(game.counts) == 1 and game.mass == game.denominator


def then(ends: Weights[Hashable], after: Mapping[Hashable, Game]) -> ChanceNode:
    return ChanceNode(ends.counts, ends.denominator, [after[leaf] for leaf in ends.values])


def mapped(game: Game, change: Callable[[Hashable], Hashable]) -> Game:
    """The same game with each leaf changed."""
    if isinstance(game, Weights):
        return game.map(change)
    return Subgame(game, {leaf: Weights.certain(change(leaf)) for leaf in branches(game).values})


def escapes(chain: Chain, steps: Mapping[Hashable, Game]) -> dict[Hashable, float]:
    """For each state, a bound on the chance of reaching the frontier, whatever is chosen."""
    bounds = dict.fromkeys(chain.ends, 0.0)

    def most(game: Game, bound: Callable[[Hashable], float]) -> float:
        match game:
            case Weights():
                return sum(n / game.denominator * bound(leaf) for leaf, n in game.items())
            case ChanceNode(counts, whole, below):
                return sum(n / whole * most(g, bound) for n, g in zip(counts, below, strict=True))
            case ChoiceNode(_, below):
                return max(most(each, bound) for each in below)
            case Subgame(inner, after):
                return most(inner, {end: most(g, bound) for end, g in after.items()}.__getitem__)
            case Relabelled(inner):
                labels = game.labels()
                return most(inner, lambda leaf: bound(labels[leaf]))
        return max(map(bound, game.chain.ends), default=0.0)

    # Each state comes after those that it leads to, so only cycles need more than one pass.
    parts = components(chain.start, chain.rows)
    is_cyclic, before = has_cycles(parts, chain.rows), 2.0
    while 0 < bounds.get(chain.start, 1.0) < 0.9 * before:
        before = bounds.get(chain.start, 1.0) * is_cyclic
        for part in parts:
            for state in part:
                bounds[state] = most(steps[state], lambda leaf: bounds.get(leaf, 1.0))
    return bounds
