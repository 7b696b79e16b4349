"""What a rule can reach that outlives one roll: its globals, arguments, classes and closures.

Merging runs pieces of a rule out of order, which is sound only while none of that changes.
"""

import gc
import io
import pickle
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from enum import Enum, Flag
from functools import cached_property, partial
from itertools import islice
from random import Random
from types import BuiltinMethodType, CellType, FunctionType, ModuleType

from boonbane.rules.returned import PLAIN_TYPES
from boonbane.rules.rule import BoundRule, Rule
from boonbane.solving.states.function_caches import FunctionCache, is_cached_function
from boonbane.solving.states.layouts import ATOM, COMPOSITE, Layout, Nature, Same, layout_of
from boonbane.solving.states.outside_chance import OutsideChance
from boonbane.solving.states.reached_code import ReachedCode
from boonbane.solving.states.source import write_only_names
from boonbane.solving.states.watch import Watch
from boonbane.solving.states.writes import DYNAMIC_NAMES

# A cache may hold thousands of lists, which are too many to look through after every run.
_CACHED_A_CHECK = 8
_EMPTY_CELL = CellType()
_HOLD_NOTHING = PLAIN_TYPES | {range, float}
_CHANGES = "it changes something that lasts from one roll to the next"


class EnvironmentChanged(BaseException):
    """Nothing may be merged or remembered, for the reason given."""


class IdentityMatters(BaseException):
    """Code that was found late uses `is`, so the keys made so far say too little."""


def _attributes(kind: type) -> dict[str, object]:
    """The special names are left out, since they hold Python's own records."""
    return {name: it for name, it in vars(kind).items() if name[0] != "_" or name[-1] != "_"}


def _restore_class(kind: type, attributes: dict[str, object]) -> None:
    for name in _attributes(kind).keys() - attributes.keys():
        delattr(kind, name)
    for name, value in attributes.items():
        if vars(kind).get(name) is not value:
            setattr(kind, name, value)


def _restore_names(
    namespace: dict[str, object], names: Iterable[str] | None, values: dict[str, object]
) -> None:
    for name in {*(namespace if names is None else names)} - values.keys():
        namespace.pop(name, None)
    namespace.update(values)


def _is_local(root: object) -> bool:
    """Whether a class or a mechanic was defined within a function."""
    defined = root.function if isinstance(root, Rule) else root
    return "<locals>" in getattr(defined, "__qualname__", "")


def _is_built_in_class(root: object) -> bool:
    """One of Python's or of ours, in which there is nothing to take in."""
    return isinstance(root, type) and root.__module__.partition(".")[0] in ("builtins", "boonbane")


class Environment:
    """`rule_words` is the text in the rule's code and data, unless all its code is a library's.

    With `ignores_logs`, a name that is only added to and never read is left out. With
    `runs_other_code`, such as a policy's, the rule's own is not all that could change something.
    Unless the search `merges`, a change only gets a caution.
    """

    def __init__(
        self,
        *,
        ignores_logs: bool = False,
        uses_identity: bool = False,
        runs_other_code: bool = False,
        merges: bool = True,
        carries_over: bool = False,
    ) -> None:
        self._merges = merges
        # Whether a roll may have been left something by an earlier one.
        self._carries_over = carries_over
        self.uses_identity = uses_identity
        self.code, self.outside_chance = ReachedCode(), OutsideChance()
        self.rule_words: set[str] | None = None
        self._words: set[str] = set()
        self.adoptions = 0
        # Why the rule cannot be merged at all, if it cannot.
        self.obstacle: str | None = None
        self._ignores_logs = ignores_logs
        self._held: dict[int, object] = {}
        self._seen: dict[int, object] = {}
        self._layouts: dict[type, Layout] = {}
        self._watch = Watch()
        self._caches: list[FunctionCache] = []
        self._cached: deque[Watch] = deque()
        self._globals: list[tuple[dict[str, object], set[str]]] = []
        self._modules: list[tuple[ModuleType, set[str]]] = []
        # How many objects and shared variables have been taken in that a rule could change.
        self._changeable = 0
        self._undo: list[Callable[[], object]] = []
        self._containers: set[type] = set()
        self._may_change_unseen = runs_other_code
        self.is_read_only = False

    def scan_rule(self, bound: BoundRule) -> None:
        self.scan(bound.mechanic, *bound.values, *bound.arguments.values())

    def holds(self, value: object) -> bool:
        return id(value) in self._held

    def may_change(self, objects: Iterable[object]) -> bool:
        """Whether a rule that `is_read_only` might yet change these objects of one roll's own."""
        kinds = {*map(type, objects)} - {FunctionType}
        return bool(kinds - {CellType} or (kinds and self.code.rebound))

    def check(self) -> None:
        """Called after every run. Raises if anything has changed."""
        if self.is_read_only:
            return
        if self._watch.changed():
            self.obstacle = _CHANGES
        if self.obstacle:
            raise EnvironmentChanged(self.obstacle)
        if self._caches:
            self._check_cached(_CACHED_A_CHECK)

    def spot_check(self) -> None:
        """Called now and then, even where nothing is merged or nothing should be able to change."""
        if self._watch.changed():
            if self._merges:
                raise EnvironmentChanged(_CHANGES)
            self._carries_over = True

    def check_at_the_end(self) -> None:
        self.spot_check()
        if self._caches and self._merges:
            self._check_cached()

    def cautions(self, name: str) -> list[str]:
        """On what the rule may have that a pure function has not."""
        self.spot_check()
        carried = (
            f"{name} changes something that lasts from one roll to the next, such as a global. "
            "These odds hold only if no roll depends on what an earlier one left there."
        )
        return [carried] * self._carries_over + self.outside_chance.cautions(name)

    def _check_cached(self, most: int | None = None) -> None:
        """Takes in what caches have gained, and looks at so many of their objects, in turn."""
        watches = self._cached
        if any(watch.changed() for watch in islice(watches, most)):
            raise EnvironmentChanged("it changes something that a cache holds")
        watches.rotate(-(most or 0))
        for value in [it for each in self._caches for it in each.new_contents()]:
            lasting, self._watch = self._watch, Watch()
            try:
                self.adopt(value)
                if not self._watch.is_empty:
                    watches.appendleft(self._watch)
            finally:
                self._watch = lasting

    def cannot_be_restored(self) -> bool:
        """Whether something has changed that only its pickle shows, such as a NumPy array."""
        return self._watch.pickles_changed()

    def restore(self) -> None:
        """Undo what a run that was abandoned half-way has changed."""
        changed = any(watch.changed() for watch in (self._watch, *self._cached))
        for undo in self._undo if changed else ():
            undo()

    def adopt(self, root: object) -> None:
        """Take in a class, a function or a value, and all that it can reach."""
        if id(root) in self._seen or _is_built_in_class(root):
            return
        self.check()
        # What is found only now may belong to this roll, whose own code may read it.
        self._ignores_logs = False
        before, held, changeable = self.uses_identity, len(self._held), self._changeable
        self.scan(root)
        if self._changeable > changeable and _is_local(root):
            # States would hold copies of those, while the class or mechanic kept to its own.
            self.obstacle = "it defines a class or a mechanic that holds something changeable"
            self.is_read_only = False
        self.adoptions += len(self._held) > held
        self.check()
        if self.uses_identity != before:
            raise IdentityMatters

    def scan(self, *roots: object) -> None:
        waiting, code = list(roots), self.code
        while waiting:
            while waiting:
                value = waiting.pop()
                if type(value) is str:
                    self._words.add(value)
                elif type(value) not in _HOLD_NOTHING and id(value) not in self._seen:
                    self._seen[id(value)] = value
                    waiting += self._inside(value)
            # Only the names that some code mentions are followed into a module.
            for module, followed in self._modules:
                new = code.names.intersection(vars(module)) - followed
                followed |= new
                waiting += self._saved(vars(module), new)
        while code.writes_globals and self._globals:
            self._watch.add_names(*self._globals[-1])
            self._saved(*self._globals.pop())
        self.obstacle = code.obstacle() or self.obstacle
        if not DYNAMIC_NAMES.isdisjoint(code.names):
            code.libraries.add("builtins")
        if code.libraries:
            self.outside_chance.take_in_libraries(code.libraries, code.names)
        self._watch.settle()
        may_change = self._may_change_unseen or self._caches or code.may_change(self._containers)
        self.is_read_only = self._merges and not (self.obstacle or may_change)

    def _saved(self, namespace: dict[str, object], names: set[str]) -> list[object]:
        values = {name: namespace[name] for name in names if name in namespace}
        self._undo.append(partial(_restore_names, namespace, set(names), values))
        return list(values.values())

    def _inside(self, value: object) -> Iterable[object]:
        kind = type(value)
        if type(value) is FunctionType:
            return self._inside_function(value)
        if isinstance(value, Rule):
            return self._inside_rule(value)
        if isinstance(value, (type, ModuleType)):
            if value is partial:
                self.code.names.add("partial")
            return self._inside_namespace(value)
        if kind.__module__.startswith("boonbane.dice.") and not kind.__dictoffset__:
            # Dice cannot change, though their faces and a fold's step may.
            self._held[id(value)] = value
            return [part for part in gc.get_referents(value) if part is not kind]
        if kind is partial:
            self.code.names.add("partial")
        if isinstance(value, BuiltinMethodType):
            self.code.names.add(value.__name__)
        layout = self._layouts.get(kind) or self._layouts.setdefault(kind, layout_of(kind))
        if layout.nature is ATOM or kind is Same:
            return ()
        # A composite is looked up only where `is` could tell it from a copy.
        self._held[id(value)] = value
        if layout.nature is COMPOSITE:
            return kind, *layout.parts(value)
        if kind is CellType:
            return self._inside_mutable(value, layout)
        return self._inside_object(value, layout)

    def _inside_object(self, value: object, layout: Layout) -> Iterable[object]:
        kind = type(value)
        if is_cached_function(value) and not self.code.is_library(value.__module__):
            self._caches.append(FunctionCache(value))
            return [value.__wrapped__]
        if isinstance(value, Enum):
            own = [it for name, it in vars(value).items() if name[0] != "_"]
            # A flag notes its own inverse when that is first asked for.
            if own or not isinstance(value, Flag):
                self._watch_attributes(value)
            return kind, value.value, *own
        if isinstance(value, Random):
            self.outside_chance.take_in(value)
        changes = isinstance(value, Random) or hasattr(kind, "__next__")
        if changes and not isinstance(value, io.IOBase):
            self._carries_over |= not isinstance(value, Random)
            self.obstacle = f"it can reach a {kind.__name__}, which changes as it is used"
        elif isinstance(value, (ContextVar, threading.local)):
            self.obstacle = f"it can reach a {kind.__name__}, whose changes cannot be seen"
        elif isinstance(value, (staticmethod, classmethod, cached_property, property)):
            self._may_change_unseen |= isinstance(value, cached_property)
            return [getattr(value, name, None) for name in ("__func__", "func", "fget", "fset")]
        elif layout.nature is Nature.MUTABLE:
            is_data = hasattr(kind, "__iter__") or kind.__module__ in ("builtins", "types")
            if is_data or not self.code.is_library(kind.__module__):
                self._changeable += 1
                if is_data:
                    self._containers.add(kind)
                return kind, *layout.parts(value), *self._inside_mutable(value, layout)
        elif layout.nature is Nature.OPAQUE and kind.__hash__ is None:
            self._watch_pickle(value)
        self.code.note_library(kind.__module__)
        return [vars(value).get("__wrapped__")] if kind.__dictoffset__ else ()

    def _inside_mutable(self, value: object, layout: Layout) -> Iterable[object]:
        self._watch.add(value)
        self._undo.append(partial(layout.fill, value, contents := layout.contents(value)))
        return contents

    def _inside_rule(self, rule: Rule) -> Iterable[object]:
        self._held[id(rule)] = rule
        if (package := str(rule.function.__module__).partition(".")[0]) != "boonbane":
            self.code.own_packages.add(package)
        return rule.function, *[each.default for each in rule.parameters.values()]

    def _watch_attributes(self, value: object) -> None:
        self._watch.add(value)
        self._undo.append(partial(_restore_names, vars(value), None, dict(vars(value))))

    def _watch_pickle(self, value: object) -> None:
        self._changeable += 1
        self._may_change_unseen = True
        try:
            self._watch.add_pickled(value)
        except (pickle.PicklingError, TypeError, AttributeError):
            self.obstacle = f"it can reach a {type(value).__name__}, whose changes cannot be seen"

    def _inside_namespace(self, value: type | ModuleType) -> Iterable[object]:
        module = value.__module__ if isinstance(value, type) else value.__name__
        if self.code.is_library(module):
            # A built-in class does only what the names of its methods show.
            if not (isinstance(value, type) and module == "builtins"):
                self.code.note_library(module)
            return ()
        self._held[id(value)] = value
        if isinstance(value, ModuleType):
            followed: set[str] = set()
            self._modules.append((value, followed))
            self._watch.add_names(vars(value), followed)
            return ()
        if issubclass(value, BaseException) and not issubclass(value, Exception):
            self.obstacle = f"{value.__name__} is not derived from Exception"
        self._watch.add_names(vars(value), None)
        self._undo.append(partial(_restore_class, value, _attributes(value)))
        # A named tuple keeps this dict for reference only.
        own = [it for name, it in _attributes(value).items() if name != "_field_defaults"]
        functions = [it for it in vars(value).values() if isinstance(it, FunctionType)]
        # Python 3.14 makes this one. It holds the class's own dict, which Python itself changes.
        methods = [it for it in functions if it.__name__ != "__annotate__"]
        return *value.__bases__, *own, *methods

    def _inside_function(self, function: FunctionType) -> Iterable[object]:
        self._held[id(function)] = function
        code, namespace = function.__code__, function.__globals__
        if self.code.is_library(namespace.get("__name__")):
            self.code.note_library(namespace.get("__name__"))
            # A decorator from a library may hold one of the user's functions.
            return [vars(function).get("__wrapped__")]
        facts = self.code.take_in(function)
        logs = write_only_names(function) if self._ignores_logs else frozenset()
        self._words |= facts.words
        self.rule_words = self._words
        self.uses_identity |= facts.uses_identity
        if facts.revealing:
            self.obstacle = f"{function.__name__} uses {min(facts.revealing)}"
        names = facts.names - logs
        self._globals.append((namespace, names))
        self._watch_attributes(function)
        inside = [namespace[name] for name in names if name in namespace]
        inside += map(sys.modules.get, facts.imports - logs)
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            self._held[id(cell)] = cell
            is_empty = cell == _EMPTY_CELL
            self._may_change_unseen |= is_empty
            self._changeable += is_empty or name in self.code.rebound
            if name not in logs:
                inside.append(cell)
        inside += function.__defaults__ or ()
        inside += (function.__kwdefaults__ or {}).values()
        return [*inside, *vars(function).values()]


def words_of(bound: BoundRule) -> set[str] | None:
    """The text in a rule's code and data. None for a built-in system, whose code is not read."""
    environment = Environment()
    environment.scan_rule(bound)
    return environment.rule_words
