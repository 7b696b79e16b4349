"""How a value of each type is taken apart and put together again, without calling its methods."""

import builtins
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from enum import Enum, auto
from fractions import Fraction
from functools import partial
from itertools import chain
from types import (
    BuiltinMethodType,
    CellType,
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
    WrapperDescriptorType,
)
from typing import Any, NamedTuple, TypeAlias, TypeVar

from boonbane.dice.values import is_numpy_scalar
from boonbane.rules.rule import BoundRule, Rule
from boonbane.rules.throw import Throw

# One of the user's own values, of whatever type a layout is for.
Value: TypeAlias = Any
Parts: TypeAlias = Sequence[Value]
Own = TypeVar("Own")


class Nature(Enum):
    # Immutable, with nothing inside: its parts are numbers or text that identify it.
    ATOM = auto()
    # Immutable, and made of other values.
    COMPOSITE = auto()
    # It can change, so it matters which names share it.
    MUTABLE = auto()
    # One of a kind, such as a class, and never copied.
    UNIQUE = auto()
    # Its contents cannot be seen, as with a generator.
    OPAQUE = auto()


# A member is slow to look up on its class.
ATOM, COMPOSITE, MUTABLE = Nature.ATOM, Nature.COMPOSITE, Nature.MUTABLE


class Same(NamedTuple):
    """A part that must be this very object, whatever its type."""

    value: object


class Unset:
    """Stands for an empty slot, cell or variable."""


def _nothing(*_: object) -> Parts:
    return ()


class Layout:
    """`make(parts(value))` gives a copy, once `fill` has put `contents(value)` into it.

    Parts are what it cannot be made without. Contents come later, since they may lead back to it.
    `keys` gives the items that it hashes. It `can_be_flat` if its contents are all there is to it,
    which leaves out a set, whose order they do not settle.
    """

    __slots__ = ("can_be_flat", "contents", "fill", "keys", "make", "nature", "parts")

    def __init__(
        self,
        nature: Nature,
        parts: Callable[[Value], Parts] = _nothing,
        make: Callable[[Parts], object] = _nothing,
        contents: Callable[[Value], Parts] = _nothing,
        fill: Callable[[Value, Parts], object] = _nothing,
        keys: Callable[[Value], Iterable[object]] | None = None,
    ) -> None:
        self.nature, self.parts, self.make = nature, parts, make
        self.contents, self.fill, self.keys = contents, fill, keys
        self.can_be_flat = (
            nature is Nature.MUTABLE and parts is _nothing and keys in (None, dict.keys)
        )


def _pairs(mapping: Value) -> Parts:
    return [*chain.from_iterable(dict.items(mapping))]


def _attributes(value: object) -> dict[str, object]:
    """`vars` would go through a class's own `__getattribute__`."""
    found: dict[str, object] = object.__getattribute__(value, "__dict__")
    return found


def _fill_dict(mapping: Value, pairs: Parts) -> None:
    dict.clear(mapping)
    dict.update(mapping, zip(pairs[::2], pairs[1::2], strict=True))


def _fill_ordered(mapping: Value, pairs: Parts) -> None:
    OrderedDict.clear(mapping)
    for key, value in zip(pairs[::2], pairs[1::2], strict=True):
        OrderedDict.__setitem__(mapping, key, value)


def _fill_defaults(mapping: Value, contents: Parts) -> None:
    mapping.default_factory = contents[0]
    _fill_dict(mapping, contents[1:])


def _cell_contents(cell: CellType) -> Parts:
    try:
        return (cell.cell_contents,)
    except ValueError:
        return (Unset,)


def _fill_cell(cell: CellType, contents: Parts) -> None:
    cell.cell_contents = contents[0]
    if contents[0] is Unset:
        del cell.cell_contents


def _function_contents(function: FunctionType) -> Parts:
    named = _pairs(function.__kwdefaults__ or {})
    return function.__name__, function.__defaults__, tuple(named), *_pairs(vars(function))


def _fill_function(function: FunctionType, contents: Parts) -> None:
    function.__name__, function.__defaults__, named, *attributes = contents
    function.__kwdefaults__ = dict(zip(named[::2], named[1::2], strict=True)) or None
    _fill_dict(vars(function), attributes)


def _make_partial(parts: Parts) -> object:
    return partial(parts[0], *parts[1], **dict(zip(parts[2::2], parts[3::2], strict=True)))


_OPAQUE, _UNIQUE = Layout(Nature.OPAQUE), Layout(Nature.UNIQUE)
_BY_TEXT = Layout(Nature.ATOM, lambda value: (type(value), repr(value)))
_UNIQUE_TYPES = (type, ModuleType, Enum, Rule, Throw, CodeType)
_LAYOUTS: dict[type, Layout] = {
    **dict.fromkeys((bool, float, complex, bytes, Decimal), _BY_TEXT),
    **dict.fromkeys((MethodDescriptorType, WrapperDescriptorType), _UNIQUE),
    Fraction: Layout(Nature.ATOM, Fraction.as_integer_ratio),
    range: Layout(Nature.ATOM, lambda it: (it.start, it.stop, it.step)),
    tuple: Layout(Nature.COMPOSITE, tuple, tuple),
    slice: Layout(Nature.COMPOSITE, lambda it: (it.start, it.stop, it.step), lambda p: slice(*p)),
    frozenset: Layout(Nature.COMPOSITE, tuple, frozenset, keys=iter),
    MethodType: Layout(
        Nature.COMPOSITE, lambda it: (it.__func__, it.__self__), lambda p: MethodType(*p)
    ),
    BuiltinMethodType: Layout(
        Nature.COMPOSITE, lambda it: (it.__self__, it.__name__), lambda p: getattr(*p)
    ),
    partial: Layout(
        Nature.COMPOSITE, lambda it: (it.func, it.args, *_pairs(it.keywords)), _make_partial
    ),
    CellType: Layout(Nature.MUTABLE, _nothing, lambda _: CellType(), _cell_contents, _fill_cell),
    FunctionType: Layout(
        Nature.MUTABLE,
        lambda it: (Same(it.__code__), Same(it.__globals__), it.__closure__),
        lambda parts: FunctionType(parts[0], parts[1], closure=parts[2]),
        _function_contents,
        _fill_function,
    ),
}


class _Builtin(NamedTuple):
    """The items of a built-in base class, and how to put them back."""

    items: Callable[[Value], Parts] = _nothing
    fill: Callable[[Value, Parts], object] = _nothing
    keys: Callable[[Value], Iterable[object]] | None = None


_BASES: dict[type, _Builtin] = {
    object: _Builtin(),
    SimpleNamespace: _Builtin(),
    list: _Builtin(list.copy, list.__init__),
    set: _Builtin(lambda it: [*set.__iter__(it)], set.__init__, set.__iter__),
    deque: _Builtin(
        lambda it: (it.maxlen, *deque.__iter__(it)),
        lambda it, items: deque.__init__(it, items[1:], items[0]),
    ),
    dict: _Builtin(_pairs, _fill_dict, dict.keys),
    defaultdict: _Builtin(lambda it: (it.default_factory, *_pairs(it)), _fill_defaults, dict.keys),
    OrderedDict: _Builtin(
        lambda it: [*chain.from_iterable(OrderedDict.items(it))], _fill_ordered, dict.keys
    ),
}
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8


def _is_written_in_python(kind: type) -> bool:
    in_c = isinstance(vars(kind).get("__new__"), BuiltinMethodType)
    return kind.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) == _HEAP_TYPE and not in_c


def layout_of(kind: type, *, by_identity: bool = False) -> Layout:
    """With `by_identity`, it matters which names share a named tuple or a frozen dataclass."""
    if kind in _LAYOUTS:
        return _LAYOUTS[kind]
    own = kind.__module__.partition(".")[0] == "boonbane"
    base = next(each for each in kind.__mro__ if not _is_written_in_python(each))
    if issubclass(kind, _UNIQUE_TYPES) or (
        kind.__module__.startswith("boonbane.solving.") and base is not tuple
    ):
        return _UNIQUE
    if issubclass(kind, BoundRule):
        return Layout(
            Nature.COMPOSITE,
            lambda it: (it.mechanic, *_pairs(it.given)),
            lambda parts: kind(parts[0], dict(zip(parts[1::2], parts[2::2], strict=True))),
        )
    if is_numpy_scalar(kind):
        return _BY_TEXT
    immutable = Nature.MUTABLE if by_identity and not own else Nature.COMPOSITE
    if base is tuple and not kind.__dictoffset__:
        return Layout(immutable, lambda it: tuple.__getitem__(it, slice(None)), _tuple_maker(kind))
    if issubclass(base, BaseException) and hasattr(builtins, base.__name__):
        return _exception_layout(kind, base)
    if base not in _BASES:
        return _OPAQUE
    layout = _instance_layout(kind, base)
    frozen = getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)
    by_value = "__eq__" in {name for each in kind.__mro__[:-1] for name in vars(each)}
    if not (frozen and by_value and base is object and immutable is Nature.COMPOSITE):
        return layout

    def make(parts: Parts) -> object:
        layout.fill(made := layout.make(()), parts)
        return made

    return Layout(Nature.COMPOSITE, layout.contents, make)


def _tuple_maker(kind: Value) -> Callable[[Parts], object]:
    return lambda parts: tuple.__new__(kind, parts)


def _exception_layout(kind: Value, base: Value) -> Layout:
    def make(parts: Parts) -> object:
        error = base.__new__(kind, *parts)
        base.__init__(error, *parts)
        return error

    def contents(error: BaseException) -> Parts:
        return error.__cause__, *_pairs(vars(error))

    def fill(error: BaseException, contents: Parts) -> None:
        error.__cause__, *pairs = contents
        _fill_dict(vars(error), pairs)

    return Layout(Nature.MUTABLE, lambda error: error.args, make, contents, fill)


def copy_instances_of(kind: type[Own]) -> type[Own]:
    """For a class of the solver's own, whose instances are otherwise each one of a kind."""
    _LAYOUTS[kind] = _instance_layout(kind, object)
    return kind


def named_contents(value: Value) -> list[tuple[object, object]]:
    """The attributes of a mutable object, or else the items of a dict."""
    kind = type(value)
    if issubclass(kind, dict):
        return [*dict.items(value)]
    pairs = [(slot.__name__, _slot(slot, value)) for slot in slots_of(kind)]
    return [*pairs, *(_attributes(value).items() if kind.__dictoffset__ else ())]


def set_content(value: Value, name: str, content: object) -> None:
    """Replace one of its `named_contents`."""
    slots = {slot.__name__: slot for slot in slots_of(type(value))}
    if issubclass(type(value), dict):
        dict.__setitem__(value, name, content)
    elif name in slots:
        slots[name].__set__(value, content)
    else:
        _attributes(value)[name] = content


def slots_of(kind: type) -> list[MemberDescriptorType]:
    return [
        member
        for each in kind.__mro__
        if _is_written_in_python(each)
        for member in vars(each).values()
        if isinstance(member, MemberDescriptorType)
    ]


def _instance_layout(kind: Value, base: Value) -> Layout:
    builtin, slots, has_dict = _BASES[base], slots_of(kind), bool(kind.__dictoffset__)

    def make(_: Parts) -> object:
        return base.__new__(kind)

    if not slots and not has_dict:
        return Layout(Nature.MUTABLE, _nothing, make, *builtin)
    if not slots and builtin.items is _nothing:
        return Layout(
            Nature.MUTABLE,
            _nothing,
            make,
            lambda it: _pairs(_attributes(it)),
            lambda it, pairs: _fill_dict(_attributes(it), pairs),
        )

    def contents(value: Value) -> Parts:
        attributes = _pairs(_attributes(value)) if has_dict else ()
        held = [_slot(slot, value) for slot in slots]
        return len(attributes), *held, *attributes, *builtin.items(value)

    def fill(value: Value, contents: Parts) -> None:
        first = 1 + len(slots)
        for slot, held in zip(slots, contents[1:first], strict=True):
            slot.__set__(value, held)
            if held is Unset:
                slot.__delete__(value)
        if has_dict:
            _fill_dict(_attributes(value), contents[first : first + contents[0]])
        builtin.fill(value, contents[first + contents[0] :])

    return Layout(Nature.MUTABLE, _nothing, make, contents, fill, builtin.keys)


def _slot(slot: MemberDescriptorType, value: object) -> object:
    try:
        return slot.__get__(value)
    except AttributeError:
        return Unset
