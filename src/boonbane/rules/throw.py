"""The `throw` that a mechanic is given. It checks each call, whichever interpreter answers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

from boonbane.dice import repeat
from boonbane.dice.decks import Deck
from boonbane.dice.expressions import Dice, Together, UsableAsDie, as_pool
from boonbane.dice.readings import Reading, all_faces, distinct, highest
from boonbane.dice.values import ascending
from boonbane.distributions.outcome import Outcome
from boonbane.errors import MechanicError
from boonbane.notation import parse
from boonbane.rules.choices import ChoicePoint, Chooser
from boonbane.rules.interpreter import Interpreter
from boonbane.rules.keeping import Kept, ways_to_keep
from boonbane.rules.rule import BoundRule, Rule

State = TypeVar("State")
Option = TypeVar("Option")
Rollable: TypeAlias = str | Dice | UsableAsDie

_FIRST: Any = object()
_NEEDS_READINGS = "throw.read needs readings, such as highest() or count(6)."
ALL_FACES, _DISTINCT, _HIGHEST = (all_faces(),), distinct(), highest()
# A rule names the same few dice on every run, and `parse` takes longer to find its own cache.
parsed = lru_cache(maxsize=1024)(parse)


class Pick(NamedTuple):
    name: str
    by: Chooser
    default: Reading


def pick(name: str, *, by: Chooser = "player", default: Reading = _HIGHEST) -> Pick:
    """For `throw.read`: the face of one die of the pool, which the choice `name` picks.

    Odds that take the default read only that, which costs far less than every distinct face.
    """
    return Pick(name, by, default)


def _dice(dice: object) -> Dice:
    if isinstance(dice, Dice):
        return dice
    if isinstance(dice, str):
        return parsed(dice)
    if isinstance(dice, UsableAsDie):
        return as_pool(dice)
    if isinstance(dice, Deck):
        raise MechanicError("A deck is not rolled. Use throw.draw(name, deck), or deck.deal(n).")
    if isinstance(dice, tuple | list) and any(isinstance(each, Dice | str) for each in dice):
        raise MechanicError(
            "Several pools have no one total. Read them: throw.read(name, pools, total())."
        )
    raise MechanicError(
        f'{dice!r} is not dice. Give a name, and then notation such as "2d6" or an object: d(6).'
    )


def _pools(dice: object) -> Dice:
    if isinstance(dice, (tuple, list)) and dice:
        return Together(tuple(map(_dice, dice)))
    return _dice(dice)


class Throw:
    """Rolls dice and offers choices. Each answer is a plain value, so a name means one roll."""

    __slots__ = ("_interpreter",)

    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter

    def roll(
        self,
        name: str,
        dice: Rollable | Rule | BoundRule,
        *,
        secret: bool = False,
        times: int | None = None,
    ) -> Any:
        """The total of the dice, or the outcome of another mechanic.

        With `times`, the sum of that many separate rolls. A mechanic with several fields gives the
        sum of each that is a number.
        """
        interpreter = self._interpreter
        if secret:
            interpreter.secret = True
        if times is not None:
            value: object = self._sum(name, dice, secret, times)
        elif type(dice) is str:
            value = interpreter.total(name, parsed(dice), secret)
        elif isinstance(dice, Dice):
            value = interpreter.total(name, dice, secret)
        elif isinstance(dice, (BoundRule, Rule)):
            value = interpreter.inner(name, dice() if isinstance(dice, Rule) else dice, secret)
            value = Outcome(value) if type(value) is dict else value
        else:
            value = interpreter.total(name, _dice(dice), secret)
        if interpreter.records:
            interpreter.scope.seen[name] = value, secret
        return value

    def _sum(self, name: str, dice: object, secret: bool, times: int) -> object:
        if not isinstance(dice, BoundRule | Rule):
            return self._interpreter.total(name, repeat(times, _dice(dice)), secret)
        if not isinstance(times, int) or times < 0:
            raise MechanicError(f"{name} cannot be rolled {times} times.")
        bound = dice() if isinstance(dice, Rule) else dice
        found = self._interpreter.inner_sum(name, bound, times, secret) if times else bound.zero_sum
        return Outcome(found) if isinstance(found, tuple) else found

    def faces(
        self, name: str, dice: Rollable | Sequence[Rollable], *, secret: bool = False
    ) -> tuple[Any, ...]:
        """The kept faces, ascending. Several pools give a tuple of faces for each."""
        interpreter = self._interpreter
        if secret:
            interpreter.secret = True
        (faces,) = interpreter.read(name, _pools(dice), ALL_FACES, secret)
        if interpreter.records:
            self._record_reading(name, faces, secret)
        return cast("tuple[object, ...]", faces)

    def draw(
        self, name: str, deck: Deck, n: int = 1, *, secret: bool = False
    ) -> tuple[tuple[Any, ...], Deck]:
        """`n` cards as an ascending tuple, and the deck without them."""
        if not isinstance(deck, Deck):
            raise MechanicError(
                f"throw.draw takes a name and then a deck, not {deck!r}. Make one with deck(cards)."
            )
        hand = self.faces(name, deck.deal(n), secret=secret)
        return hand, deck.without([(card, 1) for card in hand])

    def read(
        self,
        name: str,
        dice: Rollable | Sequence[Rollable],
        *readings: Reading | Pick,
        secret: bool = False,
    ) -> tuple[Any, ...]:
        """Several readings of the same pool. Odds then cost only what is read.

        A tuple of pools is read together. A reading then gives a value for each pool, but a fold
        sees them all and gives one.
        """
        interpreter = self._interpreter
        if secret:
            interpreter.secret = True
        if not readings:
            raise MechanicError(_NEEDS_READINGS)
        pools = dice if isinstance(dice, Dice) else _pools(dice)
        for reading in readings:
            if not isinstance(reading, Reading):
                values = self._read_and_pick(name, pools, readings, secret)
                break
        else:
            values = interpreter.read(name, pools, readings, secret)  # type: ignore[arg-type]
        if interpreter.records:
            self._record_reading(name, values, secret)
        return values

    def _record_reading(self, name: str, value: object, secret: bool) -> None:
        self._interpreter.scope.seen[name] = value, secret
        self._interpreter.note_reading(value)

    def _read_and_pick(
        self, name: str, dice: Dice, readings: tuple[Reading | Pick, ...], secret: bool
    ) -> tuple[object, ...]:
        interpreter = self._interpreter
        asked: list[Reading] = []
        picks, decided = [], False
        for reading in readings:
            if isinstance(reading, Pick):
                picks.append((len(asked), reading))
                decided = decided or interpreter.decides(reading.name)
                reading = reading.default
            if not isinstance(reading, Reading):
                raise MechanicError(_NEEDS_READINGS)
            asked.append(reading)
        if isinstance(dice, Together):
            raise MechanicError("pick() takes a die from one pool, not from pools read together.")
        if not decided:
            values = interpreter.read(name, dice, tuple(asked), secret)
            for at, each in picks:
                if values[at]:
                    interpreter.note_choice(each.name)
                    if interpreter.records:
                        interpreter.scope.seen[each.name] = values[at], False
            return values
        *read, shown = interpreter.read(name, dice, (*asked, _DISTINCT), secret)
        faces = cast("tuple[object, ...]", shown)
        for at, each in picks if faces else ():
            read[at] = self.choose(each.name, faces, by=each.by, default=read[at])
        return tuple(read)

    def choose(
        self,
        name: str,
        options: Iterable[Option] | Mapping[Option, str],
        *,
        by: Chooser = "player",
        default: Option = _FIRST,
    ) -> Option:
        """A decision by someone who knows the dice so far. A mapping gives each option's words."""
        interpreter, listed = self._interpreter, tuple(options)
        if not listed:
            raise MechanicError(f"{self._rule_name}: the choice {name} has no options.")
        if default is _FIRST:
            default = listed[0]
        elif default not in listed:
            raise MechanicError(
                f"{self._rule_name}: the default of the choice {name}, {default!r}, "
                f"is not among its options, {listed!r}."
            )
        if by not in ("player", "gm"):
            raise MechanicError(f'The choice {name} is by "player" or by "gm", not by {by!r}.')
        interpreter.note_choice(name)
        option = default
        if interpreter.decides(name):
            words = options if isinstance(options, Mapping) else None
            point = ChoicePoint(name, listed, default, by, words)
            option = cast("Option", interpreter.decide(point))
        if interpreter.records:
            interpreter.scope.seen[name] = option, False
        return option

    def keep(
        self,
        name: str,
        faces: Iterable[Any],
        *,
        rerolls: int | None = None,
        by: Chooser = "player",
        default: Iterable[Any] | None = None,
    ) -> tuple[Any, ...]:
        """A choice of which of these faces to keep. It gives them ascending; reroll the rest.

        At most `rerolls` may be given up. The default is to keep them all.
        """
        options = ways_to_keep(name, faces, rerolls)
        wanted = None if default is None else Kept(ascending(default))
        usual = _FIRST if wanted is None else next((it for it in options if it == wanted), wanted)
        return tuple(self.choose(name, options, by=by, default=usual))

    def loop(
        self,
        step: Callable[["Throw", State], State],
        start: State,
        *,
        until: Callable[[State], object],
    ) -> State:
        """The last state of `state = step(throw, state)`, tested by `until` before each step.

        The first step is given a copy of `start`, so it may change a list or a dataclass in place.
        """
        if until(start):
            return start
        return cast("State", self._interpreter.loop(step, start, until))

    @property
    def _rule_name(self) -> str:
        return self._interpreter.scope.bound.mechanic.name
