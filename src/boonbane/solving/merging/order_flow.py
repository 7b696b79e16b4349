"""Follows a list from one variable to the next and into helpers, to see if its order matters."""

import ast
import sys
from collections.abc import Sequence
from functools import partial
from types import FunctionType

from boonbane.solving.merging.function_facts import FunctionFacts, obstacle_in
from boonbane.solving.merging.liveness import Uses, order_of
from boonbane.solving.merging.orders import Orders
from boonbane.solving.merging.syntax_trees import RESULT, names_in
from boonbane.solving.states.source import Definition, definition_of

# Their source is long to read, and they seldom take a list of rolls.
_LIBRARIES = sys.stdlib_module_names | {__name__.partition(".")[0]}


class OrderFlow:
    def __init__(self) -> None:
        self._blind: dict[tuple[FunctionType, tuple[str, ...], bool], set[str]] = {}

    def orders(self, facts: FunctionFacts, body: Sequence[ast.stmt], *, any_order: bool) -> Orders:
        """With `any_order`, the function's caller reads its result blind."""
        orders = Orders(facts, body, partial(self._blind_arguments, facts))
        orders.unordered = names_in(*body) - facts.cells - facts.globals
        if any_order:
            orders.unordered.add(RESULT)
        while found := orders.unordered & Uses(body, orders).ordered:
            orders.unordered -= found
        return orders

    def _blind_arguments(
        self, caller: FunctionFacts, node: ast.Call, any_order: bool
    ) -> list[ast.expr]:
        helper = caller.value_of(node.func)
        if type(helper) is not FunctionType or ast.Starred in map(type, node.args):
            return []
        code = helper.__code__
        given = dict(zip(code.co_varnames[: code.co_argcount], node.args, strict=False))
        throws = tuple(name for name, it in given.items() if getattr(it, "id", 0) in caller.throws)
        key = helper, throws, any_order
        if key not in self._blind:
            # A helper that calls itself finds this, and so takes it that every order matters.
            self._blind[key] = set()
            definition = helper_definition(helper)
            if definition and not obstacle_in(helper, definition):
                facts = FunctionFacts(helper, definition, throws, (), ())
                read = Uses(facts.body, self.orders(facts, facts.body, any_order=any_order)).read
                self._blind[key] = {name for name in facts.parameters if order_of(name) not in read}
        return [argument for name, argument in given.items() if name in self._blind[key]]


def helper_definition(function: object) -> Definition | None:
    """The source of a function that the user wrote."""
    if type(function) is not FunctionType:
        return None
    package = str(function.__module__).partition(".")[0]
    return None if package in _LIBRARIES else definition_of(function)


def makes_a_list(function: object) -> bool:
    """Whether it is a function that the user wrote, with a list somewhere in it."""
    definition = helper_definition(function)
    return bool(definition and {ast.List, ast.ListComp} & {*map(type, ast.walk(definition))})
