import pytest

from awen_core.characters.outfitting import HandOverGear
from awen_core.exchange.commands.steps import Allocate
from awen_core.projects.environment import SetCondition
from awen_core.refusals import Forbidden, InvalidInput
from tests.support.play import healing, refused

LEFT = [("one_use", {}), ("degrading", {"Thing": 1}), ("permanent", {"Thing": 2})]


@pytest.mark.parametrize(("durability", "left"), LEFT)
def test_a_place_die_shows_its_rating_and_is_spent_even_in_defeat(play, durability, left):
    hel = play.hero()
    play.give(hel, "Thing", "place_die", 2, durability)
    lost = play.roll(hel, ["Spy"], 1, 6, place="Thing")
    assert (lost.actor.dice, lost.actor.faces, play.gear(hel)) == (1, (2, 1), left)


@pytest.mark.parametrize(("durability", "left"), LEFT)
def test_an_assistant_rolls_its_dice_and_gives_one(play, durability, left):
    hel = play.hero()
    play.give(hel, "Thing", "assistant", 2, durability)
    lost = play.roll(hel, [], 35, 6, help=[{"gear": "Thing"}])
    assert (lost.actor.faces, play.gear(hel)) == ((5,), left)


@pytest.mark.parametrize(("durability", "left"), LEFT)
def test_a_boost_is_used_only_on_a_win(play, durability, left):
    hel = play.hero()
    play.give(hel, "Thing", "boost", 2, durability)
    assert play.roll(hel, ["Raider"], 1, 6, boost="Thing").successes == 1
    assert play.gear(hel) == {"Thing": 2}
    assert play.roll(hel, ["Raider"], 6, 1, boost="Thing").successes == 3
    assert play.gear(hel) == left


def test_there_is_one_place_die_and_only_the_chosen_source_is_spent(play):
    hel = play.hero("Striga")
    play.give(hel, "Knife", "place_die", 1, "degrading")
    assert play.roll(hel, ["Striga"], 2, 6).actor.faces == (5, 2)
    chosen = play.roll(hel, ["Striga"], 2, 6, place="Knife")
    assert (chosen.actor.faces, chosen.actor.boons, play.gear(hel)) == ((2, 1), (), {})


def test_gear_is_handed_over_by_its_owner_and_stolen_through_the_guide(play):
    hel, jif = play.hero(), play.hero(name="Jif")
    play.give(hel, "Axe", "place_die", 3)
    with refused("do not play", Forbidden):
        play.do(HandOverGear, character=hel, gear="Axe", to=jif, by=jif)
    play.do(HandOverGear, character=hel, gear="Axe", to=jif, by=hel)
    assert (play.gear(hel), play.gear(jif)) == ({}, {"Axe": 3})
    play.do(HandOverGear, character=jif, gear="Axe", to=hel)
    assert (play.gear(hel), play.gear(jif)) == ({"Axe": 3}, {})


def test_a_poison_adds_a_success_that_may_be_a_different_injury(play):
    hel, troll = play.hero("Stonebreaker"), play.foe(1)
    play.give(hel, "Venom", "boost", 1, preparation="poison")
    with refused("for wounding"):
        play.roll(hel, ["Raider"], boost="Venom")
    won = play.attack(hel, ["Stonebreaker"], troll, 6, 1, boost="Venom")
    assert won.successes == 2  # Awakened is a boost too, so it does not stack.
    injuries = [{"rating": 1}, {"rating": 5, "family": {"name": "Poisoned"}}]
    play.do(Allocate, exchange=won.id, injuries=injuries, by=hel)
    assert play.injuries(troll) == {"Wounded": (1,), "Poisoned": (5,)}


def test_a_coating_degrades_and_once_used_is_lost_with_the_conflict(play):
    hel = play.hero()
    for name in ("Pitch", "Spare"):
        play.give(hel, name, "place_die", 4, "degrading", preparation="coating")
    play.attack(hel, [], play.foe(1), 6, place="Pitch")
    play.end("round")
    assert play.gear(hel) == {"Pitch": 3, "Spare": 4}
    play.end("conflict")
    assert play.gear(hel) == {"Spare": 4}


@pytest.mark.parametrize(
    ("remedy", "suits", "does_not"),
    [
        ("salve", "Wounded", "Convinced"),
        ("potion", "Convinced", "Wounded"),
        ("potion", "Spirit-Torn", "Wounded"),
    ],
)
def test_salves_heal_the_body_and_potions_the_mind_and_spirit(play, remedy, suits, does_not):
    hel = play.hero()
    play.give(hel, "Remedy", "place_die", 5, preparation=remedy)
    for name in (suits, does_not):
        play.hurt(hel, 3, name=name)
    with refused("for healing"):
        play.roll(hel, [], stakes=healing(does_not), place="Remedy")
    play.roll(hel, [], 4, stakes=healing(suits), place="Remedy")
    assert (play.injuries(hel), play.gear(hel)) == ({does_not: (3,)}, {})


def test_a_flask_is_a_trait_for_one_throw(play):
    hel, troll = play.hero(), play.foe(1)
    play.give(hel, "Grenado", "trait", 2, preparation="flask")
    with refused("thrown"):
        play.attack(hel, ["Grenado"], troll, manner="armed")
    lost = play.attack(hel, ["Raider", "Grenado"], troll, 21, 6, manner="ranged")
    assert (lost.actor.dice, play.gear(hel)) == (2, {})


def test_of_two_pieces_with_one_name_the_one_that_fits_the_use_is_taken(play):
    hel = play.hero()
    play.give(hel, "Charm", "place_die", 3)
    play.give(hel, "charm", "boost", 2)
    won = play.roll(hel, [], 1, place="Charm", boost="Charm")
    assert (won.actor.faces, won.successes, play.gear(hel)) == ((3,), 3, {})


def test_two_different_pieces_that_both_fit_are_listed_and_twins_are_not(play):
    hel = play.hero()
    for rating in (3, 3, 5):
        play.give(hel, "Charm", "place_die", rating)
    with refused("rated 3 .* or the one use place die rated 5", InvalidInput) as refusal:
        play.roll(hel, [], place="Charm")
    play.roll(hel, [], 1, place=refusal.value.options[-1])
    assert play.roll(hel, [], 1, place="Charm").actor.faces == (3,)


def test_injuries_conditions_and_gear_that_differ_only_by_their_marks_stay_apart(play):
    hel, names = play.hero(), ["माली", "मौला", "ジン", "シン", "Résumé", "Resume"]
    for rating, name in enumerate(names, start=5):
        play.hurt(hel, rating, name=name)
        play.do(SetCondition, name=f"{name}!", rating=rating)
        play.give(hel, name, "place_die", 1 + rating % 5)
    assert play.injuries(hel) == {name: (rating,) for rating, name in enumerate(names, start=5)}
    for rating, name in enumerate(names, start=5):
        hand = play.roll(hel, [f"{name}!"], place=name, response={"calls": [name]}, threat=1)
        assert (hand.actor.calls[0].rating, hand.opposition.calls[0].rating) == (rating, rating)
        assert hand.actor.place.source == name
