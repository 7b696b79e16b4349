"""Runs a function's blocks as a chain, in which equal states are one.

A step comes from the block's table. Where there is none, the block is run on the whole state.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple, cast

from boonbane.distributions.weights import Weights
from boonbane.errors import LimitError
from boonbane.solving import games
from boonbane.solving.chains.chain import Chain
from boonbane.solving.explorer import DEEP
from boonbane.solving.games import Game, Relabelled
from boonbane.solving.merging import repeats
from boonbane.solving.merging.compiled import (
    FIRST_SLOT,
    ORIGINALS,
    RETURN_TO,
    Block,
    State,
    Variables,
    inputs_of,
)
from boonbane.solving.merging.counted_turns import (
    NotCountedError,
    NumberedStates,
    past_counted_loops,
)
from boonbane.solving.merging.cursors import AFTER_ONE_TURN
from boonbane.solving.merging.descent import Descend
from boonbane.solving.merging.double_steps import DoubleSteps, is_narrow
from boonbane.solving.merging.factors import advice_on, variable_factors
from boonbane.solving.merging.large_pools import different_pools
from boonbane.solving.merging.runtime import Runtime
from boonbane.solving.merging.slots import Shared, Slots, thaw_slots
from boonbane.solving.merging.syntax_trees import RESULT
from boonbane.solving.merging.tables import Tables
from boonbane.solving.raised import Failed
from boonbane.solving.search import Process, Search
from boonbane.solving.situations import block_situation
from boonbane.solving.states.layouts import Unset, Value
from boonbane.solving.states.snapshots import OpaqueError
from boonbane.solving.too_large import Factor, TooLargeError

# Blocks that roll nothing are passed through, but not for ever: they may be a loop with no end.
_MOST_SKIPPED = 64
# After so many turns that did depend on the last, a loop is no longer tried as a pool.
_MOST_FAILED_REPEATS = 3
_FEWEST_TO_BLAME = 100

_START: Hashable = object()


class _Done(NamedTuple):
    number: Hashable


class _Numbers(dict[State, int]):
    """The number of each state, or of the one that it leads to without a roll."""

    def __init__(self, find: Callable[[State], int]) -> None:
        self._find = find

    def __missing__(self, state: State) -> int:
        number = self[state] = self._find(state)
        return number


class Merger:
    def __init__(self, search: Search, runtime: Runtime) -> None:
        self._search, self._runtime = search, runtime
        self._states: list[State] = []
        self._numbers = _Numbers(self._settled)
        self._number_of: Callable[[Value], Hashable] = self._numbers.__getitem__
        self._ended: set[Hashable] = set()
        self._steps: dict[Hashable, Game] = {}
        self._slots = Slots(search)
        self._tables = Tables(search, self._runtime, self._slots)
        self._double_steps = DoubleSteps(self._tables)
        self._failed_repeats: Counter[Block] = Counter()
        self._gains: dict[State, Weights[tuple[int, ...]] | None] = {}

    def solve(self, start: Callable[[], tuple[Block, Variables]], *, uncaught: bool) -> Game:
        """The outcomes of a call, from the block and the variables that `start` gives.

        If nothing could catch an exception, the first is raised at once.
        """
        search = self._search
        first = search.explore(lambda: self._state_from(*start()))
        starts = games.mapped(first, self._number_of)
        again = self._reentry_test(starts)

        def ended(number: Hashable) -> bool:
            if number not in self._ended:
                return again is not None and again(number)
            if uncaught and type(result := self._variables(self._state(number))[RESULT]) is Failed:
                raise result.as_raised()
            return True

        game = self._by_counted_turns(starts, ended) or self._solve_from(starts, self._step, ended)
        if again and isinstance(game, Weights) and not self._ended.issuperset(game.values):
            game = self._unwound(game)
        return games.mapped(game, self._outcome)

    def _by_counted_turns(self, starts: Game, ended: Callable[[Hashable], bool]) -> Game | None:
        if self._search.plays or not isinstance(starts, Weights) or not starts:
            return None
        program = self._state(starts.values[0])[0].program
        if not program.counts_turns:
            return None

        def step(number: Hashable) -> Game:
            game = self._step(number)
            if not self._state(number)[0].program.counts_turns:
                raise NotCountedError
            return game

        states = NumberedStates(self._state, self._number_of, step, ended, self._solve_from)
        try:
            return past_counted_loops(starts, states, self._search)
        except NotCountedError:
            program.counts_turns = False
            return None

    def _solve_from(
        self,
        starts: Game,
        step: Callable[[Hashable], Game],
        ended: Callable[[Hashable], bool],
        ends_of: Callable[[Chain], Weights[Hashable]] | None = None,
    ) -> Game:
        process = Process(
            lambda state: starts if state is _START else step(state),
            ended,
            self._explained,
            lambda state: Tables.key(self._state(state)) if type(state) is int else state,
            self._situation,
            ends_of,
        )
        # Whether it was replayed or merged, an endless loop is followed at least as deep.
        return self._search.solve_chain(_START, process, least_steps=DEEP)

    def _situation(self, number: Hashable) -> dict[str, object]:
        if type(number) is not int:
            return {}
        return block_situation(self._state(number)[0], self._variables(self._state(number)))

    def _state(self, number: Hashable) -> State:
        return self._states[cast("int", number)]

    def _reentry_test(self, starts: Game) -> Callable[[Hashable], bool] | None:
        """Tells whether a state is the start again, but for a call that it has to return from."""
        if self._search.plays or not isinstance(starts, Weights) or len(starts) != 1:
            return None
        start = self._state(starts.values[0])
        place = start[0].places[RETURN_TO]
        if start[0].is_end or start[start[0].places[ORIGINALS]] or start[place] is not None:
            return None
        before, after = start[:place], start[place + 1 :]

        def is_start_again(number: Hashable) -> bool:
            if type(number) is not int or (state := self._states[number])[0] is not start[0]:
                return False
            returns = state[place] is not None and type(state[place]) is not Shared
            return returns and state[:place] == before and state[place + 1 :] == after

        return is_start_again

    def _unwound(self, ends: Weights[Hashable]) -> Game:
        """The ends of a call that may make itself again, and then do more with the result.

        Each such call is like the last, so their order can be turned round: first comes an end
        without one, and then, with the chance of each, what a caller does with that result.
        """
        direct, calls = ends.split(self._ended.__contains__)
        stops = ends.denominator - calls.mass
        if not stops:
            name = self._search.explorer.name
            raise LimitError(f"{name} may never end: it calls itself without end.", "never_ends")
        callers = [state[state[0].places[RETURN_TO]] for state in map(self._state, calls.values)]

        def step(number: Hashable) -> Game:
            if number not in self._ended:
                return self._step(number)
            end = self._state(number)
            place = end[0].places[RETURN_TO]
            onward = [self._numbers[*end[:place], to, *end[place + 1 :]] for to in callers]
            return Weights([_Done(number), *onward], [stops, *calls.counts], ends.denominator)

        starts = Weights(direct.values, direct.counts, stops)
        game = self._solve_from(starts, step, lambda state: type(state) is _Done)
        return games.mapped(game, lambda done: cast("_Done", done).number)

    def advance(self, block: Block, variables: Variables) -> tuple[Block, Variables]:
        """Run one block on the variables themselves, or go back to the caller from an end."""
        runtime = self._runtime
        if block.is_end:
            runtime.is_resuming, runtime.resuming = True, variables[RESULT]
            block, held = variables[RETURN_TO]
            variables = dict(zip(block.live, held, strict=True)) | {ORIGINALS: variables[ORIGINALS]}
        try:
            way, *outputs = block.run(runtime, *inputs_of(block, variables))
        except Descend as descent:
            block.program.counts_turns = False
            back = variables[RETURN_TO]
            if descent.returns:
                back = block, tuple(self.live_values(block, variables | {ORIGINALS: None}))
            hidden = {ORIGINALS: variables[ORIGINALS], RETURN_TO: back}
            return descent.block, descent.variables | hidden
        except Exception as error:
            return block.program.end, variables | {RESULT: self._search.failed(error)}
        finally:
            runtime.is_resuming = False
        target, names = block.exits[way]
        return target, variables | dict(zip(names, outputs, strict=True))

    @staticmethod
    def live_values(block: Block, variables: Variables) -> list[Value]:
        return [variables.get(name, Unset) for name in block.live]

    def _state_from(self, block: Block, variables: Variables) -> State:
        """Run on until a state can hold the variables."""
        search = self._search
        while True:
            search.environment.check()
            try:
                values = self.live_values(block, variables)
                slots = self._slots.of(block.live, values, block.unordered)
                return block, search.context(), *slots
            except OpaqueError as opaque:
                if block.is_end and variables[RETURN_TO] is None:
                    raise
                search.note_obstacle(f"a variable of {block.program.name} holds {opaque}")
            search.explorer.count_step()
            block.program.counts_turns = False
            block, variables = self.advance(block, variables)

    def _variables(self, state: State) -> Variables:
        return dict(zip(state[0].live, thaw_slots(state[FIRST_SLOT:]), strict=True))

    def _outcome(self, number: Hashable) -> Hashable:
        state = self._state(number)
        places = state[0].places
        result = state[places[RESULT]]
        if state[places[ORIGINALS]] or type(result) is Shared:
            variables, snapshots = self._variables(state), self._search.snapshots
            result, _ = snapshots.freeze_objects(variables[RESULT], variables[ORIGINALS])
        return result if state[1] is None else (result, state[1])

    def _settled(self, state: State) -> int:
        numbers, skipped = self._numbers, 0
        while not (block := state[0]).draws and skipped < _MOST_SKIPPED:
            if block.is_end or block.is_boundary or (block.repeat and self._may_repeat(state)):
                break
            table = self._tables.of(state)
            if table is None or table.chances.denominator != 1 or len(table.exits) != 1:
                break
            ((successors, rows),) = table.exits
            (state,) = successors(state, rows)
            if (known := numbers.get(state)) is not None:
                return known
            skipped += 1
        number = numbers[state] = len(self._states)
        self._states.append(state)
        if block.is_end:
            if state[block.places[RETURN_TO]] is None:
                self._ended.add(number)
        elif block.repeat and state[block.repeat.cursor] == AFTER_ONE_TURN:
            self._ended.add(number)
        return number

    def _may_repeat(self, state: State) -> bool:
        turns = state[state[0].repeat.cursor]
        if type(turns) is not int or turns < repeats.FEWEST_TURNS:
            return bool(turns == AFTER_ONE_TURN)
        return self._failed_repeats[state[0]] < _MOST_FAILED_REPEATS

    def _step(self, number: Value) -> Game:
        step = self._steps.get(number)
        if step is None:
            step = self._steps[number] = self._new_step(self._states[number])
        return step

    def _new_step(self, state: State) -> Game:
        block, number_of = state[0], self._number_of
        if block.repeat and self._may_repeat(state) and (ends := self._all_turns(state)):
            return ends.map(number_of)
        table = None if block.is_end else self._tables.of(state)
        if table is None:
            return games.mapped(self._on_whole_state(state), number_of)
        if block.only_widens and is_narrow(table):
            return self._double_steps.step(state, table).map(number_of)
        _, rows, game = table
        numbers = Weights([*map(number_of, table.following(state))], rows.counts, rows.denominator)
        return numbers if game is None else Relabelled(game, rows.values, numbers)

    def _on_whole_state(self, state: State) -> Game:
        def run() -> State:
            self._search.enter(state[1])
            return self._state_from(*self.advance(state[0], self._variables(state)))

        return self._search.explore(run)

    def _all_turns(self, state: State) -> Weights[Hashable] | None:
        search, repeat = self._search, state[0].repeat
        turn = repeats.lone_turn(state, repeat, search.snapshots)
        if turn is None:
            return None
        if turn not in self._gains:
            start = Weights.certain(self._numbers[turn])
            ends = self._solve_from(start, self._step, self._ended.__contains__)
            self._gains[turn] = None
            if isinstance(ends, Weights):
                states = ends.map(self._state)
                self._gains[turn] = repeats.gains(turn, states, repeat)
            self._failed_repeats[state[0]] += self._gains[turn] is None
        each = self._gains[turn]
        if not each:
            return None
        try:
            return repeats.after_all_turns(state, each, repeat, search.snapshots, search.budget)
        except LimitError as error:
            if error.code != "over_budget" or not repeat.lists:
                raise
            block = state[0]
            name = block.live[repeat.lists[0] - FIRST_SLOT]
            pools = different_pools(len(each), state[repeat.cursor])
            factor = Factor(block.program.label(name), pools, [])
            raise TooLargeError(error, [factor], (block.program.file, block.line)) from None

    def _explained(self, error: LimitError, chain: Chain) -> LimitError:
        """The refusal, with the variables of the block that has the most states."""
        numbers = [it for it in chain.states_met if type(it) is int]
        states = [self._states[number] for number in numbers]
        within = error.factors if isinstance(error, TooLargeError) else []
        if len(states) < _FEWEST_TO_BLAME or len(within) > 1:
            return error
        ((block, _),) = Counter(state[0] for state in states).most_common(1)
        factors = variable_factors([state for state in states if state[0] is block])
        draw = self._tables.draws.get(block)
        factors += [draw.factor] if draw else within
        return TooLargeError(error, factors, (block.program.file, block.line), advice_on(factors))
