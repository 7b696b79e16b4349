"""Rewrites a function so that each draw is a statement of its own, in the order of evaluation.

`foe -= 2 * swing(throw)` becomes `$1 = swing(throw)` and `foe -= 2 * $1`. A comprehension, an
`and` or a conditional with a draw in it becomes loops and ifs.
"""

import ast
from collections.abc import Sequence

from boonbane.solving.merging import cursors
from boonbane.solving.merging.comprehensions import Comprehensions
from boonbane.solving.merging.function_facts import (
    FunctionFacts,
    RolledAsRead,
    rolls_as_it_goes,
    words_for,
)
from boonbane.solving.merging.syntax_trees import (
    all_nodes,
    assign,
    call,
    changed,
    load,
    method_call,
    names_in,
    own_nodes,
    runtime,
    store,
)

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


class BlockStart(ast.Pass):
    """A block starts here, though the statement draws nothing."""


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
        self._comprehensions = Comprehensions(facts, self)
        # Reading one of these after a draw may not be the same as reading it before.
        self.unsteady = set(facts.cells)
        for node in all_nodes(*facts.body):
            match node:
                case ast.Name(name, ast.Del()) | ast.NamedExpr(ast.Name(name)):
                    self.unsteady.add(name)

    def statements(self, body: Sequence[ast.stmt]) -> list[ast.stmt]:
        outer, self._out = (self._out, self._place), []
        for statement in body:
            self._place = statement if getattr(statement, "lineno", 0) else self._place
            if self._facts.draws(statement):
                self._statement(statement)
            else:
                self.emit(statement)
        lowered, (self._out, self._place) = self._out, outer
        return lowered

    def emit(self, statement: ast.stmt) -> None:
        has_place = getattr(statement, "lineno", 0)
        self._out.append(statement if has_place else ast.copy_location(statement, self._place))

    def emit_lowered(self, body: Sequence[ast.stmt]) -> None:
        self._out += self.statements(body)

    def new_variable(self, label: str) -> str:
        name = f"${len(self.labels)}"
        self.labels[name] = label
        return name

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign([ast.Name(name)], ast.ListComp() as value) if self._can_fill(
                name, value
            ):
                self._comprehensions.collect(value, name)
            case ast.Assign(targets, value) if any(map(self._facts.draws, targets)):
                self.emit(assign(name := self.new_variable(words_for(value)), self._value(value)))
                for target in targets:
                    self._store(target, name)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._statement(ast.Assign([target], value, lineno=0))
            case ast.AugAssign():
                self._augmented(node)
            case ast.Return(ast.Call() as value) if self._facts.is_draw(value):
                self.emit(changed(node, value=self._call(value, is_last=True)))
            case ast.Expr(
                ast.Call(
                    ast.Attribute(ast.Name() as owner, "extend"), [ast.GeneratorExp() as items], []
                )
            ) if self.is_stable(owner) and self._comprehensions.needs_loops(items):
                self._extend(node, owner.id, items)
            case ast.Assign() | ast.Expr() | ast.Return() if node.value:
                self.emit(changed(node, value=self._value(node.value)))
            case ast.If(test, body, orelse):
                self._if(self._value(_truth(test)), body, orelse)
            case ast.Match(subject, cases):
                subject = self._value(subject)
                cases = [changed(case, body=self.statements(case.body)) for case in cases]
                self.emit(changed(node, subject=subject, cases=cases))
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
                self.emit(changed(node, body=body, handlers=handlers, orelse=orelse))
            case _:
                self.emit(node)

    def _extend(self, node: ast.stmt, owner: str, items: ast.GeneratorExp) -> None:
        """A list takes each item as it is made. What any other object does is not known."""
        outer, self._out = self._out, []
        self._comprehensions.loops(items, lambda item: [method_call(owner, "append", item)])
        loops, self._out = self._out, outer
        self.emit(ast.If(call(runtime("is_list"), load(owner)), loops, [node]))

    def _store(self, target: ast.expr, name: str) -> None:
        """Python unpacks the whole value, and then works out each target as it comes to it."""
        if not isinstance(target, ast.Tuple | ast.List):
            self.emit(ast.Assign([self._value(target)], load(name), lineno=0))
            return
        parts = {self.new_variable(words_for(each)): each for each in target.elts}
        stores = [
            changed(each, value=store(part)) if isinstance(each, ast.Starred) else store(part)
            for part, each in parts.items()
        ]
        self.emit(ast.Assign([changed(target, elts=stores)], load(name), lineno=0))
        for part, each in parts.items():
            self._store(each.value if isinstance(each, ast.Starred) else each, part)

    def _can_fill(self, name: str, value: ast.ListComp) -> bool:
        """Whether nothing could see the list under its name before it is whole."""
        facts = self._facts
        seen = facts.cells | facts.globals | facts.watched | names_in(value)
        return name not in seen and not self._tries and self._comprehensions.needs_loops(value)

    def _handler(self, handler: ast.ExceptHandler) -> ast.ExceptHandler:
        """One that needs its exception stays whole."""
        raises = any(isinstance(node, ast.Raise) for node in own_nodes(*handler.body))
        if handler.name or raises:
            return handler
        return changed(handler, body=self.statements(handler.body))

    def _if(self, test: ast.expr, body: Sequence[ast.stmt], orelse: Sequence[ast.stmt]) -> None:
        self.emit(ast.If(test, self.statements(body), self.statements(orelse)))

    def _while(self, node: ast.While) -> None:
        if not self._facts.draws(node.test):
            body, orelse = self.statements(node.body), self.statements(node.orelse)
            self.emit(changed(node, body=body, orelse=orelse))
            return
        leave: list[ast.stmt] = [ast.Break()]
        if node.orelse:
            ended = self.new_variable("whether a loop ended")
            self.emit(assign(ended, ast.Constant(False)))
            leave.insert(0, assign(ended, ast.Constant(True)))
        body = self.statements([ast.If(node.test, node.body, leave)])
        self.emit(ast.While(ast.Constant(True), body, []))
        if node.orelse:
            self._if(load(ended), node.orelse, [])

    def _for(self, node: ast.For) -> None:
        if isinstance(node.iter, ast.GeneratorExp) and self._facts.can_become_loops(node.iter):
            # No state can hold a generator, so its loops take the place of this one.
            def turn(item: ast.expr) -> list[ast.stmt]:
                return [ast.Assign([node.target], item, lineno=0), *node.body]

            self._comprehensions.loops(node.iter, turn, node.orelse)
            return
        items = self._value(node.iter)
        body, orelse = self.statements(node.body), self.statements(node.orelse)
        if rolls_as_it_goes(node):
            body.insert(0, ast.copy_location(BlockStart(), self._place))
        if has_draws(*body, *orelse):
            unused = isinstance(node.target, ast.Name) and self._facts.is_unused(node.target.id)
            items = call(runtime("counter"), self._cursor(items)) if unused else self._cursor(items)
        self.emit(changed(node, iter=items, body=body, orelse=orelse))

    def _cursor(self, items: ast.expr) -> ast.expr:
        """`zip(a, b)` gives an iterator that cannot be copied, so a cursor takes its place."""
        if type(items) is RolledAsRead:
            return call(runtime("unrolled_cursor"), *items.args)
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
        if isinstance(target, ast.Name) and self.is_stable(target):
            self.emit(changed(node, value=self._value(node.value)))
            return
        if isinstance(target, ast.Attribute):
            target = changed(target, value=self._kept(self._value(target.value)))
        elif isinstance(target, ast.Subscript):
            owner = self._kept(self._value(target.value))
            target = changed(target, value=owner, slice=self._kept(self._value(target.slice)))
        old = self.new_variable(words_for(node.target))
        self.emit(assign(old, changed(target, ctx=ast.Load())))
        self.emit(changed(node, target=store(old), value=self._value(node.value)))
        self.emit(ast.Assign([target], load(old), lineno=0))

    def is_stable(self, node: ast.expr) -> bool:
        """Whether it is the same after a draw. A rule that rebinds a global is not merged."""
        if isinstance(node, ast.Name):
            return node.id not in self.unsteady
        return isinstance(node, ast.Constant) or self._facts.value_of(node) is not None

    def _kept(self, node: ast.expr) -> ast.expr:
        """The expression, worked out now for use later."""
        if self.is_stable(node):
            return node
        if isinstance(node, ast.Starred):
            return changed(node, value=self._kept(ast.Tuple([node], ast.Load())))
        if isinstance(node, ast.FormattedValue):
            return ast.FormattedValue(self._kept(ast.JoinedStr([node])), -1, None)
        if isinstance(node, ast.Slice):
            parts = {name: part for name, part in ast.iter_fields(node) if part}
            return changed(node, **{name: self._kept(part) for name, part in parts.items()})
        self.emit(assign(name := self.new_variable(words_for(node)), node))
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
                return self._comprehensions.reduced(node) or self._call(node)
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
                self.emit(ast.Assign([target], value, lineno=0))
                return value
            case ast.IfExp(test, body, orelse):
                name = self.new_variable(words_for(node))
                self._if(self._value(_truth(test)), [assign(name, body)], [assign(name, orelse)])
                return load(name)
            case ast.BoolOp(operator, [first, *others]):
                self.emit(assign(name := self.new_variable(words_for(node)), self._value(first)))
                rest = others[0] if len(others) == 1 else ast.BoolOp(operator, others)
                goes_on = isinstance(operator, ast.And)
                test = load(name) if goes_on else ast.UnaryOp(ast.Not(), load(name))
                self._if(test, [assign(name, rest)], [])
                return load(name)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() if (
                self._comprehensions.needs_loops(node)
            ):
                return self._comprehensions.collect(node, self.new_variable("a comprehension"))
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
            direct or (function.attr in _FIXED_METHODS and self.is_stable(function.value))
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
    return any(isinstance(node, DrawStatement | BlockStart) for node in own_nodes(*lowered))
