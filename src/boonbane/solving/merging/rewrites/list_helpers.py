"""Writes out the helpers that make a list of dice or are given one, to see all that is done to it.

A call is solved once for all the states that make it, so this is kept only if a list costs less.
"""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.order_flow import helper_definition
from boonbane.solving.merging.rewrites.inlining import rolls_a_list, with_list_helpers_inlined
from boonbane.solving.merging.rewrites.list_readings import ListReadings
from boonbane.solving.merging.rewrites.named_lists import NamedLists
from boonbane.solving.merging.rewrites.own_methods import HandedOnError, OwnMethods
from boonbane.solving.merging.rewrites.split_pools import may_be_split
from boonbane.solving.merging.syntax_trees import names_in, own_nodes


class WrittenOut(NamedTuple):
    """The function once that is done for these `lists`."""

    facts: FunctionFacts
    lists: set[str]

    def are_summarised_in(self, rewritten: FunctionFacts) -> bool:
        """Whether no more than a summary is read of any of the lists, once it is so rewritten."""
        nodes = own_nodes(*rewritten.body)
        loads = [it.id for it in nodes if isinstance(it, ast.Name) and type(it.ctx) is ast.Load]
        light = [it.name for it in ListReadings(rewritten).within(rewritten.body)]
        light += _appended_to(nodes)
        return all(loads.count(name) == light.count(name) for name in self.lists)


def with_helpers_written_out(facts: FunctionFacts, numbers: Iterator[int]) -> WrittenOut | None:
    """None if there are none, or if one of them cannot be."""
    named = NamedLists(facts, numbers).body()
    facts = facts.with_body(named)
    nodes = own_nodes(*facts.body)
    lists = _rolled_lists(nodes, facts)
    calls = [it for it in nodes if _calls_a_helper(it, facts)] if lists else []
    given = {name for made in calls for name in _given_to(made)} & lists
    made = {name for name, value in _settings(nodes) if value in calls} & lists
    if not (named or given or made):
        return None
    try:
        facts = facts.with_body(OwnMethods(facts, dict.fromkeys(given, list), numbers).body())
    except HandedOnError:
        return None
    facts = facts.with_body(with_list_helpers_inlined(facts, numbers, made.__contains__))
    return WrittenOut(facts, given | made)


def _rolled_lists(nodes: list[ast.AST], facts: FunctionFacts) -> set[str]:
    """The variables that seem to be given a list of dice, or one that is made from such a list."""
    lists = {
        name
        for name, value in _settings(nodes)
        if rolls_a_list(value, facts) or may_be_split(value, facts)
    }
    for loop in (it for it in nodes if isinstance(it, ast.For)):
        if facts.draws(loop) or names_in(loop.iter) & lists:
            lists.update(_appended_to(own_nodes(loop)))
    for name, value in _settings(nodes):
        may_be_list = isinstance(value, ast.ListComp) or _calls_a_helper(value, facts)
        if may_be_list and names_in(value) & lists and _makes_a_list(value, facts):
            lists.add(name)
    return set(filter(facts.is_private, lists))


def _settings(nodes: list[ast.AST]) -> Iterator[tuple[str, ast.expr]]:
    """In the order of the source."""
    for node in reversed(nodes):
        match node:
            case ast.Assign([ast.Name(name)], value):
                yield name, value


def _makes_a_list(node: ast.expr, facts: FunctionFacts) -> bool:
    made = helper_definition(facts.value_of(node.func)) if isinstance(node, ast.Call) else node
    return made is not None and bool({ast.List, ast.ListComp} & {*map(type, ast.walk(made))})


def _calls_a_helper(node: ast.AST, facts: FunctionFacts) -> bool:
    return isinstance(node, ast.Call) and bool(helper_definition(facts.value_of(node.func)))


def _given_to(made: ast.AST) -> Iterator[str]:
    assert isinstance(made, ast.Call)
    given = [*made.args, *(each.value for each in made.keywords)]
    return (it.id for it in given if isinstance(it, ast.Name))


def _appended_to(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Attribute(ast.Name(name), "append"):
                yield name
