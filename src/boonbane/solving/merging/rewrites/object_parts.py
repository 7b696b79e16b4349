"""What compiled blocks call on to take a new object apart: see `unpacked_objects.py`."""

import sys
import weakref
from collections.abc import Sequence

from boonbane.solving.states.layouts import Value

# What a search notes among the labels that were read, once an object could not be taken apart.
PARTS = "$parts"


def parts_of(
    made: Value, control: object, kind: Value, parts: Sequence[str], methods: Sequence[str]
) -> list[object] | None:
    """None if the object lacks one, hides one of the methods, or is held by anything else.

    `control` is a new object that has been handed on in the same way, and that nothing else holds.
    """
    if sys.getrefcount(made) != sys.getrefcount(control) or weakref.getweakrefcount(made):
        return None
    if type(made) is not kind or any(it in getattr(made, "__dict__", ()) for it in methods):
        return None
    look_up: Value = dict.__getitem__ if kind is dict else object.__getattribute__
    try:
        return [look_up(made, part) for part in parts]
    except (KeyError, AttributeError):
        return None
