"""A table of a mechanic's outcomes as `Odds`, whether it was solved or simulated."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from boonbane.dice.decks import Deck
from boonbane.distributions.conditions import AllOf
from boonbane.distributions.odds import Odds
from boonbane.distributions.outcome import Row
from boonbane.distributions.weights import Weights
from boonbane.limits.budget import DEFAULT_TOLERANCE
from boonbane.mechanics.query import OddsQuery

if TYPE_CHECKING:
    from boonbane.mechanics.bound import BoundMechanic


@dataclass(frozen=True)
class OutcomeTable:
    """`offered` are the choices that came up, and `words` any text that the rule could return."""

    fields: tuple[str, ...]
    weights: Weights[Row]
    offered: Collection[str] = ()
    cautions: Iterable[str] = ()
    words: Collection[str] | None = None
    expected_rounds: Fraction | None = None
    samples: int | None = None


def assemble(
    table: OutcomeTable,
    bound: "BoundMechanic",
    query: OddsQuery,
    tolerance: Fraction = DEFAULT_TOLERANCE,
    ask_given: Callable[[AllOf], Odds] | None = None,
) -> Odds:
    """The odds of all the fields, before any condition."""
    rule, fields, terms = bound.mechanic, table.fields, query.terms
    strategy = rule.strategy(query.choose)
    if not rule.declares_choices:
        # A simulation may have missed a rare choice.
        may_be_more = table.samples is not None and bool(table.offered)
        strategy.check_names(table.offered, rule.name, only_misspelt=may_be_more)
    otherwise = f"{aim} {query.goal}" if (aim := query.aim) else "default"
    summary = rule.summary_of(fields)
    if terms:
        leading = filter(None, (terms.summed_field(fields), *summary, *rule.carried))
        summary = tuple(dict.fromkeys(leading))
    # The chance of each state of a deck is seldom what is wanted, and can still be asked for.
    sample = dict(zip(fields, table.weights.values[0], strict=True)) if table.weights else {}
    summary = tuple(name for name in summary if not isinstance(sample.get(name), Deck))
    odds = Odds(
        fields,
        table.weights,
        question=bound.question,
        tiers=rule.tiers,
        summary=summary,
        assumed={name: strategy.description(name) or otherwise for name in table.offered},
        expected_rounds=table.expected_rounds if terms.until else None,
        samples=table.samples,
        reading=bound.reading,
        titles=(rule.address, rule.title),
        round_phrases=query.round_phrases,
        rule_cautions=tuple(dict.fromkeys([*bound.cautions, *table.cautions])),
        rule_words=None if table.words is None else frozenset(table.words),
        budget=query.budget,
        tolerance=tolerance,
        ask_given=ask_given,
    )
    for conditions in filter(None, (terms.until, query.goal)):
        odds.check_spelling(conditions, rule.main_field(fields))
    return odds
