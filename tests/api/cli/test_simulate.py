import json

import pytest

from harness.clients import ADMIN_KEY
from harness.processes import AWEN, Server, run

SIMULATE = [*AWEN, "simulate"]


def test_a_duel_is_printed_as_tables_with_names_as_text():
    printed = run(SIMULATE, "fight", "4,name=<b>A|B", "3").stdout
    assert printed.startswith("Exact")
    assert "| Party wins | 78.7%" in printed
    assert r"| \<b\>A\|B |" in printed


def test_a_server_with_two_workers_gives_what_this_machine_does(tmp_path):
    fight = "fight", "4,count=2", "3,place=4/2,helpers=2+1", "--rounds", 2, "--trials", 25_100
    here = run(SIMULATE, *fight, "--format", "json").stdout
    with Server(tmp_path, "--workers", 2) as server:
        there = "--server", server.anyone.http.base_url, "--token", ADMIN_KEY
        run(SIMULATE, *fight, *there, "-o", tmp_path / "fight.json")
    assert json.loads(here) == json.loads((tmp_path / "fight.json").read_text())


def test_a_spec_is_read_from_a_file(tmp_path):
    spec = {"kind": "project", "worker": {"dice": 4}, "threat": 3, "target": 2}
    (tmp_path / "spec.json").write_text(json.dumps(spec))
    from_file = run(SIMULATE, "spec", tmp_path / "spec.json").stdout
    assert "Finished" in from_file
    assert from_file == run(SIMULATE, "project", 4, 3, 2).stdout


def test_a_boolean_in_a_spec_is_not_a_number(tmp_path):
    spec = {"kind": "project", "worker": {"dice": True}, "threat": 3, "target": 2}
    (tmp_path / "spec.json").write_text(json.dumps(spec))
    ended = run(SIMULATE, "spec", tmp_path / "spec.json")
    assert ended.returncode == 1
    assert "worker.dice must be a whole number." in ended.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["fight", "4,plaice=5", "3"], "plaice"),
        (["fight", "4,3", "3"], "dice twice"),
        (["fight", "character=abc", "3"], "--server"),
        (["fight", "0", "0"], "break a tie"),
        (["spec", __file__], "not valid JSON at line 1, column 1"),
    ],
)
def test_a_mistake_gets_one_plain_line(arguments, words):
    ended = run(SIMULATE, *arguments)
    [line] = ended.stderr.splitlines()
    assert (ended.returncode, ended.stdout) == (1, "")
    assert words in line
