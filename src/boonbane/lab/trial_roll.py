"""A roll in the lab, which no table logs."""

from boonbane.anydice_language import Outputs
from boonbane.dice.values import value_text
from boonbane.distributions.outcome import JsonObject
from boonbane.lab.lab_request import LabRequest
from boonbane.lab.results import run_program
from boonbane.lab.series import read_series, settings_of
from boonbane.show.dice_json import roll_json

_MOST_DICE = 1000
_MOST_ROUNDS_SHOWN = 20


def trial_roll(request: LabRequest, seconds: float) -> JsonObject:
    """Rolls the first question, for the rounds and with the choices that the options give."""
    if request.anydice is not None:
        return _roll_outputs(run_program(request.anydice, seconds))
    query = request.query(seconds)
    series = read_series(request.questions[0] if request.questions else "", request.dialect)
    bound = next(settings_of(series))
    notes = [] if bound is series else [f"The sweep's first setting: {bound.question}"]
    if query.given:
        notes.append("One roll takes no account of Given.")
    if not query.round_phrases:
        roll = bound.roll(
            choose=query.choose, best=query.best, worst=query.worst, max_dice=_MOST_DICE
        )
        return {"verdict": None, "rolls": [roll_json(roll)], "notes": notes}
    if query.aim:
        notes.append(f"Over rounds, choices are not made by {query.aim} play.")
    played = bound.roll_rounds(
        rounds=query.rounds, until=query.until, sum=query.sum, choose=query.choose
    )
    numbered = list(enumerate(played.rolls, 1))[-_MOST_ROUNDS_SHOWN:]
    if len(numbered) < len(played.rolls):
        notes.append(f"These are the last {len(numbered)} rounds.")
    rolls = [roll_json(roll) | {"round": number} for number, roll in numbered]
    return {"verdict": played.verdict, "rolls": rolls, "notes": notes}


def _roll_outputs(outputs: Outputs) -> JsonObject:
    """A program gives distributions and rolls no dice, so there is only a value for each."""
    values = ["no value" if value is None else value_text(value) for value in outputs.roll()]
    sentences = [f"{name}: {value}" for name, value in zip(outputs.labels, values, strict=True)]
    roll = {"system": "anydice", "draws": [], "sentences": sentences}
    return {"verdict": None, "rolls": [roll], "notes": []}
