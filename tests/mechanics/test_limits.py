import pytest

from boonbane import BoonbaneError, LimitError, bind, mechanic, odds, roll
from boonbane.limits.budget import watching
from boonbane.mechanics.rounds import roll_rounds
from boonbane.rolling.session import RollSession
from boonbane.rules.round_terms import RoundTerms


@mechanic
def one_by_one(throw, dice=3, each="d1"):
    return sum(throw.roll("die", each) for _ in range(dice))


def test_a_roll_may_have_its_limit_of_dice_and_no_more():
    for question, more in (("3d6", "4d6"), (one_by_one(3), one_by_one(4))):
        assert len(roll(question, max_dice=3).faces) == 3
        with pytest.raises(LimitError, match="at most 3 dice"):
            roll(more, max_dice=3)
    with pytest.raises(LimitError, match="at most 3 dice"):
        roll("d6!", faces=[6, 6, 6, 1], max_dice=3)


def test_steps_without_dice_add_up_over_a_roll():
    assert roll(one_by_one(1, "repeat(5000,1)"), max_dice=1).outcome.outcome == 5000
    with pytest.raises(LimitError, match="100,000 steps"):
        roll(one_by_one(40, "repeat(5000,1)"), max_dice=1)


def test_rounds_share_a_limit_of_dice():
    assert (
        len(roll_rounds(bind("2d6"), RollSession(max_dice=2), RoundTerms(11, None, None)).rolls)
        == 11
    )
    with pytest.raises(LimitError, match="20 dice over all the rounds"):
        roll_rounds(bind("2d6"), RollSession(max_dice=2), RoundTerms(12, None, None))


def test_the_most_rounds_can_be_played():
    assert len(bind("1").roll_rounds(rounds=10_000).rolls) == 10_000


@pytest.mark.parametrize(
    ("question", "faces", "words"),
    [
        ("2d6", "3,7", "Face number 2 is '7', but a d6 shows 1 to 6"),
        ("d{2,4}", "3", "shows 2, 4"),
        ("risk-reward", "11", "the d10 of a D09 shows 1 to 10"),
        ("2d6", "3", "Too few faces: 1 given"),
    ],
)
def test_a_wrong_face_is_named_with_its_die(question, faces, words):
    with pytest.raises(BoonbaneError, match=words):
        roll(question, faces=faces)


def test_the_budget_stops_what_could_not_be_estimated():
    @mechanic
    def laborious(throw):
        return sum(range(10**5 + throw.roll("die", "d4000")))

    with pytest.raises(LimitError, match=r"budget of 0\.05 s"):
        odds(laborious, budget=0.05)


def test_a_long_walk_reports_its_share_done():
    shares = []
    # With no source to read, it is replayed.
    rule = mechanic(eval("lambda throw: sum(throw.roll('die', 'd20') for _ in range(3))"))
    with watching(shares.append):
        odds(rule)
    known = [share for share in shares if share is not None]
    assert known == sorted(known)
    assert 0.5 < known[0] < 0.6 < 0.9 < known[-1] < 1


@pytest.mark.parametrize("tolerance", [1, 1e-201, -1])
def test_a_tolerance_is_a_small_chance(tolerance):
    with pytest.raises(BoonbaneError, match="from 1e-200 up to 1"):
        odds("d6!", tolerance=tolerance)


def test_a_rare_condition_magnifies_the_cut_off_until_it_is_deepened():
    table = odds("d6!", given="total>48")
    assert 0 < table.unresolved <= 1e-12
    assert all(each.unresolved <= 1e-12 for each in bind("d6!").odds_by_round(2, given="total>48"))


def test_play_that_no_cut_off_resolves_is_not_called_impossible():
    with pytest.raises(LimitError, match="may never end"):
        odds("d6!", until="total=6", budget=1)
