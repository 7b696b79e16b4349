"""What a rule's source does with the lists and totals that it keeps in objects or hands on.

Each goes by its label: the name of a variable or an attribute, or its key in a dict. Labels can
mislead, so this is only a forecast, which the stand-ins check as the rule runs.
"""

import ast
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import FunctionType
from typing import TypeAlias

from boonbane.solving.merging.syntax_trees import depth_from_the_end, name_bound_by
from boonbane.solving.states.layouts import Value
from boonbane.solving.states.source import definition_of, visible_value

# A file, and a span of it as `co_positions` gives one.
Place: TypeAlias = tuple[str, int | None, int | None, int | None, int | None]
# `sum`, `max` or `min`.
Reducer: TypeAlias = Callable[[Iterable[Value]], Value]


@dataclass
class Uses:
    """Of the values with these `labels`. A list's length is read as far as `longest`.

    So many `last` items are read, and `reducers` has each call that takes all the items.
    """

    labels: set[str]
    grows: bool = False
    is_read_whole: bool = False
    longest: float = 0
    last: int = 0
    reducers: dict[Place, Reducer] = field(default_factory=dict)


def summarised_labels(functions: Iterable[FunctionType]) -> list[Uses]:
    """Those of the values that are added to, and of which no more than a summary is ever read."""
    sources = {it: source for it in functions if (source := definition_of(it))}
    mentions = [
        (function, label, node, parent)
        for function, definition in sources.items()
        for parent in ast.walk(definition)
        for node in ast.iter_child_nodes(parent)
        if (label := label_of(node))
    ]
    parameters = _parameters(sources.values())
    others = {node: _other_labels(node, parent, parameters) for _, _, node, parent in mentions}
    groups: dict[str, set[str]] = {label: {label} for _, label, _, _ in mentions}
    for _, label, node, _ in mentions:
        if others[node]:
            joined = groups[label].union(*(groups.get(it, {it}) for it in others[node]))
            groups |= dict.fromkeys(joined, joined)
    uses = {min(group): Uses(group) for group in groups.values()}
    nodes = [node for definition in sources.values() for node in ast.walk(definition)]
    bound = {node.arg if isinstance(node, ast.arg) else name_bound_by(node) for node in nodes}
    for function, label, node, parent in mentions:
        if not others[node]:
            _note(uses[min(groups[label])], node, parent, function, bound)
    return [it for it in uses.values() if it.grows and not it.is_read_whole]


def label_of(node: ast.AST) -> str | None:
    match node:
        case ast.Name(label) | ast.Attribute(_, label) | ast.Subscript(_, ast.Constant(str(label))):
            return label
    return None


def _parameters(definitions: Iterable[ast.AST]) -> dict[str | None, list[list[str]]]:
    """Those of each function that has a given name, less a method's `self`."""
    found: dict[str | None, list[list[str]]] = defaultdict(list)
    for node in (node for definition in definitions for node in ast.walk(definition)):
        if isinstance(node, ast.FunctionDef):
            names = [it.arg for it in (*node.args.posonlyargs, *node.args.args)]
            found[node.name].append([name for name in names if name != "self"])
    return found


def _other_labels(
    node: ast.AST, parent: ast.AST, parameters: Mapping[str | None, Sequence[Sequence[str]]]
) -> list[str]:
    """Those that the value gets here, if all that is done with it is to hand it on."""
    match parent:
        case ast.Assign([target], value) | ast.AnnAssign(target, _, value) if value is node:
            return [*filter(None, [label_of(target)])]
        case ast.keyword(str(name)):
            return [name]
        case ast.Call(function, given) if node in given:
            at = given.index(node)
            return [it[at] for it in parameters.get(label_of(function), ()) if at < len(it)]
    return []


def _note(
    uses: Uses, node: Value, parent: ast.AST, function: FunctionType, bound: set[str | None]
) -> None:
    """`bound` has the names that the rule sets somewhere, and that may hide a built-in function."""
    called = None
    match parent:
        case ast.Call(ast.Name(name), [only], [] | [ast.keyword("default")]) if only is node:
            called = None if name in bound else visible_value(function, name)
    match parent:
        case ast.Attribute(_, "append" | "extend"):
            uses.grows = True
        case ast.AugAssign(target, ast.Add() | ast.Sub(), term) if target is node:
            uses.grows |= isinstance(term, ast.List) or not isinstance(node, ast.Name)
        case ast.AugAssign():
            uses.is_read_whole = True
        case _ if not isinstance(node.ctx, ast.Load) or label_of(parent) == "clear":
            pass
        case ast.Call() if called is len:
            uses.longest = math.inf
        case ast.Call() if called is sum or called is max or called is min:
            span = parent.lineno, parent.end_lineno, parent.col_offset, parent.end_col_offset
            uses.reducers[function.__code__.co_filename, *span] = called
        case ast.If(test) | ast.While(test) | ast.IfExp(test) if test is node:
            uses.longest = max(uses.longest, 1)
        case ast.UnaryOp(ast.Not()) | ast.BoolOp():
            uses.longest = max(uses.longest, 1)
        case ast.Subscript(_, place, ast.Load()) if depth := depth_from_the_end(place):
            uses.last = max(uses.last, depth)
        case _:
            uses.is_read_whole = True
