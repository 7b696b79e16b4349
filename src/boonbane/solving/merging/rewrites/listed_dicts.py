"""Makes a list of a dict that gets one value for each of some names, and is read only for those.

Six scores that are kept by ability, and then only added up, so cost what a list of them would.
"""

import ast
from collections.abc import Iterator, Sequence
from itertools import pairwise

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.syntax_trees import (
    load,
    mentions_in,
    method_call,
    name_bound_by,
    own_nodes,
    rewritten,
)

# A dict's name, and what takes the place of each node that starts it or puts a value in it.
_Filling = tuple[str, dict[ast.AST, ast.AST]]


def with_dicts_as_lists(facts: FunctionFacts) -> list[ast.stmt] | None:
    """None if there are none."""
    nodes = own_nodes(*facts.body)
    suites = [
        facts.body,
        *(it.body for it in nodes if isinstance(it, ast.If | ast.For | ast.While)),
    ]
    replacements: dict[ast.AST, ast.AST] = {}
    for name, filling in (it for suite in suites for it in _fillings(suite, facts)):
        views = {it: load(name) for it in _gone_through(nodes, facts) if _is_values(it, name)}
        if facts.is_private(name) and mentions_in(*facts.body)[name] == len(filling) + len(views):
            replacements |= filling | views

    def listed(node: ast.AST) -> ast.AST | None:
        # What is put in the dict may itself read another one.
        return rewritten(replacements[node], listed) if node in replacements else None

    return rewritten(ast.Module(facts.body, []), listed).body if replacements else None


def _fillings(suite: Sequence[ast.stmt], facts: FunctionFacts) -> Iterator[_Filling]:
    for start, loop in pairwise([*suite, None]):
        match start, loop:
            case ast.Assign(
                [ast.Name(name)], ast.DictComp(ast.Name(key), value, [each]) as made
            ), _:
                if name_bound_by(each.target) == key and _is_distinct(each.iter, facts):
                    yield name, {made: ast.copy_location(ast.ListComp(value, [each]), made)}
            case ast.Assign([ast.Name(name)], ast.Dict([]) as made), ast.For(ast.Name(key), keys):
                if _is_distinct(keys, facts) and (added := _appended(name, key, loop, facts)):
                    yield name, {made: ast.List([], ast.Load()), **added}


def _appended(name: str, key: str, loop: ast.For, facts: FunctionFacts) -> dict[ast.AST, ast.AST]:
    """For the one statement of each turn that sets the loop's key, if nothing else there could."""
    nodes = own_nodes(*loop.body)
    is_used_once = sum(getattr(it, "id", None) == name for it in nodes) == 1
    if not is_used_once or key in {*map(name_bound_by, nodes), *facts.cells, *facts.globals}:
        return {}
    for node in loop.body:
        match node:
            case ast.Assign([ast.Subscript(ast.Name(owner), ast.Name(place))], value):
                if (owner, place) == (name, key):
                    return {node: ast.copy_location(method_call(name, "append", value), node)}
    return {}


def _is_distinct(keys: ast.expr, facts: FunctionFacts) -> bool:
    if isinstance(keys, ast.Call) and facts.value_of(keys.func) is range:
        return True
    listed = facts.value_of(keys)
    if isinstance(keys, ast.List | ast.Tuple):
        listed = [it.value if isinstance(it, ast.Constant) else None for it in keys.elts]
    if type(listed) is not list and type(listed) is not tuple:
        return False
    return {*map(type, listed)} <= {str, int} and len({*listed}) == len(listed)


def _gone_through(nodes: Sequence[ast.AST], facts: FunctionFacts) -> Iterator[ast.expr]:
    """The expressions of which only the items are taken."""
    for node in nodes:
        match node:
            case ast.For(_, items) | ast.comprehension(_, items):
                yield items
            case ast.Call(function, [items]) if facts.is_consumer(function):
                yield items


def _is_values(node: ast.expr, name: str) -> bool:
    match node:
        case ast.Call(ast.Attribute(ast.Name(owner), "values"), [], []):
            return owner == name
    return False
