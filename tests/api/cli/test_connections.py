"""A server's sockets: how many it can hold, and for how long."""

import os
import resource
import signal
import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from harness.processes import AWEN, PATIENCE, Server, rows_of, submit

MANY = 1_100


def limited(option):
    return ["sh", "-c", f'ulimit {option} && exec "$@"', "sh", *AWEN]


def connect(server):
    return socket.create_connection(("127.0.0.1", urlsplit(server.url).port), PATIENCE)


@pytest.fixture
def sockets():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * MANY), hard))
    with ExitStack() as stack:
        yield stack


def test_past_the_usual_limit_on_files_requests_are_answered_and_jobs_run(tmp_path, sockets):
    with Server(tmp_path, command=limited("-S -n 1024")) as server:
        for _ in range(MANY):
            held = sockets.enter_context(connect(server))
            held.sendall(b"GET /healthz HTTP/1.1\r\nHost: awen\r\n\r\n")
            assert held.recv(1024).startswith(b"HTTP/1.1 200")
        os.kill(server.workers[0], signal.SIGKILL)  # The next one gets large descriptors.
        rows = rows_of(server.admin, submit(server.admin, dice=[1], against=[1]))
        assert rows[0]["win"] == 0.5


def test_running_out_of_files_is_logged_and_the_server_recovers(tmp_path, sockets):
    with Server(tmp_path, command=limited("-n 100")) as server:
        for _ in range(100):
            sockets.enter_context(connect(server))
        server.says("Too many open files.*ulimit")
        os.kill(server.workers[0], signal.SIGKILL)
        server.says(r"Worker \d+ ended")
        sockets.close()
        rows = rows_of(server.admin, submit(server.admin, dice=[1], against=[1]))
        assert rows[0]["win"] == 0.5
    assert "Traceback" not in server.output
