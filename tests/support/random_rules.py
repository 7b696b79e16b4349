"""Small random rules, as source text, from a grammar of Python's statements and containers."""

import re
from random import Random
from textwrap import indent

PRELUDE = """\
import itertools
from collections import Counter, deque
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from boonbane import count, highest, lowest, mechanic

class Point(NamedTuple):
    x: int
    y: int

@dataclass
class Unit:
    hp: int
    log: list = field(default_factory=list)

    def hit(self, throw):
        self.hp -= throw.roll("hit", "d2")
        return self.hp

@dataclass(frozen=True)
class Stance:
    hp: int

class Box:
    def __init__(self, hp, log):
        self.hp, self.log = hp, log

    def __repr__(self):
        return f"Box({self.hp}, {self.log})"

    def __enter__(self):
        self.hp += 1
        return self.hp

    def __exit__(self, *error):
        self.log.append(self.hp)

    def hit(self, throw):
        self.log.append(throw.roll("hit", "d2"))
        return len(self.log)

class Stop(Exception):
    pass

@mechanic
def inner(throw, bonus=0):
    return bonus + (throw.roll("inner", "d2") if bonus % 2 else 1)

def aim(throw, own, other):
    other.hp -= throw.roll("hit", "d2")
    other.log.append(own.hp)
    return own.hp + len(own.log)

def bump(items):
    items.append(len(items))
    return len(items)

def down(throw, n, so_far):
    if n <= 0:
        return so_far
    return down(throw, n - throw.roll("down", "d2"), so_far + 1)

def deep(throw, n):
    return 0 if n <= 0 else 1 + 2 * deep(throw, n - throw.roll("deep", "d2"))
"""

# A form is a template, in which each <symbol> is filled in turn. The first few of each symbol end
# the recursion, and `ENDING` says how many those are.
GRAMMAR = {
    "n": ["a", "b", "c"],
    "k": ["0", "1", "2", "3"],
    "l": ["xs", "ys", "xs", "p.log", "q.log"],
    "v": ["xs", "ys"],
    "o": ["p", "q"],
    "op": ["+", "+", "-", "*"],
    "cmp": ["<", "<=", "==", "!=", ">"],
    "error": ["Stop", "Exception", "(Stop, ZeroDivisionError)", "LookupError", "NameError"],
    "draw": [
        *['throw.roll("x", "d2")'] * 5,
        'throw.roll("y", "d3")',
        'throw.roll("y", "d2 - 1")',
        'throw.roll("z", "d2", secret=<secret>)',
        'throw.roll("x", f"d{1 + <n> % 2}")',
        'throw.roll("x", "d2", times=<n> % 3)',
        'throw.roll("in", inner(int(<int>)))',
        'throw.roll("in", inner(1), times=2)',
        'throw.faces("f", "2d2")[<k> % 2]',
        'throw.read("r", "2d2", highest(), count(1))[<k> % 2]',
        *['throw.choose("pick", [0, 1, 2])'] * 2,
        'throw.choose("pick", (0, 1, 2), default=<int> % 3)',
        'throw.choose("foe", [1, 2], by="gm")',
        "<o>.hit(throw)",
        "aim(throw, <o>, <o>)",
        "down(throw, <int> % 4, <n>)",
        "deep(throw, <int> % 3)",
        *["<helper>"] * 5,
        'throw.loop(lambda throw, m: m + throw.roll("l", "d2"), <n> % 2, until=lambda m: m > 1)',
        "throw.loop(lambda throw, m: (m[0] + 1, <int>), (0, 0), until=lambda m: m[0] > 1)[1]",
    ],
    "int": [
        *["<n>", "<n>", "<k>", "<o>.hp", "len(<l>)", "pt.x", "sum(<v>)"],
        *["<draw>"] * 14,
        *["(<int> <op> <int>)"] * 4,
        "(6 // <int>)",
        "(<int> if <test> else <int>)",
        "(<int> and <int>)",
        "(<int> or <int>)",
        "(<n> := <int>)",
        "(<test>)",
        "-<int>",
        "<l>[<int> % 2]",
        "<l>[-1]",
        "<l>.count(<int>)",
        "<l>.pop()",
        "bump(<l>)",
        "len(log)",
        "t.get(<int>, <int>)",
        "t[<int> % 2]",
        "max(<int>, <int>)",
        "max(<v>, default=<k>)",
        "sum(<each>)",
        "sum([<each>])",
        "sum((<each>), <n>)",
        "max((<each>), default=0)",
        "min([<each>], default=<n>, key=lambda m: m % 2)",
        "max((<each>), default=0, key=g)",
        "len({<each>})",
        "sorted(<each>)[0]",
        "next((<each>), 0)",
        "(lambda m: m + <int>)(<int>)",
        "g(<int>)",
        "Counter(<each>)[1]",
        "max(Counter(<list>).values(), default=0)",
        "sum(set(<list>))",
        "Point(<int>, y=<int>).y",
        "len(f'{<n>}{<v>}' * (<int> % 3))",
    ],
    "test": [
        *["<n> <cmp> <k>", "<n> % 2 == 0", "not <v>", "xs is ys", "p is q", "<k> in <v>"],
        "sum(i > 1 for i in <v>) == 1",
        *["<int> <cmp> <int>"] * 5,
        *["<draw> == 1"] * 3,
        "<int> < <int> <= <int>",
        "(<test> and <test>)",
        "(<test> or <test>)",
        "(not <test>)",
        "<int> in <l>",
        "<int> in s",
        "(s and <test>)",
        "not log",
        "any(<each>)",
        "all(<each>)",
        "any([<each>])",
        "f > <int>",
    ],
    "each": [
        *["i for i in <v>[:3]", "i > 1 for i in <v>[:3]"],
        *['throw.roll("e", "d2") for _ in range(2)', "<draw> for _ in range(<n> % 3)"],
        *["<term> + i for i in <few>", "<term> for i in <few> if <term> > i"],
        "<draw> * a for a in <few>",
        "i * j for i in <few> for j in range(<term> % 3)",
        "i - <term> for i in <few> if i for j in <few> if j",
        *["i + <term> for i in (<each>)", "i > 1 for i in [<each>]"],
        "<term> - j for i, j in <pairs>",
    ],
    "term": ["<n>", "<draw>", "<draw>", "<o>.hp", "bump(<l>)", "len(<l>)", "sum(<each>)"],
    "few": [
        *["range(2)", "range(<n> % 3)", "(1, 2)", "<l>[:2]", "reversed(<l>[:2])", "[<n>, <n>]"],
        *["sorted(s)[:2]", "list(t)[:2]", "range(<term> % 3)", "iter((2, 1))"],
        *["itertools.repeat(<n>, 2)", "itertools.islice(itertools.count(<n>), 2)"],
    ],
    "items": [
        *["<few>", "<few>", "<few>", "range(3)", "<l>", "reversed(<l>)", "t", "t.values()", "s"],
        *["itertools.cycle(<l>)", "itertools.count(<n>)", "(i + a for i in <few>)", "dq"],
    ],
    "pairs": [
        *["enumerate(<few>)", "zip(<few>, <items>)", "enumerate(<few>, start=<n>)"],
        *["zip(<few>, <few>, strict=True)", "list(t.items())[:2]", "zip(<items>, range(2))"],
        "itertools.product((0, 1), <l>[:1])",
    ],
    "list": [
        *["<l>", "[]", "[<n>]", "<l>[:]"],
        *["[<int>, <int>]", "[<each>]", "[<each>]", "sorted(<list>)", "list(<each>)"],
        *["<list> + <list>", "[*<l>, <int>]", "<l>[<int> % 2 :]", "(<list> or <list>)"],
        *['list(throw.faces("f", "2d2"))', "sorted(<each>)", "(<list> if <test> else <list>)"],
    ],
    "number": [
        *["0.1", "1.0", "True", "Fraction(1, 3)", "f"],
        *["<int> / 10", "f + <int>", "<number> * <int>", "sum(0.1 * <draw> for _ in range(3))"],
        *["(1, True, 1.0)[<int> % 3]", "max(<number>, <int>)"],
    ],
    "simple": [
        *["<n> = <k>", "<n> += <k>"],
        *["<n> = <int>", "<n> += <int>", "<n> += <draw>", "<n> -= <draw>"] * 3,
        *["<l>.append(<int>)", "<v>.append(<draw>)", "<l> = <list>"] * 2,
        *["<n>, <n> = <int>, <int>", "<n> = <n> = <int>", "<n>: int = <int>", "<int>"],
        *["<n> = <n> + <int>", "xs[0], xs[<int> % 2] = <int>, <n>"],
        *["<n>, *<v> = <int>, <int>", "<n> = <l>[<int> % 2] = <int>"],
        *["<l> += [<int>]", "<l>.extend([<each>])", "<l>.sort()", "<l>.reverse()"],
        *["<l>[<int> % 2] += <int>", "<l>[0] = <int>", "<l>.insert(<int>, <int>)"],
        *["<l>.remove(<int>)", "del <l>[:1]", "<v>.sort(reverse=True)", "xs, ys = ys, xs"],
        *["<o>.hp <op>= <int>", "<o>.hp = <int>", "<o> = <o>", "<o> = Unit(<int>, <list>)"],
        *["<o> = Box(<int>, <list>)", "t[<int>] = <int>", "t[<int> % 2] += <int>"],
        *["t.pop(<int>, 0)", "t = {<int>: <int>, <int>: <int>}", "t = {i: <term> for i in <few>}"],
        *["s.add(<int>)", "s ^= {<int>}", "s.discard(<int>)", "dq.append(<int>)"],
        *["pt = Point(<int>, <int>)", "pt = pt._replace(x=<int>)", "<n>, <n> = pt"],
        *["st = replace(st, hp=<int>)", "f = <number>", "f += <number>"],
        *["g = lambda m: m + <n>", "g = lambda m, a=<int>: m + a", "g = <l>.count"],
        "assert <test> or <test>",
        *["log.append(<int>)", "log.append(<draw>)", "log += [<int>, <l>]", "log = [<int>]"],
        *["log.extend((<int>, <int>))", "g = lambda m, log=log: m + log.count(1)"],
    ],
    "leave": ["return <result>", "raise Stop(<int>)", "<jump>", "<jump>", "<jump>", "del <n>"],
    "statement": [
        *["<simple>"] * 16,
        *["if <test>:\n<block>", "if <test>:\n<block>\nelse:\n<block>"] * 2,
        *["if <test>:\n    <leave>"] * 4,
        "if <test>:\n<block>\nelif <test>:\n<block>\n    <leave>",
        "match <int>:\n    case 1:\n<case>\n    case <n> if <test>:\n<case>",
        "match <list>:\n    case [<n>]:\n<case>\n    case [_, *<v>]:\n<case>",
        *["for _ in range(<k>):\n<loop>", "for <n> in <few>:\n<loop>"] * 2,
        "for _ in range(3):\n    <n> += <draw>",
        "for _ in range(3):\n    <v>.append(<draw>)",
        "for <n> in <few>:\n<loop>\nelse:\n<block>",
        "for <n> in (<each>):\n<loop>\nelse:\n<block>",
        "for <n>, <n> in <pairs>:\n<loop>",
        "<w> = 0\nfor <n> in <items>:\n    if (<w> := <w> + 1) > 2:\n        break\n<loop>",
        "<w> = 0\nwhile <w> < 2 and <test>:\n    <w> += 1\n<loop>\nelse:\n<block>",
        '<w> = 0\nwhile (<w> := <w> + throw.roll("w", "d2")) < 3:\n<loop>',
        "<w> = 0\nwhile True:\n    <w> += 1\n    if <w> > 2:\n        break\n<loop>",
        *["try:\n<block>\n    if <test>:\n        <leave>\nexcept <error>:\n<block>"] * 2,
        "try:\n<block>\nexcept <error>:\n<block>\nelse:\n<block>",
        "try:\n<block>\nexcept Stop as error:\n    <n> = error.args[0]\n<block>",
        "try:\n<block>\nexcept <error>:\n<block>\n    raise",
        "try:\n<block>\nfinally:\n<block>",
        "with suppress(<error>):\n<block>",
        "with Box(<int>, <l>) as <n>:\n<block>",
        "def g(m):\n    nonlocal a, b, c, xs, ys, p, q, t, s, pt, st, f, g\n<inner>\n    return m",
    ],
    "shown": [
        *["<n>", "<n>", "<n>", "<l>", "sorted(<v>)", "sum(<v>)", "<o>", "t", "list(s)", "pt"],
        *["f", "st", "dq", "xs is ys", "p.log is xs", "g(1)", "len(log)"],
    ],
}
ENDING = {"int": 7, "test": 6, "each": 2, "term": 1, "list": 4, "number": 5, "simple": 2}
ENDING |= {"draw": 8, "statement": 1, "few": 8}

_LOCALS = """\
log = []
b, c, ys, q = 1, 2, [2, 1], Unit(3, [1, 1])
t, s, dq, pt, st, f, g = {0: 1, 1: 0}, {1}, deque([1], 2), Point(0, 1), Stance(1), 0, abs"""
_STARTS = [
    "a, xs, p = start, [1, 2], Box(2, [0, 1])",
    'a, xs = start + throw.roll("x", "d2"), [3, 1]\np = Unit(1, xs)',
    'a, xs = start, [throw.roll("x", "d2"), 1]\np = Box(1, xs)',
]
_RULES = [
    "def rule(throw, start=0):\n{body}",
    "def rule(throw, start=0):\n    try:\n{deeper}\n    except Exception as error:\n{caught}",
    "def play(throw, start):\n{body}\n\n"
    "def rule(throw, start=0):\n    try:\n        return play(throw, start)\n"
    "    except Exception as error:\n{caught}",
]
# Which kind of NameError an unset variable gives depends on the version of Python.
_CAUGHT = """\
        name = "NameError" if isinstance(error, NameError) else type(error).__name__
        return {"score": -1, "shown": name, "start": 0}"""


class _Writer:
    def __init__(self, seed, secrets):
        self.random, self.secrets = Random(seed), secrets
        self.helpers = self.counters = 0
        self.result = "<int>"
        self.draws_left = 0

    def fill(self, form, depth, looping=False):
        self.counters += "<w>" in form
        form = form.replace("<w>", f"w{self.counters}")
        return re.sub(r"<(\w+)>", lambda found: self.symbol(found[1], depth, looping), form)

    def symbol(self, name, depth, looping):
        match name:
            case "block" | "loop" | "case":
                block = self.block(depth - 1, looping or name == "loop", 1, 2)
                return indent(block, "    " * (2 if name == "case" else 1))
            case "inner":
                result, self.result = self.result, "<n>"
                # Python forbids annotating a nonlocal, and a call of g here would never end.
                block = self.block(1, False, 1, 2).replace(": int =", " =")
                block = re.sub(r"\bg(?=[()])", "abs", block)
                self.result = result
                return indent(block, "    ")
            case "jump":
                return self.random.choice(["break", "continue"]) if looping else "pass"
            case "result":
                return self.fill(self.result, 1)
            case "secret":
                return str(self.secrets)
            case "helper" if self.helpers:
                number = self.random.randrange(self.helpers)
                return self.fill(f"helper{number}(throw, <int>, <l>, p=<o>)", depth)
            case "helper":
                name = "draw"
        if name == "draw":
            self.draws_left -= 1
            if self.draws_left < 0:
                return self.fill("<n>", 0)
        forms = GRAMMAR[name]
        form = self.random.choice(forms if depth > 0 else forms[: ENDING.get(name)])
        if name in ("statement", "simple"):
            return self.fill(form, depth if name == "statement" else 2, looping)
        return self.fill(form, depth - (name in ("int", "test", "list", "number", "term")), looping)

    def block(self, depth, looping, fewest, most):
        count = self.random.randint(fewest, most)
        return "\n".join(self.symbol("statement", depth, looping) for _ in range(count))

    def body(self, draws, fewest, most):
        self.draws_left = draws
        block = self.block(2, False, fewest, most)
        return f"{_LOCALS}\n{block}\nreturn {self.fill(self.result, 1)}"

    def module(self):
        parts = [PRELUDE]
        for number in range(self.random.randrange(3)):
            body = indent(self.body(2, 1, 2), "    ")
            parts.append(f"def helper{number}(throw, a, xs, p):\n{body}\n")
            self.helpers += 1
        shown = "<shown>, " * self.random.randint(1, 8)
        self.result = f'{{"score": int(<n> + <n>), "shown": repr(({shown})), "start": <n> % 2}}'
        body = indent(f"{self.random.choice(_STARTS)}\n{self.body(5, 2, 5)}", "    ")
        rule = self.random.choice(_RULES)
        parts.append(rule.format(body=body, deeper=indent(body, "    "), caught=_CAUGHT))
        return "\n".join(parts) + "\n"


def random_source(seed, *, secrets=True):
    """A module with `rule(throw, start=0)`, whose fields are `score`, `shown` and `start`.

    Python may reject it, as where := falls within a comprehension's iterable.
    """
    return _Writer(seed, secrets).module()
