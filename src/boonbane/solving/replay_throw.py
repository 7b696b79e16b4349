"""The throw of a search, which gives straight back what an earlier run was given."""

from collections.abc import Sequence
from typing import Any

from boonbane.dice.readings import Reading
from boonbane.rules.interpreter import Interpreter
from boonbane.rules.rule import BoundRule, Rule
from boonbane.rules.throw import ALL_FACES, Pick, Rollable, Throw, parsed
from boonbane.solving.explorer import Explorer


class ReplayThrow(Throw):
    """Most calls of a run repeat those of the run before, which have been checked already.

    It is only for runs in which a draw does nothing but pass its fork: no policy is told of it,
    and no roll's history answers it.
    """

    __slots__ = ("_explorer",)

    def __init__(self, interpreter: Interpreter, explorer: Explorer) -> None:
        self._interpreter, self._explorer = interpreter, explorer

    def roll(
        self,
        name: str,
        dice: Rollable | Rule | BoundRule,
        *,
        secret: bool = False,
        times: int | None = None,
    ) -> Any:
        fork = self._explorer.ahead
        if (
            fork is not None
            and (fork.what is dice or (type(dice) is str and fork.what is parsed(dice)))
            and fork.name == name
            and fork.readings is None
            and times is None
            and not secret
        ):
            self._explorer.ahead = fork.next
            return fork.values[fork.at]
        return Throw.roll(self, name, dice, secret=secret, times=times)

    def faces(
        self, name: str, dice: Rollable | Sequence[Rollable], *, secret: bool = False
    ) -> tuple[Any, ...]:
        fork = self._explorer.ahead
        if (
            fork is not None
            and (fork.what is dice or (type(dice) is str and fork.what is parsed(dice)))
            and fork.name == name
            and fork.readings is ALL_FACES
            and not secret
        ):
            self._explorer.ahead = fork.next
            return fork.values[fork.at][0]  # type: ignore[no-any-return]
        return Throw.faces(self, name, dice, secret=secret)

    def read(
        self,
        name: str,
        dice: Rollable | Sequence[Rollable],
        *readings: Reading | Pick,
        secret: bool = False,
    ) -> tuple[Any, ...]:
        fork = self._explorer.ahead
        if (
            fork is not None
            and (fork.what is dice or (type(dice) is str and fork.what is parsed(dice)))
            and fork.name == name
            and fork.readings == readings
            and not secret
        ):
            self._explorer.ahead = fork.next
            return fork.values[fork.at]  # type: ignore[no-any-return]
        return Throw.read(self, name, dice, *readings, secret=secret)
