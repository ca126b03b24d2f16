import pytest

from awen_core.exchange.commands.steps import (
    CallTraits,
    CancelExchange,
    ReadyHand,
    RollDice,
    UseGear,
)
from awen_core.refusals import Forbidden, InvalidInput
from tests.support.play import refused


@pytest.fixture
def hel(play):
    return play.hero()


@pytest.fixture
def climb(play, hel):
    climb = play.against(hel, 1)
    play.do(CallTraits, exchange=climb, calls=["Raider"], by=hel)
    return climb


def test_the_tables_own_dice_are_used_and_marked(play, hel):
    won = play.roll(hel, ["Raider"], 3, entered={"faces": [6]}, by=hel)
    assert (won.actor.faces, won.actor.entered, won.opposition.entered) == ((6,), True, False)
    assert "Hel shows 6, on the table's own dice." in won.account


def test_the_faces_must_match_the_dice_held(play, hel):
    with refused("holds 1", InvalidInput):
        play.roll(hel, ["Raider"], entered={"faces": [6, 6]})
    with refused("each helper", InvalidInput):
        play.roll(play.hero("Firecaller"), ["Firecaller"], entered={"faces": [6]})


def test_a_player_does_not_enter_the_threats_dice(play, hel):
    with refused("enter its dice", Forbidden):
        play.roll(hel, ["Raider"], response={"entered": {"faces": [1]}}, by=hel)


def test_entered_dice_stand_unless_the_guide_says_otherwise(play, hel, climb):
    play.do(ReadyHand, exchange=climb, entered={"faces": [1]}, by=hel)
    for command, more in (
        (CallTraits, {"calls": ["Striga"]}),
        (UseGear, {}),
        (ReadyHand, {}),
        (ReadyHand, {"entered": {"faces": [6]}}),
        (CancelExchange, {}),
    ):
        with refused("Only the Guide", Forbidden):
            play.do(command, exchange=climb, by=hel, **more)
    play.do(ReadyHand, exchange=climb, side="actor", entered={"faces": [4]})
    assert play.do(RollDice, 2, exchange=climb, by=hel).actor.faces == (4,)


def test_after_a_dead_heat_the_same_hand_is_thrown_again(play, hel, climb):
    play.do(ReadyHand, exchange=climb, entered={"faces": [3]}, by=hel)
    assert play.do(RollDice, 3, exchange=climb, by=hel).winner is None
    assert play.turns(climb)["actor"].may == ("ready_hand", "roll_dice")
    with refused("Only the Guide", Forbidden):
        play.do(CallTraits, exchange=climb, calls=["Hunter", "Raider"], by=hel)
    play.do(ReadyHand, exchange=climb, entered={"faces": [5]}, by=hel)
    won = play.do(RollDice, 2, exchange=climb, by=hel)
    assert (won.winner, len(won.dead_heats)) == ("actor", 1)


def test_a_dead_heat_in_one_step_stays_on_record_and_open(play, hel):
    tied = play.roll(hel, ["Raider"], 3, entered={"faces": [3]}, by=hel)
    assert (tied.stage, len(tied.dead_heats)) == ("calling", 1)
    assert play.do(RollDice, 6, 1, exchange=tied.id, by=hel).winner == "actor"
