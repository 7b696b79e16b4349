"""The functions that dice are built from in Python."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from boonbane.dice.checks import clean_label, how_many
from boonbane.dice.die import MAX_SIDES, Die
from boonbane.dice.expressions import (
    Group,
    Pool,
    UsableAsDie,
    call,
    mix_pools,
    operand,
    pool_size,
    unshared,
)
from boonbane.dice.methods import Dice, Operand
from boonbane.dice.values import Face, plain_face, sort_key
from boonbane.errors import LimitError, NotationError

_MOST_LISTED_SIDES = 1_000_000


def d(
    faces: int | Iterable[Face] | UsableAsDie,
    *,
    name: str | None = None,
    colour: str | None = None,
    on: int | None = None,
) -> Pool:
    """One die: `d(6)`, or a list of equally likely faces, which may be symbols.

    A mapping gives each face its number of sides. `on=6` says that the die is rolled on a real
    d6, whose faces 1 to 6 read as the listed ones. Exact odds, or a mechanic, give a die with the
    chances of their main field.
    """
    die = faces.as_die() if isinstance(faces, UsableAsDie) else Die(die_values(faces))
    if name is None and colour is None and on is None:
        return Pool(1, die)
    values = die.values
    if on is not None and die.loading:
        raise NotationError(f"The faces of {die} are not equally likely, so no d{on} can roll it.")
    if on is not None and on != len(values):
        raise NotationError(f"A die rolled on a d{on} needs {on} faces, not {len(values)}.")
    return Pool(
        1,
        replace(
            die,
            name=die.name if name is None else clean_label(name),
            printed=None if on is None else range(1, len(values) + 1),
            colour=None if colour is None else clean_label(colour).casefold(),
        ),
    )


def die_values(faces: int | Fraction | Iterable[Face]) -> Sequence[Face]:
    if isinstance(faces, str):
        raise NotationError(
            f"d takes a number of sides or a list of faces, not the text {faces!r}. "
            "Write d(6), or 2 @ d(6) for two; notation goes straight to roll, odds or throw.roll."
        )
    if isinstance(faces, int | bytes) or not isinstance(faces, Iterable):
        faces = range(1, how_many(faces, "The number of sides") + 1)
    values = faces if isinstance(faces, range) else _listed(faces)
    if not values:
        raise NotationError("A die with no faces cannot be rolled. Give it at least one.")
    if values[MAX_SIDES:]:
        raise LimitError(f"A die may have at most {MAX_SIDES:,} sides.")
    return values


def _listed(faces: Iterable[Face]) -> tuple[Face, ...]:
    if isinstance(faces, Mapping):
        sides = {face: how_many(n, "A face's number of sides") for face, n in faces.items()}
        if sum(sides.values()) > _MOST_LISTED_SIDES:
            raise LimitError(f"A die of listed faces may have {_MOST_LISTED_SIDES:,} sides.")
        faces = [face for face, n in sides.items() for _ in range(n)]
    elif isinstance(faces, set | frozenset):
        faces = sorted(faces, key=sort_key)
    values = tuple(map(plain_face, faces))
    for face in values:
        if isinstance(face, Dice | list | set | dict):
            raise NotationError(f"A face is a number, a word or a tuple of words, not {face!r}.")
    return values


def pool(*dice: Dice | UsableAsDie) -> Dice:
    """Unlike dice thrown together, each die one value to keep, count or read."""
    return mix_pools(*dice)


def group(*members: Operand) -> Dice:
    """Several rolls, the total of each being one value to keep, drop or count."""
    if not members:
        raise NotationError("A group needs at least one member.")
    return Group(tuple([unshared(operand(member)) for member in members]))


def repeat(times: int | Dice | UsableAsDie, dice: Operand) -> Dice:
    """A group of so many separate rolls of the same dice."""
    return Group((unshared(operand(dice)),), pool_size(times, "The number of repeats"))


def maximum(*dice: Operand) -> Dice:
    """The highest of several totals."""
    return call("max", *dice)


def minimum(*dice: Operand) -> Dice:
    """The lowest of several totals."""
    return call("min", *dice)
