"""Splits a lowered function into blocks, each of which starts at a draw or where paths join."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from boonbane.solving.merging.lowering import BlockStart, DrawStatement
from boonbane.solving.merging.syntax_trees import (
    FUNCTIONS,
    RESULT,
    assign,
    call,
    changed,
    load,
    own_nodes,
    rewritten,
    runtime,
    store,
)

_ITEM = "$item"


@dataclass(eq=False)
class BlockSource:
    """Every path through `body` ends in a `Goto`. The block with no body is the function's end.

    The head of a loop has the `loop` itself, and that of a `for` has the name of its `cursor`.
    """

    body: list[ast.stmt] = field(default_factory=list)
    line: int = 0
    draws: bool = False
    cursor: str | None = None
    loop: ast.For | ast.While | None = None
    is_outermost: bool = False


_STARTS = DrawStatement, BlockStart


class Goto(ast.Pass):
    target: BlockSource


def _goto(target: BlockSource) -> Goto:
    jump = Goto()
    jump.target = target
    return jump


def _always_leaves(body: Sequence[ast.stmt]) -> bool:
    match body[-1:]:
        case [ast.If(_, if_so, if_not)]:
            return _always_leaves(if_so) and _always_leaves(if_not)
        case [Goto() | ast.Raise()]:
            return True
    return False


@dataclass(frozen=True)
class _Surroundings:
    """Where `break` and `continue` lead, and the handlers of each try that is open."""

    after_loop: BlockSource | None = None
    next_turn: BlockSource | None = None
    handlers: tuple[list[ast.ExceptHandler], ...] = ()


class Splitting:
    """`blocks` starts with the function's entry. `end` is reached with `$result` set."""

    def __init__(self, body: Sequence[ast.stmt]) -> None:
        self.blocks: list[BlockSource] = []
        self.end = BlockSource(line=body[-1].lineno)
        self.cursors: list[str] = []
        self._block([*body, ast.copy_location(ast.Return(), body[-1])], self.end, _Surroundings())

    def cut_after_draw(self, block: BlockSource) -> None:
        """Make a block of its own of all that follows the draw."""
        rest = self._new(block.line)
        rest.body, block.body = block.body[1:], [block.body[0], _goto(rest)]

    def _new(self, line: int) -> BlockSource:
        self.blocks.append(block := BlockSource(line=line))
        return block

    def _fill(self, block: BlockSource, body: list[ast.stmt], around: _Surroundings) -> None:
        for handlers in reversed(around.handlers):
            body = [ast.Try(body, handlers, [], [])]
        block.body = body

    def _block(
        self, statements: Sequence[ast.stmt], after: BlockSource, around: _Surroundings
    ) -> BlockSource:
        if not statements:
            return after
        block = self._new(statements[0].lineno)
        block.draws = isinstance(statements[0], DrawStatement)
        is_start = isinstance(statements[0], _STARTS)
        head, rest = (statements[:1], statements[1:]) if is_start else ([], statements)
        self._fill(block, [*head, *self._run(rest, after, around)], around)
        return block

    def _run(
        self, statements: Sequence[ast.stmt], after: BlockSource, around: _Surroundings
    ) -> list[ast.stmt]:
        """The statements up to the next draw, and the jumps that follow them."""
        body: list[ast.stmt] = []
        for at, statement in enumerate(statements):
            if isinstance(statement, _STARTS):
                return [*body, _goto(self._block(statements[at:], after, around))]
            if any(isinstance(node, _STARTS) for node in own_nodes(statement)):
                later = self._block(statements[at + 1 :], after, around)
                return body + self._split(statement, later, around)
            body += self._with_gotos([statement], around)
            # A jump that is never reached would keep alive all that is read where it leads.
            if _always_leaves(body):
                return body
        return [*body, _goto(after)]

    def _split(self, node: ast.stmt, after: BlockSource, around: _Surroundings) -> list[ast.stmt]:
        def run(statements: Sequence[ast.stmt]) -> list[ast.stmt]:
            return self._run(statements, after, around)

        if isinstance(node, ast.If):
            return [changed(node, body=run(node.body), orelse=run(node.orelse))]
        if isinstance(node, ast.Match):
            cases = [changed(case, body=run(case.body)) for case in node.cases]
            return [changed(node, cases=cases), _goto(after)]
        if isinstance(node, ast.Try):
            handlers = [changed(handler, body=run(handler.body)) for handler in node.handlers]
            inside = replace(around, handlers=(*around.handlers, handlers))
            return [_goto(self._block(node.body, self._block(node.orelse, after, around), inside))]
        assert isinstance(node, ast.For | ast.While)
        head = self._new(node.lineno)
        head.loop, head.is_outermost = node, around.next_turn is None
        turn = self._run(node.body, head, replace(around, after_loop=after, next_turn=head))
        if isinstance(node, ast.While):
            endless = isinstance(node.test, ast.Constant) and node.test.value
            test = ast.copy_location(ast.If(node.test, turn, run(node.orelse)), node)
            self._fill(head, turn if endless else [test], around)
            return [_goto(head)]
        cursor = head.cursor = f"$for{len(self.cursors)}"
        self.cursors.append(cursor)
        both = ast.Tuple([store(_ITEM), store(cursor)], ast.Store())
        has_item = ast.Compare(load(cursor), [ast.IsNot()], [ast.Constant(None)])
        turn.insert(0, ast.copy_location(ast.Assign([node.target], load(_ITEM), lineno=0), node))
        step = [
            ast.Assign([both], call(runtime("advance"), load(cursor)), lineno=0),
            ast.If(has_item, turn, run(node.orelse)),
        ]
        self._fill(head, [ast.copy_location(each, node) for each in step], around)
        return [ast.copy_location(assign(cursor, node.iter), node), _goto(head)]

    def _with_gotos(self, statements: Sequence[ast.stmt], around: _Surroundings) -> list[ast.stmt]:
        """Statements with no draws stay as they are, but for the jumps that leave them."""

        def jump(node: ast.AST) -> ast.AST | list[ast.stmt] | None:
            match node:
                case ast.Return(value):
                    result = ast.copy_location(assign(RESULT, value or ast.Constant(None)), node)
                    return [result, _goto(self.end)]
                case ast.Break() if around.after_loop:
                    return _goto(around.after_loop)
                case ast.Continue() if around.next_turn:
                    return _goto(around.next_turn)
                case ast.For() | ast.While():
                    body = self._with_gotos(node.body, _Surroundings())
                    return changed(node, body=body, orelse=self._with_gotos(node.orelse, around))
                case ast.AnnAssign(target, _, ast.expr() as value):
                    return ast.copy_location(ast.Assign([target], value, lineno=0), node)
                case ast.Global() | ast.Nonlocal() | ast.AnnAssign():
                    # Each block declares its own, and would reject an annotation beside those.
                    return ast.Pass()
            return node if isinstance(node, (*FUNCTIONS, ast.expr)) else None

        return rewritten(ast.Module(list(statements), []), jump).body
