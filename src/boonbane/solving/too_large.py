"""Saying why a rule's odds are over the budget: where, what multiplies, and what would help."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from enum import Enum
from itertools import groupby
from numbers import Number
from pathlib import Path
from types import FunctionType
from typing import NamedTuple

from boonbane.errors import LimitError

_MOST_NAMED = 4


class Factor(NamedTuple):
    """A draw or a variable, how many values it has been seen to take, and one of them."""

    name: str
    values: int
    example: object = None


class TooLargeError(LimitError):
    """A refusal that has found the draws or variables that multiply, and their file and line."""

    def __init__(
        self,
        refusal: LimitError,
        factors: Sequence[Factor],
        place: tuple[str, int] | None,
        advice: str | None = None,
    ) -> None:
        super().__init__(refusal.reason, refusal.code, refusal.remedies)
        self.factors = [factor for factor in factors if factor.values > 1]
        self.place, self.advice = place, advice


def blaming_recursion(
    refusal: LimitError, function: FunctionType, calls: Sequence[Mapping[str, Hashable]]
) -> TooLargeError:
    """For a function that has made these calls of itself, each given as its arguments' keys."""
    code, name = function.__code__, function.__name__
    factors = [Factor(it, len({call.get(it) for call in calls})) for it in calls[0]]
    advice = (
        f"Each call that {name} makes of itself is solved apart. Write it as a while loop, with a "
        "variable for what the calls add up."
    )
    return TooLargeError(refusal, factors, (code.co_filename, code.co_firstlineno), advice)


def explained(error: LimitError, rule: str, obstacles: Iterable[str]) -> LimitError:
    """The refusal, with all that is known of its cause."""
    sentences = [error.reason]
    if isinstance(error, TooLargeError) and error.factors:
        where = f"In {rule}"
        if error.place:
            where += f", at line {error.place[1]} of {Path(error.place[0]).name}"
        finding = "these multiply" if len(error.factors) > 1 else "this has too many values"
        sentences.append(f"{where}, {finding}: {_product(error.factors)}.")
    stopped = [f"Equal states could not be merged, because {why}." for why in obstacles]
    if isinstance(error, TooLargeError) and error.factors and not stopped:
        sentences.append(error.advice or _advice(error.factors))
    return LimitError(" ".join(sentences + stopped[:2]), error.code, error.remedies)


def _product(factors: Sequence[Factor]) -> str:
    terms = []
    for (name, values), run in groupby(factors, lambda factor: factor[:2]):
        times = len(list(run))
        terms.append(f"{name} {values:,}" + f" (for each of {times} draws)" * (times > 1))
    return " × ".join(terms[:_MOST_NAMED] + ["…"] * (len(terms) > _MOST_NAMED))


def _advice(factors: Sequence[Factor]) -> str:
    if len(factors) > _MOST_NAMED and len({factor.name for factor in factors}) < len(factors):
        return (
            "Equal states could not be merged, because those draws are within a with, a try … "
            "finally, an except … as, or a lambda or generator that is handed on. Put them in a "
            "plain for or while."
        )
    widest = max(factors, key=lambda factor: factor.values)
    example = widest.example
    while isinstance(example, tuple) and len(example) == 1:
        example = example[0]
    if type(example) is tuple:
        return (
            f"If {widest.name} lists dice, read only what the rule needs of them, with throw.read "
            "and highest(), count(), largest_set() or fold()."
        )
    if not isinstance(example, Number | Enum | None):
        return f"Keep less in {widest.name}: a total, a count or the best so far."
    return "Cap a value where more changes nothing, or return fewer fields."
