"""The program of each function that a search meets, made when it is first needed."""

from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import TYPE_CHECKING

from boonbane.rules.throw import Throw
from boonbane.solving.merging.arguments import arguments_of
from boonbane.solving.merging.compiled import Program, Variables
from boonbane.solving.merging.function_facts import FunctionFacts, obstacle_in
from boonbane.solving.merging.order_flow import helper_definition
from boonbane.solving.merging.rewrites.all_rewrites import after_rewrites
from boonbane.solving.merging.rewrites.unread_notes import switches_in, without_idle_notes
from boonbane.solving.replay_throw import ReplayThrow
from boonbane.solving.states.environment import EnvironmentChanged
from boonbane.solving.states.source import Definition, definition_of, visible_value

if TYPE_CHECKING:
    from boonbane.solving.search import Search

_THROWS = Throw.__module__, ReplayThrow.__module__


class Programs:
    def __init__(self, search: "Search") -> None:
        self._search = search
        # By the id of the code, since equal code may come from two files. Each keeps its code.
        self._definitions: dict[int, tuple[FunctionType, Definition | None, str | None]] = {}
        self._programs: dict[tuple[int, int, bool, frozenset[str]], Program] = {}
        self.outlined: list[FunctionType] = []

    def is_helper(self, function: object) -> bool:
        """Whether it is code of the rule's own, and neither the throw's nor built in."""
        return type(function) is FunctionType and function.__module__ not in _THROWS

    def can_split(self, function: object) -> bool:
        if not isinstance(function, FunctionType):
            return False
        definition, why = self._read(function)
        if why:
            self._search.note_obstacle(f"{function.__name__} {why}")
        return definition is not None

    def definition(self, function: FunctionType) -> Definition | None:
        """Its source, if that shows all that it does with its variables."""
        return self._read(function)[0]

    def _read(self, function: FunctionType) -> tuple[Definition | None, str | None]:
        """Its source, or else why it cannot be split."""
        if id(function.__code__) not in self._definitions:
            definition = definition_of(function)
            why = obstacle_in(function, definition) if definition else "has no source to read"
            self._definitions[id(function.__code__)] = function, None if why else definition, why
        return self._definitions[id(function.__code__)][1:]

    def enter(
        self,
        function: FunctionType,
        given: Sequence[object],
        named: Mapping[str, object],
        any_order: bool,
    ) -> tuple[Program, Variables]:
        """The program of a function that can be split, and its variables at the start."""
        definition = self.definition(function)
        assert definition is not None
        arguments = arguments_of(function, definition.args, given, named)
        off = frozenset(it for it in switches_in(definition) if arguments.get(it) is False)
        key = id(function.__code__), id(function.__globals__), any_order, off
        if key not in self._programs:
            self._programs[key] = self._program(function, definition, arguments, any_order, off)
        return self._programs[key], self._programs[key].enter(function, arguments)

    def _program(
        self,
        function: FunctionType,
        definition: Definition,
        arguments: Variables,
        any_order: bool,
        off: frozenset[str],
    ) -> Program:
        """The first call shows which variables hold the throw. The parameters `off` are false."""
        search = self._search
        captured = {name: visible_value(function, name) for name in function.__code__.co_freevars}
        values = captured | arguments
        throws = [name for name, value in values.items() if isinstance(value, Throw)]
        throw = search.interpreter.throw
        carriers = [name for name, value in values.items() if search.snapshots.holds(value, throw)]
        watched, is_read_only = search.findings.variables, search.environment.is_read_only
        facts = FunctionFacts(
            function, definition, throws, carriers, watched, is_read_only=is_read_only
        )
        for_policy, for_strategy = search.interpreter.records, search.findings.names_choices
        try:
            # A policy and a strategy see the variables as they are written.
            if helper_definition(function) and not (for_policy or for_strategy):
                # A choice may depend on what has been rolled, and a real roll has its order.
                may_reorder = not (search.has_context or search.history)
                given_up = search.findings.labels_read
                facts = facts.with_body(without_idle_notes(facts, off))
                facts = after_rewrites(facts, self.outlined, given_up, may_reorder=may_reorder)
            return Program(
                facts,
                definition,
                for_policy=for_policy,
                for_strategy=for_strategy,
                any_order=any_order,
            )
        except Exception:
            # As for nesting that Python will not compile. The rule must not catch this as its own.
            search.explorer.interrupt(EnvironmentChanged(f"{function.__name__} cannot be split"))
