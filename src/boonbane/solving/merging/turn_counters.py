"""Finds the variables that count the turns of a `while`, and that nothing in it reads but a cap.

The loop's states are then found once, and not again for each count: see `counted_turns.py`.
"""

import ast
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from boonbane.solving.merging.blocks import BlockSource, Goto
from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.liveness import running_totals
from boonbane.solving.merging.lowering import BlockStart, has_draws
from boonbane.solving.merging.syntax_trees import (
    COMPREHENSIONS,
    FUNCTIONS,
    Addition,
    addition,
    changed,
    jumps_out,
    leaves_its_loop,
    name_bound_by,
    names_in,
    own_nodes,
    rewritten,
)

_ORDERINGS = ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq


class Cap(NamedTuple):
    """The `counter` gains `step` once a turn. Its `limit` is a number or a steady variable."""

    counter: str
    step: int
    limit: int | str


class CountedLoop(NamedTuple):
    """A turn starts at `head`, and runs some of the blocks `within`, of which that is one.

    Nothing there reads the `counters`. Other counters are read only by their `caps`.
    """

    head: BlockSource
    within: set[BlockSource]
    counters: tuple[str, ...]
    caps: tuple[Cap, ...]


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
    if counters and leaves_its_loop(body) and not names_in(*body).isdisjoint(counters):
        suite.insert(0, ast.copy_location(BlockStart(), body[0]))
    return suite


def _is_fixed(added: Addition) -> bool:
    return isinstance(added.term, ast.Constant) and type(added.term.value) is int


def _added_each_turn(body: Sequence[ast.stmt]) -> set[str]:
    """The variables that get a fixed number on every way through that does not leave the loop."""
    found = set()
    for node in body:
        if (added := addition(node)) and _is_fixed(added):
            found.add(added.name)
        elif isinstance(node, ast.If):
            stay = [it for it in (node.body, node.orelse) if not leaves_its_loop(it)]
            found |= set.intersection(*map(_added_each_turn, stay)) if stay else set()
        if ast.Continue in jumps_out(node):
            break
    return found


def counted_loops(
    blocks: Sequence[BlockSource], shared: Collection[str], facts: FunctionFacts
) -> Iterator[CountedLoop]:
    """Those that no other loop is around. Other code can see the variables that are `shared`."""
    for head in blocks:
        if isinstance(head.loop, ast.While) and head.is_outermost:
            names = _added_each_turn(head.loop.body).difference(shared)
            within = _on_cycles_through(head, blocks) if names else set()
            statements = [statement for block in within for statement in block.body]
            additions = filter(None, map(addition, own_nodes(*statements)))
            # Any other term might be rounded, or have code of its own that sees the count.
            names -= {it.name for it in additions if not _is_fixed(it)}
            counters = names & running_totals(*statements)
            caps = _caps(names - counters, head.loop, statements, facts)
            if counters or caps:
                yield CountedLoop(head, within, tuple(sorted(counters)), caps)


def _caps(
    names: set[str], loop: ast.While, statements: list[ast.stmt], facts: FunctionFacts
) -> tuple[Cap, ...]:
    """Those of these counters, where nothing else in the statements of the loop reads them."""
    bindings = Counter(map(name_bound_by, own_nodes(*statements)))
    steps = {
        it.name: ast.literal_eval(it.term) * (-1 if type(it.sign) is ast.Sub else 1)
        for it in map(addition, loop.body)
        if it and it.name in names and bindings[it.name] == 1 and _is_fixed(it)
    }

    def limit(node: ast.expr) -> int | str | None:
        if isinstance(node, ast.Name) and node.id in facts.variables:
            return None if bindings[node.id] else node.id
        value = node.value if isinstance(node, ast.Constant) else facts.value_of(node)
        return value if type(value) is int else None

    caps: list[Cap] = []

    def without_caps(node: ast.AST) -> ast.AST | None:
        match node:
            case ast.Compare(left, [sign], [right]) if isinstance(sign, _ORDERINGS):
                for own, other in (left, right), (right, left):
                    name = getattr(own, "id", "")
                    if steps.get(name) and (found := limit(other)) is not None:
                        caps.append(Cap(name, steps[name], found))
                        return other
        return node if isinstance(node, (*FUNCTIONS, *COMPREHENSIONS)) else None

    rest = rewritten(ast.Module(statements, []), without_caps) if steps else None
    unread = running_totals(rest) if rest else set()
    return tuple([cap for cap in caps if cap.counter in unread])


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
