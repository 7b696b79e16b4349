"""Gives a variable to a list of dice that is rolled within a statement, so it can be followed.

That is one which a helper is given, as in `successes(roll_pool(throw, 30))`, or that joins another.
"""

import ast
from collections.abc import Iterator, Sequence

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.rewrites.inlining import is_always_a_list, lists_given, rolls_a_list
from boonbane.solving.merging.syntax_trees import (
    assign,
    changed,
    load,
    located,
    method_call,
    rewritten,
    store,
    terms_of,
)

_ITEM = "$:joining"


class NamedLists:
    def __init__(self, facts: FunctionFacts, numbers: Iterator[int]) -> None:
        self._facts, self._numbers = facts, numbers

    def body(self) -> list[ast.stmt] | None:
        """None if there are none."""
        first = next(self._numbers)
        body = self._suite(self._facts.body, in_loop=False)
        return body if next(self._numbers) > first + 1 else None

    def _suite(self, body: Sequence[ast.stmt], *, in_loop: bool) -> list[ast.stmt]:
        made: list[ast.stmt] = []
        for node in body:
            if isinstance(node, ast.If | ast.For | ast.While):
                within = in_loop or not isinstance(node, ast.If)
                suites = [self._suite(it, in_loop=within) for it in (node.body, node.orelse)]
                made.append(changed(node, body=suites[0], orelse=suites[1]))
            elif self._facts.draws(node):
                # Within a loop such a call becomes a helper itself, which is solved only once.
                made += located(
                    self._joined(node) or ([node] if in_loop else self._given(node)), node
                )
            else:
                made.append(node)
        return made

    def _new_name(self) -> str:
        return f"${next(self._numbers)}:the_rolls"

    def _given(self, node: ast.stmt) -> list[ast.stmt]:
        parts = [*self._worked_out_first(node)]
        given = {it for part in parts for it in lists_given(part, self._facts)}
        rolled = next((it for it in parts if it in given), None)
        if rolled is None:
            return [node]
        name = self._new_name()
        rest = rewritten(node, lambda it: load(name) if it is rolled else None)
        return [assign(name, rolled), *self._given(rest)]

    def _worked_out_first(self, node: ast.AST) -> Iterator[ast.expr]:
        """Its first part that takes any working out, and so on within that."""
        operands: Sequence[ast.expr] = ()
        match node:
            case ast.Assign(_, value) | ast.Expr(value) | ast.Return(ast.expr() as value):
                operands = [value]
            case ast.AugAssign(left, _, right) | ast.BinOp(left, _, right):
                operands = [left, right]
            case ast.Compare(left, _, [right, *_]):
                operands = [left, right]
            case ast.Call(function, given, named):
                operands = [function, *given, *(each.value for each in named if each.arg)]
            case ast.Tuple(items):
                operands = items
        if first := next((it for it in operands if not self._is_steady(it)), None):
            yield first
            yield from self._worked_out_first(first)

    def _is_steady(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Name):
            return node.id not in self._facts.cells | self._facts.globals
        return isinstance(node, ast.Constant)

    def _joined(self, node: ast.stmt) -> list[ast.stmt] | None:
        """Loops that append each item, where it adds lists of dice together."""
        start: list[ast.stmt] = []
        match node:
            case ast.Assign([ast.Name(name)], ast.BinOp(op=ast.Add()) as more) if (
                self._facts.is_private(name)
            ):
                start = [assign(name, ast.List([], ast.Load()))]
            case ast.AugAssign(ast.Name(name), ast.Add(), more) | ast.Expr(
                ast.Call(ast.Attribute(ast.Name(name), "extend"), [more], [])
            ) if is_always_a_list(name, self._facts):
                pass
            case _:
                return None
        terms = [*terms_of(more)]
        if not all(rolls_a_list(it, self._facts) for it in terms):
            return None
        names = [self._new_name() for _ in terms]
        loops = [
            ast.For(store(_ITEM), load(each), [method_call(name, "append", load(_ITEM))], [])
            for each in names
        ]
        return [*map(assign, names, terms), *start, *loops]
