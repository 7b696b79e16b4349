"""Writes out a helper that makes a list, where its caller needs only a summary of that list.

After `rolls = roll_pool(throw, 30)`, with only `sum(rolls)` to come, the list then costs its total.
"""

import ast
import itertools
from collections.abc import Iterator, Sequence
from copy import deepcopy
from types import FunctionType
from typing import NamedTuple, cast

from boonbane.solving.merging.arguments import arguments_of
from boonbane.solving.merging.function_facts import FunctionFacts, obstacle_in
from boonbane.solving.merging.liveness import Uses
from boonbane.solving.merging.order_flow import helper_definition
from boonbane.solving.merging.orders import Orders
from boonbane.solving.merging.rewrites.list_readings import ListReadings
from boonbane.solving.merging.syntax_trees import (
    assign,
    changed,
    jumps_out,
    name_bound_by,
    names_in,
    own_nodes,
    renamed,
)
from boonbane.solving.states.source import visible_value


class ListHelper(NamedTuple):
    """A function that runs its `steps`, and then returns `result`, which is a new list."""

    facts: FunctionFacts
    parameters: ast.arguments
    steps: list[ast.stmt]
    result: ast.expr


def list_helper(node: ast.AST, caller: FunctionFacts) -> ListHelper | None:
    """The one that the node calls, if its statements would mean the same within the caller."""
    function = caller.value_of(node.func) if isinstance(node, ast.Call) else None
    if type(function) is not FunctionType or function is caller.function or not caller.draws(node):
        return None
    definition = helper_definition(function)
    if definition is None or function.__closure__ or obstacle_in(function, definition):
        return None
    facts = FunctionFacts(function, definition, (), (), ())
    *steps, last = facts.body
    if not (isinstance(last, ast.Return) and last.value) or ast.Return in jumps_out(*steps):
        return None
    made: list[object] = [last.value]
    if isinstance(last.value, ast.Name) and last.value.id not in facts.parameters:
        made = [getattr(it, "value", None) for it in steps if _sets(it, last.value.id)]
    if {ast.List, ast.ListComp}.isdisjoint(map(type, made)) or not _can_move(facts, caller):
        return None
    return ListHelper(facts, definition.args, steps, last.value)


def _sets(node: ast.stmt, name: str) -> bool:
    return name in map(name_bound_by, ast.iter_child_nodes(node))


def _can_move(helper: FunctionFacts, caller: FunctionFacts) -> bool:
    binders = {type(node) for node in own_nodes(*helper.body) if name_bound_by(node)}
    if helper.globals or helper.has_closures() or binders - {ast.Name}:
        return False
    read = Uses(helper.body, Orders(helper, helper.body, None)).read & names_in(*helper.body)
    # A variable that may be read before it is set would have its value from the last call.
    return all(
        name not in helper.variables | caller.variables
        and visible_value(helper.function, name) is visible_value(caller.function, name) is not None
        for name in read.difference(helper.parameters)
    )


def with_list_helpers_inlined(facts: FunctionFacts) -> list[ast.stmt] | None:
    """None if there are none."""
    numbers = itertools.count()

    def inlined(body: Sequence[ast.stmt], in_loop: bool) -> Iterator[ast.stmt]:
        for node in body:
            match node:
                case ast.If() | ast.For() | ast.While():
                    within = in_loop or not isinstance(node, ast.If)
                    suites = [[*inlined(it, within)] for it in (node.body, node.orelse)]
                    yield changed(node, body=suites[0], orelse=suites[1])
                case ast.Assign([ast.Name(name)], ast.Call() as made) if (
                    (helper := list_helper(made, facts))
                    and not (in_loop and _is_fixed(made, facts))
                    and ListReadings(facts).all_of(name)
                ):
                    yield from _written_out(name, made, facts, helper, next(numbers)) or [node]
                case _:
                    yield node

    body = [*inlined(facts.body, False)]
    return body if next(numbers) else None


def _is_fixed(made: ast.Call, facts: FunctionFacts) -> bool:
    """A fixed pool that is rolled on each turn is mostly small, and is quicker as a call."""
    given = [*made.args, *(each.value for each in made.keywords)]
    return all(isinstance(it, ast.Constant) or facts.carries(it) for it in given)


def _written_out(
    name: str, made: ast.Call, caller: FunctionFacts, helper: ListHelper, number: int
) -> list[ast.stmt] | None:
    """The statements that do the same as `name = made`."""
    facts, _, steps, result = helper
    given = _given(made, helper)
    # Those of its comprehensions keep their names, and would hide the caller's.
    if given is None or (names_in(*facts.body) - facts.variables) & {name, *caller.throws}:
        return None
    names = {it: f"${number}:{it}" for it in facts.variables}
    start = []
    for parameter, value in given.items():
        if (
            isinstance(value, ast.Name)
            and value.id in caller.throws
            and parameter in facts.constants
        ):
            names[parameter] = value.id
        else:
            start.append(ast.copy_location(assign(names[parameter], value), made))
    if isinstance(result, ast.Name):
        body = [renamed(step, names | {result.id: name}) for step in steps]
    else:
        body = [renamed(step, names) for step in steps]
        body.append(ast.copy_location(assign(name, renamed(result, names)), result))
    is_near = facts.function.__code__.co_filename == caller.function.__code__.co_filename
    return start + (body if is_near else [_at(made, statement) for statement in body])


def _at(place: ast.AST, statement: ast.stmt) -> ast.stmt:
    """A copy at that place, since a line of another file would be taken for one of this."""
    moved = deepcopy(statement)
    for node in ast.walk(moved):
        ast.copy_location(node, place)
    return moved


def _given(made: ast.Call, helper: ListHelper) -> dict[str, ast.expr] | None:
    """The expression of each parameter, in the order that they are worked out."""
    named = {each.arg: each.value for each in made.keywords if each.arg}
    if ast.Starred in map(type, made.args) or len(named) < len(made.keywords):
        return None
    try:
        values = arguments_of(helper.facts.function, helper.parameters, made.args, named)
    except TypeError:
        return None
    name_of = {id(value): name for name, value in values.items()}
    given = {name_of[id(it)]: it for it in (*made.args, *named.values()) if id(it) in name_of}
    for name, default in values.items():
        if name not in given:
            if type(default) not in (int, bool, str, type(None)):
                return None
            given[name] = ast.Constant(cast("str", default))
    return given
