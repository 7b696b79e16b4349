"""Writes a comprehension that draws as loops, which keep only what `sum` or the like needs."""

import ast
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from boonbane.solving.merging.function_facts import FunctionFacts, rolls_as_it_goes, words_for
from boonbane.solving.merging.runtime import SUM_COMPENSATES
from boonbane.solving.merging.syntax_trees import (
    Comprehension,
    assign,
    call,
    changed,
    jumps_out,
    load,
    method_call,
    names_in,
    names_loaded,
    own_scope,
    renamed,
    runtime,
)

if TYPE_CHECKING:
    from boonbane.solving.merging.lowering import Lowering

# Gives the body of a loop, from the expression of its item, or those of its key and value.
Turn: TypeAlias = Callable[..., list[ast.stmt]]


class Comprehensions:
    def __init__(self, facts: FunctionFacts, lowering: "Lowering") -> None:
        self._facts, self._lowering = facts, lowering

    def needs_loops(self, node: Comprehension) -> bool:
        """Not where only its first iterable draws, and can be worked out beforehand."""
        first, draws = node.generators[0], self._facts.draws
        within = any(map(draws, own_scope(node))) or rolls_as_it_goes(first)
        within |= type(first.iter) is ast.GeneratorExp and draws(first.iter)
        return within and self._facts.can_become_loops(node)

    def loops(self, node: Comprehension, turn: Turn, orelse: Sequence[ast.stmt] = ()) -> None:
        """Emit the comprehension as loops around `turn`, in which a break leaves them all."""
        names = names_in(*(each.target for each in node.generators))
        own = {name: self._lowering.new_variable(name) for name in sorted(names)}
        items = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        used = names_loaded(*items, *(it for each in node.generators for it in each.ifs))
        used |= names_loaded(*(each.iter for each in node.generators[1:]))
        self._facts.loaded |= {own[name] for name in names & used}
        self._facts.carriers |= {own[name] for name in names & self._facts.carriers}

        body = turn(*(renamed(item, own) for item in items))
        breaks = ast.Break in jumps_out(*body)
        for at, clause in reversed(list(enumerate(node.generators))):
            inside = renamed(clause, own)
            for test in reversed(inside.ifs):
                body = [ast.If(test, body, [])]
            if not at:
                body = [ast.For(inside.target, clause.iter, body, list(orelse), lineno=0)]
            elif breaks:
                inner = ast.For(inside.target, inside.iter, body, [ast.Continue()], lineno=0)
                body = [inner, ast.Break()]
            else:
                body = [ast.For(inside.target, inside.iter, body, [], lineno=0)]
        self._lowering.emit_lowered(body)

    def collect(self, node: Comprehension, name: str) -> ast.expr:
        is_dict = isinstance(node, ast.DictComp)
        self._lowering.emit(assign(name, ast.Dict([], []) if is_dict else ast.List([], ast.Load())))
        method = "__setitem__" if is_dict else "append"
        self.loops(node, lambda *item: [method_call(name, method, *item)])
        return call(runtime("set"), load(name)) if isinstance(node, ast.SetComp) else load(name)

    def reduced(self, node: ast.Call) -> ast.expr | None:
        """`sum`, `max` and the like over a comprehension, as a loop that keeps only the result."""
        function, items = self._facts.value_of(node.func), node.args[0] if node.args else None
        if not isinstance(items, ast.GeneratorExp | ast.ListComp) or not self.needs_loops(items):
            return None
        others = [*node.args[1:], *(each.value for each in node.keywords)]
        if not all(map(self._is_inert, others)) or any(it.arg is None for it in node.keywords):
            return None
        lazy = isinstance(items, ast.GeneratorExp)
        name = self._lowering.new_variable(f"{words_for(node.func)}(…)")
        keys = [each.value for each in node.keywords if each.arg == "key"]

        def fold(start: ast.expr, step: Callable[[ast.expr], ast.expr]) -> None:
            self._lowering.emit(assign(name, start))
            self.loops(items, lambda item: [assign(name, step(item))])

        if function is sum and (lazy or not others):
            start = others[0] if others else ast.Constant(0)
            if lazy and not SUM_COMPENSATES:
                fold(start, partial(ast.BinOp, load(name), ast.Add()))
                return load(name)
            fold(
                call(runtime("subtotal"), start),
                lambda item: ast.BinOp(load(name), ast.Add(), _term(item, lazy)),
            )
            return call(runtime("total"), load(name))
        is_extreme = (function is max or function is min) and len(node.args) == 1
        if is_extreme and not lazy and not keys:
            fold(
                ast.Tuple([], ast.Load()),
                partial(call, runtime("contenders"), node.func, load(name)),
            )
            return changed(node, args=[load(name)])
        if is_extreme and lazy:
            better = partial(call, runtime("better"), node.func, load(name))
            fold(ast.Tuple([], ast.Load()), lambda item: better(item, *keys))
            best = ast.Subscript(load(name), ast.Slice(upper=ast.Constant(1)), ast.Load())
            return changed(node, args=[best], keywords=[k for k in node.keywords if k.arg != "key"])
        if (function is any or function is all) and lazy and not others:
            found = [assign(name, ast.Constant(function is any)), ast.Break()]
            if_so, if_not = (found, []) if function is any else ([ast.Pass()], found)
            self._lowering.emit(assign(name, ast.Constant(function is all)))
            self.loops(items, lambda item: [ast.If(item, [*if_so], [*if_not])])
            return load(name)
        if function is next and lazy:
            self._lowering.emit(assign(name, ast.Tuple([], ast.Load())))
            self.loops(items, lambda it: [assign(name, ast.Tuple([it], ast.Load())), ast.Break()])
            return changed(node, args=[call(runtime("iter"), load(name)), *node.args[1:]])
        if function is not any and function is not all and self._facts.is_consumer(node.func):
            return changed(node, args=[self.collect(items, name), *node.args[1:]])
        return None

    def _is_inert(self, node: ast.expr) -> bool:
        """Whether it makes no difference when the expression is worked out."""
        match node:
            case ast.Lambda(ast.arguments(defaults=[], kw_defaults=[])):
                return self._lowering.unsteady.isdisjoint(names_in(node) - self._facts.cells)
            case ast.UnaryOp(_, ast.Constant()):
                return True
        return self._lowering.is_stable(node)


def _term(item: ast.expr, lazy: bool) -> ast.expr:
    return call(runtime("term"), item, ast.Constant(not lazy))
