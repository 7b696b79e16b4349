"""Turns a list whose items are never read, such as a log, into a count of them."""

import ast
from collections import Counter
from collections.abc import Collection, Sequence
from types import FunctionType

from boonbane.solving.merging.syntax_trees import (
    FUNCTIONS,
    changed,
    name_bound_by,
    names_in,
    own_nodes,
    rewritten,
    store,
)
from boonbane.solving.states.source import Definition, visible_value


def with_lists_counted(
    function: FunctionType, definition: Definition, watched: Collection[str | None]
) -> Definition:
    """The count stays 0 if not even the length is read. Each item is still worked out.

    `watched` are the variables that are looked at from outside, with None for all of them.
    """
    code = function.__code__
    if isinstance(definition, ast.Lambda) or None in watched:
        return definition
    nodes = list(own_nodes(*definition.body))
    fillings = {node: found for node in nodes if (found := _filling(node))}
    if not fillings:
        return definition
    own = {*code.co_varnames, *code.co_cellvars}
    has_len = "len" not in own and visible_value(function, "len") is len
    lengths = {it: name for node in nodes for it, name in _lengths_read(node, has_len)}
    parameters = {node.arg for node in ast.walk(definition.args) if isinstance(node, ast.arg)}
    mentions = Counter(it.id if type(it) is ast.Name else name_bound_by(it) for it in nodes)
    known = Counter([*(name for name, _ in fillings.values()), *lengths.values()])
    lists = {name for name in own if known[name] == mentions[name] > 0}
    captured = names_in(*(node for node in nodes if isinstance(node, FUNCTIONS)))
    lists -= {*parameters, *captured, *code.co_cellvars, *watched}

    def counted(node: ast.AST) -> ast.AST | None:
        if node in lengths and lengths[node] in lists:
            return node.args[0] if isinstance(node, ast.Call) else node
        if node not in fillings or fillings[node][0] not in lists:
            return None
        name, items = fillings[node]
        size = ast.Constant(len(items) if name in lengths.values() else 0)
        both = ast.Tuple([size, *(rewritten(item, counted) for item in items)], ast.Load())
        value = ast.Subscript(both, ast.Constant(0), ast.Load())
        is_new = isinstance(node, ast.Assign | ast.AnnAssign)
        made = (
            ast.Assign([store(name)], value, lineno=0)
            if is_new
            else ast.AugAssign(store(name), ast.Add(), value)
        )
        return ast.fix_missing_locations(ast.copy_location(made, node))

    return changed(definition, body=[rewritten(it, counted) for it in definition.body])


def _filling(node: ast.AST) -> tuple[str, Sequence[ast.expr]] | None:
    """The list that a statement starts or adds to, and the items that it puts there."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [item], [])):
            items = [item]
        case (
            ast.Assign([ast.Name(name)], ast.List(items))
            | ast.AnnAssign(ast.Name(name), _, ast.List(items))
            | ast.AugAssign(ast.Name(name), ast.Add(), ast.List(items) | ast.Tuple(items))
            | ast.Expr(
                ast.Call(
                    ast.Attribute(ast.Name(name), "extend"),
                    [ast.List(items) | ast.Tuple(items)],
                    [],
                )
            )
        ):
            pass
        case _:
            return None
    return None if ast.Starred in map(type, items) else (name, items)


def _lengths_read(node: ast.AST, has_len: bool) -> list[tuple[ast.AST, str]]:
    """The parts of it that give a variable's length, or ask whether that is 0."""
    match node:
        case ast.Call(ast.Name("len"), [ast.Name(name)], []) if has_len:
            return [(node, name)]
        case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test):
            tests = test.values if isinstance(test, ast.BoolOp) else [test]
            return [(each, each.id) for each in tests if isinstance(each, ast.Name)]
    return []
