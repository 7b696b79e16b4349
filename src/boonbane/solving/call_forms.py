"""A call as data, and as the problem that is solved once for all calls like it."""

from collections.abc import Mapping, Sequence
from functools import partial
from types import MethodType
from typing import NamedTuple

from boonbane.rules.rule import BoundRule
from boonbane.solving.merging.compiled import Block
from boonbane.solving.search import Context, Search
from boonbane.solving.states.layouts import Value
from boonbane.solving.states.snapshots import Key


class Call(NamedTuple):
    """`callers` has the variables of the functions further up that a policy looks at."""

    function: Value
    given: tuple[object, ...]
    named: tuple[tuple[str, object], ...] = ()
    callers: tuple[tuple[str, object], ...] | None = None
    any_order: bool = False


class Rest(NamedTuple):
    """What is left of a call that has been replayed as far as a roll's history goes."""

    block: Block
    variables: tuple[object, ...]


class Problem(NamedTuple):
    key: Key
    context: Context
    # How many of the key's mutable objects the caller holds.
    originals: int
    # For a call made within itself, how deep it is. Each is solved apart, down to a cut-off.
    depth: int = 0


def unwrapped(
    function: Value, given: Sequence[object], named: Mapping[str, object], any_order: bool = False
) -> Call:
    while type(function) in (MethodType, partial):
        if type(function) is MethodType:
            function, given = function.__func__, (function.__self__, *given)
        else:
            given, named = (*function.args, *given), function.keywords | dict(named)
            function = function.func
    return Call(function, tuple(given), tuple(named.items()), None, any_order)


def as_call(call: Call | BoundRule, search: Search) -> Call:
    if isinstance(call, Call):
        return call
    return unwrapped(call.function, (search.interpreter.throw, *call.values), {})
