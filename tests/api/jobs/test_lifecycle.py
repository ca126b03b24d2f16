"""Listing, cancelling, reusing and expiring jobs, and each token's limits."""

import time

import pytest

from awen_api.base import job_limits
from awen_api.features.jobs import submitting
from awen_api.features.jobs.ending import expire_jobs
from awen_api.storage.tables import jobs, parts
from awen_core.jobs.odds_table import OddsTable
from awen_queue.messages import PartStatus
from harness.processes import rows_of, submit
from tests.support.jobs import count, due, report, work_off

SMALL = {"dice": [4, 1], "against": [3, 1]}
HOUR, DAY = 3_600, 86_400
LIST = """query ($before: String) { jobs(last: 2, before: $before) { cursor nodes { id } } }"""


def seen(client, job):
    return client.get(f"/v1/jobs/{job}").json()


def listed(client, **query):
    return [job["id"] for job in client.get("/v1/jobs", params=query).json()["nodes"]]


def attempt(client, **change):
    return client.post("/v1/jobs", json={"kind": "odds_table", **SMALL, **change})


def delete(client, job):
    return client.request("DELETE", f"/v1/jobs/{job}").status_code


def test_a_player_lists_their_own_jobs_and_the_guide_the_campaigns(admin, guide, player):
    ids = [submit(client, **SMALL) for client in (player, guide, admin, player)]
    assert listed(player) == [ids[0], ids[3]]
    assert listed(guide) == [ids[0], ids[1], ids[3]]
    assert listed(admin) == [ids[2]]
    assert listed(admin.found()) == []
    player.post(f"/v1/jobs/{ids[0]}/cancel")
    assert listed(guide, status="cancelled") == [ids[0]]


def test_pages_of_jobs_neither_skip_nor_repeat_as_more_arrive(guide):
    ids = [submit(guide, **SMALL) for _ in range(5)]
    found, cursor = [], None
    for _ in range(3):
        page = guide.query(LIST, before=cursor)["jobs"]
        found, cursor = [job["id"] for job in page["nodes"]] + found, page["cursor"]
        submit(guide, **SMALL)
    assert (found, cursor) == (ids, None)
    assert guide.get("/v1/jobs?before=soon").status_code == 422


def test_a_cancelled_job_stays_cancelled_whatever_its_worker_says(player, database):
    job = submit(player, **SMALL)
    [entry] = due(database)
    assert player.do("cancelJob", "Job { status }", id=job) == {"status": "CANCELLED"}
    for news in PartStatus:
        report(database, entry.task, news)
    assert player.post(f"/v1/jobs/{job}/cancel").json()["status"] == "cancelled"
    assert "Submit it again" in player.get(f"/v1/jobs/{job}/result").json()["detail"]
    assert count(database, parts) == 0


def test_a_finished_job_cannot_be_cancelled_but_can_be_deleted(player, database):
    job = submit(player, **SMALL)
    work_off(database)
    assert player.post(f"/v1/jobs/{job}/cancel").status_code == 409
    assert len(rows_of(player, job)) == 4
    player.do("deleteJob", id=job)
    assert count(database, jobs) == count(database, parts) == 0


def test_only_the_submitter_and_a_guide_who_can_write_may_end_a_job(guide, player, spectator):
    job, reader = submit(player, **SMALL), guide.invite("GUIDE", readOnly=True)
    for client, status in ((spectator, 404), (reader, 403)):
        assert client.post(f"/v1/jobs/{job}/cancel").status_code == delete(client, job) == status
    assert seen(player, job)["status"] == "queued"
    assert delete(guide, job) == delete(reader, submit(reader, **SMALL)) == 204


def test_asking_again_gives_the_finished_job_and_keeps_it_longer(player, database):
    job = submit(player, **SMALL)
    work_off(database)
    first, again = seen(player, job), attempt(player, boost=[0]).json()
    assert (again["id"], again["status"], due(database)) == (job, "done", [])
    assert again["expires_at"] > first["expires_at"]


def test_another_caller_gets_a_copy_that_outlives_the_original(admin, guide, database):
    theirs = submit(guide, **SMALL)
    work_off(database)
    rows, ours = rows_of(guide, theirs), submit(admin, **SMALL)
    assert (ours == theirs, due(database)) == (False, [])
    assert seen(admin, ours)["created_at"] > seen(guide, theirs)["created_at"]
    guide.do("deleteCampaign", id=guide.campaign_id)
    assert rows_of(admin, ours) == rows


def test_a_result_drawn_from_a_campaign_is_reused_by_its_own_token_alone(
    guide, player, database, monkeypatch
):
    monkeypatch.setattr(OddsTable, "snapshot", lambda spec, table: spec.but(boost=[1]))
    job = submit(guide, **SMALL)
    work_off(database)
    assert submit(guide, **SMALL) == job
    assert attempt(player).json()["status"] == "queued"


def test_a_result_under_other_rules_is_not_reused(admin, database, monkeypatch):
    submit(admin, **SMALL)
    work_off(database)
    monkeypatch.setattr(submitting, "RULES_VERSION", "next")
    assert attempt(admin).json()["status"] == "queued"


def test_a_token_may_have_a_hundred_unfinished_jobs(player, guide):
    ids = [submit(player, **SMALL) for _ in range(100)]
    refused = attempt(player)
    assert (refused.status_code, refused.json()["code"]) == (429, "rate_limited")
    assert attempt(guide).status_code == 202
    player.post(f"/v1/jobs/{ids[0]}/cancel")
    assert attempt(player).status_code == 202


def test_a_token_with_no_room_left_must_delete_something(admin, database, monkeypatch):
    monkeypatch.setattr(job_limits, "MAX_MEGABYTES", 0.025)
    kept, large = submit(admin, **SMALL), submit(admin, dice=list(range(20)), against=[5, 6, 7])
    work_off(database)
    assert "no room" in seen(admin, large)["error"]
    assert attempt(admin, dice=[9]).status_code == 429
    assert submit(admin, **SMALL) == kept
    delete(admin, large)
    assert attempt(admin, dice=[9]).status_code == 202


@pytest.mark.parametrize(("started", "advice"), [(False, "No worker"), (True, "smaller jobs")])
def test_a_job_past_its_time_limit_fails_and_says_why(admin, database, started, advice):
    job = submit(admin, **SMALL)
    if started:
        report(database, due(database)[0].task, PartStatus.STARTED)
    expire_jobs(database, time.time() + 6 * HOUR - 60)
    assert seen(admin, job)["error"] is None
    expire_jobs(database, time.time() + 6 * HOUR)
    assert "time limit of 6 hours" in seen(admin, job)["error"]
    assert advice in seen(admin, job)["error"]


def test_a_result_is_kept_for_a_week(admin, database):
    job = submit(admin, **SMALL)
    work_off(database)
    expire_jobs(database, time.time() + 7 * DAY - 60)
    assert len(rows_of(admin, job)) == 4
    expire_jobs(database, time.time() + 7 * DAY)
    assert admin.get(f"/v1/jobs/{job}").status_code == 404
    assert count(database, parts) == 0
