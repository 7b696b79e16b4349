"""Keeps only as much of a growing text as is read, as of the coin flips in Penney's game.

After each addition the text gives way to another, of which every reading says the same.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, cast

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.syntax_trees import (
    addition,
    assign,
    call,
    depth_from_the_end,
    inner_scopes,
    load,
    names_in,
    own_nodes,
    rewritten,
    runtime,
)
from boonbane.solving.states.layouts import Value

_FILLER, _TERM = "\0", "$:term"


class _Reading(NamedTuple):
    """The `text` is read for its length, at an `end`, or for what is `sought` anywhere in it."""

    text: ast.Name
    reads_length: bool = False
    end: ast.expr | None = None
    sought: ast.expr | None = None


def with_texts_shortened(facts: FunctionFacts) -> list[ast.stmt] | None:
    """None if there are none."""
    nodes = own_nodes(*facts.body)
    readings: dict[str, list[_Reading]] = defaultdict(list)
    for reading in (it for node in nodes for it in _readings(node, facts)):
        readings[reading.text.id].append(reading)
    sums = {node: added for node in nodes if (added := addition(node))}
    known: set[ast.AST] = {it.text for each in readings.values() for it in each}
    known |= {it.value.left for it in sums if isinstance(it, ast.Assign)}  # type: ignore[attr-defined]
    loads = [it for it in nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Load)]
    texts = {it.name for it in sums.values()} & {*readings} & {*_set_to_text(nodes)}
    texts -= {it.id for it in loads if it not in known} | names_in(*inner_scopes(nodes))
    texts -= {it.target.id for it in nodes if isinstance(it, ast.NamedExpr)}
    texts = {*filter(facts.is_private, texts)}

    def shortened(node: ast.AST) -> list[ast.stmt] | None:
        if node not in sums or sums[node].name not in texts:
            return None
        name, _, term = sums[node]
        _, lengths, *parts = zip(*readings[name], strict=True)
        ends, sought = [ast.Tuple([*filter(None, part)], ast.Load()) for part in parts]
        short = call(runtime("short_text"), load(name), ast.Constant(any(lengths)), ends, sought)
        checked = call(runtime("text_term"), load(_TERM))
        added = rewritten(cast("ast.stmt", node), lambda it: checked if it is term else None)
        made = assign(_TERM, term), added, assign(name, short)
        return [ast.copy_location(each, node) for each in made]

    return rewritten(ast.Module(facts.body, []), shortened).body if texts else None


def _set_to_text(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Assign([target], ast.Constant(str())) | ast.AnnAssign(
                target, _, ast.Constant(str())
            ):
                yield from names_in(target)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                pairs = zip(targets, values, strict=False)
                yield from _set_to_text([ast.Assign([it], to, lineno=0) for it, to in pairs])


def _readings(node: ast.AST, facts: FunctionFacts) -> Iterator[_Reading]:
    match node:
        case ast.Call(function, [ast.Name() as text], []) if facts.value_of(function) is len:
            yield _Reading(text, reads_length=True)
        case ast.Call(ast.Attribute(ast.Name() as text, "endswith"), [end], []):
            if _is_fixed(end, facts):
                yield _Reading(text, end=end)
        case ast.Subscript(ast.Name() as text, place, ast.Load()):
            if depth := depth_from_the_end(place):
                yield _Reading(text, end=ast.Constant(depth))
        case ast.Compare(sought, [ast.In() | ast.NotIn()], [ast.Name() as text]):
            if _is_fixed(sought, facts):
                yield _Reading(text, sought=sought)


def _is_fixed(node: ast.expr, facts: FunctionFacts) -> bool:
    """Whether it is the same object throughout a call."""
    match node:
        case ast.Tuple(parts):
            return all(_is_fixed(part, facts) for part in parts)
        case ast.Name(name):
            return name in facts.constants or type(facts.value_of(node)) in (str, tuple)
    return isinstance(node, ast.Constant)


def short_text(
    text: Value, reads_length: bool, ends: tuple[Value, ...], sought: tuple[Value, ...]
) -> object:
    """One that ends as it does, and holds the same of what is `sought`.

    Each of the `ends` is a number of letters, a text or a tuple of texts.
    """
    ends = tuple([it for end in ends for it in (end if type(end) is tuple else [end])])
    if {*map(type, (text, *sought))} != {str} or not {*map(type, ends)} <= {str, int}:
        return text
    if any(_FILLER in each for each in sought):
        return text
    depth = max([1, *(it if type(it) is int else len(it) for it in (*ends, *sought))])
    short = _FILLER.join([*(each for each in sought if each in text), text[-depth:]])
    if len(short) > len(text):
        return text
    return short.rjust(len(text), _FILLER) if reads_length else short
