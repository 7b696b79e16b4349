"""Keeps only the length of a comprehension's list, where nothing else is read of it.

`hits = [face for face in rolls if face >= 3]` is then a count, which `rolls` can be summarised for.
"""

import ast

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.rewrites.list_readings import LENGTH, TRUTH, ListReadings
from boonbane.solving.merging.syntax_trees import call, changed, load, own_nodes, rewritten


def with_lists_as_ranges(facts: FunctionFacts) -> list[ast.stmt] | None:
    """None if there are none."""
    if facts.value_of(load("len")) is not len or facts.value_of(load("range")) is not range:
        return None
    readings = ListReadings(facts)
    ranges: dict[ast.AST, ast.AST] = {}
    for node in own_nodes(*facts.body):
        match node:
            case ast.Assign([ast.Name(name)], ast.ListComp() as made):
                summaries = readings.all_of(name)
                if summaries and all(it is LENGTH or it is TRUTH for it in summaries):
                    ranges[node] = changed(node, value=call(load("range"), call(load("len"), made)))
    return rewritten(ast.Module(facts.body, []), ranges.get).body if ranges else None
