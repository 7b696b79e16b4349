"""Writes out each method or helper that is given a certain object, so that it is never handed on.

A call is solved once for each value of its arguments, and written out it is solved in each state of
its caller. So that is done only where the object is all the state that there is.
"""

import ast
from collections.abc import Iterator, Sequence
from inspect import getattr_static
from typing import NamedTuple, cast

from boonbane.rules.throw import Throw
from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.rewrites.written_out import (
    CannotMoveError,
    Helper,
    comprehension_variables,
    movable_helper,
    without_returns,
)
from boonbane.solving.merging.syntax_trees import (
    COMPREHENSIONS,
    FUNCTIONS,
    addition,
    changed,
    load,
    name_bound_by,
    names_in,
    own_nodes,
    rewritten,
    worked_out_first,
)

# What follows an early return may be written out twice.
_MOST_CALLS, _MOST_RETURNS = 40, 8
# A method that changes nothing is solved only once, which pays if it makes more draws than this.
_FEW_DRAWS = 2
_RESULT = "$result of a method"
_LOOPS = ast.For, ast.While


class _Call(NamedTuple):
    """`made` has the object among its arguments, even where the source has a method or property."""

    helper: Helper
    made: ast.Call


class OwnMethods:
    """For the variable `name`, which holds a `kind`. `methods` gathers those that are looked up.

    It raises `CannotMoveError` for a call that cannot be written out, or is better left.
    """

    def __init__(self, facts: FunctionFacts, name: str, kind: type, numbers: Iterator[int]) -> None:
        self._facts, self._name, self._kind, self._numbers = facts, name, kind, numbers
        self.methods: set[str] = set()
        self._calls_left = _MOST_CALLS
        # Within a comprehension, one of these would hide a global that a method reads.
        self._hiding = comprehension_variables(facts.body)
        # The variables that keep one value, or that a loop only counts its turns in.
        self._steady = {name, *facts.constants}
        for node in facts.body:
            match node:
                case ast.Assign([ast.Name(fixed)], ast.Constant()) if facts.is_set_once(fixed):
                    self._steady.add(fixed)

    def suite(self, body: Sequence[ast.stmt], loop: ast.stmt | None = None) -> list[ast.stmt]:
        """`loop` is the outermost one that is around it."""
        return [each for node in body for each in self._statement(node, loop)]

    def _statement(self, node: ast.stmt, loop: ast.stmt | None) -> list[ast.stmt]:
        if self._name not in names_in(node) or isinstance(node, FUNCTIONS):
            return [node]
        inner = loop or (node if isinstance(node, _LOOPS) else None)

        def in_place(part: ast.AST) -> ast.AST | list[ast.stmt] | None:
            if isinstance(part, ast.stmt) and part is not node:
                return part
            return self._as_expression(part)

        node = rewritten(node, in_place)
        for part in worked_out_first(node):
            if call := self._call(part):
                return self._as_statements(node, part, call, loop)

        def within(part: ast.AST) -> ast.AST | list[ast.stmt] | None:
            if isinstance(part, ast.stmt) and part is not node:
                return self._statement(part, inner)
            return part if isinstance(part, ast.expr) else None

        return [rewritten(node, within)]

    def _call(self, node: ast.AST) -> _Call | None:
        """The call that the node makes, if the object is one of its arguments."""
        name = self._name
        match node:
            case ast.Call(ast.Attribute(ast.Name(owner) as own, method)) if owner == name:
                function = getattr_static(self._kind, method, None)
                made = changed(node, args=[own, *node.args])
            case ast.Attribute(ast.Name(owner) as own, method, ast.Load()) if owner == name:
                found = getattr_static(self._kind, method, None)
                function = found.fget if type(found) is property else None
                made = ast.copy_location(ast.Call(node, [own], []), node)
            case ast.Call(called, given, named):
                if name not in [
                    getattr(it, "id", None) for it in (*given, *(k.value for k in named))
                ]:
                    return None
                function, made, method = self._facts.value_of(called), node, ""
            case _:
                return None
        helper = movable_helper(function, self._facts)
        self.methods.update([method] if helper and method else ())
        return helper and _Call(helper, made)

    def _as_expression(self, node: ast.AST) -> ast.AST | None:
        """For a call of a helper that only returns something, with arguments that cannot change."""
        if isinstance(node, FUNCTIONS):
            return node
        if not (call := self._call(node)):
            return None
        helper, facts = call.helper, call.helper.facts
        *notes, last = facts.body
        given = helper.given(call.made)
        if given is None or not all(map(_is_note, notes)) or facts.variables != facts.constants:
            return None
        if not (isinstance(last, ast.Return) and last.value):
            return None
        if not all(map(self._is_plain, given.values())):
            return None
        own = comprehension_variables(facts.body)
        if (
            own & {*given, *names_in(*given.values())}
            or (names_in(last) - own - {*given}) & self._hiding
        ):
            return None
        self._take_in(helper)
        value = cast("ast.expr", helper.moved(last.value, node))
        made = rewritten(value, lambda it: given.get(it.id) if type(it) is ast.Name else None)
        return rewritten(made, self._as_expression)

    def _is_plain(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Name):
            is_own = node.id in self._facts.variables or node.id.startswith("$")
            return is_own and node.id not in self._facts.cells - self._facts.throws
        return isinstance(node, ast.Constant)

    def _take_in(self, helper: Helper) -> None:
        body = helper.facts.body
        self._hiding |= comprehension_variables(body)
        self._calls_left -= 1
        returns = sum(isinstance(it, ast.Return) for it in own_nodes(*body))
        if self._calls_left < 0 or returns > _MOST_RETURNS:
            raise CannotMoveError

    def _as_statements(
        self, node: ast.stmt, part: ast.expr, call: _Call, loop: ast.stmt | None
    ) -> list[ast.stmt]:
        """Those of the call, which the statement makes before all else, and then the statement."""
        if isinstance(node, ast.While):
            return self._statement(_tested_within(node), loop)
        self._take_in(call.helper)
        helper, number = call.helper, next(self._numbers)
        result = f"${number}:{helper.facts.function.__name__}()"
        body = without_returns(helper.facts.body, _RESULT)
        steady = {self._name, *self._facts.throws}
        written = helper.written_out(call.made, body, number, steady, {_RESULT: result})
        if written is None:
            raise CannotMoveError
        for each in own_nodes(*written):
            if isinstance(each, ast.stmt) and not each.lineno:
                ast.copy_location(each, node)
        written = self.suite(written, loop)
        if loop and not self._pays(written, loop):
            raise CannotMoveError
        if isinstance(node, ast.AugAssign) and not self._is_untouched(node.target, written):
            raise CannotMoveError
        rest = rewritten(node, lambda it: load(result) if it is part else None)
        return [*written, *self._statement(rest, loop)]

    def _is_untouched(self, target: ast.expr, written: list[ast.stmt]) -> bool:
        """An augmented assignment takes its target's old value before it makes the call."""
        if isinstance(target, ast.Name):
            return target.id not in self._facts.cells | self._facts.globals
        return self._name in names_in(target) and ast.unparse(target) not in _targets(written)

    def _pays(self, written: list[ast.stmt], loop: ast.stmt) -> bool:
        """Whether these statements of a call cost no more within the loop than the call would."""
        draws = [it for it in own_nodes(*written) if _may_draw(it)]
        loops = [it for it in own_nodes(*written) if isinstance(it, (*_LOOPS, *COMPREHENSIONS))]
        is_long = any(map(_may_draw, own_nodes(*loops)))
        writes = any(
            it.startswith((f"{self._name}.", f"{self._name}[")) for it in _targets(written)
        )
        if len(draws) <= _FEW_DRAWS and not is_long:
            return not draws or self._is_all_the_state(loop)
        return writes and self._is_all_the_state(loop) and not (is_long and type(loop) is ast.For)

    def _is_all_the_state(self, loop: ast.stmt) -> bool:
        within = {*own_nodes(loop)}
        counts = {it.name for it in map(addition, within) if it and type(it.term) is ast.Constant}
        earlier = {name_bound_by(it) for it in own_nodes(*self._facts.body) if it not in within}
        return (names_in(loop) - self._steady - counts).isdisjoint(earlier)


def _is_note(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _may_draw(node: ast.AST) -> bool:
    """By the names alone, since only speed depends on it."""
    if not isinstance(node, ast.Call):
        return False
    names = [getattr(it, "attr", None) or getattr(it, "id", "") for it in (node.func, *node.args)]
    return names[0] in vars(Throw) or any(name.endswith("throw") for name in names)


def _targets(body: Sequence[ast.stmt]) -> set[str]:
    nodes = own_nodes(*body)
    return {ast.unparse(it) for it in nodes if isinstance(getattr(it, "ctx", None), ast.Store)}


def _tested_within(loop: ast.While) -> ast.While:
    if loop.orelse:
        raise CannotMoveError
    leave = ast.copy_location(ast.Break(), loop)
    test = ast.copy_location(ast.If(ast.UnaryOp(ast.Not(), loop.test), [leave], []), loop)
    return changed(loop, test=ast.Constant(True), body=[test, *loop.body])
