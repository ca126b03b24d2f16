"""An accepted job finishes, whatever dies. These run real workers, and real servers to kill."""

import os
import signal
import socket
import sys
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from redis import AuthenticationError, Redis

from awen_api.features.jobs import submitting
from awen_api.features.jobs.dispatcher import Dispatcher
from awen_api.features.jobs.embedded_queue import embedded_queue
from awen_api.features.jobs.queues import Queues
from awen_api.storage import job_parts
from awen_queue.messages import LONG_JOBS, REPORTS, SHORT_JOBS, PartStatus, Report
from harness.processes import (
    ENDLESS,
    QUEUES,
    WORKER,
    Process,
    RedisServer,
    Server,
    eventually,
    free_port,
    is_running,
    own_queue,
    reaches,
    rows_of,
    run,
    submit,
)

SMALL = {"dice": [4], "against": [3]}
LARGE = {"dice": [1, 2], "boost": list(range(50)), "against": [1], "against_boost": [0] * 200}


@pytest.fixture(params=QUEUES)
def url(request):
    with own_queue(request.param) as url:
        yield url


@pytest.fixture
def redis(url):
    with Redis.from_url(url) as redis:
        yield redis


@pytest.fixture
def dispatching(service, url):
    with closing(Queues(url)) as queues, Dispatcher(service, queues):
        yield


def queued(redis):
    return sum(redis.llen(f"rq:queue:{name}") for name in (SHORT_JOBS, LONG_JOBS))


def is_whole(rows):
    return [(row["dice"], row["boost"]) for row in rows] == [
        (dice, boost) for dice in (1, 2) for boost in range(50) for _ in range(200)
    ]


def test_a_job_finishes_after_its_worker_is_killed(tmp_path, url):
    with Server(tmp_path, "--workers", 1, redis_url=url) as server:
        job = submit(server.admin, **LARGE)
        reaches(server.admin, job, "running")
        os.kill(server.workers[0], signal.SIGKILL)
        assert is_whole(rows_of(server.admin, job))
        assert len(server.workers) == 2


def test_a_job_finishes_after_redis_is_emptied(admin, dispatching, url, redis):
    job = submit(admin, **SMALL)
    eventually(lambda: queued(redis))
    redis.flushdb()
    with Process(WORKER, redis_url=url):
        assert rows_of(admin, job)[0]["win_exact"] == "173483/279936"


def test_a_job_finishes_after_redis_is_killed_and_restarted(tmp_path):
    port = free_port()
    with (
        RedisServer(port) as first,
        Process(WORKER, redis_url=first.url) as worker,
        Server(tmp_path, redis_url=first.url) as server,
    ):
        job = submit(server.admin, **LARGE)
        reaches(server.admin, job, "running")
        first.kill()
        meanwhile = submit(server.admin, **SMALL)
        server.says("Sending jobs is on hold")
        with RedisServer(port):
            assert is_whole(rows_of(server.admin, job))
            assert len(rows_of(server.admin, meanwhile)) == 1
            assert worker.stop() == 0
    assert server.workers == []
    assert "Traceback" not in server.output


def test_a_long_table_holds_up_no_short_job_and_cancelling_it_frees_the_worker(
    admin, dispatching, url, redis
):
    with Process(WORKER, redis_url=url) as worker:
        long = submit(admin, **ENDLESS, against_place=[None, 2, 3])
        reaches(admin, long, "running")
        assert len(rows_of(admin, submit(admin, **SMALL))) == 1
        assert admin.get(f"/v1/jobs/{long}").json()["progress"] == 0

        admin.post(f"/v1/jobs/{long}/cancel")
        reaches(admin, submit(admin, **ENDLESS), "running")
        assert admin.get(f"/v1/jobs/{long}").json()["status"] == "cancelled"
        assert worker.stop() == 0
    assert "Traceback" not in worker.output


def test_a_job_that_a_worker_cannot_do_says_why(admin, dispatching, url, monkeypatch):
    monkeypatch.setattr(submitting, "RULES_VERSION", "0")
    with Process(WORKER, redis_url=url):
        failed = reaches(admin, submit(admin, **SMALL), "failed")
    assert "version 0 of the rules" in failed["error"]


def test_a_job_finishes_after_the_api_and_its_queue_are_killed(tmp_path):
    with Server(tmp_path) as server:
        job = submit(server.admin, **LARGE)
        reaches(server.admin, job, "running")
        server.kill()
        [orphan] = server.workers
        eventually(lambda: not is_running(orphan), "the worker to go with its server")
    with Server(tmp_path) as server:
        assert is_whole(rows_of(server.admin, job))


def test_one_api_process_finishes_what_another_accepted(tmp_path, service, admin, url):
    with Process(WORKER, redis_url=url):
        with Server(tmp_path, redis_url=url) as doomed:
            job = submit(doomed.admin, **LARGE)
            reaches(doomed.admin, job, "running")
            doomed.kill()
        with closing(Queues(url)) as queues, Dispatcher(service, queues):
            assert is_whole(rows_of(admin, job))


def test_a_redis_that_is_down_is_reported_without_its_password(service, admin, caplog):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        down = f"redis://:hunter2@127.0.0.1:{closed.getsockname()[1]}"
        with closing(Queues(down)) as queues, Dispatcher(service, queues):
            submit(admin, **SMALL)
            eventually(lambda: "Sending jobs is on hold" in caplog.text)
    assert "hunter2" not in caplog.text
    assert "Traceback" not in caplog.text


def test_a_part_that_waits_its_turn_is_not_queued_again(admin, dispatching, redis, monkeypatch):
    monkeypatch.setattr(job_parts, "CHECK_AGAIN_SECONDS", 0.01)
    for count in range(1, 6):
        submit(admin, **SMALL)
        eventually(lambda count=count: queued(redis) >= count)
    assert queued(redis) == 5


def test_a_part_that_keeps_killing_workers_fails_its_job(admin, dispatching, redis):
    job = submit(admin, **SMALL)
    eventually(lambda: redis.lpop(f"rq:queue:{SHORT_JOBS}"))
    started = Report(job=job, number=0, news=PartStatus.STARTED).encoded()
    redis.rpush(REPORTS, "not a report", *[started] * job_parts.MAX_STARTS)
    assert "Workers were lost" in reaches(admin, job, "failed")["error"]


@pytest.mark.parametrize("password", [None, "guess"])
def test_the_embedded_queue_turns_away_anyone_without_its_password(password):
    with embedded_queue() as url:
        address = urlsplit(url)
        assert address.hostname == "127.0.0.1"
        stranger = Redis(address.hostname, address.port, password=password, protocol=2, retry=None)
        with stranger, pytest.raises(AuthenticationError):
            stranger.keys()


def test_a_server_does_not_load_the_embedded_queue_until_it_needs_it():
    check = "import sys, awen_api.cli.server; sys.exit('fakeredis' in sys.modules)"
    assert run([sys.executable, "-c", check]).returncode == 0
