"""Paging, filtering, and events that have come from elsewhere."""

import gc

import pytest

from awen_api.base.callers import Caller
from awen_api.context import RequestContext
from awen_api.features.events.feed import events_after
from awen_api.features.events.filters import EventFilter
from awen_core.campaign.viewers import GUIDE
from awen_core.characters.character import Character
from tests.support.events import events, now, page, told


@pytest.fixture
def world(guide):
    """Its second command makes dozens of events."""
    guide.command("createNote", name="First")
    guide.command("createRandomWorld", seed=1, regions=4, characters=2)
    guide.command("createNote", name="Last")
    return events(guide)


@pytest.mark.parametrize("size", [1, 7])
def test_pages_of_any_size_give_each_event_once_in_either_direction(guide, world, size):
    ids = [event["id"] for event in world]
    assert len(ids) > 20
    assert ids == sorted(set(ids))
    assert events(guide, first=size) == world
    found = page(guide, last=size)
    assert (found["cursor"], found["more"]) == (now(guide), False)
    backwards = found["events"]
    while found["earlier"]:
        found = page(guide, last=size, before=found["earlier"])
        assert events(guide, after=found["cursor"])[:1] == backwards[:1]
        backwards = found["events"] + backwards
    assert backwards == world


def test_a_page_that_runs_out_of_work_goes_on_where_it_stopped(guide, world, monkeypatch):
    monkeypatch.setattr("awen_api.features.events.feed._LOG_BYTES_A_PAGE", 0)
    assert (found := page(guide, type="note", after="0"))["more"]
    assert len(found["events"]) == 1
    assert events(guide, after="0", first=199) == world


def test_a_command_too_large_to_read_at_once_gives_the_same_events(guide, world, monkeypatch):
    monkeypatch.setattr("awen_api.features.revisions.SPAN_BYTES", 3000)
    assert events(guide, first=9) == world


@pytest.mark.parametrize("sent", ["note.created", " Note.* ", "NOTE", "note.created,clock"])
def test_a_type_is_named_as_people_type_it(guide, world, sent):
    assert events(guide, type=sent) == [each for each in world if each["type"] == "note.created"]


def test_graphql_gives_the_same_events_and_the_things_that_they_concern(guide, heidrun):
    guide.command("setScene", present=[heidrun])
    fields = "events { id text concerns { id entity { __typename } } }"
    found = guide.campaign(f'events(about: "{heidrun}", last: 1) {{ {fields} }}')
    (event,), latest = found["events"]["events"], events(guide, about=heidrun)[-1]
    assert (event["id"], event["text"]) == (latest["id"], latest["text"])
    assert event["concerns"] == [
        {"id": f"{guide.campaign_id}:scene", "entity": {"__typename": "Scene"}},
        {"id": heidrun, "entity": {"__typename": "Character"}},
    ]


@pytest.mark.parametrize(
    ("query", "status", "words"),
    [
        ({"type": "exchange.roled"}, 422, "exchange.rolled"),
        ({"types": "exchange.rolled"}, 422, "Did you mean type?"),
        ({"after": "yesterday"}, 422, "is not a cursor"),
        ({"after": "999"}, 409, "only at revision 1"),
        ({"after": "0", "last": 1}, 422, "not both"),
        ({"first": 201}, 422, "200"),
    ],
)
def test_a_bad_request_names_its_cause(guide, query, status, words):
    reply = guide.get(f"/v1/campaigns/{guide.campaign_id}/events", params=query)
    assert (reply.status_code, words in reply.text) == (status, True), reply.text


def test_an_imported_campaign_has_its_past_under_new_ids(admin, guide, heidrun):
    guide.command("rollExchange", character=heidrun, threat=1)
    export = guide.get(f"/v1/campaigns/{guide.campaign_id}/export").content
    copy = admin.using(admin.post("/v1/campaigns/import", content=export).json()["tokens"]["guide"])
    assert sorted(told(copy)) == sorted(told(guide))
    assert not {each["id"] for each in events(copy)} & {each["id"] for each in events(guide)}


def test_an_imported_characters_past_did_not_happen_at_this_table(admin, guide, heidrun):
    guide.command("adjustWealth", character=heidrun, by=5)
    export, other = guide.get(f"/v1/characters/{heidrun}/export").content, admin.found()
    other.post(f"/v1/campaigns/{other.campaign_id}/characters/import", content=export)
    assert told(other, type="character") == [("character.created", "Heidrun enters the story.")]


def test_reading_events_leaves_no_sheet_for_the_garbage_collector(guide, heidrun, service):
    guide.command("adjustWealth", character=heidrun, by=1)
    caller = Caller("id", "", guide.campaign_id, GUIDE)
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        with RequestContext(service, None, caller=caller) as context:
            assert events_after(context, "0", EventFilter(), 50).events
        gc.collect()
        assert [each for each in gc.garbage if type(each) is Character] == []
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
