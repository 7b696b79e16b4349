"""Whether a function is replayed or merged.

Replay is several times quicker for each run, and merging takes far fewer runs if states meet. So a
function is replayed until it proves large, and is then merged. Without a loop, states may never
meet, so merging gets only a share of the time that replay would take before replay takes over.
"""

from collections.abc import Callable

from boonbane.errors import LimitError
from boonbane.limits import estimates
from boonbane.limits.budget import Overtaken
from boonbane.solving.explorer import Run, SweepOn, TreeSize
from boonbane.solving.games import Game
from boonbane.solving.merging.programs import Programs
from boonbane.solving.search import Search

# Replay is tried again for this many times the runs that it was expected to take.
_ROOM_FOR_ERROR = 3


class ChoiceOfMethod:
    def __init__(self, search: Search, programs: Programs) -> None:
        self._search, self._programs = search, programs

    def solver(
        self, function: object, replay: Run, merged: Callable[[], Game], sweep_on: SweepOn | None
    ) -> Callable[[], Game]:
        """What solves the function, each time that it is called: once for each state of a loop."""
        findings, explorer = self._search.findings, self._search.explorer
        allowances, code = findings.allowances, id(getattr(function, "__code__", None))

        def can_merge() -> bool:
            return findings.merges and self._programs.can_split(function)

        def solve() -> Game:
            allowance = allowances.get(code, estimates.RUNS_WORTH_MERGING)
            if (not allowance or findings.names_choices) and can_merge():
                return merged()
            before = explorer.runs
            found = explorer.explore(replay, allowance, can_merge, sweep_on)
            if type(found) is TreeSize:
                allowances[code] = 0
                return self._too_large_to_replay(found, replay, merged, can_merge)
            if (runs := explorer.runs - before) > estimates.RUNS_OF_A_SMALL_CALL:
                allowances[code] = max(estimates.RUNS_OF_A_SMALL_CALL, allowance - runs)
            return found  # type: ignore[return-value]

        return solve

    def _too_large_to_replay(
        self, size: TreeSize, replay: Run, merged: Callable[[], Game], can_merge: Callable[[], bool]
    ) -> Game:
        # A small tree is here only because its function is called many times.
        if size.repeats or size.runs <= estimates.RUNS_WORTH_MERGING:
            return merged()
        if (game := self._within(size.seconds, merged)) is not None:
            return game
        found = self._search.explorer.explore(replay, _ROOM_FOR_ERROR * size.runs, can_merge)
        return merged() if isinstance(found, TreeSize) else found

    def _within(self, replay_seconds: float, merged: Callable[[], Game]) -> Game | None:
        budget = self._search.budget
        if replay_seconds > budget.seconds - budget.spent:
            return merged()
        seconds = replay_seconds * estimates.SHARE_FOR_MERGING
        if seconds < estimates.LEAST_SECONDS_FOR_MERGING:
            return None
        with budget.sooner(seconds) as deadline:
            try:
                return merged()
            except Overtaken as overtaken:
                if overtaken is not deadline:
                    raise
            except LimitError as refusal:
                if refusal.code != "over_budget":
                    raise
        return None
