"""Lists of every kind of thing, with their pages and filters, and sync by kind."""

import re
from pathlib import Path

import pytest

from awen_api.features import listing
from awen_core.games import ENTITIES
from tests.support.routes import operations


def page(client, things, **query):
    return client.read(f"campaigns/{client.campaign_id}/{things}", **query)


def pages(client, things, onward="after", **query):
    found = [page(client, things, **query)]
    while cursor := found[-1]["cursor"]:
        found.append(page(client, things, **query, **{onward: cursor}))
    return [each["nodes"] for each in found]


def field(name, client, things, /, **query):
    return [node[name] for nodes in pages(client, things, **query) for node in nodes]


def letters(found):
    return ["".join(node["name"] for node in nodes) for nodes in found]


def test_pages_go_either_way_and_pass_over_what_is_hidden(guide, player):
    for name in "AbCDEf":
        guide.command("createNote", name=name, hidden=name.islower())
    assert letters(pages(guide, "notes", first=4)) == ["AbCD", "Ef"]
    assert letters(pages(player, "notes", first=2)) == ["AC", "DE"]
    assert letters(pages(player, "notes", "before", last=3)) == ["CDE", "A"]
    assert letters(pages(guide, "notes", hidden=True)) == ["bf"]
    assert letters(pages(player, "notes", hidden=True)) == [""]


def test_a_cursor_outlasts_the_thing_that_it_came_from(guide):
    ids = [guide.command("createNote", name=name)["id"] for name in "ABC"]
    cursor = page(guide, "notes", first=2)["cursor"]
    guide.command("deleteNote", id=ids[1])
    guide.command("createNote", name="D")
    assert letters([page(guide, "notes", after=cursor)["nodes"]]) == ["CD"]


def test_a_page_of_large_things_ends_early(guide):
    for _ in range(15):
        guide.command("createNote", name="N", text="🌊" * 20_000)
    assert list(map(len, pages(guide, "notes", first=200))) == [13, 2]


def test_a_page_ends_once_a_filter_has_passed_over_much(guide, player, monkeypatch):
    monkeypatch.setattr(listing, "_SKIPPED_BYTES", 1000)
    for name in "ABcdeFG":
        guide.command("createNote", name=name, text="." * 600, hidden=name.islower())
    assert letters(pages(player, "notes", name="g")) == ["", "G"]


def test_names_are_matched_whatever_their_case_and_accents(guide):
    for name in ("Bjørn's oath", "Δράκος", "Tides"):
        guide.command("createNote", name=name)
    found = [field("name", guide, "notes", name=part) for part in ("BJORN", "δρακ", "?")]
    assert found == [["Bjørn's oath"], ["Δράκος"], []]


def test_the_samples_lists_are_narrowed_by_what_fits_them(anyone, sample):
    guide, player = (anyone.using(sample.tokens[role]) for role in ("guide", "player"))
    assert field("name", player, "characters", player=player.read("me")["player"]) == ["Heidrun"]
    [meads] = field("id", player, "regions", name="barrow")
    assert field("name", player, "groups", region=meads) == ["The Meads Granary League"]
    assert "Heidrun" in [each["name"] for each in player.read(f"regions/{meads}/characters")]
    [hidden] = field("id", guide, "factions", hidden=True)
    assert field("character", guide, "ties", faction=hidden) == [sample.characters[1]]
    assert field("id", player, "ties", faction=hidden) == []


def test_exchanges_are_found_by_who_is_seen_in_them_and_by_being_open(guide, player, heidrun):
    spy = guide.add_character("Spy", hidden=True)
    done = guide.command("rollExchange", character=spy, target=heidrun, calls=["Jotunn"])["id"]
    first, unseen, second = (
        guide.command("declareExchange", character=who)["id"] for who in (heidrun, spy, heidrun)
    )
    assert field("id", guide, "exchanges", character=spy) == [done, unseen]
    assert field("id", player, "exchanges", character=spy) == []
    assert field("id", player, "exchanges", character=heidrun, open=False) == [done]
    assert field("id", player, "exchanges", open=True, first=1) == [first, second]
    assert field("id", player, "exchanges", onward="before", open=True, last=1) == [second, first]


def test_edges_lists_have_filters_too(edge):
    guide, player, isaude = edge
    settled, pending = (
        guide.command("edgeDealHarm", character=isaude, attribute="ego", amount=2)["id"]
        for _ in range(2)
    )
    guide.command("edgeSettleHarm", harm=settled)
    assert field("id", player, "edge-harms", character=isaude, open=True) == [pending]
    assert player.read(f"edge-harms/{pending}/odds", edge=2)["unharmed"] == 1
    assert player.read(f"edge-harms/{settled}/odds") is None


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("notes?first=2&last=2", "not both"),
        ("notes?first=201", "first must be at most 200."),
        ("notes?after=x", "is not a cursor"),
        ("notes?region=a", "region is not a known field."),
        ("exchanges?open=perhaps", "open must be true or false."),
        ("edge-rolls", "is part of Edge, and this campaign plays Awen"),
        ("changes?kinds=charcter", "Did you mean character?"),
    ],
)
def test_a_bad_list_is_explained(guide, path, words):
    reply = guide.get(f"/v1/campaigns/{guide.campaign_id}/{path}")
    assert reply.status_code == 422
    assert words in reply.json()["detail"]


def test_the_manual_has_every_list_with_its_filters():
    manual = Path("docs/rest.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (?:Both|Awen|Edge) \|(.*)\|(.*)\|$", manual, re.MULTILINE)
    words = re.compile(r"[\w-]+").findall
    shown = {things: set(words(filters)) for row, filters in rows for things in words(row)}
    offered = {
        path.rpartition("/")[2]: names - {"id", "first", "after", "last", "before", "awen-seat"}
        for path, operation in operations("get").items()
        if {"first", "last"} <= (names := {each["name"] for each in operation["parameters"]})
        and not path.endswith("/events")  # They are no list of things, and have their own page.
    }
    assert shown == offered


def test_sync_by_kind_is_the_whole_sync_less_the_other_kinds(anyone, sample):
    guide, player = (anyone.using(sample.tokens[role]) for role in ("guide", "player"))
    heidrun, jif, _ = sample.characters
    guide.command("setScene", present=[heidrun, jif])
    since = guide.command("rollExchange", character=jif, threat=1)["revision"]
    guide.command("updateCharacter", id=jif, hidden=True)
    for start in (0, since):
        whole = page(player, "changes", since=start)
        for kinds in (*([kind] for kind in ENTITIES), ["scene", "exchange"]):
            wanted = [change for change in whole["changes"] if change["kind"] in kinds]
            assert page(player, "changes", since=start, kinds=kinds) == whole | {"changes": wanted}
    assert {change["kind"] for change in whole["changes"]} >= {"character", "scene", "exchange"}
    spelt = page(player, "changes", since=since, kinds="SCENE,rune_duel")["changes"]
    assert [change["data"]["present"] for change in spelt] == [[heidrun]]
