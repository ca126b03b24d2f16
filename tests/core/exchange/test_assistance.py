import pytest

from awen_core.exchange.commands.steps import GiveHelp, RollDice
from awen_core.refusals import Forbidden
from awen_core.scenes.scene import SetScene
from tests.support.play import healing, injuring, refused


@pytest.fixture
def hel(play):
    return play.hero()


@pytest.fixture
def jif(play):
    jif = play.hero(name="Jif")
    play.assist(jif, ["Hunter", "Raider"], 64, by=jif)
    return jif


def test_an_ally_gives_one_die_which_is_spent_and_is_not_a_die_in_hand(play, hel, jif):
    won = play.roll(hel, ["Spy"], 1, 5, help=[{"ally": jif}], by=hel)
    assert (won.actor.dice, won.actor.faces) == (1, (6, 1))
    assert play.sheet(jif).set_aside.faces == (4,)


def test_two_helpers_never_give_the_same_face_though_the_hand_may_show_it(play, hel, jif):
    zal = play.hero(name="Zal")
    play.assist(zal, ["Raider"], 6)
    with refused("same face"):
        play.roll(hel, [], help=[{"ally": jif, "face": 6}, {"ally": zal, "face": 6}])
    won = play.roll(hel, ["Raider"], 6, 1, help=[{"ally": jif}, {"ally": zal}])
    assert won.actor.faces == (6, 6, 4)


def test_a_helper_gives_one_die_however_they_are_named(play, hel, jif):
    wolf = play.foe(2)
    play.assist(wolf, [], 65)
    for twice in ([{"ally": jif}, {"ally": jif, "face": 4}], [{"ally": wolf}, {"creature": wolf}]):
        with refused("one die"):
            play.roll(hel, [], help=twice)


def test_a_helper_chooses_the_die_to_give(play, hel, jif):
    climb = play.against(hel, 1)
    play.do(GiveHelp, exchange=climb, side="actor", help={"ally": jif, "face": 4}, by=jif)
    assert play.do(RollDice, 1, exchange=climb).actor.faces == (4,)


def test_nobody_helps_both_sides(play, hel, jif):
    with refused("other side"):
        play.roll(hel, [], help=[{"ally": jif}], response={"help": [{"ally": jif}]})


def test_dice_set_aside_for_one_ally_are_not_for_another(play, hel, jif):
    zal = play.hero(name="Zal")
    play.assist(zal, ["Raider"], 6, allies=[jif])
    with refused("helping someone else"):
        play.roll(hel, [], help=[{"ally": zal}])


def test_a_player_cannot_take_an_enemys_dice(play, hel):
    troll = play.foe(1)
    play.assist(troll, [], 6)
    with refused("for the Guide to give", Forbidden):
        play.roll(hel, [], help=[{"ally": troll}], by=hel)


def test_nobody_assists_again_for_better_dice(play, jif):
    with refused("next round"):
        play.assist(jif, ["Raider"], by=jif)
    play.end("round")
    assert play.assist(jif, ["Raider"], 2, by=jif).set_aside.faces == (2,)


def test_set_aside_dice_outlast_a_response_but_not_a_turn(play, hel, jif):
    play.attack(hel, [], jif, 3, response={"calls": ["Raider"]}, takes_turn=True)
    assert play.sheet(jif).set_aside
    play.roll(jif, [], 1, takes_turn=True)
    assert not play.sheet(jif).set_aside


def test_a_rider_assists_their_beast_or_the_beast_its_rider(play, hel):
    beast = play.foe(3, name="Fellbeast")
    with refused("do not play", Forbidden):
        play.roll(hel, [], help=[{"creature": beast}], by=hel)
    play.bind(beast, hel)
    assert play.roll(hel, [], 253, 1, help=[{"creature": beast}], by=hel).actor.faces == (5,)
    play.assist(hel, ["Raider"], 6, allies=[beast], by=hel)
    assert play.roll(beast, [], 321, 1, help=[{"ally": hel}], by=hel).actor.faces == (6, 3, 2, 1)


def test_a_dead_heat_rolls_assistants_again_and_keeps_the_rest(play, hel, jif):
    play.give(hel, "Imp", "assistant", 1)
    play.give(hel, "Axe", "place_die", 3, "degrading")
    help = [{"ally": jif}, {"gear": "Imp"}]
    won = play.roll(hel, ["Raider"], 1, 2, 6321, 4, 5, 1111, help=help, place="Axe")
    assert (won.actor.faces, play.gear(hel)) == ((6, 5, 4, 3), {"Axe": 2})
    assert play.sheet(jif).set_aside.faces == (4,)


def test_helping_is_a_creatures_turn(play, hel):
    wolf, troll = play.foe(1, name="Wolf"), play.foe(1)
    play.bind(wolf, hel)
    play.do(SetScene, present=[hel, wolf, troll])
    with_the_wolf = {"help": [{"creature": wolf}], "by": hel}
    play.attack(wolf, [], troll, 6, 1, takes_turn=True, placing="high")
    with refused("helping takes its turn"):
        play.roll(hel, [], **with_the_wolf)
    play.end("round")
    assert play.roll(hel, [], 6, 1, **with_the_wolf).actor.faces == (6,)
    with refused("already acted"):
        play.declare(wolf, target=troll)


def test_dice_set_aside_help_only_with_what_their_praxis_is_for(play, hel):
    mender, archer, troll = play.hero("Mender"), play.hero("Steelbow"), play.foe(1)
    play.hurt(hel, 5)
    play.assist(mender, ["Mender"], 6, 11)
    play.assist(archer, ["Steelbow"], 6)
    with refused("only to heal a body"):
        play.attack(hel, [], troll, manner="armed", help=[{"ally": mender}])
    with refused("are for combat"):
        play.roll(hel, [], stakes=healing(), help=[{"ally": archer}])
    assert play.roll(hel, [], 1, stakes=healing(), help=[{"ally": mender}]).winner == "actor"
    assert play.attack(hel, [], troll, 1, help=[{"ally": archer}]).winner == "actor"


def test_a_creature_rolls_once_a_round_and_sets_its_other_dice_aside(play, hel):
    wolf = play.foe(2, name="Wolf")
    play.bind(wolf, hel)
    play.do(SetScene, present=[hel, wolf])
    assert play.roll(hel, [], 36, 1, help=[{"creature": wolf}], by=hel).actor.faces == (6,)
    with refused("name it as an ally"):
        play.roll(hel, [], help=[{"creature": wolf}], by=hel)
    assert play.roll(hel, [], 1, help=[{"ally": wolf}], by=hel).actor.faces == (3,)
    with refused("no dice set aside"):
        play.roll(hel, [], help=[{"ally": wolf}], by=hel)
    play.end("round")
    assert play.roll(hel, [], 52, 1, help=[{"creature": wolf}], by=hel).actor.faces == (5,)


def test_a_helper_who_has_left_the_scene_gives_nothing(play, hel, jif):
    wolf = play.foe(2, name="Wolf")
    play.do(SetScene, present=[hel])
    for absent in ({"ally": jif}, {"creature": wolf}):
        with refused("not in the scene"):
            play.roll(hel, [], help=[absent])


def test_neither_a_flask_heals_nor_a_remedy_wounds_through_an_ally(play, hel):
    thrower, healer, troll = play.hero(), play.hero("Apothecary"), play.foe(1)
    play.give(thrower, "Flask", "trait", 5, preparation="flask")
    play.hurt(hel, 5)
    play.assist(thrower, ["Flask"], 6)
    play.assist(healer, ["Apothecary"], 6)
    with refused("threw a flask"):
        play.roll(hel, [], stakes=healing(), help=[{"ally": thrower}])
    with refused("no help in a physical attack"):
        play.roll(hel, [], target=troll, stakes=injuring(), help=[{"ally": healer}])
    assert play.attack(hel, [], troll, 1, help=[{"ally": thrower}]).winner == "actor"
