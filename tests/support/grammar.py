"""Random Python from a grammar, in which each word in capitals stands for one of its forms."""

import re
from textwrap import indent

from boonbane import mechanic
from tests.support.solving_ways import run_cell


def written(form, grammar, random):
    def line(text):
        margin = text[: len(text) - len(text.lstrip())]
        filled = re.sub(
            "[A-Z]{3,}", lambda it: written(random.choice(grammar[it[0]]), grammar, random), text
        )
        return filled.replace("\n", f"\n{margin}")

    return "\n".join(map(line, form.replace(": STEP", ":\n  STEP").split("\n")))


def rule_of(body, helpers=""):
    return mechanic(run_cell(f"{helpers}\ndef rule(throw):\n{indent(body, '    ')}")["rule"])()
