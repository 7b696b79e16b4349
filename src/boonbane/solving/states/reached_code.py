"""All the code that a rule can reach, and what its bytecode shows that it may do."""

import sys
import sysconfig
from collections.abc import Set
from functools import cache
from types import CodeType, FunctionType

from boonbane.solving.states.code_facts import CodeFacts, code_facts
from boonbane.solving.states.writes import may_change

# A rule with all of these names might see that it has been rewritten: a partial's copy has another
# dict, and a generator expression becomes a loop, which lets StopIteration out as it is.
_REVEALING_TOGETHER = {
    ("partial", "keywords"): "it looks into the keywords of a partial",
    ("<genexpr>", "StopIteration"): "it may catch StopIteration from a generator expression",
    ("<genexpr>", "next", "RuntimeError"): "it may catch StopIteration from a generator expression",
}
# Packages with no chance in them, whose functions change nothing that they are given.
_HARMLESS = {"boonbane", "collections", "decimal", "enum", "fractions", "itertools", "math"}


@cache
def _library_folders() -> tuple[str, ...]:
    return tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


class ReachedCode:
    """The rule's own `functions` are read. `libraries` are the other modules whose code may run.

    Those that are harmless are left out. `rebound` are the variables that closures share and that
    may be set more than once.
    """

    def __init__(self) -> None:
        self.functions: list[FunctionType] = []
        self.codes: list[CodeType] = []
        self.names: set[str] = set()
        self.rebound: set[str] = set()
        self.libraries: set[str] = set()
        self.own_packages: set[str] = set()
        self.writes_globals = False
        self._cell_names: set[str] = set()

    def take_in(self, function: FunctionType) -> CodeFacts:
        facts = code_facts(function.__code__)
        self.functions.append(function)
        self.codes += facts.codes
        self.names |= facts.names
        self.rebound |= facts.rebound
        # A module that is first imported by a run has not been read.
        self.libraries |= facts.imports - _HARMLESS
        self.writes_globals |= facts.writes_globals
        self._cell_names.update(function.__code__.co_freevars)
        return facts

    def is_library(self, module: object) -> bool:
        """Whether a module is trusted to keep nothing that a rule's result depends on."""
        package = str(module).partition(".")[0]
        if package in self.own_packages or package == "__main__":
            return False
        if package == "boonbane" or package in sys.builtin_module_names:
            return True
        file = getattr(sys.modules.get(package), "__file__", None)
        return isinstance(file, str) and file.startswith(_library_folders())

    def note_library(self, module: object) -> None:
        if str(module).partition(".")[0] not in _HARMLESS:
            self.libraries.add(str(module))

    def obstacle(self) -> str | None:
        """Why the code might see that it has been rewritten, if it might."""
        found = [why for names, why in _REVEALING_TOGETHER.items() if self.names.issuperset(names)]
        return found[-1] if found else None

    def may_change(self, containers: Set[type]) -> bool:
        """Whether it has the means to change what lasts, where that has such containers in it."""
        return bool(
            self.libraries
            or self.writes_globals
            or self.rebound & self._cell_names
            or may_change(containers, self.codes, self.names)
        )
