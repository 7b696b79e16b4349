"""The syntax tree of a function, once it is known to be the source of the code that runs."""

import __future__

import ast
import builtins
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import TypeAlias

Definition: TypeAlias = ast.FunctionDef | ast.Lambda

_ADDING_METHODS = ("append", "add", "extend")


def future_flags(code: CodeType) -> int:
    return code.co_flags & __future__.annotations.compiler_flag


def definition_of(function: FunctionType) -> Definition | None:
    """The tree is shared, so it must not be changed. None if the source is lost or differs."""
    code = function.__code__
    if code.co_consts and isinstance(code.co_consts[-1], ast.FunctionDef):
        return code.co_consts[-1]
    lines = linecache.getlines(code.co_filename, function.__globals__)
    return _definition(code, "".join(lines)) if lines else None


def code_of(definition: ast.FunctionDef, beside: CodeType) -> CodeType:
    """Compiled as if it stood in the same file as the other code."""
    module = ast.fix_missing_locations(ast.Module([definition], []))
    made = compile(module, beside.co_filename, "exec", future_flags(beside), dont_inherit=True)
    return next(each for each in made.co_consts if isinstance(each, CodeType))


def function_from(definition: ast.FunctionDef, within: FunctionType) -> FunctionType:
    """A function of the same module as another. No file has its source, so its code carries it."""
    code = code_of(definition, within.__code__)
    code = code.replace(co_consts=(*code.co_consts, definition), co_qualname="outlined")
    return FunctionType(code, within.__globals__)


@lru_cache(maxsize=256)
def _definition(code: CodeType, text: str) -> Definition | None:
    module = _parsed(text)
    if module is None:
        return None
    for statement in module.body:
        if not _first_line(statement) <= code.co_firstlineno <= (statement.end_lineno or 0):
            continue
        # A notebook compiles each statement apart, and a file's imports change its other code.
        imports = [each for each in module.body if isinstance(each, ast.Import | ast.ImportFrom)]
        units = [statement], [*imports, statement], module.body
        if any(code in _compiled(unit, future_flags(code)) for unit in units):
            return _find(code, statement)
    return None


@lru_cache(maxsize=16)
def _parsed(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError):
        return None


def _compiled(statements: list[ast.stmt], flags: int) -> Iterator[CodeType]:
    try:
        with warnings.catch_warnings(action="ignore"):
            waiting = [compile(ast.Module(statements, []), "", "exec", flags, dont_inherit=True)]
    except SyntaxError:
        return
    while waiting:
        yield (code := waiting.pop())
        waiting += [each for each in code.co_consts if isinstance(each, CodeType)]


def _first_line(node: ast.stmt | ast.expr) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


def _find(code: CodeType, statement: ast.stmt) -> Definition | None:
    found = [
        node
        for node in ast.walk(statement)
        if isinstance(node, Definition)
        and getattr(node, "name", "<lambda>") == code.co_name
        and _first_line(node) == code.co_firstlineno
    ]
    if len(found) > 1:  # Lambdas on one line: the code spans the whole body of its own.
        spans = set(code.co_positions())
        found = [node for node in found if isinstance(node, ast.Lambda) and _span(node) in spans]
    return found[0] if len(found) == 1 else None


def _span(node: ast.Lambda) -> tuple[int | None, ...]:
    body = node.body
    return body.lineno, body.end_lineno, body.col_offset, body.end_col_offset


def write_only_names(function: FunctionType) -> frozenset[str]:
    """The names that it only adds to, as a log or a counter, and whose values it never uses."""
    definition = definition_of(function)
    if definition is None:
        return frozenset()
    written = set()
    for node in ast.walk(definition):
        match node:
            case ast.AugAssign(target):
                written.add(_root(target))
            case ast.Expr(ast.Call(ast.Attribute(target, method))) if method in _ADDING_METHODS:
                # Any other receiver might be an object whose method of that name does more.
                if isinstance(target, ast.Name) and _is_container(function, target.id):
                    written.add(target)
    names = [node for node in ast.walk(definition) if isinstance(node, ast.Name)]
    return frozenset({node.id for node in names} - {it.id for it in names if it not in written})


def _root(target: ast.expr) -> ast.expr:
    while isinstance(target, ast.Subscript | ast.Attribute):
        target = target.value
    return target


def _is_container(function: FunctionType, name: str) -> bool:
    return type(visible_value(function, name)) in (list, set)


def visible_value(function: FunctionType, name: str) -> object:
    """What a name that the function does not bind now stands for, or else None."""
    if name in function.__code__.co_freevars:
        cell = (function.__closure__ or ())[function.__code__.co_freevars.index(name)]
        try:
            return cell.cell_contents
        except ValueError:
            return None
    return function.__globals__.get(name, vars(builtins).get(name))
