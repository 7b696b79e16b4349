"""Follows best play through a game, and notes each choice that it meets."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from flint import fmpq

from boonbane.distributions.weights import Weights
from boonbane.limits.budget import Budget
from boonbane.solving.best_play import NEAR_FRONTIER, Player, SolvedLoop, Worth
from boonbane.solving.chains.absorption import solve_component
from boonbane.solving.games import (
    ChanceNode,
    ChoiceNode,
    Game,
    LoopGame,
    Relabelled,
    Subgame,
    escapes,
)
from boonbane.solving.situations import unshadowed, within

# The price of a step, where ties would go round for ever. It is far below any real gain.
_STEP_PRICE, _SLACKS_IN_A_STEP = fmpq(1, 2**200), 10**4


class BestChoice(NamedTuple):
    """`values` has what each option is worth, and `best` the place of the one to take."""

    name: str
    situation: Mapping[str, object]
    options: tuple[object, ...]
    values: list[Fraction]
    best: int


class _Worths(NamedTuple):
    """What leaves are `truly` worth, and the worths that `guide` the choices between ties."""

    truly: Worth
    guide: Worth

    def through(self, change: Callable[[Worth], Worth]) -> "_Worths":
        truly = change(self.truly)
        return _Worths(truly, truly if self.guide is self.truly else change(self.guide))


class _Enough(Exception):
    pass


def best_choices(
    game: Game,
    worth: Worth,
    budget: Budget,
    *,
    cut_off: bool,
    player_raises: bool,
    is_enough: Callable[[list[BestChoice]], bool] = lambda _: False,
) -> list[BestChoice]:
    """Each choice that can come up under best play, in each situation, or enough of them."""
    walk = _Walk(Player(budget, cut_off=cut_off), budget, player_raises, is_enough)
    with suppress(_Enough):
        walk.visit(game, _Worths(worth, worth), dict)
    return walk.found


# Most states offer no choice, so their variables are listed only when they are needed.
_Situation = Callable[[], Mapping[str, object]]


class _Walk:
    def __init__(
        self,
        player: Player,
        budget: Budget,
        raises: bool,
        is_enough: Callable[[list[BestChoice]], bool],
    ) -> None:
        self._player, self._budget, self._is_enough = player, budget, is_enough
        self._price = (_STEP_PRICE + player.slack * _SLACKS_IN_A_STEP) * (1 if raises else -1)
        self.found: list[BestChoice] = []
        self._visited: dict[Hashable, list[Hashable]] = {}

    def visit(self, game: Game, worths: _Worths, situation: _Situation) -> Iterable[Hashable]:
        """Gives the leaves that best play can reach."""
        match game:
            case Weights():
                return game.values
            case ChanceNode(_, _, below):
                return self._visit_all(below, worths, situation)
            case ChoiceNode():
                return self.visit(self._choose(game, worths, situation), worths, situation)
            case Relabelled(inner):
                leaves = game.labels()
                through = worths.through(lambda worth: lambda leaf: worth(leaves[leaf]))
                return [leaves[leaf] for leaf in self.visit(inner, through, situation)]
            case Subgame(inner, after):
                play = self._player.play
                through = worths.through(
                    lambda worth: {end: play(it, worth)[0] for end, it in after.items()}.__getitem__
                )
                ends = dict.fromkeys(self.visit(inner, through, situation))
                return self._visit_all([after[end] for end in ends], worths, situation)
        return self._visit_once(game, worths, situation())

    def _visit_all(
        self, games: Iterable[Game], worths: _Worths, situation: _Situation
    ) -> Iterable[Hashable]:
        return {leaf: None for game in games for leaf in self.visit(game, worths, situation)}

    def _choose(self, node: ChoiceNode, worths: _Worths, situation: _Situation) -> Game:
        assert node.offer is not None
        self._budget.check()
        values = guides = [self._player.play(option, worths.truly)[0] for option in node.below]
        if worths.guide is not worths.truly:
            guides = [self._player.play(option, worths.guide)[0] for option in node.below]
        best = self._player.best_place(guides, node.maximises)
        # The game has the default first.
        name, options, default, own = node.offer
        places = [default, *(place for place in range(len(options)) if place != default)]
        ordered = [
            Fraction(int(it.p), int(it.q)) for _, it in sorted(zip(places, values, strict=True))
        ]
        self.found.append(
            BestChoice(name, within(situation(), own), options, ordered, places[best])
        )
        if self._is_enough(self.found):
            raise _Enough
        return node.below[best]

    def _visit_once(
        self, game: LoopGame, worths: _Worths, outer: Mapping[str, object]
    ) -> list[Hashable]:
        """A recursive call is reached by very many ways, which differ only far up the calls."""
        stakes = [worth(end) for worth in dict.fromkeys(worths) for end in game.chain.ends]
        key = game, tuple(stakes), tuple(unshadowed(outer).items())
        if key not in self._visited:
            self._visited[key] = self._visit_loop(game, worths, outer)
        return self._visited[key]

    def _visit_loop(
        self, game: LoopGame, ends: _Worths, outer: Mapping[str, object]
    ) -> list[Hashable]:
        chain, player = game.chain, self._player
        solved = player.solve_loop(game, ends.truly)
        guiding = solved if ends.guide is ends.truly else player.solve_loop(game, ends.guide)
        truly = solved.worths.__getitem__
        is_plain = guiding is solved and not solved.circling
        worths = _Worths(truly, truly if is_plain else self._priced(guiding).__getitem__)
        near: Mapping[Hashable, float] = {}
        if chain.frontier:
            player.ends_of(game, solved.rows, ends.truly)  # Refuses play that has no best.
            near = escapes(chain, game.steps)
        reached, seen = [chain.start], {chain.start}
        for state in reached:
            if state in game.steps and near.get(state, 0) <= NEAR_FRONTIER:
                situation = partial(self._situation, game, state, outer)
                following = dict.fromkeys(self.visit(game.steps[state], worths, situation))
                reached += [each for each in following if each not in seen]
                seen.update(following)
        return [state for state in reached if state in chain.ends]

    @staticmethod
    def _situation(
        game: LoopGame, state: Hashable, outer: Mapping[str, object]
    ) -> Mapping[str, object]:
        return within(outer, game.situation(state))

    def _priced(self, solved: SolvedLoop) -> dict[Hashable, fmpq]:
        """The worths, less a price for each step that it takes to leave a cycle of ties."""
        worths = dict(solved.worths)
        for cycle in solved.circling:
            ones = [fmpq(solved.rows[state].denominator) for state in cycle]
            steps = solve_component(cycle, solved.rows, ones, self._budget, back=True)
            for state, expected in zip(cycle, steps, strict=True):
                worths[state] -= self._price * expected
        return worths
