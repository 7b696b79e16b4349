"""Which of an object's methods are better solved apart, each as a function of the parts it uses.

A call is solved once for each value of its arguments, and written out it is solved in each state of
its caller. So a long method is written out only where what it uses is all the state that there is.
"""

import ast
from collections.abc import Callable, Sequence, Set
from types import FunctionType

from boonbane.rules.throw import Throw
from boonbane.solving.merging.function_facts import FunctionFacts, Outlined
from boonbane.solving.merging.rewrites.outlining import outlined_function
from boonbane.solving.merging.rewrites.unread_totals import forgetting
from boonbane.solving.merging.rewrites.written_out import CannotMoveError
from boonbane.solving.merging.syntax_trees import (
    COMPREHENSIONS,
    RUNTIME,
    call,
    changed,
    load,
    name_bound_by,
    names_in,
    own_nodes,
    renamed,
    rewritten,
    store,
)

# So many draws cost no more written out, whatever else the caller holds.
_FEW_DRAWS = 2
# A function that is replayed has no runtime of its own.
_GIVEN_RUNTIME = "$:run"


class Parts:
    """What is done with an object's parts by some statements, in which no method is left.

    `part_of` gives the variable that is to take the place of a node, if that is one of the parts.
    """

    def __init__(self, body: Sequence[ast.stmt], part_of: Callable[[ast.AST], str | None]) -> None:
        self.part_of = part_of
        nodes = own_nodes(*body)
        self.nodes = {part: it for it in nodes if (part := part_of(it))}
        self.stored = {part for it in nodes if _is_stored(it) and (part := part_of(it))}
        sums = [it for it in nodes if isinstance(it, ast.AugAssign)]
        read = [it for it in nodes if not _is_stored(it)]
        read += [it.target for it in sums if not isinstance(it.op, ast.Add | ast.Sub)]
        self.unread = self.nodes.keys() - map(part_of, read)
        counts = {it.target for it in sums if isinstance(it.value, ast.Constant)}
        varying = [it for it in nodes if _is_stored(it) and it not in counts]
        self.varying = {*map(part_of, varying)} & self.nodes.keys() - self.unread
        self.has_handlers = any(isinstance(it, ast.Try | ast.TryStar | ast.With) for it in nodes)

    def as_variables(self, body: Sequence[ast.stmt]) -> list[ast.stmt]:
        def variable(node: ast.AST) -> ast.AST | None:
            part = self.part_of(node)
            return ast.copy_location(ast.Name(part, node.ctx), node) if part else None  # type: ignore[attr-defined]

        return forgetting(rewritten(ast.Module(list(body), []), variable).body, self.unread)


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


class MethodsApart:
    """`parts` are those of the whole function. Each new function is added to `outlined`."""

    def __init__(self, facts: FunctionFacts, parts: Parts, outlined: list[FunctionType]) -> None:
        self._facts, self._parts, self._outlined = facts, parts, outlined
        self._steady = set(facts.constants)
        for node in facts.body:
            match node:
                case ast.Assign([ast.Name(name)], ast.Constant()) if facts.is_set_once(name):
                    self._steady.add(name)

    def are_all_the_state(self, names: Set[str], statement: ast.stmt) -> bool:
        """Whether those variables are, but for counts, at one of the function's own statements."""
        body = self._facts.body
        at = body.index(statement)
        earlier = {*map(name_bound_by, own_nodes(*body[:at]))} & names_in(*body[at:])
        sums = [it for it in own_nodes(statement) if isinstance(it, ast.AugAssign)]
        counts = names_in(*(it.target for it in sums if isinstance(it.value, ast.Constant)))
        return not earlier - self._steady - counts - names

    def is_better(self, body: Sequence[ast.stmt], *, are_alone: bool, in_for: bool) -> bool:
        """For the statements of a method, where the objects `are_alone` in its caller's state."""
        nodes = own_nodes(*body)
        loops = [it for it in nodes if isinstance(it, (ast.For, ast.While, *COMPREHENSIONS))]
        is_long = any(map(_may_draw, own_nodes(*loops)))
        if not is_long and sum(map(_may_draw, nodes)) <= _FEW_DRAWS:
            return False
        own = Parts(body, self._parts.part_of)
        uses_all = bool(own.stored) and self._parts.varying <= own.nodes.keys()
        return not (are_alone and uses_all) or (is_long and in_for)

    def call_of(
        self, body: Sequence[ast.stmt], given: Sequence[str], result: str, function: FunctionType
    ) -> ast.stmt:
        """A statement that does the same as these, which read those variables and set `result`."""
        # A call that raises gives back none of its changes.
        if self._parts.has_handlers:
            raise CannotMoveError
        own = Parts(body, self._parts.part_of)
        parts, stored = sorted(own.nodes), sorted(own.stored)
        last = ast.Return(ast.Tuple([*map(load, (result, *stored))], ast.Load()))
        inside = [renamed(it, {RUNTIME: _GIVEN_RUNTIME}) for it in self._parts.as_variables(body)]
        parameters = [_GIVEN_RUNTIME, *given, *parts]
        made = outlined_function(parameters, [*inside, last], body[0], self._facts, self._outlined)
        made.function.__name__ = function.__name__
        values = [changed(own.nodes[it], ctx=ast.Load()) for it in parts]
        targets = [changed(own.nodes[it], ctx=ast.Store()) for it in stored]
        called = call(made, load(RUNTIME), *map(load, given), *values)  # type: ignore[arg-type]
        both = ast.Tuple([store(result), *targets], ast.Store())  # type: ignore[list-item]
        return ast.Assign([both], ast.copy_location(called, body[0]), lineno=0)


def _may_draw(node: ast.AST) -> bool:
    """By the names alone, since only speed depends on it."""
    if not isinstance(node, ast.Call):
        return False
    names = [getattr(it, "attr", None) or getattr(it, "id", "") for it in (node.func, *node.args)]
    is_named = names[0] in vars(Throw) or any(name.endswith("throw") for name in names)
    return is_named or type(node.func) is Outlined
