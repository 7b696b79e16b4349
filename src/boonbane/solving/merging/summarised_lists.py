"""Keeps only as much of a growing list as is read, such as its length, its sum or its last items.

Each kind of reading gets a variable of its own, which is brought up to date as items are added. A
list that is never read, such as a log, gets none. Each item is still worked out.
"""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.lowering import Lowering
from boonbane.solving.merging.syntax_trees import (
    COMPREHENSIONS,
    FUNCTIONS,
    assign,
    call,
    load,
    name_bound_by,
    names_in,
    own_nodes,
    rewritten,
    runtime,
    store,
)

_Kind: TypeAlias = Literal["length", "truth", "sum", "max", "min", "different items", "end"]

_FUNCTIONS: dict[_Kind, object] = {
    "length": len,
    "sum": sum,
    "max": max,
    "min": min,
    "different items": set,
}
_WITHOUT_ITEMS = {"length", "truth"}


class _Filling(NamedTuple):
    """A statement that starts a list or adds to it."""

    name: str
    items: Sequence[ast.expr]
    is_start: bool


class _Reading(NamedTuple):
    """`whole` is the expression that reads the list, and `depths` how far from its end that is."""

    items: ast.Name
    kind: _Kind
    whole: ast.AST
    depths: tuple[ast.expr, ...] = ()


def with_lists_summarised(
    body: list[ast.stmt], facts: FunctionFacts, lowering: Lowering
) -> list[ast.stmt]:
    """The body must have been lowered, which also turns a comprehension that draws into appends."""
    nodes = list(own_nodes(*body))
    fillings = {node: found for node in nodes if (found := _filling(node))}
    readings = [found for node in nodes for found in _readings(node, facts)]
    lists = _only_so_used(body, fillings, readings) - facts.cells - facts.globals - facts.watched
    # A loop over another list can be taken in any order only while it plainly appends.
    copying = [it for it in nodes if isinstance(it, ast.For) and _is_over_a_variable(it, facts)]
    copies = {fillings[node].name for node in own_nodes(*copying) if node in fillings}
    lists -= {it.items.id for it in readings if it.kind not in _WITHOUT_ITEMS} & copies
    summaries: dict[str, dict[_Kind, str]] = {name: {} for name in lists}
    replacements: dict[ast.AST, ast.expr] = {}
    for items, kind, whole, _ in readings:
        if (kinds := summaries.get(items.id)) is not None:
            if kind not in kinds:
                label = lowering.labels.get(items.id, items.id)
                kinds[kind] = lowering.new_variable(f"the {kind} of {label}")
            if kind == "sum":
                replacements[whole] = call(runtime("total"), load(kinds[kind]))
            else:
                replacements[whole if kind == "length" else items] = load(kinds[kind])

    def summarised(node: ast.AST) -> ast.AST | list[ast.stmt] | None:
        if node not in fillings or fillings[node].name not in lists:
            return replacements.get(node)
        name, items, is_start = fillings[node]
        depths = [depth for it in readings if it.items.id == name for depth in it.depths]
        held = {lowering.new_variable(f"an item of {name}"): item for item in items}
        made: list[ast.stmt] = [assign(it, rewritten(held[it], summarised)) for it in held]
        for kind, summary in summaries[name].items():
            made += [assign(summary, _empty(kind))] * is_start
            made += [it for item in held for it in _adding(kind, summary, item, depths)]
        return [ast.copy_location(each, node) for each in made or [ast.Pass()]]

    return rewritten(ast.Module(body, []), summarised).body if lists else body


def _empty(kind: _Kind) -> ast.expr:
    if kind in ("max", "min"):
        return ast.Tuple([], ast.Load())
    return ast.List([], ast.Load()) if kind in ("different items", "end") else ast.Constant(0)


def _adding(kind: _Kind, summary: str, item: str, depths: list[ast.expr]) -> list[ast.stmt]:
    append = ast.Expr(call(ast.Attribute(load(summary), "append", ast.Load()), load(item)))
    match kind:
        case "length":
            return [ast.AugAssign(store(summary), ast.Add(), ast.Constant(1))]
        case "truth":
            return [assign(summary, ast.Constant(1))]
        case "sum":
            term = call(runtime("waiting_term"), load(item))
            return [assign(summary, ast.BinOp(load(summary), ast.Add(), term))]
        case "max" | "min":
            contenders = call(runtime("contenders"), runtime(kind), load(summary), load(item))
            return [assign(summary, contenders)]
        case "different items":
            return [ast.If(call(runtime("is_new"), load(summary), load(item)), [append], [])]
        case "end":
            head = ast.Slice(upper=call(runtime("start_of_end"), *depths))
            return [append, ast.Delete([ast.Subscript(load(summary), head, ast.Del())])]


def _only_so_used(
    body: list[ast.stmt], fillings: dict[ast.AST, _Filling], readings: list[_Reading]
) -> set[str]:
    """The lists that are surely started before any other use, and have no uses but these."""
    nodes = list(own_nodes(*body))
    known = Counter([*(it.name for it in fillings.values()), *(it.items.id for it in readings)])
    mentions, found = _mentions(*body), set()
    suites = [part for node in nodes for _, part in ast.iter_fields(node) if isinstance(part, list)]
    for suite in body, *suites:
        for at, statement in enumerate(suite):
            if statement in fillings and fillings[statement].is_start:
                name = fillings[statement].name
                if 1 + _mentions(*suite[at + 1 :])[name] == mentions[name] == known[name]:
                    found.add(name)
    scopes = [node for node in nodes if isinstance(node, (*FUNCTIONS, *COMPREHENSIONS))]
    return found - names_in(*scopes)


def _mentions(*statements: ast.AST) -> Counter[str | None]:
    nodes = own_nodes(*statements)
    return Counter(it.id if isinstance(it, ast.Name) else name_bound_by(it) for it in nodes)


def _is_over_a_variable(loop: ast.For, facts: FunctionFacts) -> bool:
    calls = [node.func for node in ast.walk(loop.iter) if isinstance(node, ast.Call)]
    is_range = any(facts.value_of(function) is range for function in calls)
    return not is_range and not facts.variables.isdisjoint(names_in(loop.iter))


def _filling(node: ast.AST) -> _Filling | None:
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
    is_start = isinstance(node, ast.Assign | ast.AnnAssign)
    return None if ast.Starred in map(type, items) else _Filling(name, items, is_start)


def _readings(node: ast.AST, facts: FunctionFacts) -> Iterator[_Reading]:
    match node:
        case ast.Call(function, [ast.Name() as items], named):
            called, keywords = facts.value_of(function), {each.arg for each in named}
            for kind, known in _FUNCTIONS.items():
                if called is known and keywords <= ({"default"} if known in (max, min) else set()):
                    yield _Reading(items, kind, node)
        case ast.Compare(_, [ast.In() | ast.NotIn()], [ast.Name() as items]):
            yield _Reading(items, "different items", node)
        case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test):
            for each in test.values if isinstance(test, ast.BoolOp) else [test]:
                if isinstance(each, ast.Name):
                    yield _Reading(each, "truth", each)
        case ast.Subscript(ast.Name() as items, place, ast.Load()):
            if depths := _depths(place, facts):
                yield _Reading(items, "end", node, depths)


def _depths(place: ast.expr, facts: FunctionFacts) -> tuple[ast.expr, ...]:
    """The 3 and the 1 of `[-3:-1]`. There are none unless each bound is fixed and from the end."""
    bounds: list[ast.expr | None] = [place]
    if isinstance(place, ast.Slice) and not place.step:
        bounds = [place.lower, place.upper] if place.upper else [place.lower]
    depths = []
    for bound in bounds:
        match bound:
            case ast.UnaryOp(ast.USub(), depth) if _is_fixed(depth, facts):
                depths.append(depth)
            case _:
                return ()
    return tuple(depths)


def _is_fixed(node: ast.expr, facts: FunctionFacts) -> bool:
    is_parameter = isinstance(node, ast.Name) and node.id in facts.constants
    return is_parameter or isinstance(node, ast.Constant) or type(facts.value_of(node)) is int
