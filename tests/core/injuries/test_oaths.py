import pytest

from awen_core.exchange.commands.opening import TriggerOathbreaking
from awen_core.exchange.commands.steps import CallTraits, RollDice
from tests.support.play import healing, injuring, refused

OATH = ["True-Speaker", "Oathbound 9", "Oathbound 10"]


def test_two_oaths_make_one_pair_that_nothing_heals_or_adds_to(play):
    hel = play.hero("True-Speaker", "Calm-Keeper")
    assert play.injuries(hel) == {"Oathbound": (9, 10)}
    with refused("No healer"):
        play.roll(hel, ["Raider"], stakes=healing("Oathbound"))
    with refused("taking an oath"):
        play.attack(play.foe(1), [], hel, stakes=injuring("Oathbound"))


@pytest.mark.parametrize("praxis", ["True-Speaker", "Calm-Keeper", "Pure-Bodied"])
def test_the_pair_aids_whoever_calls_their_oath_against_temptation(play, praxis):
    hel = play.hero(praxis)
    held = play.roll(hel, [praxis, *OATH[1:]], 654, 1)
    assert (held.actor.dice, "Hel draws on Oathbound." in held.account) == (3, True)
    assert play.roll(hel, [praxis], 6, 1).actor.boons == ()
    with refused("oath's praxis"):
        play.roll(hel, ["Raider", "Oathbound 9"])


def test_only_someone_who_urges_the_oath_calls_it_against_its_bearer(play):
    hel, jif = play.hero("True-Speaker"), play.hero(name="Jif")
    urging = {"target": hel, "circumstances": ["urged_to_obey"]}
    with refused("does not apply"):
        play.attack(jif, OATH[1:], hel)
    with refused("keeping an oath"):
        play.roll(jif, OATH[1:], response={"calls": OATH}, **urging)
    assert play.roll(jif, OATH[1:], 65, **urging).actor.dice == 2


def test_shame_can_drive_an_oathbreaker_out_of_play(play):
    hel = play.hero("True-Speaker")
    with refused("no oath"):
        play.do(TriggerOathbreaking, character=play.hero())
    shame = play.do(TriggerOathbreaking, character=hel).id
    play.do(CallTraits, exchange=shame, calls=["Raider"], by=hel)
    assert (
        "Hel is out of play for a day." in play.do(RollDice, 65, 1, exchange=shame, by=hel).account
    )


def test_the_one_who_is_urged_cannot_call_the_urgers_oath(play):
    urger, urged = play.hero("True-Speaker"), play.hero("Calm-Keeper", name="Jif")
    urging = {"target": urged, "circumstances": ["urged_to_obey"]}
    for stakes in ({}, injuring("Convinced")):
        with refused("Oathbound (does not apply|needs)"):
            play.roll(urger, [], stakes=stakes, response={"calls": OATH[1:]}, **urging)
        pressed = play.roll(urger, OATH[1:], 65, stakes=stakes, **urging)
        assert {call.source for call in pressed.actor.calls} == {"injury"}
    with refused("only in resisting"):
        play.roll(urger, OATH, **urging)


@pytest.mark.parametrize("praxis", ["True-Speaker", "Pure-Bodied"])
def test_an_oath_adds_nothing_to_an_attack_a_healing_or_a_parry(play, praxis):
    hel, troll = play.hero(praxis), play.foe(1)
    play.hurt(hel, 5, name="Convinced")
    sword = {"manner": "armed", "response": {"calls": [praxis]}}
    for attempt in (
        lambda: play.attack(hel, [praxis], troll),
        lambda: play.attack(hel, [praxis], troll, stakes=injuring("Convinced")),
        lambda: play.roll(hel, [praxis], manner="armed"),
        lambda: play.roll(hel, [praxis], stakes=healing("Convinced")),
        lambda: play.assist(hel, [praxis]),
        lambda: play.attack(troll, [], hel, **sword),
    ):
        with refused("only in resisting temptation"):
            attempt()


def test_pure_bodied_alone_resists_a_magical_attack(play):
    mage, pure, true = play.hero("Firecaller"), play.hero("Pure-Bodied"), play.hero("True-Speaker")
    resisting = {"calls": ["Pure-Bodied", *OATH[1:]]}
    assert (
        play.attack(mage, ["Firecaller"], pure, 1, 11, 666, response=resisting).opposition.dice == 3
    )
    with refused("only in resisting temptation"):
        play.attack(mage, ["Firecaller"], true, response={"calls": OATH})
