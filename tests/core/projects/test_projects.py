import pytest

from awen_core.creation.characters import UpdateCharacter
from awen_core.projects.environment import RemoveCondition, SetCondition
from awen_core.projects.projects import Project, UpdateProject
from awen_core.projects.starting import (
    StartConditionProject,
    StartGearProject,
    StartProject,
    StartSigil,
)
from awen_core.refusals import Forbidden, InvalidInput
from awen_core.scenes.conditions import Condition
from tests.support.play import refused, toward


def brew(play, maker, effect, durability, rating, preparation=None):
    gear = {
        "effect": effect,
        "durability": durability,
        "rating": rating,
        "preparation": preparation,
    }
    return play.do(StartGearProject, character=maker, threat=1, gear={"name": "Brew", **gear})


def work(play, worker, project, *dice, call="Raider", **more):
    return play.roll(worker, [call], *dice, stakes=toward(project), **{"placing": "low", **more})


@pytest.fixture
def hel(play):
    return play.hero()


@pytest.fixture
def door(play, hel):
    return play.do(
        StartProject, character=hel, name="Door", target=5, threat=1, mishap={"name": "Winded"}
    )


def test_a_lost_roll_keeps_the_progress_and_costs_the_mishap(play, hel, door):
    work(play, hel, door, 6, 1)
    play.do(UpdateProject, id=door.id, threat=2)
    work(play, hel, door, 1, 65)
    assert (play.look(Project, door.id).progress, play.injuries(hel)) == (1, {"Winded": (1, 2)})


def test_the_guide_alone_sets_a_projects_threat(play, hel, door):
    with refused("Only the Guide", Forbidden):
        play.do(UpdateProject, id=door.id, threat=0, by=hel)
    with refused("its own dice", InvalidInput):
        work(play, hel, door, threat=0, by=hel)


def test_wealth_buys_successes_on_a_win_and_no_more_than_are_needed(play, hel, door):
    play.do(UpdateProject, id=door.id, allows_wealth=True)
    work(play, hel, door, 1, 6, buy=9)
    assert work(play, hel, door, 6, 1, buy=9, by=hel).successes == 5
    assert (play.sheet(hel).wealth, play.look(Project, door.id).finished) == (46, True)
    with refused("already finished"):
        work(play, hel, door)


def test_a_thin_purse_never_takes_back_a_roll(play, hel, door):
    play.do(UpdateCharacter, id=hel, wealth=2)
    play.do(UpdateProject, id=door.id, allows_wealth=True)
    assert work(play, hel, door, 6, 1, buy=4, by=hel).successes == 3


@pytest.mark.parametrize(("effect", "cost"), [("place_die", 3), ("assistant", 9), ("boost", 16)])
def test_a_finished_project_gives_its_owner_the_thing_whoever_works(play, hel, effect, cost):
    project = brew(play, hel, effect, "degrading", 2)
    work(play, play.hero(name="Jif"), project, 6, 1, buy=50)
    assert (project.target, play.gear(hel)) == (cost, {"Brew": 2})


def test_an_alchemist_doubles_the_boosted_successes_before_buying_more(play):
    zal = play.hero("Poisonsmith")
    play.give(zal, "Alembic", "boost", 1)
    coating = brew(play, zal, "place_die", "degrading", 5, "coating")
    won = work(play, zal, coating, 6, 1, call="Poisonsmith", boost="Alembic", buy=1)
    assert (won.successes, "Alchemist makes that 4." in won.account) == (5, True)


@pytest.mark.parametrize(
    ("praxis", "effect", "preparation", "target", "successes"),
    [
        ("Apothecary", "place_die", "salve", 4, 2),
        ("Death-flinger", "trait", "flask", 4, 2),
        ("Poisonsmith", "boost", "poison", 64, 1),
    ],
)
def test_each_preparation_needs_its_praxis_and_a_poison_is_not_doubled(
    play, praxis, effect, preparation, target, successes
):
    zal = play.hero(praxis)
    project = brew(play, zal, effect, "one_use", 4, preparation)
    with refused("alchemy praxis"):
        work(play, zal, project)
    won = work(play, zal, project, 6, 1, call=praxis)
    assert (project.target, won.successes) == (target, successes)
    assert ("Alchemist" in won.actor.boons) == (successes == 2)


def test_a_failed_brew_poisons_the_brewer_and_surplus_is_lost(play):
    zal = play.hero("Apothecary")
    salve = brew(play, zal, "place_die", "one_use", 1, "salve")
    work(play, zal, salve, 1, 6, call="Apothecary")
    work(play, zal, salve, 6, 1, call="Apothecary")
    assert (play.injuries(zal), play.look(Project, salve.id).progress) == ({"Poisoned": (1,)}, 1)


@pytest.mark.parametrize(("difficulty", "costs"), [("easy", [3, 3, 6]), ("difficult", [9, 27, 36])])
def test_a_condition_is_built_raised_for_the_difference_and_removed(play, hel, difficulty, costs):
    play.do(UpdateCharacter, id=hel, wealth=100)
    for rating, cost in zip((2, 3, 0), costs, strict=True):
        goal = {"condition": {"name": "Fog", "rating": rating}, "difficulty": difficulty}
        project = play.do(StartConditionProject, character=hel, threat=1, **goal)
        assert work(play, hel, project, 6, 1, buy=99).successes == cost
        assert [c.rating for c in play.table().all(Condition)] == ([rating] if rating else [])


def test_a_player_buys_successes_only_toward_gear_unless_the_guide_allows_it(play, hel, door):
    with refused("the Guide must allow it"):
        work(play, hel, door, buy=1, by=hel)
    assert work(play, hel, door, 6, 1, buy=1).successes == 2
    imp = brew(play, hel, "assistant", "one_use", 1)
    assert (door.allows_wealth, imp.allows_wealth) == (False, True)
    assert work(play, hel, imp, 6, 1, buy=2, by=hel).successes == 3


def test_the_account_says_that_spare_successes_are_wasted(play, hel):
    knot = play.do(StartProject, character=hel, name="Knot", target=1, threat=0)
    tied = play.roll(hel, ["Rebel", "Hunter", "Raider"], 654, stakes=toward(knot))
    assert tied.account[-2:] == ("Hel finishes Knot.", "Hel has no use for the other 2 successes.")


def conditions(play):
    return {condition.name: condition.rating for condition in play.table().all(Condition)}


def change(play, hel, name, rating):
    goal = {"condition": {"name": name, "rating": rating}, "difficulty": "easy"}
    return play.do(StartConditionProject, character=hel, threat=1, **goal)


def test_lowering_a_fire_that_has_since_ended_lights_no_new_one(play, hel):
    fire = play.do(SetCondition, name="Fire", rating=5)
    damping = change(play, hel, "Fire", 4)
    play.do(RemoveCondition, id=fire.id)
    done = work(play, hel, damping, 6, 1)
    assert done.account[-1] == "Hel changes nothing, since Fire had changed already."
    assert (conditions(play), play.look(Project, damping.id).finished) == ({}, True)


def test_raising_an_aura_that_has_since_ended_costs_the_whole_price(play):
    hel = play.hero("Thunder-Handed")
    play.raise_aura(hel, "Thunder-Handed", 4)
    raising = play.do(StartSigil, character=hel, praxis="Thunder-Handed", rating=5, threat=1)
    play.end("week")
    assert (raising.target, play.look(Project, raising.id).target) == (5, 15)
    play.do(UpdateProject, id=raising.id, progress=5)
    assert conditions(play) == {}


def test_a_price_follows_the_guides_changes_and_other_projects(play, hel):
    play.do(SetCondition, name="Fire", rating=2)
    quenching, fanning = change(play, hel, "Fire", 0), change(play, hel, "Fire", 4)
    play.do(SetCondition, name="fire", rating=3)
    assert [play.look(Project, each.id).target for each in (quenching, fanning)] == [6, 4]
    play.do(UpdateProject, id=fanning.id, progress=4)
    assert play.look(Project, quenching.id).target == 10
    play.do(UpdateProject, id=quenching.id, progress=9)
    play.do(SetCondition, name="Fire", rating=1)
    assert (play.look(Project, quenching.id).finished, conditions(play)) == (False, {"Fire": 1})
    work(play, hel, quenching, 6, 1)
    assert conditions(play) == {}


def test_a_project_stored_with_no_pricing_still_follows_its_condition(play, game, hel):
    fire = play.do(SetCondition, name="Fire", rating=5)
    damping = change(play, hel, "Fire", 4)
    game.entities[Project][damping.id] = game.find(Project, damping.id).but(pricing=None)
    del game.entities[Condition][fire.id]
    play.do(UpdateProject, id=damping.id, progress=5)
    assert conditions(play) == {}


def test_a_target_that_the_guide_has_set_stands_when_the_condition_changes(play, hel):
    play.do(SetCondition, name="Fire", rating=2)
    fanning = change(play, hel, "Fire", 4)
    play.do(UpdateProject, id=fanning.id, target=50)
    play.do(SetCondition, name="Fire", rating=3)
    assert play.look(Project, fanning.id).target == 50
