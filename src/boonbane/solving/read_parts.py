"""A helper that only reads some parts of an argument is solved once for each value of those.

So `hero.strike(throw, foe)` is not solved again for each number of hit points that the hero has.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from operator import itemgetter
from types import FunctionType, MemberDescriptorType, SimpleNamespace
from typing import NamedTuple

from boonbane.solving.call_forms import Call
from boonbane.solving.merging.programs import Programs
from boonbane.solving.merging.syntax_trees import name_bound_by
from boonbane.solving.states.layouts import Value
from boonbane.solving.states.snapshots import Snapshots
from boonbane.solving.states.source import Definition

# Those of slots and of a named tuple's fields, which run none of the user's code.
_PLAIN_DESCRIPTORS = MemberDescriptorType, type(Call.function)
_PLAIN_LOOKUPS = [kind.__getattribute__ for kind in (object, tuple, SimpleNamespace)]


class _Parts(NamedTuple):
    """Attributes, or else the keys of a dict."""

    names: tuple[str, ...]
    are_keys: bool


class ReadParts:
    def __init__(self, programs: Programs, snapshots: Snapshots) -> None:
        self._programs, self._snapshots = programs, snapshots
        # By the id of a function's code, which `programs` keeps alive.
        self._read: dict[int, dict[str, _Parts]] = {}
        self._reader: Callable[[type, _Parts], Callable[[Value], object] | None] = cache(_reader)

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

        def stand_in(parameter: str | None, value: Value) -> object:
            parts = read.get(parameter or "")
            # What outlives a roll can be reached in ways that no key shows.
            if parts is None or not self._snapshots.copies(value):
                return value
            if (reader := self._reader(type(value), parts)) is None:
                return value
            try:
                found = reader(value)
            except (AttributeError, KeyError):
                return value
            replaced.append(value)
            return found

        parameters = dict(enumerate(code.co_varnames[: code.co_argcount]))
        given = [stand_in(parameters.get(place), it) for place, it in enumerate(call.given)]
        by_place = code.co_varnames[: code.co_posonlyargcount]
        named = [(name, it if name in by_place else stand_in(name, it)) for name, it in call.named]
        return call._replace(given=tuple(given), named=tuple(named)), replaced


def _only_read(function: FunctionType, definition: Definition | None) -> dict[str, _Parts]:
    """For each parameter that is only ever looked into, the parts that are."""
    code = function.__code__
    # A bare `super()` takes the first argument without naming it.
    if definition is None or "__class__" in code.co_freevars:
        return {}
    mentions: Counter[str | None] = Counter()
    attributes: dict[str, list[str]] = defaultdict(list)
    keys: dict[str, list[str]] = defaultdict(list)
    for node in ast.walk(definition):
        mentions[node.id if isinstance(node, ast.Name) else name_bound_by(node)] += 1
        match node:
            case ast.Attribute(ast.Name(name), attribute, ast.Load()):
                attributes[name].append(attribute)
            case ast.Subscript(ast.Name(name), ast.Constant(str() as key), ast.Load()):
                keys[name].append(key)
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return {
        name: _Parts(tuple(sorted({*found[name]})), are_keys=found is keys)
        for name in set(parameters).difference(code.co_cellvars)
        for found in (keys, attributes)
        if mentions[name] == len(found[name])
    }


def _reader(kind: type, parts: _Parts) -> Callable[[Value], object] | None:
    """What makes the stand-in for a value, unless looking into that may run the user's code."""
    names, are_keys = parts
    if not (kind is dict if are_keys else _are_plain(kind, names)):
        return None
    stand_in = _stand_in_class(parts)
    look_up = dict.__getitem__ if are_keys else object.__getattribute__
    return lambda value: stand_in([look_up(value, name) for name in names])


def _are_plain(kind: type, names: tuple[str, ...]) -> bool:
    """Whether looking these up on an instance gives what is stored there or in its class."""
    namespaces = [vars(each) for each in kind.__mro__]
    lookup = next(it["__getattribute__"] for it in namespaces if "__getattribute__" in it)
    if lookup not in _PLAIN_LOOKUPS or any(name.startswith("__") for name in names):
        return False
    found = [space[name] for name in names for space in namespaces if name in space]
    return all(type(it) in _PLAIN_DESCRIPTORS or not hasattr(type(it), "__get__") for it in found)


@cache
def _stand_in_class(parts: _Parts) -> type:
    """It is a tuple, so a key holds its parts and takes it for immutable."""
    places = {name: place for place, name in enumerate(parts.names)}
    members: dict[str, object] = {"__slots__": (), "__module__": __name__}
    if parts.are_keys:
        members["__getitem__"] = lambda self, key: tuple.__getitem__(self, places[key])
    else:
        members |= {name: property(itemgetter(place)) for name, place in places.items()}
    return type("StandIn", (tuple,), members)
