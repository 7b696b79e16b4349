"""Which variables multiply the states of a block, for a refusal to name."""

from collections.abc import Hashable, Sequence

from boonbane.solving.merging.compiled import ORIGINALS, RETURN_TO, Block, State
from boonbane.solving.merging.rewrites.summary_steps import has_rounded_terms
from boonbane.solving.merging.slots import Shared, thaw_slots
from boonbane.solving.too_large import Factor


def variable_factors(states: Sequence[State]) -> list[Factor]:
    """The widest comes first. Of variables that share an object, only the plainest is named."""
    block: Block = states[0][0]
    columns = list(zip(*states, strict=True))
    found: dict[Hashable, list[tuple[bool, bool, Factor]]] = {}
    for name, place in block.places.items():
        if name not in (ORIGINALS, RETURN_TO):
            slot = columns[place][-1]
            (example,) = thaw_slots([slot])
            label = block.program.label(name)
            label = f"what {label} holds" if callable(example) else label
            factor = Factor(label, len(set(columns[place])), None if "$for" in name else example)
            group = slot.names if type(slot) is Shared else name
            found.setdefault(group, []).append((callable(example), name.startswith("$"), factor))
    plainest = [min(group, key=lambda it: it[:2])[2] for group in found.values()]
    return sorted(plainest, key=lambda factor: -factor.values)


def advice_on(factors: Sequence[Factor]) -> str | None:
    """None where the usual advice serves."""
    if not any(has_rounded_terms(factor.example) for factor in factors):
        return None
    return "Floats are rounded, so each order has a sum of its own. Use whole numbers or Fraction."
