"""Gives each part of an object a variable of its own, where one function makes it and keeps it.

A `Game` whose methods play it, or a dict with the state of one, then costs what plain variables do.
"""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from inspect import getattr_static
from types import MemberDescriptorType, SimpleNamespace

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.rewrites.own_methods import OwnMethods
from boonbane.solving.merging.rewrites.written_out import CannotMoveError
from boonbane.solving.merging.syntax_trees import (
    assign,
    call,
    load,
    name_bound_by,
    names_in,
    own_nodes,
    rewritten,
    runtime,
    store,
    worked_out_first,
)
from boonbane.solving.states.layouts import Value


def with_objects_unpacked(facts: FunctionFacts, numbers: Iterator[int]) -> list[ast.stmt] | None:
    """None if there are none. Each of the `numbers` is used once, to name new variables."""
    body = None
    facts = facts.with_body(_with_receivers_named(facts))
    for node in facts.body:
        match node:
            case ast.Assign([ast.Name(name)], made) | ast.AnnAssign(ast.Name(name), _, made):
                kind = _kind_made(made, facts)
                if kind and facts.is_private(name) and facts.is_set_once(name):
                    with suppress(CannotMoveError):
                        body = _unpacked(name, kind, facts, numbers)
                        facts = facts.with_body(body)
    return body


def _with_receivers_named(facts: FunctionFacts) -> list[ast.stmt]:
    """`Game(throw).play()` becomes two statements."""
    body: list[ast.stmt] = []
    for number, node in enumerate(facts.body):
        parts = [] if isinstance(node, ast.While | ast.AugAssign) else worked_out_first(node)
        owners = [it.value for it in parts if isinstance(it, ast.Attribute)]
        if made := next((it for it in owners if _kind_made(it, facts)), None):
            name = f"${number}:the_object"
            body.append(ast.copy_location(assign(name, made), node))
            body.append(rewritten(node, {made: load(name)}.get))  # type: ignore[arg-type]
        else:
            body.append(node)
    return body


def _kind_made(node: ast.expr | None, facts: FunctionFacts) -> type | None:
    """The class of a new dict, or of a new object whose attributes are only stored and fetched."""
    if isinstance(node, ast.Dict):
        return dict if node.keys else None
    kind = facts.value_of(node.func) if isinstance(node, ast.Call) else None
    if kind is dict or kind is SimpleNamespace:
        return kind
    if not isinstance(kind, type) or hasattr(kind, "__del__"):
        return None
    ways = "__getattribute__", "__setattr__"
    return kind if all(getattr_static(kind, it) is vars(object)[it] for it in ways) else None


def _unpacked(
    name: str, kind: type, facts: FunctionFacts, numbers: Iterator[int]
) -> list[ast.stmt]:
    at = next(at for at, node in enumerate(facts.body) if name in names_in(node))
    before, (start, *rest) = facts.body[:at], facts.body[at:]
    made: Value = getattr(start, "value", None)
    if name not in map(name_bound_by, ast.iter_child_nodes(start)) or name in names_in(made):
        raise CannotMoveError
    methods = OwnMethods(facts, name, kind, numbers)
    rest = methods.suite(rest)
    uses = {it: part for it in own_nodes(*rest) if (part := _part(it, name, kind))}
    own = name.rpartition(":")[2]
    # No variable's name may have a space in it.
    variables = {
        part: f"${next(numbers)}:{own}.{part.replace(' ', '_')}"
        for part in sorted({*uses.values()})
    }

    def as_variable(node: ast.AST) -> ast.AST | None:
        if node not in uses:
            return None
        return ast.copy_location(ast.Name(variables[uses[node]], node.ctx), node)  # type: ignore[attr-defined]

    rest = rewritten(ast.Module(rest, []), as_variable).body
    if (
        name in names_in(*rest)
        or not uses
        or names_in(*_apart(rest, facts)) & {*variables.values()}
    ):
        raise CannotMoveError
    maker = runtime("dict") if isinstance(made, ast.Dict) else made.func
    listed = [ast.Constant(tuple(it)) for it in (variables, sorted(methods.methods))]  # type: ignore[arg-type]
    parts = call(runtime("parts_of"), made, call(runtime("dict")), maker, *listed)
    targets = ast.Tuple([*map(store, variables.values())], ast.Store())
    return [*before, ast.copy_location(ast.Assign([targets], parts, lineno=0), start), *rest]


def _part(node: ast.AST, name: str, kind: type) -> str | None:
    """The attribute or the key of the object that the node reads or sets."""
    match node:
        case ast.Subscript(ast.Name(owner), ast.Constant(str(key)), ast.Load() | ast.Store()):
            return key if owner == name and kind is dict else None
        case ast.Attribute(ast.Name(owner), part, ast.Load() | ast.Store()) if owner == name:
            found = getattr_static(kind, part, None)
            is_plain = not (hasattr(type(found), "__get__") or hasattr(type(found), "__set__"))
            is_stored = type(found) is MemberDescriptorType or (is_plain and kind.__dictoffset__)
            return part if is_stored else None
    return None


def _apart(body: Sequence[ast.stmt], facts: FunctionFacts) -> Iterator[ast.AST]:
    """The places where a variable would not mean what an attribute does."""
    nodes = list(own_nodes(*body))
    yield from facts.lazy(nodes)
    for node in nodes:
        if isinstance(node, ast.MatchValue | ast.MatchClass | ast.MatchMapping):
            yield node
        elif isinstance(node, ast.comprehension):
            yield node.target
