"""Writes out the helpers that make a list of dice or are given one, to see all that is done to it.

A call is solved once for all the states that make it, so this is kept only if a list costs less.
"""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.order_flow import makes_a_list
from boonbane.solving.merging.rewrites.inlining import (
    given_to_a_helper,
    rolls_a_pool,
    with_list_helpers_inlined,
)
from boonbane.solving.merging.rewrites.list_readings import ListReadings
from boonbane.solving.merging.rewrites.named_lists import NamedLists
from boonbane.solving.merging.rewrites.own_methods import HandedOnError, OwnMethods
from boonbane.solving.merging.syntax_trees import appended_to, names_in, own_nodes


class WrittenOut(NamedTuple):
    """The function once that is done for these `lists`."""

    facts: FunctionFacts
    lists: set[str]

    def are_summarised_in(self, rewritten: FunctionFacts) -> bool:
        """Whether no more than a summary is read of any of the lists, once it is so rewritten."""
        nodes = own_nodes(*rewritten.body)
        loads = [it.id for it in nodes if isinstance(it, ast.Name) and type(it.ctx) is ast.Load]
        light = [it.name for it in ListReadings(rewritten).within(rewritten.body)]
        light += appended_to(nodes)
        return all(loads.count(name) == light.count(name) for name in self.lists)


def with_helpers_written_out(facts: FunctionFacts, numbers: Iterator[int]) -> WrittenOut | None:
    """None if there are none, or if one of them cannot be."""
    named = NamedLists(facts, numbers).body()
    facts = facts.with_body(named)
    nodes = own_nodes(*facts.body)
    lists = _rolled_lists(nodes, facts)
    arguments = [it for node in nodes for it in given_to_a_helper(node, facts)] if lists else []
    given = {it.id for it in arguments if isinstance(it, ast.Name)} & lists
    made = {name for name, it in _settings(nodes) if name in lists and given_to_a_helper(it, facts)}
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
    lists = {name for name, value in _settings(nodes) if rolls_a_pool(value, facts)}
    for loop in (it for it in nodes if isinstance(it, ast.For)):
        if facts.draws(loop) or names_in(loop.iter) & lists:
            lists.update(appended_to(own_nodes(loop)))
    for name, value in _settings(nodes):
        helper = facts.value_of(value.func) if isinstance(value, ast.Call) else None
        if names_in(value) & lists and (isinstance(value, ast.ListComp) or makes_a_list(helper)):
            lists.add(name)
    return set(filter(facts.is_private, lists))


def _settings(nodes: list[ast.AST]) -> Iterator[tuple[str, ast.expr]]:
    """In the order of the source."""
    for node in reversed(nodes):
        match node:
            case ast.Assign([ast.Name(name)], value):
                yield name, value
