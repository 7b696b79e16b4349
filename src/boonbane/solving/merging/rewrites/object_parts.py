"""What compiled blocks call on to take a new object apart: see `unpacked_objects.py`."""

import ast
import sys
import weakref
from collections.abc import Sequence

from boonbane.solving.states.layouts import Value
from boonbane.solving.states.reached_code import ReachedCode
from boonbane.solving.states.source import definition_of

# What a search notes among the labels that were read, once an object could not be taken apart.
PARTS = "$parts"


def parts_of(
    made: Value,
    control: object,
    kind: Value,
    parts: Sequence[str],
    methods: Sequence[str],
    *,
    code: ReachedCode,
) -> list[object] | None:
    """None if the object lacks one, hides one of the methods, or is held by anything else.

    `control` is a new object that has been handed on in the same way, and that nothing else holds.
    """
    if sys.getrefcount(made) != sys.getrefcount(control) or weakref.getweakrefcount(made):
        return None
    own = made if kind is dict else getattr(made, "__dict__", {})
    if type(made) is not kind or any(method in own for method in methods):
        return None
    # What comes from the class is taken only now, so it must not change even for a moment.
    if _may_set_on_a_class(code, {*parts, *methods}.difference(own)):
        return None
    look_up: Value = dict.__getitem__ if kind is dict else object.__getattribute__
    try:
        return [look_up(made, part) for part in parts]
    except (KeyError, AttributeError):
        return None


def _may_set_on_a_class(code: ReachedCode, names: set[str]) -> bool:
    """Whether it sets one of these attributes on anything but what a plain variable holds."""
    if not names:
        return False
    for function in code.functions:
        variables = {*function.__code__.co_varnames, *function.__code__.co_cellvars} - {"cls"}
        for node in ast.walk(definition_of(function) or ast.Pass()):
            match node:
                case ast.Attribute(owner, name, ast.Store()) if name in names:
                    if getattr(owner, "id", None) not in variables:
                        return True
    return "setattr" in code.names
