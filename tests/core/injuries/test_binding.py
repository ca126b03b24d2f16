import pytest

from awen_core.characters.character import Character
from awen_core.exchange import next_steps
from awen_core.exchange.commands.opening import DeclareExchange, RespondToExchange, TriggerSeries
from awen_core.exchange.commands.steps import Allocate, CallTraits, RollDice
from awen_core.injuries.corrections import ReleaseBinding, SetInjuries
from awen_core.injuries.series import due_series
from awen_core.refusals import Forbidden
from tests.support.play import healing, injuring, refused


def bind(play, binder, praxis, creature, wins=5, **more):
    """Each win is of two successes, placed low."""
    stakes = injuring("Binding", **more)
    for _ in range(wins):
        last = play.attack(binder, [praxis], creature, 6, 55, 1, stakes=stakes, placing="low")
    return last


def test_a_deathbinders_creature_serves_from_one_to_ten_and_takes_no_series_turn(play):
    hel, wight = play.hero("Deathbinder"), play.foe(1)
    bind(play, hel, "Deathbinder", wight, wins=4)
    with refused("do not play", Forbidden):
        play.roll(wight, [], by=hel)
    assert bind(play, hel, "Deathbinder", wight, 1).account[-1] == "Troll is bound, and must serve."
    assert play.roll(wight, [], 6, 1, by=hel).winner == "actor"
    play.end("week")
    assert (len(play.injuries(wight)["Binding"]), list(due_series(play.table()))) == (10, [])


def test_a_binding_needs_a_praxis_that_binds_or_the_guide(play):
    hel, troll = play.hero(), play.foe(6)
    with refused("a praxis that binds"):
        play.do(DeclareExchange, character=hel, target=troll, stakes=injuring("Binding"), by=hel)
    attack = play.declare(troll, target=hel)
    with refused("a praxis that binds"):
        play.do(RespondToExchange, exchange=attack, stakes=injuring("Binding"), by=hel)
    allowed = play.declare(hel, target=troll, stakes=injuring("Binding"))
    play.do(RespondToExchange, exchange=allowed)
    assert play.prospect(next_steps.obstacle, allowed, by=hel) is None


def test_a_player_calls_the_praxis_that_binds(play):
    hel, wight = play.hero("Deathbinder"), play.foe(1)
    stakes = {"target": wight, "stakes": injuring("Binding")}
    binding = play.do(DeclareExchange, character=hel, by=hel, **stakes).id
    play.do(RespondToExchange, exchange=binding)
    with refused("binds to be called"):
        play.do(RollDice, exchange=binding)
    play.do(CallTraits, exchange=binding, calls=["Deathbinder"], by=hel)
    play.do(RollDice, 6, 11, 1, exchange=binding)
    play.do(Allocate, exchange=binding, placing="low", by=hel)
    assert play.sheet(wight).injuries[0].binding.binder == hel


def test_only_the_guide_sets_a_shorter_depth(play):
    hel, wight, ghoul = play.hero("Deathbinder"), play.foe(1), play.foe(1)
    with refused("depth of a binding", Forbidden):
        play.do(
            DeclareExchange,
            character=hel,
            target=wight,
            stakes=injuring("Binding", depth=2),
            by=hel,
        )
    bind(play, hel, "Deathbinder", wight, wins=1, depth=2)
    play.do(SetInjuries, character=ghoul, family={"name": "Binding", "depth": 3}, ratings=[1])
    bind(play, hel, "Deathbinder", ghoul, wins=1)
    assert [play.roll(each, [], 6, 1, by=hel).winner for each in (wight, ghoul)] == ["actor"] * 2


def test_bound_to_serve_is_an_ordinary_injury(play):
    hel = play.hero()
    play.hurt(hel, 1, 2, 3, 4, name="Bound to Serve")
    turn = play.do(TriggerSeries, character=hel, family="Bound to Serve").id
    play.do(CallTraits, exchange=turn, calls=["Raider"], by=hel)
    assert "holds off" in play.do(RollDice, 1111, 6, exchange=turn).account[-1]
    play.roll(hel, ["Raider"], 6, 1111, stakes=healing("Bound to Serve"), by=hel)
    assert play.injuries(hel) == {"Bound to Serve": (1, 2, 3)}


@pytest.mark.parametrize("holds", [True, False])
def test_bound_to_serve_as_rules_version_one_stored_it_is_a_binding_only_if_it_held(play, holds):
    stored = {"name": "Bound to Serve", "type": "social", "takes_turns": False, "binds": True}
    stored |= {"ratings": [1, 2, 3, 4][: 3 + holds], "binding": {"binder": "x", "holds": holds}}
    sheet = Character.model_validate({"id": "id", "name": "Knight", "injuries": [stored]})
    assert (sheet.is_bound, sheet.injuries[0].takes_turns) == (holds, not holds)


def test_a_deathbinder_stored_under_rules_version_one_can_still_bind(play, game):
    hel, wight = play.hero("Deathbinder"), play.foe(1)
    sheet = game.find(Character, hel)
    game.entities[Character][hel] = sheet.but(traits=[t.but(rules={}) for t in sheet.traits])
    stakes = {"target": wight, "stakes": injuring("Binding")}
    assert play.do(DeclareExchange, character=hel, by=hel, **stakes).stage == "responding"


def test_a_creature_works_at_its_binding_only_once_some_is_removed(play):
    hel, jif, wight = play.hero("Deathbinder"), play.hero(name="Jif"), play.foe(3)
    family = {"name": "Binding", "depth": 4}
    play.do(SetInjuries, character=wight, family=family, ratings=[1, 2, 3, 4], binder=hel)
    with refused("until someone else"):
        play.roll(wight, [], stakes=healing("Binding"))
    play.roll(jif, ["Raider"], 6, 1111, target=wight, stakes=healing("Binding"))
    assert play.roll(wight, [], 666, 1, by=hel).winner == "actor"
    play.roll(wight, [], 666, 111, stakes=healing("Binding"))
    with refused("do not play", Forbidden):
        play.roll(wight, [], by=hel)


def test_only_its_binder_sets_a_creature_free(play):
    hel, jif, wight = play.hero("Deathbinder"), play.hero(name="Jif"), play.foe(1)
    bind(play, hel, "Deathbinder", wight)
    with refused("its binder", Forbidden):
        play.do(ReleaseBinding, character=wight, by=jif)
    assert play.do(ReleaseBinding, character=wight, by=hel).injuries == ()


def test_a_totem_hunters_binding_fades_with_the_scene_of_its_one_task(play):
    hel, hare = play.hero("Totem Hunter"), play.foe(1)
    bind(play, hel, "Totem Hunter", hare)
    play.roll(hel, ["Raider"], 6, 1, target=hare)  # Resisting is no service.
    play.end("scene")
    play.roll(hel, [], 6, 1, help=[{"creature": hare}], by=hel)
    play.end("conflict")
    assert play.injuries(hare)
    play.end("scene")
    assert not play.injuries(hare)
