"""Stand-ins for growing lists, such as a fighter's log, that keep only what will be read of them.

A list that one function starts and reads is rewritten away: see `summarised_lists.py`. These are
for any other. A stand-in that is asked for more than it has kept starts the search again.
"""

import dis
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from types import CellType, CodeType, FrameType
from typing import NoReturn, cast

from boonbane.rules.faults import solving
from boonbane.solving.merging.compiled import ORIGINALS, Variables
from boonbane.solving.merging.list_uses import Uses, growing_lists
from boonbane.solving.search import ListWasRead, Search
from boonbane.solving.states.layouts import Value, copy_instances_of, named_contents
from boonbane.solving.states.snapshots import OpaqueError, Snapshot, thaw_with

# With these, a rule could tell a stand-in from a list without asking it anything: by its type, by
# a pattern, or by catching what a built-in function raises. `chain` could hide who goes through it.
_TELLING_NAMES = {"type", "chain"}
_TELLING_OPERATIONS = {dis.opmap["MATCH_SEQUENCE"], dis.opmap["PUSH_EXC_INFO"]}


class _Reads:
    """What the stand-ins with some labels keep. `give_up` is for when they are asked for more."""

    def __init__(self, uses: Uses, give_up: Callable[[], NoReturn]) -> None:
        self.longest, self.last, self.give_up = uses.longest, uses.last, give_up
        self.reducers = list(dict.fromkeys(uses.reducers.values()))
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


@copy_instances_of
class ShortList:
    """Whatever it cannot answer as the list would, it gives up on."""

    __slots__ = ("__last", "__length", "__reads", "__reduced")

    def __init__(self, reads: _Reads) -> None:
        self.__reads = reads
        self.clear()

    def clear(self) -> None:
        self.__length = 0
        # The result of each reducer, once there is an item.
        self.__reduced: tuple[int, ...] = ()
        self.__last: tuple[Value, ...] = ()

    def append(self, item: Value, /) -> None:
        reads = self.__reads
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

    def __iadd__(self, items: Value) -> "ShortList":  # type: ignore[misc]
        # Another type might do the adding itself.
        if type(items) not in (list, tuple):
            self.__reads.give_up()
        self.extend(items)
        return self

    def __len__(self) -> int:
        return self.__length if self.__length < self.__reads.longest else self.__reads.give_up()

    def __bool__(self) -> bool:
        return self.__length > 0 if self.__reads.longest else self.__reads.give_up()

    def __getitem__(self, place: Value) -> Value:
        is_to_the_end = type(place) is slice and place.stop is None and place.step is None
        start = place.start if is_to_the_end else place
        if type(start) is not int or not -self.__reads.last <= start < 0:
            self.__reads.give_up()
        return list(self.__last)[place]

    def __iter__(self) -> Iterator[int]:
        """For a call such as `sum(rolls)` alone, its result is the only item."""
        at = self.__reads.reducer_called_by(sys._getframe(1))  # noqa: SLF001 - it is documented
        return iter(self.__reduced[at : at + 1])

    def __repr__(self) -> str:
        """The traceback of a rule's fault may show it, when the search is over."""
        return self.__reads.give_up() if solving.get(None) else "[…]"

    def _give_up(self, *_: object) -> NoReturn:
        self.__reads.give_up()

    __getattr__ = __dir__ = __sizeof__ = __reduce__ = __reduce_ex__ = __getstate__ = _give_up
    __add__ = __radd__ = __mul__ = __rmul__ = __imul__ = __format__ = __str__ = _give_up
    __contains__ = __reversed__ = __setitem__ = __delitem__ = _give_up
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = _give_up

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return list


class ShortLists:
    def __init__(self, search: Search) -> None:
        self._search = search

    @cached_property
    def _reads(self) -> dict[str, _Reads]:
        """By label. A policy or a strategy may look at anything, and a global log would keep it."""
        search, findings = self._search, self._search.findings
        is_watched = search.interpreter.records or findings.names_choices or findings.ignores_logs
        code = search.environment.code
        if is_watched or not findings.shortens_lists or not _TELLING_NAMES.isdisjoint(code.names):
            return {}
        if any(not _TELLING_OPERATIONS.isdisjoint(it.co_code[::2]) for it in code.codes):
            return {}
        uses = growing_lists(code.functions)
        reads = {id(it): _Reads(it, self._give_up) for it in uses.values()}
        return {label: reads[id(it)] for label, it in uses.items()}

    def _give_up(self) -> NoReturn:
        self._search.explorer.stop = ListWasRead()
        raise self._search.explorer.stop

    def shortened(
        self, names: Sequence[str], values: Sequence[Value], objects: Iterable[object]
    ) -> Sequence[Value] | None:
        """Copies of the variables, which hold these objects, if any list in them gets a stand-in.

        Nothing else may hold those objects. A list that the call was given stays as it is, since
        the caller's own has to be changed to match it.
        """
        if not self._reads:
            return None
        lists = self._labelled(dict(zip(names, values, strict=True)), objects)
        if not lists:
            return None
        try:
            key, objects = self._search.snapshots.freeze_objects(tuple(values))
        except OpaqueError:  # A set whose order is not read has a key only on its own.
            return None
        stand_ins = {}
        for place, each in enumerate(objects):
            if id(each) in lists:
                items, reads = lists[id(each)]
                stand_ins[place] = short = ShortList(reads)
                short.extend(items)
        self._search.has_short_lists = True
        shortened: Sequence[Value] = thaw_with(cast("Snapshot", key), stand_ins)
        return shortened

    def _labelled(
        self, variables: Variables, objects: Iterable[object]
    ) -> dict[int, tuple[list[object], _Reads]]:
        """The lists that may have stand-ins, by id. Their items so far must be immutable."""
        labelled = [pair for each in objects for pair in named_contents(each)]
        labelled += [(name, _within_cell(value)) for name, value in variables.items()]
        given, freeze = {*map(id, variables.get(ORIGINALS) or ())}, self._search.snapshots.freeze
        return {
            id(items): (items, self._reads[label])
            for label, items in labelled
            if type(items) is list and type(label) is str and label in self._reads
            if id(items) not in given and type(freeze(tuple(items))) is not Snapshot
        }


def _within_cell(value: Value) -> object:
    is_filled = type(value) is CellType and value != CellType()
    return value.cell_contents if is_filled else value
