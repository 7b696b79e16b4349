"""Finds the variables that count the turns of a `while`, and that nothing within it reads.

The loop's states are then found once, and not again for each count: see `counted_turns.py`.
"""

import ast
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from boonbane.solving.merging.blocks import BlockSource, BlockStart, Goto
from boonbane.solving.merging.liveness import running_totals
from boonbane.solving.merging.lowering import has_draws
from boonbane.solving.merging.syntax_trees import (
    Addition,
    addition,
    changed,
    jumps_out,
    names_in,
    own_nodes,
)


class CountedLoop(NamedTuple):
    """A turn starts at `head`, and runs some of the blocks `within`, of which that is one."""

    head: BlockSource
    within: set[BlockSource]
    counters: tuple[str, ...]


def with_exits_set_apart(
    body: Sequence[ast.stmt], counters: Collection[str] | None = None
) -> list[ast.stmt]:
    """Start a block where a loop is sure to be left and its count is read, as by `return turns`.

    `counters` are those of the outermost loop, and are None outside any.
    """
    suite: list[ast.stmt] = []
    for node in body:
        own = counters
        if isinstance(node, ast.For | ast.While) and own is None:
            own = _added_each_turn(node.body) if isinstance(node, ast.While) else ()
        if isinstance(node, ast.If) or (isinstance(node, ast.For | ast.While) and has_draws(node)):
            parts = [with_exits_set_apart(part, own) for part in (node.body, node.orelse)]
            suite.append(changed(node, body=parts[0], orelse=parts[1]))
        else:
            suite.append(node)
    if counters and _leaves(body) and not names_in(*body).isdisjoint(counters):
        suite.insert(0, ast.copy_location(BlockStart(), body[0]))
    return suite


def _leaves(body: Sequence[ast.stmt]) -> bool:
    return any(isinstance(last, ast.Return | ast.Break | ast.Raise) for last in body[-1:])


def _is_fixed(added: Addition) -> bool:
    return isinstance(added.term, ast.Constant) and type(added.term.value) is int


def _added_each_turn(body: Sequence[ast.stmt]) -> set[str]:
    """The variables that get a fixed number on every way through that does not leave the loop."""
    found = set()
    for node in body:
        if (added := addition(node)) and _is_fixed(added):
            found.add(added.name)
        elif isinstance(node, ast.If):
            stay = [it for it in (node.body, node.orelse) if not _leaves(it)]
            found |= set.intersection(*map(_added_each_turn, stay)) if stay else set()
        if ast.Continue in jumps_out(node):
            break
    return found


def counted_loops(blocks: Sequence[BlockSource], shared: Collection[str]) -> Iterator[CountedLoop]:
    """Those that no other loop is around. Other code can see the variables that are `shared`."""
    for head in blocks:
        if isinstance(head.loop, ast.While) and head.is_outermost:
            names = _added_each_turn(head.loop.body).difference(shared)
            within = _on_cycles_through(head, blocks) if names else set()
            statements = [statement for block in within for statement in block.body]
            additions = filter(None, map(addition, own_nodes(*statements)))
            # Any other term might be rounded, or have code of its own that sees the count.
            names -= {it.name for it in additions if not _is_fixed(it)}
            if counters := names & running_totals(*statements):
                yield CountedLoop(head, within, tuple(sorted(counters)))


def _on_cycles_through(head: BlockSource, blocks: Sequence[BlockSource]) -> set[BlockSource]:
    jumps = {
        (block, it.target) for block in blocks for it in own_nodes(*block.body) if type(it) is Goto
    }
    return _reached(head, jumps) & _reached(head, {(to, block) for block, to in jumps})


def _reached(start: BlockSource, jumps: set[tuple[BlockSource, BlockSource]]) -> set[BlockSource]:
    found: set[BlockSource] = set()
    while new := {to for block, to in jumps if block is start or block in found} - found:
        found |= new
    return found
