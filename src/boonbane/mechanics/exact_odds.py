"""A query's exact odds: which solver answers it, and how finely it must cut off."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, TypeVar, cast

from boonbane.distributions.conditions import AllOf
from boonbane.distributions.odds import Odds
from boonbane.distributions.outcome import Row, find_field
from boonbane.distributions.strategy_table import StrategyTable
from boonbane.distributions.weights import Weights
from boonbane.errors import BoonbaneError, LimitError
from boonbane.limits.budget import Budget
from boonbane.mechanics.assembly import OutcomeTable, assemble
from boonbane.mechanics.query import OddsQuery
from boonbane.mechanics.simulation_remedy import with_workable_simulation
from boonbane.mechanics.strategies import strategy_tables
from boonbane.remedies import Remedy, simulating
from boonbane.rules.choices import Turns
from boonbane.rules.faults import solving
from boonbane.rules.outcome_rows import OutcomeRows
from boonbane.rules.result_dice import keeping_result_dice
from boonbane.solving.best_choices import BestChoice, best_choices
from boonbane.solving.best_play import played_for, worth_of
from boonbane.solving.dice import total_weights
from boonbane.solving.replay import Replay, solve
from boonbane.solving.round_odds import RoundOdds
from boonbane.solving.search import Findings

if TYPE_CHECKING:
    from boonbane.mechanics.bound import BoundMechanic

_Result = TypeVar("_Result")

_FINEST_CUT_OFF = Fraction(1, 10**250)


class ExactOdds:
    """`history` has the answers of a roll so far, for the odds from there on."""

    def __init__(
        self, bound: "BoundMechanic", query: OddsQuery, history: Sequence[object] = ()
    ) -> None:
        self._bound, self._query, self._history = bound, query, history
        self._strategy = bound.mechanic.strategy(query.choose)
        self._terms, self._goal = query.terms, query.goal
        if (aim := query.aim) and self._terms:
            rounds = tuple(name for name in ("rounds", "until", "sum") if getattr(query, name))
            raise BoonbaneError(
                f"{aim.capitalize()} play cannot look across rounds.",
                remedies=[
                    Remedy("Play one round", without=rounds),
                    Remedy("Or take the default choices", without=(aim,)),
                ],
            )
        self._tolerance = query.most_unresolved
        self._budget = Budget(query.budget, query.first_cut_off)
        self._findings = Findings()

    def odds(self) -> Odds:
        return self._answer(each_round=False)[0]

    def odds_by_round(self) -> list[Odds]:
        return self._answer(each_round=True)

    def _answer(self, *, each_round: bool) -> list[Odds]:
        try:
            return self._solving(lambda: self._refined(lambda: self._tables(each_round)))
        except LimitError as refusal:
            bounds = [] if self._history else [self._bound]
            raise with_workable_simulation(refusal, bounds, self._query) from None

    def _solving(self, work: Callable[[], _Result]) -> _Result:
        token = solving.set(self._bound.mechanic.name)
        try:
            with keeping_result_dice():
                return work()
        finally:
            solving.reset(token)

    def strategies(self, *, is_chance: bool) -> dict[str, StrategyTable]:
        choices, is_exact = self.best_choices()
        aim, goal = str(self._query.aim), str(self._goal)
        return strategy_tables(
            choices, self._bound.question, aim, goal, is_chance=is_chance, is_exact=is_exact
        )

    def best_choices(
        self,
        turns: Turns | None = None,
        is_enough: Callable[[list[BestChoice]], bool] = lambda _: False,
    ) -> tuple[list[BestChoice], bool]:
        """The choices from the history on, the next one first, and whether the values are exact."""
        bound, raises = self._bound, self._query.aim == "best"

        def work(replay: Replay) -> tuple[list[BestChoice], bool]:
            rows = OutcomeRows(bound)
            game = replay.outcomes(bound, rows, turns, self._history)
            worth, cut_off = worth_of(self._goal, bound.mechanic, rows.fields), replay.any_cut_off
            choices = best_choices(
                game,
                worth,
                self._budget,
                cut_off=cut_off,
                player_raises=raises,
                is_enough=is_enough,
            )
            return choices, not cut_off

        findings = Findings(names_choices=True)
        try:
            return self._solving(
                lambda: solve(
                    bound,
                    self._strategy,
                    self._budget,
                    work,
                    player_raises=raises,
                    findings=findings,
                )
            )
        except LimitError as refusal:
            raise with_workable_simulation(refusal, [], self._query) from None

    def _refined(self, tables: Callable[[], list[OutcomeTable]]) -> list[Odds]:
        """Cut-offs add up and conditions magnify them, so deepen until the answer is in bounds."""
        budget, given = self._budget, self._query.conditions
        before: Fraction | int = 2
        while True:
            whole = [*map(self._assembled, tables())]
            answers = [odds.narrowed(given) for odds in whole] if given else whole
            if all(odds.weights.mass == odds.weights.denominator for odds in answers):
                return [*map(self._query.shown_of, answers)]
            worst, unconditioned = max(zip(answers, whole, strict=True), key=_unresolved)
            # No finer cut-off wins back what was cut off the odds that a die was made from.
            is_inherited = budget.inherits_cut_off and 2 * worst.unresolved > before
            before = worst.unresolved
            if worst.unresolved <= self._tolerance or (is_inherited and worst.weights):
                return [*map(self._query.shown_of, answers)]
            if worst.weights:
                gap = worst.unresolved / (1 - worst.unresolved) / self._tolerance
                budget.cut_off /= 10 ** (len(str(min(int(gap), 10**300))) + 1)
            else:
                budget.cut_off **= 2
            hopeless = not worst.weights and budget.spent > budget.seconds / 20
            if hopeless or budget.cut_off < _FINEST_CUT_OFF:
                if unconditioned.weights and not worst.weights:
                    raise unconditioned.impossible(given)
                raise LimitError(
                    f"{self._bound.mechanic.name} may never end: however deep the search goes, a "
                    f"chance of {float(worst.unresolved):.2g} stays unresolved. Cap it.",
                    "never_ends",
                    [simulating()],
                )

    def _tables(self, each_round: bool) -> list[OutcomeTable]:
        bound, aim = self._bound, self._query.aim
        if bound.dice is not None and not self._terms and not self._goal:
            totals = total_weights(bound.dice, self._budget)
            rows = Weights(list(zip(totals.values)), totals.counts, totals.denominator)
            # Faces such as 0 and False are apart in the totals, and are one row.
            return [
                OutcomeTable(("total",), rows if type(totals.values) is range else rows.map(tuple))
            ]
        return solve(
            bound,
            self._strategy,
            self._budget,
            lambda replay: self._replayed(replay, each_round),
            player_raises=None if aim is None else aim == "best",
            findings=self._findings,
        )

    def _replayed(self, replay: Replay, each_round: bool) -> list[OutcomeTable]:
        bound, rows = self._bound, OutcomeRows(self._bound)
        results: Sequence[tuple[Weights[Row], Fraction | None]]
        if self._terms:
            rounds = RoundOdds(bound, replay, rows, self._terms)
            results = rounds.after_each_round() if each_round else [rounds.at_the_end()]
        else:
            game = replay.outcomes(bound, rows, history=self._history)
            if self._goal:
                rule, cut_off = bound.mechanic, replay.any_cut_off
                game = played_for(
                    self._goal, game, rule, rows.fields, self._budget, cut_off=cut_off
                )
            results = [(cast("Weights[Row]", game), None)]
        fields = rows.fields + self._terms.added_fields(rows.fields)
        environment = replay.search.environment
        words = environment.rule_words
        cautions = (
            *replay.tables.cautions,
            *environment.cautions(bound.mechanic.name),
        )
        return [
            OutcomeTable(fields, weights, replay.offered, cautions, words, length)
            for weights, length in results
        ]

    def _assembled(self, table: OutcomeTable) -> Odds:
        bound, query, history = self._bound, self._query, self._history
        if not table.fields:  # Every run was cut off.
            return Odds((), table.weights)

        counted = self._terms.added_fields(())

        def ask_given(known: AllOf) -> Odds:
            return ExactOdds(
                bound, replace(query, given=known.parts, show=None, measured=counted), history
            ).odds()

        odds = assemble(table, bound, query, self._tolerance, ask_given)
        if not self._goal:
            return odds
        field = self._goal.bare_field
        place = field and table.fields.index(find_field(field, table.fields))
        is_chance = not isinstance(place, int) or all(
            type(row[place]) is bool for row in table.weights.values
        )
        ask = cache(lambda: ExactOdds(bound, query, history).strategies(is_chance=is_chance))
        return replace(odds, ask_strategies=ask)


def _unresolved(pair: tuple[Odds, Odds]) -> Fraction:
    return pair[0].unresolved
