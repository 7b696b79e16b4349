"""Rewrites a function so that each draw is a statement of its own, in the order of evaluation.

`foe -= 2 * swing(throw)` becomes `$1 = swing(throw)` and `foe -= 2 * $1`. A comprehension, an
`and` or a conditional with a draw in it becomes loops and ifs.
"""

import ast
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from boonbane.solving.merging import cursors
from boonbane.solving.merging.function_facts import FunctionFacts, words_for
from boonbane.solving.merging.runtime import SUM_COMPENSATES
from boonbane.solving.merging.syntax_trees import (
    Comprehension,
    assign,
    call,
    changed,
    jumps_out,
    load,
    names_in,
    names_loaded,
    own_nodes,
    own_scope,
    renamed,
    runtime,
    store,
)

# Gives the body of a loop, from the expression of its item, or those of its key and value.
Turn: TypeAlias = Callable[..., list[ast.stmt]]

# Looking these up on a variable gives the same method before a draw as after it.
_FIXED_METHODS = frozenset(dir(list) + dir(set) + dir(dict) + dir(str))
_OPERAND_FIELDS: dict[type[ast.expr], tuple[str, ...]] = {
    ast.BinOp: ("left", "right"),
    ast.UnaryOp: ("operand",),
    ast.Attribute: ("value",),
    ast.Subscript: ("value", "slice"),
    ast.Slice: ("lower", "upper", "step"),
    ast.Starred: ("value",),
    ast.FormattedValue: ("value", "format_spec"),
}


class DrawStatement(ast.Assign):
    """`$n = call`, where the call may use the throw. A block starts here."""


class Lowering:
    """`labels` says what each new variable stands for, in words for a refusal.

    `sources` has the variables from which each one that is worked out before a draw is made.
    """

    def __init__(self, facts: FunctionFacts) -> None:
        self.labels: dict[str, str] = {}
        self.sources: dict[str, set[str]] = {}
        self._facts = facts
        self._out: list[ast.stmt] = []
        self._place: ast.AST = facts.body[0]
        self._tries = 0
        # Reading one of these after a draw may not be the same as reading it before.
        self._unsteady = set(facts.cells)
        for node in (node for statement in facts.body for node in ast.walk(statement)):
            match node:
                case ast.Name(name, ast.Del()) | ast.NamedExpr(ast.Name(name)):
                    self._unsteady.add(name)

    def statements(self, body: Sequence[ast.stmt]) -> list[ast.stmt]:
        outer, self._out = (self._out, self._place), []
        for statement in body:
            self._place = statement if getattr(statement, "lineno", 0) else self._place
            if self._facts.draws(statement):
                self._statement(statement)
            else:
                self._emit(statement)
        lowered, (self._out, self._place) = self._out, outer
        return lowered

    def _emit(self, statement: ast.stmt) -> None:
        has_place = getattr(statement, "lineno", 0)
        self._out.append(statement if has_place else ast.copy_location(statement, self._place))

    def new_variable(self, label: str) -> str:
        name = f"${len(self.labels)}"
        self.labels[name] = label
        return name

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign([ast.Name(name)], ast.ListComp() as value) if self._can_fill(
                name, value
            ):
                self._collect(value, name)
            case ast.Assign(targets, value) if any(map(self._facts.draws, targets)):
                self._emit(assign(name := self.new_variable(words_for(value)), self._value(value)))
                for target in targets:
                    self._store(target, name)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._statement(ast.Assign([target], value, lineno=0))
            case ast.AugAssign():
                self._augmented(node)
            case ast.Return(ast.Call() as value) if self._facts.is_draw(value):
                self._emit(changed(node, value=self._call(value, is_last=True)))
            case ast.Expr(
                ast.Call(
                    ast.Attribute(ast.Name() as owner, "extend"), [ast.GeneratorExp() as items], []
                )
            ) if self._is_stable(owner) and self._needs_loops(items):
                self._extend(node, owner.id, items)
            case ast.Assign() | ast.Expr() | ast.Return() if node.value:
                self._emit(changed(node, value=self._value(node.value)))
            case ast.If(test, body, orelse):
                self._if(self._value(_truth(test)), body, orelse)
            case ast.Match(subject, cases):
                subject = self._value(subject)
                cases = [changed(case, body=self.statements(case.body)) for case in cases]
                self._emit(changed(node, subject=subject, cases=cases))
            case ast.While():
                self._while(node)
            case ast.For():
                self._for(node)
            case ast.Try(body, handlers, orelse, []):
                self._tries += 1
                body = self.statements(body)
                self._tries -= 1
                handlers = [self._handler(handler) for handler in handlers]
                orelse = self.statements(orelse)
                self._emit(changed(node, body=body, handlers=handlers, orelse=orelse))
            case _:
                self._emit(node)

    def _extend(self, node: ast.stmt, owner: str, items: ast.GeneratorExp) -> None:
        """A list takes each item as it is made. What any other object does is not known."""
        outer, self._out = self._out, []
        self._loops(items, lambda item: [_method(owner, "append", item)])
        loops, self._out = self._out, outer
        self._emit(ast.If(call(runtime("is_list"), load(owner)), loops, [node]))

    def _store(self, target: ast.expr, name: str) -> None:
        """Python unpacks the whole value, and then works out each target as it comes to it."""
        if not isinstance(target, ast.Tuple | ast.List):
            self._emit(ast.Assign([self._value(target)], load(name), lineno=0))
            return
        parts = {self.new_variable(words_for(each)): each for each in target.elts}
        stores = [
            changed(each, value=store(part)) if isinstance(each, ast.Starred) else store(part)
            for part, each in parts.items()
        ]
        self._emit(ast.Assign([changed(target, elts=stores)], load(name), lineno=0))
        for part, each in parts.items():
            self._store(each.value if isinstance(each, ast.Starred) else each, part)

    def _can_fill(self, name: str, value: ast.ListComp) -> bool:
        """Whether nothing could see the list under its name before it is whole."""
        facts = self._facts
        seen = facts.cells | facts.globals | facts.watched | names_in(value)
        return name not in seen and not self._tries and self._needs_loops(value)

    def _handler(self, handler: ast.ExceptHandler) -> ast.ExceptHandler:
        """One that needs its exception stays whole."""
        raises = any(isinstance(node, ast.Raise) for node in own_nodes(*handler.body))
        if handler.name or raises:
            return handler
        return changed(handler, body=self.statements(handler.body))

    def _if(self, test: ast.expr, body: Sequence[ast.stmt], orelse: Sequence[ast.stmt]) -> None:
        self._emit(ast.If(test, self.statements(body), self.statements(orelse)))

    def _while(self, node: ast.While) -> None:
        if not self._facts.draws(node.test):
            body, orelse = self.statements(node.body), self.statements(node.orelse)
            self._emit(changed(node, body=body, orelse=orelse))
            return
        leave: list[ast.stmt] = [ast.Break()]
        if node.orelse:
            ended = self.new_variable("whether a loop ended")
            self._emit(assign(ended, ast.Constant(False)))
            leave.insert(0, assign(ended, ast.Constant(True)))
        body = self.statements([ast.If(node.test, node.body, leave)])
        self._emit(ast.While(ast.Constant(True), body, []))
        if node.orelse:
            self._if(load(ended), node.orelse, [])

    def _for(self, node: ast.For) -> None:
        if isinstance(node.iter, ast.GeneratorExp) and self._facts.can_become_loops(node.iter):
            # No state can hold a generator, so its loops take the place of this one.
            def turn(item: ast.expr) -> list[ast.stmt]:
                return [ast.Assign([node.target], item, lineno=0), *node.body]

            self._loops(node.iter, turn, node.orelse)
            return
        items = self._value(node.iter)
        body, orelse = self.statements(node.body), self.statements(node.orelse)
        if has_draws(*body, *orelse):
            unused = isinstance(node.target, ast.Name) and self._facts.is_unused(node.target.id)
            items = call(runtime("counter"), self._cursor(items)) if unused else self._cursor(items)
        self._emit(changed(node, iter=items, body=body, orelse=orelse))

    def _cursor(self, items: ast.expr) -> ast.expr:
        """`zip(a, b)` gives an iterator that cannot be copied, so a cursor takes its place."""
        if isinstance(items, ast.Call) and not any(isinstance(a, ast.Starred) for a in items.args):
            function = self._facts.value_of(items.func)
            if items.args and any(function is each for each in cursors.COMBINING):
                inner = items.args if function is zip else items.args[:1]
                arguments = [*map(self._cursor, inner), *items.args[len(inner) :]]
                return ast.Call(runtime("cursor_for"), [items.func, *arguments], items.keywords)
            if any(function is each for each in cursors.STARTING):
                return ast.Call(runtime("cursor_for"), [items.func, *items.args], items.keywords)
        return call(runtime("cursor"), items)

    def _augmented(self, node: ast.AugAssign) -> None:
        target = node.target
        if isinstance(target, ast.Name) and self._is_stable(target):
            self._emit(changed(node, value=self._value(node.value)))
            return
        if isinstance(target, ast.Attribute):
            target = changed(target, value=self._kept(self._value(target.value)))
        elif isinstance(target, ast.Subscript):
            owner = self._kept(self._value(target.value))
            target = changed(target, value=owner, slice=self._kept(self._value(target.slice)))
        old = self.new_variable(words_for(node.target))
        self._emit(assign(old, changed(target, ctx=ast.Load())))
        self._emit(changed(node, target=store(old), value=self._value(node.value)))
        self._emit(ast.Assign([target], load(old), lineno=0))

    def _is_stable(self, node: ast.expr) -> bool:
        """Whether it is the same after a draw. A rule that rebinds a global is not merged."""
        if isinstance(node, ast.Name):
            return node.id not in self._unsteady
        return isinstance(node, ast.Constant) or self._facts.value_of(node) is not None

    def _kept(self, node: ast.expr) -> ast.expr:
        """The expression, worked out now for use later."""
        if self._is_stable(node):
            return node
        if isinstance(node, ast.Starred):
            return changed(node, value=self._kept(ast.Tuple([node], ast.Load())))
        if isinstance(node, ast.FormattedValue):
            return ast.FormattedValue(self._kept(ast.JoinedStr([node])), -1, None)
        if isinstance(node, ast.Slice):
            parts = {name: part for name, part in ast.iter_fields(node) if part}
            return changed(node, **{name: self._kept(part) for name, part in parts.items()})
        self._emit(assign(name := self.new_variable(words_for(node)), node))
        self.sources[name] = names_in(node)
        return load(name)

    def _operands(self, nodes: Sequence[ast.expr], first: int = 0) -> list[ast.expr]:
        """Those before the last draw are worked out before it, as are the `first` few."""
        last = max([at for at, node in enumerate(nodes) if self._facts.draws(node)], default=0)
        return [
            self._kept(self._value(node)) if at < max(last, first) else self._value(node)
            for at, node in enumerate(nodes)
        ]

    def _value(self, node: ast.expr) -> ast.expr:
        """Emit the expression's draws, and give what is left of it."""
        if not self._facts.draws(node):
            return node
        match node:
            case ast.Call():
                return self._reduced(node) or self._call(node)
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return changed(node, elts=self._operands(items))
            case ast.JoinedStr(parts):
                return changed(node, values=self._operands(parts))
            case ast.Dict(keys, values) if None not in keys:
                pairs = zip(filter(None, keys), values, strict=True)
                both = self._operands([part for pair in pairs for part in pair])
                return changed(node, keys=both[::2], values=both[1::2])
            case ast.Compare(left, _, [right, *later]) if not any(map(self._facts.draws, later)):
                left, right = self._operands([left, right])
                return changed(node, left=left, comparators=[right, *later])
            case ast.NamedExpr(target, value):
                value = self._kept(self._value(value))
                self._emit(ast.Assign([target], value, lineno=0))
                return value
            case ast.IfExp(test, body, orelse):
                name = self.new_variable(words_for(node))
                self._if(self._value(_truth(test)), [assign(name, body)], [assign(name, orelse)])
                return load(name)
            case ast.BoolOp(operator, [first, *others]):
                self._emit(assign(name := self.new_variable(words_for(node)), self._value(first)))
                rest = others[0] if len(others) == 1 else ast.BoolOp(operator, others)
                goes_on = isinstance(operator, ast.And)
                test = load(name) if goes_on else ast.UnaryOp(ast.Not(), load(name))
                self._if(test, [assign(name, rest)], [])
                return load(name)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() if self._needs_loops(node):
                return self._collect(node, self.new_variable("a comprehension"))
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                outer, *clauses = node.generators
                outer = changed(outer, iter=self._value(outer.iter))
                return changed(node, generators=[outer, *clauses])
        fields = [name for name in _OPERAND_FIELDS.get(type(node), ()) if getattr(node, name)]
        operands = self._operands([getattr(node, name) for name in fields])
        return changed(node, **dict(zip(fields, operands, strict=True)))

    def _call(self, node: ast.Call, *, is_last: bool = False) -> ast.expr:
        facts, function = self._facts, node.func
        if any(each.arg is None for each in node.keywords[:-1]):
            return node
        direct = facts.is_on_the_throw(node)
        is_method = isinstance(function, ast.Attribute) and (
            direct or (function.attr in _FIXED_METHODS and self._is_stable(function.value))
        )
        given = [*node.args, *(each.value for each in node.keywords)]
        # Dice text is worked out beforehand, so that the draw depends on the text alone.
        texts = [at + 2 for at, each in enumerate(given) if direct and type(each) is ast.JoinedStr]
        head = ast.Constant(None) if is_method else function
        head, *given = self._operands([head, *given], first=max(texts, default=0))
        named = zip(node.keywords, given[len(node.args) :], strict=True)
        lowered = changed(
            node,
            func=function if is_method else head,
            args=given[: len(node.args)],
            keywords=[changed(keyword, value=value) for keyword, value in named],
        )
        if not facts.is_draw(node):
            return lowered
        name = self.new_variable(_draw_label(node))
        value = lowered if direct else self._helper_call(lowered, is_last)
        self._out.append(ast.copy_location(DrawStatement([store(name)], value, lineno=0), node))
        return load(name)

    def _helper_call(self, node: ast.Call, is_last: bool) -> ast.expr:
        """Within a try, or with := in its arguments, a call cannot be left and come back to."""
        stays = self._tries or any(isinstance(each, ast.NamedExpr) for each in ast.walk(node))
        way = "call" if stays else "tail_call" if is_last else "resumable_call"
        made = changed(node, func=runtime(way), args=[node.func, *node.args])
        return ast.IfExp(runtime("is_resuming"), call(runtime("resume")), made)

    def _needs_loops(self, node: Comprehension) -> bool:
        """Not where only its first iterable draws, and can be worked out beforehand."""
        first, draws = node.generators[0].iter, self._facts.draws
        within = any(map(draws, own_scope(node))) or (
            type(first) is ast.GeneratorExp and draws(first)
        )
        return within and self._facts.can_become_loops(node)

    def _loops(self, node: Comprehension, turn: Turn, orelse: Sequence[ast.stmt] = ()) -> None:
        """Emit the comprehension as loops around `turn`, in which a break leaves them all."""
        names = names_in(*(each.target for each in node.generators))
        own = {name: self.new_variable(name) for name in sorted(names)}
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
        self._out += self.statements(body)

    def _collect(self, node: Comprehension, name: str) -> ast.expr:
        is_dict = isinstance(node, ast.DictComp)
        self._emit(assign(name, ast.Dict([], []) if is_dict else ast.List([], ast.Load())))
        method = "__setitem__" if is_dict else "append"
        self._loops(node, lambda *item: [_method(name, method, *item)])
        return call(runtime("set"), load(name)) if isinstance(node, ast.SetComp) else load(name)

    def _reduced(self, node: ast.Call) -> ast.expr | None:
        """`sum`, `max` and the like over a comprehension, as a loop that keeps only the result."""
        function, items = self._facts.value_of(node.func), node.args[0] if node.args else None
        if not isinstance(items, ast.GeneratorExp | ast.ListComp) or not self._needs_loops(items):
            return None
        others = [*node.args[1:], *(each.value for each in node.keywords)]
        if not all(map(self._is_inert, others)) or any(it.arg is None for it in node.keywords):
            return None
        lazy = isinstance(items, ast.GeneratorExp)
        name = self.new_variable(f"{words_for(node.func)}(…)")
        keys = [each.value for each in node.keywords if each.arg == "key"]

        def fold(start: ast.expr, step: Callable[[ast.expr], ast.expr]) -> None:
            self._emit(assign(name, start))
            self._loops(items, lambda item: [assign(name, step(item))])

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
            self._emit(assign(name, ast.Constant(function is all)))
            self._loops(items, lambda item: [ast.If(item, [*if_so], [*if_not])])
            return load(name)
        if function is next and lazy:
            self._emit(assign(name, ast.Tuple([], ast.Load())))
            self._loops(items, lambda it: [assign(name, ast.Tuple([it], ast.Load())), ast.Break()])
            return changed(node, args=[call(runtime("iter"), load(name)), *node.args[1:]])
        if function is not any and function is not all and self._facts.is_consumer(node.func):
            return changed(node, args=[self._collect(items, name), *node.args[1:]])
        return None

    def _is_inert(self, node: ast.expr) -> bool:
        """Whether it makes no difference when the expression is worked out."""
        match node:
            case ast.Lambda(ast.arguments(defaults=[], kw_defaults=[])):
                return self._unsteady.isdisjoint(names_in(node) - self._facts.cells)
            case ast.UnaryOp(_, ast.Constant()):
                return True
        return self._is_stable(node)


def _method(owner: str, name: str, *arguments: ast.expr) -> ast.stmt:
    return ast.Expr(call(ast.Attribute(load(owner), name, ast.Load()), *arguments))


def _term(item: ast.expr, lazy: bool) -> ast.expr:
    return call(runtime("term"), item, ast.Constant(not lazy))


def _truth(test: ast.expr) -> ast.expr:
    """The test, with `and` and `or` giving truth values, so that no operand is asked twice."""
    match test:
        case ast.BoolOp(_, values):
            negated = [ast.UnaryOp(ast.Not(), _truth(each)) for each in values]
            return changed(test, values=[ast.UnaryOp(ast.Not(), each) for each in negated])
        case ast.UnaryOp(ast.Not(), operand):
            return changed(test, operand=_truth(operand))
    return test


def _draw_label(node: ast.Call) -> str:
    match node.args:
        case [ast.Constant(str(name)), *_]:
            return name
    return f"{words_for(node.func)}()"


def has_draws(*lowered: ast.stmt) -> bool:
    return any(isinstance(node, DrawStatement) for node in own_nodes(*lowered))
