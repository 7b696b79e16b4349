"""The time and memory that one question may take, and how finely it cuts off what has no end."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from typing import NoReturn

from boonbane.errors import BoonbaneError, LimitError
from boonbane.remedies import MORE_BUDGET, simulating

DEFAULT_SECONDS = 30
DEFAULT_TOLERANCE = Fraction(1, 10**12)
_BYTES_A_SECOND = 2 * 2**30 / DEFAULT_SECONDS
_LEAST_BYTES = 256 * 2**20
_SECONDS_A_MEASUREMENT = 0.05
# A large dict is copied whole when it grows, so work stops while there is still room for that.
_ROOM_TO_GROW = 1.25
# A step that needs more than a budget of this many seconds gives is beyond any desktop machine.
_LARGEST_USEFUL_SECONDS = 3600

Watcher = Callable[[float | None], None]
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher | None) -> Iterator[None]:
    """Have long work call `watcher` now and then, with the share done if that is known."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report_progress(done: float | None) -> None:
    if watcher := _watcher.get():
        watcher(done)


def _resident_bytes() -> int:
    if sys.platform == "emscripten":  # A browser does not tell, and sets a limit of its own.
        return 0
    import psutil

    return psutil.Process().memory_info().rss


def work_clock() -> float:
    """The seconds that this thread has worked. Pyodide has one thread, and no clock for it."""
    return time.thread_time() if hasattr(time, "thread_time") else time.perf_counter()


class Overtaken(BaseException):
    """The deadline of `Budget.sooner` has passed."""


class Budget:
    """Seconds of this thread's own work, so a busy machine refuses no more than an idle one.

    Memory grows with the seconds allowed, and is measured as the process's growth. `cut_off` is
    the most chance that any one endless thing may leave unresolved.
    """

    def __init__(
        self, seconds: float | None = None, cut_off: Fraction = DEFAULT_TOLERANCE / 100
    ) -> None:
        self.seconds = DEFAULT_SECONDS if seconds is None else seconds
        if not self.seconds > 0:
            raise BoonbaneError(f"The budget is a number of seconds above 0, not {seconds}.")
        self.memory = max(_LEAST_BYTES, self.seconds * _BYTES_A_SECOND)
        self.cut_off = cut_off
        # Whether some die was made from odds that were themselves cut off.
        self.inherits_cut_off = False
        self._started = work_clock()
        self._next_measurement = _SECONDS_A_MEASUREMENT
        self._bytes_before: int | None = None
        self._deadlines: dict[Overtaken, float] = {}

    @property
    def spent(self) -> float:
        return work_clock() - self._started

    def check(self, done: float | None = None) -> float:
        """Count the work so far, and give its seconds. Long loops call this now and then."""
        spent = self.spent
        if spent > self.seconds:
            self._refuse(f"take more than the budget of {self.seconds:g} s")
        for overtaken, deadline in self._deadlines.items():
            if spent > deadline:
                raise overtaken
        if spent > self._next_measurement:
            self._next_measurement = spent + _SECONDS_A_MEASUREMENT
            held = _resident_bytes()
            self._bytes_before = self._bytes_before or held
            self.expect(memory=(held - self._bytes_before) * _ROOM_TO_GROW)
        report_progress(done)
        return spent

    @contextmanager
    def sooner(self, seconds: float) -> Iterator[Overtaken]:
        """Have `check` raise what this gives once so many more seconds are spent."""
        self._deadlines[overtaken := Overtaken()] = self.spent + seconds
        try:
            yield overtaken
        finally:
            del self._deadlines[overtaken]

    def allows(self, seconds: float, memory: float) -> bool:
        return memory <= self.memory and seconds <= self.seconds - self.spent

    def expect(self, seconds: float = 0, memory: float = 0) -> None:
        """Refuse beforehand a step that is estimated at these seconds and bytes."""
        needed = max(seconds, memory / _BYTES_A_SECOND)
        if memory > self.memory:
            allowed = f"{self.memory / 2**30:.2g} GiB"
            self._refuse(f"need more than the budget of {allowed} of memory", needed)
        if seconds and seconds > self.seconds - self.spent:
            self._refuse(f"take more than the budget of {self.seconds:g} s", needed)

    def _refuse(self, finding: str, needed: float = 0) -> NoReturn:
        more = [MORE_BUDGET] if needed < _LARGEST_USEFUL_SECONDS else []
        raise LimitError(f"The exact odds would {finding}.", "over_budget", [simulating(), *more])
