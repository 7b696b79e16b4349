"""Games whose dice pass through lists, one stage after another."""

from boonbane import mechanic


def roll_pool(throw, name, size):
    return [throw.roll(name, "d6") for _ in range(size)]


@mechanic
def shooting(throw):
    shots = roll_pool(throw, "hit", 60)
    shots = [throw.roll("again", "d6") if face == 1 else face for face in shots]
    hits = [face for face in shots if face >= 3]
    wounds = [throw.roll("wound", "d6") for _ in hits]
    blows = [throw.roll("damage", "d3") for face in wounds if face >= 4]
    slain, left = 0, 3
    for blow in blows:
        left -= blow
        if left <= 0:
            slain, left = slain + 1, 3
    return slain


@mechanic
def winning_streak(throw):
    attack = roll_pool(throw, "attack", 40)
    defence = roll_pool(throw, "defence", 40)
    streak = longest = 0
    for ours, theirs in zip(attack, defence, strict=True):
        streak = streak + 1 if ours > theirs else 0
        longest = max(longest, streak)
    return longest
