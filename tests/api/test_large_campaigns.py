"""Commands in a large campaign read the few sheets that they need, and not all of them."""

import pytest

from awen_api.storage.entity_cache import cache_for
from awen_core.characters.character import Character
from harness.large_campaigns import awen_campaign


@pytest.fixture
def sheets_read(monkeypatch):
    """Lists the whole sheets that are fetched from the database."""
    fetched, parse = [], cache_for(Character).parse

    def counting(campaign, kind, row):
        if kind is Character:
            fetched.append(row)
        return parse(campaign, kind, row)

    monkeypatch.setattr(cache_for(Character), "parse", counting)
    return fetched


def test_commands_read_only_the_sheets_that_they_need(admin, sheets_read):
    imported = admin.post("/v1/campaigns/import", content=awen_campaign(0.05).export()).json()
    guide = admin.using(imported["tokens"]["guide"])
    found = guide.campaign("characters { id name player injuries { name } } drafts { id }")
    characters, draft = found["characters"], found["drafts"][0]["id"]

    def reads(mutation, select, **fields):
        sheets_read.clear()
        return guide.do(mutation, select, **fields), len(sheets_read)

    name = characters[0]["name"]
    made, sheets = reads("createOpponent", "Character { name }", name=name, threat=1)
    assert (made["name"], sheets) == (f"{name} 2", 0)
    assert reads("setScene", "Scene { id }", present=[c["id"] for c in characters[:12]])[1] == 12
    assert reads("endTime", "Scene { id }", span="WEEK")[1] == sum(
        bool(each["injuries"]) for each in characters
    )
    assert reads("chooseHomeCulture", "Draft { id }", draft=draft, culture="Seafarers")[1] == sum(
        bool(each["player"]) for each in characters
    )


def test_the_guide_learns_what_waits_without_reading_every_sheet(admin, sheets_read):
    imported = admin.post("/v1/campaigns/import", content=awen_campaign(0.05).export()).json()
    guide = admin.using(imported["tokens"]["guide"])
    found = guide.campaign("characters { id player injuries { name } } drafts { id }")
    for draft in found["drafts"]:
        guide.do("discardDraft", draft=draft["id"])
    sheets_read.clear()
    me, characters = guide.read("me"), found["characters"]
    injured = [each["id"] for each in characters if each["injuries"]]
    assert me["characters"] == [each["id"] for each in characters if not each["player"]]
    due = [item["character"] for item in me["waiting"] if item["command"] == "triggerSeries"]
    assert due == [each["id"] for each in characters if {"name": "Wounded"} in each["injuries"]]
    in_exchanges = [each["id"] for each in characters[:2]]
    assert sorted(id for id, _ in sheets_read) == sorted({*injured, *in_exchanges})
