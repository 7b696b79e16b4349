"""Keeps only as much of a growing list as is read, such as its length, its sum or its best items.

Each kind of reading gets a variable of its own, which is brought up to date as items are added. A
list that is never read, such as a log, gets none. Each item is still worked out.
"""

import ast
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from boonbane.solving.merging.commuting_loops import commuting_loops
from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.lowering import BlockStart, Lowering
from boonbane.solving.merging.plain_expressions import PlainExpressions
from boonbane.solving.merging.rewrites.list_readings import (
    LENGTH,
    TRUTH,
    ListReading,
    ListReadings,
    Summary,
)
from boonbane.solving.merging.syntax_trees import (
    assign,
    inner_scopes,
    load,
    mentions_in,
    names_in,
    own_nodes,
    rewritten,
)


class _Filling(NamedTuple):
    """A statement that starts a list or adds to it."""

    name: str
    items: Sequence[ast.expr]
    is_start: bool


def with_lists_summarised(
    body: list[ast.stmt], facts: FunctionFacts, lowering: Lowering
) -> list[ast.stmt]:
    """The body must have been lowered, which also turns a comprehension that draws into appends."""
    nodes = own_nodes(*body)
    fillings = {node: found for node in nodes if (found := _filling(node))}
    if not fillings:
        return body
    reader = ListReadings(facts)
    readings = reader.within(body)
    lists = _only_so_used(body, fillings, readings) - facts.cells - facts.globals - facts.watched
    # A loop over another list can be taken in any order only while it plainly appends.
    loops = [it for it in nodes if isinstance(it, ast.For) and not reader.counted_by(it)]
    copying = [it.iter for it in loops if _is_over_a_list(it, facts)]
    filled = commuting_loops(body, facts, PlainExpressions(facts)) if copying else {}
    copies = {name for items in copying for name in filled.get(items, ())}
    lists -= {it.name for it in readings if it.summary not in (LENGTH, TRUTH)} & copies
    summaries: dict[str, dict[Summary, str]] = {name: {} for name in lists}
    replacements: dict[ast.AST, ast.expr] = {}
    for name, summary, replaced, instead in readings:
        if name in lists:
            if summary not in summaries[name]:
                label = f"the {summary.label} of {lowering.labels.get(name, name)}"
                summaries[name][summary] = lowering.new_variable(label)
            replacements[replaced] = instead(summaries[name][summary])

    def summarised(node: ast.AST) -> ast.AST | list[ast.stmt] | None:
        if node not in fillings or fillings[node].name not in lists:
            return replacements.get(node)
        name, items, is_start = fillings[node]
        held = {lowering.new_variable(f"an item of {name}"): item for item in items}
        made: list[ast.stmt] = [assign(it, rewritten(held[it], summarised)) for it in held]
        for summary, variable in summaries[name].items():
            made += [assign(variable, summary.empty)] * is_start
            made += [summary.adding(variable, load(item)) for item in held]
        return [ast.copy_location(each, node) for each in made or [ast.Pass()]]

    return rewritten(ast.Module(body, []), summarised).body


def _only_so_used(
    body: list[ast.stmt], fillings: dict[ast.AST, _Filling], readings: list[ListReading]
) -> set[str]:
    """The lists that are surely started before any other use, and have no uses but these."""
    nodes = own_nodes(*body)
    known = Counter(use.name for uses in (fillings.values(), readings) for use in uses)
    mentions, found = mentions_in(*body), set()
    suites = [part for node in nodes for _, part in ast.iter_fields(node) if isinstance(part, list)]
    for suite in body, *suites:
        for at, statement in enumerate(suite):
            if statement in fillings and fillings[statement].is_start:
                name = fillings[statement].name
                if 1 + mentions_in(*suite[at + 1 :])[name] == mentions[name] == known[name]:
                    found.add(name)
    replaced = {part for it in readings for part in ast.iter_child_nodes(it.replaced)}
    return found - names_in(*inner_scopes(nodes) - replaced)


def _is_over_a_list(loop: ast.For, facts: FunctionFacts) -> bool:
    calls = [node.func for node in ast.walk(loop.iter) if isinstance(node, ast.Call)]
    is_range = any(facts.value_of(function) is range for function in calls)
    is_unrolled = type(loop.body[0]) is BlockStart
    return not (is_range or is_unrolled) and not facts.variables.isdisjoint(names_in(loop.iter))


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
