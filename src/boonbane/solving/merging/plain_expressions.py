"""Which expressions change nothing, and which give whole numbers, as far as the source shows.

Whole numbers have one sum and one maximum in any order. Floats do not, and nor do values that are
equal yet differ, as from `face or 1.0`.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Collection
from types import FunctionType

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.syntax_trees import (
    is_docstring,
    is_of_runtime,
    name_bound_by,
    own_nodes,
    rewritten,
)
from boonbane.solving.states.source import definition_of

_LITERALS = (ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict)
_CONTAINERS = (*_LITERALS, ast.ListComp, ast.SetComp, ast.DictComp)
_OPERATIONS = (ast.Compare, ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.IfExp, ast.JoinedStr)
_INERT = (*_LITERALS, *_OPERATIONS, ast.FormattedValue)
_OF_TEXT = {ast.Constant, ast.JoinedStr, ast.FormattedValue, ast.Name, ast.Load}


class PlainExpressions:
    """`counts` are the variables that hold only a dict, and put only whole numbers in it."""

    def __init__(self, facts: FunctionFacts) -> None:
        self._facts = facts
        nodes = own_nodes(*facts.body)
        given: dict[ast.AST, ast.expr] = {
            target: node.value
            for node in nodes
            if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign) and node.value
            for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
        }
        bound = [(name, given.get(node)) for node in nodes if (name := name_bound_by(node))]
        # Looking in an iterator uses it up. One that a state or a caller holds is never merged.
        self._iterators = {name for name, value in bound if not self._is_container(value)}
        self.counts = {name for name, _ in bound} - {*facts.parameters, *facts.cells}
        self.counts -= {name for name, value in bound if not self._is_new_dict(value)}
        for node in nodes:
            match node:
                case ast.Subscript(ast.Name(name), _, ast.Store()) if name in self.counts:
                    if node not in given or not self.is_whole(_less_lookups(given[node], name), ()):
                        self.counts.remove(name)
                case ast.AugAssign(ast.Subscript(ast.Name(name)), operator):
                    if not isinstance(operator, ast.Add | ast.Sub):
                        self.counts.discard(name)

    def calls(self, node: ast.AST | None, *functions: object) -> bool:
        if not isinstance(node, ast.Call):
            return False
        called = self._facts.value_of(node.func)
        return any(called is each for each in functions)

    def _is_container(self, node: ast.expr | None) -> bool:
        makers = list, tuple, set, frozenset, range, sorted, Counter
        return isinstance(node, _CONTAINERS) or self.calls(node, *makers)

    def _is_new_dict(self, node: ast.expr | None) -> bool:
        match node:
            case ast.Call(_, [factory], []) if self.calls(node, defaultdict):
                return self._facts.value_of(factory) is int
            case ast.Dict([], []):
                return True
        return self.calls(node, Counter)

    def is_inert(self, node: ast.AST) -> bool:
        """Whether working it out changes nothing."""
        match node:
            case ast.Compare(_, operators, operands):
                searched = [
                    operand
                    for operator, operand in zip(operators, operands, strict=True)
                    if isinstance(operator, ast.In | ast.NotIn)
                ]
                if not all(map(self._can_be_searched, searched)):
                    return False
            case ast.Call(ast.Attribute(items, "count"), [item], []):
                return self._can_be_searched(items) and self.is_inert(items) and self.is_inert(item)
            case ast.Call(_, [items], []) if self.calls(node, min, max, sum):
                return self._can_be_searched(items) and self.is_inert(items)
            case ast.Call(_, given, []) if self.calls(node, min, max, abs, len, range):
                return all(map(self.is_inert, given))
        if isinstance(node, _INERT):
            return all(map(self.is_inert, ast.iter_child_nodes(node)))
        return isinstance(node, ast.Name) or not isinstance(node, ast.expr)

    def _can_be_searched(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Name):
            return node.id not in self._iterators
        return self._is_container(node)

    def is_truth(self, node: ast.expr) -> bool:
        if isinstance(node, ast.BoolOp):
            return all(map(self.is_truth, node.values))
        return isinstance(node, ast.Compare) and self.is_inert(self.less_rolls(node))

    def is_whole(self, node: ast.AST | None, whole: Collection[str]) -> bool:
        """Whether it gives a whole number, if those variables hold one. It may roll plain dice."""
        match node:
            case ast.Call() | ast.IfExp() if self._is_plain_roll(node):
                return True
            case ast.Constant(value):
                return type(value) is int
            case ast.Name(name):
                return name in whole or type(self._facts.value_of(node)) is int
            case ast.IfExp(test, body, orelse):
                both = self.is_whole(body, whole) and self.is_whole(orelse, whole)
                return both and self.is_inert(self.less_rolls(test))
            case ast.UnaryOp(ast.USub(), operand):
                return self.is_whole(operand, whole)
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult(), right):
                return all(self.is_whole(it, whole) or self.is_truth(it) for it in (left, right))
            case ast.BinOp(left, ast.FloorDiv() | ast.Mod(), ast.Constant(int() as by)) if by:
                return self.is_whole(left, whole)
            case ast.Subscript(ast.Name() as table, key):
                return self._is_table(table) and self.is_inert(key)
            case ast.Call(_, given, []) if self.calls(node, *(min, max) if given[1:] else (abs,)):
                return all(self.is_whole(each, whole) for each in given)
        return False

    def less_rolls(self, node: ast.expr) -> ast.expr:
        """The expression with a number in place of each plain roll, which any order gives alike."""
        return rewritten(node, lambda it: ast.Constant(1) if self._is_plain_roll(it) else None)

    def _is_plain_roll(self, node: ast.AST) -> bool:
        """Notation may give a fraction, which adds up as exactly as a whole number."""
        match node:
            case ast.Call(ast.Attribute(_, "roll"), [_, ast.Constant() | ast.JoinedStr()], []):
                return self._facts.is_on_the_throw(node) and all(map(self.is_inert, node.args))
            # This is the call of a helper once it has been lowered.
            case ast.IfExp(test, _, ast.Call(_, [helper, *given], named)) if is_of_runtime(test):
                return self._is_plain_roll(ast.Call(helper, given, named))
            case ast.Call(helper, [ast.Name(throw), *given], named) if throw in self._facts.throws:
                is_inert = all(map(self.is_inert, (*given, *(each.value for each in named))))
                return is_inert and _only_rolls(self._facts.value_of(helper))
        return False

    def _is_table(self, node: ast.Name) -> bool:
        table = self._facts.value_of(node)
        if type(table) is dict:
            table = tuple(table.values())
        return (type(table) is tuple or type(table) is list) and {*map(type, table)} == {int}


def _only_rolls(helper: object) -> bool:
    """Whether it gives what its first argument rolls, as `d6(throw)` might."""
    definition = definition_of(helper) if type(helper) is FunctionType else None
    if not isinstance(definition, ast.FunctionDef):
        return False
    match definition.args, [it for it in definition.body if not is_docstring(it)]:
        case ast.arguments([], [ast.arg(throw), *_]), [
            ast.Return(ast.Call(ast.Attribute(ast.Name(owner), "roll"), [name, dice], []))
        ]:
            parts = {*map(type, ast.walk(name)), *map(type, ast.walk(dice))}
            return owner == throw and not isinstance(dice, ast.Name) and parts <= _OF_TEXT
    return False


def _less_lookups(node: ast.expr, counts: str) -> ast.expr:
    """The expression, with a whole number in place of each value that it takes from the dict."""

    def replace(part: ast.AST) -> ast.AST | None:
        match part:
            case ast.Subscript(ast.Name(name)) | ast.Call(
                ast.Attribute(ast.Name(name), "get"), [_, ast.Constant(int())]
            ) if name == counts:
                return ast.Constant(0)
        return None

    return rewritten(node, replace)
