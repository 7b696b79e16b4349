"""Finds the `for` loops whose turns could be taken in any order, such as one that counts hits.

Their items count as whole numbers, since only a list of one plain type is ever put in order.
"""

import ast
from collections.abc import Iterator, Sequence

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.plain_expressions import PlainExpressions
from boonbane.solving.merging.syntax_trees import (
    COMPREHENSIONS,
    appended_to,
    name_bound_by,
    names_in,
    own_nodes,
)

_APPENDS = "appends"


def commuting_loops(
    body: Sequence[ast.stmt], facts: FunctionFacts, plain: PlainExpressions
) -> dict[ast.expr, set[str]]:
    """What each such loop goes through, and the lists that it fills in that same order."""
    nodes = own_nodes(*body)
    # A handler could see how far the loop had got.
    if any(isinstance(node, ast.Try | ast.TryStar | ast.With) for node in nodes):
        return {}
    found = {}
    for suite in body, *(it for node in nodes for it in _suites(node)):
        for at, loop in enumerate(suite):
            if isinstance(loop, ast.For) and not loop.orelse:
                turn = _Turn(loop, body, facts, plain)
                if turn.commutes(suite[:at]):
                    found[loop.iter] = {name for name, how in turn.kept.items() if how == _APPENDS}
    return found


def _suites(node: ast.AST) -> Iterator[list[ast.stmt]]:
    if isinstance(node, ast.If | ast.For | ast.While):
        yield from (node.body, node.orelse)


class _Turn:
    """`kept` has each variable that outlasts a turn, and the one way in which turns change it."""

    def __init__(
        self,
        loop: ast.For,
        function: Sequence[ast.stmt],
        facts: FunctionFacts,
        plain: PlainExpressions,
    ) -> None:
        self.kept: dict[str, str] = {}
        self._loop, self._function, self._plain = loop, function, plain
        self._shared = facts.cells | facts.globals
        nodes = own_nodes(loop.target, *loop.body)
        self._changed = {*filter(None, map(name_bound_by, nodes)), *appended_to(nodes)}

    def commutes(self, before: Sequence[ast.stmt]) -> bool:
        target = self._loop.target
        targets = target.elts if isinstance(target, ast.Tuple) else [target]
        return (
            all(isinstance(each, ast.Name) for each in targets)
            and self._shared.isdisjoint(self._changed)
            and self._statements(self._loop.body, names_in(target))
            and all(_starts_well(name, how, before) for name, how in self.kept.items())
            and all(map(self._is_private, names_in(target)))
        )

    def _statements(self, body: Sequence[ast.stmt], own: set[str]) -> bool:
        """`own` are the variables that this turn has set so far, each to a whole number."""
        return all(self._statement(node, own) for node in body)

    def _statement(self, node: ast.stmt, own: set[str]) -> bool:
        match node:
            case ast.If(test, body, orelse) if self._plain.is_inert(self._plain.less_rolls(test)):
                if_so, if_not = set(own), set(own)
                fits = self._reads_only(test, own) and self._statements(body, if_so)
                fits = fits and self._statements(orelse, if_not)
                own |= if_so & if_not
                return fits
            case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub(), amount):
                fits = self._is_whole(ast.BinOp(ast.Constant(0), ast.Add(), amount), own)
                return fits and (name in own or self._keep(name, "adds"))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [item], [])):
                return self._is_whole(item, own) and self._keep(name, _APPENDS)
            case ast.Assign([ast.Name(name)], value) if self._is_private(name):
                fits = self._is_whole(value, own) and name not in self.kept
                own.add(name)
                return fits
            case ast.Assign([ast.Name(name)], ast.Constant(value)):
                return self._keep(name, f"sets {value!r}")
            case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(same), operator, amount)):
                added = ast.AugAssign(ast.Name(name), operator, amount)
                return name == same and self._statement(added, own)
            case ast.Assign([ast.Name(name)], ast.Call(_, [ast.Name(same), other], []) as value):
                ways = [each.__name__ for each in (min, max) if self._plain.calls(value, each)]
                fits = name == same and self._is_whole(other, own)
                return fits and any(self._keep(name, way) for way in ways)
        return isinstance(node, ast.Pass | ast.Continue)

    def _keep(self, name: str, how: str) -> bool:
        return self.kept.setdefault(name, how) == how and not self._is_private(name)

    def _is_whole(self, node: ast.expr, own: set[str]) -> bool:
        return self._plain.is_whole(node, own) and self._reads_only(node, own)

    def _reads_only(self, node: ast.expr, own: set[str]) -> bool:
        return names_in(node) & self._changed <= own

    def _is_private(self, name: str) -> bool:
        """Whether no code outside the loop could read the value that the loop leaves."""
        waiting: list[ast.AST] = list(self._function)
        while waiting:
            node = waiting.pop()
            if node is self._loop:
                waiting.append(self._loop.iter)
            elif isinstance(node, ast.For) and name in _targets(node.target):
                if self._loop in ast.walk(node):
                    return False
                waiting += node.iter, *node.orelse
            elif isinstance(node, COMPREHENSIONS) and name in _targets(node.generators[0].target):
                waiting.append(node.generators[0].iter)
            elif _reads(node, name):
                return False
            else:
                waiting += ast.iter_child_nodes(node)
        return True


def _targets(target: ast.expr) -> set[str | None]:
    return set(map(name_bound_by, ast.walk(target)))


def _reads(node: ast.AST, name: str) -> bool:
    match node:
        case ast.Name(read, ast.Load() | ast.Del()) | ast.AugAssign(ast.Name(read)):
            return read == name
    return False


def _starts_well(name: str, how: str, before: Sequence[ast.stmt]) -> bool:
    """Whether a total starts as a whole number, and a list as one that nothing else holds."""
    start: ast.expr | None = None
    match [node for node in before if name in names_in(node)][-1:]:
        case [ast.Assign([ast.Tuple(targets)], ast.Tuple(values))] if len(targets) == len(values):
            given = dict(zip(map(name_bound_by, targets), values, strict=True))
            if not any(isinstance(each, ast.Starred) for each in (*targets, *values)):
                start = given.get(name)
        case [ast.Assign(targets, value)] if name in map(name_bound_by, targets):
            start = value if len(targets) == 1 or how != _APPENDS else None
    if how == _APPENDS:
        return isinstance(start, ast.List) and not start.elts
    return how.startswith("sets") or (isinstance(start, ast.Constant) and type(start.value) is int)
