"""A log or a message that shows the count of turns costs nothing while no one reads it."""

from fractions import Fraction
from textwrap import indent

import pytest

from boonbane import mechanic
from tests.support.counted_turns import counting, standing_after
from tests.support.solving_ways import assert_merges_as_rolled, run_cell

DUEL = """
DEBUG = False
def rule(throw, verbose=False):
  hero, foe, rounds = 20, 24, 0
  log = []
  LOOP
    if throw.roll('hit', 'd20') > 10:
      foe -= throw.roll('damage', 'd8')
    NOTE
    if foe <= 0:
      return rounds
    if throw.roll('hit', 'd20') > 10:
      hero -= throw.roll('damage', 'd6')
    if hero <= 0:
      return 0
  return 0
"""


@pytest.mark.parametrize("loop", ["while True:\n    rounds += 1", "for rounds in range(1, 201):"])
@pytest.mark.parametrize(
    "note",
    [
        "log.append(f'Round {rounds:>2}: {hero} against {foe}')",
        "log.append({'round': rounds, 'left': (hero, foe)})",
        "if verbose: print('Round', rounds)",
        "if DEBUG: print('Round', rounds)",
    ],
)
def test_the_turns_of_a_duel_with_notes_are_counted_apart(loop, note):
    rule = mechanic(run_cell(DUEL.replace("LOOP", loop).replace("NOTE", note))["rule"])
    with counting() as counted:
        found = rule().odds()
    hero, foe = standing_after(20, Fraction(1, 2), 6, 9), standing_after(24, Fraction(1, 2), 8, 9)
    assert counted.called
    assert found.chance(8) == pytest.approx((foe[7] - foe[8]) * hero[7], abs=1e-12)


NOTES = """
LOUD, QUIET = True, False
def toggle():
  global QUIET
  QUIET = not QUIET
def play(throw, verbose):
  shown = []
  log = []
  turn = 0
BODY
def rule(throw):
  try:
    return repr((play(throw, False), play(throw, True)))
  except Exception as error:
    return type(error).__name__
"""
TURNS = "for _ in range(2):\n  turn += 1\n  if throw.roll('die', 'd2') == 1:\n    "


@pytest.mark.parametrize(
    "body",
    [
        f"{TURNS}log.append(f'{{turn}}')\nreturn log",
        f"def look():\n  return log\n{TURNS}log.append(turn)\nreturn look()",
        f"log = shown\n{TURNS}log.append(turn)\nreturn shown",
        f"{TURNS}log.append(f'{{1 // turn}}')",
        f"{TURNS}log.append(f'{{turn:d}}')\n    turn += 0.5",
        "for turn in 'a':\n  throw.roll('die', 'd2')\n  log.append(f'{turn:d}')",
        "turn, other = 'a', 0\nthrow.roll('die', 'd2')\nlog.append(f'{turn:d}')",
        f"def spoil():\n  nonlocal turn\n  turn = 0.5\n{TURNS}spoil()\n  log.append(f'{{turn:d}}')",
        f"{TURNS}late = 1\n  log.append(late)",
        f"{TURNS}if verbose: shown.append(turn)\nreturn shown",
        f"{TURNS}verbose = True\n  if verbose: shown.append(turn)\nreturn shown",
        f"{TURNS}if verbose: shown.append(1)\n    else: shown.append(2)\nreturn shown",
        f"{TURNS}if verbose: (LOUD := 1)\nreturn LOUD",
        f"{TURNS}if LOUD: shown.append(turn)\nreturn shown",
        f"{TURNS}toggle()\n    if QUIET: shown.append(turn)\n    toggle()\nreturn shown",
    ],
)
def test_a_note_keeps_whatever_shows(body):
    source = NOTES.replace("BODY", indent(body, "  "))
    assert_merges_as_rolled(mechanic(run_cell(source)["rule"])(), source)
