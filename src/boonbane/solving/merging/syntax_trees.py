"""Small tools for Python's syntax trees. None changes the tree that it is given."""

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import NamedTuple, TypeAlias, TypeVar, cast

Node = TypeVar("Node", bound=ast.AST)
Comprehension: TypeAlias = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

# No name of the user's can start with $, so these never clash with one.
RUNTIME, RESULT = "$run", "$result"
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def store(name: str) -> ast.Name:
    return ast.Name(name, ast.Store())


def assign(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([store(name)], value, lineno=0)


def call(function: ast.expr, *arguments: ast.expr) -> ast.Call:
    return ast.Call(function, list(arguments), [])


def method_call(owner: str, name: str, *arguments: ast.expr) -> ast.stmt:
    return ast.Expr(call(ast.Attribute(load(owner), name, ast.Load()), *arguments))


def runtime(name: str) -> ast.Attribute:
    """A member of the `Runtime` that each block is given."""
    return ast.Attribute(load(RUNTIME), name, ast.Load())


def is_of_runtime(node: ast.expr) -> bool:
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == RUNTIME


def function_definition(
    name: str, parameters: Sequence[str], body: list[ast.stmt]
) -> ast.FunctionDef:
    made = ast.parse("def made(): pass").body[0]
    assert isinstance(made, ast.FunctionDef)
    arguments = changed(made.args, args=[ast.arg(each) for each in parameters])
    return changed(made, name=name, args=arguments, body=body)


def changed(node: Node, **fields: object) -> Node:
    twin = copy(node)
    for name, value in fields.items():
        setattr(twin, name, value)
    return twin


def rewritten(node: Node, change: Callable[[ast.AST], ast.AST | list[ast.stmt] | None]) -> Node:
    """A copy in which each node for which `change` gives something is replaced by that."""

    def visit(value: object) -> object:
        if isinstance(value, list):
            items = map(visit, value)
            return [it for each in items for it in (each if isinstance(each, list) else [each])]
        if not isinstance(value, ast.AST):
            return value
        if (new := change(value)) is not None:
            return new
        fields = {name: visit(old) for name, old in ast.iter_fields(value)}
        return changed(value, **fields) if fields else value

    return cast("Node", visit(node))


def renamed(node: Node, names: Mapping[str, str]) -> Node:
    def rename(each: ast.AST) -> ast.AST | None:
        is_listed = isinstance(each, ast.Name) and each.id in names
        return changed(each, id=names[each.id]) if is_listed else None  # type: ignore[attr-defined]

    return rewritten(node, rename)


def own_nodes(*roots: ast.AST) -> list[ast.AST]:
    """Each node, but nothing within a function or a class that is defined there."""
    return _nodes(roots, FUNCTIONS)


def all_nodes(*roots: ast.AST) -> list[ast.AST]:
    return _nodes(roots, ())


def _nodes(roots: Iterable[ast.AST], closed: tuple[type, ...]) -> list[ast.AST]:
    """Splitting a small function is mostly such walks, for which `ast.walk` is slow."""
    found, waiting = [], list(roots)
    while waiting:
        found.append(node := waiting.pop())
        if type(node) is not ast.Name and not isinstance(node, closed):
            for field in node._fields:
                part = getattr(node, field, None)
                if type(part) is list:
                    waiting += [it for it in part if isinstance(it, ast.AST)]
                elif isinstance(part, ast.AST):
                    waiting.append(part)
    return found


def own_scope(node: Comprehension) -> list[ast.AST]:
    """All of a comprehension but its first iterable, which belongs to the scope around it."""
    first = node.generators[0]
    others = [part for part in ast.iter_child_nodes(node) if part is not first]
    return [first.target, *first.ifs, *others]


def names_in(*roots: ast.AST) -> set[str]:
    """Every variable that is mentioned, at any depth."""
    found = set()
    for node in all_nodes(*roots):
        if isinstance(node, ast.Name):
            found.add(node.id)
        elif isinstance(node, ast.Nonlocal):
            found.update(node.names)
        elif name := name_bound_by(node):
            found.add(name)
    return found


def comprehension_variables(body: Sequence[ast.stmt]) -> set[str]:
    return names_in(*(it.target for it in own_nodes(*body) if isinstance(it, ast.comprehension)))


def appended_to(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The variable of each `name.append` among them."""
    for node in nodes:
        match node:
            case ast.Attribute(ast.Name(name), "append"):
                yield name


def functions_in(*roots: ast.AST) -> list[ast.AST]:
    """The functions and classes that are defined there."""
    return [node for node in own_nodes(*roots) if isinstance(node, FUNCTIONS)]


def inner_scopes(nodes: Iterable[ast.AST]) -> set[ast.AST]:
    """Within these, a name may be another variable, or be read only later."""
    return {node for node in nodes if isinstance(node, (*FUNCTIONS, *COMPREHENSIONS))}


def mentions_in(*roots: ast.AST) -> Counter[str | None]:
    """How often each variable is read or set, but not within a function that is defined there."""
    nodes = own_nodes(*roots)
    return Counter(it.id if isinstance(it, ast.Name) else name_bound_by(it) for it in nodes)


def names_loaded(*roots: ast.AST) -> set[str]:
    """Every variable whose value is looked at, at any depth."""
    found = set()
    for node in all_nodes(*roots):
        match node:
            case ast.Name(name, ast.Load()) | ast.AugAssign(ast.Name(name)):
                found.add(name)
    return found


def name_bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store() | ast.Del()):
            return name
        case ast.alias(name, alias):
            return alias or name.partition(".")[0]
        case ast.MatchMapping():
            return node.rest
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return node.name
        case ast.ExceptHandler() | ast.MatchAs() | ast.MatchStar():
            return node.name
    return None


class Addition(NamedTuple):
    """`name += term`, or the same with a minus or written out."""

    name: str
    sign: ast.operator
    term: ast.expr


def addition(node: ast.AST) -> Addition | None:
    match node:
        case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub() as sign, term):
            return Addition(name, sign, term)
        case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(same), sign, term)) if name == same:
            return Addition(name, sign, term) if isinstance(sign, ast.Add | ast.Sub) else None
    return None


def terms_of(node: ast.expr) -> Iterator[ast.expr]:
    """Those that it adds together, or else itself."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        yield from (*terms_of(node.left), *terms_of(node.right))
    else:
        yield node


def worked_out_first(node: ast.AST) -> Iterator[ast.expr]:
    """The part of a statement or an expression that is worked out before any other, and so on."""
    match node:
        case ast.Expr(first) | ast.Assign(_, first) | ast.Return(ast.expr() as first):
            pass
        case ast.AugAssign(ast.Name() | ast.Attribute(ast.Name()), _, first):
            pass
        case ast.AugAssign(ast.Subscript(ast.Name(), ast.Constant()), _, first):
            pass
        case ast.If(first) | ast.While(first) | ast.IfExp(first) | ast.BoolOp(_, [first, *_]):
            pass
        case ast.UnaryOp(_, first) | ast.BinOp(first) | ast.Compare(first) | ast.Call(first):
            pass
        case ast.Attribute(first) | ast.Subscript(first) | ast.Tuple([first, *_]):
            pass
        case _:
            return
    yield first
    yield from worked_out_first(first)


def depth_from_the_end(place: ast.expr | None) -> int:
    """The 3 of `[-3]` or `[-3:]`, and otherwise 0."""
    match place:
        case ast.Slice(start, None, None):
            return depth_from_the_end(start)
        case ast.UnaryOp(ast.USub(), ast.Constant(int(depth))):
            return int(depth)
    return 0


def is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def located(body: list[ast.stmt], place: ast.AST) -> list[ast.stmt]:
    """The same statements, in which each new one has been given that line."""
    for each in own_nodes(*body):
        if isinstance(each, ast.stmt) and not getattr(each, "lineno", 0):
            ast.copy_location(each, place)
    return body


def leaves_its_loop(suite: Sequence[ast.stmt]) -> bool:
    return any(isinstance(last, ast.Return | ast.Break | ast.Raise) for last in suite[-1:])


def jumps_out(*statements: ast.AST, within_loop: bool = False) -> set[type[ast.AST]]:
    """Which of return, break and continue can leave these statements."""
    found: set[type[ast.AST]] = set()
    for node in statements:
        if isinstance(node, ast.Return) or (
            isinstance(node, ast.Break | ast.Continue) and not within_loop
        ):
            found.add(type(node))
        elif isinstance(node, ast.For | ast.While):
            found |= jumps_out(*node.body, within_loop=True)
            found |= jumps_out(*node.orelse, within_loop=within_loop)
        elif not isinstance(node, (*FUNCTIONS, ast.expr)):
            found |= jumps_out(*ast.iter_child_nodes(node), within_loop=within_loop)
    return found
