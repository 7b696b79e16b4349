"""The value of each parameter in a call, as Python itself finds it.

`inspect` would not do: it mistakes a keyword that has the name of a positional-only parameter.
"""

import ast
from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import CodeType, FunctionType

from boonbane.solving.merging.syntax_trees import changed, load, rewritten


def arguments_of(
    function: FunctionType,
    parameters: ast.arguments,
    given: Sequence[object],
    named: Mapping[str, object],
) -> dict[str, object]:
    bind = FunctionType(_binding(parameters), {}, None, function.__defaults__)
    bind.__kwdefaults__, bind.__qualname__ = function.__kwdefaults__, function.__qualname__
    return dict(bind(*given, **named))


@lru_cache(maxsize=256)
def _binding(parameters: ast.arguments) -> CodeType:
    """The code of a function that gives them. Defaults and annotations are not worked out again."""
    plain = rewritten(parameters, lambda node: ast.arg(node.arg) if type(node) is ast.arg else None)
    bare = changed(plain, defaults=[], kw_defaults=[None] * len(parameters.kwonlyargs))
    names = [node.arg for node in ast.walk(bare) if isinstance(node, ast.arg)]
    values = ast.Dict([ast.Constant(name) for name in names], [*map(load, names)])
    tree = ast.fix_missing_locations(ast.Expression(ast.Lambda(bare, values)))
    return next(it for it in compile(tree, "", "eval").co_consts if isinstance(it, CodeType))
