"""The rewrites that are made before a function is lowered, in their order."""

import itertools
import re
from collections.abc import Collection
from types import CellType, FrameType, FunctionType

from boonbane.solving.merging.function_facts import FunctionFacts, obstacle_in
from boonbane.solving.merging.order_flow import helper_definition
from boonbane.solving.merging.rewrites.counted_lists import with_lists_as_ranges
from boonbane.solving.merging.rewrites.counting_loops import with_counts_as_whiles
from boonbane.solving.merging.rewrites.inlining import with_list_helpers_inlined
from boonbane.solving.merging.rewrites.list_readings import ListReadings
from boonbane.solving.merging.rewrites.listed_dicts import with_dicts_as_lists
from boonbane.solving.merging.rewrites.object_parts import PARTS
from boonbane.solving.merging.rewrites.outlining import Outlining
from boonbane.solving.merging.rewrites.short_texts import with_texts_shortened
from boonbane.solving.merging.rewrites.split_pools import with_pools_split
from boonbane.solving.merging.rewrites.unpacked_objects import with_objects_unpacked
from boonbane.solving.merging.rewrites.unread_notes import with_counts_left_out_of_logs
from boonbane.solving.merging.rewrites.unrolled_lists import with_lists_unrolled
from boonbane.solving.merging.syntax_trees import own_nodes


def after_rewrites(
    facts: FunctionFacts,
    outlined: list[FunctionType],
    given_up: Collection[str],
    *,
    may_reorder: bool,
) -> FunctionFacts:
    """Those of the rewritten function. Any new functions that it calls are added to `outlined`.

    Rewrites with the labels that a search has `given_up` are left out, as is any that makes draws
    in another order, unless it `may_reorder`.
    """
    # A function that was made from a part of another has numbered variables already.
    taken = re.findall(r"\$(\d+):", " ".join(facts.variables))
    numbers = itertools.count(max(map(int, taken), default=-1) + 1)
    facts = facts.with_body(with_counts_left_out_of_logs(facts))
    if PARTS not in given_up:
        facts = facts.with_body(with_objects_unpacked(facts, outlined, numbers))
    if may_reorder:
        facts = with_lists_unrolled(facts, outlined, numbers, given_up)
    facts = facts.with_body(with_counts_as_whiles(facts))
    facts = facts.with_body(with_texts_shortened(facts))
    facts = facts.with_body(with_dicts_as_lists(facts))
    facts = facts.with_body(with_lists_as_ranges(facts))
    facts = facts.with_body(Outlining(facts, outlined).body())
    facts = facts.with_body(with_list_helpers_inlined(facts, numbers, ListReadings(facts).all_of))
    return facts.with_body(with_pools_split(facts))


def may_split_a_pool(frame: FrameType) -> bool:
    """Whether the function that is running there could be merged without listing some pool."""
    cells = tuple([CellType() for _ in frame.f_code.co_freevars])
    return _may_split(FunctionType(frame.f_code, frame.f_globals, closure=cells))


def _may_split(function: FunctionType) -> bool:
    definition = helper_definition(function)
    if definition is None or obstacle_in(function, definition):
        return False
    # Which variable is the throw shows only in a call, so each that it is given is taken for it.
    code = function.__code__
    throws = *code.co_varnames[: code.co_argcount], *code.co_freevars
    outlined: list[FunctionType] = []
    facts = FunctionFacts(function, definition, throws, (), ())
    made = after_rewrites(facts, outlined, (PARTS,), may_reorder=True).body
    splits = any(getattr(it, "attr", "") in ("die_and_size", "dice_of") for it in own_nodes(*made))
    return splits or any(map(_may_split, outlined))
