"""What is hidden from the table stays out of the parts that it can be shown."""

import pytest

from awen_core.campaign.campaigns import campaign_of
from awen_core.campaign.factions import CreateFaction, Faction, UpdateFaction
from awen_core.campaign.regions import Region, UpdateSite
from awen_core.campaign.viewers import SPECTATOR
from awen_core.creation.characters import CreateOpponent, UpdateCharacter
from awen_core.creation.random_characters import CreateRandomCharacter
from awen_core.creation.ties import CreateTie, RevealTie
from awen_core.power_plays.commands.adopting import AdoptPowerPlay, KeepPowerPlay
from awen_core.power_plays.commands.editing import (
    CreatePowerPlay,
    SetPowerPlayFaction,
    SetPowerPlayVisitor,
    UpdatePowerPlay,
)
from awen_core.power_plays.commands.revealing import RevealPowerPlay
from awen_core.power_plays.plays import PowerPlay
from awen_core.refusals import AgainstTheRules
from tests.support.power_plays import empty, first_drafts, sample, search

SECRET = "SECRET she informs on the party."


@pytest.fixture
def game():
    return empty()


@pytest.fixture
def spy(game):
    return game.run(CreateRandomCharacter(seed=1))


def reveal_deed(game, deed):
    play = game.run(CreatePowerPlay(deed=deed))
    game.run(RevealPowerPlay(id=play.id, parts=[{"section": "deed"}]))
    table = game.table(SPECTATOR)
    return table.get(PowerPlay, play.id).view(table).strife.deed


def test_a_tie_that_the_table_cannot_see_changes_no_draft(game, spy):
    watch = game.run(CreateFaction(name="Watch")).id
    handler = game.run(CreateOpponent(name="Handler", threat=2, hidden=True)).id
    before = first_drafts(game, 8, instigator="Watch")
    tie = CreateTie(character=spy.id, note=SECRET)
    game.run(tie.but(faction=watch, hidden=True))
    for trait in spy.traits:
        game.run(tie.but(other_character=handler, trait=trait.name))
    assert first_drafts(game, 8, instigator="Watch") == before


def test_an_adopted_faction_comes_out_of_hiding_without_its_hidden_tie(game, spy):
    game.run(CreateTie(character=spy.id, group={"name": "Eyes"}, note=SECRET, hidden=True))
    play = game.run(KeepPowerPlay(sheet=first_drafts(game, 1, instigator="Eyes")[0]))
    game.run(AdoptPowerPlay(id=play.id))
    eyes = next(faction for faction in game.all(Faction) if faction.name == "Eyes")
    shown = game.run(UpdateFaction(id=eyes.id, hidden=False)).view(game.table(SPECTATOR))
    assert shown.connection
    assert "SECRET" not in shown.connection


def test_an_open_tie_to_a_hidden_faction_is_still_used(game, spy):
    owls = game.run(CreateFaction(name="Owls", hidden=True)).id
    game.run(CreateTie(character=spy.id, faction=owls, note="They raised her from a child."))
    [sheet] = first_drafts(game, 1, instigator="Owls")
    assert "They raised her from a child." in sheet.faction(sheet.instigators).connection


def test_a_sentence_of_a_hidden_tie_is_held_back_until_the_tie_is_revealed(game, spy):
    watch = game.run(CreateFaction(name="Watch")).id
    note = f"It is true. {SECRET}"
    tie = game.run(CreateTie(character=spy.id, faction=watch, note=note, hidden=True))
    deed = f"The mill burnt. {SECRET.lower()}"
    with pytest.raises(AgainstTheRules, match="from a tie that is still hidden"):
        reveal_deed(game, deed)
    assert reveal_deed(game, "It is true.") == "It is true."
    game.run(RevealTie(id=tie.id))
    assert reveal_deed(game, deed) == deed


def test_a_tie_that_was_hidden_after_the_draft_was_written_is_held_back(game, spy):
    watch = game.run(CreateFaction(name="Watch")).id
    game.run(CreateTie(character=spy.id, faction=watch, note=SECRET))
    play = game.run(CreatePowerPlay(deed=SECRET))
    game.run(UpdateCharacter(id=spy.id, hidden=True))
    with pytest.raises(AgainstTheRules, match="from a tie that is still hidden"):
        game.run(RevealPowerPlay(id=play.id, parts=[{"section": "deed"}]))


def test_editing_what_is_not_revealed_leaves_the_tables_view_and_revision_alone():
    game = sample()
    play = game.run(KeepPowerPlay(sheet=first_drafts(game, 1)[0]))
    shown, unshown, *_ = (faction.key for faction in play.sheet.factions)
    game.run(RevealPowerPlay(id=play.id, parts=[{"section": "faction", "key": shown}]))

    def seen():
        table = game.table(SPECTATOR)
        return table.get(PowerPlay, play.id).view(table)

    before = seen()
    for edit in (
        UpdatePowerPlay(id=play.id, truth="It was an accident.", pinned=[{"section": "deed"}]),
        SetPowerPlayFaction(id=play.id, key=unshown, agenda="To be left alone."),
        SetPowerPlayFaction(id=play.id, key=shown, believes="The worst."),
        SetPowerPlayVisitor(id=play.id, who="A pedlar."),
    ):
        game.run(edit)
        assert seen() == before


def test_a_hidden_sites_hubs_count_only_at_that_site():
    game = sample()
    start = campaign_of(game.table()).starting_site
    site = {"region": start.region, "marker": start.marker}
    game.run(UpdateSite(**site, name="The Crypt", hidden=True))
    region = game.table().get(Region, start.region).name

    def praxes(location):
        hubs = search(game, location=location).inputs.setting.hubs
        return {hub.name for hub in hubs if hub.kind == "praxis"}

    assert praxes("The Crypt")
    assert praxes("The Crypt").isdisjoint(praxes(region))


@pytest.mark.parametrize(
    ("name", "deed"),
    [
        ("Kara's Men", "Kara\u2019s Men did it."),
        ("Kara\u2019s Men", "It was kara's men."),
        ("Ørn Kin", "Orn Kin's work"),
        ("Orn Kin", "ØRN KIN did it."),
        ("Hope", "Hope burnt the mill."),
        ("Hope", "It was HOPE."),
        ("The Watch", "They paid the watch."),
        ("مُحَمَّد", "It was محمد."),
    ],
)
def test_a_hidden_name_is_held_back_however_it_is_typed(game, name, deed):
    game.run(CreateFaction(name=name, hidden=True))
    with pytest.raises(AgainstTheRules, match="still hidden"):
        reveal_deed(game, deed)


def test_an_ordinary_word_is_not_a_hidden_name(game):
    deed = "They hope the mill will burn as they watch, and the hope is not idle."
    for name in ("Hope", "Will", "The Watch"):
        game.run(CreateOpponent(name=name, threat=2, hidden=True))
    assert reveal_deed(game, deed) == deed


def test_an_accent_tells_a_hidden_name_from_a_known_one(game):
    game.run(CreateFaction(name="Rose"))
    game.run(CreateFaction(name="Rosé", hidden=True))
    assert reveal_deed(game, "Rose did it.") == "Rose did it."
    with pytest.raises(AgainstTheRules, match="Rosé"):
        reveal_deed(game, "Rosé did it.")


def test_a_faction_that_quotes_a_hidden_tie_stays_hidden_until_it_is_reworded(game, spy):
    owls = game.run(CreateFaction(name="Owls", connection=f"Old friends. {SECRET}", hidden=True)).id
    game.run(CreateTie(character=spy.id, faction=owls, note=SECRET, hidden=True))
    with pytest.raises(AgainstTheRules, match="from a tie that is still hidden"):
        game.run(UpdateFaction(id=owls, hidden=False))
    assert not game.run(UpdateFaction(id=owls, hidden=False, connection="Old friends.")).hidden
