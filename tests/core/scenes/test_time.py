from awen_core.exchange.commands.steps import RollDice
from awen_core.injuries.corrections import PutOutOfPlay
from awen_core.projects.environment import RemoveCondition, SetCondition
from awen_core.refusals import InvalidInput
from awen_core.scenes.conditions import Condition
from awen_core.scenes.scene import Scene, SetScene
from tests.support.play import refused


def test_those_present_act_once_a_round_and_respond_freely(play):
    hel, troll, jif = play.hero(), play.foe(1), play.hero(name="Jif")
    play.do(SetScene, present=[hel, troll])
    play.attack(hel, [], troll, 6, takes_turn=True)
    play.attack(troll, [], hel, 6, takes_turn=True)
    for _ in range(2):
        play.roll(jif, [], 1, takes_turn=True)
    assert Scene.at(play.table()).acted == (hel, troll)
    with refused("already acted"):
        play.assist(hel, ["Raider"])
    scene = play.end("round")
    assert (scene.round, scene.acted, scene.present) == (2, (), (hel, troll))


def test_declaring_twice_gives_no_second_turn(play):
    hel = play.hero()
    play.do(SetScene, present=[hel])
    first, second = play.against(hel, 1), play.against(hel, 1)
    play.do(RollDice, 1, exchange=first)
    with refused("already acted"):
        play.do(RollDice, exchange=second)


def test_ending_a_day_ends_its_scene_and_conflict(play):
    hel = play.hero()
    play.do(SetScene, present=[hel], name="The ford")
    play.assist(hel, ["Raider"], 4)
    scene = play.end("day")
    assert (scene.day, scene.present, scene.name, play.sheet(hel).set_aside) == (2, (), None, None)


def test_a_week_is_also_seven_days(play):
    hel = play.hero()
    play.do(PutOutOfPlay, character=hel, span="week")
    play.end(*["day"] * 6)
    with refused("out of play"):
        play.declare(play.foe(1), target=hel)
    play.end("day")
    assert play.sheet(hel).out_of_play is None


def test_both_sides_call_a_condition_until_it_runs_out(play):
    hel = play.hero()
    play.do(SetCondition, name="Blaze", rating=5, lasts="scene")
    play.do(SetCondition, name="Night", rating=2)
    both = play.roll(hel, ["Blaze"], 6, 11, threat=1, response={"calls": ["Blaze"]})
    assert (both.actor.dice, both.opposition.dice) == (1, 2)
    play.end("scene")
    (night,) = play.table().all(Condition)
    play.do(RemoveCondition, id=night.id)
    with refused("Night", InvalidInput):
        play.roll(hel, ["Night"])
