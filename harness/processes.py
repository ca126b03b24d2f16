"""Running `awen` and `awen-worker` as real processes."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

import httpx
from redis import Redis, RedisError

from awen_api.features.jobs.embedded_queue import embedded_queue
from harness.clients import ADMIN_KEY, Client
from harness.databases import POSTGRESQL, database_for

AWEN = [Path(sys.executable).with_name("awen")]
WORKER = [Path(sys.executable).with_name("awen-worker")]
PATIENCE = 60

_FAKE_REDIS = [
    sys.executable,
    "-c",
    "import fakeredis, sys\n"
    "fakeredis.TcpFakeServer(('127.0.0.1', int(sys.argv[1]))).serve_forever()",
]

# One part, with far more work in it than a test should wait for.
ENDLESS = {"dice": [100], "helpers": [[1, 1, 1]], "against": [99], "against_helpers": [[1, 1, 1]]}

REDIS_URL = os.environ.get("AWEN_TEST_REDIS_URL")
QUEUES = ["embedded", "redis"] if REDIS_URL else ["embedded"]


def environment(arguments=(), **settings):
    """This process's environment, with only the given settings: `redis_url` is AWEN_REDIS_URL."""
    if POSTGRESQL and "--data-dir" in arguments:
        settings.setdefault(
            "database_url", database_for(arguments[arguments.index("--data-dir") + 1])
        )
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("AWEN_")}
    return inherited | {f"AWEN_{k.upper()}": str(v) for k, v in settings.items() if v is not None}


def run(command, *arguments, **settings):
    """Run a command to its end."""
    return subprocess.run(
        [*command, *map(str, arguments)],
        env=environment(arguments, **settings),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )


def eventually(check, what="the condition"):
    """The first true value that `check` gives."""
    deadline = time.monotonic() + PATIENCE
    while not (value := check()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.02)
    return value


def is_running(pid):
    """An orphan that has ended but was never reaped is not running."""
    status = Path(f"/proc/{pid}/stat")
    try:
        os.kill(pid, 0)
        return not (status.exists() and status.read_text().rpartition(") ")[2].startswith("Z"))
    except (ProcessLookupError, FileNotFoundError):
        return False


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Process:
    """A running command, stopped at the end of a `with`. `output` has both of its streams."""

    def __init__(self, command, *arguments, **settings):
        self._lines = []
        self.popen = subprocess.Popen(
            [*command, *map(str, arguments)],
            env=environment(arguments, **settings),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self._reader = Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.stop()
        if failure:
            print(self.output)

    @property
    def output(self):
        return "".join(self._lines)

    def _read(self):
        with self.popen.stdout as lines:
            for line in lines:
                self._lines.append(line)

    def says(self, pattern):
        """Wait for the output to match, and give the match."""

        def found():
            ended = not self._reader.is_alive()
            match = re.search(pattern, self.output)
            assert match or not ended, f"It ended without saying {pattern!r}:\n{self.output}"
            return match

        return eventually(found, pattern)

    def stop(self):
        """Send SIGTERM, and give the exit status."""
        self.popen.terminate()
        try:
            self.popen.wait(PATIENCE)
        finally:
            self.kill()
        return self.popen.returncode

    def kill(self):
        self.popen.kill()
        self.popen.wait()
        self._reader.join(PATIENCE)


class Server(Process):
    """`awen serve` on a free port, ready for requests.

    with Server(tmp_path, "--demo") as server:
        guide = server.admin.found()
    """

    def __init__(self, data_dir, *arguments, command=AWEN, admin_key=ADMIN_KEY, **settings):
        arguments = ["serve", "--port", 0, "--data-dir", data_dir, *arguments]
        super().__init__(command, *arguments, admin_key=admin_key, **settings)
        self.http = httpx.Client(timeout=PATIENCE, trust_env=False)
        self.anyone = Client(self.http)
        self.admin = self.anyone.using(admin_key)
        try:
            self.url = self.http.base_url = self.says(r"Awen is at (\S+)")[1]
            self.http.get("/readyz").raise_for_status()
        except BaseException:
            self.kill()
            raise

    @property
    def workers(self):
        """The process id of every worker that it has started, oldest first."""
        return [int(pid) for pid in re.findall(r"Worker (\d+) has started", self.output)]

    def kill(self):
        self.http.close()
        super().kill()


class RedisServer(Process):
    """An empty Redis in a process of its own: redis-server if it is installed, or fakeredis."""

    def __init__(self, port):
        real = ["redis-server", "--bind", "127.0.0.1", "--save", "", "--port"]
        super().__init__(real if shutil.which(real[0]) else _FAKE_REDIS, port)
        self.url = f"redis://127.0.0.1:{port}"
        eventually(self._answers, "Redis")

    def _answers(self):
        with suppress(RedisError), Redis.from_url(self.url, retry=None) as redis:
            return redis.ping()


@contextmanager
def own_queue(kind):
    """The URL of an empty queue that no other test is using. `kind` is one of `QUEUES`."""
    with embedded_queue() if kind == "embedded" else _own_database() as url:
        yield url


@contextmanager
def _own_database():
    """Borrow and empty one of databases 1 to 15 of the test Redis. Database 0 holds the loans."""

    def url(number):
        return urlsplit(REDIS_URL)._replace(path=f"/{number}").geturl()

    with Redis.from_url(url(0)) as loans:

        def borrow():
            free = (n for n in range(1, 16) if loans.set(f"awen-test:{n}", 1, nx=True, ex=600))
            return next(free, None)

        number = eventually(borrow, "a free Redis database")
        try:
            with Redis.from_url(url(number)) as borrowed:
                borrowed.flushdb()
            yield url(number)
        finally:
            loans.delete(f"awen-test:{number}")


def submit(client, **ranges):
    """Submit an odds table, and give the job's id."""
    reply = client.post("/v1/jobs", json={"kind": "odds_table", **ranges})
    assert reply.status_code == 202, reply.text
    return reply.json()["id"]


def reaches(client, job, *statuses):
    """Wait until a job has one of the statuses, and give the job."""

    def found():
        seen = client.get(f"/v1/jobs/{job}").json()
        assert seen["status"] != "failed" or "failed" in statuses, seen["error"]
        return seen if seen["status"] in statuses else None

    return eventually(found, f"the job to be {statuses}")


def rows_of(client, job):
    """Wait for an odds table, and give its rows."""
    reaches(client, job, "done")
    return client.get(f"/v1/jobs/{job}/result").json()["rows"]
