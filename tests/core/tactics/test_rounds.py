"""A round that runs to its end."""

import pytest

from awen_core.campaign.moves import MAX_MOVES
from awen_core.campaign.undo import Undo
from awen_core.creation.characters import DeleteCharacter
from awen_core.exchange.commands.opening import RespondToExchange
from awen_core.exchange.commands.steps import CancelExchange, ReadyHand, RollDice
from awen_core.exchange.exchanges import open_exchanges
from awen_core.games.awen import AWEN
from awen_core.refusals import Conflict
from awen_core.scenes.scene import Scene, SetScene
from awen_core.tactics.rounds import FinishRound, PlayRound
from tests.support.play import injuring, refused

HAND = {"calls": ["Hunter", "Raider"]}


def scene(play):
    return Scene.at(play.table())


def attacks(play):
    return [(e.actor.who.id, e.opposition.who.id) for e in open_exchanges(play.table())]


def needs(play, by=None):
    return [item.command for item in AWEN.waiting(play.table(by)) if not item.draft]


def pass_turn(play, hero, *dice):
    play.roll(hero, ["Raider"], 6, 1, *dice, threat=1, takes_turn=True, by=hero)


@pytest.fixture
def wolf(play, hel):
    wolf = play.foe(2, name="Wolf", tactics={})
    play.do(SetScene, present=[hel, wolf])
    return wolf


def dodged(play, hero, *dice):
    """The wolf's attack misses."""
    (exchange,) = open_exchanges(play.table())
    return play.do(RespondToExchange, 11, 66, *dice, by=hero, exchange=exchange.id, hand=HAND)


@pytest.mark.parametrize(("focuses", "targets"), [(False, [0, 1, 0]), (True, [0, 0, 0])])
def test_opponents_spread_or_focus_and_attack_once(play, hel, focuses, targets):
    party = [hel, play.hero(name="Jif")]
    pack = [play.foe(2, tactics={"focuses": focuses}) for _ in targets]
    play.foe(2, name="Elsewhere", tactics={})
    play.do(SetScene, present=[play.foe(1, name="Bystander"), *party, *pack])
    play.do(PlayRound)
    play.do(PlayRound)
    assert attacks(play) == [(foe, party[n]) for foe, n in zip(pack, targets, strict=True)]


def test_the_round_waits_for_each_player_and_then_ends(play, hel, wolf):
    assert (needs(play), needs(play, hel)) == (["playRound"], [])
    play.do(PlayRound)
    assert (needs(play), needs(play, hel)) == ([], ["respondToExchange", "declareExchange"])
    dodged(play, hel)
    assert (scene(play).round, needs(play), needs(play, hel)) == (1, [], ["declareExchange"])
    pass_turn(play, hel)
    assert (scene(play).round, attacks(play), needs(play)) == (2, [], ["playRound"])


def test_a_players_series_is_opened_and_never_rolled_for_them(play, hel, wolf):
    play.hurt(hel, 1, 2, 3, 4)
    assert needs(play) == ["playRound"]
    pass_turn(play, hel)
    play.do(PlayRound)
    (bite,) = open_exchanges(play.table())
    play.do(RespondToExchange, 1111, 66, by=hel, exchange=bite.id, hand=HAND)
    (series,) = open_exchanges(play.table())
    assert (needs(play), needs(play, hel)) == ([], ["callTraits"])
    assert play.do(ReadyHand, by=hel, exchange=series.id, hand=HAND).stage == "calling"
    assert scene(play).round == 1
    play.do(RollDice, 6666, 11, by=hel, exchange=series.id)
    assert (play.sheet(hel).out_of_play.span, scene(play).round, needs(play)) == ("ever", 2, [])


def test_a_beaten_opponent_leaves_and_one_undo_brings_it_back(play, game, hel, wolf):
    play.hurt(wolf, 1, 2, 3, 4)
    play.do(PlayRound)
    dodged(play, hel)
    pass_turn(play, hel, 6666, 11)
    assert (scene(play).present, scene(play).round, needs(play)) == ((hel,), 2, [])
    play.do(Undo, revision=game.revision)
    assert (scene(play).present, scene(play).round) == ((hel, wolf), 1)
    assert (play.sheet(wolf).out_of_play, needs(play, hel)) == (None, ["declareExchange"])


@pytest.mark.parametrize(
    ("yields", "holding", "stays"), [(True, 66, False), (True, 61, True), (False, 66, True)]
)
def test_one_that_yields_leaves_once_it_has_held_a_series_off_for_the_scene(
    play, hel, yields, holding, stays
):
    bandit = play.foe(2, tactics={"yields": yields})
    play.hurt(bandit, 1, 2, 3, 4)
    play.do(SetScene, present=[hel, bandit])
    pass_turn(play, hel)
    play.do(FinishRound, 2222, holding)
    assert (bandit in scene(play).present) == stays


def test_an_attack_that_is_cancelled_or_undone_is_not_made_again_unasked(play, game, hel, wolf):
    play.do(PlayRound)
    play.do(Undo, revision=game.revision)
    assert (attacks(play), scene(play).playing) == ([], None)
    play.do(PlayRound)
    play.do(CancelExchange, exchange=open_exchanges(play.table())[0].id)
    pass_turn(play, hel)
    assert (attacks(play), scene(play).round, needs(play)) == ([], 1, ["playRound"])
    assert play.do(FinishRound).round == 2


def test_the_guide_is_asked_for_the_turns_that_are_theirs(play, hel):
    chief = play.foe(3, tactics={"left_to_guide": ["attack"]})
    play.do(SetScene, present=[hel, chief])
    pass_turn(play, hel)
    play.do(PlayRound)
    assert (attacks(play), needs(play), needs(play, hel)) == ([], ["declareExchange"], [])


def test_the_round_goes_on_when_the_last_to_act_is_deleted(play, hel):
    bystander = play.foe(1)
    play.do(SetScene, present=[hel, bystander])
    pass_turn(play, hel)
    play.do(PlayRound)
    play.do(DeleteCharacter, id=bystander)
    assert scene(play).round == 2


def test_a_round_needs_a_scene_and_is_not_finished_by_surprise(play, hel):
    with refused("setScene"):
        play.do(PlayRound)
    play.do(SetScene, present=[hel, play.foe(2, tactics={})])
    with refused("has not begun"):
        play.do(FinishRound)
    with refused("It is round 1 now", Conflict):
        play.do(PlayRound, round=2)
    play.do(PlayRound, round=1)
    with refused("cancel the open exchanges of Troll and Hel"):
        play.do(FinishRound)


def test_a_request_makes_only_so_many_moves_and_the_next_makes_the_rest(play, game, hel):
    horde = [play.foe(1, tactics={}) for _ in range(MAX_MOVES + 2)]
    play.do(SetScene, present=[hel, *horde])
    play.do(PlayRound)
    assert (len(attacks(play)), needs(play)) == (MAX_MOVES, ["playRound"])
    play.do(PlayRound)
    assert [foe for foe, _ in attacks(play)] == horde


def test_one_that_has_yielded_leaves_its_response_to_the_guide(play, hel):
    bandit = play.foe(2, tactics={"yields": True})
    play.hurt(bandit, 1, 2, 3, 4)
    play.do(SetScene, present=[hel, bandit])
    pass_turn(play, hel)
    play.do(FinishRound, 2222, 66)
    play.declare(hel, target=bandit, stakes=injuring())
    assert "respondToExchange" in needs(play)


def test_a_character_who_is_bound_is_attacked_no_more(play, hel, wolf):
    play.bind(hel, wolf)
    play.do(PlayRound)
    assert attacks(play) == []
