"""Which expressions surely give a list or a tuple, so that adding one only joins two sequences."""

import ast
from collections import defaultdict
from collections.abc import Sequence

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.syntax_trees import name_bound_by, own_nodes


class Sequences:
    """`joined` are the variables that are given such a sum."""

    def __init__(self, facts: FunctionFacts, body: Sequence[ast.stmt]) -> None:
        self._facts = facts
        nodes = own_nodes(*body)
        given: dict[ast.AST, ast.expr] = {}
        for node in nodes:
            match node:
                case ast.Assign([ast.Tuple([first, _])], value):
                    given[first] = ast.Subscript(value, ast.Constant(0), ast.Load())
                case ast.Assign([target], value):
                    given[target] = value
        self._values: dict[str, list[ast.expr | None]] = defaultdict(list)
        for node in nodes:
            if name := name_bound_by(node):
                self._values[name].append(given.get(node))
        for name in *facts.parameters, *facts.cells, *facts.globals:
            self._values[name].append(None)
        self.joined = set()
        for node in nodes:
            match node:
                case ast.AugAssign(ast.Name(name), ast.Add(), more) | ast.Assign(
                    [ast.Name(name)], ast.BinOp(_, ast.Add(), more)
                ) if self.gives_one(more):
                    self.joined.add(name)

    def gives_one(self, node: ast.expr) -> bool:
        return all(map(self._is_one, self._sources(node)))

    def _is_one(self, node: ast.expr | None) -> bool:
        match node:
            case ast.BinOp(left, ast.Mult()):
                return isinstance(left, ast.List | ast.Tuple)
            case ast.Subscript(pair, ast.Constant(0)):
                return all(self._asks_the_throw(each, "draw") for each in self._sources(pair))
            case ast.Call(function):
                makes_one = any(
                    self._facts.value_of(function) is it for it in (list, tuple, sorted)
                )
                return makes_one or self._asks_the_throw(node, "faces", "keep")
        return isinstance(node, ast.List | ast.ListComp | ast.Tuple)

    def _asks_the_throw(self, node: ast.expr | None, *methods: str) -> bool:
        match node:
            case ast.Call(ast.Attribute(_, method)):
                return method in methods and self._facts.is_on_the_throw(node)
        return False

    def _sources(self, node: ast.expr | None, steps: int = 2) -> list[ast.expr | None]:
        """The expressions that a variable is set to, through the one that lowering adds."""
        if not (steps and isinstance(node, ast.Name) and node.id in self._values):
            return [node]
        return [each for value in self._values[node.id] for each in self._sources(value, steps - 1)]
