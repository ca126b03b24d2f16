import pytest

from awen_core.campaign.factions import CreateFaction
from awen_core.campaign.groups import Group
from awen_core.campaign.players import AddPlayer
from awen_core.campaign.viewers import SPECTATOR, Role, Viewer
from awen_core.catalog.homebrew import AddHomebrew, RemoveHomebrew, SwitchEntry, catalog_of
from awen_core.catalog.packs import Pack
from awen_core.characters.character import Character
from awen_core.characters.traits import trait_named
from awen_core.creation.characters import CreateOpponent, DeleteCharacter, UpdateCharacter
from awen_core.creation.groups import UpdateGroup
from awen_core.creation.importing import ImportCharacter
from awen_core.creation.random_characters import CreateRandomCharacter
from awen_core.creation.ties import CreateTie, Tie
from awen_core.creation.vocations import ChooseCareer
from awen_core.names import overwritten, pick
from awen_core.refusals import InvalidInput
from tests.support.creation import draft_of


def add_vocations(game, *names):
    game.run(AddHomebrew(pack={"vocations": [{"name": n, "category": "Menial"} for n in names]}))


def cast(game, *viewer):
    return [character.name for character in game.table(*viewer).visible(Character)]


def wolf(game, name="Wolf", **more):
    return game.run(CreateOpponent(name=name, threat=2, **more)).id


def test_groups_are_one_only_if_they_differ_in_case_spacing_or_unicode_form(game):
    heidrun, names = draft_of(game, "Jotunn"), ["ジン", "シン", "राम", "रमा", "Zoë Rus", "Zoe Rus"]
    for name in (*names, "ｼﾞﾝ", "ZOE\u0308  rus"):
        game.run(CreateTie(character=heidrun, group={"name": name}))
    assert [group.name for group in game.all(Group)] == names


@pytest.mark.parametrize("names", [["माली", "मौला"], ["李", "黎"], ["Bäcker", "Backer"]])
def test_vocations_with_like_names_stay_apart(game, names):
    for name in names:
        add_vocations(game, name)
    career = [*names, f"Apprentice ({names[1]})"]
    draft = game.run(ChooseCareer(draft=draft_of(game, "Jotunn"), vocations=career))
    assert [draft.trait(name).name for name in career] == career
    game.run(SwitchEntry(section="vocations", name=names[0], on=False))
    assert [v.name for v in catalog_of(game.table()).vocations if v.name in names] == names[1:]


def test_a_loose_spelling_finds_a_trait_only_if_one_fits(game):
    add_vocations(game, "Bäcker", "Båcker", "Smørmaker")
    catalog = catalog_of(game.table())
    typed = ["ice fog walker", "smormaker", "apprentice thief", "APPRENTICE (bäcker)"]
    assert [trait_named(name, catalog).name for name in typed] == [
        "Ice-fog Walker",
        "Smørmaker",
        "Apprentice (Thief)",
        "Apprentice (Bäcker)",
    ]
    with pytest.raises(InvalidInput, match="could be Bäcker or Båcker"):
        trait_named("backer", catalog)


def test_a_removed_vocation_is_not_swapped_for_one_like_it(game):
    add_vocations(game, "Bäcker", "Backer")
    career = ChooseCareer(draft=draft_of(game, "Jotunn"), vocations=["Bäcker"])
    game.run(career)
    game.run(RemoveHomebrew(entries=[{"section": "vocations", "name": "Bäcker"}]))
    assert game.run(career).origins.career == ("Bäcker",)


def test_a_players_group_and_a_hidden_namesake_stay_apart(game):
    player = Viewer(Role.PLAYER, game.run(AddPlayer(name="North")).id)
    tie = CreateTie(character=game.run(CreateRandomCharacter(seed=1), player).id)
    secret = game.run(tie.but(group={"name": "The Eye", "wants": "All."}, hidden=True)).group
    own = game.run(tie.but(group={"name": "The Eye"}), player).group
    assert game.run(tie.but(group={"name": "The Eye"})).group == own != secret
    assert len(game.table(player).visible(Tie)) == 2
    assert game.run(UpdateGroup(id=own, name="The Eye")).wants == ""


def test_three_wolves_are_told_apart(game):
    wolves = [wolf(game, name) for name in ("Wolf", "Wolf", "wolf", "Wolf 2", "Bear")]
    game.run(UpdateCharacter(id=wolves[0], name="Wolf"))
    game.run(UpdateCharacter(id=wolves[4], name="Wolf"))
    assert cast(game) == ["Wolf", "Wolf 2", "wolf 3", "Wolf 4", "Wolf 5"]


def test_no_number_tells_of_a_hidden_namesake(game):
    first, second, third = (wolf(game, hidden=True) for _ in range(3))
    wolf(game)
    assert cast(game) == ["Wolf (hidden 4)", "Wolf (hidden 2)", "Wolf (hidden 3)", "Wolf"]
    game.run(DeleteCharacter(id=first))
    game.run(UpdateCharacter(id=third, hidden=False))
    assert cast(game, SPECTATOR) == ["Wolf 2", "Wolf"]
    assert game.find(Character, second).name == "Wolf (hidden 2)"


def test_the_guides_random_characters_are_numbered_and_a_players_are_not(game):
    player = Viewer(Role.PLAYER, game.run(AddPlayer(name="North")).id)
    bandit = CreateRandomCharacter(seed=1, name="Bandit")
    for viewer in ((), (), (player,)):
        game.run(bandit, *viewer)
    assert cast(game) == ["Bandit", "Bandit 2", "Bandit"]


def test_the_longest_name_still_has_room_for_a_number(game):
    for _ in range(2):
        wolf(game, "o" * 200)
    assert cast(game)[1] == "o" * 198 + " 2"


def test_straight_and_curly_apostrophes_spell_one_name(game):
    heidrun = draft_of(game, "Jotunn")
    for name in ("Orla's Men", "Orla\u2019s Men"):
        game.run(CreateTie(character=heidrun, group={"name": name}))
    [group] = game.all(Group)
    assert game.run(CreateFaction(name="Orla\u2019s Men")).groups == (group.id,)


def test_things_stored_under_both_apostrophes_can_each_be_chosen_and_changed():
    straight, curly = Group(id="1", name="Orla's"), Group(id="2", name="Orla\u2019s")
    assert pick(curly.name, {g.name: g for g in (straight, curly)}, "a group") == curly
    changed = straight.but(wants="Pay.")
    assert overwritten([straight, curly], [changed]) == (changed, curly)


def test_an_import_whose_culture_is_a_vocation_here_is_told_what_to_do(game):
    add_vocations(game, "Ferrymen")
    sheet = game.run(CreateRandomCharacter(seed=1))
    sheet = sheet.but(id="new", origins=sheet.origins.but(ancestral_culture="Ferrymen"))
    pack = Pack(cultures=[catalog_of(game.table()).cultures[0].but(name="Ferrymen", aliases=())])
    arrival = ImportCharacter(character=sheet, stories=(), groups=(), ties=(), pack=pack)
    with pytest.raises(InvalidInput, match=r'"Ferrymen" in vocations.\n.*removeHomebrew'):
        game.run(arrival)
    game.run(RemoveHomebrew(entries=[{"section": "vocations", "name": "Ferrymen"}]))
    assert game.run(arrival).origins.ancestral_culture == "Ferrymen"
