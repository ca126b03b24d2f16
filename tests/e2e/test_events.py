"""Events over real connections."""

import json
from contextlib import ExitStack, contextmanager

import pytest

from harness.processes import Server
from tests.support.events import events
from tests.support.sockets import socket_to

NOTES = 'subscription ($after: String) { events(after: $after, types: ["note"]) { id text } }'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("events")) as server:
        yield server


@pytest.fixture
def guide(server):
    return server.admin.found()


@contextmanager
def stream(client, method, path, last_id=None, **options):
    """Each message's fields."""

    def messages(lines):
        fields = {}
        for line in lines:
            if line:
                fields |= [line.split(": ", 1)]
            elif fields:
                yield fields
                fields = {}

    headers = {"Authorization": f"Bearer {client.token}", "Accept": "text/event-stream"}
    headers |= {"Last-Event-ID": last_id} if last_id else {}
    with client.http.stream(method, path, headers=headers, **options) as reply:
        assert reply.status_code == 200
        yield messages(reply.iter_lines())


def write(guide, *names):
    for name in names:
        guide.command("createNote", name="Secret")
        guide.command("createNote", name=name, hidden=False)


def test_a_stream_that_is_cut_even_before_its_first_event_resumes_exactly(guide):
    write(guide, "Before")
    viewer = guide.invite("SPECTATOR")
    route = viewer, "GET", f"/v1/campaigns/{guide.campaign_id}/events?after=now&type=note"
    with stream(*route) as messages:
        start = next(messages)["id"]
    write(guide, "One", "Two")
    with stream(*route, start) as messages:
        heard = [next(messages), next(messages)][1:]
    with stream(*route, heard[0]["id"]) as messages:
        write(guide, "Three")
        heard += [next(messages) for _ in range(3)][1:]
        guide.command("revokeToken", id=viewer.read("me")["id"])
        write(guide, "Too late")
        assert list(messages) == []
    expected = events(guide, view="spectator", type="note")[1:-1]
    assert [json.loads(each["data"]) for each in heard] == expected
    assert [each["id"] for each in heard] == [each["id"] for each in expected]


def test_a_graphql_subscriber_resumes_over_either_transport(server, guide):
    viewer = guide.invite("PLAYER")
    write(guide, "One")
    with socket_to(server, viewer.token) as line:
        line.subscribe(NOTES, after="0")
        heard = [line.event()]
        write(guide, "Two")
        heard.append(line.event())
    write(guide, "Three")
    with stream(viewer, "POST", "/graphql", heard[-1]["id"], json={"query": NOTES}) as messages:
        message = next(messages)
    heard.append(json.loads(message["data"])["data"]["events"])
    assert message["id"] == heard[-1]["id"]
    assert heard == [{"id": e["id"], "text": e["text"]} for e in events(viewer, type="note")]


def test_only_the_seat_whose_turn_it_is_hears_so(server, guide):
    first, second = guide.invite("PLAYER"), guide.invite("PLAYER")
    hero, start = guide.add_character(player=first.read("me")["player"]), guide.campaign("revision")
    query = f'subscription {{ events(after: "{start["revision"]}") {{ type }} }}'
    with socket_to(server, first.token) as one, socket_to(server, second.token) as other:
        for line in (one, other):
            line.subscribe(query)
        guide.command("declareExchange", character=hero)
        write(guide, "End")
        assert [one.event()["type"] for _ in range(3)] == [
            "exchange.declared",
            "waiting.added",
            "note.created",
        ]
        assert [other.event()["type"] for _ in range(2)] == ["exchange.declared", "note.created"]


def test_in_a_crowd_each_seat_gets_its_own_view_and_a_revoked_token_nothing(server, guide):
    seats = [guide.invite("PLAYER", f"Seat {n}") for n in range(12)]
    hero = guide.add_character()
    owner, revoked = seats[5].read("me")["player"], seats[0].read("me")["id"]
    guide.command("setPluginData", plugin="vtt", entity_id=hero, player=owner, data={"mine": 1})
    linked = 'concerns { entity { ... on Character { pluginData(plugin: "vtt") { data } } } }'
    query = f"subscription ($after: String) {{ events(after: $after) {{ text {linked} }} }}"
    start = guide.command("adjustWealth", character=hero, by=1)["revision"] - 1
    with ExitStack() as stack:
        lines = [stack.enter_context(socket_to(server, seat.token)) for seat in seats]
        for line in lines:
            line.subscribe(query, after=str(start))
            line.event()
        guide.command("revokeToken", id=revoked)
        guide.command("adjustWealth", character=hero, by=1)
        assert "UNAUTHENTICATED" in str(lines[0].receive())
        assert ["mine" in str(line.event()) for line in lines[1:]] == [n == 5 for n in range(1, 12)]
