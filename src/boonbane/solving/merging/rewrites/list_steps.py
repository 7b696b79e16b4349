"""Finds the statements that make a list from some items, and treat each item by itself.

Run on the items a few at a time, they make the same list in pieces.
"""

import ast
from collections.abc import Sequence
from typing import NamedTuple, cast

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.liveness import Uses, growing_lists
from boonbane.solving.merging.orders import Orders
from boonbane.solving.merging.syntax_trees import (
    assign,
    changed,
    jumps_out,
    load,
    mentions_in,
    names_in,
    own_nodes,
    own_scope,
    rewritten,
)

ITEMS = "$:items"
_LIST_OF_ITEMS = ast.List([ast.Starred(load(ITEMS), ast.Load())], ast.Load())


class ListStep(NamedTuple):
    """So many statements make the list `name` from the `source`, as `body` does from `ITEMS`.

    If it `is_in_place`, the source is that list itself.
    """

    name: str
    source: ast.expr
    body: list[ast.stmt]
    length: int = 1
    reads_items: bool = True
    is_in_place: bool = False


class ListSteps:
    def __init__(self, facts: FunctionFacts) -> None:
        self._facts = facts

    def at_start_of(self, statements: Sequence[ast.stmt]) -> ListStep | None:
        match [*map(_without_annotation, statements[:2])]:
            case [ast.Assign([ast.Name(name)], ast.List([])) as start, ast.For() as loop]:
                is_step = name in growing_lists(loop) and self._has_separate_turns(loop)
                if is_step and not _adds_many(name, loop):
                    return self._over(name, [start, loop], loop)
            case [ast.Assign([ast.Name(name)], ast.ListComp() as made) as node, *_]:
                return self._over(name, [node], ast.comprehension(load(ITEMS), made, [], 0))
            case [ast.Assign([ast.Name(name)], ast.Call(function, [items], [])) as node, *_]:
                if self._facts.value_of(function) is list and type(items) is not ast.Starred:
                    return self._over(name, [node], ast.comprehension(load(ITEMS), items, [], 0))
            case [ast.Assign([ast.Name(name)], ast.Name() as items), *_]:
                return ListStep(name, items, [assign(name, load(ITEMS))], is_in_place=True)
            case [ast.For() as loop, *_]:
                return self._in_place(loop)
        return None

    def _over(
        self, name: str, statements: list[ast.stmt], loop: ast.For | ast.comprehension
    ) -> ListStep | None:
        while isinstance(loop.iter, ast.GeneratorExp | ast.ListComp):
            # A turn would add many dice, as `_adds_many` says of a loop.
            if any(map(self._facts.draws, own_scope(loop.iter))) and loop.iter.generators[1:]:
                return None
            loop = loop.iter.generators[0]
        body = rewritten(ast.Module(statements, []), {loop.iter: load(ITEMS)}.get).body  # type: ignore[arg-type]
        target = getattr(loop.target, "id", ITEMS)
        reads_items = target == ITEMS or not self._facts.is_unused(target)
        return ListStep(name, loop.iter, body, len(statements), reads_items)

    def _has_separate_turns(self, loop: ast.For) -> bool:
        """Whether every turn is taken, and none reads a variable that an earlier one has set."""
        uses = Uses([changed(loop, iter=load(ITEMS))], Orders(self._facts, [loop], None))
        is_whole = not (loop.orelse or jumps_out(*loop.body) - {ast.Continue})
        return is_whole and uses.written.isdisjoint(uses.read)

    def _in_place(self, loop: ast.For) -> ListStep | None:
        """For a loop that looks at no item of its list but the one whose turn it is."""
        value_of = self._facts.value_of
        match loop:
            case ast.For(
                ast.Tuple([ast.Name(place), _]), ast.Call(counting, [ast.Name(name) as items], [])
            ) if value_of(counting) is enumerate:
                pass
            case ast.For(
                ast.Name(place),
                ast.Call(counting, [ast.Call(length, [ast.Name(name) as items], [])], []),
            ) if value_of(counting) is range and value_of(length) is len:
                pass
            case _:
                return None
        own = sum(_is_item(node, name, place) for node in own_nodes(*loop.body))
        mentions = mentions_in(loop)
        if not (mentions[name] == mentions[place] == own + 1 and self._has_separate_turns(loop)):
            return None
        return ListStep(name, items, [assign(name, _LIST_OF_ITEMS), loop], is_in_place=True)


def _adds_many(name: str, loop: ast.For) -> bool:
    """Whether a turn may add many dice, whose every order would then be listed."""
    inner = [it for it in own_nodes(*loop.body) if isinstance(it, ast.For | ast.While)]
    return name in names_in(*inner)


def _is_item(node: ast.AST, name: str, place: str) -> bool:
    match node:
        case ast.Subscript(ast.Name(owner), ast.Name(at), ast.Load() | ast.Store()):
            return (owner, at) == (name, place)
    return False


def _without_annotation(node: ast.stmt) -> ast.stmt:
    if isinstance(node, ast.AnnAssign) and node.value:
        return cast("ast.stmt", ast.copy_location(ast.Assign([node.target], node.value), node))
    return node
