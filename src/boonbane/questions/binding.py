"""`roll()` and `odds()`: one question, in any of its forms, to its answer."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from boonbane.dice import Dice
from boonbane.dice.die import MAX_DICE
from boonbane.dice.values import word_key
from boonbane.errors import BoonbaneError, ParameterError
from boonbane.mechanics import BoundMechanic, Mechanic, Roll
from boonbane.mechanics.notation_mechanic import notation_mechanic
from boonbane.mechanics.query import PLAIN_QUERY, OddsQuery
from boonbane.notation import parameter_names
from boonbane.questions.formulas import PastedFormula, names_a_mechanic
from boonbane.questions.question_text import is_notation, names_a_file, read_question
from boonbane.rolling.session import TypedFaces
from boonbane.rules.choices import Answers

if TYPE_CHECKING:
    from boonbane.distributions.odds import Odds

Question: TypeAlias = str | Dice | Mechanic | BoundMechanic | PastedFormula
_Query = TypeVar("_Query", bound=OddsQuery)


def bind(question: Question, /, *, files: bool = True, **parameters: object) -> BoundMechanic:
    """The mechanic that a question names, with its parameters set. Keywords override its pairs.

    A program that takes questions from other people passes `files=False`, so that a question
    cannot name a Python file to run. `dialect` names the tool whose formula the text is.
    """
    if "dialect" in parameters:
        (question,), parameters = _take_dialect([question], parameters, files)
    if isinstance(question, PastedFormula):
        return _bind_text(question, files, parameters)
    if isinstance(question, str):
        known = None if parameters else _bound_notation(question)
        return known or _bind_text(question, files, parameters)
    if isinstance(question, Dice):
        return notation_mechanic(question)(**parameters)
    if isinstance(question, Mechanic):
        return question(**parameters)
    if isinstance(question, BoundMechanic):
        return question(**parameters) if parameters else question
    hint = " Put @mechanic above the function." if callable(question) else ""
    raise BoonbaneError(f"A question is text, dice or a mechanic, not {question!r}.{hint}")


def in_dialect(question: Question, dialect: object) -> Question:
    """The question as that tool would read it. Only the text of dice is affected."""
    if dialect is None or dialect == "":
        return question
    from boonbane.notation.dialects import find_dialect

    name = find_dialect(dialect).name
    is_dice = isinstance(question, str) and not names_a_mechanic(question)
    return PastedFormula(question, name) if isinstance(question, str) and is_dice else question


def _take_dialect(
    questions: Sequence[Question], keywords: Mapping[str, object], files: bool
) -> tuple[list[Question], dict[str, Any]]:
    """The questions in the keywords' dialect, and the other keywords.

    A mechanic's own parameter of that name wins, as it did before this was an option.
    """
    rest = dict(keywords)
    if "dialect" not in rest or any(_has_own_dialect(each, files) for each in questions):
        return list(questions), rest
    dialect = rest.pop("dialect")
    return [in_dialect(question, dialect) for question in questions], rest


def _has_own_dialect(question: Question, files: bool) -> bool:
    if isinstance(question, str) and not names_a_mechanic(question):
        return "dialect" in parameter_names(question)
    return "dialect" in map(word_key, split_question(question, files)[0].parameters)


def split_options(
    kind: type[_Query],
    questions: Sequence[Question],
    keywords: Mapping[str, object],
    files: bool,
    set_apart: Iterable[str] = (),
) -> tuple[list[Question], _Query, dict[str, Any]]:
    """The questions in their dialect, the query that the keywords make, and the parameters."""
    read, rest = _take_dialect(questions, keywords, files)
    own = {"dialect": rest.pop("dialect")} if "dialect" in rest else {}
    query, parameters = kind.split(rest)
    for question in read:
        refuse_ambiguous(question, rest.keys() - parameters.keys(), files, set_apart)
    return read, query, parameters | own


@lru_cache(maxsize=1024)
def _bound_notation(text: str) -> BoundMechanic | None:
    """Only notation is remembered: a file may change, and a name may be loaded anew."""
    is_dice = is_notation(text.strip()) and not names_a_file(text)
    return _bind_text(text, False, {}) if is_dice else None


def _bind_text(
    text: str | PastedFormula, files: bool, parameters: Mapping[str, object]
) -> BoundMechanic:
    mechanic, pairs = split_question(text, files)
    given: dict[str, object] = {}
    for typed, value in pairs:
        name = mechanic.find_parameter(typed).name
        if given.setdefault(name, value) != value:
            raise ParameterError(
                f"{name} is given twice, as {given[name]} and {value}. Give it once, or use sweep."
            )
    given |= {mechanic.find_parameter(name).name: value for name, value in parameters.items()}
    return mechanic(**given)


def split_question(question: Question, files: bool) -> tuple[Mechanic, list[tuple[str, Any]]]:
    """The mechanic, and the parameters that the question itself sets, unchecked."""
    if isinstance(question, str):
        return read_question(question, files=files)
    if isinstance(question, PastedFormula):
        return question.read()
    if isinstance(question, Mechanic):
        return question, []
    bound = bind(question)
    return bound.mechanic, list(bound.given.items())


def refuse_ambiguous(
    question: Question, options: Collection[str], files: bool, set_apart: Iterable[str] = ()
) -> None:
    """Refuse a keyword that could be an option or the mechanic's own parameter of that name."""
    if not options:
        return
    mechanic, pairs = split_question(question, files)
    for name in mechanic.parameters.keys() & options:
        given = [*(typed for typed, _ in pairs), *set_apart]
        if name not in [mechanic.find_parameter(typed).name for typed in given]:
            raise ParameterError(
                f"{name} is both an option and a parameter of {mechanic.name}. Set the parameter "
                f'in the question, as in "{mechanic.address} {name}=…" or mechanic({name}=…); the '
                "keyword then means the option.",
                "ambiguous_option",
            )


def roll(
    question: Question,
    /,
    *,
    seed: int | Random | None = None,
    faces: TypedFaces = None,
    choices: Iterable[object] | None = None,
    choose: Answers = None,
    wait: bool | None = None,
    max_dice: int = MAX_DICE,
    **parameters: Any,
) -> Roll:
    """Roll a question once: `roll("4d6kh3")`, `roll("red-blue", skill="expert", seed=1)`.

    The options are those of `BoundMechanic.roll`. Any other keyword is as for `bind`.
    """
    if "dialect" in parameters:
        (question,), parameters = _take_dialect(
            [question], parameters, parameters.get("files", True)
        )
    aims = {}
    if "best" in parameters or "worst" in parameters:
        # A mechanic's own parameter of that name wins, as it did before these were options.
        own = map(word_key, split_question(question, parameters.get("files", True))[0].parameters)
        aims = {
            name: parameters.pop(name) for name in {"best", "worst"} - {*own} if name in parameters
        }
    bound = bind(question, **parameters)
    if bound.mechanic.parameters:
        options = {"seed": seed, "faces": faces, "choices": choices, "choose": choose, "wait": wait}
        given = [name for name, value in options.items() if value is not None]
        refuse_ambiguous(bound, given + ["max_dice"] * (max_dice != MAX_DICE), files=False)
    return bound.roll(
        seed=seed, faces=faces, choices=choices, choose=choose, wait=wait, max_dice=max_dice, **aims
    )


def odds(question: Question, /, **options: object) -> "Odds":
    """The exact odds of a question: `odds("4d6kh3")`, `odds("black-white", given="boon")`.

    The options are those of `BoundMechanic.odds`. Any other keyword is as for `bind`.
    """
    if not options:
        return bind(question).answer(PLAIN_QUERY)
    files = bool(options.get("files", True))
    (question,), query, parameters = split_options(OddsQuery, [question], options, files)
    return bind(question, **parameters).answer(query)
