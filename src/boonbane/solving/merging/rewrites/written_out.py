"""The statements of a helper, as they would stand within its caller in place of a call."""

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import deepcopy
from types import FunctionType
from typing import NamedTuple, cast

from boonbane.solving.merging.arguments import arguments_of
from boonbane.solving.merging.function_facts import FunctionFacts, obstacle_in
from boonbane.solving.merging.liveness import Uses
from boonbane.solving.merging.order_flow import helper_definition
from boonbane.solving.merging.orders import Orders
from boonbane.solving.merging.syntax_trees import (
    assign,
    changed,
    comprehension_variables,
    jumps_out,
    name_bound_by,
    names_in,
    own_nodes,
    renamed,
)
from boonbane.solving.states.source import visible_value


class Helper(NamedTuple):
    """A function whose statements would mean the same within its `caller`."""

    facts: FunctionFacts
    parameters: ast.arguments
    caller: FunctionFacts

    def given(self, made: ast.Call) -> dict[str, ast.expr] | None:
        """The expression of each parameter, in the order that they are worked out."""
        named = {each.arg: each.value for each in made.keywords if each.arg}
        if ast.Starred in map(type, made.args) or len(named) < len(made.keywords):
            return None
        if self.parameters.vararg or self.parameters.kwarg:
            return None
        try:
            values = arguments_of(self.facts.function, self.parameters, made.args, named)
        except TypeError:
            return None
        name_of = {id(value): name for name, value in values.items()}
        given = {name_of[id(it)]: it for it in (*made.args, *named.values())}
        for name, default in values.items():
            if name not in given:
                if type(default) not in (int, bool, str, type(None)):
                    return None
                given[name] = ast.Constant(cast("str", default))
        return given

    def hides(self, names: Collection[str]) -> bool:
        """Whether its comprehensions have variables of those names, which would keep them."""
        return not comprehension_variables(self.facts.body).isdisjoint(names)

    def written_out(
        self,
        made: ast.Call,
        body: Sequence[ast.stmt],
        number: int,
        steady: Collection[str],
        names: Mapping[str, str],
    ) -> list[ast.stmt] | None:
        """Those that set its parameters, and then that body of its, with new names for variables.

        A parameter that is given one of the caller's `steady` variables becomes that variable, and
        others become the `names` that are given.
        """
        given = self.given(made)
        if given is None or self.hides({*steady, *names.values()}):
            return None
        new = {it: f"${number}:{it}" for it in self.facts.variables}
        start: list[ast.stmt] = []
        for parameter, value in given.items():
            if getattr(value, "id", None) in steady and parameter in self.facts.constants:
                new[parameter] = cast("ast.Name", value).id
            else:
                start.append(ast.copy_location(assign(new[parameter], value), made))
        return start + [
            cast("ast.stmt", self.moved(renamed(it, {**new, **names}), made)) for it in body
        ]

    def moved(self, node: ast.AST, place: ast.AST) -> ast.AST:
        """A line of another file would be taken for one of the caller's, so it gets that place."""
        if self.facts.function.__code__.co_filename == self.caller.function.__code__.co_filename:
            return node
        moved = deepcopy(node)
        for each in ast.walk(moved):
            ast.copy_location(each, place)
        return moved


def movable_helper(function: object, caller: FunctionFacts) -> Helper | None:
    if type(function) is not FunctionType or function is caller.function:
        return None
    definition = helper_definition(function)
    if definition is None or function.__closure__ or obstacle_in(function, definition):
        return None
    facts = FunctionFacts(function, definition, (), (), ())
    return Helper(facts, definition.args, caller) if _can_move(facts, caller) else None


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


class CannotMoveError(Exception):
    """A helper returns from a place where no plain statement could do the same."""


def without_returns(body: Sequence[ast.stmt], result: str) -> list[ast.stmt]:
    """Statements that set that variable in place of returning, and then skip the rest."""
    for at, node in enumerate(body):
        if ast.Return not in jumps_out(node):
            continue
        before, rest = body[:at], body[at + 1 :]
        match node:
            case ast.Return():
                return [*before, _setting(result, node)]
            case ast.If(_, if_so, if_not):
                suites = [without_returns([*it, *rest], result) for it in (if_so, if_not)]
                return [*before, changed(node, body=suites[0], orelse=suites[1])]
            case ast.For() | ast.While() if ast.Break not in jumps_out(*node.body):
                turn, after = [*_with_breaks(node.body, result)], [*node.orelse, *rest]
                return [*before, changed(node, body=turn, orelse=without_returns(after, result))]
        raise CannotMoveError
    return [*body, assign(result, ast.Constant(None))]


def _with_breaks(body: Sequence[ast.stmt], result: str) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.Return):
            yield from (_setting(result, node), ast.copy_location(ast.Break(), node))
        elif isinstance(node, ast.If):
            suites = [[*_with_breaks(it, result)] for it in (node.body, node.orelse)]
            yield changed(node, body=suites[0], orelse=suites[1])
        elif ast.Return in jumps_out(node):
            raise CannotMoveError
        else:
            yield node


def _setting(result: str, node: ast.Return) -> ast.stmt:
    return ast.copy_location(assign(result, node.value or ast.Constant(None)), node)
