"""Two campaigns differ only in hidden plugin data and notes, and a player cannot tell which."""

from contextlib import closing
from dataclasses import replace
from random import Random

import pytest
from sqlalchemy import make_url
from starlette.testclient import TestClient

from awen_api.app import create_app
from awen_api.service import Service
from awen_api.storage.database import Database
from awen_core.campaign import plugin_commands
from awen_core.campaign.notes import Note
from awen_core.campaign.plugin_data import PluginData
from harness.clients import ADMIN_KEY
from harness.databases import database_for
from harness.dice import LoadedDice
from harness.sheets import RAIDER, rated
from tests.support.edge import STARTING
from tests.support.plugins import Sheets, keep, listed
from tests.support.twins import Twin

PLUGIN = KEY = "e"  # What the sweep sends for any text.
ENTRY = "id revision key data visibility player entity { ... on Node { id } }"


def look(twin):
    twin.asks(f"""{{ campaign {{
        pluginData(plugin: "e") {{ {ENTRY} }}
        characters {{ revision pluginData(plugin: "e") {{ {ENTRY} }} }}
        edgeCharacters {{ revision pluginData(plugin: "e") {{ {ENTRY} }} }}
        players {{ notes {{ id revision }} pluginData(plugin: "e") {{ {ENTRY} }} }}
        entityByKey(plugin: "e", key: "e") {{ ... on Node {{ id }} }}
        keyed: pluginDataPage(first: 1, filter: {{plugin: "e", key: "e"}}) {{ cursor }}
        all: pluginDataPage(last: 1) {{ cursor nodes {{ id }} }}
    }} }}""")


def play(twin):
    either, sheets, rival = twin.either, Sheets(twin.ruleset), twin.guide.invite("PLAYER")
    create, sheet = {
        "awen": ("createCharacter", {"traits": rated(RAIDER)}),
        "edge": ("edgeCreateCharacter", STARTING),
    }[twin.ruleset]
    hero = twin.plays(create, name="Heidrun", **sheet)
    wolf, spy = twin.does(create, name="Wolf", **sheet), twin.does(create, name="Spy", **sheet)

    def hides(entity, **fields):
        data = either({"is": "doomed"}, {"is": ["the heir"] * 99})
        fields = {"plugin": PLUGIN, "entityId": entity, "data": data} | fields
        return twin.does("setPluginData", **fields)

    def writes(entity, **fields):
        twin.tries("setPluginData", **{"plugin": PLUGIN, "entityId": entity} | fields)

    # One twin's Guide has used the very plugin, entity and key that the player goes on to use.
    read = twin.guide.campaign("revision")["revision"]
    secret = hides(either(hero, wolf), key=either(KEY, "other"))
    hides(either(twin.seat, twin.campaign))
    keep(rival, either(hero, spy), either({"a": 1}, {}), plugin=PLUGIN, key=either("other", KEY))
    look(twin)
    twin.tries("deletePluginData", plugin=PLUGIN, entityId=hero)
    guarded = f'setPluginData(input: {{plugin: "e", entityId: "{hero}"}}, expectedRevision: {read})'
    twin.asks(f"mutation {{ {guarded} {{ __typename }} }}")
    writes(hero, key=KEY, data={"mine": True}, visibility="EVERYONE")
    writes(spy, data={"seems": "honest"})
    writes(wolf)  # The seat is full.

    # The spy is hidden, and in one twin is then deleted.
    hides(spy, key=KEY, visibility="EVERYONE", data={})
    twin.does(sheets.hide, id=spy, hidden=True)
    twin.does(either(sheets.hide, sheets.delete), id=spy, **either({"guideNotes": "Fled."}, {}))
    writes(spy)
    writes(wolf)
    writes(twin.seat)
    look(twin)

    # The Guide's room for notes is full in one twin, and another player has a diary.
    twin.does(either("createNote", "createFaction"), name="The plot", hidden=True)
    diary = rival.command("createNote", name=either("Fears", "Hopes"), text=either("Eels", ""))[
        "id"
    ]
    mine = twin.plays("createNote", name="Fears")
    twin.does("updateNote", id=diary, text=either("Noted.", "Hm."))
    hides(either(mine, diary), plugin="other")
    twin.plays("deleteNote", id=mine)
    draft = rival.command("createNote", name="Theories", text=either("Jif", "Zarrin"))["id"]
    rival.command("updateNote", id=draft, text="Nobody", hidden=False)
    twin.sweep(diary, hero, secret, spy, draft)


@pytest.mark.parametrize("ruleset", ["awen", "edge"])
def test_different_secrets_get_the_same_replies(tmp_path, monkeypatch, ruleset):
    ids = Random()
    monkeypatch.setattr("secrets.token_hex", lambda length: ids.randbytes(length).hex())
    monkeypatch.setattr(plugin_commands, "ALLOWANCE", replace(plugin_commands.ALLOWANCE, most=2))
    monkeypatch.setattr(PluginData, "limit", 4)
    monkeypatch.setattr(Note, "limit", 1)

    def played(number):
        (folder := tmp_path / str(number)).mkdir()
        with closing(Database(make_url(database_for(folder)))) as database:
            database.migrate()
            service = Service(database, ADMIN_KEY, LoadedDice())
            with TestClient(create_app(service)) as http:
                play(twin := Twin(http, service.dice, ids, ruleset, number))
                return twin.replies, listed(twin.guide)

    (first, secrets), (second, other_secrets) = played(0), played(1)
    assert secrets != other_secrets
    assert [reply for _, reply in first if "GRAPHQL_" in reply or "INTERNAL" in reply] == []
    assert any("A seat has room for 2" in reply for _, reply in first)
    for (asked, one), (_, other) in zip(first, second, strict=True):
        assert one == other, asked
