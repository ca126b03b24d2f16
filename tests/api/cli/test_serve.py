import json
import shutil
import signal
import socket
import subprocess

import pytest
from redis import Redis

from harness.processes import (
    AWEN,
    PATIENCE,
    WORKER,
    Process,
    Server,
    free_port,
    is_running,
    rows_of,
    run,
    submit,
)
from tests.support.needs import needs


def refusal(*arguments, **settings):
    """The one line that a server which will not start prints."""
    ended = run(AWEN, "serve", *arguments, **settings)
    [line] = ended.stderr.splitlines()
    assert (ended.returncode, ended.stdout) == (1, "")
    return line


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_server_keeps_its_folder_to_itself_and_leaves_no_process_behind(tmp_path, stop):
    with Server(tmp_path, "--workers", 2) as server:
        job = submit(server.admin, dice=[4], against=[3])
        assert "Another `awen serve`" in refusal("--data-dir", tmp_path, "--port", 0)
        assert rows_of(server.admin, job)[0]["win_exact"] == "173483/279936"
        server.popen.send_signal(stop)
        assert server.popen.wait(PATIENCE) == 0
        assert [is_running(worker) for worker in server.workers] == [False, False]
    assert "Traceback" not in server.output


def test_the_demo_prints_a_request_that_works_and_keeps_the_admin_key_to_itself(tmp_path):
    sample = json.loads(run(AWEN, "demo", "--data-dir", tmp_path).stdout)
    assert set(sample["tokens"]) == {"guide", "player", "spectator"}
    with Server(tmp_path, "--demo", admin_key=None) as server:
        request = server.says(r"(?s)curl .*?-d '.*?'\n")[0]
        reply = subprocess.run(
            request, shell=True, capture_output=True, check=True, env={"no_proxy": "*"}
        )
        characters = json.loads(reply.stdout)["data"]["campaign"]["characters"]
        assert len(characters) == len(sample["characters"])
        key = (tmp_path / "admin-key").read_text().strip()
        assert server.anyone.using(key).found()
    assert sample["campaign"] in server.output
    assert str(tmp_path / "admin-key") in server.output
    assert key not in server.output
    assert "redis://" not in server.output


def test_a_busy_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        line = refusal("--data-dir", tmp_path, "--port", busy.getsockname()[1])
    assert "already in use" in line


def test_a_file_is_no_data_folder(tmp_path):
    (tmp_path / "file").touch()
    assert "--data-dir" in refusal("--data-dir", tmp_path / "file", "--port", 0)


@pytest.mark.parametrize("setting", ["redis_url", "database_url"])
def test_a_bad_url_gets_one_line_that_does_not_repeat_it(tmp_path, setting):
    line = refusal("--data-dir", tmp_path, "--port", 0, **{setting: "nothing://me:hunter2"})
    assert f"AWEN_{setting.upper()}" in line
    assert "hunter2" not in line


@needs(shutil.which("redis-server"), "Redis")
def test_redis_in_cluster_mode_gets_one_line_from_the_api_and_from_a_worker(tmp_path):
    port = free_port()
    cluster = ["--cluster-enabled", "yes", "--cluster-port", free_port(), "--dir", tmp_path]
    url = f"redis://127.0.0.1:{port}"
    with Process(["redis-server"], "--bind", "127.0.0.1", "--port", port, *cluster) as node:
        node.says("Ready to accept")
        assert "cluster mode" in refusal("--data-dir", tmp_path, "--port", 0, redis_url=url)
        with Redis.from_url(url) as redis:
            redis.execute_command("CLUSTER ADDSLOTSRANGE", 0, 16383)
        node.says("Cluster state changed: ok")
        for database in (0, 1):
            ended = run(WORKER, redis_url=f"{url}/{database}")
            [line] = ended.stderr.splitlines()
            assert ended.returncode == 1
            assert "AWEN_REDIS_URL" in line
            assert "cluster mode" in line
