"""What a function's source says of its variables, and which of its calls may draw on the throw.

A draw that is missed here is replayed within its block, so a miss costs time and nothing else.
"""

import ast
import builtins
import inspect
import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import partial
from types import FunctionType, ModuleType

from boonbane.solving.merging.syntax_trees import (
    COMPREHENSIONS,
    FUNCTIONS,
    all_nodes,
    comprehension_variables,
    functions_in,
    is_of_runtime,
    jumps_out,
    load,
    name_bound_by,
    names_in,
    names_loaded,
    own_nodes,
    own_scope,
    rewritten,
)
from boonbane.solving.states.source import Definition, visible_value

_SUSPENDING = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_READS_THE_FRAME = {"locals", "eval", "exec", "dir", "_getframe", "currentframe"}
# These are done with a generator or a key function by the time that they return.
_CONSUMERS = [
    getattr(builtins, name)
    for name in "all any dict frozenset list max min set sorted sum tuple".split()  # noqa: SIM905
] + [Counter, math.prod, math.fsum]


def obstacle_in(function: FunctionType, definition: Definition) -> str | None:
    """Why the function cannot be split, if it cannot."""
    code = function.__code__
    if code.co_flags & _SUSPENDING:
        return "is a generator"
    if found := _READS_THE_FRAME.intersection(code.co_names):
        return f"calls {min(found)}()"
    for node in ast.walk(definition):
        name = getattr(node, "id", None) or getattr(node, "attr", "")
        if name.startswith("__") and not name.endswith("__"):
            return f"has the private name {name}"
        match node:
            case ast.Call(ast.Name("vars"), []):
                return "calls vars()"
            case ast.Try() | ast.TryStar() if node.finalbody and jumps_out(node) - {ast.Return}:
                return "has a break or a continue within try … finally"
    return None


class Outlined(ast.Subscript):
    """Looks up a `function` that was made from a part of the one that it stands in."""

    function: Callable[..., object]


class RolledAsRead(ast.Call):
    """Gives the items of a list, whose dice are rolled by the loop that goes through them."""


def rolls_as_it_goes(loop: ast.AST) -> bool:
    """Whether it is a loop over such items, be they in a `zip` or an `enumerate`."""
    waiting = [loop.iter] if isinstance(loop, ast.For | ast.comprehension) else []
    for items in waiting:  # The list grows as the loop finds more.
        waiting += items.args if isinstance(items, ast.Call) else ()
    return RolledAsRead in map(type, waiting)


def words_for(node: ast.AST) -> str:
    """The expression for a refusal to show."""

    def by_name(each: ast.AST) -> ast.AST | None:
        return load(each.function.__name__) if type(each) is Outlined else None

    return ast.unparse(rewritten(node, by_name))


class FunctionFacts:
    """`cells` are the variables that closures share, which a state holds as their cells.

    `carriers` may hold the throw, and `throws` are the parameters that are the throw itself.
    `watched` are the variables that a policy looks at, and `constants` the parameters never set.
    If the rule `is_read_only`, no global can change, even for a moment.
    """

    def __init__(
        self,
        function: FunctionType,
        definition: Definition,
        throws: Collection[str],
        carriers: Collection[str],
        watched: Collection[str | None],
        *,
        is_read_only: bool = False,
        body: list[ast.stmt] | None = None,
    ) -> None:
        code = function.__code__
        self.function, self.is_read_only = function, is_read_only
        self._given = function, definition, throws, carriers, watched
        if isinstance(definition, ast.Lambda):
            self.body = body or [ast.copy_location(ast.Return(definition.body), definition.body)]
        else:
            self.body = body or definition.body
        count = code.co_argcount + code.co_kwonlyargcount
        count += bool(definition.args.vararg) + bool(definition.args.kwarg)
        self.parameters = code.co_varnames[:count]
        self._bindings = Counter(self._bound_names())
        self.constants = {name for name in self.parameters if name not in self._bindings}
        self.globals = {
            name for node in own_nodes(*self.body) if isinstance(node, ast.Global)
            for name in node.names
        }  # fmt: skip
        self.variables = {*self.parameters, *self._bindings, *code.co_freevars} - self.globals
        # Within its comprehension, such a variable would be taken for the global of that name.
        self._hiding = self.variables | self.globals | comprehension_variables(self.body)
        self.cells = {*code.co_freevars, *self._shared_with_closures(set(code.co_cellvars))}
        self._wanted = watched
        self.watched = set(filter(self._is_watched, self.variables))
        self.throws = {name for name in throws if name not in self._bindings}
        self.carriers = {*throws, *carriers}
        self._find_carriers()
        self._draws: dict[ast.AST, bool] = {}
        self.loaded = names_loaded(*self.body)

    def with_body(self, body: list[ast.stmt] | None) -> "FunctionFacts":
        """Those of the function with another body that does the same, if one is given."""
        return (
            FunctionFacts(*self._given, is_read_only=self.is_read_only, body=body) if body else self
        )

    def is_unused(self, name: str) -> bool:
        """Whether nothing ever looks at the variable's value."""
        return name not in self.loaded and name not in self.globals | self.cells | self.watched

    def is_private(self, name: str) -> bool:
        """Whether it is a variable that only the function's own statements set and read."""
        shared = {*self.parameters, *self.cells, *names_in(*functions_in(*self.body))}
        return name in self.variables - shared

    def is_set_once(self, name: str) -> bool:
        return self._bindings[name] == 1

    def _is_watched(self, name: str) -> bool:
        return name in self._wanted or None in self._wanted

    def _bound_names(self) -> list[str]:
        nodes = own_nodes(*self.body)
        targets = [node.target for node in nodes if isinstance(node, ast.comprehension)]
        private = {name for target in targets for name in ast.walk(target)}
        bound = [name_bound_by(node) for node in nodes if node not in private]
        rebound = all_nodes(*self.body)
        inner = [node.names for node in rebound if isinstance(node, ast.Nonlocal)]
        own = {*filter(None, bound), *self.parameters}
        return [*filter(None, bound), *(name for names in inner for name in names if name in own)]

    def _shared_with_closures(self, captured: set[str]) -> set[str]:
        """A closure may have a copy of a variable that never changes once the closure exists."""
        shared: set[str] = set()
        settled = set(self.constants)
        for statement in self.body if captured else ():
            nodes = own_nodes(statement)
            consumed = self._consumed(nodes)
            lasting = [it for it in nodes if isinstance(it, (*FUNCTIONS, ast.GeneratorExp))]
            for node in lasting:
                if node not in consumed or any(map(_is_function, ast.iter_child_nodes(node))):
                    shared |= names_in(node) & captured - settled
            if isinstance(statement, ast.Assign | ast.AnnAssign | ast.FunctionDef):
                bound = filter(None, map(name_bound_by, nodes))
                settled.update(name for name in bound if self._bindings[name] == 1)
        return shared & self.variables

    def has_closures(self) -> bool:
        """Whether it makes anything that may read its variables later."""
        return bool(self.lazy(own_nodes(*self.body)) or functions_in(*self.body))

    def lazy(self, nodes: Collection[ast.AST]) -> set[ast.GeneratorExp]:
        """The generator expressions that may be gone through later."""
        return {it for it in nodes if isinstance(it, ast.GeneratorExp)} - self._consumed(nodes)

    def _consumed(self, nodes: Iterable[ast.AST]) -> set[ast.expr]:
        """The arguments that their calls are done with on returning."""
        return {
            argument
            for node in nodes
            if isinstance(node, ast.Call) and self.is_consumer(node.func)
            for argument in (*node.args[:1], *(k.value for k in node.keywords if k.arg == "key"))
        }

    def can_become_loops(self, node: ast.expr) -> bool:
        """Whether a comprehension's variables can be renamed and made the function's own."""
        if not isinstance(node, COMPREHENSIONS) or any(each.is_async for each in node.generators):
            return False
        nodes = [each for part in own_scope(node) for each in ast.walk(part)]
        lazy = self.lazy(nodes)
        own = names_in(*(each.target for each in node.generators))
        lambdas = [each for each in nodes if isinstance(each, ast.Lambda)]
        return own.isdisjoint(names_in(*lazy, *lambdas)) and not any(map(self._is_watched, own))

    def is_consumer(self, function: ast.expr) -> bool:
        value = self.value_of(function)
        return any(value is each for each in _CONSUMERS)

    def value_of(self, node: ast.AST) -> object:
        """What a global name, or a module's member, stands for. None for anything else."""
        match node:
            case ast.Name(name) if name not in self._hiding:
                return visible_value(self.function, name)
            case ast.Attribute(owner, name) if type(module := self.value_of(owner)) is ModuleType:
                return vars(module).get(name)
            case Outlined():
                return node.function
        return None

    def _find_carriers(self) -> None:
        flows: list[tuple[ast.AST, ast.AST]] = []
        for node in own_nodes(*self.body):
            if isinstance(node, ast.Assign):
                flows += [(target, node.value) for target in node.targets]
            elif isinstance(node, ast.AnnAssign | ast.NamedExpr) and node.value:
                flows.append((node.target, node.value))
            elif isinstance(node, ast.For | ast.comprehension):
                flows.append((node.target, node.iter))
            elif isinstance(node, ast.FunctionDef | ast.ClassDef):
                flows.append((ast.Name(node.name, ast.Store()), node))
        while flows and (found := [flow for flow in flows if self.carries(flow[1])]):
            self.carriers |= names_in(*(target for target, _ in found))
            flows = [flow for flow in flows if flow not in found]

    def carries(self, node: ast.AST) -> bool:
        """Whether its value may hold the throw."""
        match node:
            case ast.Name(name):
                return name in self.carriers
            case ast.Attribute(inner) | ast.Subscript(inner) | ast.Starred(inner):
                return self.carries(inner)
            case ast.ListComp(element) | ast.DictComp(_, element):
                return self.carries(element)
            case ast.Tuple() | ast.List() | ast.Dict() | ast.IfExp() | ast.BoolOp():
                return any(map(self.carries, ast.iter_child_nodes(node)))
            case ast.Call(function):
                value = self.value_of(function)
                unpacks = is_of_runtime(function) and getattr(function, "attr", "") == "parts_of"
                keeps = isinstance(value, type) or value is partial or unpacks
                return keeps and self._is_given_it(node)
        return isinstance(node, FUNCTIONS) and not self.carriers.isdisjoint(names_in(node))

    def _is_given_it(self, node: ast.Call) -> bool:
        return any(map(self.carries, (*node.args, *(each.value for each in node.keywords))))

    def is_draw(self, node: ast.Call) -> bool:
        value = self.value_of(node.func)
        if value is not None and not isinstance(value, FunctionType | partial):
            return False
        if is_of_runtime(node.func):
            return False
        return self.carries(node.func) or self._is_given_it(node)

    def is_on_the_throw(self, node: ast.Call) -> bool:
        match node.func:
            case ast.Attribute(ast.Name(name)):
                return name in self.throws
        return False

    def draws(self, node: ast.AST) -> bool:
        if node not in self._draws:
            self._draws[node] = not isinstance(node, FUNCTIONS) and (
                (isinstance(node, ast.Call) and self.is_draw(node))
                or rolls_as_it_goes(node)
                or any(map(self.draws, ast.iter_child_nodes(node)))
            )
        return self._draws[node]


def _is_function(node: ast.AST) -> bool:
    return any(isinstance(each, FUNCTIONS) for each in ast.walk(node))
