"""Chance that does not come from the throw, where a rule can reach some."""

import random
from collections.abc import Set
from random import Random, SystemRandom

_SHARED: Random = random.getstate.__self__  # type: ignore[attr-defined]
# Sources that have no state to compare: each one's package, and the name that leads to it there.
_STATELESS = {
    ("secrets", "secrets"): "secrets",
    ("random", "SystemRandom"): "SystemRandom",
    ("os", "urandom"): "os.urandom",
    ("posix", "urandom"): "os.urandom",
    ("nt", "urandom"): "os.urandom",
    ("numpy", "random"): "numpy.random",
    ("uuid", "uuid4"): "uuid4",
    ("time", "time"): "the clock",
    **{("datetime", name): "the clock" for name in ("now", "today", "utcnow")},
}


class OutsideChance:
    """Watches the generators of `random`. Any library may call on the one that all code shares.

    It `is_direct` if the rule's own code reaches one, which is then worth a look after every run.
    """

    def __init__(self) -> None:
        self.is_direct = False
        self._states: dict[Random, object] = {}
        self._has_moved = False
        self._stateless: str | None = None

    def take_in(self, generator: Random) -> None:
        if isinstance(generator, SystemRandom):
            self._stateless = "SystemRandom"
        else:
            self.is_direct = True
            self._states.setdefault(generator, Random.getstate(generator))

    def take_in_libraries(self, modules: Set[str], names: Set[str]) -> None:
        """`names` are all those in the rule's code."""
        if _SHARED not in self._states:
            self._states[_SHARED] = _SHARED.getstate()
        self.is_direct |= "random" in modules
        for module in modules:
            package, *within = module.split(".")
            for name in names | {package, *within}:
                self._stateless = _STATELESS.get((package, name), self._stateless)

    def moved(self) -> bool:
        """Whether a generator has been used since this was last asked."""
        before = self._states
        if not before:
            return False
        self._states = {generator: Random.getstate(generator) for generator in before}
        moved = self._states != before
        self._has_moved |= moved
        return moved

    def cautions(self, name: str) -> list[str]:
        """For a use that no run could be blamed for, such as another thread's."""
        if self._stateless:
            finding = f"{name} can reach {self._stateless}"
        elif self.moved() or self._has_moved:
            finding = f"The random module was used while {name} was being solved"
        else:
            return []
        return [f"{finding}. These odds hold only if all its chance comes from the throw."]
