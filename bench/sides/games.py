"""The rules that every side applies to its dice, in plain Python."""

# Savage Worlds deals initiative from 52 cards and two jokers.
ACTION_DECK = [*range(1, 53), 53, 53]
POKER_RANKS = dict.fromkeys(range(2, 15), 4)


def black_white(white, black):
    total = 2 + white - black
    margin = total - 3
    degree = 1 + margin // 3 if margin >= 0 else -(1 + -margin // 3)
    return total, margin, margin >= 0, degree, white == 10, black == 10


def risk_reward(reward, risk):
    return reward - risk, reward, risk


def red_blue(skill, task):
    margin = skill - task
    result = "success" if margin >= 0 else "failure"
    return (
        skill,
        task,
        margin,
        margin >= 0,
        f"outstanding {result}" if abs(margin) >= 10 else result,
    )


def positive_negative(d20, positive, negative):
    """Attribute 12 against Difficulty 2, from the Positive faces and the highest Negative."""
    (faces, benefit), (highest, hindrance) = positive, negative
    if d20 in (12, 20):
        result = "critical" if d20 == 12 else "fumble"
    else:
        shifts = (0, *faces, *(-face for face in faces))
        passes = any(2 + highest < d20 + shift <= 12 for shift in shifts)
        result = "success" if passes else "failure"
    return result in ("success", "critical"), result, min(benefit, 3), min(hindrance, 3)


def referees_best(d20, positive, negative):
    """The same, with whichever Negative die makes the test fail."""
    faces, hindrance = negative
    return min(positive_negative(d20, positive, (face, hindrance)) for face in faces)


def losses(attack, defence):
    """Armies lost by each side in a clash of Risk, from their highest dice, highest first."""
    wins = [mine > theirs for mine, theirs in zip(attack, defence, strict=False)]
    return wins.count(False), wins.count(True)


def overdrive(best, sixes):
    """The highest die that is left, and one more for each further 6."""
    return best + max(sixes - 1, 0)


def face_to_face(state, face, ours, theirs):
    """Our hits so far at a target of 12, and whether their target of 10 has given a critical."""
    hits, blocked = state
    if theirs and face <= 10:
        return 0, face == 10
    return hits + ours * (face < 12 and not blocked), blocked
