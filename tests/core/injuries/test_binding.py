from awen_core.injuries.series import due_series
from awen_core.injuries.tending import ReleaseBinding
from awen_core.refusals import Forbidden
from tests.support.play import healing, injuring, refused


def bind(play, binder, praxis, creature):
    """Two wins of two successes place 1 to 4."""
    for _ in range(2):
        play.attack(binder, [praxis], creature, 6, 55, 1, stakes=injuring("Binding"), placing="low")


def test_a_deathbinders_creature_serves_from_one_to_four_and_takes_no_series_turn(play):
    hel, wight = play.hero("Deathbinder"), play.foe(1)
    bind(play, hel, "Deathbinder", wight)
    assert play.roll(wight, [], 6, 1, by=hel).winner == "actor"
    play.end("week")
    assert (play.injuries(wight), list(due_series(play.table()))) == ({"Binding": (1, 2, 3, 4)}, [])


def test_a_creature_works_at_its_binding_only_once_some_is_removed(play):
    hel, jif, wight = play.hero("Deathbinder"), play.hero(name="Jif"), play.foe(3)
    play.hurt(wight, 1, 2, 3, 4, name="Binding", binder=hel)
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
