"""A function as compiled blocks, each a function from its variables to the next block's.

A state is a tuple: a block, a context, and then a slot for each variable that is live there.
"""

import ast
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from operator import itemgetter
from types import CellType, CodeType, FunctionType
from typing import NamedTuple, TypeAlias, cast

from boonbane.rules.loop_variables import CALLERS, has_loop
from boonbane.solving.merging.blocks import BlockSource, Goto, Splitting
from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.liveness import (
    Uses,
    growing_lists,
    live_variables,
    order_of,
    running_totals,
)
from boonbane.solving.merging.lowering import DrawStatement, Lowering
from boonbane.solving.merging.order_flow import OrderFlow, makes_a_list
from boonbane.solving.merging.orders import Orders
from boonbane.solving.merging.rewrites.summarised_lists import with_lists_summarised
from boonbane.solving.merging.rewrites.unread_totals import with_unread_totals_forgotten
from boonbane.solving.merging.syntax_trees import (
    RESULT,
    RUNTIME,
    call,
    changed,
    function_definition,
    jumps_out,
    load,
    names_in,
    rewritten,
    runtime,
)
from boonbane.solving.merging.turn_counters import Cap, counted_loops, with_exits_set_apart
from boonbane.solving.states.layouts import Unset, Value
from boonbane.solving.states.source import Definition, code_of

State: TypeAlias = tuple[Value, ...]
Variables: TypeAlias = dict[str, Value]

# The mutable objects that the call was given, which its caller must see changed, and the block and
# variables to go back to, where a recursive call is followed in place.
ORIGINALS, RETURN_TO = "$originals", "$return"
FIRST_SLOT = 2


class Repeat(NamedTuple):
    """A `for` whose turns may not depend on each other. Each field holds places in its state."""

    cursor: int
    totals: tuple[int, ...]
    lists: tuple[int, ...]
    unmentioned: tuple[int, ...]


class Exit(NamedTuple):
    """A way out of a block, which gives the values of `outputs`."""

    target: "Block"
    outputs: tuple[str, ...]


class Block:
    """`run(runtime, *inputs)` gives the number of its exit, and then that exit's outputs.

    `totals` are the inputs that it only adds to, so what it adds does not depend on them.
    `unordered` are the live containers whose order no later code looks at. If it
    `sorts_tuples`, one of those that it gives may be a tuple that has grown. If it `only_widens`,
    no two of its states lead to the same one, so there is nothing to merge until the block after.
    The head of a counted loop has its `counters`, its `caps` and the blocks of a `turn`. It
    `is_boundary`, as is each block that leaves that loop, so no step passes through.
    """

    run: Callable[..., tuple[Value, ...]]

    def __init__(self, program: "Program", source: BlockSource, live: set[str]) -> None:
        self.program, self.line, self.draws = program, source.line, source.draws
        self.is_end = not source.body
        self.live = tuple(sorted(name for name in live if " " not in name))
        self.places = {name: place for place, name in enumerate(self.live, FIRST_SLOT)}
        self.unordered = {name for name in self.live if order_of(name) not in live}
        self.sorts_tuples = self.only_widens = self.is_boundary = False
        self.counters: tuple[str, ...] = ()
        self.caps: tuple[Cap, ...] = ()
        self.turn: Collection[Block] = ()
        self.inputs: tuple[str, ...] = ()
        self.exits: list[Exit] = []
        self.repeat: Repeat | None = None
        self.set_totals(())

    def set_totals(self, totals: Collection[str]) -> None:
        self.totals = tuple(self.places[name] for name in totals)
        self.input_places = places = [self.places[name] for name in self.inputs]
        self.key = itemgetter(0, 1, *places)
        self.key_less_totals = itemgetter(0, 1, *(at for at in places if at not in self.totals))


class Program:
    """`labels` has the words for each variable that is not the user's own.

    It no longer `counts_turns` apart once a step has gone further than one of its blocks.
    """

    def __init__(
        self,
        facts: FunctionFacts,
        definition: Definition,
        *,
        for_policy: bool,
        for_strategy: bool,
        any_order: bool,
    ) -> None:
        """With `any_order`, the caller does not look at the order of the result."""
        self._facts, self._function = facts, facts.function
        code = facts.function.__code__
        self.name, self.file, self.has_loop = code.co_name, code.co_filename, has_loop(code)
        lowering = Lowering(facts)
        body = lowering.statements(self._with_plain_super(facts.body))
        if not for_strategy:  # A strategy shows the variables as they are.
            body = with_lists_summarised(body, facts, lowering)
            body = with_exits_set_apart(with_unread_totals_forgotten(body, facts))
        self._orders = (
            Orders(facts, body, None)
            if for_policy
            else OrderFlow().orders(facts, body, any_order=any_order)
        )
        split = Splitting(body)
        self.labels = lowering.labels | dict.fromkeys(split.cursors, "the turn of the loop")
        self._sources = lowering.sources
        self.labels[RESULT] = "the result"
        self._own = {*facts.variables, *self.labels, CALLERS}
        self._shown = ({CALLERS} | facts.watched) if for_policy else set()
        at_end = {split.end: {RESULT} if any_order else _with_orders({RESULT})}
        uses = {source: self._uses(source) for source in split.blocks}
        live = live_variables(uses, at_end)
        if cuts := [it for it in split.blocks if self._meets_after_draw(it, uses[it], live)]:
            for source in cuts:
                split.cut_after_draw(source)
            uses = {source: self._uses(source) for source in split.blocks}
            live = live_variables(uses, at_end)
        hidden = _with_orders({ORIGINALS, RETURN_TO})
        blocks = {source: Block(self, source, names | hidden) for source, names in live.items()}
        self.entry, self.end = blocks[split.blocks[0]], blocks[split.end]
        deleted = {name for use in uses.values() for name in use.deleted}
        self._may_be_unset = {*self.entry.live, *deleted} - {*facts.parameters, CALLERS} | deleted
        self._may_be_unset -= facts.cells
        bodies = [self._body(source, use, blocks) for source, use in uses.items()]
        self._compile(bodies, [blocks[source] for source in uses], definition)
        for source in split.blocks:
            blocks[source].repeat = self._repeat(source, blocks[source])
        self.counts_turns = False
        if not for_strategy:
            self._mark_counted_loops(split.blocks, blocks)
        ways_in = Counter(way.target for block in blocks.values() for way in block.exits)
        for source, use in uses.items():
            blocks[source].only_widens = self._only_widens(blocks[source], use, ways_in)

    def enter(self, function: FunctionType, variables: Variables) -> Variables:
        """The variables at the start of a call, from its arguments."""
        for name in self._facts.cells:
            variables[name] = CellType(variables[name]) if name in variables else CellType()
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        return variables | dict(cells)

    def label(self, name: str) -> str:
        """The words for a variable, with the user's own names in place of those made here."""
        words = re.sub(r"\$\d*:", "", self.labels.get(name, name))
        return re.sub(
            r"\$\d+", lambda it: self.label(it[0]) if it[0] in self.labels else "…", words
        )

    def _mark_counted_loops(
        self, sources: Sequence[BlockSource], blocks: Mapping[BlockSource, Block]
    ) -> None:
        facts = self._facts
        for loop in counted_loops(sources, facts.cells | facts.globals | self._shown, facts):
            head, self.counts_turns = blocks[loop.head], True
            head.counters, head.caps = loop.counters, loop.caps
            head.turn = {blocks[it] for it in loop.within}
            for block in head, *{way.target for it in head.turn for way in it.exits} - {*head.turn}:
                block.is_boundary = True

    def _with_plain_super(self, body: list[ast.stmt]) -> list[ast.stmt]:
        """A block's first argument is not `self`, which a bare `super()` would take."""

        def spell_out(node: ast.AST) -> ast.AST | None:
            match node:
                case ast.Call(ast.Name("super"), [], []):
                    return changed(node, args=[load("__class__"), load(self._facts.parameters[0])])
            return node if isinstance(node, ast.FunctionDef | ast.Lambda) else None

        if "__class__" not in self._facts.cells or not self._facts.parameters:
            return body
        return [rewritten(statement, spell_out) for statement in body]

    def _uses(self, source: BlockSource) -> Uses:
        uses = Uses(source.body, self._orders)
        cells = self._facts.cells & names_in(*source.body)
        uses.read = (uses.read | _with_orders(cells | self._shown)) & _with_orders(self._own)
        uses.written = uses.written & self._own - self._facts.cells
        # Setting a shared variable changes its cell, which the state must go on holding.
        unset = _with_orders(self._facts.cells) | _with_orders(uses.deleted)
        uses.jumps = [(jump, known - unset) for jump, known in uses.jumps]
        return uses

    def _meets_after_draw(
        self, source: BlockSource, uses: Uses, live: Mapping[BlockSource, set[str]]
    ) -> bool:
        """Whether paths meet straight after a draw, as in `sixes + throw.roll("x", f"{hits}d6")`.

        The rest then runs once for each `sixes` and total, whatever `hits` was. That gains nothing
        if other variables pass the block by, since all their values share its one table.
        """
        if not isinstance(source.body[0], DrawStatement):
            return False
        draw, *rest = source.body
        varying = {name for name in live[source] if " " not in name} - self._facts.constants
        later = names_in(*rest).union(*(live[jump.target] for jump, _ in uses.jumps))
        drawn_by = {
            it for name in names_in(draw) & varying for it in self._sources.get(name, [name])
        }
        forgotten = drawn_by & self._own - self._facts.constants - later
        read_later = varying & names_in(*rest) - running_totals(*rest)
        return bool(forgotten and read_later) and varying <= uses.read

    def _only_widens(self, block: Block, uses: Uses, ways_in: Mapping[Block, int]) -> bool:
        """Whether it forgets nothing, and is the only way into the draws that follow it."""
        known = {it for name in block.live for it in self._sources.get(name, [name])}
        varying = known & self._own - self._facts.constants
        return uses.written.isdisjoint(varying) and all(
            it.draws and ways_in[it] == 1 and not it.is_boundary and varying <= {*it.live}
            for it, _ in block.exits
        )

    def _body(
        self, source: BlockSource, uses: Uses, blocks: Mapping[BlockSource, Block]
    ) -> list[ast.stmt]:
        """The block's statements, with each jump as a return of what the next block needs."""
        block, cells = blocks[source], self._facts.cells
        # A variable that is set on some paths only must bring its old value along.
        inputs = uses.read.union(
            *({*blocks[jump.target].live} & uses.written - known for jump, known in uses.jumps)
        )
        block.inputs = tuple(name for name in block.live if name in inputs)
        plain = {*block.inputs} - cells - self._shown - self._may_be_unset
        totals = sorted(running_totals(*source.body) & plain)
        block.set_totals(totals)
        block.sorts_tuples = not uses.written.isdisjoint(self._orders.sequences.joined)
        held = {*block.inputs, *uses.written}

        def leave(node: ast.AST, caught: tuple[str, ...] = ()) -> ast.AST | None:
            if isinstance(node, ast.ExceptHandler) and node.name and node.name not in cells:
                # Python unsets the name on the way out, but only after the outputs are taken.
                within = partial(leave, caught=(*caught, node.name))
                return changed(node, body=rewritten(ast.Module(node.body, []), within).body)
            if isinstance(node, DrawStatement):
                return self._asking_for_any_order(node)
            if not isinstance(node, Goto):
                return node if isinstance(node, ast.expr | ast.FunctionDef) else None
            target = blocks[node.target]
            # Even a total that is dead goes out, to show that only whole numbers were added to it.
            dead = [name for name in totals if name not in target.live]
            way = Exit(target, (*(name for name in target.live if name in held), *dead))
            if way not in block.exits:
                block.exits.append(way)
            values = [runtime("unset") if it in caught else self._output(it) for it in way.outputs]
            number = ast.Constant(block.exits.index(way))
            return ast.Return(ast.Tuple([number, *values], ast.Load()))

        start: list[ast.stmt] = []
        if self._facts.globals:
            start.append(ast.Global(sorted(self._facts.globals)))
        if shared := sorted(cells.intersection(block.inputs)):
            start.append(ast.Nonlocal(shared))
        for name in self._may_be_unset.intersection(block.inputs):
            is_unset = ast.Compare(load(name), [ast.Is()], [runtime("unset")])
            start.append(ast.If(is_unset, [ast.Delete([ast.Name(name, ast.Del())])], []))
        return start + rewritten(ast.Module(source.body, []), leave).body

    def _asking_for_any_order(self, draw: DrawStatement) -> DrawStatement:
        """A helper that makes a list is told if its order does not matter here."""
        match draw:
            case ast.Assign(
                [ast.Name(name)], ast.IfExp(orelse=ast.Call(_, [helper, *given]) as made)
            ):
                if name in self._orders.unordered and makes_a_list(self._facts.value_of(helper)):
                    told = changed(made, args=[call(runtime("in_any_order"), helper), *given])
                    return changed(draw, value=changed(draw.value, orelse=told))
        return draw

    def _output(self, name: str) -> ast.expr:
        if name in self._may_be_unset:
            get = ast.Attribute(call(runtime("locals")), "get", ast.Load())
            return call(get, ast.Constant(name), runtime("unset"))
        return load(self._parameter(name))

    def _parameter(self, name: str) -> str:
        return f"$cell {name}" if name in self._facts.cells else name

    def _compile(
        self, bodies: list[list[ast.stmt]], blocks: list[Block], definition: Definition
    ) -> None:
        """All go within one outer function, whose parameters are the variables that are cells."""
        code = self._function.__code__
        functions = [
            function_definition(f"{number}", [RUNTIME, *map(self._parameter, block.inputs)], body)
            for number, (block, body) in enumerate(zip(blocks, bodies, strict=True))
        ]
        outer = function_definition(code.co_name, sorted(self._facts.cells), [*functions])
        constants = code_of(ast.copy_location(outer, definition), code).co_consts
        made = {each.co_name: each for each in constants if isinstance(each, CodeType)}
        for number, block in enumerate(blocks):
            block.run = self._runner(made[f"{number}"].replace(co_name=code.co_name), block)

    def _runner(self, code: CodeType, block: Block) -> Callable[..., tuple[Value, ...]]:
        namespace = self._function.__globals__
        if not code.co_freevars:
            return FunctionType(code, namespace)
        places = [1 + block.inputs.index(name) for name in code.co_freevars]

        def run(*given: Value) -> tuple[Value, ...]:
            cells = tuple([given[place] for place in places])
            return cast("State", FunctionType(code, namespace, closure=cells)(*given))

        return run

    def _repeat(self, source: BlockSource, block: Block) -> Repeat | None:
        loop = source.loop
        if not (loop and source.cursor) or jumps_out(*loop.body) - {ast.Continue}:
            return None
        if isinstance(source.body[0], ast.Try):
            return None
        plain = {*block.live} - self._facts.cells - self._shown
        totals = running_totals(*loop.body) & plain
        lists = growing_lists(*loop.body) & plain & block.unordered
        unmentioned = plain - names_in(*loop.body) - {source.cursor}
        places = [tuple(sorted(map(block.places.__getitem__, names))) for names in (totals, lists)]
        unused = tuple(map(block.places.__getitem__, unmentioned))
        return Repeat(block.places[source.cursor], places[0], places[1], unused)


def inputs_of(block: Block, variables: Variables) -> list[Value]:
    return [variables.get(name, Unset) for name in block.inputs]


def _with_orders(names: set[str]) -> set[str]:
    return names | set(map(order_of, names))
