"""The Python programs in examples/ work, with real client libraries, against a running server."""

import json
import sys

import pytest

from harness.processes import AWEN, Server, run


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    tokens = json.loads(run(AWEN, "demo", "--data-dir", folder).stdout)["tokens"]
    with Server(folder) as server:

        def as_player(*command):
            done = run(command, url=server.url, token=tokens["player"])
            assert done.returncode == 0, done.stdout + done.stderr
            return done.stdout

        yield server.anyone.using(tokens["guide"]), as_player


def test_the_sync_client_drops_what_is_hidden_while_it_is_away(table, tmp_path):
    guide, as_player = table

    def factions():
        as_player(sys.executable, "examples/sync_client.py", tmp_path / "copy.json")
        return list(json.loads((tmp_path / "copy.json").read_text())["things"]["faction"])

    first, *others = factions()
    guide.do("updateFaction", id=first, hidden=True)
    assert factions() == others


def test_the_sync_client_starts_again_when_its_revision_has_been_lost(table, tmp_path):
    lost, fresh = tmp_path / "lost.json", tmp_path / "fresh.json"
    lost.write_text(json.dumps({"revision": 10**6, "things": {"note": {"gone": {}}}}))
    for file in (lost, fresh):
        table[1](sys.executable, "examples/sync_client.py", file)
    assert lost.read_text() == fresh.read_text()


def test_the_batch_job_prints_its_table(table):
    rows = table[1](sys.executable, "examples/batch_job.py").splitlines()
    assert (len(rows), sum("173483/279936" in row for row in rows)) == (25, 1)
