"""What a real server does with requests that are too costly, too large or left unread."""

import json
import socket
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest

from awen_api.base.uvicorn_protocols import MAX_CONNECTIONS, MAX_HEAD_BYTES, MAX_HEADERS
from harness.processes import Server, eventually
from harness.raw_clients import allow_many_sockets, request
from tests.support.sockets import socket_to

TEXT = "x" * 20_000


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("bounds"), "--workers", 0) as server:
        yield server
    assert "Traceback" not in server.output


@pytest.fixture
def guide(server):
    return server.admin.found()


def copies(field, count):
    return " ".join(f"copy{number}: {field}" for number in range(count))


def add_notes(guide, count):
    for number in range(count):
        guide.do("createNote", name=str(number), text=TEXT)


def add_hoarder(guide):
    hoarder = guide.add_character()
    book = {"effect": "PLACE_DIE", "durability": "PERMANENT", "rating": 1, "description": TEXT}
    for number in range(20):
        guide.do("grantGear", character=hoarder, name=f"Book {number}", **book)
    return hoarder


def code_of(reply):
    [error] = reply["errors"]
    return error["extensions"]["code"]


@contextmanager
def connection_to(server):
    with socket.socket() as connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.connect(("127.0.0.1", urlsplit(server.url).port))
        yield connection


def test_a_reply_that_aliases_make_huge_is_refused(guide):
    add_notes(guide, 20)
    assert len(guide.campaign(f"notes {{ {copies('text', 10)} }}")["notes"]) == 20
    assert code_of(guide.graphql(f"{{ campaign {{ notes {{ {copies('text', 99)} }} }} }}")) == (
        "TOO_COSTLY"
    )


def test_a_read_that_looked_cheap_and_is_not_is_still_answered(guide):
    query = (
        f'{{ character(id: "{add_hoarder(guide)}") {{ gear {{ {copies("description", 5)} }} }} }}'
    )
    assert guide.query(query)["character"]["gear"][-1]["copy4"] == TEXT


def test_a_mutation_whose_reply_is_too_costly_says_that_it_was_stored(guide):
    hoarder = add_hoarder(guide)
    rename = f'updateCharacter(input: {{id: "{hoarder}", name: "New"}})'
    sheet = f"... on Character {{ gear {{ {copies('description', 99)} }} }}"
    reply = guide.graphql(f"mutation {{ {rename} {{ {sheet} }} }}")
    assert code_of(reply) == "REPLY_INCOMPLETE"
    assert guide.campaign("characters { name }")["characters"] == [{"name": "New"}]


def test_a_subscription_ends_at_an_event_that_is_too_costly(server, guide):
    hoarder = add_hoarder(guide)
    with socket_to(server, guide.token) as line:
        line.subscribe(f"subscription {{ changes {{ changes {{ {copies('data', 99)} }} }} }}")
        line.event()
        guide.do("updateCharacter", id=hoarder, name="New")
        assert code_of(line.receive()["payload"]) == "TOO_COSTLY"
        assert line.receive()["type"] == "complete"


def test_unread_replies_use_up_only_their_own_caller_s_share(server, guide):
    add_notes(guide, 20)
    reader = guide.invite("GUIDE")
    body = json.dumps({"query": f"{{ campaign {{ notes {{ {copies('text', 30)} }} }} }}"})
    request = (
        f"POST /graphql HTTP/1.1\r\nHost: awen\r\nAuthorization: Bearer {reader.token}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    )
    with ExitStack() as stack:
        statuses = []
        for _ in range(3):
            connection = stack.enter_context(connection_to(server))
            connection.sendall(request.encode())
            statuses.append(connection.recv(12)[-3:])
        assert statuses == [b"200", b"200", b"429"]  # Two replies of 12 MB are past the 16 MB.
        refused = reader.get("/v1/catalog")
        assert refused.headers["Retry-After"] == "1"
        assert "unread replies" in refused.json()["detail"]
        assert guide.get("/v1/catalog").status_code == 200
    eventually(lambda: reader.get("/v1/catalog").status_code == 200)


@pytest.mark.parametrize(("excess", "status"), [(0, b"200"), (1, b"400")])
def test_headers_have_a_limit(server, excess, status):
    start = b"GET /healthz HTTP/1.1\r\nHost: awen\r\nPadding: "
    with connection_to(server) as connection:
        connection.sendall(start.ljust(MAX_HEAD_BYTES + excess - 4, b"x") + b"\r\n\r\n")
        assert connection.recv(12)[-3:] == status


@pytest.mark.parametrize(("excess", "status"), [(0, b"200"), (1, b"400")])
def test_the_number_of_headers_has_a_limit(server, excess, status):
    headers = b"a: b\r\n" * (MAX_HEADERS - 1 + excess)
    with connection_to(server) as connection:
        connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: awen\r\n%s\r\n" % headers)
        assert connection.recv(12)[-3:] == status


def test_unfinished_requests_make_way_for_someone_elses_large_one(server, guide):
    with ExitStack() as stack:
        stalled = [stack.enter_context(connection_to(server)) for _ in range(400)]
        for connection in stalled:
            connection.sendall(b"GET /healthz HTTP/1.1\r\nPadding: " + b"x" * 100_000)
        assert stalled[0].recv(1) == b""
        assert guide.do("createNote", "Note { text }", name="Long", text=TEXT) == {"text": TEXT}


def test_one_connection_too_many_closes_the_one_that_has_been_idle_longest(tmp_path):
    def answers(connection):
        connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: awen\r\n\r\n")
        return connection.recv(1000).startswith(b"HTTP/1.1 200")

    allow_many_sockets()
    with Server(tmp_path, "--workers", 0) as server, ExitStack() as stack:
        first, second, *others = (
            stack.enter_context(connection_to(server)) for _ in range(MAX_CONNECTIONS)
        )
        assert (answers(others[-1]), answers(first)) == (True, True)
        assert answers(stack.enter_context(connection_to(server)))
        assert (second.recv(1), answers(others[0])) == (b"", True)


def test_a_campaign_has_a_limited_number_of_subscriptions(server, guide):
    def subscribe(line, id):
        payload = {"query": "subscription { changes { revision } }"}
        line.send(type="subscribe", id=str(id), payload=payload)
        return line.receive()

    with ExitStack() as stack:
        for number in range(5250):
            if number % 100 == 0:
                line = stack.enter_context(socket_to(server, guide.invite("SPECTATOR").token))
            assert subscribe(line, number)["type"] == "next"
        [error] = subscribe(line, "one more")["payload"]
        assert (error["extensions"]["code"], "subscriptions" in error["message"]) == (
            "RATE_LIMITED",
            True,
        )
        with socket_to(server, server.admin.found().token) as stranger:
            assert subscribe(stranger, 1)["type"] == "next"


def test_a_websocket_past_the_rate_limit_is_told_so_and_not_shut_out(tmp_path):
    with Server(tmp_path, "--workers", 0, rate_limit="3/hour") as server:
        guide = server.admin.found()
        assert [guide.get("/v1/me").status_code for _ in range(4)][-1] == 429
        with socket_to(server, guide.token) as line:
            line.subscribe()
            assert line.receive()["payload"][0]["extensions"]["code"] == "RATE_LIMITED"


def test_a_query_that_repeats_a_field_without_end_is_told_why_it_is_refused(guide):
    assert guide.query(f"{{ me {{ {'role ' * 300} }} }}") == {"me": {"role": "GUIDE"}}
    assert "repeats" in guide.graphql(f"{{ me {{ {'role ' * 9000} }} }}")["errors"][0]["message"]


def test_half_of_a_character_over_a_websocket_is_named_and_spares_the_socket(server, guide):
    with socket_to(server, guide.token) as line:
        line.subscribe("query ($id: ID!) { character(id: $id) { id } }", id="\ud83d")
        assert "half of a character" in line.receive()["payload"][0]["message"]
        line.subscribe()
        assert line.event()["changes"] == []


def test_a_mutation_cannot_be_sent_by_get_as_an_event_stream(guide):
    query = {"query": 'mutation { createNote(input: {name: "Sly"}) { __typename } }'}
    assert (
        "POST" in guide.get("/graphql", params=query, headers={"Accept": "text/event-stream"}).text
    )
    assert guide.campaign("notes { id }") == {"notes": []}


def test_a_client_may_hang_up_while_its_pipelined_requests_are_being_answered(server, guide):
    add_notes(guide, 40)
    notes = request(guide.token, f"/v1/campaigns/{guide.campaign_id}/notes")
    for _ in range(5):
        with connection_to(server) as connection:
            connection.sendall(notes * 30)
            assert connection.recv(12) == b"HTTP/1.1 200"
        assert guide.campaign("name")
    assert "Traceback" not in server.output
