"""Puts a list that is not rolled yet where it is read: see `unrolled_lists.py`."""

import ast
from collections.abc import Iterator

from boonbane.solving.merging.function_facts import FunctionFacts, RolledAsRead
from boonbane.solving.merging.syntax_trees import (
    assign,
    call,
    load,
    mentions_in,
    rewritten,
    runtime,
    store,
)

_TURN, _TIMES, _EACH, _ITEM = "$:turn", "$:times", "$:each", "$:item"
# Each part of one of these is worked out once at most, and straight away.
_AT_MOST_ONCE = (
    *(ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Return, ast.Expr, ast.If, ast.IfExp, ast.Call),
    *(ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.Compare, ast.Tuple, ast.Dict, ast.Subscript),
)


class UnrolledReadings:
    """For the list `name`, whose turns are in the variable `held`."""

    def __init__(self, facts: FunctionFacts, name: str, held: str) -> None:
        self._facts, self._name, self._held = facts, name, held

    def rolled_whole(self) -> ast.stmt:
        return assign(self._name, ast.ListComp(load(_ITEM), self._loops()))

    def rolled_within(self, node: ast.stmt) -> ast.stmt | None:
        """None unless all that the statement does with the list is to go through it once."""
        instead = dict(self._taken_once(node)) if mentions_in(node)[self._name] == 1 else None
        return rewritten(node, instead.get) if instead else None

    def _taken_once(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.expr]]:
        facts = self._facts
        match node:
            case ast.For(_, items):
                yield from self._gone_through(items)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() if facts.can_become_loops(node):
                yield from self._gone_through(node.generators[0].iter)
            case ast.Call(function, [ast.GeneratorExp() as items, *_]):
                if facts.is_consumer(function) or facts.value_of(function) is next:
                    yield from self._gone_through(items)
            case _ if isinstance(node, _AT_MOST_ONCE):
                for part in ast.iter_child_nodes(node):
                    yield from self._taken_once(part)

    def _gone_through(self, items: ast.expr) -> Iterator[tuple[ast.AST, ast.expr]]:
        match items:
            case ast.Name(self._name):
                yield items, ast.GeneratorExp(load(_ITEM), self._loops())
            case ast.GeneratorExp() | ast.ListComp() if self._facts.can_become_loops(items):
                yield from self._gone_through(items.generators[0].iter)
            case ast.Call():
                for each in self._combined(items):
                    if getattr(each, "id", None) == self._name:
                        yield each, _rolled(load(self._held))

    def _combined(self, items: ast.expr) -> Iterator[ast.expr]:
        """What `zip` and `enumerate` go through there, however they are nested."""
        function = self._facts.value_of(items.func) if isinstance(items, ast.Call) else None
        if not isinstance(items, ast.Call) or not (function is zip or function is enumerate):
            yield items
        elif ast.Starred not in map(type, items.args):
            for each in items.args if function is zip else items.args[:1]:
                yield from self._combined(each)

    def _loops(self) -> list[ast.comprehension]:
        """Those that give each item. Like turns get a `range`, so they can be solved as a pool."""
        once = ast.Tuple([ast.Tuple([load(_TURN), ast.Constant(1)], ast.Load())], ast.Load())
        run = ast.Tuple([store(_TURN), store(_TIMES)], ast.Store())
        return [
            ast.comprehension(run, load(self._held), [], 0),
            ast.comprehension(store(_EACH), call(load("range"), load(_TIMES)), [], 0),
            ast.comprehension(store(_ITEM), _rolled(once), [], 0),
        ]


def _rolled(unrolled: ast.expr) -> RolledAsRead:
    return RolledAsRead(runtime("rolled_items"), [unrolled], [])
