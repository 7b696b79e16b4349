"""Rolls a large pool one die at a time, where its faces are only counted or added up.

Its list can then be summarised, so `throw.faces` need not list every way that the pool can fall.
"""

import ast

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.large_pools import large_pool
from boonbane.solving.merging.order_flow import OrderFlow
from boonbane.solving.merging.rewrites.list_readings import ListReadings
from boonbane.solving.merging.syntax_trees import (
    assign,
    call,
    changed,
    load,
    method_call,
    own_nodes,
    rewritten,
    runtime,
    store,
)

_DICE, _DIE, _SIZE, _FACE, _TURN = "$:dice", "$:die", "$:size", "$:face", "$:turn"


def may_be_split(node: ast.AST, facts: FunctionFacts) -> bool:
    """Whether it asks for the faces of a pool that may be a large one of like dice."""
    match node:
        case ast.Call(ast.Attribute(_, "faces"), [ast.Constant(), dice], []):
            is_small = isinstance(dice, ast.Constant) and not large_pool(dice.value)
            return facts.is_on_the_throw(node) and not (is_small or isinstance(dice, ast.Starred))
    return False


def with_pools_split(facts: FunctionFacts) -> list[ast.stmt] | None:
    """None if there are none."""
    split: dict[ast.AST, list[ast.stmt]] = {}
    for node in own_nodes(*facts.body):
        match node:
            case ast.Assign([ast.Name(name)], ast.Call() as faces) if may_be_split(faces, facts):
                if _is_only_summarised(name, facts):
                    split[node] = [ast.copy_location(it, node) for it in _one_by_one(name, faces)]
    return rewritten(ast.Module(facts.body, []), split.get).body if split else None


def _is_only_summarised(name: str, facts: FunctionFacts) -> bool:
    if facts.value_of(load("range")) is not range or not ListReadings(facts).all_of(name):
        return False
    # A handler could see the list half filled.
    if any(isinstance(node, ast.Try | ast.TryStar | ast.With) for node in own_nodes(*facts.body)):
        return False
    return name in OrderFlow().orders(facts, facts.body, any_order=False).unordered


def _one_by_one(name: str, faces: ast.Call) -> list[ast.stmt]:
    """What the dice are is known only when they are rolled, so any others are listed as before."""
    label, dice = faces.args
    roll = call(changed(faces.func, attr="roll"), label, load(_DIE))
    turns = call(load("range"), load(_SIZE))
    listed = changed(faces, args=[label, load(_DICE)])
    loops: list[ast.stmt] = [
        ast.copy_location(
            ast.For(store(target), items, [method_call(name, "append", it)], []), faces
        )
        for target, items, it in [(_TURN, turns, roll), (_FACE, listed, load(_FACE))]
    ]
    both = ast.Tuple([store(_DIE), store(_SIZE)], ast.Store())
    return [
        assign(_DICE, dice),
        ast.Assign([both], call(runtime("die_and_size"), load(_DICE))),
        assign(name, ast.List([], ast.Load())),
        ast.If(load(_SIZE), loops[:1], loops[1:]),
    ]
