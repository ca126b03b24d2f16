from fractions import Fraction

import pytest

from awen_core.characters.outfitting import HandOverGear
from awen_core.creation.characters import DeleteCharacter, UpdateCharacter
from awen_core.exchange import next_steps
from awen_core.exchange.commands.opening import RespondToExchange
from awen_core.exchange.commands.steps import (
    Allocate,
    CallTraits,
    CancelExchange,
    ReadyHand,
    RollDice,
    TakeHelp,
    UseGear,
)
from awen_core.exchange.exchanges import Exchange, open_exchanges
from awen_core.injuries.corrections import PutOutOfPlay, ReleaseBinding
from awen_core.projects.environment import RemoveCondition, SetCondition
from awen_core.projects.projects import DeleteProject, Project, UpdateProject
from awen_core.projects.starting import StartGearProject, StartProject
from awen_core.refusals import InvalidInput
from awen_core.scenes.scene import SetScene
from tests.support.play import healing, injuring, refused, toward


@pytest.fixture
def hel(play):
    return play.hero("Team Fighter")


def test_what_a_hand_has_lost_drops_out_and_the_account_says_so(play, hel):
    jif, climb = play.hero(name="Jif"), play.against(hel, 1)
    fog = play.do(SetCondition, name="Fog", rating=5)
    play.give(hel, "Rope", "place_die", 3)
    play.assist(jif, ["Raider"], 6)
    play.do(UseGear, exchange=climb, place="Rope", by=hel)
    play.do(TakeHelp, exchange=climb, help=[{"ally": jif}], by=hel)
    play.do(CallTraits, exchange=climb, calls=["Raider", "Team Fighter", "Fog"], by=hel)
    play.do(HandOverGear, character=hel, gear="Rope", to=jif)
    play.do(PutOutOfPlay, character=jif, span="day")
    play.do(RemoveCondition, id=fog.id)
    lost = ("Rope", "Jif's help", "Team Fighter 4", "Fog 5")
    assert play.look(Exchange, climb, by=hel).actor.dropped == lost
    assert play.prospect(next_steps.odds, climb, by=hel).win == Fraction(1, 2)
    rolled = play.do(RollDice, 4, 1, exchange=climb, by=hel)
    assert (rolled.actor.faces, play.gear(jif)) == ((4,), {"Rope": 3})
    told = tuple(f"Hel loses {each} before the roll: it drops out of the hand." for each in lost)
    assert rolled.account[:4] == told


def test_a_called_condition_follows_its_rating(play, hel):
    climb = play.against(hel, 1)
    play.do(SetCondition, name="Fog", rating=5)
    play.do(CallTraits, exchange=climb, calls=["Raider", "Fog"], by=hel)
    play.do(SetCondition, name="Fog", rating=1)
    hand = play.do(RollDice, 65, 1, exchange=climb, by=hel).actor
    assert ([call.label for call in hand.calls], hand.dropped) == (["Fog 1", "Raider 2"], ())


def test_the_tables_own_dice_are_thrown_again_if_the_hand_no_longer_fits_them(play, hel):
    climb, fog = play.against(hel, 1), play.do(SetCondition, name="Fog", rating=5)
    play.do(CallTraits, exchange=climb, calls=["Raider", "Fog"], by=hel)
    play.do(ReadyHand, exchange=climb, entered={"faces": [6, 6]}, by=hel)
    play.do(RemoveCondition, id=fog.id)
    assert not play.look(Exchange, climb).actor.ready
    play.do(ReadyHand, exchange=climb, entered={"faces": [2]}, by=hel)
    assert play.do(RollDice, 1, exchange=climb, by=hel).actor.faces == (2,)


def test_a_duellist_whose_foe_then_dodges_loses_the_call(play):
    hel = play.hero("Duellist", "Raider")
    attack = play.declare(hel, target=play.foe(1), stakes=injuring())
    play.do(CallTraits, exchange=attack, calls=["Raider", "Duellist"], by=hel)
    assert play.do(RespondToExchange, exchange=attack).actor.dropped == ("Duellist 4",)
    assert play.do(RollDice, 6, 1, exchange=attack).successes == 1


def test_a_creature_that_is_set_free_stops_helping(play, hel):
    wolf, climb = play.foe(3, name="Wolf"), play.against(hel, 1)
    play.bind(wolf, hel)
    play.do(TakeHelp, exchange=climb, help=[{"creature": wolf}], by=hel)
    play.do(ReleaseBinding, character=wolf, by=hel)
    assert play.do(RollDice, 1, exchange=climb, by=hel).actor.dropped == ("Wolf's help",)


def test_an_open_roll_faces_its_projects_threat_and_mishap_as_they_now_are(play, hel):
    door = play.do(StartProject, character=hel, name="Door", target=5, threat=1)
    work = play.declare(hel, stakes=toward(door))
    play.do(UpdateProject, id=door.id, threat=2, mishap={"name": "Winded"})
    lost = play.do(RollDice, 65, exchange=work, by=hel)
    assert (lost.successes, lost.opposition.stakes.injury.name) == (2, "Winded")


@pytest.mark.parametrize("ending", ["won", "abandoned"])
def test_a_mishap_lands_though_its_project_has_ended(play, ending):
    hel = play.hero("Apothecary")
    gear = {"name": "Salve", "effect": "place_die", "durability": "one_use", "rating": 1}
    salve = play.do(StartGearProject, character=hel, threat=1, gear=gear | {"preparation": "salve"})
    lost = play.roll(hel, ["Apothecary"], 1, 6, stakes=toward(salve), by=hel)
    if ending == "won":
        play.roll(hel, ["Apothecary"], 6, 1, stakes=toward(salve), by=hel)
    else:
        play.do(DeleteProject, id=salve.id)
    play.do(Allocate, exchange=lost.id, placing="low")
    assert play.injuries(hel) == {"Poisoned": (1,)}


def test_a_blow_lands_though_whoever_struck_it_is_deleted(play, hel):
    troll = play.foe(1)
    blow = play.attack(troll, [], hel, 6).id
    play.do(DeleteCharacter, id=troll)
    play.do(Allocate, exchange=blow, placing="low")
    assert play.injuries(hel) == {"Wounded": (1,)}


def test_what_is_owed_is_paid_before_more_than_a_round_passes(play, hel):
    door = play.do(StartProject, character=hel, name="Door", target=5, threat=1)
    work = play.declare(hel, stakes=toward(door))
    play.do(CallTraits, exchange=work, calls=["Raider"], by=hel)
    play.do(RollDice, 6, 1, exchange=work, by=hel)
    blow = play.attack(play.foe(2), [], hel, 65).id
    play.end("round")
    assert len(open_exchanges(play.table())) == 2
    play.end("day")
    assert (play.injuries(hel), play.look(Project, door.id).progress) == ({"Wounded": (9, 10)}, 1)
    assert "highest free ratings" in play.look(Exchange, blow, by=hel).account[-2]
    assert open_exchanges(play.table()) == []


@pytest.mark.parametrize("going", ["leaves", "falls", "is deleted"])
def test_an_aura_goes_with_its_bearer(play, hel, going):
    storm = play.hero("Thunder-Handed", name="Storm")
    play.raise_aura(storm, "Thunder-Handed", 4)
    climb = play.against(hel, 1)
    play.do(CallTraits, exchange=climb, calls=["Thunder Aura"], by=hel)
    if going == "leaves":
        play.do(SetScene, present=[hel])
        assert play.roll(storm, ["Thunder-Handed", "Thunder Aura"], 65, 1).actor.dice == 2
    elif going == "falls":
        play.do(PutOutOfPlay, character=storm, span="day")
    else:
        play.do(DeleteCharacter, id=storm)
    assert play.look(Exchange, climb).actor.dropped == ("Thunder Aura 4",)
    with refused("not something that Hel can call", InvalidInput):
        play.roll(hel, ["Thunder Aura"])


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
    assert play.prospect(next_steps.room, won) is None
    assert "gains nothing" in play.do(Allocate, exchange=won, by=hel).account[-1]


@pytest.mark.parametrize(("change", "how"), [(DeleteProject, {}), (UpdateProject, {"progress": 5})])
def test_successes_for_a_project_since_ended_are_lost_and_cost_nothing(play, hel, change, how):
    door = play.do(StartProject, character=hel, name="Door", target=5, threat=1, allows_wealth=True)
    work = play.declare(hel, stakes=toward(door))
    play.do(CallTraits, exchange=work, calls=["Raider"], by=hel)
    play.do(RollDice, 6, 1, exchange=work, by=hel)
    play.do(change, id=door.id, **how)
    assert (
        play.do(Allocate, exchange=work, buy=3, by=hel).account[-1].startswith("Hel gains nothing")
    )
    assert play.sheet(hel).wealth == 50


def test_a_character_renamed_midway_keeps_their_familiar(play):
    hel = play.hero("Firecaller")
    climb = play.against(hel, 1)
    play.do(UpdateCharacter, id=hel, name="Heidrun")
    hand = play.do(CallTraits, exchange=climb, calls=["Firecaller"], by=hel).actor
    assert hand.boons == ("Empyreal Ally",)


def test_someone_renamed_before_the_roll_wins_under_the_new_name(play, hel):
    stranger = play.foe(1, name="Stranger")
    quarrel = play.declare(hel, target=stranger)
    play.do(RespondToExchange, exchange=quarrel)
    play.do(UpdateCharacter, id=stranger, name="Orla")
    assert "Orla wins with 1 success." in play.do(RollDice, 6, exchange=quarrel).account


@pytest.mark.parametrize(
    ("effect", "command", "choice", "faces"),
    [
        ("place_die", UseGear, {"place": "Dart"}, [1]),
        ("trait", CallTraits, {"calls": ["Dart"]}, [3, 1]),
        ("assistant", TakeHelp, {"help": [{"gear": "Dart"}]}, [321, 1]),
    ],
)
def test_a_second_dart_takes_the_place_of_one_thrown_elsewhere(
    play, hel, effect, command, choice, faces
):
    throws = [play.against(hel, 1) for _ in range(2)]
    for throw in throws:
        play.give(hel, "Dart", effect, 3, preparation="flask" if effect == "trait" else None)
        play.do(command, exchange=throw, by=hel, **choice)
    hands = [play.do(RollDice, *faces, exchange=throw).actor for throw in throws]
    assert [(hand.faces, hand.dropped) for hand in hands] == [((3,), ())] * 2
    assert play.gear(hel) == {}
