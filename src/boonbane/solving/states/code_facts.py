"""What a function's bytecode shows that it may do."""

import dis
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from types import CodeType
from typing import NamedTuple

_IS, _IMPORT, _HANDLER = map(dis.opmap.__getitem__, ("IS_OP", "IMPORT_NAME", "PUSH_EXC_INFO"))
_GLOBAL_WRITES = {dis.opmap["STORE_GLOBAL"], dis.opmap["DELETE_GLOBAL"]}
_CELL_WRITES = {dis.opmap["STORE_DEREF"], dis.opmap["DELETE_DEREF"]}
_BARE_RAISE = dis.opmap["RAISE_VARARGS"], 0
_IDENTITY_TESTS = {"is_", "is_not"}
# These give what a copy does not share: an object's address or its own dict, or the history of an
# exception.
_REVEALING = {("LOAD_GLOBAL", "id"), ("LOAD_GLOBAL", "vars")} | {
    ("LOAD_ATTR", name) for name in ("__dict__", "__context__", "__traceback__")
}
_REVEALING_NAMES = {name for _, name in _REVEALING}


class CodeFacts(NamedTuple):
    """`codes` has the function's own code, and that of each function within it."""

    codes: list[CodeType]
    names: set[str]
    words: set[str]
    imports: set[str]
    writes_globals: bool
    uses_identity: bool
    # The variables that closures share and that may be set more than once.
    rebound: set[str]
    revealing: set[str]


@lru_cache(maxsize=4096)
def code_facts(outermost: CodeType) -> CodeFacts:
    """The facts are shared, so they must not be changed."""
    codes, writes_globals, uses_identity = [outermost], False, False
    names: set[str] = set()
    words: set[str] = set()
    imports: set[str] = set()
    rebound: set[str] = set()
    revealing: set[str] = set()
    for code in codes:  # The list grows as the loop finds more.
        operations = set(code.co_code[::2])
        _sort_constants(code.co_consts, words, codes)
        names.update(code.co_names)
        if code.co_name == "<genexpr>":
            names.add(code.co_name)
        if _IMPORT in operations:
            imports.update(it.argval for it in dis.get_instructions(code) if it.opcode == _IMPORT)
        writes_globals |= not _GLOBAL_WRITES.isdisjoint(operations)
        uses_identity |= _IS in operations and _compares_objects(code)
        if not _CELL_WRITES.isdisjoint(operations):
            rebound.update(_rebound(code))
        if _BARE_RAISE[0] in operations and _HANDLER not in operations and _raises_bare(code):
            revealing.add("a bare raise outside an except")
        if not _REVEALING_NAMES.isdisjoint(code.co_names):
            revealing |= _revealing(code)
    writes_globals |= "globals" in names
    uses_identity |= not _IDENTITY_TESTS.isdisjoint(names)
    return CodeFacts(
        codes, names, words, imports, writes_globals, uses_identity, rebound, revealing
    )


def _sort_constants(constants: Iterable[object], words: set[str], codes: list[CodeType]) -> None:
    for each in constants:
        if type(each) is str:
            words.add(each)
        elif type(each) is CodeType:
            codes.append(each)
        elif type(each) is tuple or type(each) is frozenset:
            _sort_constants(each, words, codes)


def _raises_bare(code: CodeType) -> bool:
    return _BARE_RAISE in zip(code.co_code[::2], code.co_code[1::2], strict=True)


def _revealing(code: CodeType) -> set[str]:
    steps = dis.get_instructions(code)
    named = {(step.opname, step.argval) for step in steps if step.opcode in dis.hasname}
    return {name for _, name in named & _REVEALING}


def _rebound(code: CodeType) -> Iterator[str]:
    steps = list(dis.get_instructions(code))
    loops = [range(it.argval, it.offset) for it in steps if "BACKWARD" in it.opname]
    # A parameter that closures share is among the plain variables too.
    already_set = {*code.co_freevars, *code.co_varnames}
    for step in steps:
        if step.opcode in _CELL_WRITES:
            if step.argval in already_set or any(step.offset in loop for loop in loops):
                yield step.argval
            already_set.add(step.argval)


def _compares_objects(code: CodeType) -> bool:
    """Whether `is` has anything but a constant such as None on its right."""
    steps = list(dis.get_instructions(code))
    return any(
        step.opcode == _IS and (before.opname != "LOAD_CONST" or step.is_jump_target)
        for before, step in pairwise(steps)
    )
