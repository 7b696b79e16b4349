"""Gives each part of an object a variable of its own, where one function makes it and keeps it.

A `Game` whose methods play it, or a dict with the state of one, then costs what plain variables do.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence
from inspect import getattr_static
from types import FunctionType, MemberDescriptorType, SimpleNamespace

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.rewrites.methods_apart import MethodsApart, Parts
from boonbane.solving.merging.rewrites.own_methods import HandedOnError, OwnMethods
from boonbane.solving.merging.syntax_trees import (
    assign,
    call,
    changed,
    load,
    mentions_in,
    names_in,
    own_nodes,
    rewritten,
    runtime,
    store,
    worked_out_first,
)


def with_objects_unpacked(
    facts: FunctionFacts, outlined: list[FunctionType], numbers: Iterator[int]
) -> list[ast.stmt] | None:
    """None if there are none. Each of the `numbers` is used once, to name new variables."""
    named = _with_objects_named(facts)
    facts = facts if named == facts.body else facts.with_body(named)
    kinds = dict(_objects(facts))
    while kinds:
        try:
            return _Unpacking(facts, kinds, numbers).body(outlined)
        except HandedOnError as handed_on:
            kinds = {name: kind for name, kind in kinds.items() if name not in handed_on.names}
    return None


def _objects(facts: FunctionFacts) -> Iterator[tuple[str, type]]:
    """The variables that are set to a new object before any other use, each with its class."""
    for at, node in enumerate(facts.body):
        name, made = _setting(node)
        if made and facts.is_private(name) and facts.is_set_once(name):
            kind = _kind_made(made, facts)
            if kind and name not in names_in(*facts.body[:at], made):
                yield name, kind


def _setting(node: ast.stmt) -> tuple[str, ast.expr | None]:
    """The variable that the statement sets and its value, which is None for any other statement."""
    match node:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
            return name, value
    return "", None


def _with_objects_named(facts: FunctionFacts) -> list[ast.stmt]:
    """`Game(throw).play()` becomes two statements, and so does `hero, foe = Hero(), Hero()`."""
    body: list[ast.stmt] = []
    for number, node in enumerate(facts.body):
        match node:
            case ast.Assign([ast.Tuple(names)], ast.Tuple(values)) if (
                len(names) == len(values)
                and all(_kind_made(it, facts) for it in values)
                and all(facts.is_private(getattr(it, "id", "")) for it in names)
                and names_in(*names).isdisjoint(names_in(*values))
            ):
                pairs = zip(names, values, strict=True)
                body += [changed(node, targets=[name], value=value) for name, value in pairs]
                continue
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


class _Unpacking:
    """For the variables that hold objects of these `kinds`."""

    def __init__(
        self, facts: FunctionFacts, kinds: Mapping[str, type], numbers: Iterator[int]
    ) -> None:
        self._facts, self._kinds, self._numbers = facts, kinds, numbers
        # The variable of each part of each object.
        self._variables: dict[str, dict[str, str]] = {name: {} for name in kinds}

    def body(self, outlined: list[FunctionType]) -> list[ast.stmt]:
        facts, kinds = self._facts, self._kinds
        # With every method written out, it shows what is done with each part.
        methods = OwnMethods(facts, kinds, self._numbers)
        parts = Parts(whole := methods.body(), self._variable_of)
        whole = parts.as_variables(whole)
        misread = names_in(*_unlike(whole, facts))
        mentions = mentions_in(*whole)
        if handed_on := {
            name
            for name, own in self._variables.items()
            if mentions[name] > 1 or not own or not misread.isdisjoint(own.values())
        }:
            raise HandedOnError(handed_on)
        apart = MethodsApart(facts, parts, outlined)
        body = parts.as_variables(OwnMethods(facts, kinds, self._numbers, apart).body())
        return [self._taken_apart(node, methods.methods) for node in body]

    def _variable_of(self, node: ast.AST) -> str | None:
        """For the attribute or the key that the node reads or sets."""
        match node:
            case ast.Subscript(ast.Name(name), ast.Constant(str(part)), ast.Load() | ast.Store()):
                is_part = self._kinds.get(name) is dict
            case ast.Attribute(ast.Name(name), part, ast.Load() | ast.Store()):
                is_part = name in self._kinds and _is_stored(self._kinds[name], part)
            case _:
                return None
        if is_part and part not in self._variables[name]:
            # No variable's name may have a space in it.
            words = f"{name.rpartition(':')[2]}.{part}".replace(" ", "_")
            self._variables[name][part] = f"${next(self._numbers)}:{words}"
        return self._variables[name][part] if is_part else None

    def _taken_apart(self, node: ast.stmt, methods: Mapping[str, set[str]]) -> ast.stmt:
        """In place of a statement that makes one of the objects."""
        name, made = _setting(node)
        if made is None or name not in self._kinds:
            return node
        variables = self._variables[name]
        maker = made.func if isinstance(made, ast.Call) else runtime("dict")
        listed = [ast.Constant(tuple(it)) for it in (variables, sorted(methods[name]))]  # type: ignore[arg-type]
        values = call(runtime("parts_of"), made, call(runtime("dict")), maker, *listed)
        targets = ast.Tuple([*map(store, variables.values())], ast.Store())
        return ast.copy_location(ast.Assign([targets], values, lineno=0), node)


def _is_stored(kind: type, attribute: str) -> bool:
    """Whether to get or set it on an instance runs none of the user's code."""
    found = type(getattr_static(kind, attribute, None))
    is_plain = not (hasattr(found, "__get__") or hasattr(found, "__set__"))
    return found is MemberDescriptorType or (is_plain and bool(kind.__dictoffset__))


def _unlike(body: Sequence[ast.stmt], facts: FunctionFacts) -> Iterator[ast.AST]:
    """The places where a variable would not mean what an attribute does."""
    nodes = own_nodes(*body)
    yield from facts.lazy(nodes)
    for node in nodes:
        if isinstance(node, ast.MatchValue | ast.MatchClass | ast.MatchMapping):
            yield node
        elif isinstance(node, ast.comprehension):
            yield node.target
