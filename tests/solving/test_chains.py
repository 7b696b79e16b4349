from fractions import Fraction
from random import Random

import pytest

from boonbane import LimitError, mechanic, odds
from boonbane.distributions.weights import Weights
from boonbane.limits import estimates
from boonbane.limits.budget import Budget, watching
from boonbane.solving.chains.absorption import absorb
from boonbane.solving.chains.components import components, layers_of
from boonbane.solving.chains.whole_numbers import layered_ends, whole_number_ends

STATES = 7


def random_rows(seed):
    random = Random(seed)
    rows = {}
    for state in range(STATES):
        targets = random.sample([*range(STATES), "won", "lost"], random.randint(1, 3))
        counts = [random.randint(1, 4) for _ in targets]
        rows[state] = Weights(targets, counts, sum(counts))
    return rows


def reachable(state, rows):
    found, waiting = {state}, [state]
    while waiting:
        for other in rows[waiting.pop()].values:
            if other in rows and other not in found:
                found.add(other)
                waiting.append(other)
    return found


@pytest.mark.parametrize("seed", range(40))
def test_components_are_the_states_that_reach_each_other(seed):
    rows = random_rows(seed)
    earlier = set()
    for component in components(0, rows):
        onward = reachable(component[0], rows)
        assert set(component) == {s for s in onward if component[0] in reachable(s, rows)}
        earlier |= set(component)
        assert onward <= earlier
    assert earlier == reachable(0, rows)


@pytest.mark.parametrize("seed", range(40))
def test_a_chain_has_layers_only_if_it_has_no_cycle(seed):
    every = random_rows(seed)
    rows = {state: every[state] for state in reachable(0, every)}
    has_cycle = any(
        state in reachable(other, rows)
        for state, row in rows.items()
        for other in rows.keys() & row.values
    )
    assert (layers_of(0, rows) is None) == has_cycle


@pytest.mark.parametrize("seed", range(40))
def test_layers_give_the_ends_that_every_path_does(seed):
    random, rows = Random(seed), {}
    for state in range(STATES):
        targets = [state + 1, *random.choices([*range(state + 1, STATES), "won", "lost"], k=2)]
        counts = [random.randint(1, 4) for _ in targets]
        rows[state] = Weights(targets, counts, sum(counts) + random.randint(0, 1))
    expected, paths = {}, [(0, Fraction(1))]
    while paths:
        state, chance = paths.pop()
        if state in rows:
            row = rows[state]
            paths += [(other, chance * n / row.denominator) for other, n in row.items()]
        else:
            expected[state] = expected.get(state, 0) + chance
    in_layers = layers_of(0, rows)
    for ends in (
        layered_ends(in_layers, Budget()),
        whole_number_ends(0, rows, components(0, rows, in_layers), Budget()),
    ):
        assert {end: Fraction(n, ends.denominator) for end, n in ends.items()} == expected


@pytest.mark.parametrize("seed", range(40))
def test_the_solve_matches_playing_the_chain_out(seed):
    rows = random_rows(seed)
    mass, steps = {0: 1.0}, 0
    for _ in range(1500):
        steps += sum(mass.get(state, 0) for state in rows)
        after = {end: mass.get(end, 0) for end in ("won", "lost")}
        for state, row in rows.items():
            for other, count in row.items():
                after[other] = after.get(other, 0) + mass.get(state, 0) * count / row.denominator
        mass = after
    ending = absorb(0, rows, {"won", "lost"}, Budget())
    won = Fraction(dict(ending.ends.items()).get("won", 0), ending.ends.denominator)
    assert won == pytest.approx(mass["won"], abs=1e-6)
    assert ending.never == ending.ends.unresolved
    assert ending.never == pytest.approx(1 - mass["won"] - mass["lost"], abs=1e-6)
    if not ending.never:
        assert ending.expected_steps == pytest.approx(steps, rel=1e-4)


def test_the_budget_refuses_an_estimate_that_is_over_it():
    budget = Budget(60)
    budget.expect(seconds=50, memory=4 * 2**30)
    with pytest.raises(LimitError, match=r"60 s.*simulate\(…, 100000\)"):
        budget.expect(seconds=61)
    with pytest.raises(LimitError, match="4 GiB"):
        budget.expect(memory=4 * 2**30 + 1)


def test_work_reports_its_progress_only_while_it_is_watched():
    shares = []
    with watching(shares.append):
        odds("d6", rounds=4, until="total=24", sum="total")
    assert 0.75 in shares
    shares.clear()
    odds("d6", rounds=4, until="total=24", sum="total")
    assert not shares


@pytest.mark.parametrize("seed", range(40))
def test_the_pass_of_whole_numbers_matches_the_solve_or_declines(seed):
    rows = random_rows(seed)
    if seed % 2:
        rows = {
            state: row.map(lambda to, at=state: "won" if to in range(at) else to)
            for state, row in rows.items()
        }
    rows = {state: rows[state] for state in reachable(0, rows)}
    ending = absorb(0, rows, {"won", "lost"}, Budget())
    ends = whole_number_ends(0, rows, components(0, rows), Budget())
    assert (ends is None) == bool(ending.never)
    if ends is not None:
        assert dict(ends.reduced().items()) == dict(ending.ends.reduced().items())


def test_a_cycle_too_large_to_solve_is_bounded(monkeypatch):
    def ruin(throw):
        coins = 10
        while 0 < coins < 50:
            coins += 1 if throw.roll("bet", "d3") > 1 else -1
        return coins == 50

    monkeypatch.setattr(estimates, "linear_solve", lambda size, bits: estimates.Cost(1e9))
    table = odds(mechanic(ruin))
    wins = (1 - Fraction(1, 2) ** 10) / (1 - Fraction(1, 2) ** 50)
    found = dict(table.rows())
    assert table.method == "bounded"
    assert table.unresolved <= 1e-12
    assert found[True,] <= wins <= found[True,] + table.unresolved
    assert found[False,] <= 1 - wins <= found[False,] + table.unresolved
