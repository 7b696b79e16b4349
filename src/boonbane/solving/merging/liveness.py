"""Which variables a block needs, and which of them may still be read after it.

The order of a container counts as a variable of its own. Where that is dead, as when
all that is left is `sum(rolls)`, lists with the same items are one state.
"""

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import zip_longest

from boonbane.solving.merging.blocks import BlockSource, Goto
from boonbane.solving.merging.orders import Orders, has_no_key
from boonbane.solving.merging.syntax_trees import (
    COMPREHENSIONS,
    FUNCTIONS,
    RESULT,
    addition,
    all_nodes,
    assign,
    name_bound_by,
    names_in,
    own_nodes,
)


def order_of(name: str) -> str:
    return f"order of {name}"


class Uses:
    """What one block does with its variables.

    `read` are those that it may read before it sets them. `jumps` has each way out, with the
    variables that have surely been set by then. `ordered` are those whose order it reads anywhere.
    """

    def __init__(self, body: Sequence[ast.stmt], orders: Orders) -> None:
        self.ordered: set[str] = set()
        self.read: set[str] = set()
        self.written: set[str] = set()
        self.deleted: set[str] = set()
        self.jumps: list[tuple[Goto, frozenset[str]]] = []
        self._orders = orders
        self._statements(body, set())

    def _statements(self, body: Sequence[ast.AST], known: set[str]) -> None:
        for node, following in zip_longest(body, body[1:]):
            self._statement(node, known, _sorted_in_place(following))

    def _statement(self, node: ast.AST, known: set[str], sorted_next: str | None) -> None:
        """Adds to `known` what the statement is sure to set."""
        unordered = self._orders.unordered
        match node:
            case Goto():
                self.jumps.append((node, frozenset(known)))
            case ast.Assign([target], value) if counts := self._orders.ranked_counts(value, target):
                self._expression(counts, known, blind=True)
                self._bind(target, known)
            case ast.Assign(targets, value):
                names = {name_bound_by(target) for target in targets}
                blind = names <= unordered or (sorted_next is not None and names == {sorted_next})
                self._expression(value, known, blind=blind and not _may_be_generator(value))
                for target in targets:
                    self._bind(target, known)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._statement(ast.Assign([target], value, lineno=0), known, sorted_next)
            case ast.Return(ast.expr() as value):
                self._statement(assign(RESULT, value), known, None)
            case ast.AugAssign(ast.Name(name), _, value):
                self._use(name, known, blind=self._orders.is_blind_change(node))
                self._expression(value, known)
                self.written.add(name)
            case ast.Expr(ast.Call(keywords=named)) if items := _sorted_in_place(node):
                self._use(items, known, blind=True)
                self._expressions(named, known)
                known.add(order_of(items))
            case ast.If(test, body, orelse):
                self._expression(test, known, blind=True)
                self._statements(body, if_so := set(known))
                self._statements(orelse, if_not := set(known))
                known |= if_so & if_not
            case ast.While(test, body, orelse):
                self._expression(test, known, blind=True)
                self._statements(body, set(known))
                self._statements(orelse, set(known))
            case ast.For(target, items, body, orelse):
                self._expression(items, known)
                self._bind(target, within := set(known))
                self._statements(body, within)
                self._statements(orelse, set(known))
            case ast.FunctionDef(name) | ast.ClassDef(name):
                self._expression(node, known)
                known |= {name, order_of(name)}
            case _:
                self._compound(node, known)

    def _compound(self, node: ast.AST, known: set[str]) -> None:
        if name := name_bound_by(node):
            self.written.add(name)
            self.deleted |= {name} if isinstance(node, ast.ExceptHandler) else set()
        for _, part in ast.iter_fields(node):
            if isinstance(part, list) and part and isinstance(part[0], ast.stmt):
                self._statements(part, set(known))
                continue
            for each in part if isinstance(part, list) else [part]:
                if isinstance(each, ast.ExceptHandler | ast.match_case):
                    self._compound(each, known)
                elif isinstance(each, ast.AST):
                    self._expression(each, known)

    def _bind(self, target: ast.expr, known: set[str]) -> None:
        match target:
            case ast.Name(name):
                self.written.add(name)
                known |= {name, order_of(name)}
            case ast.Tuple(items) | ast.List(items):
                for item in items:
                    self._bind(item, known)
            case _:
                self._expression(target, known)

    def _use(self, name: str, known: set[str], *, blind: bool = False) -> None:
        self.read |= ({name} if blind else {name, order_of(name)}) - known
        if not blind:
            self.ordered.add(name)

    def _expressions(self, nodes: Iterable[ast.AST], known: set[str]) -> None:
        for node in nodes:
            self._expression(node, known)

    def _expression(self, node: ast.AST, known: set[str], *, blind: bool = False) -> None:
        """With `blind`, the order of the expression's own items does not matter."""
        blind = blind or self._orders.is_blind_loop(node)
        if name := name_bound_by(node):
            self.written.add(name)
        match node:
            case ast.Name(name, ast.Load()):
                self._use(name, known, blind=blind)
            case ast.Name(name, ast.Del()):
                self._use(name, known)
                self.deleted.add(name)
            case ast.Subscript() if counts := self._orders.ranked_counts(node):
                self._expression(counts, known, blind=True)
            case _ if isinstance(node, COMPREHENSIONS):
                first = node.generators[0]
                inside = [part for part in ast.iter_child_nodes(node) if part is not first]
                own = names_in(*(each.target for each in node.generators))
                self._expression(
                    first.iter, known, blind=blind and self._orders.passes_order_on(node)
                )
                written = set(self.written)
                self._expressions([*inside, *first.ifs], known | own | set(map(order_of, own)))
                self.written -= own - written
            case _ if isinstance(node, FUNCTIONS):
                for name in names_in(*ast.iter_child_nodes(node)):
                    self._use(name, known)
            case _:
                blind_parts = self._orders.blind_parts(node, blind)
                for part in _parts(node):
                    self._expression(part, known, blind=part in blind_parts)


def _parts(node: ast.AST) -> list[ast.AST]:
    """Its children, but with a method's owner in place of the method."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        return [node.func.value, *node.args, *node.keywords]
    return list(ast.iter_child_nodes(node))


def _may_be_generator(node: ast.expr) -> bool:
    """One that is kept may be read a part at a time."""
    if isinstance(node, ast.BoolOp):
        return any(map(_may_be_generator, node.values))
    if isinstance(node, ast.IfExp):
        return _may_be_generator(node.body) or _may_be_generator(node.orelse)
    return isinstance(node, ast.GeneratorExp)


def _sorted_in_place(node: ast.AST | None) -> str | None:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "sort"), [], named)):
            return name if has_no_key(named) else None
    return None


def live_variables(
    uses: Mapping[BlockSource, Uses], at_end: Mapping[BlockSource, set[str]]
) -> dict[BlockSource, set[str]]:
    """For each block, the variables that may be read from its start on, before they are set."""
    live = {block: set(use.read) for block, use in uses.items()} | dict(at_end)
    growing = True
    while growing:
        growing = False
        for block, use in uses.items():
            for jump, known in use.jumps:
                if new := live[jump.target] - known - live[block]:
                    live[block] |= new
                    growing = True
    return live


def running_totals(*body: ast.AST) -> set[str]:
    """The variables that are only added to or taken from, and never otherwise looked at."""
    return _only_in(body, _adding)


def unread_totals(*body: ast.AST) -> set[str]:
    """Those that are added to, and are otherwise only set anew."""
    added = {found.name for node in own_nodes(*body) if (found := addition(node))}
    return added and added & _only_in(body, lambda node: _adding(node) + _setting(node))


def growing_lists(*body: ast.AST) -> set[str]:
    """The variables that are only appended to."""
    return _only_in(body, _appending)


def _adding(node: ast.AST) -> list[str]:
    found = addition(node)
    return [found.name] * (1 if isinstance(node, ast.AugAssign) else 2) if found else []


def _setting(node: ast.AST) -> list[str]:
    match node:
        case ast.Assign([ast.Tuple(targets)]):
            pass
        case ast.Assign(targets) if not addition(node):
            pass
        case ast.AnnAssign(target):
            targets = [target]
        case _:
            return []
    return [it.id for it in targets if isinstance(it, ast.Name)]


def _appending(node: ast.AST) -> list[str]:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"))):
            return [name]
    return []


def _only_in(body: Sequence[ast.AST], pattern: Callable[[ast.AST], list[str]]) -> set[str]:
    nodes = all_nodes(*body)
    mentions = Counter(node.id if type(node) is ast.Name else name_bound_by(node) for node in nodes)
    matched = Counter(name for node in nodes for name in pattern(node))
    captured = names_in(*(node for node in nodes if isinstance(node, FUNCTIONS)))
    return {name for name, times in matched.items() if mentions[name] == times} - captured
