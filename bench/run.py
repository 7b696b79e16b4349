"""Time boonbane beside Icepool, dyce, d20 and anydyce, and print the tables of the docs.

Run it with a Python that has boonbane installed. It exits with status 1 if two answers differ.
"""

import argparse
import json
import math
import os
import platform
import subprocess
import sys
import sysconfig
import time
from functools import cached_property
from pathlib import Path
from statistics import geometric_mean

from environment import ANYDICE_PEERS, HERE, PEERS, peers_python, python_version
from rows import (
    ANYDICE,
    CARDS_AND_POOLS,
    COMPARED,
    LISTS,
    MEMORY,
    OBJECTS,
    ODDS,
    PLAIN_PYTHON,
    ROLLS,
    ROLLS_TIMED,
    START_UP,
)

# A timing this long is steady enough to be taken once.
LONG_SECONDS = 2


class Bench:
    def __init__(self, options):
        self.options = options
        self.peers = peers_python(options.peers_python)
        self.differing = []
        self.leads = {}

    @cached_property
    def anydice_peers(self):
        return peers_python(self.options.peers_python, ANYDICE_PEERS)

    def once(self, side, row):
        peers = self.anydice_peers if side == "anydyce" else self.peers
        command = [sys.executable if side == "boonbane" else peers, HERE / "once.py"]
        return json.loads(
            subprocess.check_output([*command, side, row.name, str(self.options.limit)])
        )

    def best(self, row, *sides):
        """For each side, the quickest of several fresh processes, or None if it has no answer.

        Taking turns shares any busy spell of the machine between the sides.
        """
        best = {side: self.once(side, row) for side in sides}
        quick = [side for side in sides if best[side] and best[side]["seconds"] <= LONG_SECONDS]
        for side in quick * (self.options.repeat - 1):
            best[side] = min(best[side], self.once(side, row), key=lambda run: run["seconds"])
        return list(best.values())

    def duration(self, run):
        if run is None:
            return "–"
        seconds = run["seconds"]
        if seconds == math.inf:
            return f"over {self.options.limit:g} s"
        return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"

    def odds(self, row, peers=("icepool", "dyce")):
        ours, *theirs = runs = self.best(row, "boonbane", *peers)
        answers = [run["answer"] for run in runs if run and run["answer"]]
        if len(set(answers)) > 1:
            self.differing.append(row.name)
            verdict = "answers differ"
        elif not ours["answer"] or len(answers) < 2:
            verdict = "not compared"
        else:
            self.leads[row] = min(run["seconds"] for run in theirs if run) / ours["seconds"]
            verdict = lead(self.leads[row])
        return [row.title, *map(self.duration, runs), verdict]

    def against_icepool(self, row):
        return self.odds(row, ["icepool"])

    def anydice(self, row):
        return self.odds(row, ["anydyce"])

    def rolls(self, row):
        ours, theirs = (run["seconds"] / ROLLS_TIMED for run in self.best(row, "boonbane", "d20"))
        return [
            row.title,
            f"{ours * 1e6:.1f} µs",
            f"{theirs * 1e6:.1f} µs",
            lead(theirs / ours),
        ]

    def memory(self, row):
        (run,) = self.best(row, "boonbane")
        peak = run.get("mebibytes")
        return [
            row.title,
            self.duration(run),
            "not measured" if peak is None else f"{peak:.0f} MiB",
        ]

    def start_up(self, row):
        commands = [
            [Path(sysconfig.get_path("scripts")) / "boonbane", "roll", "d20"],
            [self.peers, "-c", "import d20; print(d20.roll('d20'))"],
        ]
        turns = [list(map(wall_seconds, commands)) for _ in range(4 * self.options.repeat)]
        ours, theirs = map(min, zip(*turns, strict=True))
        times = [self.duration({"seconds": seconds}) for seconds in (ours, theirs)]
        return [row.title, *times, f"{ours / theirs:.2f}×"]


def wall_seconds(command):
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def lead(ratio):
    return f"{ratio:,.0f}×" if ratio >= 20 else f"{ratio:.1f}×" if ratio >= 2 else f"{ratio:.2f}×"


def print_line(cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def read_options():
    names = [row.name for row in (*COMPARED, *ROLLS, *MEMORY, START_UP)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"only these: {', '.join(names)}")
    parser.add_argument("--repeat", type=int, default=5, help="processes for each timing (5)")
    parser.add_argument("--limit", type=float, default=60, help="CPU seconds for a process (60)")
    parser.add_argument("--peers-python", metavar="PATH", help="a Python 3.12 or later")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(names):
        parser.error(f"no row is called {', '.join(unknown)}. Choose from: {', '.join(names)}")
    if options.repeat < 1:
        parser.error("--repeat is at least 1")
    return options


def main():
    sys.stdout.reconfigure(encoding="utf-8")
    # An installed package has its bytecode, and a checkout should be timed with it too.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    options = read_options()
    bench = Bench(options)
    peers = ", ".join(PEERS.read_text(encoding="utf-8").split())
    print(f"boonbane on Python {platform.python_version()}, {platform.platform()}")
    print(f"{peers} on Python {'.'.join(map(str, python_version(bench.peers)))}")
    tables = [
        (ODDS, bench.odds, ["Exact odds", "boonbane", "Icepool", "dyce", "Lead"]),
        (PLAIN_PYTHON, bench.against_icepool, ["Plain Python", "boonbane", "Icepool", "Lead"]),
        (OBJECTS, bench.against_icepool, ["Objects", "boonbane", "Icepool", "Lead"]),
        (LISTS, bench.against_icepool, ["Lists", "boonbane", "Icepool", "Lead"]),
        (CARDS_AND_POOLS, bench.against_icepool, ["Cards, pools", "boonbane", "Icepool", "Lead"]),
        (ANYDICE, bench.anydice, ["AnyDice program", "boonbane", "anydyce", "Lead"]),
        (ROLLS, bench.rolls, ["One roll, as text", "boonbane", "d20", "Lead"]),
        (MEMORY, bench.memory, ["Large sum", "Time", "Peak memory"]),
        ([START_UP], bench.start_up, ["Whole process", "boonbane", "d20", "Ratio"]),
    ]
    for rows, measure, heading in tables:
        if wanted := [row for row in rows if row.name in options.rows or not options.rows]:
            print()
            print_line(heading)
            print_line(["---"] + ["---:"] * (len(heading) - 1))
            for row in wanted:
                print_line(measure(row))
            if measure == bench.against_icepool and bench.leads.keys() >= set(rows):
                print_line(
                    ["Geometric mean", "", "", lead(geometric_mean(map(bench.leads.get, rows)))]
                )
    if bench.differing:
        sys.exit(f"The answers differ for: {', '.join(bench.differing)}")


if __name__ == "__main__":
    main()
