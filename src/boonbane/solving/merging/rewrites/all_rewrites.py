"""The rewrites that are made before a function is lowered, in their order."""

from functools import lru_cache
from types import CodeType, FunctionType

from boonbane.solving.merging.function_facts import FunctionFacts, obstacle_in
from boonbane.solving.merging.order_flow import helper_definition
from boonbane.solving.merging.rewrites.counted_lists import with_lists_as_ranges
from boonbane.solving.merging.rewrites.endless_counts import with_counts_as_whiles
from boonbane.solving.merging.rewrites.inlining import with_list_helpers_inlined
from boonbane.solving.merging.rewrites.listed_dicts import with_dicts_as_lists
from boonbane.solving.merging.rewrites.outlining import Outlining
from boonbane.solving.merging.rewrites.split_pools import with_pools_split


def after_rewrites(facts: FunctionFacts, outlined: list[FunctionType]) -> FunctionFacts:
    """Those of the rewritten function. Any new functions that it calls are added to `outlined`."""
    facts = _before_splitting(facts, outlined)
    return facts.with_body(with_pools_split(facts))


def _before_splitting(facts: FunctionFacts, outlined: list[FunctionType]) -> FunctionFacts:
    facts = facts.with_body(with_counts_as_whiles(facts))
    facts = facts.with_body(with_dicts_as_lists(facts))
    facts = facts.with_body(with_lists_as_ranges(facts))
    facts = facts.with_body(Outlining(facts, outlined).body())
    return facts.with_body(with_list_helpers_inlined(facts))


@lru_cache(maxsize=256)
def _may_split(code: CodeType) -> list[bool]:
    """Where the answer outlives its question, since a sweep asks the same for each of its cells."""
    return []


def may_split_a_pool(function: object) -> bool:
    """If so, it should be merged at once, since replay would first list the pool."""
    if type(function) is not FunctionType or "faces" not in function.__code__.co_names:
        return False
    known = _may_split(function.__code__)
    if not known:
        definition = helper_definition(function)
        if definition is None or obstacle_in(function, definition):
            return False
        # Which parameter is the throw shows only in a call, so each is taken for it.
        throws = function.__code__.co_varnames[: function.__code__.co_argcount]
        outlined: list[FunctionType] = []
        facts = _before_splitting(FunctionFacts(function, definition, throws, (), ()), outlined)
        known.append(bool(with_pools_split(facts)) or any(map(may_split_a_pool, outlined)))
    return known[0]
