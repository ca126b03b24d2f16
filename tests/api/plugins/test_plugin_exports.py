"""Plugin data follows its entity to a new id, and nothing in it is rewritten."""

import json

import pytest

from tests.support.graphs import imported
from tests.support.plugins import found, in_either_game, keep, kept, listed, seat_of, undo


def export_of(client):
    return client.get(f"/v1/campaigns/{client.campaign_id}/export").content


@in_either_game
def test_a_campaigns_copy_has_the_same_data_on_the_new_ids(admin, guide, player, sheets):
    hero = sheets.add(player)
    data = {"id": hero, hero: [seat_of(player), guide.campaign_id]}
    keep(guide, hero, {"was": hero}, key=hero)
    keep(guide, hero, data)
    keep(player, hero, {"mine": hero})
    copy = imported(admin, export_of(guide))
    twin = found(copy, hero)
    assert twin not in (None, hero)
    assert kept(copy, twin) == [data, {"mine": hero}]
    seated = copy.invite("PLAYER", player=copy.campaign("players { id }")["players"][0]["id"])
    assert kept(seated, twin) == [{"mine": hero}]
    keep(seated, twin, {"mine": "still"})
    assert kept(copy, twin) == [data, {"mine": "still"}]
    first, *_ = (a for a in json.loads(export_of(copy))["history"] if "Plugin" in a["command"])
    assert first["input"] == {
        "plugin": "vtt",
        "entity_id": twin,
        "data": {"was": hero},
        "key": hero,
    }
    assert first["changes"][0]["after"]["data"] == f'{{"was":"{hero}"}}'


def test_a_players_export_has_data_only_where_it_has_the_entity(admin, guide, player):
    hero, spy = player.add_character(), guide.add_character("Spy", hidden=True)
    unfinished = player.command("declareExchange", character=hero)["id"]
    for id in (hero, spy, unfinished):
        keep(guide, id, {"on": id}, visibility="everyone")
    keep(guide, hero, {"is": "doomed"}, plugin="secrets")
    copy = imported(admin, export_of(player))
    assert [entry["data"] for entry in listed(copy)] == [{"on": hero}]


@in_either_game
def test_a_character_takes_the_guides_entries_or_else_their_players(
    admin, guide, player, rival, sheets
):
    hero = sheets.add(player)
    keep(guide, hero, {"guide": hero}, key="7")
    keep(player, hero, {"player": 1})
    keep(player, hero, {"player": 2}, plugin="diary")
    keep(rival, hero, {"rival": 3}, plugin="grudges")
    host = admin.found(ruleset=sheets.ruleset.upper())

    def arrival(sender):
        file = sender.get(f"/v1/characters/{hero}/export").content
        reply = host.post(f"/v1/campaigns/{host.campaign_id}/characters/import", content=file)
        id = reply.raise_for_status().json()["id"]
        entries = listed(host, entity_id=id)
        assert {entry["player"] for entry in entries} == {None}
        return id, {entry["plugin"]: (entry["data"], entry["visibility"]) for entry in entries}

    id, entries = arrival(guide)
    assert entries == {"vtt": ({"guide": hero}, "guide"), "diary": ({"player": 2}, "seat")}
    assert found(host, "7") == id
    assert arrival(player)[1] == {"vtt": ({"player": 1}, "seat"), "diary": ({"player": 2}, "seat")}
    undo(host)
    assert {entry["entity_id"] for entry in listed(host)} == {id}


@pytest.mark.parametrize("text", ["[1]", "{", '{"a":NaN}', '{"a":' * 30 + "1" + "}" * 30])
def test_an_export_with_bad_data_is_refused(admin, guide, text):
    keep(guide, guide.campaign_id)
    export = json.loads(export_of(guide))
    [entry] = (each for each in export["entities"] if each["kind"] == "plugin data")
    entry["data"]["data"] = text
    reply = admin.post("/v1/campaigns/import", json=export)
    assert (reply.status_code, "data" in reply.json()["detail"]) == (422, True)
