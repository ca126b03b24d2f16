"""The Guide and each seat have room of their own, however full the others' is."""

import json

from awen_api.storage.entity_cache import EntityCache
from awen_core.campaign import notes, plugin_commands
from awen_core.campaign.notes import Note
from awen_core.campaign.plugin_data import PluginData
from tests.support.graphs import imported
from tests.support.plugins import found, keep, kept, listed, seat_of

ENTRIES, NOTES = plugin_commands.ALLOWANCE, notes.ALLOWANCE


def id_of(number):
    return f"{number + 1:020x}"


def filled(admin, guide, things):
    """Gives the Guide, and a player at each seat, of a copy that has these things too."""
    export = guide.get(f"/v1/campaigns/{guide.campaign_id}/export").json()
    for number, (kind, data) in enumerate(things):
        export["entities"] += [
            {"kind": kind, "data": {"id": id_of(number), "ordinal": number + 1} | data}
        ]
    guide = imported(admin, json.dumps(export))
    seats = guide.campaign("players { id }")["players"]
    return guide, *(guide.invite("PLAYER", player=seat["id"]) for seat in seats)


def entries(count, entity, kind="faction", **fields):
    on = {"entity_kind": kind, "entity_id": entity}
    return [("plugin data", {"plugin": f"p{n}"} | on | fields) for n in range(count)]


def code(client, entity, **fields):
    return client.attempt("setPluginData", plugin="new", entityId=entity, **fields).get("code")


def test_a_seat_that_is_full_of_entries_stops_nobody_else(admin, guide, player, rival, monkeypatch):
    watch = guide.command("createFaction", name="The Watch")["id"]
    theirs = entries(ENTRIES.most - 1, watch, player=seat_of(player), visibility="seat")
    guide, player, rival = filled(admin, guide, theirs)
    monkeypatch.setattr(PluginData, "limit", 1)
    id, seat = guide.campaign_id, seat_of(player)
    assert [code(player, id), code(player, seat)] == [None, "TOO_LARGE"]
    assert [code(guide, id), code(guide, seat)] == [None, "TOO_LARGE"]
    assert [code(rival, id), code(rival, seat)] == [None, None]
    assert code(player, id, data={"still": "changed"}) is None
    player.do("deletePluginData", plugin="new", entityId=id)
    assert code(player, seat) is None


def test_a_seats_entries_are_limited_in_length_too(admin, guide, player):
    watch = guide.command("createFaction", name="The Watch")["id"]
    long = {"player": seat_of(player), "visibility": "seat", "data": f'{{"":"{"," * 19_993}"}}'}
    guide, player = filled(admin, guide, entries(ENTRIES.characters // 20_000, watch, **long))
    [watch] = (each["id"] for each in guide.campaign("factions { id }")["factions"])
    refusal = player.refused("setPluginData", plugin="new", entityId=guide.campaign_id)
    assert "2,000,000 characters in all" in refusal["message"]
    keep(player, watch, {}, plugin="p0")
    assert code(player, guide.campaign_id) is None
    guide.do("deleteFaction", id=watch)


def test_entries_on_what_is_hidden_do_not_count_and_cannot_pile_up(admin, guide, player):
    cabal = guide.command("createFaction", name="The Eels", hidden=True)["id"]
    theirs = entries(ENTRIES.most + 2, cabal, player=seat_of(player), visibility="seat")
    guide, player = filled(admin, guide, theirs)
    assert code(player, guide.campaign_id) is None
    assert [entry["plugin"] for entry in listed(guide)[:2]] == ["p2", "p3"]


def test_only_a_writers_own_plugins_count_on_one_entity(guide, player):
    id = guide.campaign_id
    for number in range(plugin_commands.MAX_PLUGINS_ON_AN_ENTITY):
        keep(guide, id, plugin=f"p{number}")
    assert [code(guide, id), code(player, id)] == ["TOO_LARGE", None]


def test_among_thousands_of_entries_only_the_one_that_is_wanted_is_read(admin, guide, monkeypatch):
    things = [("faction", {"name": f"Faction {number}"}) for number in range(2000)]
    for number in range(2000):
        things += entries(2, id_of(number), key=f"actor-{number}")
    [guide], parsed, parse = filled(admin, guide, things), [], EntityCache.parse

    def note_and_parse(cache, campaign, kind, row):
        parsed.append(row[0])
        return parse(cache, campaign, kind, row)

    monkeypatch.setattr(EntityCache, "parse", note_and_parse)
    id = found(guide, "actor-1234", "p1")
    keep(guide, id, {"n": 1}, plugin="p1")
    assert kept(guide, id, "p1") == [{"n": 1}]
    assert guide.read(f"factions/{id}")["name"] == "Faction 1234"
    assert len(set(parsed)) == 3  # The campaign, the entry and the faction.


def test_the_guides_notes_and_each_seats_are_counted_apart(admin, guide, player, rival):
    own = {"name": "Mine", "player": seat_of(player), "by_player": True}
    things = [("note", {"name": "Plot"})] * (Note.limit - 1) + [("note", own)] * (NOTES.most - 1)
    table = filled(admin, guide, things)
    codes = [each.attempt("createNote", name="More").get("code") for each in table for _ in "12"]
    assert codes == [None, "TOO_LARGE", None, "TOO_LARGE", None, None]


def test_a_seats_notes_are_limited_in_length_too(admin, guide, player):
    own = {"name": "N", "text": "," * 19_999, "player": seat_of(player), "by_player": True}
    guide, player = filled(admin, guide, [("note", own)] * (NOTES.characters // 20_000))
    assert "1,000,000 characters in all" in player.refused("createNote", name="N")["message"]
    first, second, *_ = (
        each["id"] for each in guide.campaign('search(name: "n") { id }')["search"]
    )
    assert player.refused("updateNote", id=first, name="No")["code"] == "TOO_LARGE"
    player.do("updateNote", id=second, text="")
    player.do("updateNote", id=first, name="Now")
