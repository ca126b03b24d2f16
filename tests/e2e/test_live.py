import json

import pytest
from websockets.exceptions import ConnectionClosed

from harness.databases import sqlite_only
from harness.processes import AWEN, Server, own_queue, run, submit
from tests.support.sockets import CHANGES, socket_to


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("live")


@pytest.fixture(scope="module")
def server(folder):
    with Server(folder) as server:
        yield server


@pytest.fixture
def guide(server):
    return server.admin.found()


def names(event):
    return [change["data"]["name"] for change in event["changes"]]


def test_a_subscriber_resumes_with_no_gap_no_repeat_and_no_secret(server, guide):
    token = guide.invite("SPECTATOR").token
    with socket_to(server, token, origin="http://localhost:30000") as line:
        line.subscribe()
        assert line.event()["changes"] == []
        guide.do("createFaction", name="The Hidden Ones", hidden=True)
        guide.do("createFaction", name="First")
        heard = line.event()
    guide.do("createFaction", name="While away")
    with socket_to(server, token) as line:
        line.subscribe(since=heard["revision"])
        caught_up = line.event()
        guide.do("createFaction", name="Last")
        assert [names(e) for e in (heard, caught_up, line.event())] == [
            ["First"],
            ["While away"],
            ["Last"],
        ]


def test_the_same_events_come_over_sse(server, guide):
    headers = {"Authorization": f"Bearer {guide.token}", "Accept": "text/event-stream"}
    with server.http.stream("POST", "/graphql", json={"query": CHANGES}, headers=headers) as stream:
        events = (json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:"))
        next(events)
        guide.do("createFaction", name="Streamed")
        assert names(next(events)["data"]["changes"]) == ["Streamed"]


def test_revoking_a_token_ends_its_subscription_and_shuts_out_its_socket(server, guide):
    token = guide.invite("SPECTATOR").token
    with socket_to(server, token) as line:
        line.subscribe()
        line.event()
        guide.do("revokeToken", id=guide.query("{ tokens { id } }")["tokens"][-1]["id"])
        guide.do("createFaction", name="Too late")
        (error,) = line.receive()["payload"]["errors"]
        assert error["extensions"]["code"] == "UNAUTHENTICATED"
        assert line.receive()["type"] == "complete"
    with pytest.raises(ConnectionClosed, match="4403"), socket_to(server, token):
        pass


def test_a_client_that_stops_reading_falls_behind_and_then_catches_up(server, guide):
    note = guide.do("createNote", "Note { id }", name="0")["id"]
    with socket_to(server, guide.token, max_queue=1, compression=None) as line:
        line.subscribe(
            "subscription { changes { changes { "
            + " ".join(f"a{n}: data" for n in range(40))
            + "} } }"
        )
        line.event()
        for number in range(1, 61):
            guide.do("updateNote", id=note, name=str(number), text="x" * 20_000)
        heard = [line.event()]
        while heard[-1]["changes"][0]["a0"]["name"] != "60":
            heard.append(line.event())
    assert len(heard) < 60


def test_queries_mutations_and_a_job_can_share_the_socket(server, guide):
    with socket_to(server, guide.token) as line:
        line.subscribe('mutation { createNote(input: {name: "Hello"}) { __typename } }')
        assert (line.event(), line.receive()["type"]) == ({"__typename": "Note"}, "complete")
        job = submit(guide, dice=[1, 2], against=[7])
        line.subscribe("subscription ($id: ID!) { job(id: $id) { status } }", id=job)
        while line.event()["status"] != "DONE":
            pass
        assert line.receive()["type"] == "complete"


@pytest.mark.parametrize("query", ["subscription { changes { revision }", "", "subscription { x }"])
def test_a_faulty_subscription_is_told_what_is_wrong(server, guide, query):
    with socket_to(server, guide.token) as line:
        line.subscribe(query)
        try:
            complaint = line.receive()["payload"][0]["message"]
        except ConnectionClosed as closed:
            complaint = closed.rcvd.reason
    assert complaint.startswith(("Syntax Error", "The query has no", "Cannot query field"))


def test_a_subscription_over_plain_http_is_told_which_header_it_needs(guide):
    assert "text/event-stream" in guide.graphql(CHANGES)["errors"][0]["message"]
    odd = guide.post("/graphql", json={"query": "{ __typename }", "operationName": []})
    assert odd.status_code < 500


def test_stopping_the_server_tells_a_stream_and_a_socket_to_reconnect(tmp_path):
    with Server(tmp_path) as server:
        token = server.admin.found().token
        headers = {"Authorization": f"Bearer {token}", "Accept": "text/event-stream"}
        with (
            server.http.stream("POST", "/graphql", json={"query": CHANGES}, headers=headers) as sse,
            socket_to(server, token) as line,
        ):
            line.subscribe()
            line.event()
            server.popen.terminate()
            assert "event: complete" not in sse.read().decode()
            with pytest.raises(ConnectionClosed, match="1012"):
                line.receive()
    assert "Traceback" not in server.output


def test_an_event_reaches_a_subscriber_of_another_process(tmp_path):
    with (
        own_queue("embedded") as url,
        Server(tmp_path, redis_url=url) as one,
        Server(tmp_path, redis_url=url) as other,
    ):
        guide = one.admin.found()
        with socket_to(other, guide.token) as line:
            line.subscribe()
            line.event()
            guide.do("createFaction", name="From afar")
            assert names(line.event()) == ["From afar"]


@sqlite_only
def test_the_command_line_backs_up_exports_and_imports_a_live_folder(
    server, folder, guide, tmp_path
):
    guide.add_character("Ёлка")
    file, restored = tmp_path / "campaign.json", tmp_path / "restored"
    restored.mkdir()
    run(AWEN, "backup", restored / "awen.sqlite", "--data-dir", folder).check_returncode()
    assert (
        "File exists" in run(AWEN, "backup", restored / "awen.sqlite", "--data-dir", folder).stderr
    )
    run(AWEN, "export", guide.campaign_id, "-o", file, "--data-dir", restored).check_returncode()
    assert "no database" in run(AWEN, "backup", file, "--data-dir", tmp_path / "typo").stderr
    imported = json.loads(run(AWEN, "import", file, "--data-dir", folder).stdout)
    copy = guide.using(imported["tokens"]["guide"])
    assert copy.campaign("characters { name }") == {"characters": [{"name": "Ёлка"}]}
