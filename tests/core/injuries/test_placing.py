import pytest

from awen_core.exchange import next_steps
from awen_core.exchange.commands.opening import TriggerSeries
from awen_core.exchange.commands.steps import Allocate
from awen_core.injuries.corrections import PrepareInjury
from awen_core.refusals import Forbidden
from tests.support.play import healing, injuring, refused


def at(*ratings, **more):
    return [{"rating": rating, **more} for rating in ratings]


@pytest.fixture
def troll(play):
    return play.foe(1)


@pytest.fixture
def hel(play):
    return play.hero()


@pytest.fixture
def blow(play, hel, troll):
    """Two successes, waiting to be placed."""
    return play.attack(hel, ["Hunter", "Raider"], troll, 65, 1).id


def test_each_success_is_one_injury_at_a_rating_of_its_own(play, troll, blow):
    play.hurt(troll, 3)
    for wrong, why in (
        (at(1), "places 2"),
        (at(1, 2, 4), "places 2"),
        (at(1, 3), "already holds a 3"),
        (at(5, 5), "already holds a 5"),
        (at(1, 2, family={"name": "Winded"}), "stakes were Wounded"),
    ):
        with refused(why):
            play.do(Allocate, exchange=blow, injuries=wrong)
    assert play.injuries(troll) == {"Wounded": (3,)}


def test_the_winner_is_warned_of_the_ratings_that_complete_a_series(play, troll, blow):
    assert play.prospect(next_steps.room, blow).completes_series == ()
    play.hurt(troll, 1, 3)
    room = play.prospect(next_steps.room, blow)
    assert (room.ratings, room.completes_series) == ((2, 4, 5, 6, 7, 8, 9, 10), (2, 4))
    assert "completes a series" in play.do(Allocate, exchange=blow, injuries=at(2, 4)).account[-1]


def test_what_a_full_family_cannot_hold_is_dropped(play, troll, blow):
    play.hurt(troll, *range(1, 11))
    assert play.do(Allocate, exchange=blow, placing="low").stage == "done"


def test_what_a_full_family_cannot_hold_may_go_to_another_of_its_type(play, troll, blow):
    play.hurt(troll, *range(1, 11))
    with refused("is physical"):
        play.do(Allocate, exchange=blow, injuries=at(1, family={"name": "Convinced"}))
    spelt_twice = at(1, family={"name": "Lamed"}) + at(2, family={"name": "lamed"})
    play.do(Allocate, exchange=blow, injuries=spelt_twice)
    assert play.injuries(troll)["Lamed"] == (1, 2)


def test_injuries_are_called_like_traits_by_their_own_names(play, hel, troll, blow):
    play.do(Allocate, exchange=blow, injuries=at(1) + at(3, name="Bleeding"))
    with refused("already hold 1 die"):
        play.attack(hel, ["Raider", "Wounded 1"], troll)
    assert play.attack(hel, ["Wounded 1", "Bleeding", "Raider"], troll, 321, 6).actor.dice == 3


def test_a_social_injury_helps_in_a_fight_once_the_guide_allows_the_legwork(play, hel, troll):
    play.hurt(troll, 8, name="Out of Favour")
    with refused("prepared first"):
        play.attack(hel, ["Out of Favor"], troll)
    with refused("Only the Guide", Forbidden):
        play.do(PrepareInjury, character=troll, family="Out of Favor", by=hel)
    play.do(PrepareInjury, character=troll, family="Out of Favor")
    assert play.attack(hel, ["Out of Favor"], troll, 1, 6).actor.dice == 1


def test_restful_is_called_only_against_an_awakening_praxis(play, hel):
    monk = play.hero("Edgerunner", name="Monk")
    play.hurt(monk, 5, name="Restful")
    with refused("does not apply"):
        play.attack(hel, ["Restful"], monk, response={"calls": ["Raider"]})
    lost = play.attack(hel, ["Restful"], monk, 1, 6, response={"calls": ["Edgerunner"]})
    assert lost.actor.dice == 1


def test_false_marked_answers_only_to_empyreal_fire_and_is_beyond_healers(play, troll):
    hel = play.hero("Firecaller")
    with refused("Only the Guide", Forbidden):
        play.declare(hel, target=troll, stakes=injuring("False-Marked"), by=hel)
    play.hurt(troll, 1, 2, 3, 4, name="False-Marked")
    with refused("does not apply"):
        play.attack(hel, ["False-Marked 4"], troll)
    assert play.attack(hel, ["Firecaller", "False-Marked 4"], troll, 11, 11, 6).actor.dice == 2
    with refused("never takes a turn"):
        play.do(TriggerSeries, character=troll, family="False-Marked")
    with refused("No healer"):
        play.roll(hel, [], target=troll, stakes=healing("False-Marked"))
