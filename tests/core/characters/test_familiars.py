import pytest

from awen_core.exchange.commands.steps import GiveHelp, RollDice, TakeHelp
from awen_core.injuries.curses import RecallFamiliar
from awen_core.injuries.forms import SetForm
from awen_core.refusals import Forbidden
from tests.support.play import refused

CURSE = {"outcome": "curse"}


def curse(play, caster, target, *dice):
    return play.roll(caster, ["Cursemaker"], *dice, target=target, stakes=CURSE)


def test_a_skinchanger_calls_their_praxis_only_while_changed(play):
    hel = play.hero("Skinchanger")
    with refused("features"):
        play.roll(hel, ["Skinchanger"])
    play.do(SetForm, character=hel, praxis="Skinchanger", on=True, by=hel)
    assert play.roll(hel, ["Skinchanger"], 2, 45, 1).actor.faces == (5, 2)


@pytest.mark.parametrize("praxis", ["Corpselord", "Beastlord"])
def test_an_embodied_familiar_helps_others_when_its_master_sends_it(play, praxis):
    hel, jif = play.hero(praxis), play.hero(name="Jif")
    climb, help = play.against(jif, 1), {"familiar_of": hel}
    with refused("do not play", Forbidden):
        play.do(TakeHelp, exchange=climb, help=[help], by=jif)
    play.do(GiveHelp, exchange=climb, side="actor", help=help, by=hel)
    assert play.do(RollDice, 35, 1, exchange=climb).actor.faces == (5,)
    play.do(SetForm, character=hel, praxis=praxis, on=False)
    with refused("no familiar in a body"):
        play.roll(jif, [], help=[help])


def test_an_embodied_familiar_aids_no_other_praxis(play):
    hel = play.hero("Beastlord", "Totem Hunter")
    assert play.roll(hel, ["Totem Hunter"], 2, 1).actor.faces == (2,)
    assert play.roll(hel, ["Beastlord"], 2, 45, 1).actor.faces == (5, 2)


def test_a_corpselord_needs_the_walking_dead_at_their_side(play):
    hel = play.hero("Corpselord")
    assert play.roll(hel, ["Corpselord"], 2, 45, 1).actor.faces == (5, 2)
    play.do(SetForm, character=hel, praxis="Corpselord", on=False)
    with refused("undead"):
        play.roll(hel, ["Corpselord"])


def test_a_curse_helps_anyone_harm_its_target_while_the_familiar_is_away(play):
    hel, jif, troll = play.hero("Cursemaker", "Deathbinder"), play.hero(name="Jif"), play.foe(1)
    assert "Troll is cursed for a day." in curse(play, hel, troll, 6, 51, 2).account
    play.end("scene")
    assert play.attack(jif, ["Raider"], troll, 1, 45, 6).actor.faces == (5, 1)
    assert play.roll(jif, ["Raider"], 1, 6, target=troll).actor.faces == (1,)
    assert play.roll(hel, ["Deathbinder"], 1, 6).actor.faces == (1,)
    with refused("away"):
        curse(play, hel, jif)
    play.end("day")
    assert play.attack(jif, ["Raider"], troll, 1, 6).actor.faces == (1,)


def test_a_recalled_familiar_comes_home_at_once(play):
    hel = play.hero("Cursemaker")
    curse(play, hel, play.foe(1), 6, 51, 2)
    play.do(RecallFamiliar, character=hel, by=hel)
    assert play.roll(hel, ["Cursemaker"], 1, 23, 6).actor.faces == (3, 1)


def test_a_failed_curse_uses_up_the_one_try(play):
    hel, troll = play.hero("Cursemaker"), play.foe(1)
    with refused("Cursemaker to be called"):
        play.roll(hel, ["Raider"], target=troll, stakes=CURSE)
    curse(play, hel, troll, 1, 11, 6)
    play.end("week")
    with refused("one try"):
        curse(play, hel, troll)
