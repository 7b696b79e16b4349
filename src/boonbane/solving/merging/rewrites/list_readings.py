"""The ways of reading a list that need only a summary of it, and how each summary is kept."""

import ast
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.plain_expressions import PlainExpressions
from boonbane.solving.merging.rewrites.summary_steps import is_plain
from boonbane.solving.merging.syntax_trees import (
    RUNTIME,
    assign,
    call,
    changed,
    inner_scopes,
    load,
    mentions_in,
    names_in,
    own_nodes,
    renamed,
    runtime,
    store,
)

_ITEM = "$item"
# What lowering puts around the items of a loop that draws.
_CURSORS = "counter", "cursor"
# To keep more of the best items is slower than to list every way that the whole pool can fall.
_MOST_RANKS = 4
_ZERO, _ONE = ast.Constant(0), ast.Constant(1)


class Summary(NamedTuple):
    """`adding` gives the statement that brings its variable up to date with an item."""

    label: str
    empty: ast.expr
    adding: Callable[[str, ast.expr], ast.stmt]


class ListReading(NamedTuple):
    """The expression `replaced` reads the list `name`. `instead` reads the summary's variable."""

    name: str
    summary: Summary
    replaced: ast.AST
    instead: Callable[[str], ast.expr] = load


LENGTH = Summary("length", _ZERO, lambda held, _: ast.AugAssign(store(held), ast.Add(), _ONE))
TRUTH = Summary("truth", _ZERO, lambda held, _: assign(held, _ONE))


def _kept_list(label: str, step: str, *settings: ast.expr) -> Summary:
    def adding(held: str, item: ast.expr) -> ast.stmt:
        return ast.Expr(call(runtime(step), load(held), item, *settings))

    return Summary(label, ast.List([], ast.Load()), adding)


def _extreme(name: str) -> Summary:
    def adding(held: str, item: ast.expr) -> ast.stmt:
        return assign(held, call(runtime("contenders"), runtime(name), load(held), item))

    return Summary(name, ast.Tuple([], ast.Load()), adding)


_DIFFERENT = _kept_list("different items", "add_if_new")
_MAX, _MIN = _extreme("max"), _extreme("min")


class ListReadings:
    def __init__(self, facts: FunctionFacts) -> None:
        self._facts, self._plain = facts, PlainExpressions(facts)

    def all_of(self, name: str) -> list[Summary]:
        """What is read of a variable that is set once. There are none if it has any other use."""
        facts = self._facts
        found = [it.summary for it in self.within(facts.body) if it.name == name]
        is_only_read = facts.is_private(name) and mentions_in(*facts.body)[name] == 1 + len(found)
        return found if is_only_read else []

    def are_all(self, name: str, body: Sequence[ast.stmt]) -> bool:
        """Whether those statements do no more with the list than to read summaries of it."""
        return [it.name for it in self.within(body)].count(name) == mentions_in(*body)[name]

    def within(self, body: Sequence[ast.stmt]) -> list[ListReading]:
        """One for each mention that is so read, though `sum(1 for _ in rolls)` is read two ways."""
        found = [it for node in own_nodes(*body) for it in self._of(node)]
        inner = {part for it in found for part in own_nodes(*ast.iter_child_nodes(it.replaced))}
        return [it for it in found if it.replaced not in inner]

    def counted_by(self, loop: ast.For | ast.comprehension) -> ast.Name | None:
        """The variable that a loop goes through, if it neither looks at the items nor adds any."""
        items = loop.iter
        while isinstance(items, ast.Call) and getattr(items.func, "attr", None) in _CURSORS:
            if RUNTIME not in names_in(items.func):
                return None
            items = items.args[0]
        is_unused = isinstance(loop.target, ast.Name) and self._facts.is_unused(loop.target.id)
        if not (is_unused and isinstance(items, ast.Name)):
            return None
        return None if items.id in names_in(*getattr(loop, "body", ())) else items

    def _of(self, node: ast.AST) -> Iterator[ListReading]:
        """Those that this node itself makes."""
        calls = self._plain.calls
        match node:
            case ast.Call(_, [ast.Name(name)], []) if calls(node, len):
                yield ListReading(name, LENGTH, node)
            case ast.Call(_, [ast.Name(name) as items], []) if calls(node, set):
                yield ListReading(name, _DIFFERENT, items)
            case ast.Call(_, [ast.Name(name) as items], [] | [ast.keyword("default")]) if calls(
                node, max, min
            ):
                yield ListReading(name, _MAX if calls(node, max) else _MIN, items)
            case ast.Call(_, [ast.GeneratorExp() as items], []) if calls(node, any, all):
                yield from self._verdicts(node, items)
            case ast.Call():
                yield from self._totals(node)
            case ast.Compare(wanted, [ast.In() | ast.NotIn()], [ast.Name(name) as items]):
                matches = _kept_list("matches", "add_if_wanted", wanted)
                yield ListReading(name, matches if self._is_fixed(wanted) else _DIFFERENT, items)
            case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test):
                for each in test.values if isinstance(test, ast.BoolOp) else [test]:
                    if isinstance(each, ast.Name):
                        yield ListReading(each.id, TRUTH, each)
            case ast.For() | ast.comprehension() if counted := self.counted_by(node):
                yield ListReading(counted.id, LENGTH, counted, _range)
            case ast.Subscript(ast.Name(name) as items, place, ast.Load()):
                if depths := self._from_the_end(place):
                    yield ListReading(name, _kept_list("end", "add_at_end", *depths), items)
            case ast.Subscript(ast.Call() as ranked, place, ast.Load()) if calls(ranked, sorted):
                yield from self._ranks(ranked, [place])
            case ast.Assign([ast.Name(name)], ast.Call() as ranked) if calls(ranked, sorted):
                yield from self._ranks(ranked, self._only_places_read(name))

    def _totals(self, node: ast.Call) -> Iterator[ListReading]:
        """A sum or a count, to which each item adds a share that depends on nothing that varies."""
        if not (found := self._shares(node)):
            return
        name, shares, used = found
        if (fixed := self._fixed_inputs(used)) is None:
            return
        function = _function([_ITEM, *(it.id for it in fixed)], shares)

        def adding(held: str, item: ast.expr) -> ast.stmt:
            share = call(runtime("share"), function, item, *fixed)
            return assign(held, ast.BinOp(load(held), ast.Add(), share))

        def total(held: str) -> ast.expr:
            return call(runtime("total_of_shares"), load(held), function, *fixed)

        yield ListReading(name, Summary("count" if used else "sum", _ZERO, adding), node, total)

    def _verdicts(self, node: ast.Call, items: ast.GeneratorExp) -> Iterator[ListReading]:
        """An `any` or an `all`, which needs only the first item that decides it."""
        test = items.elt if self._plain.calls(node, any) else ast.UnaryOp(ast.Not(), items.elt)
        found = _for_one_item(test, items.generators)
        if not found or (fixed := self._fixed_inputs(found[2])) is None:
            return
        function = _function([_ITEM, *(it.id for it in fixed)], found[1])

        def read(held: str) -> ast.expr:
            loop = changed(items.generators[0], iter=load(held))
            return changed(node, args=[changed(items, generators=[loop])])

        kept = _kept_list("deciding item", "add_if_deciding", function, *fixed)
        yield ListReading(found[0], kept, node, read)

    def _fixed_inputs(self, used: list[ast.expr]) -> list[ast.Name] | None:
        """The parameters in those expressions of an item. None if anything else may vary."""
        names = [load(it) for it in sorted(names_in(*used) - {_ITEM}) if not self._is_built_in(it)]
        if not (all(map(self._plain.is_inert, used)) and all(map(self._is_fixed, names))):
            return None
        # A parameter that is searched may well be a list, and then every item would have to wait.
        fixed = [it for it in names if it.id in self._facts.constants]
        is_searched = any(type(it) in (ast.In, ast.NotIn) for part in used for it in ast.walk(part))
        return None if fixed and is_searched else fixed

    def _shares(self, node: ast.Call) -> tuple[str, ast.expr, list[ast.expr]] | None:
        """The list, a list of what `$item` adds, and the user's expressions that are in that."""
        calls, item = self._plain.calls, load(_ITEM)
        alone = ast.Tuple([item], ast.Load())
        match node:
            case ast.Call(_, [ast.Name(name)], []) if calls(node, sum):
                return name, ast.List([item], ast.Load()), []
            case ast.Call(ast.Attribute(ast.Name(name), "count") as method, [wanted], []):
                counted = call(changed(method, value=alone), wanted)
                return name, ast.List([counted], ast.Load()), [wanted]
            case ast.Call(_, [ast.ListComp(each, loops)], []) if calls(node, sum, len):
                return _for_one_item(each, loops, is_counted=calls(node, len))
            case ast.Call(_, [ast.GeneratorExp(each, loops)], []) if calls(node, sum):
                return _for_one_item(each, loops)
        return None

    def _ranks(self, ranked: ast.Call, places: list[ast.expr]) -> Iterator[ListReading]:
        """A sorted copy that is read only at these places, if they are all near one end."""
        match ranked:
            case ast.Call(_, [ast.Name(name) as items], []):
                is_reversed = False
            case ast.Call(
                _, [ast.Name(name) as items], [ast.keyword("reverse", ast.Constant(bool(flag)))]
            ):
                is_reversed = flag
            case _:
                return
        ends = (not is_reversed, self._from_the_end), (is_reversed, self._from_the_start)
        for is_high, depths_of in ends:
            depths = [*map(depths_of, places)]
            if depths and all(depths) and not any(map(_is_deep, chain(*depths))):
                settings = ast.Constant(is_high), *chain(*depths)
                label = "highest" if is_high else "lowest"
                yield ListReading(name, _kept_list(label, "add_by_rank", *settings), items)

    def _only_places_read(self, name: str) -> list[ast.expr]:
        """There are none unless the variable is set once, and is used for nothing but its items."""
        facts = self._facts
        nodes = own_nodes(*facts.body)
        places = [
            it.slice
            for it in nodes
            if isinstance(it, ast.Subscript) and isinstance(it.ctx, ast.Load)
            if getattr(it.value, "id", None) == name
        ]
        private = facts.variables - facts.watched - facts.cells - names_in(*inner_scopes(nodes))
        is_only_read = name in private and mentions_in(*facts.body)[name] == 1 + len(places)
        return places if is_only_read else []

    def _from_the_end(self, place: ast.expr) -> list[ast.expr]:
        """The 3 and the 1 of `[-3:-1]`. There are none unless each bound is fixed and so given."""
        bounds: list[ast.expr | None] = [place]
        if isinstance(place, ast.Slice) and not place.step:
            bounds = [place.lower, place.upper] if place.upper else [place.lower]
        depths = []
        for bound in bounds:
            match bound:
                case ast.UnaryOp(ast.USub(), depth) if self._is_fixed(depth):
                    depths.append(depth)
                case _:
                    return []
        return depths

    def _from_the_start(self, place: ast.expr) -> list[ast.expr]:
        match place:
            case ast.Constant(int(at)):
                return [ast.Constant(at + 1)]
            case ast.Slice(None | ast.Constant(), ast.expr() as end, None) if self._is_fixed(end):
                return [end]
        return []

    def _is_fixed(self, node: ast.expr) -> bool:
        """Whether it is the same object throughout a call."""
        if not isinstance(node, ast.Name) or node.id in self._facts.constants:
            return isinstance(node, ast.Constant | ast.Name)
        value = self._facts.value_of(node) if self._facts.is_read_only else None
        return value is not None and is_plain(value, (tuple, frozenset, list, set))

    def _is_built_in(self, name: str) -> bool:
        value = self._facts.value_of(load(name))
        return any(value is it for it in (min, max, abs, len, range, sum))


def _for_one_item(
    each: ast.expr, loops: list[ast.comprehension], *, is_counted: bool = False
) -> tuple[str, ast.expr, list[ast.expr]] | None:
    """As `_shares`, for a comprehension over a variable."""
    match loops:
        case [ast.comprehension(ast.Name(own), ast.Name(name), tests)]:
            each, *tests = used = [renamed(part, {own: _ITEM}) for part in (each, *tests)]
            if is_counted:
                each = ast.Subscript(ast.Tuple([each, _ONE], ast.Load()), _ONE, ast.Load())
            loop = ast.comprehension(store(_ITEM), ast.Tuple([load(_ITEM)], ast.Load()), tests, 0)
            return name, ast.ListComp(each, [loop]), used
    return None


def _range(length: str) -> ast.expr:
    return call(runtime("range"), load(length))


def _is_deep(depth: ast.expr) -> bool:
    match depth:
        case ast.Constant(int(items)):
            return items > _MOST_RANKS
    return False


def _function(parameters: Sequence[str], body: ast.expr) -> ast.Lambda:
    arguments = ast.arguments([], [ast.arg(name) for name in parameters], None, [], [], None, [])
    return ast.Lambda(arguments, body)
