"""Jobs through the APIs, with the test standing in for Redis and the workers."""

import csv
import json
import time

import duckdb
import pytest

from awen_api.storage import job_parts
from awen_api.storage.tables import jobs, parts
from awen_core.jobs import odds_table
from awen_queue.messages import PartStatus
from harness.processes import rows_of, submit
from tests.support.jobs import count, due, report, work_off

SMALL = {"dice": [4, 1], "against": [3, 1]}
ROWS = """query ($id: ID!, $first: Int! = 100, $offset: Int! = 0) {
  job(id: $id) { status rows(first: $first, offset: $offset) { total nextOffset nodes { boost } } }
}"""


@pytest.fixture
def tiny_parts(monkeypatch):
    monkeypatch.setattr(odds_table, "_PART_CELLS", 2)


def test_a_result_is_a_conflict_until_the_job_is_done(admin, database):
    job = submit(admin, **SMALL)
    early = admin.get(f"/v1/jobs/{job}/result")
    assert early.status_code == 409
    assert "queued" in early.json()["detail"]
    work_off(database)
    assert rows_of(admin, job)[0]["win_exact"] == "173483/279936"


def test_a_table_downloads_as_a_spreadsheet(admin, database, tiny_parts):
    job = submit(admin, **SMALL)
    work_off(database)
    reply = admin.get(f"/v1/jobs/{job}/result?format=csv")
    assert reply.headers["content-type"].startswith("text/csv")
    lines = list(csv.DictReader(reply.text.splitlines()))
    assert [line["win_exact"] for line in lines] == [r["win_exact"] for r in rows_of(admin, job)]


def test_a_table_downloads_as_parquet(admin, database, tiny_parts, tmp_path):
    job = submit(admin, **SMALL)
    work_off(database)
    reply = admin.get(f"/v1/jobs/{job}/result?format=parquet")
    assert reply.headers["content-type"] == "application/vnd.apache.parquet"
    assert reply.headers["content-disposition"].endswith('.parquet"')
    (file := tmp_path / "odds.parquet").write_bytes(reply.content)
    found = duckdb.read_parquet(str(file)).select("exactly").fetchall()
    assert found == [(row["exactly"],) for row in rows_of(admin, job)]


def test_a_table_of_fights_uses_only_the_sheets_that_its_submitter_can_see(guide, player, database):
    hidden = guide.do("createOpponent", "Character { id }", name="Lurker", threat=3, hidden=True)
    fight = {"party": [{"dice": 2}], "foes": [{"character": hidden["id"]}]}
    refused = player.post("/v1/jobs", json={"kind": "fight_table", **fight})
    assert refused.status_code == 404
    job = guide.do("submitFightTable", "Job { id }", **fight, partyRanges={"dice": [2, 3]})["id"]
    work_off(database)
    weak, even = rows_of(guide, job)
    assert weak["foes"] == f"character={hidden['id']},name=Lurker"
    assert weak["party_wins"] < even["party_wins"] == pytest.approx(even["foes_win"])
    assert "seen" not in guide.get(f"/v1/jobs/{job}/spec").json()


def test_a_table_downloads_as_json_lines(admin, database, tiny_parts):
    job = submit(admin, **SMALL)
    work_off(database)
    lines = admin.get(f"/v1/jobs/{job}/result?format=jsonl").text
    assert [json.loads(line) for line in lines.splitlines()] == rows_of(admin, job)


def test_a_format_that_a_kind_lacks_is_refused_with_those_it_has(admin, database):
    job = submit(admin, **SMALL)
    work_off(database)
    reply = admin.get(f"/v1/jobs/{job}/result?format=markdown")
    offered = ["json", "jsonl", "csv", "long_csv", "parquet"]
    assert (reply.status_code, reply.json()["options"]) == (422, offered)


def test_a_job_is_seen_by_its_submitter_and_their_guide_alone(admin, guide, player, database):
    job, admins = submit(player, **SMALL), submit(admin, **SMALL)
    work_off(database)
    strangers = [admin, admin.found(), guide.invite("PLAYER"), guide.invite("SPECTATOR")]
    for path in (f"/v1/jobs/{job}", f"/v1/jobs/{job}/result"):
        assert player.get(path).status_code == guide.get(path).status_code == 200
        assert {stranger.get(path).status_code for stranger in strangers} == {404}
        assert admin.using(None).get(path).status_code == 401
    assert guide.get(f"/v1/jobs/{admins}").status_code == 404
    assert strangers[2].graphql(ROWS, id=job)["errors"][0]["extensions"]["code"] == "NOT_FOUND"


def test_submitting_takes_a_token_but_any_will_do(anyone, spectator):
    assert anyone.post("/v1/jobs", json={"kind": "odds_table", **SMALL}).status_code == 401
    assert submit(spectator, **SMALL)


def test_a_job_goes_with_its_campaign_even_while_a_worker_has_it(guide, database):
    submit(guide, **SMALL)
    [entry] = due(database)
    guide.do("deleteCampaign", id=guide.campaign_id)
    report(database, entry.task)
    assert count(database, jobs) == count(database, parts) == 0


def test_a_job_sent_twice_with_one_key_is_one_job(guide, database):
    def send(**change):
        spec = {"kind": "odds_table", **SMALL, **change}
        return guide.post("/v1/jobs", json=spec, headers={"Idempotency-Key": "once"})

    assert send().json() == send().json()
    assert send(dice=[9]).status_code == 409
    assert count(database, jobs) == 1


@pytest.mark.parametrize(
    ("spec", "status", "words"),
    [
        ({"kind": "odds_tabel", **SMALL}, 422, "odds_table"),
        ({"kind": "odds_table", "dice": [1]}, 422, "against"),
        ({"kind": "odds_table", **SMALL, "boost": [0] * 200, "place": [1] * 200}, 413, "fewer"),
        (SMALL, 422, "kind"),
    ],
)
def test_a_bad_spec_is_refused_and_leaves_nothing(admin, database, spec, status, words):
    reply = admin.post("/v1/jobs", json=spec)
    assert reply.status_code == status
    assert words in reply.json()["detail"]
    assert count(database, jobs) == 0


def test_graphql_submits_a_table_and_pages_across_its_parts(guide, database, tiny_parts):
    ranges = {"dice": [1], "against": [1], "boost": list(range(50)), "helpers": [[1]]}
    job = guide.do("submitOddsTable", "Job { id }", **ranges)["id"]
    assert guide.query(ROWS, id=job)["job"] == {"status": "QUEUED", "rows": None}
    work_off(database)
    boosts, offset = [], 0
    while offset is not None:
        page = guide.query(ROWS, id=job, first=7, offset=offset)["job"]["rows"]
        boosts += [row["boost"] for row in page["nodes"]]
        offset = page["nextOffset"]
    assert (boosts, page["total"]) == (ranges["boost"], 50)
    past_the_end = guide.query(ROWS, id=job, offset=2**31 - 1)["job"]["rows"]
    assert past_the_end == {"total": 50, "nextOffset": None, "nodes": []}
    assert "0 or more" in guide.graphql(ROWS, id=job, offset=-1)["errors"][0]["message"]


def test_a_part_that_runs_twice_counts_once(admin, database, tiny_parts):
    job = submit(admin, **SMALL)
    first, _ = due(database)
    for news in (
        PartStatus.STARTED,
        PartStatus.DONE,
        PartStatus.STARTED,
        PartStatus.DONE,
        PartStatus.FAILED,
    ):
        report(database, first.task, news)
    seen = admin.get(f"/v1/jobs/{job}").json()
    assert (seen["status"], seen["progress"]) == ("running", 0.5)


def test_of_two_dispatchers_only_one_sends_a_part(admin, database):
    submit(admin, **SMALL)
    batch, now = due(database), time.time()
    with database.writing() as connection:
        assert job_parts.claim(connection, batch, now) == batch
        assert job_parts.claim(connection, batch, now) == []


def test_a_long_job_leaves_room_in_the_queue_for_the_next(admin, database, tiny_parts):
    long = submit(admin, dice=[1], against=[1], boost=list(range(100)))
    assert [entry.task.job for entry in due(database)] == [long] * job_parts.WINDOW


def test_a_failed_job_says_why_and_sends_no_more_parts(admin, database, tiny_parts):
    job = submit(admin, **SMALL)
    report(database, due(database)[0].task, PartStatus.FAILED, "The dice fell off the table.")
    seen = admin.get(f"/v1/jobs/{job}").json()
    assert (seen["status"], seen["error"]) == ("failed", "The dice fell off the table.")
    assert "fell off" in admin.get(f"/v1/jobs/{job}/result").json()["detail"]
    assert due(database) == []
