"""The check that fails the whole suite for an untested mutation, tried on a suite of its own."""

import sys
from pathlib import Path

import pytest

from harness.processes import run

SUITE = """
from harness.mutations import note_successes

def test_one():
    note_successes("mutation { made: add { ... on Note { id } } }", {"made": {"id": "1"}})

def test_other():
    note_successes("mutation { remove { ... on Problem { code } } }", {"remove": %s})
"""
SETTINGS = f"[pytest]\ntestpaths = .\npythonpath = {Path.cwd()}\naddopts = -p harness.mutations"


@pytest.mark.parametrize(
    ("removal", "arguments", "status"),
    [
        ("{}", ["-n", "2"], 0),
        ("{'code': 'FORBIDDEN'}", ["-n", "1"], 1),
        ("{}", ["-k", "one"], 0),
        ("{}", ["test_suite.py::test_one"], 0),
    ],
)
def test_only_a_whole_run_fails_for_a_mutation_that_never_succeeds(
    tmp_path, monkeypatch, removal, arguments, status
):
    (tmp_path / "schema.graphql").write_text("type Mutation { add: Int remove: Int }")
    (tmp_path / "pytest.ini").write_text(SETTINGS)
    (tmp_path / "test_suite.py").write_text(SUITE % removal)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    ended = run([sys.executable, "-m", "pytest", "-p", "xdist.plugin"], *arguments)
    assert ended.returncode == status, ended.stdout + ended.stderr
    assert ("these mutations succeed: remove\n" in ended.stdout) == bool(status)
