"""Works out the lab's questions, and settles what the page, its chart and its files all show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, islice
from string import ascii_lowercase, ascii_uppercase

from boonbane.anydice_language import Outputs, anydice
from boonbane.dice.expressions import TEST, Dice, Labelled, Pool, tightness
from boonbane.dice.modifiers import final_count
from boonbane.distributions.odds import Odds, View
from boonbane.errors import BoonbaneError
from boonbane.lab.lab_request import LabRequest, OptionError, label
from boonbane.lab.series import read_series, settings_of
from boonbane.mechanics import BoundMechanic
from boonbane.mechanics.query import StudyQuery
from boonbane.remedies import Remedy
from boonbane.show.chances import has_order
from boonbane.study import Comparison, Sweep
from boonbane.study.base import notes_on
from boonbane.study.comparison import MAX_QUESTIONS, compare_with
from boonbane.study.measures import measures_of, measures_shown
from boonbane.study.settings_grid import SettingsGrid
from boonbane.study.simulation import odds_of
from boonbane.study.sweeps import sweep_with

LETTERS = ascii_uppercase + ascii_lowercase
_SHORT_LABEL, _LABELS_ACROSS_A_PHONE = 10, 24


@dataclass(frozen=True)
class LabResult:
    """`fields` are those that could be shown. `joint` is whether several were asked for."""

    study: Odds | Comparison | Sweep
    heading: str
    asked_view: View
    fields: list[str]
    notes: list[str]
    joint: bool = False

    @property
    def tables(self) -> list[Odds]:
        return [self.study] if isinstance(self.study, Odds) else self.study.results

    @property
    def sides(self) -> list[tuple[Odds, str]]:
        """Each distribution on show. A sweep that shows conditions or several fields has none."""
        study = self.study
        if isinstance(study, Odds):
            return [(study, field) for field in study.summary]
        if isinstance(study, Comparison):
            return list(zip(study.results, study.fields, strict=True))
        field = study.measures[0].field
        whole = study.measures == measures_of(field, study.results)
        return [(odds, field) for odds in study.results] if whole else []

    @property
    def view(self) -> View:
        """At least and at most apply only to values that have an order."""
        ordered = [has_order(*side) for side in self.sides]
        applies = any(ordered) and (isinstance(self.study, Odds) or all(ordered))
        return self.asked_view if applies else "exactly"


@lru_cache(maxsize=1)
def run_program(text: str, seconds: float) -> Outputs:
    """The page asks about one program several times: for each view, for a file and for a roll."""
    return anydice(text, budget=seconds)


def _of_program(text: str, request: LabRequest, seconds: float) -> LabResult:
    for name in request.options.keys() - {"view"}:
        remedy = Remedy("Leave it out", without=(name,))
        raise OptionError(name, f"{label(name)} does not apply to an AnyDice program.", remedy)
    outputs = run_program(text, seconds)
    study = outputs.as_shown()
    names = outputs.labels
    if isinstance(study, Comparison):
        study.labels = _lettered(study.labels)
    heading = " vs ".join(names) if len(names) <= 3 else f"{len(names):,} outputs"
    return LabResult(study, heading, request.view, [], outputs.notes)


def work_out(request: LabRequest, seconds: float) -> LabResult:
    query, view = request.query(seconds), request.view
    if request.anydice is not None:
        return _of_program(request.anydice, request, seconds)
    if not request.questions:
        raise BoonbaneError("Type a question, such as 4d6kh3.")
    series = [read_series(question, request.dialect) for question in request.questions]
    study: Odds | Comparison | Sweep
    if len(series) > 1:
        study, name = _compare(series, query)
    elif isinstance(series[0], SettingsGrid):
        study = _sweep(series[0], query)
        name = f"{study.question}, by {' and '.join(study.axes)}"
    else:
        (study,) = _tests_as_chances([odds_of(series[0], query)], [series[0]], query)
        name = study.question
    first = study if isinstance(study, Odds) else study.results[0]
    is_notation = next(settings_of(series[0])).dice is not None
    fields = [] if is_notation else [*dict.fromkeys([*series[0].mechanic.fields, *first.fields])]
    heading = ", ".join([name, *query.round_phrases])
    notes = notes_on([study]) if isinstance(study, Odds) else study.notes
    return LabResult(study, heading, view, fields, notes, len(query.shown) > 1)


def _compare(
    series: Sequence[BoundMechanic | SettingsGrid], query: StudyQuery
) -> tuple[Comparison, str]:
    """A sweep among several series stands for each of its settings."""
    bounds = list(islice(chain.from_iterable(map(settings_of, series)), MAX_QUESTIONS + 1))
    results = compare_with(bounds, query, False).results
    comparison = Comparison(_tests_as_chances(results, bounds, query))
    shared, labels = _what_differs(comparison.labels, bounds)
    comparison.labels = _lettered(labels)
    differing = " vs ".join(labels) if len(bounds) <= 3 else f"{len(bounds)} series"
    return comparison, f"{shared}: {differing}" if shared else differing


def _lettered(labels: Sequence[str]) -> tuple[str, ...]:
    """Long labels each get a letter, which heads its column and survives a chart's cutting off."""
    lengths = [*map(len, labels)]
    is_short = max(lengths) <= _SHORT_LABEL or sum(lengths) <= _LABELS_ACROSS_A_PHONE
    if is_short or len(labels) > len(LETTERS):
        return tuple(labels)
    return tuple(f"{letter}: {label}" for letter, label in zip(LETTERS, labels, strict=False))


def _what_differs(
    labels: Sequence[str], bounds: Sequence[BoundMechanic]
) -> tuple[str, tuple[str, ...]]:
    """The words that all the settings of one mechanic share, and each label without them."""
    if any(bound.mechanic is not bounds[0].mechanic for bound in bounds):
        return "", tuple(labels)
    words = [label.split(" ") for label in labels]
    shared = [word for word in words[0] if all(word in others for others in words)]
    short = tuple(" ".join(w for w in each if w not in shared) or "as it is" for each in words)
    repeated = len({bound.question for bound in bounds}) < len(bounds)
    if repeated or len(set(short)) < len(short):
        return "", tuple(labels)
    return " ".join(shared), short


def _sweep(grid: SettingsGrid, query: StudyQuery) -> Sweep:
    sweep = sweep_with(grid, query)
    results = sweep.results
    if (read := _tests_as_chances(results, [*settings_of(grid)], query)) is not results:
        each = iter(read)
        sweep.cells = [
            cell if cell.odds is None else replace(cell, odds=next(each)) for cell in sweep.cells
        ]
        sweep.measures = measures_shown([], read)
    return sweep


def _tests_as_chances(
    results: list[Odds], bounds: Sequence[BoundMechanic], query: StudyQuery
) -> list[Odds]:
    """Tests such as `4d6kh3 >= 15` total 1 or 0, and what is wanted of them is the chance."""
    if query.sum or query.shown or query.given or not all(_is_test(it.dice) for it in bounds):
        return results
    if any(odds.floats("total").keys() - {0, 1} for odds in results):
        return results
    return [
        replace(odds, fields=("success",), weights=odds.weights.map(lambda row: (bool(row[0]),)))
        for odds in results
    ]


def _is_test(dice: Dice | None) -> bool:
    """`1d20>=15` counts the dice that pass, which for one die comes to the same."""
    if isinstance(dice, Labelled):
        return _is_test(dice.dice)
    if isinstance(dice, Pool):
        return final_count(dice.modifiers) is not None
    return dice is not None and tightness(dice) == TEST
