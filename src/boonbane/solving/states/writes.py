"""Whether any of a rule's code has the means to change the objects that outlive a roll.

Where none has, those objects need not be compared after every run.
"""

import dis
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from types import CodeType

# With these names, code can do what its bytecode does not show.
DYNAMIC_NAMES = frozenset(
    {"getattr", "setattr", "delattr", "eval", "exec", "globals", "locals", "vars"}
    | {"f_globals", "f_locals", "__import__", "__builtins__", "__globals__", "__getattribute__"}
)


def _instructions(*statements: str) -> set[tuple[int, int | None]]:
    """The one that makes each statement's change. Its argument counts only for an operator."""
    steps = dis.get_instructions(compile("\n".join(statements), "", "exec"))
    return {
        (step.opcode, step.arg if step.opname == "BINARY_OP" else None)
        for step in steps
        if step.argrepr.endswith("=") or step.opname.endswith(("_ATTR", "_SUBSCR", "_SLICE"))
        if not step.opname.startswith("BUILD_")
    }


_ON_ATTRIBUTES = _instructions("a.b = c", "del a.b")
_ON_ITEMS = _instructions("a[b] = c", "a[b:c] = d", "del a[b]")
# For each container that reading leaves as it is, the instructions and the methods that change it.
# Those of a Counter can be called on any dict.
_CHANGES: dict[type, tuple[set[tuple[int, int | None]], set[str]]] = {
    list: (_ON_ITEMS | _instructions("a += b", "a *= b"), {*dir(list)} - {*dir(Sequence), "copy"}),
    dict: (_ON_ITEMS | _instructions("a |= b"), {*dir(Counter)} - {*dir(Mapping), "copy"}),
    set: (_instructions("a |= b", "a &= b", "a -= b", "a ^= b"), {*dir(set)} - {*dir(frozenset)}),
}


def may_change(containers: Set[type], codes: Iterable[CodeType], names: Set[str]) -> bool:
    """Whether the code might set an attribute, or change a container of one of these types."""
    if not containers <= _CHANGES.keys() or any(name.startswith("__") for name in names):
        return True
    instructions = _ON_ATTRIBUTES.union(*(_CHANGES[kind][0] for kind in containers))
    if any(not names.isdisjoint(_CHANGES[kind][1]) for kind in containers):
        return True
    for code in codes:
        operations, arguments = code.co_code[::2], code.co_code[1::2]
        for operation, argument in instructions:
            if operation in operations and (
                argument is None or (operation, argument) in zip(operations, arguments, strict=True)
            ):
                return True
    return False
