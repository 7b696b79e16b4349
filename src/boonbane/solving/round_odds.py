"""The odds over several rounds: carried fields are fed back in, and equal states merge."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple, TypeAlias, cast

from boonbane.dice.lookalikes import strict_key
from boonbane.dice.values import Number, exact_number, value_text
from boonbane.distributions.figures import Approximate, percent
from boonbane.distributions.outcome import Row
from boonbane.distributions.weights import Weights, mix
from boonbane.errors import BoonbaneError, LimitError
from boonbane.limits import estimates
from boonbane.remedies import Blank, Remedy
from boonbane.rules.choices import Turns
from boonbane.rules.outcome_rows import OutcomeRows
from boonbane.rules.round_terms import CAP_ROUNDS, RoundTerms
from boonbane.rules.rule import BoundRule
from boonbane.solving.chains.absorption import absorb
from boonbane.solving.chains.chain import Chain
from boonbane.solving.dice.sums import add, repeated
from boonbane.solving.dice.weight_tables import bits
from boonbane.solving.replay import Replay
from boonbane.solving.search import Search

# New states for this many rounds, and for this share of the budget, are taken to have no end.
_ROUNDS_OF_GROWTH = 200
_PATIENCE = 1 / 20

_Sums: TypeAlias = Weights[Number]


class _Start(NamedTuple):
    """What a round begins with. `types` keeps apart carried values such as 1 and True."""

    carried: tuple[tuple[str, object], ...] = ()
    types: Hashable = ()
    turns: Turns | None = None


class _State(NamedTuple):
    """Between rounds. `running` is the sum so far if `until` looks at it, and otherwise 0."""

    start: _Start
    running: Number = 0


class _End(NamedTuple):
    row: Row


# The sums so far in each state that play may stop from, by the round if rounds are counted.
_Stopping: TypeAlias = dict[tuple[_State, int], _Sums]


class Played(NamedTuple):
    weights: Weights[Row]
    expected_rounds: Fraction


class _RoundLeaves:
    """A result's row, with what it leaves for the next round."""

    def __init__(self, rows: OutcomeRows, carried: tuple[str, ...], search: Search) -> None:
        self._rows, self._carried, self._search = rows, carried, search

    def of(self, result: object) -> tuple[Row, _Start]:
        row, names = self._rows.of(result), self._carried
        carried = tuple([p for p in zip(self._rows.fields, row, strict=True) if p[0] in names])
        return row, _Start(carried, strict_key(carried), self._search.turns)

    def all_of(self, results: list[object]) -> list[tuple[Row, _Start]]:
        return [self.of(result) for result in results]


class RoundOdds:
    """All the ways that the rounds of one question can go."""

    def __init__(
        self, bound: BoundRule, replay: Replay, rows: OutcomeRows, terms: RoundTerms
    ) -> None:
        self._bound, self._replay, self._rows, self._terms = bound, replay, rows, terms
        self._budget = replay.search.budget
        self._leaves = _RoundLeaves(rows, bound.mechanic.carried, replay.search)
        self._round = cache(self._one_round)
        self._start = _State(_Start(turns=replay.search.turns))
        self._round(self._start.start)
        fields = rows.fields
        self.summed = terms.summed_field(fields)
        self._place = None if self.summed is None else fields.index(self.summed)
        main = bound.mechanic.main_field(fields)
        self._sum_in_state = self.summed in terms.until.fields_read(fields, main)
        self._counts = bool(terms.added_fields(fields))
        self._over = terms.end_test(bound.mechanic, fields)

    def _one_round(self, start: _Start) -> Weights[tuple[Row, _Start]]:
        """Over each row, with what it leaves for the next round."""
        bound = self._bound.carrying(dict(start.carried))
        game = self._replay.outcomes(bound, self._leaves, start.turns)
        return cast("Weights[tuple[Row, _Start]]", game)

    def _moves(self, state: _State) -> Iterator[tuple[Row, _State | None, int]]:
        """Each row of the next round, the state after it unless play is over, and its weight."""
        for (row, start), count in self._round(state.start).items():
            running: Number = 0
            if self._sum_in_state:
                running = state.running + self._addend(row)
                row = self._with_sum(row, running)
            yield row, None if self._over(row) else _State(start, running), count

    def _denominator(self, state: _State) -> int:
        return self._round(state.start).denominator

    def _addend(self, row: Row) -> Number:
        return 0 if self._place is None else self._terms.addend(row[self._place])

    def _with_sum(self, row: Row, total: Number) -> Row:
        place = self._place
        return row if place is None else (*row[:place], exact_number(total), *row[place + 1 :])

    def at_the_end(self) -> Played:
        if self._terms.rounds is not None:
            return self._last_round()
        played = self._to_the_end()
        if (self.summed is None or self._sum_in_state) and not self._counts:
            return played
        return played._replace(weights=self._last_round().weights)

    def _last_round(self) -> Played:
        return self._alike_rounds() or deque(self._each_round(), maxlen=1)[0]()

    def _alike_rounds(self) -> Played | None:
        """Where every round starts as the first does, all but the last are one sum of like dice."""
        (moves, can_stop), rounds = self._onward(self._start), self._terms.rounds
        if rounds is None or can_stop or list(moves) != [self._start]:
            return None
        sums = repeated(moves[self._start], rounds - 1, self._budget)
        return self._stopped({}, {self._start: sums}, rounds, Fraction(rounds))

    def after_each_round(self) -> list[Played]:
        played = [result() for result in self._each_round()]
        return played + played[-1:] * ((self._terms.rounds or 0) - len(played))

    def _to_the_end(self) -> Played:
        def row(state: _State) -> Weights[Hashable]:
            counts: dict[Hashable, int] = defaultdict(int)
            for outcome, after, count in self._moves(state):
                counts[_End(outcome) if after is None else after] += count
            return Weights.of(counts, self._denominator(state))

        chain = Chain(
            self._start,
            cast("Callable[[Hashable], Weights[Hashable]]", row),
            lambda state: type(state) is _End,
            self._budget,
        )
        if self._sum_in_state:
            chain.grow_enough(after_step=lambda: self._refuse_growth(chain))
        while chain.frontier and not self._sum_in_state:
            chain.grow()
            self._refuse_growth(chain)
        ending = absorb(chain.start, chain.rows, chain.ends, self._budget)
        if ending.never:
            finding = "never" if ending.never == 1 else f"{percent(ending.never)} of the time never"
            raise BoonbaneError(
                f"This may never end: {self._terms.until} {finding} happens. Check the condition.",
                "never_ends",
                [CAP_ROUNDS],
            )
        assert ending.expected_steps is not None
        return _played(
            cast("Weights[_End]", ending.ends).map(lambda end: end.row), ending.expected_steps
        )

    def _refuse_growth(self, chain: Chain) -> None:
        long_enough = self._budget.spent > self._budget.seconds * _PATIENCE
        if not (chain.frontier and long_enough and chain.steps >= self._rounds_of_growth()):
            return
        columns: dict[str, set[object]] = defaultdict(set)
        for state in cast("Iterator[_State]", iter(chain.rows)):
            for name, value in (*state.start.carried, (f"the sum of {self.summed}", state.running)):
                columns[name].add(value)
        name = max(columns, key=lambda name: len(columns[name]))
        numbers = [value for value in columns[name] if isinstance(value, int | Fraction)]
        farthest = max(numbers, key=lambda number: max(number, -number), default=None)
        reached = "" if farthest is None else f", and has reached {value_text(farthest)}"
        raise LimitError(
            f"{name} grows without end, so the play may never end either: after {chain.steps:,} "
            f"rounds it still takes new values{reached}.",
            "grows_without_end",
            [
                CAP_ROUNDS,
                Remedy("If it does stop somewhere, allow more", {"budget": Blank("SECONDS")}),
            ],
        )

    def _rounds_of_growth(self) -> int:
        # Costly rounds cannot be followed for as long.
        return _ROUNDS_OF_GROWTH if self._budget.spent < self._budget.seconds / 2 else 20

    def _each_round(self) -> Iterator[Callable[[], Played]]:
        """For each round, a function that gives the result if it is the last one played.

        Each live state holds the distribution of the sum so far, so a sum adds no states.
        """
        live: dict[_State, _Sums] = {self._start: Weights.certain(0)}
        stopping: _Stopping = {}
        onward = cache(self._onward)
        expected, number, cap = Fraction(0), 0, self._terms.rounds
        while live:
            number += 1
            going = sum(1 - sums.unresolved for sums in live.values())
            expected += going
            if cap is None and going <= self._budget.cut_off:
                yield partial(self._stopped, stopping, {}, number, expected)
                return
            yield partial(self._stopped, dict(stopping), live, number, expected)
            if number == cap:
                return
            arriving = defaultdict(list)
            for state, sums in live.items():
                self._budget.check(cap and number / cap)
                moves, can_stop = onward(state)
                if can_stop:
                    key = state, number * self._counts
                    stopping[key] = _pooled([sums, stopping[key]] if key in stopping else [sums])
                for after, addends in moves.items():
                    arriving[after].append(self._added(sums, addends))
            live = {state: _pooled(parts) for state, parts in arriving.items()}

    def _onward(self, state: _State) -> tuple[dict[_State, _Sums], bool]:
        """What is added to the sum on the way to each next state, and whether play can stop."""
        addends: dict[_State, dict[Number, int]] = defaultdict(lambda: defaultdict(int))
        can_stop = False
        for row, after, count in self._moves(state):
            if after is None:
                can_stop = True
            else:
                addends[after][0 if self._sum_in_state else self._addend(row)] += count
        whole = self._denominator(state)
        return {after: Weights.of(counts, whole) for after, counts in addends.items()}, can_stop

    def _added(self, sums: _Sums, addends: _Sums) -> _Sums:
        if len(sums) == 1 == len(addends):
            return Weights(
                [sums.values[0] + addends.values[0]],
                [sums.counts[0] * addends.counts[0]],
                sums.denominator * addends.denominator,
            )
        return add(sums, addends, self._budget)

    def _stopped(
        self, stopping: _Stopping, last: dict[_State, _Sums], played: int, expected: Fraction
    ) -> Played:
        parts = []
        at_the_cap = {(state, played): sums for state, sums in last.items()}
        for states, capped in ((stopping, False), (at_the_cap, True)):
            for (state, number), sums in states.items():
                counted = (number,) * self._counts
                counts: dict[Row, int] = defaultdict(int)
                for row, after, count in self._moves(state):
                    if after is None or capped:
                        self._budget.check()
                        self._budget.expect(*estimates.holding(len(counts), bits(sums)))
                        for total, ways in sums.items():
                            counts[self._finished(row, total) + counted] += ways * count
                parts.append(Weights.of(counts, sums.denominator * self._denominator(state)))
        if self._counts:
            self._budget.expect(*estimates.mixing(sum(map(len, parts)), max(map(bits, parts))))
        return _played(mix([(1, part) for part in parts], 1), expected)

    def _finished(self, row: Row, total: Number) -> Row:
        return row if self._sum_in_state else self._with_sum(row, total + self._addend(row))


def _played(weights: Weights[Row], expected_rounds: Fraction) -> Played:
    return Played(weights, Approximate(expected_rounds) if weights.unresolved else expected_rounds)


def _pooled(parts: list[_Sums]) -> _Sums:
    whole = parts[0] if len(parts) == 1 else mix([(1, part) for part in parts], 1)
    # Reducing a long table would cost more than it saves.
    return whole if len(whole) > 1 else whole.reduced()
