import pytest

from awen_core.injuries.corrections import BringBack, ClearTimers, PutOutOfPlay, SetInjuries
from awen_core.refusals import Forbidden
from tests.support.play import healing, refused


@pytest.fixture
def jif(play):
    jif = play.hero(name="Jif")
    play.hurt(jif, 1, 2, 9)
    return jif


def heal(play, healer, patient, *dice, name="Wounded"):
    return play.roll(healer, ["Hunter", "Raider"], *dice, target=patient, stakes=healing(name))


@pytest.mark.parametrize(("ratings", "held"), [((1, 2, 3, 4), 4), ((10,), 1), ((2, 9, 10), 3)])
def test_injuries_roll_by_calling_their_own_ratings(play, jif, ratings, held):
    play.hurt(jif, *ratings)
    assert heal(play, play.hero(), jif).opposition.dice == held


def test_healing_works_down_from_the_top_even_on_someone_out_of_play(play, jif):
    play.do(PutOutOfPlay, character=jif, span="day")
    heal(play, play.hero(), jif, 65, 432)
    assert play.injuries(jif) == {"Wounded": (1,)}


def test_a_failed_healer_waits_but_only_for_that_patient_and_family(play, jif):
    hel = play.hero()
    play.hurt(jif, 5, name="Winded")
    heal(play, hel, jif, 62, 661)
    play.end("scene")
    with refused("again for a day"):
        heal(play, hel, jif)
    assert heal(play, hel, jif, 66, 1, name="Winded").winner == "actor"
    assert heal(play, jif, jif, 61, 222).winner == "actor"
    play.end("day")
    assert heal(play, hel, jif, 66, 11).winner == "actor"


def test_a_lockout_goes_with_the_last_injury_of_its_family(play, jif):
    hel = play.hero()
    heal(play, hel, jif, 11, 666)
    play.hurt(jif)
    play.hurt(jif, 5)
    assert heal(play, hel, jif, 66, 1).winner == "actor"


def test_the_guide_corrects_injuries_and_timers_and_players_do_not(play, jif):
    heal(play, jif, jif, 11, 666)
    for command, more in (
        (ClearTimers, {}),
        (BringBack, {}),
        (PutOutOfPlay, {"span": "day"}),
        (SetInjuries, {"family": {"name": "Wounded"}, "ratings": []}),
    ):
        with refused("Only the Guide", Forbidden):
            play.do(command, character=jif, by=jif, **more)
    assert play.do(ClearTimers, character=jif).injuries[0].lockouts == ()
