import json
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE, Popen

import pytest
from redis import Redis, RedisError
from rq import Callback, Queue
from rq.serializers import JSONSerializer
from rq.webhook import Webhook

from awen_core.jobs.spec import RULES_VERSION, Part
from awen_queue.messages import (
    FUNCTION,
    LONG_JOBS,
    REPORTS,
    SHORT_JOBS,
    SLOW_PARTS,
    PartStatus,
    QueuedPart,
    Report,
)
from awen_worker.main import _redis
from awen_worker.worker import RestrictedJob, SlowWorker, Worker
from harness.processes import (
    ENDLESS,
    PATIENCE,
    QUEUES,
    WORKER,
    Process,
    environment,
    own_queue,
    run,
)

TASK = QueuedPart(
    job="first",
    number=0,
    part=Part(0, 1, 0.1),
    spec=json.dumps({"kind": "odds_table", "dice": [4], "against": [3]}),
    rules_version=RULES_VERSION,
)


@pytest.fixture(params=QUEUES)
def url(request):
    with own_queue(request.param) as url:
        yield url


@pytest.fixture
def redis(url):
    with Redis.from_url(url, socket_timeout=2 * PATIENCE) as redis:
        yield redis


def send(redis, task=TASK, queue=SHORT_JOBS, **options):
    Queue(queue, redis, serializer=JSONSerializer).enqueue(
        FUNCTION, task.model_dump_json(), **options
    )


def outcome(redis):
    while True:
        report = Report.decoded(redis.blpop([REPORTS], PATIENCE)[1])
        if report.news in (PartStatus.DONE, PartStatus.FAILED):
            return report


def test_a_worker_takes_short_jobs_first_and_stops_cleanly(url, redis):
    send(redis, TASK.but(job="long"), LONG_JOBS)
    send(redis, TASK.but(job="short"))
    with Process(WORKER, redis_url=url) as worker:
        reports = outcome(redis), outcome(redis)
        assert [report.job for report in reports] == ["short", "long"]
        assert json.loads(reports[0].text)["win_exact"] == "173483/279936"
        assert worker.stop() == 0
    assert "Traceback" not in worker.output


def test_a_task_that_cannot_be_done_says_why(url, redis):
    send(redis, TASK.but(rules_version="0"))
    send(redis, TASK.but(spec="{}"))
    send(redis, TASK.but(spec=json.dumps({"kind": "odds_table", **ENDLESS})), job_timeout=1)
    with Process(WORKER, redis_url=url):
        stale, broken, slow = outcome(redis), outcome(redis), outcome(redis)
    assert stale.news is broken.news is slow.news is PartStatus.FAILED
    assert "version 0 of the rules" in stale.text
    assert "ValidationError" in broken.text
    assert "time limit" in slow.text


def test_nothing_foreign_in_the_queue_is_run(url, redis, tmp_path):
    made, imported = tmp_path / "made", tmp_path / "imported"
    (tmp_path / "stranger.py").write_text(f"open({str(imported)!r}, 'w')\ndef call(*_): pass\n")
    callbacks = {"on_success": Callback("stranger.call"), "on_failure": Callback("stranger.call")}
    queue = Queue(SHORT_JOBS, redis, serializer=JSONSerializer)
    queue.enqueue("os.mkdir", str(made), **callbacks)
    Queue(SHORT_JOBS, redis).enqueue(os.mkdir, str(made))  # Pickled.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        hook = Webhook(f"http://127.0.0.1:{listener.getsockname()[1]}/", "finished")
        send(redis, webhooks=[hook], **callbacks)
        send(redis)
        with Process(["env", f"PYTHONPATH={tmp_path}", *WORKER], redis_url=url):
            assert outcome(redis).news is outcome(redis).news is PartStatus.DONE
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert not made.exists()
    assert not imported.exists()


@pytest.mark.parametrize(
    "url", [None, "localhost", "redis://user:hunter2", "redis://:hunter2@127.0.0.1:{port}"]
)
def test_a_missing_or_unreachable_redis_gets_one_line(url):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        ended = run(WORKER, redis_url=url and url.format(port=closed.getsockname()[1]))
    [line] = ended.stderr.splitlines()
    assert ended.returncode == 1
    assert "AWEN_REDIS_URL" in line
    assert "hunter2" not in line


def test_an_idle_worker_s_first_connection_outlasts_its_wait_for_work(url, monkeypatch):
    monkeypatch.setenv("AWEN_REDIS_URL", url)
    with _redis() as redis:
        first = redis.connection_pool.get_connection()
        assert first.socket_timeout > SlowWorker(redis).dequeue_timeout


@pytest.mark.parametrize(("error", "tracebacks"), [(RedisError, 0), (ValueError, 1)])
def test_losing_redis_during_housekeeping_logs_no_traceback(redis, caplog, error, tracebacks):
    class Interrupted(SlowWorker):
        def run_maintenance_tasks(self):
            raise error

    Interrupted(redis).work(burst=True)
    assert sum(bool(record.exc_info) for record in caplog.records) == tracebacks


def test_emptying_redis_in_the_middle_of_a_task_logs_no_traceback(redis, caplog):
    class Emptied(SlowWorker):
        def handle_job_success(self, *arguments, **named):
            redis.flushdb()
            super().handle_job_success(*arguments, **named)

    send(redis, queue=SLOW_PARTS, result_ttl=0)
    assert Emptied(redis).work(burst=True)
    assert "Traceback" not in caplog.text


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_attached_worker_watches_its_parent_without_blocking_standard_input(url, redis):
    """On Windows, importing numpy would wait for that read to end."""
    command = [*WORKER, "--attached"]
    with Popen(command, stdin=PIPE, env=environment(redis_url=url)) as worker:
        send(redis)
        assert outcome(redis).news is PartStatus.DONE
        assert Path(f"/proc/{worker.pid}/fd/0").readlink() == Path(os.devnull)
    assert worker.returncode == 0


def test_the_slow_worker_runs_its_parts_off_the_main_thread(redis):
    send(redis, queue=SLOW_PARTS)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(SlowWorker(redis).work, burst=True).result(PATIENCE)
    assert outcome(redis).news is PartStatus.DONE


@pytest.mark.parametrize("ours", [RestrictedJob, Worker, SlowWorker])
def test_rq_still_has_everything_that_the_worker_overrides(ours):
    overridden = {name for name in vars(ours) if not name.startswith("__")}
    assert overridden - {"listens_to", "told_to_stop"} <= set(dir(ours.__base__))
