"""Takes the count of turns out of notes that no one reads, so that it can be counted apart.

Those are the items of an unread log, and what is done only `if verbose` when that is false.
"""

import ast
import itertools
from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.liveness import Uses
from boonbane.solving.merging.orders import Orders
from boonbane.solving.merging.syntax_trees import (
    addition,
    mentions_in,
    name_bound_by,
    own_nodes,
    rewritten,
)
from boonbane.solving.states.source import Definition


@lru_cache(maxsize=256)
def switches_in(definition: Definition) -> frozenset[str]:
    """The names that some `if` tests before it only makes calls."""
    return frozenset(filter(None, map(_switch_of, ast.walk(definition))))


def _switch_of(node: ast.AST) -> str | None:
    match node:
        case ast.If(ast.Name(name), body, []) if all(type(it) is ast.Expr for it in body):
            return None if any(map(name_bound_by, ast.walk(node))) else name
    return None


def without_idle_notes(facts: FunctionFacts, given_false: Collection[str]) -> list[ast.stmt] | None:
    """For a call in which those parameters are false. None if there are none."""
    idle: dict[ast.AST, ast.AST] = {}
    for node in own_nodes(*facts.body):
        if isinstance(node, ast.If) and (name := _switch_of(node)):
            is_off = facts.is_read_only and facts.value_of(node.test) is False
            if is_off or (name in given_false and name in facts.constants):
                idle[node] = ast.copy_location(ast.Pass(), node)
    return rewritten(ast.Module(facts.body, []), idle.get).body if idle else None


def with_counts_left_out_of_logs(facts: FunctionFacts) -> list[ast.stmt] | None:
    """None if there are none."""
    notes = [*_unread_notes(facts)]
    counts = _counts(facts) if notes else ()
    zeros: dict[ast.AST, ast.AST] = {
        it: ast.Constant(0) for note in notes for it in _shown(note) if it.id in counts
    }
    return rewritten(ast.Module(facts.body, []), zeros.get).body if zeros else None


def _unread_notes(facts: FunctionFacts) -> Iterator[ast.expr]:
    """The items of each list that is only started and added to."""
    notes: dict[str, list[ast.expr]] = {}
    starts: Counter[str] = Counter()
    for node in own_nodes(*facts.body):
        match node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [note], [])):
                notes.setdefault(name, []).append(note)
            case ast.Assign([ast.Name(name)], ast.List()) | ast.AnnAssign(
                ast.Name(name), _, ast.List()
            ):
                starts[name] += 1
    for name, own in notes.items():
        if facts.is_private(name) and mentions_in(*facts.body)[name] == starts[name] + len(own):
            yield from own


def _shown(note: ast.expr) -> Iterator[ast.Name]:
    """The variables that it only holds or spells out, which it could do with any whole number."""
    match note:
        case ast.Name():
            yield note
        case ast.FormattedValue(value):
            yield from _shown(value) if isinstance(value, ast.Name) else ()
        case ast.JoinedStr(parts) | ast.Tuple(parts) | ast.List(parts) | ast.Dict(_, parts):
            for part in parts:
                yield from _shown(part)


def _counts(facts: FunctionFacts) -> set[str]:
    """The variables that hold a whole number wherever they are read."""
    whole: Counter[str | None] = Counter()
    nodes = own_nodes(*facts.body)
    for node in nodes:
        match node, addition(node):
            case ast.For(ast.Name(name), ast.Call(counting, [] | [_] | [_, _] as given, [])), _:
                is_count = facts.value_of(counting) is itertools.count and all(map(_is_int, given))
                whole[name] += is_count or facts.value_of(counting) is range
            case _, (name, _, term):
                whole[name] += _is_int(term)
            case ast.Assign(targets, value), _ if _is_int(value):
                whole.update(map(name_bound_by, targets))
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)), _:
                if ast.Starred not in map(type, (*targets, *values)):
                    pairs = zip(targets, values, strict=False)
                    whole.update(name_bound_by(target) for target, it in pairs if _is_int(it))
    bound = Counter(map(name_bound_by, nodes))
    unset = Uses(facts.body, Orders(facts, facts.body, None)).read
    return {it for it in whole if it and whole[it] == bound[it] and facts.is_private(it)} - unset


def _is_int(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) is int
