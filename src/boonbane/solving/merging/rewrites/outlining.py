"""Makes a helper of an expression that rolls many dice and gives one value, such as their sum.

It is then solved once for each value of what it reads, whatever else the state holds.
"""

import ast
from collections.abc import Iterator, Sequence
from functools import cached_property
from types import FunctionType

from boonbane.solving.merging.function_facts import FunctionFacts, Outlined
from boonbane.solving.merging.liveness import Uses
from boonbane.solving.merging.orders import Orders
from boonbane.solving.merging.plain_expressions import PlainExpressions
from boonbane.solving.merging.rewrites.inlining import list_helper, lists_given
from boonbane.solving.merging.rewrites.split_pools import may_be_split
from boonbane.solving.merging.syntax_trees import (
    COMPREHENSIONS,
    FUNCTIONS,
    RUNTIME,
    assign,
    call,
    function_definition,
    load,
    names_in,
    own_nodes,
    rewritten,
    runtime,
)
from boonbane.solving.states.source import function_from

_LIST = "$:rolls"


def outlined_function(
    parameters: Sequence[str],
    body: Sequence[ast.stmt],
    place: ast.AST,
    facts: FunctionFacts,
    outlined: list[FunctionType],
) -> Outlined:
    """Add a new function to `outlined`, and give the expression by which a block finds it."""
    placed = [it if getattr(it, "lineno", 0) else ast.copy_location(it, place) for it in body]
    definition = function_definition(facts.function.__code__.co_name, parameters, placed)
    reference = Outlined(runtime("outlined"), ast.Constant(len(outlined)), ast.Load())
    outlined.append(function_from(ast.copy_location(definition, place), facts.function))
    reference.function = outlined[-1]
    return reference


class Inputs:
    """The variables that a new function has to be given, to do what some statements do."""

    def __init__(self, facts: FunctionFacts) -> None:
        self._facts = facts

    def of(self, body: Sequence[ast.stmt]) -> list[str] | None:
        """None unless their values are all that it would need."""
        facts, nodes = self._facts, own_nodes(*body)
        if any(isinstance(it, (ast.NamedExpr, *FUNCTIONS)) for it in nodes):
            return None
        # A recursion is followed in place, which it could not be through another function.
        if any(facts.value_of(it) is facts.function for it in nodes):
            return None
        if not names_in(*body).isdisjoint(("super", RUNTIME)):
            return None
        read = Uses(body, self._orders).read & facts.variables
        unsteady = (facts.cells | self._may_be_unset) - facts.throws
        return None if read & unsteady else sorted(read)

    @cached_property
    def _orders(self) -> Orders:
        return Orders(self._facts, self._facts.body, None)

    @cached_property
    def _may_be_unset(self) -> set[str]:
        uses = Uses(self._facts.body, self._orders)
        return uses.read - {*self._facts.parameters} | uses.deleted


class Outlining:
    """Each new function is added to `outlined`."""

    def __init__(self, facts: FunctionFacts, outlined: list[FunctionType]) -> None:
        self._facts, self._outlined = facts, outlined
        self._plain, self._inputs = PlainExpressions(facts), Inputs(facts)

    def body(self) -> list[ast.stmt] | None:
        """None if there is nothing to outline."""
        before = len(self._outlined)
        body = self._suite(self._facts.body, in_loop=False)
        return body if len(self._outlined) > before else None

    def _suite(self, body: Sequence[ast.stmt], *, in_loop: bool) -> list[ast.stmt]:
        def visit(node: ast.AST) -> ast.AST | None:
            if not self._facts.draws(node) or isinstance(node, (*COMPREHENSIONS, ast.With)):
                return node
            if isinstance(node, ast.For | ast.While) and not in_loop:
                return self._suite([node], in_loop=True)[0]
            return self._call_in_place_of(node, in_loop) if isinstance(node, ast.Call) else None

        return rewritten(ast.Module(list(body), []), visit).body

    def _call_in_place_of(self, node: ast.Call, in_loop: bool) -> ast.expr | None:
        is_helped = in_loop and bool(lists_given(node, self._facts))
        if not (is_helped or self._gives_one_value(node)):
            return None
        *_, source = sources = [node, *self._worked_out_first(node)]
        is_list = list_helper(source, self._facts) or may_be_split(source, self._facts)
        if len(sources) > 1 and is_list:
            read = rewritten(node, lambda it: load(_LIST) if it is source else None)
            body = [assign(_LIST, source), ast.Return(read)]
        elif is_helped or (in_loop and any(self._rolls_for_each(it) for it in sources)):
            body = [ast.Return(node)]
        else:
            return None
        names = self._inputs.of([ast.Expr(node)])
        if names is None:
            return None
        reference = outlined_function(names, body, node, self._facts, self._outlined)
        reference.function.__name__ = getattr(node.func, "id", "count")
        return ast.copy_location(call(reference, *map(load, names)), node)

    def _gives_one_value(self, node: ast.expr) -> bool:
        match node:
            case ast.Call(ast.Attribute(_, "count")):
                return True
        return self._plain.calls(node, sum, len, max, min, any, all)

    def _worked_out_first(self, node: ast.expr) -> Iterator[ast.expr]:
        """The part of the expression that is worked out before any other, and so on within that."""
        match node:
            case ast.Call(ast.Attribute(first, "count")) | ast.Subscript(first):
                pass
            case ast.Call(function, [first, *_]) if self._facts.is_consumer(function):
                pass
            case ast.Call(_, [first]) if self._plain.calls(node, len):
                pass
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp():
                first = node.generators[0].iter
            case _:
                return
        yield first
        yield from self._worked_out_first(first)

    def _rolls_for_each(self, node: ast.expr) -> bool:
        """Not where each item is handed to a helper, since such items are most of the state."""
        facts = self._facts
        if not (isinstance(node, ast.ListComp | ast.GeneratorExp) and facts.draws(node.elt)):
            return False
        draws = [it for it in own_nodes(node.elt) if isinstance(it, ast.Call) and facts.is_draw(it)]
        helped = names_in(*(it for it in draws if not facts.is_on_the_throw(it)))
        return helped.isdisjoint(names_in(*(each.target for each in node.generators)))
