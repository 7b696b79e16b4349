"""Writes a `for` that only counts its turns as a `while`, whose turns can be counted apart.

That is one over `itertools.count(1)`, or over a long range that serves as a cap.
"""

import ast
import itertools
from collections.abc import Sequence

from boonbane.limits import estimates
from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.syntax_trees import (
    assign,
    jumps_out,
    leaves_its_loop,
    load,
    located,
    name_bound_by,
    names_in,
    own_nodes,
    rewritten,
    store,
)

_RANGE, _TURNS = "$:range", "$:turns"
_ZERO, _ONE = ast.Constant(0), ast.Constant(1)


def with_counts_as_whiles(facts: FunctionFacts) -> list[ast.stmt] | None:
    """None if there are none."""
    nodes = {*own_nodes(*facts.body)}
    # Only the turns of an outermost loop are counted apart.
    bodies = [node.body for node in nodes if isinstance(node, ast.For | ast.While)]
    nodes.difference_update(own_nodes(*itertools.chain(*bodies)))
    loops = {node: loop for node in nodes if (loop := _as_while(node, facts))}
    return rewritten(ast.Module(facts.body, []), loops.get).body if loops else None


def _as_while(node: ast.AST, facts: FunctionFacts) -> list[ast.stmt] | None:
    match node:
        case ast.For(ast.Name(name), ast.Call(function, given, []), body):
            if not facts.is_private(name) or name in map(name_bound_by, own_nodes(*body)):
                return None
        case _:
            return None
    counting = facts.value_of(function)
    match given:
        case [] if counting is itertools.count:
            made = _endless(name, 0, body)
        case [ast.Constant(int(first))] if counting is itertools.count:
            made = _endless(name, first, body)
        case [_] | [_, _] if counting is range and _is_capped(node, name, given, facts):
            made = _capped(node, None if facts.is_unused(name) else name)
        case _:
            return None
    return located(made, node)


def _endless(name: str, first: int, body: Sequence[ast.stmt]) -> list[ast.stmt]:
    added = ast.AugAssign(store(name), ast.Add(), _ONE)
    loop = ast.While(ast.Constant(True), [added, *body], [])
    return [assign(name, ast.Constant(first - 1)), loop]


def _capped(loop: ast.For, name: str | None) -> list[ast.stmt]:
    start, stop = [ast.Attribute(load(_RANGE), end, ast.Load()) for end in ("start", "stop")]
    goes_on = ast.Compare(load(_TURNS), [ast.Gt()], [_ZERO])
    before: list[ast.stmt] = [assign(_RANGE, loop.iter)]
    before.append(assign(_TURNS, ast.BinOp(stop, ast.Sub(), start)))
    counts: list[ast.stmt] = [ast.AugAssign(store(_TURNS), ast.Sub(), _ONE)]
    if name:
        before.append(ast.If(goes_on, [assign(name, ast.BinOp(start, ast.Sub(), _ONE))], []))
        counts.append(ast.AugAssign(store(name), ast.Add(), _ONE))
    return [*before, ast.While(goes_on, [*counts, *loop.body], loop.orelse)]


def _is_capped(loop: ast.For, name: str, ends: list[ast.expr], facts: FunctionFacts) -> bool:
    """Whether the loop looks long, may be left early, and reads its count only on the way out."""
    if ast.Starred in map(type, ends) or not jumps_out(*loop.body) - {ast.Continue}:
        return False
    function = facts.function
    positional = function.__code__.co_varnames[: function.__code__.co_argcount]
    defaults = dict(zip(positional[::-1], (function.__defaults__ or ())[::-1], strict=False))
    parts = list(ast.walk(ends[-1]))
    numbers = [*map(facts.value_of, parts), *map(defaults.get, names_in(ends[-1]))]
    numbers += [it.value for it in parts if isinstance(it, ast.Constant)]
    is_long = any(type(it) is int and it >= estimates.TURNS_WORTH_COUNTING for it in numbers)
    return is_long and facts.draws(loop) and name not in _names_while_staying(loop.body)


def _names_while_staying(body: Sequence[ast.stmt]) -> set[str]:
    found: set[str] = set()
    for node in body:
        if isinstance(node, ast.If):
            suites = [it for it in (node.body, node.orelse) if not leaves_its_loop(it)]
            found |= names_in(node.test).union(*map(_names_while_staying, suites))
        else:
            found |= names_in(node)
    return found
