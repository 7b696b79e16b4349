"""Rolls the dice of a list only as they are read, where each goes its own way until then.

A pool that is rolled, rerolled and filtered, and then gone through once, so costs what one loop
would. Dice do not depend on each other, so only a choice could tell when they were rolled.
"""

import ast
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from types import FunctionType
from typing import NamedTuple

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.liveness import Uses, order_of
from boonbane.solving.merging.order_flow import OrderFlow
from boonbane.solving.merging.orders import Orders
from boonbane.solving.merging.rewrites.list_helpers import with_helpers_written_out
from boonbane.solving.merging.rewrites.list_readings import ListReadings
from boonbane.solving.merging.rewrites.list_steps import ITEMS, ListStep, ListSteps
from boonbane.solving.merging.rewrites.outlining import Inputs, outlined_function
from boonbane.solving.merging.rewrites.split_pools import may_be_split
from boonbane.solving.merging.rewrites.unrolled_readings import UnrolledReadings
from boonbane.solving.merging.syntax_trees import (
    assign,
    call,
    changed,
    load,
    located,
    mentions_in,
    names_in,
    rewritten,
    runtime,
    store,
)

_SOURCE, _DIE = "$:source", "$:one_die"


def with_lists_unrolled(
    facts: FunctionFacts,
    outlined: list[FunctionType],
    numbers: Iterator[int],
    given_up: Collection[str],
) -> FunctionFacts:
    """The lists whose labels have been `given_up` are left as they are."""
    if facts.value_of(load("range")) is not range:
        return facts
    if written := with_helpers_written_out(facts, numbers):
        unrolled = _unrolled(written.facts, known := outlined.copy(), numbers, given_up)
        if len(known) > len(outlined) or written.are_summarised_in(unrolled):
            outlined[:] = known
            return unrolled
    return _unrolled(facts, outlined, numbers, given_up)


def _unrolled(
    facts: FunctionFacts,
    outlined: list[FunctionType],
    numbers: Iterator[int],
    given_up: Collection[str],
) -> FunctionFacts:
    facts = facts.with_body(_with_pools_named(facts, numbers))
    while body := _with_one_unrolled(facts, outlined, next(numbers), given_up):
        facts = facts.with_body(body)
    return facts


def _with_pools_named(facts: FunctionFacts, numbers: Iterator[int]) -> list[ast.stmt] | None:
    """Each pool that a `for` goes through gets a variable, unless that loop only makes a list."""
    loops = [
        node
        for suite in _suites(facts.body)
        for at, node in enumerate(suite)
        if isinstance(node, ast.For) and may_be_split(node.iter, facts)
        if not (at and getattr(ListSteps(facts).at_start_of(suite[at - 1 :]), "length", 0) > 1)
    ]

    def named(node: ast.AST) -> list[ast.stmt] | None:
        if not (isinstance(node, ast.For) and node in loops):
            return None
        name = f"${next(numbers)}:the_faces"
        loop = rewritten(changed(node, iter=load(name)), named)
        return located([assign(name, node.iter), loop], node)

    return rewritten(ast.Module(facts.body, []), named).body if loops else None


def _with_one_unrolled(
    facts: FunctionFacts, outlined: list[FunctionType], number: int, given_up: Collection[str]
) -> list[ast.stmt] | None:
    for statements in _suites(facts.body):
        suite = _Suite(facts, statements)
        for at, node in enumerate(statements):
            label = f"$list at {facts.function.__code__.co_filename}:{node.lineno}"
            if label in given_up or not any(map(facts.draws, statements[at : at + 2])):
                continue
            if made := _Unrolling(suite, label, number, known := outlined.copy()).from_place(at):
                outlined[:] = known
                return suite.body_with([*statements[:at], *located(made, node)])
    return None


def _suites(body: list[ast.stmt]) -> Iterator[list[ast.stmt]]:
    yield body
    for node in body:
        if isinstance(node, ast.If | ast.For | ast.While):
            yield from (*_suites(node.body), *_suites(node.orelse))


class _Suite:
    """Some `statements` that follow each other, and what is read of the variables that they set."""

    def __init__(self, facts: FunctionFacts, statements: list[ast.stmt]) -> None:
        self.facts, self.statements, self.inputs = facts, statements, Inputs(facts)

    @cached_property
    def _orders(self) -> Orders:
        return Orders(self.facts, self.facts.body, None)

    def body_with(self, made: list[ast.stmt]) -> list[ast.stmt]:
        """The function's, with those statements in place of these."""
        instead: dict[ast.AST, list[ast.stmt]] = {it: [] for it in self.statements}
        instead[self.statements[0]] = made
        return rewritten(ast.Module(self.facts.body, []), instead.get).body

    def uses(self, body: Sequence[ast.stmt]) -> Uses:
        return Uses(body, self._orders)

    def owns(self, name: str) -> bool:
        """Whether a value that it gets here can be read only by the statements further on."""
        is_within = mentions_in(*self.statements)[name] == mentions_in(*self.facts.body)[name]
        is_private = is_within and self.facts.is_private(name)
        return is_private and name not in self.uses(self.statements).read

    def is_dead(self, name: str, rest: Sequence[ast.stmt]) -> bool:
        if self.facts.is_unused(name):
            return name not in self.uses(self.facts.body).deleted
        return self.owns(name) and name not in self.uses(rest).read

    def is_unordered_list(self, node: ast.expr) -> bool:
        if not isinstance(node, ast.Name) or not self._orders.sequences.gives_one(node):
            return False
        return node.id in OrderFlow().orders(self.facts, self.facts.body, any_order=False).unordered

    def reads_order(self, name: str, before: list[ast.stmt], rest: list[ast.stmt]) -> bool:
        """Whether the `rest` would, if the suite were only those statements."""
        orders = OrderFlow().orders(self.facts, self.body_with(before + rest), any_order=False)
        return order_of(name) in Uses(rest, orders).read


class _Progress(NamedTuple):
    """The statements `made` so far, and the `rest`. As they are written, `name` has the list.

    It has been through so many `steps`. If it `may_be_faces`, it may be a pool's own tuple.
    """

    made: list[ast.stmt]
    rest: list[ast.stmt]
    name: str
    steps: int = 0
    may_be_faces: bool = False


class _Unrolling:
    """Follows one list through a suite, from the step that starts it to where it is read."""

    def __init__(
        self, suite: _Suite, label: str, number: int, outlined: list[FunctionType]
    ) -> None:
        self._suite, self._facts, self._steps = suite, suite.facts, ListSteps(suite.facts)
        self._label, self._held, self._outlined = label, f"${number}:the_dice", outlined
        # A pool's faces come in an order that its dice, rolled one by one, have not.
        self._is_pool = False

    def from_place(self, at: int) -> list[ast.stmt] | None:
        """The suite from there on, if a list starts there that is better left unrolled."""
        before = self._suite.statements[:at]
        started = self._started(self._suite.statements[at:])
        if started is None:
            return None
        made, rest, name, steps, may_be_faces = self._followed(started, [])
        if not rest or (self._is_pool and self._suite.reads_order(name, before + made, rest)):
            return None
        readings = UnrolledReadings(self._facts, name, self._held)
        read = readings.rolled_within(rest[0]) if self._suite.is_dead(name, rest[1:]) else None
        # A summary is as quick, and needs no function for a turn.
        if read and (steps or not ListReadings(self._facts).all_of(name)):
            return [*made, read, *rest[1:]]
        if steps and (not may_be_faces or ListReadings(self._facts).are_all(name, rest)):
            return [*made, readings.rolled_whole(), *rest]
        return None

    def _started(self, rest: list[ast.stmt]) -> _Progress | None:
        facts = self._facts
        match rest[0]:
            case ast.Assign([ast.Name(name)], faces) if may_be_split(faces, facts):
                made = self._one_by_one(name, faces, rest[1:])
                return _Progress(made, rest[1:], name, may_be_faces=True) if made else None
        step = self._steps.at_start_of(rest)
        if step is None or step.is_in_place:
            return None
        rest = rest[step.length :]
        if may_be_split(step.source, facts):
            rolled = self._one_by_one(step.name, step.source, rest)
            made = rolled and self._solved(step, "from_unrolled", rest)
            return _Progress(rolled + made, rest, step.name, steps=1) if rolled and made else None
        if not any(map(facts.draws, step.body)) or self._suite.is_unordered_list(step.source):
            return None
        made = self._solved(step, "from_items", rest)
        return _Progress(made, rest, step.name) if made else None

    def _one_by_one(
        self, name: str, faces: ast.expr, rest: list[ast.stmt]
    ) -> list[ast.stmt] | None:
        """As `_solved`, for a step that rolls each die of the pool whose faces those are."""
        assert isinstance(faces, ast.Call)
        self._is_pool, (label, pool) = True, faces.args
        roll = call(changed(faces.func, attr="roll"), label, load(_DIE))
        made = ast.ListComp(roll, [ast.comprehension(store(_DIE), load(ITEMS), [], 0)])
        dice = call(runtime("dice_of"), pool, ast.Constant(self._label))
        step = ListStep(name, dice, [ast.copy_location(assign(name, made), faces)])
        return self._solved(step, "from_items", rest)

    def _followed(self, so_far: _Progress, after: list[ast.stmt]) -> _Progress:
        """As far as the list's first other use. Within an `if`, more statements come `after`."""
        while so_far.rest:
            first, *rest = so_far.rest
            if further := self._after_step(so_far, after) or self._after_if(so_far, after):
                so_far = further
            elif so_far.name in names_in(first):
                break
            else:
                so_far = so_far._replace(made=[*so_far.made, first], rest=rest)
        return so_far

    def _after_step(self, so_far: _Progress, after: list[ast.stmt]) -> _Progress | None:
        name, step = so_far.name, self._steps.at_start_of(so_far.rest)
        if step is None or getattr(step.source, "id", None) != name:
            return None
        rest = so_far.rest[step.length :]
        is_read_again = name in self._suite.uses(step.body).read
        is_read_again |= name != step.name and not self._suite.is_dead(name, rest + after)
        if is_read_again or (step.is_in_place and so_far.may_be_faces):
            return None
        made = self._solved(step, "from_unrolled", rest + after)
        return _Progress(so_far.made + made, rest, step.name, so_far.steps + 1) if made else None

    def _after_if(self, so_far: _Progress, after: list[ast.stmt]) -> _Progress | None:
        """For one that does nothing with the list but steps, which leave it under its name."""
        node, *rest = so_far.rest
        if not isinstance(node, ast.If) or so_far.name not in names_in(node) - names_in(node.test):
            return None
        ends = [
            self._followed(so_far._replace(made=[], rest=suite), rest + after)
            for suite in (node.body, node.orelse)
        ]
        if any(end.rest or end.name != so_far.name for end in ends):
            return None
        made = [*so_far.made, changed(node, body=ends[0].made, orelse=ends[1].made)]
        return so_far._replace(made=made, rest=rest, steps=so_far.steps + 1)

    def _solved(self, step: ListStep, method: str, rest: list[ast.stmt]) -> list[ast.stmt] | None:
        """The statements that find the chances of each turn of the step, from a function for it."""
        suite, inputs = self._suite, self._suite.inputs.of(step.body)
        left_set = suite.uses(step.body).written - {step.name}
        if inputs is None or not suite.owns(step.name):
            return None
        # Once it is handed on, every order of such a list would be a state.
        if any(suite.is_unordered_list(load(name)) for name in inputs):
            return None
        if not all(suite.is_dead(name, rest) for name in left_set):
            return None
        inputs = [name for name in inputs if name != ITEMS]
        items = ast.Return(ast.Tuple([ast.Starred(load(step.name), ast.Load())], ast.Load()))
        place = next((it for it in step.body if getattr(it, "lineno", 0)), suite.statements[0])
        turn = outlined_function(
            [ITEMS, *inputs], [*step.body, items], place, self._facts, self._outlined
        )
        turn.function.__name__ = words = step.name.rpartition(":")[2]
        made = [assign(_SOURCE, step.source)] if method == "from_items" else []
        source = load(_SOURCE if method == "from_items" else self._held)
        about = ast.Constant((words, self._label, step.reads_items, self._is_pool))  # type: ignore[arg-type]
        solved = call(runtime(method), source, about, turn, *map(load, inputs))
        return [*made, assign(self._held, solved)]
