"""The GraphQL that the manual of 0.1.0 showed still works, and gives the replies that it showed."""

import json
from pathlib import Path

import pytest
from graphql import parse, validate

from awen_api.features.sample import add_sample
from harness.clients import ADMIN_KEY
from tests.support.jobs import work_off
from tests.support.manual import Reader
from tests.support.sweeping import GRAPH

RELEASE = Path("tests/fixtures/0.1.0")
QUERIES = json.loads((RELEASE / "queries.json").read_text(encoding="utf-8"))
# One example called Duellist against a dodge, which is against the rules. The changelog gives
# this step.
DUELLISTS_FOE = 'response: {calls: ["Spy"],', 'response: {calls: ["Spy"], manner: ARMED,'


@pytest.mark.parametrize("page", sorted(RELEASE.glob("manual/*.md")), ids=lambda page: page.name)
def test_each_page_can_be_followed(anyone, service, database, page):
    class WithWorkers(Reader):
        def _send(self, text):
            work_off(database)
            return super()._send(text.replace(*DUELLISTS_FOE))

    sample = add_sample(service)
    known = dict(zip(("heidrun", "jif", "zarrin"), sample.characters, strict=True))
    assert WithWorkers(anyone, sample.tokens | {"admin": ADMIN_KEY}, known).follow(page) > 0


def test_the_queries_in_its_commands_and_example_programs_are_valid(anyone, service):
    every = QUERIES["commands"] + QUERIES["examples"]
    assert {query: errors for query in every if (errors := validate(GRAPH, parse(query)))} == {}
    player = anyone.using(add_sample(service).tokens["player"])
    for query in every:
        if not query.startswith(("subscription", "mutation")):
            assert player.query(query, since=0)["campaign"]
