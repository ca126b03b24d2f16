"""The examples in the README and the docs work as printed."""

import doctest
import json
import re
from pathlib import Path

import pytest

from harness.databases import sqlite_only
from harness.processes import AWEN, Server, run
from tests.support.manual import sample_reader

PAGES = [Path("README.md"), Path("CONTRIBUTING.md"), *sorted(Path("docs").glob("*.md"))]
# These show `awen backup` and `awen forecast`, working on the data folder itself.
MARKS = {"operations.md": [sqlite_only], "encounters.md": [sqlite_only]}


def pages_with(pattern):
    having = [page for page in PAGES if re.search(pattern, page.read_text(encoding="utf-8"))]
    cases = [pytest.param(page, id=str(page), marks=MARKS.get(page.name, [])) for page in having]
    return pytest.mark.parametrize("page", cases)


@pages_with(r"```graphql|```sh\n(curl|awen)")
def test_the_requests_and_commands_work(page, tmp_path):
    sample = json.loads(run(AWEN, "demo", "--data-dir", tmp_path).stdout)
    with Server(tmp_path) as server:
        assert sample_reader(server, sample, tmp_path).follow(page) > 0


@pages_with("```pycon")
def test_the_python_examples_work(page):
    blocks = re.findall(r"```pycon\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page.name, None, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_every_link_leads_to_a_file(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
