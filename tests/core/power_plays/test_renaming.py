import pytest

from awen_core.campaign.factions import CreateFaction, Faction, UpdateFaction
from awen_core.campaign.groups import Group
from awen_core.campaign.viewers import GUIDE, SPECTATOR
from awen_core.characters.character import Character
from awen_core.creation.characters import CreateOpponent, UpdateCharacter
from awen_core.creation.groups import UpdateGroup
from awen_core.creation.ties import CreateTie
from awen_core.power_plays.commands.adopting import AdoptPowerPlay, KeepPowerPlay
from awen_core.power_plays.commands.editing import (
    CreatePowerPlay,
    SetPowerPlayFaction,
    UpdatePowerPlay,
)
from awen_core.power_plays.commands.revealing import ConcealPowerPlay, RevealPowerPlay
from awen_core.power_plays.plays import PowerPlay
from awen_core.refusals import AgainstTheRules, InvalidInput
from tests.support.power_plays import first_drafts, sample, search

OARS = "The Grey Oars"


@pytest.fixture
def game():
    return sample()


def keep(game, **request):
    return game.run(KeepPowerPlay(sheet=first_drafts(game, 1, **request)[0]))


def id_of(game, kind, name):
    return next(each.id for each in game.all(kind) if each.name == name)


def seen(game, entity, viewer=GUIDE):
    table = game.table(viewer)
    return table.get(type(entity), entity.id).view(table)


def text(game, entity):
    return seen(game, entity).model_dump_json()


def part(key):
    return {"section": "faction", "key": key}


def as_first_released(game):
    """Take away every id that links a group, as in what version 0.1.0 stored."""
    for faction in game.all(Faction):
        game.entities[Faction][faction.id] = faction.but(groups=None)
    for play in game.all(PowerPlay):
        sheet = play.sheet.but(factions=[f.but(groups=None) for f in play.sheet.factions])
        game.entities[PowerPlay][play.id] = play.but(sheet=sheet)


def test_typed_text_is_never_rewritten(game):
    will = game.run(CreateOpponent(name="Will", threat=1)).id
    plays = [
        game.run(CreatePowerPlay(deed="Will the mill burn?")),
        keep(game, deed="Will the mill burn?"),
    ]
    game.run(UpdateCharacter(id=will, name="Oskar"))
    assert {seen(game, play).strife.deed for play in plays} == {"Will the mill burn?"}


def test_generated_text_follows_a_rename_and_the_words_that_it_quotes_do_not(game):
    game.run(UpdateFaction(id=id_of(game, Faction, "The Tide Council"), agenda="Jif must pay."))
    play = keep(game, factions=["The Tide Council", "The Saltgate Counting House"])
    game.run(UpdateCharacter(id=id_of(game, Character, "Jif"), name="Oskar"))
    spots = {faction.name: faction for faction in seen(game, play).factions}
    assert spots["The Tide Council"].agenda.startswith("Jif must pay.")
    assert "Oskar" in spots["The Saltgate Counting House"].connection


@pytest.mark.parametrize("kind", ["regenerate", "sequel_to"])
def test_generated_text_follows_a_rename_after_it_is_carried_into_another_draft(game, kind):
    first = keep(game, instigator=OARS, target="The Harbour Watch")
    game.run(UpdatePowerPlay(id=first.id, pinned=[{"section": "deed"}, {"section": "groups"}]))
    second = keep(game, **{kind: first.id})
    game.run(UpdateGroup(id=id_of(game, Group, OARS), name="The Red Sails"))
    game.run(UpdateFaction(id=id_of(game, Faction, "The Harbour Watch"), name="The Tidewaiters"))
    assert [name for name in ("Grey Oars", "Harbour Watch") if name in text(game, second)] == []


def test_an_adopted_line_follows_renames_until_it_is_retyped(game):
    game.run(AdoptPowerPlay(id=keep(game, instigator=OARS).id))
    oars, heidrun = id_of(game, Faction, OARS), id_of(game, Character, "Heidrun")
    faction = game.run(UpdateFaction(id=oars, name="The Red Sails", hidden=False))
    later = keep(game, instigator=oars)
    game.run(UpdateCharacter(id=heidrun, name="Sigrun"))
    assert "Heidrun" not in text(game, faction)
    assert "Sigrun" in seen(game, faction, SPECTATOR).connection
    spot = next(spot for spot in seen(game, later).factions if spot.faction == oars)
    assert "Heidrun" not in spot.connection
    game.run(UpdateCharacter(id=heidrun, name="The Masked One", hidden=True))
    shown = seen(game, faction, SPECTATOR).connection
    assert [name in shown for name in ("Masked", "Heidrun", "someone unseen")] == [0, 0, 1]
    game.run(UpdateFaction(id=oars, connection="The Red Sails sank."))
    game.run(UpdateFaction(id=oars, name="The Wrecks"))
    assert seen(game, faction).connection == "The Red Sails sank."


@pytest.mark.parametrize("stored", [lambda game: None, as_first_released], ids=["now", "0.1.0"])
def test_a_play_follows_its_group_and_adoption_links_the_faction_to_it(game, stored):
    play, oars = keep(game, instigator=OARS), id_of(game, Group, OARS)
    stored(game)
    for name in ("The Red Sails", "The Black Sails"):
        game.run(UpdateGroup(id=oars, name=name))
    assert "Grey Oars" not in text(game, play)
    game.run(AdoptPowerPlay(id=play.id))
    assert game.find(Faction, id_of(game, Faction, "The Black Sails")).groups == (oars,)


@pytest.mark.parametrize("stored", [lambda game: None, as_first_released], ids=["now", "0.1.0"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_faction_keeps_its_groups_ties_whichever_is_renamed_first(game, stored, order):
    faction, oars = game.run(CreateFaction(name="Grey Oars")), id_of(game, Group, OARS)
    stored(game)
    renames = [UpdateFaction(id=faction.id, name="Raiders"), UpdateGroup(id=oars, name="Rowers")]
    for rename in renames[::order]:
        game.run(rename)
    assert seen(game, faction).groups == (oars,)
    listed = {group.name: group for group in search(game).groups}
    assert (len(listed["Raiders"].connections), "Rowers" in listed) == (1, False)


def test_two_plays_about_one_group_adopt_one_faction_under_any_name(game):
    first, second = (keep(game, instigator=OARS) for _ in range(2))
    game.run(AdoptPowerPlay(id=first.id))
    oars = game.run(UpdateFaction(id=id_of(game, Faction, OARS), name="Raiders"))
    sheet = game.run(AdoptPowerPlay(id=second.id)).sheet
    assert sheet.faction(sheet.instigators).faction == oars.id


def test_renaming_a_spot_leaves_its_group_alone(game):
    play, oars = keep(game, instigator=OARS), id_of(game, Group, OARS)
    game.run(SetPowerPlayFaction(id=play.id, key=play.sheet.instigators, name="Raiders"))
    assert game.find(Group, oars).name == OARS
    game.run(UpdateGroup(id=oars, name="Rowers"))
    assert seen(game, play).strife.instigators == "Raiders"


def test_groups_that_only_sound_alike_are_different_factions(game):
    for name in ("李家", "黎家"):
        game.run(CreateTie(character=id_of(game, Character, "Jif"), group={"name": name}))
    view = seen(game, keep(game, instigator="李家", target="黎家"))
    assert (view.strife.instigators, view.strife.target, view.findings) == ("李家", "黎家", ())
    with pytest.raises(InvalidInput, match="could be 李家 or 黎家"):
        search(game, instigator="Li Jia")


def test_a_hidden_faction_is_never_shown_as_the_target_of_a_deed(game):
    play = keep(game, instigator="The Harbour Watch", target="The Hidden Ones")
    for section in ("deed", "target"):
        with pytest.raises(AgainstTheRules, match="the Hidden Ones"):
            game.run(RevealPowerPlay(id=play.id, parts=[{"section": section}]))
    typed = game.run(CreatePowerPlay(deed="They fined the Hidden Ones."))
    key = game.run(SetPowerPlayFaction(id=typed.id, name="Hidden Ones")).sheet.factions[0].key
    with pytest.raises(AgainstTheRules, match="the Hidden Ones"):
        game.run(RevealPowerPlay(id=typed.id, parts=[part(key), {"section": "deed"}]))
    assert game.table(SPECTATOR).visible(PowerPlay) == []


def test_a_hidden_groups_new_name_is_not_shown_until_its_spot_is_revealed_again(game):
    jif = id_of(game, Character, "Jif")
    group = game.run(CreateTie(character=jif, group={"name": "Stranger"}, hidden=True)).group
    play = game.run(SetPowerPlayFaction(id=game.run(CreatePowerPlay()).id, name="Stranger"))
    reveal = RevealPowerPlay(id=play.id, parts=[part(play.sheet.factions[0].key)])
    game.run(reveal)
    game.run(UpdateGroup(id=group, name="The Heir"))
    assert game.table(SPECTATOR).visible(PowerPlay) == []
    game.run(reveal)
    assert [faction.name for faction in seen(game, play, SPECTATOR).factions] == ["The Heir"]
    game.run(ConcealPowerPlay.of(reveal))
    assert game.table(SPECTATOR).visible(PowerPlay) == []
