"""Writes out each method or helper that is given certain objects, which are then not handed on."""

import ast
from collections.abc import Iterator, Mapping, Sequence, Set
from inspect import getattr_static
from typing import NamedTuple, cast

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.rewrites.methods_apart import MethodsApart
from boonbane.solving.merging.rewrites.written_out import (
    CannotMoveError,
    Helper,
    movable_helper,
    without_returns,
)
from boonbane.solving.merging.syntax_trees import (
    FUNCTIONS,
    changed,
    comprehension_variables,
    is_docstring,
    load,
    located,
    name_bound_by,
    names_in,
    own_nodes,
    rewritten,
    worked_out_first,
)

# What follows an early return may be written out twice.
_MOST_CALLS, _MOST_RETURNS = 40, 8
_RESULT = "$result of a method"


class _Call(NamedTuple):
    """`made` has the object among its arguments, even where the source has a method or property."""

    helper: Helper
    made: ast.Call


class _Around(NamedTuple):
    """Whether the objects are all the state at a statement, and whether that is within a `for`."""

    are_alone: bool
    in_for: bool = False


class HandedOnError(Exception):
    """The objects with these names have to stay whole."""

    def __init__(self, names: Set[str]) -> None:
        self.names = names


class OwnMethods:
    """For the variables that hold objects of these `kinds`. `methods` has those that are looked up.

    Some become functions of the objects' parts, if it is told which are better `apart`.
    """

    def __init__(
        self,
        facts: FunctionFacts,
        kinds: Mapping[str, type],
        numbers: Iterator[int],
        apart: MethodsApart | None = None,
    ) -> None:
        self._facts, self._kinds, self._numbers, self._apart = facts, kinds, numbers, apart
        self.methods: dict[str, set[str]] = {name: set() for name in kinds}
        self._calls_left = _MOST_CALLS
        # Within a comprehension, one of these would hide a global that a method reads.
        self._hiding = comprehension_variables(facts.body)

    def body(self) -> list[ast.stmt]:
        apart, made = self._apart, []
        for node in self._facts.body:
            are_alone = apart is None or apart.are_all_the_state(self._kinds.keys(), node)
            made += self._suite([node], _Around(are_alone))
        return made

    def _suite(self, body: Sequence[ast.stmt], around: _Around) -> list[ast.stmt]:
        made = []
        for node in body:
            names = set() if isinstance(node, FUNCTIONS) else names_in(node) & self._kinds.keys()
            try:
                made += self._statement(node, around) if names else [node]
            except CannotMoveError:
                raise HandedOnError(names) from None
        return made

    def _statement(self, node: ast.stmt, around: _Around) -> list[ast.stmt]:
        inner = around._replace(in_for=True) if isinstance(node, ast.For) else around

        def in_place(part: ast.AST) -> ast.AST | list[ast.stmt] | None:
            if isinstance(part, ast.stmt) and part is not node:
                return part
            return self._as_expression(part)

        node = rewritten(node, in_place)
        for part in worked_out_first(node):
            if call := self._call(part):
                return self._as_statements(node, part, call, around)

        def within(part: ast.AST) -> ast.AST | list[ast.stmt] | None:
            if isinstance(part, ast.stmt) and part is not node:
                return self._suite([part], inner)
            return part if isinstance(part, ast.expr) else None

        return [rewritten(node, within)]

    def _call(self, node: ast.AST) -> _Call | None:
        """The call that the node makes, if one of the objects is among its arguments."""
        kinds = self._kinds
        match node:
            case ast.Call(ast.Attribute(ast.Name(owner) as own, method)) if owner in kinds:
                function = getattr_static(kinds[owner], method, None)
                made = changed(node, args=[own, *node.args])
            case ast.Attribute(ast.Name(owner) as own, method, ast.Load()) if owner in kinds:
                found = getattr_static(kinds[owner], method, None)
                function = found.fget if type(found) is property else None
                made = ast.copy_location(ast.Call(node, [own], []), node)
            case ast.Call(called, given, named):
                given = [*given, *(each.value for each in named)]
                is_given = any(isinstance(it, ast.Name) and it.id in kinds for it in given)
                helper = movable_helper(
                    self._facts.value_of(called) if is_given else None, self._facts
                )
                return helper and _Call(helper, node)
            case _:
                return None
        if helper := movable_helper(function, self._facts):
            self.methods[owner].add(method)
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
        if not (isinstance(last, ast.Return) and last.value and all(map(is_docstring, notes))):
            return None
        if given is None or facts.variables != facts.constants:
            return None
        own = comprehension_variables(facts.body)
        hidden = own & {*given, *names_in(*given.values())}
        hidden |= self._hiding & names_in(last) - own - {*given}
        if hidden or not all(map(self._is_plain, given.values())):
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
        self, node: ast.stmt, part: ast.expr, call: _Call, around: _Around
    ) -> list[ast.stmt]:
        """Those of the call, which the statement makes before all else, and then the statement."""
        if isinstance(node, ast.While):
            return self._statement(_tested_within(node), around)
        helper, number = call.helper, next(self._numbers)
        self._take_in(helper)
        function, throws, apart = helper.facts.function, self._facts.throws, self._apart
        result = f"${number}:{function.__name__}()"
        body = without_returns(helper.facts.body, _RESULT)
        steady = {*self._kinds, *throws}
        written = helper.written_out(call.made, body, number, steady, {_RESULT: result})
        if written is None:
            raise CannotMoveError
        start = written[: -len(body)]
        body = self._suite(located(written[-len(body) :], node), around)
        if apart and apart.is_better(body, are_alone=around.are_alone, in_for=around.in_for):
            set_here = {name_bound_by(it) for each in start for it in ast.iter_child_nodes(each)}
            given = sorted(names_in(*body) & {*set_here, *throws})
            body = located([apart.call_of(body, given, result, function)], node)
        written = self._suite(start, around) + body
        if isinstance(node, ast.AugAssign) and not self._is_untouched(node.target, written):
            raise CannotMoveError
        rest = rewritten(node, lambda it: load(result) if it is part else None)
        return [*written, *self._statement(rest, around)]

    def _is_untouched(self, target: ast.expr, written: list[ast.stmt]) -> bool:
        """An augmented assignment takes its target's old value before it makes the call."""
        if isinstance(target, ast.Name):
            return target.id not in self._facts.cells | self._facts.globals
        # A list's item can be changed without being named.
        is_own = any(self._kinds.get(name, list) is not list for name in names_in(target))
        return is_own and ast.unparse(target) not in _targets(written)


def _targets(body: Sequence[ast.stmt]) -> set[str]:
    nodes = own_nodes(*body)
    return {ast.unparse(it) for it in nodes if isinstance(getattr(it, "ctx", None), ast.Store)}


def _tested_within(loop: ast.While) -> ast.While:
    if loop.orelse:
        raise CannotMoveError
    leave = ast.copy_location(ast.Break(), loop)
    test = ast.copy_location(ast.If(ast.UnaryOp(ast.Not(), loop.test), [leave], []), loop)
    return changed(loop, test=ast.Constant(True), body=[test, *loop.body])
