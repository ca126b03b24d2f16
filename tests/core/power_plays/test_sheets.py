import pytest

from awen_core.campaign.factions import Faction, UpdateFaction
from awen_core.campaign.viewers import GUIDE, SPECTATOR
from awen_core.power_plays.commands.adopting import AdoptPowerPlay, KeepPowerPlay
from awen_core.power_plays.commands.editing import (
    CreatePowerPlay,
    RemoveFromPowerPlay,
    SetPowerPlayFaction,
    UpdatePowerPlay,
)
from awen_core.power_plays.commands.revealing import RevealPowerPlay
from awen_core.power_plays.plays import PowerPlay
from awen_core.power_plays.sheet.markdown import as_markdown
from awen_core.power_plays.sheet.reading import read_whole
from awen_core.references import sentences
from awen_core.refusals import AgainstTheRules, InvalidInput
from tests.support.power_plays import findings, first_drafts, sample, search

SIDES = {"instigator": "The Hidden Ones", "target": "The Harbour Watch"}


@pytest.fixture
def game():
    return sample()


@pytest.fixture
def play(game):
    sheet = first_drafts(game, 1, factions=["The Grey Oars"], **SIDES)[0]
    return game.run(KeepPowerPlay(sheet=sheet))


def seen(game, play, viewer=GUIDE):
    table = game.table(viewer)
    return table.get(PowerPlay, play.id).view(table)


def spot(play, name):
    return next(faction for faction in play.sheet.factions if faction.name == name)


def part(play, name):
    return {"section": "faction", "key": spot(play, name).key}


def test_a_sheet_filled_in_by_hand_is_told_what_it_lacks(game):
    play = game.run(CreatePowerPlay(location="Saltgate", deed="The Owls robbed Jif. <b>{x}</b>"))
    for name in ("The Owls", "The Larks"):
        play = game.run(SetPowerPlayFaction(id=play.id, name=name, connection="Jif knows them."))
    owls, larks = (faction.key for faction in play.sheet.factions)
    game.run(UpdatePowerPlay(id=play.id, instigators=owls, target=larks))
    game.run(SetPowerPlayFaction(id=play.id, key=owls, name="The Crows"))
    view = seen(game, play)
    assert view.strife.deed == "The Owls robbed Jif. <b>{x}</b>"
    assert r"\<b\>{x}\</b\>" in as_markdown(view)
    assert {
        "Nobody opposes the Larks.",
        "No connection names Heidrun or Zarrin Calair.",
        "The Crows acted against the Larks, but the two are not opposed.",
        "Fill in the reaction.",
    } <= {finding.message for finding in view.findings}


def test_removing_a_faction_flags_the_sentences_that_name_it(game, play):
    game.run(RemoveFromPowerPlay(id=play.id, key=play.sheet.target))
    assert "deed" in [finding.section for finding in seen(game, play).findings]


def test_adopting_twice_makes_no_duplicates_and_shows_the_table_nothing(game, play):
    def public():
        table = game.table(SPECTATOR)
        return [f.view(table).but(revision=0) for f in table.visible(Faction)]

    before = public()
    game.run(AdoptPowerPlay(id=play.id))
    once = game.all(Faction)
    game.run(AdoptPowerPlay(id=play.id))
    assert game.all(Faction) == once
    assert {faction.name for faction in play.sheet.factions} <= {f.name for f in once}
    assert public() == before


def test_a_renamed_faction_is_renamed_everywhere(game, play):
    game.run(UpdateFaction(id=spot(play, "The Harbour Watch").faction, name="The Tidewaiters"))
    game.run(SetPowerPlayFaction(id=play.id, key=play.sheet.instigators, name="Ёлка"))
    text = seen(game, play).model_dump_json()
    assert "Harbour Watch" not in text
    assert "Hidden Ones" not in text
    assert "Ёлка" in [faction.name for faction in game.all(Faction)]


def test_a_sentence_is_not_revealed_before_the_factions_that_it_names(game, play):
    game.run(UpdatePowerPlay(id=play.id, deed="It was those HIDDEN ONES."))
    deed = {"section": "deed"}
    with pytest.raises(AgainstTheRules, match="the Hidden Ones"):
        game.run(RevealPowerPlay(id=play.id, parts=[deed]))
    assert game.table(SPECTATOR).visible(PowerPlay) == []
    game.run(RevealPowerPlay(id=play.id, parts=[deed, part(play, "The Hidden Ones")]))
    view = seen(game, play, SPECTATOR)
    assert (view.strife.deed, view.truth) == ("It was those HIDDEN ONES.", None)
    game.run(UpdateFaction(id=spot(play, "The Hidden Ones").faction, hidden=True))
    assert game.table(SPECTATOR).visible(PowerPlay) == []


def test_regenerating_keeps_what_is_pinned(game, play):
    visitor = {"section": "visitor", "key": play.sheet.visitors[0].key}
    pinned = [{"section": "deed"}, part(play, "The Grey Oars"), visitor]
    game.run(UpdatePowerPlay(id=play.id, pinned=pinned))
    before = seen(game, play)
    oars = next(faction for faction in before.factions if faction.name == "The Grey Oars")
    for sheet in first_drafts(game, 20, regenerate=play.id):
        draft = read_whole(sheet, {})
        assert (draft.strife.deed, draft.visitors[0]) == (before.strife.deed, before.visitors[0])
        assert (oars.key, oars.agenda) in [(f.key, f.agenda) for f in draft.factions]
        assert findings(game, sheet) == []
    with pytest.raises(InvalidInput, match="the instigator"):
        search(game, regenerate=play.id, instigator="The Wall Gangs")


def test_a_sequel_starts_from_the_escalation(game, play):
    escalation = seen(game, play).strife.escalation
    for sheet in first_drafts(game, 20, sequel_to=play.id):
        strife = read_whole(sheet, {}).strife
        assert sentences(escalation)[-1] in strife.timing
        assert strife.instigators.removeprefix("The ") in escalation
        assert findings(game, sheet) == []
