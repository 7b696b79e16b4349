"""Keeps only as much of a growing list as is read: its length, its last few items, or nothing."""

import ast
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from copy import copy
from types import FunctionType

from boonbane.solving.merging.syntax_trees import (
    FUNCTIONS,
    assign,
    call,
    changed,
    load,
    name_bound_by,
    names_in,
    own_nodes,
    rewritten,
    runtime,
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
    bound = {name_bound_by(node) for node in nodes}

    def is_constant(name: str) -> bool:
        if name in own or name in bound:
            return name in parameters and name not in bound and name not in code.co_cellvars
        return name not in code.co_freevars and type(visible_value(function, name)) is int

    tails = [found for node in nodes if (found := _tail_read(node, is_constant))]
    mentions = Counter(it.id if type(it) is ast.Name else name_bound_by(it) for it in nodes)
    known = Counter([*(name for name, _ in (*fillings.values(), *tails)), *lengths.values()])
    lists = {name for name in own if known[name] == mentions[name] > 0}
    captured = names_in(*(node for node in nodes if isinstance(node, FUNCTIONS)))
    lists -= {*parameters, *captured, *code.co_cellvars, *watched}
    depths = {name: [it for read, more in tails if read == name for it in more] for name in lists}
    measured = {name for node, name in lengths.items() if isinstance(node, ast.Call)}

    def counted(node: ast.AST) -> ast.AST | list[ast.stmt] | None:
        if node in lengths and (name := lengths[node]) in lists:
            if not isinstance(node, ast.Call):
                return node
            # The list is still looked up, in case it has not been set.
            return _item(1, node.args[0], load(_length(name))) if depths[name] else node.args[0]
        if node not in fillings or fillings[node][0] not in lists:
            return None
        name, items = fillings[node]
        is_new, made = isinstance(node, ast.Assign | ast.AnnAssign), []
        given = [rewritten(item, counted) for item in items]
        if depths[name]:
            made += _with_tail_only(name, given, depths[name], is_new=is_new)
            if name in measured:
                made.append(_growing(_length(name), ast.Constant(len(items)), is_new=is_new))
        else:
            size = ast.Constant(len(items) if name in lengths.values() else 0)
            made.append(_growing(name, _item(0, size, *given), is_new=is_new))
        return [ast.fix_missing_locations(ast.copy_location(each, node)) for each in made]

    return changed(definition, body=rewritten(ast.Module(definition.body, []), counted).body)


def _length(name: str) -> str:
    """The name of a new variable, which none of the user's can have."""
    return f"len({name})"


def _item(place: int, *items: ast.expr) -> ast.expr:
    """One of the items, once all have been worked out."""
    return ast.Subscript(ast.Tuple([*items], ast.Load()), ast.Constant(place), ast.Load())


def _growing(name: str, more: ast.expr, *, is_new: bool) -> ast.stmt:
    return assign(name, more) if is_new else ast.AugAssign(store(name), ast.Add(), more)


def _with_tail_only(
    name: str, items: list[ast.expr], depths: list[ast.expr], *, is_new: bool
) -> list[ast.stmt]:
    head = ast.Slice(upper=call(runtime("start_of_tail"), *map(copy, depths)))
    return [
        _growing(name, ast.List(items, ast.Load()), is_new=is_new),
        ast.Delete([ast.Subscript(load(name), head, ast.Del())]),
    ]


def _tail_read(
    node: ast.AST, is_constant: Callable[[str], bool]
) -> tuple[str, list[ast.expr]] | None:
    """The list in `rolls[-1]` or `rolls[-3:]`, and how far back from its end each bound is."""
    match node:
        case ast.Subscript(ast.Name(name), ast.Slice(lower, upper, None), ast.Load()):
            bounds = [lower, upper] if upper else [lower]
        case ast.Subscript(ast.Name(name), place, ast.Load()):
            bounds = [place]
        case _:
            return None
    depths: list[ast.expr] = []
    for bound in bounds:
        match bound:
            case ast.UnaryOp(ast.USub(), ast.Constant() as depth):
                depths.append(depth)
            case ast.UnaryOp(ast.USub(), ast.Name(held)) if is_constant(held):
                depths.append(load(held))
            case _:
                return None
    return name, depths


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
