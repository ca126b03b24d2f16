"""Who reads and writes a plugin's data, how it is found, and what becomes of it."""

import pytest

from awen_core.campaign.plugin_data import PluginData
from awen_core.games import ENTITIES
from tests.support.graphs import imported, rich_export
from tests.support.phone import Phone
from tests.support.plugins import found, in_either_game, keep, kept, listed, seat_of, undo
from tests.support.queries import counting_queries

SYNC = "changes(since: 0) { changes { kind entity { ... on Node { id } } } }"


@pytest.mark.parametrize("ruleset", ["awen", "edge"])
def test_every_kind_of_entity_holds_data_and_is_found_by_its_key(admin, ruleset):
    guide = imported(admin, rich_export(ruleset))
    if ruleset == "edge":
        guide.do("edgeUpdateSettings", rallyWillpower=3)
    changes = guide.campaign(SYNC)["changes"]["changes"]
    ids = {c["kind"]: c["entity"]["id"] for c in changes if ENTITIES[c["kind"]].holds_plugin_data}
    assert len(ids) >= {"awen": 14, "edge": 10}[ruleset]
    select = "PluginData { entityKind entityId entity { ... on Node { id } } }"
    for kind, id in ids.items():
        keep(guide, id, key=kind)
        made = guide.do("setPluginData", select, plugin="vtt", entityId=id, data={"a": id})
        assert made == {"entityKind": kind, "entityId": id, "entity": {"id": id}}
        assert (kept(guide, id), found(guide, kind)) == ([{"a": id}], id)


def test_the_scene_holds_data_before_it_is_set_and_after_that_is_undone(guide, spectator, admin):
    scene = guide.campaign("scene { id }")["scene"]["id"]
    keep(guide, "scene", {"grid": 5}, visibility="everyone")
    guide.do("setScene", name="The ford", present=[])
    undo(guide)
    assert kept(spectator, scene) == [{"grid": 5}]
    assert keep(guide, scene, {"grid": 6})["entity_id"] == "scene"
    for id in ("edge settings", f"{admin.found().campaign_id}:scene", listed(guide)[0]["id"], ""):
        assert guide.refused("setPluginData", plugin="vtt", entityId=id)["code"] == "NOT_FOUND"


@in_either_game
def test_each_visibility_has_its_readers(guide, player, rival, spectator, sheets):
    hero = sheets.add(player)

    def readers(plugin):
        return [bool(kept(each, hero, plugin)) for each in (guide, player, rival, spectator)]

    keep(guide, hero, {"n": 1})
    assert readers("vtt") == [True, False, False, False]
    keep(guide, hero, visibility="seat")
    assert readers("vtt") == [True, True, False, False]
    guide.do(sheets.assign, id=hero, player=seat_of(rival))
    assert readers("vtt") == [True, False, True, False]
    keep(guide, hero, visibility="everyone")
    assert readers("vtt") == [True] * 4
    keep(player, hero, {"n": 2}, plugin="diary")
    assert readers("diary") == [True, True, False, False]


def test_each_writer_has_an_entry_and_reads_their_own_first(guide, player, rival, spectator):
    hero = player.add_character()
    keep(player, hero, {"by": "player"}, visibility="everyone")
    keep(guide, hero, {"by": "guide"}, visibility="everyone")
    keep(rival, hero, {"by": "rival"})

    def writers(client):
        return [data["by"] for data in kept(client, hero)]

    assert writers(guide) == ["guide", "player", "rival"]
    assert writers(rival) == ["rival", "guide", "player"]
    assert writers(spectator) == ["guide", "player"]
    player.do("deletePluginData", plugin="vtt", entityId=hero)
    assert player.refused("deletePluginData", plugin="vtt", entityId=hero)["code"] == "NOT_FOUND"
    keep(guide, hero, {"by": "the Guide, for the rival"}, player=seat_of(rival))
    assert writers(rival) == ["the Guide, for the rival", "guide"]


def test_what_a_player_and_a_spectator_may_not_write(guide, player, rival, spectator):
    theirs, spy = rival.add_character(), guide.add_character("Spy", hidden=True)
    keep(rival, theirs, {"n": 1}, visibility="everyone")
    before = guide.campaign("revision")

    def code(client, mutation="setPluginData", entity=theirs, **fields):
        return client.refused(mutation, plugin="vtt", entityId=entity, **fields)["code"]

    assert code(player, visibility="EVERYONE") == code(player, visibility="GUIDE") == "FORBIDDEN"
    assert code(player, player=seat_of(rival)) == code(spectator) == "FORBIDDEN"
    assert code(player, "deletePluginData", player=seat_of(rival)) == "FORBIDDEN"
    assert code(guide, player=seat_of(rival), visibility="GUIDE") == "FORBIDDEN"
    assert code(player, entity=spy) == code(guide, player="nobody") == "NOT_FOUND"
    assert guide.campaign("revision") == before


def test_what_is_left_out_stays_and_null_clears_the_key(guide):
    hero = guide.add_character()
    first = keep(guide, hero, {"a": 1}, key=" Actor.1 ", visibility="everyone", plugin=" VTT ")
    assert keep(guide, hero) == first
    assert (found(guide, "Actor.1", "Vtt"), found(guide, "actor.1")) == (hero, None)
    keep(guide, hero, key="Actor.2")
    assert (found(guide, "Actor.1"), found(guide, "Actor.2")) == (None, hero)
    assert [entry["entity_id"] for entry in listed(guide, plugin="vtt", key="Actor.2")] == [hero]
    last = keep(guide, hero, {}, key=None)
    assert last == first | {"data": {}, "key": None, "revision": last["revision"]}
    assert found(guide, "Actor.2") is None


def test_a_players_key_leads_only_their_own_plugin(guide, player, rival):
    hero, wolf = player.add_character(), guide.add_character("Wolf")
    keep(player, hero, key="7", visibility="everyone")
    assert [found(each, "7") for each in (player, guide, rival)] == [hero, None, None]
    keep(guide, wolf, key="7", visibility="everyone")
    assert [found(each, "7") for each in (player, guide, rival)] == [hero, wolf, wolf]
    assert len(listed(rival, plugin="vtt", key="7")) == 2


def test_writing_leaves_the_sheet_alone_and_guards_only_its_own_entry(guide, player):
    hero = player.add_character()
    sheet = player.read(f"characters/{hero}")
    read = keep(player, hero, {"n": 1})["revision"]
    keep(guide, hero, {"n": 2})
    write = {"plugin": "vtt", "entityId": hero, "expected": read}
    player.do("setPluginData", data={"n": 3}, **write)
    assert player.refused("setPluginData", data={"n": 4}, **write)["code"] == "CONFLICT"
    assert player.read(f"characters/{hero}") == sheet
    guide.do("deleteCharacter", id=hero, expected=sheet["revision"])


@in_either_game
def test_data_is_deleted_with_its_entity_and_comes_back_with_it(guide, player, sheets):
    hero, phone = sheets.add(player), Phone(player)
    keep(guide, hero, {"n": 1}, key="7")
    keep(player, hero, {"n": 2})
    held = phone.sync().keys()
    guide.do(sheets.delete, id=hero)
    assert (listed(guide), found(guide, "7")) == ([], None)
    assert PluginData.kind not in [kind for kind, _ in phone.sync()]
    keep(guide, guide.campaign_id, {"heard": "a deletion"})
    assert undo(guide) == sheets.delete
    assert (kept(guide, hero), found(guide, "7")) == ([{"n": 1}, {"n": 2}], hero)
    assert phone.sync().keys() == held
    assert undo(guide).endswith("reateCharacter")
    assert [entry["data"] for entry in listed(guide)] == [{"heard": "a deletion"}]


def test_a_removed_seats_entries_are_left_to_the_guide(guide, player):
    hero, seat = player.add_character(), seat_of(player)
    keep(player, hero, {"n": 1})
    keep(player, seat, {"theme": "dark"}, visibility="everyone")
    guide.do("removePlayer", id=seat)
    assert [entry["data"] for entry in listed(guide)] == [{"n": 1}]
    guide.do("deletePluginData", plugin="vtt", entityId=hero, player=seat)
    assert listed(guide) == []


@in_either_game
def test_sync_follows_a_character_and_their_rolls_out_of_sight_and_back(
    guide, player, rival, sheets
):
    hero = sheets.add(player)
    things = [hero, sheets.roll(player, hero)]
    if sheets.ruleset == "edge":  # This harm is on no sheet, and is seen only through its roll.
        guide.command("edgeTakeBonus", roll=things[1], harm="ego", words="A foe")
        things += [guide.read(f"edge-rolls/{things[1]}")["bonus_taken"]["harm"]]
    else:
        terms = {"name": "Wall", "target": 9, "threat": 1}
        things += [guide.command("startProject", character=hero, **terms)["id"]]
    for id in things:
        keep(guide, id, {"on": id}, visibility="everyone")
        keep(rival, id, {"mine": id})
    keep(guide, hero, {"for": "their seat"}, plugin="whispers", visibility="seat")
    phones = Phone(player), Phone(rival)

    def held():
        copies = [phone.sync() for phone in phones]
        assert copies == [Phone(phone.client).sync() for phone in phones]
        return [sum(kind == PluginData.kind for kind, _ in copy) for copy in copies]

    assert held() == [4, 6]
    guide.do(sheets.hide, id=hero, hidden=True)
    assert held() == [4, 0]
    guide.do(sheets.assign, id=hero, player=seat_of(rival))
    assert held() == [0, 7]
    undo(guide)
    undo(guide)
    assert held() == [4, 6]
    guide.do(sheets.assign, id=hero, player=seat_of(rival))
    assert held() == [3, 7]
    guide.do(sheets.delete, id=hero)
    assert held() == {"awen": [1, 2], "edge": [0, 0]}[sheets.ruleset]  # An exchange stays in sight.


def test_history_shows_a_player_only_what_was_and_is_theirs_to_see(guide, player):
    hero = player.add_character()
    keep(guide, hero, {"is": "doomed"})
    keep(guide, hero, {"is": "fine"}, visibility="everyone")

    def shown():
        entries = player.read(f"campaigns/{guide.campaign_id}/history")["nodes"]
        touched = (t for entry in entries for t in entry["touched"] if t["kind"] == PluginData.kind)
        return [(each["before"], each["after"]["data"]) for each in touched]

    assert shown() == [(None, {"is": "fine"})]
    guide.do("updateCharacter", id=hero, hidden=True)
    guide.do("assignCharacter", id=hero)
    assert shown() == []


@in_either_game
@pytest.mark.parametrize("role", ["GUIDE", "SPECTATOR"])
def test_more_entities_take_no_more_queries(guide, sheets, role):
    data = 'pluginData(plugin: "vtt") { data seat { id } entity { ... on Node { id } } }'
    lists = {"awen": ("characters", "exchanges"), "edge": ("edgeCharacters", "edgeRolls")}
    sheet, roll = lists[sheets.ruleset]
    fields = f"{sheet} {{ {data} }} {roll} {{ nodes {{ {data} }} }}"
    fields += " pluginDataPage { nodes { entity { __typename } } }"
    client = guide.invite(role)

    def count(more):
        for number in range(more):
            hero = sheets.add(guide, f"Hero {more} {number}")
            for id in (hero, sheets.roll(guide, hero)):
                keep(guide, id, {"n": number}, visibility="everyone")
        with counting_queries() as made:
            read = client.campaign(fields)
        assert all(each["pluginData"] for each in (*read[sheet], *read[roll]["nodes"]))
        return len(made)

    assert count(2) == count(8)
