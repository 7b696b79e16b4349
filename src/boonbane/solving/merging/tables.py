"""What a block does for each value of the variables that it reads, worked out once."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, TypeAlias, cast

from boonbane.distributions.weights import Weights
from boonbane.solving import games
from boonbane.solving.forks import Fork
from boonbane.solving.games import Game
from boonbane.solving.merging.compiled import Block, State
from boonbane.solving.merging.descent import Descend
from boonbane.solving.merging.runtime import Runtime
from boonbane.solving.merging.slots import Shared, Slots, thaw_slots
from boonbane.solving.search import Search
from boonbane.solving.states.layouts import Value
from boonbane.solving.states.snapshots import OpaqueError, Snapshot, thaw

# From a state and some rows of a table, each `(context, exit, *outputs)`, to the next states.
Successors: TypeAlias = Callable[[State, Sequence[State]], list[State]]

_EXIT = itemgetter(1)


class BlockTable(NamedTuple):
    """The rows, grouped by exit and then in `chances` in the same order.

    `game` is None unless there are choices in it, and then `chances` are for random ones.
    """

    exits: list[tuple[Successors, Sequence[State]]]
    chances: Weights[State]
    game: Game | None

    def following(self, state: State) -> list[State]:
        """The next state for each row."""
        if len(self.exits) == 1:
            ((successors, rows),) = self.exits
            return successors(state, rows)
        return [each for successors, rows in self.exits for each in successors(state, rows)]


class _Sharers(NamedTuple):
    """The table also depends on these variables, which share objects with the block's inputs."""

    names: tuple[str, ...]


class _NeedsWholeState(BaseException):
    pass


class _NotOnlyAdded(BaseException):
    pass


class _Added:
    """Stands for a running total, to find what a block adds to it. None unless that is whole."""

    __slots__ = ("amount",)

    def __init__(self, amount: int | None) -> None:
        self.amount = amount

    def __add__(self, more: Value) -> "_Added":
        is_whole = self.amount is not None and type(more) in (int, bool)
        return _Added(self.amount + more if is_whole else None)

    def __sub__(self, less: Value) -> "_Added":
        return self + (-less if type(less) in (int, bool) else None)


_NOTHING_ADDED = _Added(0)
_MUTABLE_SLOTS = {Snapshot, Shared}


class Tables:
    def __init__(self, search: Search, runtime: Runtime, slots: Slots) -> None:
        self._search, self._runtime, self._slots = search, runtime, slots
        self._known: dict[Hashable, BlockTable | _Sharers | None] = {}
        self._exit = cache(_exit)
        # A draw that each block has made, for a refusal to name.
        self.draws: dict[Block, Fork] = {}

    @staticmethod
    def key(state: State) -> Hashable:
        """Equal for states that mostly share a table."""
        key: Hashable = state[0].key_less_totals(state)
        return key

    def of(self, state: State) -> BlockTable | None:
        """None where the block has to be run on the whole state, as when it raises."""
        block = state[0]
        totals = block.totals
        for place in totals:
            if type(state[place]) is not int:
                totals = ()
        key = block.key_less_totals(state) if totals else block.key(state)
        found = self._known.get(key, self)
        if type(found) is BlockTable:
            return found
        return self._sought(state, totals, key, found)

    def _sought(
        self, state: State, totals: tuple[int, ...], key: State, found: object
    ) -> BlockTable | None:
        block = state[0]
        sharers: tuple[str, ...] = ()
        if found is self and Shared in map(type, key):
            groups = [slot.names for slot in key if type(slot) is Shared]
            others = {name for names in groups for name in names} & block.places.keys()
            if others := others.difference(block.inputs):
                found = self._known[key] = _Sharers(tuple(sorted(others)))
        if type(found) is _Sharers:
            sharers = found.names
            key = key, *[state[block.places[name]] for name in sharers]
            found = self._known.get(key, self)
        if found is not self:
            return cast("BlockTable | None", found)
        try:
            table = self._known[key] = self._new(state, totals, sharers)
        except _NeedsWholeState:
            table = self._known[key] = None
        except _NotOnlyAdded:
            block.set_totals(())
            return self.of(state)
        return table

    def _new(
        self, state: State, totals: tuple[int, ...], sharers: tuple[str, ...]
    ) -> BlockTable | None:
        block, context, search, runtime = state[0], state[1], self._search, self._runtime
        slots = [_NOTHING_ADDED if at in totals else state[at] for at in block.input_places]
        for name in sharers:
            slots.append(slot := state[block.places[name]])
            # A sharer that has since been given another value may share that with yet others.
            others = block.places.keys() & slot.names if type(slot) is Shared else set()
            if others.difference(block.inputs, sharers):
                return None
        is_mutable = not _MUTABLE_SLOTS.isdisjoint(map(type, slots))
        same = None if is_mutable else [*map(thaw, slots)]
        run_block, inputs, snapshots = block.run, len(block.inputs), search.snapshots
        check, known_keys = search.environment.check, snapshots.known_keys

        def run() -> State:
            if context is not None:
                search.enter(context)
            values = thaw_slots(slots) if same is None else same
            try:
                left = run_block(runtime, *(values[:inputs] if sharers else values))
            except (Exception, Descend):
                raise _NeedsWholeState from None
            check()
            if totals:
                left = [_amount(each) if type(each) is _Added else each for each in left]
            keys = None if sharers or block.sorts_tuples else known_keys(left)
            return context and search.context(), *(keys or frozen(left, values[inputs:]))

        def frozen(left: Sequence[Value], shared: Sequence[object]) -> list[Hashable]:
            way, *values = left
            names, _ = self._exit(block, way, totals, sharers)
            if sharers:
                given = dict(zip(sharers, shared, strict=True))
                values += [given[name] for name in names[len(values) :]]
            try:
                return [way, *self._slots.of(names, values, block.exits[way][0].unordered)]
            except OpaqueError:
                raise _NeedsWholeState from None

        search.explorer.last_root = None
        game = search.explore(run)
        if search.explorer.last_root:
            self.draws[block] = search.explorer.last_root
        chances = ordered = cast("Weights[State]", games.spread(game))
        ways: list[tuple[int, Sequence[State]]]
        if len(chances.counts) == 1 or (len(block.exits) == 1 and chances.counts):
            ways = [(chances.values[0][1], chances.values)]
        else:
            rows = sorted(chances.items(), key=lambda row: row[0][1])
            ordered = Weights([leaf for leaf, _ in rows], [n for _, n in rows], chances.denominator)
            ways = [(way, list(group)) for way, group in groupby(ordered.values, _EXIT)]
        exits = [(self._exit(block, way, totals, sharers)[1], group) for way, group in ways]
        return BlockTable(exits, ordered, None if game is chances else game)


def _amount(added: _Added) -> int:
    if added.amount is None:
        raise _NotOnlyAdded
    return added.amount


def _exit(
    block: Block, way: int, totals: tuple[int, ...], sharers: tuple[str, ...]
) -> tuple[tuple[str, ...], Successors]:
    """The variables in a row that leaves this way, and how the row makes the next state.

    For those at the places in `totals`, the row has an amount to add.
    """
    target, outputs = block.exits[way]
    outputs += tuple(name for name in sharers if name in target.places and name not in outputs)
    slots = []
    for name in target.live:
        own = f"state[{block.places.get(name)}]"
        if name in outputs:
            output = f"o{outputs.index(name)}"
            slots.append(f"{own} + {output}" if block.places.get(name) in totals else output)
        else:
            slots.append(own)
    unpacked = "".join(f", o{at}" for at in range(len(outputs)))
    return outputs, _successors(", ".join(slots), unpacked)(target)


@cache
def _successors(slots: str, outputs: str) -> Callable[[Block], Successors]:
    # This runs for each move of a chain, so it is written out, with no loop over the variables.
    listed = f"[(target, context, {slots}) for context, _{outputs} in rows]"
    made: Callable[[Block], Successors] = eval(f"lambda target: lambda state, rows: {listed}")
    return made
