"""The stand-ins themselves. Whatever one cannot answer as its value would, it gives up on.

States copy them as mutable objects, since two that were one object would be taken for equal.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import islice
from operator import add, sub
from types import CodeType, FrameType
from typing import NoReturn, TypeVar

from boonbane.rules.faults import solving
from boonbane.solving.merging.stand_ins.uses import Uses
from boonbane.solving.states.layouts import Value, copy_instances_of

_OF_ANY_OBJECT = {"__getattribute__", "__setattr__", "__delattr__", "__new__", "__init_subclass__"}
_OF_ANY_OBJECT |= {"__subclasshook__", "__class_getitem__"}


class Reads:
    """What the stand-ins with some labels keep. `give_up` is for when they are asked for more."""

    def __init__(self, uses: Uses, give_up: Callable[[], NoReturn]) -> None:
        self.longest, self.last, self.give_up = uses.longest, uses.last, give_up
        self.reducers = list(dict.fromkeys(uses.reducers.values()))
        self.is_unread = not (self.longest or self.last or self.reducers)
        self._by_place = uses.reducers
        # By the id of some code, which is kept alive, and a place in its bytecode.
        self._by_offset: dict[tuple[int, int], tuple[CodeType, int]] = {}

    def reducer_called_by(self, frame: FrameType) -> int:
        """Its place among the `reducers`."""
        code, offset = frame.f_code, frame.f_lasti
        if (id(code), offset) not in self._by_offset:
            span = next(islice(code.co_positions(), offset // 2, None))
            reducer = self._by_place.get((code.co_filename, *span)) or self.give_up()
            self._by_offset[id(code), offset] = code, self.reducers.index(reducer)
        return self._by_offset[id(code), offset][1]


class _StandIn:
    """Its names are ones that no rule would ask a list or a number for."""

    __slots__ = ("_stand_in_reads",)

    def __init__(self, reads: Reads) -> None:
        self._stand_in_reads = reads

    def __repr__(self) -> str:
        """The traceback of a rule's fault may show it, when the search is over."""
        return self._stand_in_reads.give_up() if solving.get() else "…"

    def __getattr__(self, *_: object) -> Value:
        self._stand_in_reads.give_up()


_Own = TypeVar("_Own", bound=_StandIn)


def _standing_for(kind: type) -> Callable[[type[_Own]], type[_Own]]:
    """Gives a class the special methods of that kind, which Python looks for on the class alone."""

    def complete(own: type[_Own]) -> type[_Own]:
        for name in {*dir(kind)} - {*vars(own), *vars(_StandIn), *_OF_ANY_OBJECT}:
            method = getattr(kind, name, 0)
            if name.startswith("__") and (callable(method) or method is None):
                setattr(own, name, method and _StandIn.__getattr__)
        return copy_instances_of(own)

    return complete


def _unread_total(kind: type) -> type[_StandIn]:
    """The class of a number or a text of this kind, which is only added to."""

    def after(operation: Callable[[Value, Value], object], self: _StandIn, term: Value) -> object:
        reads = self._stand_in_reads
        # Any other term's own code would be given the total.
        if type(term) not in UNREAD_TOTALS and type(term) is not bool:
            reads.give_up()
        return UNREAD_TOTALS[type(operation(kind(), term))](reads)

    members: dict[str, object] = {"__slots__": (), "__module__": __name__}
    members["__class__"] = property(lambda _: kind)
    members["__add__"] = lambda self, term: after(add, self, term)
    if kind is not str:
        members["__sub__"] = lambda self, term: after(sub, self, term)
    return _standing_for(kind)(type("UnreadTotal", (_StandIn,), members))


UNREAD_TOTALS: dict[type, type[_StandIn]] = {
    kind: _unread_total(kind) for kind in (int, float, Fraction, str)
}


@_standing_for(list)
class ShortList(_StandIn):
    """A list of which only a summary is kept."""

    __slots__ = ("__last", "__length", "__reduced")

    def __init__(self, reads: Reads, items: Iterable[Value]) -> None:
        super().__init__(reads)
        self.clear()
        self.extend(items)

    def clear(self) -> None:
        self.__length = 0
        # The result of each reducer, once there is an item.
        self.__reduced: tuple[int, ...] = ()
        self.__last: tuple[Value, ...] = ()

    def append(self, item: Value, /) -> None:
        reads = self._stand_in_reads
        if reads.reducers:
            # Any other item might yet change, or be added up or compared in a way of its own.
            if type(item) not in (int, bool):
                reads.give_up()
            terms = [(it, item) for it in self.__reduced] or [(item,)] * len(reads.reducers)
            self.__reduced = tuple([f(it) for f, it in zip(reads.reducers, terms, strict=True)])
        self.__length += self.__length < reads.longest
        self.__last = (*self.__last, item)[-reads.last :] if reads.last else ()

    def extend(self, items: Iterable[Value], /) -> None:
        for item in items:
            self.append(item)

    def __iadd__(self, items: Value) -> "ShortList":
        # Another type might do the adding itself.
        if type(items) not in (list, tuple):
            self._stand_in_reads.give_up()
        self.extend(items)
        return self

    def __len__(self) -> int:
        reads = self._stand_in_reads
        return self.__length if self.__length < reads.longest else reads.give_up()

    def __bool__(self) -> bool:
        return self.__length > 0 if self._stand_in_reads.longest else self._stand_in_reads.give_up()

    def __getitem__(self, place: Value) -> Value:
        is_to_the_end = type(place) is slice and place.stop is None and place.step is None
        start = place.start if is_to_the_end else place
        if type(start) is not int or not -self._stand_in_reads.last <= start < 0:
            self._stand_in_reads.give_up()
        return list(self.__last)[place]

    def __iter__(self) -> Iterator[int]:
        """For a call such as `sum(rolls)` alone, its result is the only item."""
        at = self._stand_in_reads.reducer_called_by(sys._getframe(1))  # noqa: SLF001 - it is documented
        return iter(self.__reduced[at : at + 1])

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return list
