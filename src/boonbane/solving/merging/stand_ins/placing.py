"""Puts stand-ins into the variables of a state."""

import dis
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from types import CellType
from typing import NoReturn, cast

from boonbane.solving.merging.compiled import ORIGINALS, Variables
from boonbane.solving.merging.stand_ins.uses import Uses, summarised_labels
from boonbane.solving.merging.stand_ins.values import UNREAD_TOTALS, Reads, ShortList
from boonbane.solving.search import Search, StandInWasRead
from boonbane.solving.states.layouts import Value, named_contents, set_content
from boonbane.solving.states.snapshots import OpaqueError, Snapshot, thaw_with

# With these, a rule could tell a stand-in from its value without asking it anything: by its type,
# by a pattern, or by catching what a built-in function raises. `chain` hides who goes through it.
_TELLING_NAMES = {"type", "chain"}
_TELLING_OPERATIONS = {dis.opmap["MATCH_SEQUENCE"], dis.opmap["PUSH_EXC_INFO"]}


class StandIns:
    def __init__(self, search: Search) -> None:
        self._search = search

    @cached_property
    def _reads(self) -> dict[str, Reads]:
        """By label. A policy or a strategy may look at anything, and a global log would keep it."""
        search, findings = self._search, self._search.findings
        is_watched = search.interpreter.records or findings.names_choices or findings.ignores_logs
        code = search.environment.code
        if is_watched or not _TELLING_NAMES.isdisjoint(code.names):
            return {}
        if any(not _TELLING_OPERATIONS.isdisjoint(it.co_code[::2]) for it in code.codes):
            return {}
        found: dict[str, Reads] = {}
        for uses in summarised_labels(code.functions):
            if uses.labels.isdisjoint(findings.labels_read):
                found |= dict.fromkeys(uses.labels, Reads(uses, partial(self._give_up, uses)))
        return found

    def _give_up(self, uses: Uses) -> NoReturn:
        self._search.explorer.stop = StandInWasRead(uses.labels)
        raise self._search.explorer.stop

    def placed(
        self, names: Sequence[str], values: Sequence[Value], objects: Iterable[object]
    ) -> Sequence[Value] | None:
        """Copies of the variables, if anything in them gets a stand-in.

        They hold these mutable objects, which nothing else may hold.
        """
        if not self._reads:
            return None
        labelled = [(each, *pair) for each in objects for pair in self._labelled(each)]
        lists = self._lists(labelled, dict(zip(names, values, strict=True)))
        totals = [
            (id(holder), label, type(value))
            for holder, label, value in labelled
            if type(value) in UNREAD_TOTALS and self._reads[label].is_unread
        ]
        if not (lists or totals):
            return None
        try:
            key, objects = self._search.snapshots.freeze_objects(tuple(values))
        except OpaqueError:  # A set whose order is not read has a key only on its own.
            return None
        places = {id(each): place for place, each in enumerate(objects)}
        short = {places[at]: ShortList(self._reads[label], it) for at, (label, it) in lists.items()}
        copies, objects = thaw_with(cast("Snapshot", key), short)
        for holder, label, kind in totals:
            set_content(objects[places[holder]], label, UNREAD_TOTALS[kind](self._reads[label]))
        self._search.stand_in_labels.update(self._reads)
        return cast("Sequence[Value]", copies)

    def _labelled(self, holder: object) -> list[tuple[str, object]]:
        contents = named_contents(holder)
        return [(name, it) for name, it in contents if type(name) is str and name in self._reads]

    def _lists(
        self, labelled: Sequence[tuple[object, str, object]], variables: Variables
    ) -> dict[int, tuple[str, list[object]]]:
        """Those that may have stand-ins, by id. Their items so far must be immutable.

        One that the call was given stays, since the caller's own has to be changed to match it.
        """
        held = [(label, value) for _, label, value in labelled]
        # The variable of an object's part has the name of that at its end.
        named = [(name.rpartition(".")[2], it) for name, it in variables.items()]
        held += [(name, _within_cell(it)) for name, it in named if name in self._reads]
        given, freeze = {*map(id, variables.get(ORIGINALS) or ())}, self._search.snapshots.freeze
        return {
            id(items): (label, items)
            for label, items in held
            if type(items) is list and self._search.snapshots.copies(items)
            if id(items) not in given and type(freeze(tuple(items))) is not Snapshot
        }


def _within_cell(value: Value) -> object:
    is_filled = type(value) is CellType and value != CellType()
    return value.cell_contents if is_filled else value
