"""Prints odds or a study in the form that the options ask for."""

from collections.abc import Callable, Sequence
from functools import partial

from boonbane.cli.odds_options import OddsOptions
from boonbane.cli.output import tell, width, write_csv, write_json, write_lines
from boonbane.distributions.figures import caution_line
from boonbane.distributions.odds import Odds
from boonbane.distributions.strategy_table import StrategyTable
from boonbane.errors import BoonbaneError
from boonbane.show.chances import has_order
from boonbane.show.layout import paragraph
from boonbane.show.lines import Line
from boonbane.show.spreadsheet import odds_csv, save_csv, strategies_csv, study_csv
from boonbane.show.strategy_text import strategy_lines
from boonbane.study import Comparison, Sweep, Tuning


def ordered_field(results: list[Odds], options: OddsOptions) -> str:
    """The field that --at-least or --at-most is about, where --show names none."""
    first = results[0]
    for field in (*first.summary, *first.fields):
        if all(field in odds.fields and has_order(odds, field) for odds in results):
            return field
    raise BoonbaneError(
        f"{options.view_flag} needs a field of numbers or tiers, and there is none. Leave it out."
    )


def check_order(study: Sweep | Tuning, options: OddsOptions) -> None:
    """Refuse --at-least or --at-most where what is measured has no values to run through."""
    if options.view == "exactly":
        return
    fields = {measure.field for measure in study.measures}
    if len(fields) > 1 or not has_order(study.results[0], fields.pop()):
        raise BoonbaneError(
            f"{options.view_flag} is for one field of numbers or tiers: name it with --show."
        )


def report(
    result: Odds | Comparison | Sweep | Tuning,
    options: OddsOptions,
    text: Callable[..., list[Line]],
    chart_kind: str | None = None,
    strategies: Sequence[StrategyTable] = (),
) -> None:
    """Strategies follow the odds in text and JSON, and take their place in a CSV."""
    view = options.view
    query = options.query
    write: Callable[[], None]
    rows = ""
    if strategies and (options.csv or options.csv_file):
        rows = strategies_csv(strategies)
    elif options.csv or options.csv_file:
        rows = odds_csv(result, view) if isinstance(result, Odds) else study_csv(result, view)
    if options.json:
        seed = {"seed": query.seed} if query.simulate else {}
        plays = {"strategies": [table.to_json() for table in strategies]} if strategies else {}
        write = partial(write_json, result.to_json(view) | seed | plays)
    elif options.csv:
        write = partial(write_csv, rows)
    else:
        lines = text(result, width(), view=view, exact=options.exact, terms=query.round_phrases)
        for table in strategies:
            lines += [[], *strategy_lines(table, width(), exact=options.exact)]
        if query.simulate:
            lines += paragraph(f"To repeat it: --seed {query.seed}", width())
        write = partial(write_lines, lines)
    # Files go first, so that a reader who stops early (`| head`) does not lose them.
    if options.csv_file is not None:
        save_csv(rows, options.csv_file)
    if options.chart is not None:
        from boonbane.show.charts import save_chart

        save_chart(result, options.chart, view=view, kind=chart_kind, title=options.title)
    write()
    # A caution cannot go among the rows of a CSV.
    for each in (result, *strategies) if options.csv else ():
        for caution in each.cautions:
            tell(caution_line(caution))
    results = [result] if isinstance(result, Odds) else result.results
    if options.way_of_choosing and not any(odds.assumed for odds in results):
        tell(f"No choice comes up here, so {options.way_of_choosing} changed nothing.")
    if options.chart is not None:
        tell(f"Saved the chart as {options.chart}")
    if options.csv_file is not None:
        tell(f"Saved the CSV as {options.csv_file}")
