"""Writes out a helper that makes a list, where its caller needs only a summary of that list.

After `rolls = roll_pool(throw, 30)`, with only `sum(rolls)` to come, the list then costs its total.
"""

import ast
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.order_flow import helper_definition
from boonbane.solving.merging.rewrites.split_pools import may_be_split
from boonbane.solving.merging.rewrites.written_out import Helper, movable_helper
from boonbane.solving.merging.syntax_trees import (
    assign,
    changed,
    jumps_out,
    name_bound_by,
    own_nodes,
    terms_of,
)


class ListHelper(NamedTuple):
    """A function that runs its `steps`, and then returns `result`, which is a new list."""

    helper: Helper
    steps: list[ast.stmt]
    result: ast.expr


def list_helper(node: ast.AST, caller: FunctionFacts) -> ListHelper | None:
    """The one that the node calls, if its statements would mean the same within the caller."""
    function = caller.value_of(node.func) if isinstance(node, ast.Call) else None
    helper = (
        movable_helper(function, caller) if function is not None and caller.draws(node) else None
    )
    if helper is None:
        return None
    *steps, last = helper.facts.body
    if not (isinstance(last, ast.Return) and last.value) or ast.Return in jumps_out(*steps):
        return None
    if isinstance(last.value, ast.Name):
        is_list = is_always_a_list(last.value.id, helper.facts)
    else:
        is_list = isinstance(last.value, ast.List | ast.ListComp)
    return ListHelper(helper, steps, last.value) if is_list else None


def is_always_a_list(name: str, facts: FunctionFacts) -> bool:
    """Whether it is a variable of the function's own, to which it gives nothing but new lists."""

    def is_list(node: ast.expr) -> bool:
        if isinstance(node, ast.Call) and any(
            facts.value_of(node.func) is it for it in (list, sorted)
        ):
            return True
        return isinstance(node, ast.List | ast.ListComp) or bool(list_helper(node, facts))

    nodes, lists = own_nodes(*facts.body), list[ast.AST]()
    for node in nodes:
        match node:
            case (
                ast.Assign([target], value)
                | ast.AnnAssign(target, _, ast.expr() as value)
                | ast.AugAssign(target, ast.Add(), value)
            ) if name_bound_by(target) == name and all(map(is_list, terms_of(value))):
                lists.append(target)
    return facts.is_private(name) and all(it in lists for it in nodes if name_bound_by(it) == name)


def rolls_a_list(node: ast.expr, facts: FunctionFacts) -> bool:
    """Whether it draws, and gives a new list."""
    match node:
        case ast.Call(function, [items], []) if facts.value_of(function) is list:
            return facts.draws(items)
    return facts.draws(node) if isinstance(node, ast.ListComp) else bool(list_helper(node, facts))


def rolls_a_pool(node: ast.expr, facts: FunctionFacts) -> bool:
    """Whether it gives a list of dice, or the faces of a pool that may be large."""
    return rolls_a_list(node, facts) or may_be_split(node, facts)


def given_to_a_helper(node: ast.AST, facts: FunctionFacts) -> list[ast.expr]:
    """The arguments, if it calls a function that the user wrote."""
    if not (isinstance(node, ast.Call) and helper_definition(facts.value_of(node.func))):
        return []
    return [*node.args, *(each.value for each in node.keywords)]


def lists_given(node: ast.AST, facts: FunctionFacts) -> list[ast.expr]:
    """If it calls a helper, the arguments that are dice which are rolled there."""
    return [it for it in given_to_a_helper(node, facts) if rolls_a_pool(it, facts)]


def with_list_helpers_inlined(
    facts: FunctionFacts, numbers: Iterator[int], is_wanted: Callable[[str], object]
) -> list[ast.stmt] | None:
    """For the variables that are wanted so. None if there are none."""
    first = next(numbers)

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
                    and is_wanted(name)
                ):
                    yield from _written_out(name, made, helper, next(numbers)) or [node]
                case _:
                    yield node

    body = [*inlined(facts.body, False)]
    return body if next(numbers) > first + 1 else None


def _is_fixed(made: ast.Call, facts: FunctionFacts) -> bool:
    """A fixed pool that is rolled on each turn is mostly small, and is quicker as a call."""
    given = [*made.args, *(each.value for each in made.keywords)]
    return all(isinstance(it, ast.Constant) or facts.carries(it) for it in given)


def _written_out(
    name: str, made: ast.Call, found: ListHelper, number: int
) -> list[ast.stmt] | None:
    """The statements that do the same as `name = made`."""
    helper, steps, result = found
    if isinstance(result, ast.Name):
        own = result.id
    else:
        steps = [*steps, ast.copy_location(assign(own := "$list", result), result)]
    return helper.written_out(made, steps, number, helper.caller.throws, {own: name})
