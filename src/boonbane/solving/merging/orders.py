"""Which expressions give the same whatever the order of a container that they read.

Such a reading is *blind*: `sum(rolls)` is, and `rolls[0]` is not. Only containers of one plain type
are ever put in order, so the items that a comprehension takes from one count as whole numbers.
"""

import ast
import heapq
import math
from collections import Counter
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import TypeAlias

from boonbane.solving.merging.commuting_loops import commuting_loops
from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.plain_expressions import PlainExpressions
from boonbane.solving.merging.sequences import Sequences
from boonbane.solving.merging.syntax_trees import RUNTIME, Comprehension, names_in

# Given a call, and whether its result is read blind, the arguments that the helper reads blind.
HelperReading: TypeAlias = Callable[[ast.Call, bool], list[ast.expr]]

# The types of the items of a container that can be put in order.
SORTABLE = {int}, {str}, {bool}
_BLIND_FUNCTIONS = (bool, sum, len, max, min, sorted, any, all, math.prod)
_AVERAGES = "mean", "fmean", "median", "median_low", "median_high"
_COPYING_FUNCTIONS = (set, frozenset, list, tuple)
_BLIND_METHODS = frozenset(
    {"append", "extend", "count", "remove"}
    | {"add", "discard", "update", "difference_update", "issubset", "issuperset", "isdisjoint"}
)
_PARTIAL_OPERATORS = ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.LShift, ast.RShift
_HELPER_CALLS = "call", "resumable_call", "tail_call"


class Orders:
    """`unordered` are the variables that are only ever read blind, as far as is yet known."""

    def __init__(
        self, facts: FunctionFacts, body: Sequence[ast.stmt], helpers: HelperReading | None
    ) -> None:
        """Without `helpers` each statement is judged alone, as when a policy sees every draw."""
        self.unordered: set[str] = set()
        self._facts, self._helpers = facts, helpers
        self.sequences = Sequences(facts, body)
        self._plain = PlainExpressions(facts)
        self._loops = commuting_loops(body, facts, self._plain) if helpers else {}

    def is_blind_loop(self, items: ast.AST) -> bool:
        """Whether a `for` goes through these items to the same end in any order."""
        return isinstance(items, ast.expr) and self.unordered >= self._loops.get(items, {""})

    def is_blind_change(self, node: ast.AugAssign) -> bool:
        is_like = self.sequences.gives_one if isinstance(node.op, ast.Add) else self._is_set
        return is_like(node.value)

    def blind_parts(self, node: ast.AST, blind: bool) -> Sequence[ast.expr]:
        """The parts that the expression reads blind. `blind` says if it is itself read so."""
        match node:
            case ast.Call():
                return self._blind_arguments(node, blind)
            case ast.Compare(_, [ast.In() | ast.NotIn()], [items]) | ast.UnaryOp(ast.Not(), items):
                return [items]
            case ast.Compare(left, [_], [right]):
                return [left] * self._is_set(right) + [right] * self._is_set(left)
            case ast.Subscript(ast.Name(name) as counts) if name in self._plain.counts:
                return [counts]
            case ast.BinOp(left, _, right) if blind and self._is_set(node):
                return [left, right]
            case ast.BinOp(left, ast.Add(), right) if blind and self.sequences.gives_one(right):
                return [left]
            case ast.BoolOp(_, values) if blind:
                return values
            case ast.IfExp(test, body, orelse):
                return [test, body, orelse] if blind else [test]
        return []

    def ranked_counts(self, node: ast.AST, target: ast.AST | None = None) -> ast.expr | None:
        """The `c` of `c.most_common()[0][1]`, whose order shows only in which key wins a tie.

        The pair may instead be given to a `target` that drops the key.
        """
        match node, target:
            case ast.Subscript(pair, ast.Constant(1)), None:
                node = pair
            case _, ast.Tuple([ast.Name(key), ast.Name()]) if self._is_dropped(key):
                pass
            case _:
                return None
        match node:
            case ast.Subscript(
                ast.Call(ast.Attribute(counts, "most_common"), [] | [ast.Constant()], []),
                ast.Constant(int()),
            ) if self._is_counts(counts):
                return counts
        return None

    def _is_dropped(self, name: str) -> bool:
        return name in self._facts.variables and self._facts.is_unused(name)

    def _blind_arguments(self, node: ast.Call, blind: bool) -> Sequence[ast.expr]:
        plain = self._plain
        match node:
            case ast.Call(_, [items], named) if plain.calls(node, *_BLIND_FUNCTIONS):
                # `any` might stop before an item that would raise.
                stops = plain.calls(node, any, all) and any(map(self._may_raise, ast.walk(items)))
                return [items] if has_no_key(named) and not stops else []
            case ast.Call(function, [items], []) if _is_average(self._facts.value_of(function)):
                return [items]
            case ast.Call(_, [_, items], []) if plain.calls(node, heapq.nlargest, heapq.nsmallest):
                return [items]
            case ast.Call(_, [items], []) if plain.calls(node, *_COPYING_FUNCTIONS, Counter):
                return [items] if blind else []
            case ast.Call(ast.Attribute(ast.Name(owner), method), given) if owner == RUNTIME:
                if method in _HELPER_CALLS:
                    return self._blind_arguments(
                        ast.Call(given[0], given[1:], node.keywords), blind
                    )
                passes_on = blind and method in ("set", "cursor")
                if method in ("add_if_new", "add_if_wanted", "add_by_rank"):
                    return given[:1]
                return given if passes_on or method in ("is_list", "counter") else []
            case ast.Call(ast.Attribute(counts, method)) if self._is_counts(counts):
                is_view = method in ("keys", "values", "items")
                return [counts] if method == "get" or (blind and is_view) else []
            case ast.Call(ast.Attribute(ast.Name() as owner, method)) if method in _BLIND_METHODS:
                return [owner]
        return self._helpers(node, blind) if self._helpers else []

    def _may_raise(self, node: ast.AST) -> bool:
        """Whether it could for one whole number and not for another."""
        match node:
            case ast.BinOp(_, operator, right) if isinstance(operator, _PARTIAL_OPERATORS):
                return not isinstance(right, ast.Constant)
            case ast.Call(_, [items]) if self._plain.calls(node, min, max):
                return not isinstance(items, ast.Name)
        return isinstance(node, ast.Subscript | ast.JoinedStr)

    def passes_order_on(self, node: Comprehension) -> bool:
        """Whether items in another order give only its own items in another order."""
        first, *others = node.generators
        tests = map(self._plain.less_rolls, first.ifs)
        if others or isinstance(node, ast.DictComp) or not all(map(self._plain.is_inert, tests)):
            return False
        if self._helpers is None and any(map(self._facts.draws, (node.elt, *first.ifs))):
            return False
        own = names_in(first.target)
        parts = node.elt.elts if isinstance(node.elt, ast.Tuple) else [node.elt]
        return isinstance(node.elt, ast.Name) or all(
            self._plain.is_whole(each, own) or self._plain.is_truth(each) for each in parts
        )

    def _is_counts(self, node: ast.expr) -> bool:
        is_named = isinstance(node, ast.Name) and node.id in self._plain.counts
        return is_named or self._plain.calls(node, Counter)

    def _is_set(self, node: ast.expr) -> bool:
        match node:
            case ast.Call(ast.Attribute(ast.Name(owner), "set")):
                return owner == RUNTIME
            case ast.BinOp(left, ast.Sub() | ast.BitOr() | ast.BitAnd(), right):
                return self._is_set(left) and self._is_set(right)
        return isinstance(node, ast.Set | ast.SetComp) or self._plain.calls(node, set, frozenset)


def _is_average(function: object) -> bool:
    """By its name, since `statistics` is slow to import."""
    is_of_statistics = type(function) is FunctionType and function.__module__ == "statistics"
    return is_of_statistics and getattr(function, "__name__", "") in _AVERAGES


def has_no_key(named: Sequence[ast.keyword]) -> bool:
    return all(each.arg in ("reverse", "default") for each in named)
