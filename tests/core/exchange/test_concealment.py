import pytest

from awen_core.creation.characters import DeleteCharacter
from awen_core.exchange import next_steps
from awen_core.exchange.commands.opening import RespondToExchange
from awen_core.exchange.commands.steps import (
    Allocate,
    CallTraits,
    GiveHelp,
    ReadyHand,
    RevealExchange,
    RollDice,
)
from awen_core.exchange.exchanges import Exchange
from awen_core.injuries.corrections import PutOutOfPlay
from awen_core.refusals import Forbidden, NotFound
from tests.support.play import STRIKING_BACK, injuring, refused


@pytest.fixture
def hel(play):
    return play.hero()


@pytest.fixture
def lurker(play):
    return play.foe(2, name="Lurker", hidden=True)


@pytest.fixture
def ambush(play, hel, lurker):
    play.hurt(lurker, 5, name="Limping")
    ambush = play.declare(lurker, target=hel, stakes=injuring())
    play.do(ReadyHand, exchange=ambush, side="actor")
    play.do(RespondToExchange, exchange=ambush, calls=["Raider"], stakes=injuring(), by=hel)
    return ambush


def test_a_player_fights_someone_unseen_and_learns_nothing_of_them(play, hel, lurker, ambush):
    seen = play.all_about(ambush, by=hel)
    play.do(RollDice, 21, 6, exchange=ambush, by=hel)
    seen += play.all_about(ambush, by=hel)
    with refused("way of placing"):
        play.do(Allocate, exchange=ambush, injuries=[{"rating": 1}], by=hel)
    play.do(Allocate, exchange=ambush, placing="low", by=hel)
    assert play.injuries(lurker)["Wounded"] == (1,)
    play.do(DeleteCharacter, id=lurker)
    seen += play.all_about(ambush, by=hel)
    assert not any(secret in seen for secret in ("Lurker", "Limping", f"'{lurker}'"))


def test_a_refusal_does_not_name_someone_unseen(play, hel, lurker, ambush):
    play.do(PutOutOfPlay, character=lurker, span="day")
    with refused("^The other side cannot roll"):
        play.do(RollDice, exchange=ambush, by=hel)


def test_a_hidden_helper_is_not_named_when_their_help_fails(play, hel, lurker):
    climb = play.against(hel, 1)
    play.do(GiveHelp, exchange=climb, side="opposition", help={"creature": lurker})
    assert play.prospect(next_steps.odds, climb, by=hel) is None
    play.do(PutOutOfPlay, character=lurker, span="day")
    assert "Lurker" not in play.all_about(climb, by=hel)


def test_a_hidden_character_cannot_be_targeted(play, hel, lurker):
    with refused("no character", NotFound):
        play.declare(hel, target=lurker, by=hel)


def test_a_hidden_threat_shows_no_dice_or_odds_until_it_is_revealed(play, hel):
    climb = play.declare(hel)
    play.do(RespondToExchange, exchange=climb, threat=3, threat_hidden=True)
    assert play.prospect(next_steps.odds, climb, by=hel) is None
    play.do(CallTraits, exchange=climb, calls=["Raider"], by=hel)
    seen = play.do(RollDice, 6, 321, exchange=climb, by=hel)
    assert (seen.opposition.faces, seen.opposition.threat, seen.pairs) == ((), None, ())
    play.do(RevealExchange, exchange=climb)
    assert play.look(Exchange, climb, by=hel).opposition.faces == (3, 2, 1)


def test_an_opponents_hidden_threat_shows_neither_in_its_help_nor_after_it_is_deleted(play, hel):
    troll = play.foe(3, threat_hidden=True)
    play.assist(troll, [], 654)
    assert play.sheet(troll, by=hel).set_aside is None
    fight = play.attack(hel, [], troll, 321).id
    play.do(DeleteCharacter, id=troll)
    assert play.look(Exchange, fight, by=hel).opposition.faces == ()


def test_a_secret_roll_is_the_guides_alone(play, hel):
    with refused("in secret", Forbidden):
        play.roll(hel, [], hidden=True, by=hel)
    with refused("no exchange", NotFound):
        play.look(Exchange, play.roll(hel, [], hidden=True).id, by=hel)


@pytest.mark.parametrize("calls", [[], ["Raider"]])
def test_a_concealed_winners_margin_is_the_guides_alone(play, hel, calls):
    seen = []
    for threat in (12, 37):
        dice = ["1"] * len(calls) + ["6" * threat]
        lost = play.roll(hel, calls, *dice, threat_hidden=True, response=STRIKING_BACK)
        assert lost.successes == threat
        assert play.prospect(next_steps.room, lost.id, by=hel) is None
        play.do(Allocate, exchange=lost.id, placing="low")
        seen.append(play.look(Exchange, lost.id, by=hel).but(id="", revision=0))
        play.hurt(hel)
    assert seen[0] == seen[1]
    assert (seen[0].winner, seen[0].successes) == ("opposition", None)
    assert seen[0].account[-2] == "The threat wins."
    assert seen[0].account[-1].startswith("Hel takes Wounded 1, ")


def test_a_dead_heat_does_not_show_that_a_hidden_threat_has_as_many_dice(play, hel):
    won = play.roll(hel, ["Raider"], 3, 3, 6, 1, threat_hidden=True)
    assert "1 dead heat is rolled again." in won.account
    assert "dead heat" not in " ".join(play.look(Exchange, won.id, by=hel).account)


def test_a_hidden_characters_aura_stays_unnamed_after_it_has_ended(play, hel):
    storm = play.hero("Thunder-Handed", name="Storm", hidden=True)
    play.raise_aura(storm, "Thunder-Handed", 4)
    lost = play.roll(hel, [], 66, threat=1, response={"calls": ["Thunder Aura"]})
    play.end("scene")
    assert "Thunder" not in play.all_about(lost.id, by=hel)
