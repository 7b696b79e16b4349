"""Writes `for turn in itertools.count(1)` as a `while` whose turns can be counted apart."""

import ast
import itertools

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.syntax_trees import (
    assign,
    name_bound_by,
    own_nodes,
    rewritten,
    store,
)


def with_counts_as_whiles(facts: FunctionFacts) -> list[ast.stmt] | None:
    """None if there are none."""
    loops = {node: loop for node in own_nodes(*facts.body) if (loop := _as_while(node, facts))}
    return rewritten(ast.Module(facts.body, []), loops.get).body if loops else None


def _as_while(node: ast.AST, facts: FunctionFacts) -> list[ast.stmt] | None:
    match node:
        case ast.For(ast.Name(name), ast.Call(function, [ast.Constant(int(first))], []), body):
            pass
        case ast.For(ast.Name(name), ast.Call(function, [], []), body):
            first = 0
        case _:
            return None
    is_steady = facts.is_private(name) and name not in map(name_bound_by, own_nodes(*body))
    if facts.value_of(function) is not itertools.count or not is_steady:
        return None
    added = ast.copy_location(ast.AugAssign(store(name), ast.Add(), ast.Constant(1)), node)
    loop = ast.While(ast.Constant(True), [added, *body], [])
    return [ast.copy_location(it, node) for it in (assign(name, ast.Constant(first - 1)), loop)]
