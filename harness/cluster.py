"""API processes, workers and Redis, each of which can be killed and started again."""

from contextlib import contextmanager
from functools import partial

from harness import usage
from harness.processes import AWEN, WORKER, Process, Server, free_port

# The kernel ends a process that is started this way if the thread that started it dies.
_TETHERED = ["setpriv", "--pdeathsig", "KILL"]
# The usual soft limit on files, and a cap on address space that keeps the machine safe.
_LIMITED = ["prlimit", "--nofile=1024:", f"--as={4 << 30}"]


class Member:
    """One place in the cluster, and every process that has held it."""

    def __init__(self, launch, url=None):
        self._launch, self.url = launch, url
        self.lives = []

    def start(self):
        self.lives.append(self._launch())

    def fail(self):
        self.lives[-1].kill()

    def restart(self):
        self.fail()
        self.start()

    @property
    def pid(self):
        return self.lives[-1].popen.pid

    def megabytes(self):
        """Resident memory, or None while it is down."""
        return usage.megabytes(self.pid)


@contextmanager
def running(member):
    member.start()
    try:
        yield member
    finally:
        member.fail()


def redis(folder):
    """It saves nothing, so each start is empty."""
    port = free_port()

    def launch():
        options = ["--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", folder]
        process = Process([*_TETHERED, "redis-server"], *options)
        process.says("Ready to accept connections")
        return process

    return Member(launch, f"redis://127.0.0.1:{port}")


def worker(redis_url):
    def launch():
        process = Process([*_TETHERED, *WORKER], redis_url=redis_url)
        process.says("Waiting for jobs")
        return process

    return Member(launch)


def api(folder, database_url, redis_url, **settings):
    settings |= {"database_url": database_url, "redis_url": redis_url, "log_level": "warning"}
    return server(folder, **settings)


def server(folder, command=AWEN, **settings):
    """`awen serve`, on the same port in every life."""
    port, command = free_port(), [*_TETHERED, *_LIMITED, *command]
    launch = partial(Server, folder, "--port", port, command=command, **settings)
    return Member(launch, f"http://127.0.0.1:{port}")
