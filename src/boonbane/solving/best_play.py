"""Best play: the player raises a field's mean or a condition's chance, and the GM lowers it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeAlias, cast

from flint import fmpq

from boonbane.dice.values import value_text
from boonbane.distributions.conditions import AllOf
from boonbane.distributions.outcome import Row, find_field
from boonbane.distributions.weights import Weights
from boonbane.errors import BoonbaneError
from boonbane.limits.budget import Budget
from boonbane.remedies import choosing
from boonbane.rules.rule import Rule
from boonbane.solving.chains.absorption import loop_ends, solve_component
from boonbane.solving.chains.components import components, is_trap
from boonbane.solving.games import (
    ChanceNode,
    ChoiceNode,
    Game,
    LoopGame,
    Relabelled,
    Subgame,
    escapes,
    spread,
    then,
)

Worth: TypeAlias = Callable[[Hashable], fmpq]
Rows: TypeAlias = dict[Hashable, Weights[Hashable]]

_MOST_IMPROVEMENTS = 200
# What is cut off can move a worth by about the cut-off, so a smaller gain than this many is none.
_CUT_OFFS_IN_A_TIE = 10**4
# A state is near the frontier if it has more than this chance of reaching it. If those states hold
# more than this share of the worth, the worth has not settled.
NEAR_FRONTIER, _UNSETTLED_SHARE = 1e-6, fmpq(1, 1000)
_ZERO = fmpq(0)


def played_for(
    goal: AllOf, game: Game, rule: Rule, fields: Sequence[str], budget: Budget, *, cut_off: bool
) -> Weights[Row]:
    """The rows that the game ends in when each choice is made for the goal."""
    played = Player(budget, cut_off=cut_off).play(game, worth_of(goal, rule, fields))
    return cast("Weights[Row]", spread(played[1]))


def worth_of(goal: AllOf, rule: Rule, fields: Sequence[str]) -> Worth:
    """What each row is worth."""
    score = cache(lambda: _score(goal, rule, fields))
    # Equal worths are one object, so that a table which is played again can be known by their ids.
    exact = cache(_exact)
    return cache(lambda row: exact(score()(row)))


def _exact(number: Fraction | int) -> fmpq:
    return fmpq(int(number.numerator), number.denominator)


def _score(goal: AllOf, rule: Rule, fields: Sequence[str]) -> Callable[[Row], Fraction | int]:
    """A bare field scores its value, and a condition 1 where it holds."""
    if goal.bare_field is None:
        return goal.test(fields, rule.main_field(fields), rule.tiers)
    name = find_field(goal.bare_field, fields)
    place = fields.index(name)

    def value(row: Row) -> Fraction | int:
        found = row[place]
        if not isinstance(found, int | Fraction):
            tiers = rule.tiers.get(name)
            example = f">={value_text(tiers[-1])}" if tiers else f"={value_text(found)}"
            raise BoonbaneError(
                f"{name} has no mean to play for. Give a condition, such as '{name}{example}'.",
                "bad_field",
            )
        return found

    return value


class SolvedLoop(NamedTuple):
    """`circling` has the cycles in which taking the default on every tie would never end."""

    worths: dict[Hashable, fmpq]
    rows: Rows
    circling: list[list[Hashable]]


class Player:
    """Works backwards from what each leaf is worth. Worths within `slack` of each other tie."""

    def __init__(self, budget: Budget, *, cut_off: bool) -> None:
        self.slack, self._budget = _exact(budget.cut_off * _CUT_OFFS_IN_A_TIE * cut_off), budget
        self._plays = 0
        # Each entry keeps alive the objects whose ids are its key.
        self._played: dict[tuple[int, ...], tuple[fmpq, Weights[int], object]] = {}

    def play(self, game: Game, worth: Worth) -> tuple[fmpq, Game]:
        """The game's worth, and the game with each choice made."""
        if isinstance(game, Weights):
            return _mean(game, worth), game
        self._plays += 1
        if not self._plays % 256:
            self._budget.check()
        if isinstance(game, Relabelled):
            return self._play_table(game, worth)
        match game:
            case ChoiceNode(maximises, below):
                options = [self.play(option, worth) for option in below]
                return options[self.best_place([value for value, _ in options], maximises)]
            case ChanceNode(counts, denominator, below):
                played = [self.play(each, worth) for each in below]
                total = sum([n * w for n, (w, _) in zip(counts, played, strict=True)], _ZERO)
                return total / denominator, ChanceNode(counts, denominator, [g for _, g in played])
            case Subgame(inner, after):
                later = {leaf: self.play(each, worth) for leaf, each in after.items()}
                value, made = self.play(inner, lambda leaf: later[leaf][0])
                return value, then(spread(made), {leaf: g for leaf, (_, g) in later.items()})
        return self._play_loop(game, worth)

    def _play_table(self, step: Relabelled, worth: Worth) -> tuple[fmpq, Weights[Hashable]]:
        """Many states share one game, and its leaves are often worth the same in each."""
        game, states = step.game, step.ends.values
        worths = [*map(worth, states)]
        key = id(game), *map(id, worths)
        if (played := self._played.get(key)) is None:
            places = {leaf: place for place, leaf in enumerate(step.leaves)}
            value, made = self.play(game, lambda leaf: worths[places[leaf]])
            played = self._played[key] = value, spread(made).map(places.__getitem__), (game, worths)
        value, ends, _ = played
        return value, Weights(
            [*map(states.__getitem__, ends.values)], ends.counts, ends.denominator
        )

    def best_place(self, values: Sequence[fmpq], maximises: bool) -> int:
        """Of options that tie, the first."""
        best = 0
        for place, value in enumerate(values):
            if (value > values[best]) == maximises and self._differ(value, values[best]):
                best = place
        return best

    def _differ(self, one: fmpq, other: fmpq) -> bool:
        if not self.slack:
            return one != other
        return abs(one - other) > self.slack * (1 + abs(one))

    def _play_loop(self, game: LoopGame, worth: Worth) -> tuple[fmpq, Weights[Hashable]]:
        worths, rows, _ = self.solve_loop(game, worth)
        return worths[game.chain.start], self.ends_of(game, rows, worth)

    def solve_loop(self, game: LoopGame, worth: Worth) -> SolvedLoop:
        chain, circling = game.chain, []
        worths = dict.fromkeys(chain.frontier, _ZERO) | {end: worth(end) for end in chain.ends}
        rows = dict(chain.rows)
        for number, component in enumerate(game.components):
            if not number % 64:
                self._budget.check()
            state = component[0]
            if len(component) == 1 and state not in rows[state].values:
                worths[state], made = self.play(game.steps[state], worths.__getitem__)
                rows[state] = spread(made)
            elif is_trap(component, rows):
                worths |= dict.fromkeys(component, _ZERO)
            elif not self._improve(component, game, rows, worths):
                circling.append(component)
        return SolvedLoop(worths, rows, circling)

    def ends_of(self, game: LoopGame, rows: Rows, worth: Worth) -> Weights[Hashable]:
        chain = game.chain
        ends = loop_ends(chain, _reached(chain.start, rows), game.name, self._budget)
        return self._trusted(game, rows, ends, worth) if chain.frontier else ends

    def _trusted(
        self, game: LoopGame, rows: Rows, ends: Weights[Hashable], worth: Worth
    ) -> Weights[Hashable]:
        """Cut off the states near the frontier too, whose choices rest on worths cut short."""
        chain, bounds = game.chain, escapes(game.chain, game.steps)
        far = {state: row for state, row in rows.items() if bounds[state] <= NEAR_FRONTIER}
        trusted = loop_ends(chain, _reached(chain.start, far), game.name, self._budget)
        whole, part = _mean(ends, worth), _mean(trusted, worth)
        if abs(whole - part) > _UNSETTLED_SHARE * (1 + abs(whole)):
            raise BoonbaneError(
                f"{game.name} may have no best play: going on still pays where the search stops, "
                "however unlikely that is. Give the loop a last step.",
                "never_ends",
                [choosing("Or fix the choice")],
            )
        return trusted

    def _improve(
        self, component: list[Hashable], game: LoopGame, rows: Rows, worths: dict[Hashable, fmpq]
    ) -> bool:
        """Policy iteration over a cycle. It starts from random choices, which surely leave it.

        Gives whether each tie could go to the default.
        """
        for _ in range(_MOST_IMPROVEMENTS):
            if _sticks(component, rows):
                break
            worths |= dict.fromkeys(component, _ZERO)
            leaving = [
                _mean(rows[state], worths.__getitem__) * rows[state].denominator
                for state in component
            ]
            solved = solve_component(component, rows, leaving, self._budget, back=True)
            worths.update(zip(component, solved, strict=True))
            played = {s: self.play(game.steps[s], worths.__getitem__) for s in component}
            better = [s for s in component if self._differ(played[s][0], worths[s])]
            best_rows = {state: spread(played[state][1]) for state in better or component}
            # Taking the default on every tie could go round for ever, and then it is not taken.
            if is_taken := bool(better) or not _sticks(component, best_rows):
                rows |= best_rows
            if not better:
                return is_taken
        raise BoonbaneError(
            f"Best play in {game.name} may never end: the player and the GM can keep its loop "
            "going. Give the loop a last step.",
            "never_ends",
            [choosing("Or fix one side's choice")],
        )


def _mean(leaves: Weights[Hashable], worth: Worth) -> fmpq:
    if leaves.denominator == 1 and len(leaves.counts) == 1:
        return worth(leaves.values[0])
    return sum([count * worth(leaf) for leaf, count in leaves.items()], _ZERO) / leaves.denominator


def _reached(start: Hashable, rows: Rows) -> Rows:
    reached, waiting = {}, [start]
    while waiting:
        if (state := waiting.pop()) in rows and state not in reached:
            reached[state] = rows[state]
            waiting += rows[state].values
    return reached


def _sticks(component: list[Hashable], rows: Mapping[Hashable, Weights[Hashable]]) -> bool:
    inside: Rows = {state: rows[state] for state in component}
    inside[None] = Weights(component, [1] * len(component), len(component))
    return any(is_trap(part, inside) for part in components(None, inside))
