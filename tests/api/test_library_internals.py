"""The internals of strawberry, graphql-core and fakeredis that the service relies on.

Run these, and the worker's tests for rq, before raising an upper bound in pyproject.toml.
"""

import pytest
from graphql import execute, parse
from redis import Redis

from awen_api.features.jobs.embedded_queue import embedded_queue
from awen_api.graph.fast_executor import FastExecutor
from awen_api.graph.schema import schema
from awen_api.graph.strawberry_internals import (
    DefaultExecutor,
    attribute_of,
    core_schema,
    is_registered,
)
from awen_core.campaign.campaigns import CampaignView

CATALOG = "{ catalog { __typename threats { called: name dice } kiths { name } } }"


@pytest.fixture
def fields_resolved(monkeypatch):
    """The names of the fields that graphql-core's own code resolves."""
    names, original = [], DefaultExecutor.build_resolve_info

    def record(self, field, nodes, *more):
        names.append(nodes[0].name.value)
        return original(self, field, nodes, *more)

    monkeypatch.setattr(DefaultExecutor, "build_resolve_info", record)
    return names


def run(query, executor, **options):
    result = execute(core_schema(schema), parse(query), executor_class=executor, **options)
    assert not result.errors
    return result


def test_a_stored_field_is_told_from_one_that_has_a_resolver():
    fields = core_schema(schema).get_type("Campaign").fields
    assert attribute_of(fields["startingSite"]) == "starting_site"
    assert attribute_of(fields["history"]) is None


def test_a_subclass_of_a_graphql_type_is_not_itself_one():
    class Subclass(CampaignView):
        pass

    assert is_registered(CampaignView)
    assert not is_registered(Subclass)


def test_the_fast_executor_gives_the_same_reply_without_resolving_scalars(fields_resolved):
    fast = run(CATALOG, FastExecutor)
    assert "threats" in fields_resolved
    assert "dice" not in fields_resolved
    assert repr(fast.data) == repr(run(CATALOG, DefaultExecutor).data)
    assert "dice" in fields_resolved


def test_the_embedded_queue_carries_the_largest_report():
    report = b"7" * 12_000_000
    with embedded_queue() as url, Redis.from_url(url) as redis:
        redis.rpush("reports", report)
        assert redis.lpop("reports") == report
