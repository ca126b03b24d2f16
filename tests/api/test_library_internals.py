"""The internals of strawberry and fakeredis that the service relies on.

Run these, and the worker's tests for rq, before raising an upper bound in pyproject.toml.
"""

from redis import Redis

from awen_api.features.jobs.embedded_queue import embedded_queue
from awen_api.graph.schema import schema
from awen_api.graph.strawberry_internals import attribute_of, core_schema, is_registered
from awen_core.campaign.campaigns import CampaignView


def test_a_stored_field_is_told_from_one_that_has_a_resolver():
    fields = core_schema(schema).get_type("Campaign").fields
    assert attribute_of(fields["startingSite"]) == "starting_site"
    assert attribute_of(fields["history"]) is None


def test_a_subclass_of_a_graphql_type_is_not_itself_one():
    class Subclass(CampaignView):
        pass

    assert is_registered(CampaignView)
    assert not is_registered(Subclass)


def test_the_embedded_queue_carries_the_largest_report():
    report = b"7" * 12_000_000
    with embedded_queue() as url, Redis.from_url(url) as redis:
        redis.rpush("reports", report)
        assert redis.lpop("reports") == report
