"""What a marked opponent does in one exchange, and what it leaves to people."""

import pytest

from awen_core.campaign.undo import Undo
from awen_core.creation.characters import AssignCharacter, CreateOpponent, UpdateCharacter
from awen_core.exchange.commands.opening import DeclareExchange, RespondToExchange, TriggerSeries
from awen_core.exchange.commands.steps import Allocate, CallTraits, ReadyHand, RollDice, StrikeCall
from awen_core.exchange.exchanges import Exchange
from awen_core.injuries.corrections import PutOutOfPlay
from awen_core.projects.environment import SetCondition
from awen_core.projects.rune_duels import StartRuneDuel
from awen_core.refusals import Forbidden, InvalidInput
from tests.support.play import STRIKING_BACK, injuring, refused

HAND = {"calls": ["Hunter", "Raider"]}


def attack(play, hero, foe, *dice, **more):
    fields = {"character": hero, "target": foe, "stakes": injuring(), **more}
    return play.do(DeclareExchange, *dice, by=hero, **fields)


def labels(hand):
    return [call.label for call in hand.calls]


def test_it_responds_and_calls_and_then_waits_for_the_player(play, hel):
    wolf = play.foe(2, tactics={})
    play.hurt(hel, 1, 3, 7)
    seen = attack(play, hel, wolf)
    assert (seen.stage, seen.actor.ready, seen.actor.calls) == ("calling", False, ())
    assert (seen.opposition.ready, seen.opposition.stakes.outcome) == (True, "injure")
    assert labels(seen.opposition) == ["Wounded 3", "Wounded 7"]


def test_a_players_win_is_theirs_to_place(play, hel):
    wolf = play.foe(2, tactics={})
    seen = attack(play, hel, wolf, 65, 21, hand=HAND)
    assert (seen.stage, play.injuries(wolf)) == ("allocating", {})
    play.do(Allocate, by=hel, exchange=seen.id, injuries=[{"rating": 2}, {"rating": 9}])
    assert play.injuries(wolf) == {"Wounded": (2, 9)}


@pytest.mark.parametrize(
    ("tactics", "injuries"),
    [
        ({}, {"Wounded": (1, 2)}),
        ({"placing": "high", "injury": {"name": "burnt"}}, {"Burned": (9, 10)}),
        ({"strikes_back": False}, {}),
        ({"injury": {"name": "Convinced"}}, {}),
    ],
)
def test_it_places_its_own_win(play, hel, tactics, injuries):
    seen = attack(play, hel, play.foe(2, tactics=tactics), 21, 65, hand=HAND)
    assert (seen.stage, play.injuries(hel)) == ("done", injuries)


def test_it_only_resists_what_is_no_attack(play, hel):
    seen = attack(play, hel, play.foe(2, tactics={}), 21, 65, stakes={}, hand=HAND)
    assert (seen.winner, play.injuries(hel)) == ("opposition", {})


def test_a_whole_sheet_calls_what_the_guide_listed_and_uses_its_gear(play, hel):
    rival = play.hero("Duellist", "Raider", "Hunter", name="Eyvind")
    play.do(AssignCharacter, id=rival)
    play.do(SetCondition, name="Sea Fog", rating=5)
    play.do(SetCondition, name="Moonlight", rating=6)
    play.give(rival, "Axe", "place_die", 5)
    play.do(UpdateCharacter, id=rival, tactics={"calls": ["duellist", "raider", "sea fog"]})
    up_close = attack(play, hel, rival, manner="armed").opposition
    assert labels(up_close) == ["Raider 3", "Duellist 4", "Sea Fog 5"]
    assert up_close.place.source == "Axe"
    assert labels(attack(play, hel, rival, manner="bow").opposition) == ["Raider 3", "Sea Fog 5"]
    assert attack(play, hel, rival, stakes=injuring("Convinced")).stage == "responding"


def test_tactics_that_could_not_be_followed_are_refused(play, hel):
    with refused("Hel has a player", InvalidInput):
        play.do(UpdateCharacter, id=hel, tactics={"calls": ["Raider"]})
    with refused("Only the Guide", Forbidden):
        play.do(UpdateCharacter, by=hel, id=hel, tactics=None)
    with refused("Claws", InvalidInput):
        play.do(CreateOpponent, name="Wolf", threat=2, tactics={"calls": ["Claws"]})
    with refused("only from taking an oath"):
        play.foe(2, tactics={"injury": {"name": "Oathbound"}})
    play.do(AssignCharacter, id=hel)
    with refused("which of Hel's traits apply", InvalidInput):
        play.do(UpdateCharacter, id=hel, tactics={})


def test_the_guide_takes_over_each_decision_that_is_left_to_them(play, hel):
    wolf = play.foe(2, tactics={"left_to_guide": ["response", "hand", "placing"]})
    id = attack(play, hel, wolf, hand=HAND).id
    assert not play.do(RespondToExchange, exchange=id, **STRIKING_BACK).opposition.ready
    assert play.do(ReadyHand, 21, 65, exchange=id, side="opposition").stage == "allocating"
    play.do(Allocate, exchange=id, placing="high")
    assert play.injuries(hel) == {"Wounded": (9, 10)}


def test_the_guide_can_unmark_it_midway_and_mark_it_again(play, hel):
    wolf = play.foe(2, tactics={})
    id = attack(play, hel, wolf).id
    play.do(UpdateCharacter, id=wolf, tactics=None)
    play.do(CallTraits, by=hel, exchange=id, **HAND)
    assert play.do(RollDice, 21, 65, by=hel, exchange=id).stage == "allocating"
    play.do(UpdateCharacter, id=wolf, tactics={})
    assert play.injuries(hel) == {"Wounded": (1, 2)}


def test_it_carries_on_from_what_the_guide_has_chosen_for_it(play, hel):
    wolf = play.foe(2, tactics={})
    play.hurt(hel, 3, 7, 8)
    id = play.declare(wolf, target=hel, stakes=injuring())
    play.do(CallTraits, exchange=id, side="actor", calls=["Wounded 7", "Wounded 8"])
    play.do(RespondToExchange, by=hel, exchange=id)
    hand = play.do(StrikeCall, exchange=id, side="actor", call="Wounded 8").actor
    assert (labels(hand), hand.ready) == (["Wounded 7"], True)


def test_a_dead_heat_with_the_tables_own_dice_waits_for_the_next_throw(play, hel):
    wolf = play.foe(2, tactics={})
    seen = attack(play, hel, wolf, 43, hand=HAND | {"entered": {"faces": [4, 3]}})
    assert (seen.stage, seen.actor.ready) == ("calling", False)
    again = play.do(ReadyHand, 11, by=hel, exchange=seen.id, entered={"faces": [6, 6]})
    assert again.winner == "actor"


def test_it_holds_off_its_own_series(play):
    wolf = play.foe(2, tactics={})
    play.hurt(wolf, 1, 2, 3, 4)
    assert play.do(TriggerSeries, 1111, 66, character=wolf, family="Wounded").stage == "done"


def test_a_bound_creature_and_a_rune_duel_are_left_to_people(play, hel):
    wolf, sage = play.foe(2, tactics={}), play.foe(2, name="Sage", tactics={})
    play.bind(wolf, hel)
    assert play.do(DeclareExchange, character=sage, target=wolf).stage == "responding"
    duel = play.do(StartRuneDuel, challenger=hel, rival=sage, target=5).id
    move = attack(play, hel, sage, stakes={"outcome": "duel", "duel": duel}, hand=HAND)
    assert not move.opposition.ready


def test_an_exchange_with_a_fallen_opponent_is_called_off(play, hel):
    wolf = play.foe(2, tactics={})
    ids = attack(play, hel, wolf).id, play.declare(wolf, target=hel, stakes=injuring())
    play.do(PutOutOfPlay, character=wolf, span="scene")
    assert [play.look(Exchange, id).stage for id in ids] == ["cancelled"] * 2


def test_a_refused_move_is_left_to_the_guide_and_the_request_stands(play, hel):
    """Her sheet has no room for another family of injuries."""
    wolf = play.foe(2, tactics={})
    for number in range(50):
        play.hurt(hel, 1, name=f"Ailment {number}")
    seen = attack(play, hel, wolf, 21, 65, hand=HAND)
    assert (seen.stage, seen.winner) == ("allocating", "opposition")


def test_undo_takes_back_a_request_with_the_moves_that_answered_it(play, game, hel):
    wolf = play.foe(2, tactics={})
    seen = attack(play, hel, wolf, 21, 65, hand=HAND)
    assert play.do(Undo, revision=game.revision).command == "declareExchange"
    assert (play.look(Exchange, seen.id).stage, play.injuries(hel)) == ("undone", {})
    assert play.do(Undo, revision=game.revision).command == "createOpponent"


def test_a_hand_is_given_in_one_place(play, hel):
    id = play.declare(play.foe(2), target=hel)
    with refused("not both", InvalidInput):
        play.do(RespondToExchange, exchange=id, calls=["Raider"], hand=HAND)
    play.do(RespondToExchange, by=hel, exchange=id, hand=HAND | {"entered": {"faces": [1, 1]}})
    with refused("once its dice have been thrown", Forbidden):
        play.do(ReadyHand, by=hel, exchange=id, hand={"calls": ["Raider"]})
    with refused("its own `entered`", InvalidInput):
        play.do(ReadyHand, exchange=id, side="actor", hand={}, entered={"faces": [1, 1]})
