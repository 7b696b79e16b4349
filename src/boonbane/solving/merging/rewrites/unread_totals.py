"""Forgets a total or a text that is added to and never read, such as a count that is left over.

Each term is still worked out and added, since that may raise.
"""

import ast
from collections.abc import Collection

from boonbane.solving.merging.function_facts import FunctionFacts
from boonbane.solving.merging.liveness import unread_totals
from boonbane.solving.merging.syntax_trees import addition, assign, call, load, rewritten, runtime


def with_unread_totals_forgotten(body: list[ast.stmt], facts: FunctionFacts) -> list[ast.stmt]:
    seen = {*facts.parameters, *facts.cells, *facts.globals, *facts.watched}
    return forgetting(body, unread_totals(*body) & facts.variables - seen)


def forgetting(body: list[ast.stmt], unread: Collection[str]) -> list[ast.stmt]:
    """The statements, where nothing reads those variables."""

    def forget(node: ast.AST) -> ast.AST | None:
        found = addition(node)
        if found is None or found.name not in unread:
            return None
        operation = "i" * isinstance(node, ast.AugAssign) + type(found.sign).__name__.lower()
        added = call(runtime("add_unread"), load(found.name), found.term, ast.Constant(operation))
        return ast.copy_location(assign(found.name, added), node)

    return rewritten(ast.Module(body, []), forget).body if unread else body
