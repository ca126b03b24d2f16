import pytest

from awen_core.creation.characters import CreateCharacter, UpdateCharacter
from awen_core.refusals import AgainstTheRules, InvalidInput
from harness.sheets import RAIDER, rated

SWORN = RAIDER.replace("Thunder-Handed", "True-Speaker")


def create(game, traits):
    return game.run(CreateCharacter(name="Heidrun", traits=rated(traits)))


def test_boons_follow_from_the_kith_and_both_affinities(game):
    heidrun = create(game, RAIDER)
    assert [boon.name for boon in heidrun.boons] == ["Chill Fortitude", "Steel Defence", "Sigilite"]
    assert heidrun.wealth == 50
    assert heidrun.injuries == ()


def test_names_are_found_however_they_are_typed(game):
    heidrun = create(game, RAIDER.replace("Duellist", " DUELIST ").replace("Jotunn", "jötunn"))
    assert [trait.name for trait in heidrun.traits[:3]] == ["Jotunn", "Seafarers", "Duellist"]


def test_a_name_that_is_nearly_right_gets_a_suggestion(game):
    with pytest.raises(InvalidInput, match=r'"Smugler" is not a trait. Did you mean Smuggler\?'):
        create(game, RAIDER.replace("Smuggler", "Smugler"))


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("Rebel", "Ghul", "one kith. This one has Jotunn and Ghul"),
        ("Seafarers", "Thief", "one culture.*none"),
        ("Rebel", "Mender", "exactly two affinities"),
        ("Thunder-Handed", "Steelbow", "exactly two affinities. This one has Steel Sign"),
        (
            "Raider, Team Fighter, Hunter, Rebel",
            "Steelbow, Team Fighter, Green Caller, Ice-fog Walker",
            "three vocations",
        ),
        ("Rebel", "Raider", "repeats Raider"),
        (", Rebel", "", "one trait rated 4"),
        ("Rebel", "Apprentice", "toward a vocation"),
    ],
)
def test_an_illegal_sheet_is_refused_with_its_rule(game, old, new, rule):
    with pytest.raises(AgainstTheRules, match=rule):
        create(game, RAIDER.replace(old, new))


def test_apprentice_can_be_taken_twice_toward_different_vocations(game):
    traits = RAIDER.replace("Hunter, Rebel", "apprentice [thief], Apprentice Armorer")
    assert [(trait.name, trait.toward) for trait in create(game, traits).traits[-2:]] == [
        ("Apprentice (Thief)", "Thief"),
        ("Apprentice (Armourer)", "Armourer"),
    ]


def test_the_oathbound_carry_one_pair_of_injuries_however_many_oaths(game):
    sworn = create(game, SWORN.replace("Rebel", "Calm-Keeper"))
    assert [(family.name, family.ratings) for family in sworn.injuries] == [("Oathbound", (9, 10))]


def test_rewriting_the_traits_rewrites_what_follows_from_them(game):
    freed = game.run(UpdateCharacter(id=create(game, SWORN).id, traits=rated(RAIDER)))
    assert freed.injuries == ()
    assert freed.boons[-1].name == "Sigilite"
