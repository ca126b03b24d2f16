import csv
import gzip
import json
import os
import pty
import signal
import socket
import subprocess
from contextlib import suppress

import pytest

from awen_api.base.ranges import groups, numbers, numbers_or_none
from awen_core.refusals import InvalidInput
from harness.clients import ADMIN_KEY
from harness.processes import AWEN, Process, Server, eventually, reaches, run

TABLE = [*AWEN, "table"]
ENDLESS = [100, 99, "--helpers", "1+1+1", "--against-helpers", 1]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as server:
        yield server


def complaint(*arguments, **settings):
    ended = run(TABLE, *arguments, **settings)
    [line] = ended.stderr.splitlines()
    assert (ended.returncode, ended.stdout) == (1, "")
    return line


def test_ranges_are_read_as_people_type_them():
    assert numbers("1-3, 7,10..9") == [1, 2, 3, 7, 10, 9]
    assert numbers_or_none("None,1-2") == [None, 1, 2]
    assert groups("none,1-2,2+1") == [[], [1], [2], [2, 1]]


@pytest.mark.parametrize("text", ["", "1,", "1-", "four", "none", "1-99999999999"])
def test_what_is_no_range_is_refused(text):
    with pytest.raises(InvalidInput, match="like 1-14"):
        numbers(text)


def test_a_table_goes_to_standard_output_as_csv():
    ended = run(TABLE, "3-4", 3)
    rows = csv.DictReader(ended.stdout.splitlines())
    assert ([row["win_exact"] for row in rows], ended.stderr) == (["1/2", "173483/279936"], "")


def test_local_cores_and_a_server_write_the_same_file(server, tmp_path):
    ranges = ["1-6", "1-6", "--place", "none,1-5", "--boost", "0-12", "--against-boost", "0-11"]
    here, there = tmp_path / "here.jsonl", tmp_path / "there.txt"
    run(TABLE, *ranges, "-o", here)
    run(TABLE, *ranges, "-o", there, "--format", "jsonl", "--server", server.url, token=ADMIN_KEY)
    assert here.read_bytes() == there.read_bytes()
    assert len([json.loads(line) for line in here.read_text().splitlines()]) == 6**3 * 13 * 12


def test_parquet_and_gzip_are_written_by_their_suffixes(server, tmp_path):
    here, there, packed = (tmp_path / name for name in ("a.parquet", "b.PARQUET", "c.jsonl.gz"))
    run(TABLE, "3-4", 3, "-o", here)
    run(TABLE, "3-4", 3, "-o", there, "--server", server.url, token=ADMIN_KEY)
    run(TABLE, 4, 3, "-o", packed)
    assert here.read_bytes() == there.read_bytes()
    assert here.read_bytes().startswith(b"PAR1")
    assert json.loads(gzip.decompress(packed.read_bytes()))["win_exact"] == "173483/279936"


@pytest.mark.parametrize("command", [["table", *ENDLESS], ["export", "any"], ["power-play"]])
def test_every_command_refuses_a_spreadsheets_suffix_before_any_work(command, tmp_path):
    ended = run(AWEN, *command, "-o", tmp_path / "odds.xlsx")
    assert (ended.returncode, list(tmp_path.iterdir())) == (1, [])
    assert ended.stderr.startswith("Awen does not write .xlsx files.")


def test_edge_has_a_table_command():
    ended = run(AWEN, "edge-table", "odds", "--position", "Daring", "--modifier", "-1..1")
    rows = [row for row in csv.DictReader(ended.stdout.splitlines()) if row["action"] == "rally"]
    assert [row["bad_exact"] for row in rows] == ["13/18", "7/12", "5/12"]
    ended = run(AWEN, "edge-table", "harm", "--harm-dice", 2, "--resistance", "yes")
    assert [row["unharmed_exact"] for row in csv.DictReader(ended.stdout.splitlines())] == [
        "721/1296"
    ]


def test_a_fighters_fields_can_be_ranges(server):
    sides = "2/2-3,place=none+5", "1,placing=high"
    remotely = "--server", server.url, "--trials", 50, "--method", "sampled"
    ended = run(AWEN, "fight-table", *sides, *remotely, token=ADMIN_KEY)
    rows = list(csv.DictReader(ended.stdout.splitlines()))
    assert {row["foes"] for row in rows} == {"dice=1,placing=high"}
    assert [row["party"].removeprefix("dice=2/") for row in rows] == [
        "dice=2",
        "dice=2,place=5",
        "dice=3",
        "dice=3,place=5",
    ]
    assert "Only one fighter" in run(AWEN, "fight-table", "1-2/3-4", 3).stderr


def test_a_terminal_sees_a_progress_bar_and_then_the_table():
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen([*TABLE, "4", "3"], stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while piece := os.read(ours, 4096):
                shown += piece
    os.close(ours)
    assert shown.rindex(b"Odds table") < shown.index(b"173483/279936")


def test_a_stopped_command_cancels_its_job_and_leaves_the_old_file(server, tmp_path):
    guide, file = server.admin.found(), tmp_path / "odds.csv"
    file.write_text("Last week's table")
    with Process(TABLE, *ENDLESS, "-o", file, "--server", server.url, token=guide.token) as command:
        [job] = eventually(lambda: guide.get("/v1/jobs?status=running").json()["nodes"])
        command.popen.send_signal(signal.SIGTERM)
        reaches(guide, job["id"], "cancelled")
        command.popen.wait()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Last week's table"]


def test_a_servers_refusal_is_passed_on_and_no_file_is_made(server, tmp_path):
    line = complaint(4, 3, "-o", tmp_path / "odds.csv", "--server", server.url, "--token", "old")
    assert "unknown, revoked or expired" in line
    assert list(tmp_path.iterdir()) == []


def test_a_server_that_is_not_there_gets_one_line():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        assert "did not answer" in complaint(4, 3, "--server", address, token="any")
        assert "AWEN_TOKEN" in complaint(4, 3, "--server", address)


def test_a_file_that_cannot_be_written_is_refused_before_any_work(tmp_path):
    assert "Cannot write to" in complaint(*ENDLESS, "-o", tmp_path / "missing" / "odds.csv")
