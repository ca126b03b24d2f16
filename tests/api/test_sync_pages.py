"""Pages of sync and history are bounded, and sync sends little more than has changed."""

import asyncio
import json
from collections import Counter
from contextlib import aclosing
from random import Random

import pytest

from awen_api.context import RequestContext
from awen_api.features import revisions
from awen_api.features.sample import add_sample
from awen_api.features.sync import changes
from awen_api.graph.operations import Request
from awen_api.graph.schema import schema
from tests.support.edge import STARTING
from tests.support.jobs import work_off
from tests.support.phone import Phone

MB = 1024**2


def roll(guide, character, **more):
    fields = {"character": character, "calls": [], "threat": 1} | more
    return guide.do("rollExchange", "Exchange { id }", **fields)["id"]


def kinds(phone):
    return Counter(change["kind"] for change in phone.heard)


def synced(client):
    phone = Phone(client)
    phone.sync()
    return phone


def imported_without_history(admin, guide, *more):
    """A copy of a campaign, with more entities."""
    export = guide.get(f"/v1/campaigns/{guide.campaign_id}/export").json()
    export |= {"entities": [*export["entities"], *more], "history": []}
    imported = admin.post("/v1/campaigns/import", content=json.dumps(export))
    return admin.using(imported.raise_for_status().json()["tokens"]["guide"])


def note(number, **fields):
    return {"kind": "note", "data": {"id": f"{number:020x}", "name": f"Note {number}"} | fields}


@pytest.fixture
def tiny_pages(monkeypatch):
    """Nearly every revision is split."""
    monkeypatch.setattr(changes, "SPLIT_BYTES", 3000)
    monkeypatch.setattr(changes, "PAGE_BYTES", 2000)
    monkeypatch.setattr(changes, "READ_BYTES", 20_000)


def test_large_things_come_in_pages_of_whole_revisions(guide):
    for number in range(70):
        guide.do("createNote", name=f"Note {number}", text="x" * 20_000)
    phone = synced(guide)
    assert [(page["cursor"], page["bytes"] < 1.1 * MB) for page in phone.pages] == [
        (None, True)
    ] * 2
    assert kinds(phone)["note"] == 70

    fields = "{ cursor nodes { revision touched { after } } }"
    late = guide.campaign(f"history(last: 200) {fields}")["history"]
    early = guide.campaign(f'history(last: 200, before: "{late["cursor"]}") {fields}')["history"]
    assert len(json.dumps(late)) < 1.1 * MB
    assert [entry["revision"] for entry in early["nodes"] + late["nodes"]] == [*range(1, 72)]


def test_a_first_sync_sends_each_thing_once_however_often_it_changed(guide, monkeypatch):
    monkeypatch.setattr(revisions, "SPAN_BYTES", 30_000)
    heidrun = guide.add_character()
    for _ in range(20):
        guide.do("adjustWealth", character=heidrun, by=1)
    phone = synced(guide)
    assert (len(phone.pages) > 3, kinds(phone)["character"]) == (True, 1)


def test_a_history_entry_lists_only_so_much(admin, guide):
    copy = imported_without_history(admin, guide, *map(note, range(1, 300)))
    copy.do("createNote", name="Last")
    nodes = copy.campaign("history { nodes { moreTouched touched { entityId } } }")["history"][
        "nodes"
    ]
    listed = [(len(entry["touched"]), entry["moreTouched"]) for entry in nodes]
    assert (max(listed), listed[-1]) == ((200, True), (1, False))


def test_a_revision_that_is_too_large_is_split_by_a_cursor(guide, player, tiny_pages):
    spy = guide.add_character(hidden=True)
    rolls = {roll(guide, spy) for _ in range(12)}
    phone = synced(player)
    since = phone.revision
    guide.do("updateCharacter", id=spy, hidden=False)
    assert phone.sync() == Phone(player).sync()
    *parts, last = phone.pages
    assert {(page["revision"], page["more"], bool(page["cursor"])) for page in parts} == {
        (since, True, True)
    }
    assert (last["revision"], last["more"], last["cursor"]) == (since + 1, False, None)
    assert sorted(change["id"] for change in phone.heard) == sorted({spy} | rolls)

    def status(**params):
        return player.get(phone.path, params=params).status_code

    cursor = parts[0]["cursor"]
    assert [status(since=since, after=bad) for bad in ("", "é", cursor[4:])] == [422] * 3
    assert status(since=since - 1, after=cursor) == 409


def test_a_subscriber_is_led_through_a_revision_that_is_split(guide, player, tiny_pages):
    spy = guide.add_character(hidden=True)
    rolls = {roll(guide, spy) for _ in range(12)}
    since = guide.campaign("revision")["revision"]
    guide.do("updateCharacter", id=spy, hidden=False)
    bearer = {"Authorization": f"Bearer {player.token}"}
    with player.http.websocket_connect("/graphql", ["graphql-transport-ws"]) as socket:
        socket.send_json({"type": "connection_init", "payload": bearer})
        socket.receive_json()
        query = f"subscription {{ changes(since: {since}) {{ revision changes {{ id }} }} }}"
        socket.send_json({"type": "subscribe", "id": "1", "payload": {"query": query}})
        pages = []
        while not pages or pages[-1]["revision"] == since:
            pages.append(socket.receive_json()["payload"]["data"]["changes"])
    assert len(pages) > 2
    assert sorted(c["id"] for page in pages for c in page["changes"]) == sorted({spy} | rolls)


def test_an_events_id_resumes_within_a_revision_that_is_split(service, guide, player, tiny_pages):
    spy = guide.add_character(hidden=True)
    rolls = {roll(guide, spy) for _ in range(12)}
    since = guide.campaign("revision")["revision"]
    guide.do("updateCharacter", id=spy, hidden=False)
    query = f"subscription {{ changes(since: {since}) {{ changes {{ id }} }} }}"

    async def one_event(last_id):
        context = RequestContext(service, f"Bearer {player.token}")
        async with aclosing(schema.replies(context, Request(query, None, {}, last_id))) as replies:
            return await anext(replies)

    events = [asyncio.run(one_event(None))]
    while events[-1].event_id != str(since + 1):
        events.append(asyncio.run(one_event(events[-1].event_id)))
    assert len(events) > 2
    heard = [change["id"] for event in events for change in event.data["changes"]["changes"]]
    assert sorted(heard) == sorted({spy} | rolls)


def test_a_long_run_of_hidden_things_is_passed_a_page_at_a_time(admin, guide, tiny_pages):
    notes = (note(number, text="x" * 5000, hidden=number < 20) for number in range(1, 21))
    phone = synced(imported_without_history(admin, guide, *notes).invite("SPECTATOR"))
    assert (len(phone.pages) > 3, kinds(phone)) == (True, {"campaign": 1, "note": 1})


def test_a_rename_sends_only_what_shows_the_new_name(guide, player):
    spy, watch = guide.add_character(hidden=True), guide.add_character("Watch", hidden=True)
    while_hidden = roll(guide, spy)
    guide.do("updateCharacter", id=spy, hidden=False)
    guide.do("createTie", character=spy, group={"name": "Reeds"})
    guide.do("setScene", present=[spy])
    roll(guide, spy, takesTurn=False)
    roll(guide, spy, takesTurn=False, threat=None, target=watch, calls=["Jotunn"])
    still_open = guide.do("declareExchange", "Exchange { id }", character=spy)["id"]
    phones = synced(guide), synced(player)
    guide.do("updateCharacter", id=spy, name="Corvin")
    for phone, expected in zip(phones, ({still_open}, {still_open, while_hidden}), strict=True):
        assert phone.sync() == Phone(phone.client).sync()
        assert {change["id"] for change in phone.heard} == {spy} | expected


def test_edges_rolls_follow_a_character_out_of_sight_but_not_through_a_rename(admin):
    guide = admin.found(ruleset="EDGE")
    id = guide.do("edgeCreateCharacter", "EdgeCharacter { id }", name="Maud", **STARTING)["id"]
    risk = guide.do("edgeTakeRisk", "EdgeRoll { id }", character=id, position="DARING", entered=12)
    guide.do("edgeTakeBonus", roll=risk["id"], harm="EGO", amount=4)
    phone = synced(guide.invite("SPECTATOR"))
    for change, sent in (({"name": "Isaude"}, 1), ({"hidden": True}, 3), ({"hidden": False}, 3)):
        guide.do(
            "edgeUpdateCharacter" if "name" in change else "edgeCorrectCharacter", id=id, **change
        )
        assert phone.sync() == Phone(phone.client).sync()
        assert len(phone.heard) == sent


def test_a_thing_that_is_hidden_and_then_deleted_is_dropped(guide, player):
    spy = guide.add_character()
    tie = guide.do("createTie", "Tie { id }", character=spy, group={"name": "Reeds"})["id"]
    phone = synced(player)
    guide.do("updateCharacter", id=spy, hidden=True)
    guide.do("deleteTie", id=tie)
    assert phone.sync() == Phone(player).sync()


def test_ids_that_were_written_by_hand_are_followed_too(admin, guide):
    factions = (
        {"kind": "faction", "data": {"id": id, "name": id, "opposed_by": [other]}}
        for id, other in (("eels", "watch"), ("watch", "eels"))
    )
    copy = imported_without_history(admin, guide, *factions)
    phone = synced(copy.invite("SPECTATOR"))
    copy.do("updateFaction", id="eels", hidden=True)
    assert phone.sync()["faction", "watch"]["opposed_by"] == []


@pytest.mark.parametrize("seed", range(2))
def test_copies_stay_true_through_random_play(anyone, service, tiny_pages, seed):
    sample, random = add_sample(service), Random(seed)
    guide = anyone.using(sample.tokens["guide"])
    job = guide.do("submitPowerPlay", "Job { id }", seed=seed)["id"]
    work_off(service.database)
    play = guide.do("keepPowerPlayDraft", "PowerPlay { id }", job=job)["id"]
    guide.do("adoptPowerPlay", id=play)
    for faction in guide.campaign("factions { id }")["factions"]:
        guide.do("updateFaction", id=faction["id"], hidden=False)
    guide.do("revealPowerPlay", id=play, parts=[{"section": "LOCATION"}, {"section": "DEED"}])
    world = guide.campaign("factions { id } regions { id } ties { id }")
    factions, regions, ties = ([each["id"] for each in listed] for listed in world.values())
    foe = guide.do("createOpponent", "Character { id }", name="Troll", threat=2)["id"]
    people, pick = [*sample.characters, foe], random.choice

    def move(number):
        edit = pick([{"hidden": True}, {"hidden": False}, {"name": f"Name {number}"}])
        who, declared = pick(people), guide.campaign("openExchanges { id }")["openExchanges"]
        against = {"character": who, "target": pick(people), "takesTurn": False}
        return pick(
            [
                *[("updateCharacter", {"id": who} | edit)] * 4,
                *[("updateFaction", {"id": pick(factions)} | edit)] * 2,
                ("updateFaction", {"id": pick(factions), "opposedBy": [pick(factions)]}),
                ("updateSite", {"region": pick(regions), "marker": "TRIANGLE"} | edit),
                ("updateRegion", {"id": pick(regions), "name": f"Land {number}"}),
                ("updateCharacter", {"id": foe, "threatHidden": pick([True, False])}),
                ("updateCharacter", {"id": foe, "threat": pick([1, 2, 3])}),
                ("rollExchange", against | {"calls": []}),
                ("declareExchange", against),
                ("cancelExchange", {"exchange": declared[0]["id"] if declared else who}),
                ("setScene", {"present": random.sample(people, 2)}),
                pick([("deleteTie", {"id": pick(ties)}), ("deleteCharacter", {"id": who})]),
                ("undo", guide.campaign("revision")),
            ]
        )

    phones = [synced(anyone.using(token)) for token in sample.tokens.values()]
    for number in range(40):
        mutation, fields = move(number)
        guide.attempt(mutation, **fields)
        if random.random() < 0.2:
            phone = pick(phones)
            assert phone.sync() == Phone(phone.client).sync()
