"""A helper that only reads some attributes of an argument is solved once for each value of those.

So `hero.strike(throw, foe)` is not solved again for each number of hit points that the hero has.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from operator import itemgetter
from types import FunctionType, MemberDescriptorType, SimpleNamespace

from boonbane.solving.call_forms import Call
from boonbane.solving.merging.programs import Programs
from boonbane.solving.merging.syntax_trees import name_bound_by
from boonbane.solving.states.snapshots import Snapshots
from boonbane.solving.states.source import Definition

# Those of slots and of a named tuple's fields, which run none of the user's code.
_PLAIN_DESCRIPTORS = MemberDescriptorType, type(Call.function)
_PLAIN_LOOKUPS = [kind.__getattribute__ for kind in (object, tuple, SimpleNamespace)]


class ReadAttributes:
    def __init__(self, programs: Programs, snapshots: Snapshots) -> None:
        self._programs, self._snapshots = programs, snapshots
        # By the id of a function's code, which `programs` keeps alive.
        self._read: dict[int, dict[str, tuple[str, ...]]] = {}
        self._are_plain: Callable[[type, tuple[str, ...]], bool] = cache(_are_plain)

    def narrowed(self, call: Call) -> tuple[Call, list[object]]:
        """The call with stand-ins that have only what it reads, and the objects that they replace.

        It does the same as the call, unless that can reach one of those objects in another way.
        """
        code = call.function.__code__
        if (read := self._read.get(id(code))) is None:
            definition = self._programs.definition(call.function)
            read = self._read[id(code)] = _only_read(call.function, definition)
        replaced: list[object] = []
        if not read:
            return call, replaced

        def stand_in(parameter: str | None, value: object) -> object:
            names = read.get(parameter or "")
            if names is None or not self._are_plain(type(value), names):
                return value
            # What outlives a roll can be reached in ways that no key shows.
            if not self._snapshots.copies(value):
                return value
            try:
                attributes = [object.__getattribute__(value, name) for name in names]
            except AttributeError:
                return value
            replaced.append(value)
            return _stand_in_class(names)(attributes)

        parameters = dict(enumerate(code.co_varnames[: code.co_argcount]))
        given = [stand_in(parameters.get(place), it) for place, it in enumerate(call.given)]
        named = [(name, stand_in(name, it)) for name, it in call.named]
        return call._replace(given=tuple(given), named=tuple(named)), replaced


def _only_read(function: FunctionType, definition: Definition | None) -> dict[str, tuple[str, ...]]:
    """For each parameter that is only ever looked into, the attributes that are."""
    code = function.__code__
    # A bare `super()` takes the first argument without naming it.
    if definition is None or "__class__" in code.co_freevars:
        return {}
    mentions: Counter[str | None] = Counter()
    reads: dict[str, list[str]] = defaultdict(list)
    for node in ast.walk(definition):
        mentions[node.id if isinstance(node, ast.Name) else name_bound_by(node)] += 1
        match node:
            case ast.Attribute(ast.Name(name), attribute, ast.Load()):
                reads[name].append(attribute)
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return {
        name: tuple(sorted({*reads[name]}))
        for name in parameters
        if mentions[name] == len(reads[name]) and name not in code.co_cellvars
    }


def _are_plain(kind: type, names: tuple[str, ...]) -> bool:
    """Whether looking these up on an instance gives what is stored there or in its class."""
    namespaces = [vars(each) for each in kind.__mro__]
    lookup = next(it["__getattribute__"] for it in namespaces if "__getattribute__" in it)
    if lookup not in _PLAIN_LOOKUPS or any(name.startswith("__") for name in names):
        return False
    found = [space[name] for name in names for space in namespaces if name in space]
    return all(type(it) in _PLAIN_DESCRIPTORS or not hasattr(type(it), "__get__") for it in found)


@cache
def _stand_in_class(names: tuple[str, ...]) -> type:
    readers = {name: property(itemgetter(place)) for place, name in enumerate(names)}
    return type("Attributes", (tuple,), {"__slots__": (), "__module__": __name__, **readers})
