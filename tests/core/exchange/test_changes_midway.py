import pytest

from awen_core.characters.outfitting import RemoveGear
from awen_core.creation.characters import DeleteCharacter, UpdateCharacter
from awen_core.exchange import prospects
from awen_core.exchange.moves import (
    Allocate,
    CallTraits,
    CancelExchange,
    RollDice,
    TakeHelp,
    UseGear,
)
from awen_core.exchange.opening import RespondToExchange
from awen_core.projects.projects import DeleteProject, UpdateProject
from awen_core.projects.starting import StartProject
from awen_core.scenes.conditions import RemoveCondition, SetCondition
from tests.support.play import healing, injuring, refused, toward


@pytest.fixture
def hel(play):
    return play.hero("Team Fighter")


def test_a_hand_that_has_lost_its_gear_help_and_calls_is_made_up_again(play, hel):
    jif, climb = play.hero(name="Jif"), play.against(hel, 1)
    fog = play.do(SetCondition, name="Fog", rating=5)
    play.give(hel, "Rope", "place_die", 3)
    play.assist(jif, ["Raider"], 6)
    play.do(UseGear, exchange=climb, place="Rope", by=hel)
    play.do(TakeHelp, exchange=climb, help=[{"ally": jif}], by=hel)
    play.do(CallTraits, exchange=climb, calls=["Team Fighter", "Fog"], by=hel)
    play.do(RemoveGear, character=hel, gear="Rope")
    play.do(DeleteCharacter, id=jif)
    play.do(RemoveCondition, id=fog.id)
    assert "Call again" in play.all_about(climb, by=hel)
    play.do(CallTraits, exchange=climb, calls=["Raider"], by=hel)
    assert play.do(RollDice, 4, 1, exchange=climb, by=hel).actor.faces == (4,)


def test_an_exchange_whose_target_is_deleted_says_so_and_can_be_cancelled(play, hel):
    troll = play.foe(1)
    play.hurt(troll, 5)
    fight = play.declare(hel, target=troll, stakes=injuring())
    play.do(RespondToExchange, exchange=fight)
    play.do(CallTraits, exchange=fight, calls=["Wounded"], by=hel)
    play.do(DeleteCharacter, id=troll)
    assert "has been deleted" in play.all_about(fight, by=hel)
    assert play.do(CancelExchange, exchange=fight, by=hel).opposition.name == "Troll"


def test_injuries_healed_by_someone_else_cannot_be_rolled_against(play, hel):
    play.hurt(hel, 5)
    tending = play.declare(hel, stakes=healing())
    play.hurt(hel)
    assert "injuries are gone" in play.all_about(tending, by=hel)
    with refused("injuries are gone"):
        play.do(RollDice, exchange=tending)


def test_injuries_won_against_someone_since_deleted_are_lost(play, hel):
    troll = play.foe(1)
    won = play.attack(hel, ["Raider"], troll, 6, 1).id
    play.do(DeleteCharacter, id=troll)
    assert play.prospect(prospects.room, won) is None
    assert play.do(Allocate, exchange=won, by=hel).stage == "done"


@pytest.mark.parametrize(("change", "how"), [(DeleteProject, {}), (UpdateProject, {"progress": 5})])
def test_successes_for_a_project_since_ended_are_lost_and_cost_nothing(play, hel, change, how):
    door = play.do(StartProject, character=hel, name="Door", target=5, threat=1)
    work = play.declare(hel, stakes=toward(door))
    play.do(CallTraits, exchange=work, calls=["Raider"], by=hel)
    play.do(RollDice, 6, 1, exchange=work, by=hel)
    play.do(change, id=door.id, **how)
    assert play.do(Allocate, exchange=work, buy=3, by=hel).stage == "done"
    assert play.sheet(hel).wealth == 50


def test_a_character_renamed_midway_keeps_their_familiar(play):
    hel = play.hero("Firecaller")
    climb = play.against(hel, 1)
    play.do(UpdateCharacter, id=hel, name="Heidrun")
    hand = play.do(CallTraits, exchange=climb, calls=["Firecaller"], by=hel).actor
    assert hand.boons == ("Empyreal Ally",)
