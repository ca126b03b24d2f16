"""The internals of strawberry and fakeredis that the service relies on.

Run these, and the worker's tests for rq, before raising an upper bound in pyproject.toml.
"""

from random import Random

from graphql import (
    GraphQLNonNull,
    coerce_input_value,
    is_input_object_type,
    is_list_type,
    is_non_null_type,
    is_required_input_field,
)
from redis import Redis
from strawberry.pydantic import InputValidationError
from strawberry.pydantic.conversion import build_pydantic_model
from strawberry.types.arguments import InputContext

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


def random_input(kind, random):
    if is_non_null_type(kind):
        kind = kind.of_type
    elif random.random() < 0.2:
        return None
    if is_list_type(kind):
        return [random_input(kind.of_type, random) for _ in range(random.randint(0, 2))]
    if is_input_object_type(kind):
        return {
            name: random_input(field.type, random)
            for name, field in kind.fields.items()
            if is_required_input_field(field) or random.random() < 0.3
        }
    scalars = {"Int": [1, 2], "Float": [0.5], "Boolean": [True, False], "JSON": [{"someKey": 1}]}
    scalars["DateTime"] = ["2030-01-01T00:00:00Z"]
    return random.choice([*getattr(kind, "values", scalars.get(kind.name, ["Ask", "Embla"]))])


def test_every_input_is_converted_as_strawberry_would_convert_it():
    registry, random, valid = schema.schema_converter.scalar_registry, Random(0), 0
    context = InputContext(info=None, config=schema.config, scalar_registry=registry, path=())

    def outcome(convert, model, value):
        try:
            made = convert(model, value, context)
        except InputValidationError as error:
            return [(fault.location, fault.message) for fault in error.errors]
        return repr(made), made.model_dump(exclude_unset=True)

    for kind in filter(is_input_object_type, core_schema(schema).type_map.values()):
        definition = schema.get_type_by_name(kind.name)
        for _ in range(5):
            value = coerce_input_value(random_input(GraphQLNonNull(kind), random), kind)
            ours = outcome(definition.from_input, definition.origin, value)
            assert ours == outcome(build_pydantic_model, definition.origin, value)
            valid += isinstance(ours, tuple)
    assert valid > 400


def test_the_embedded_queue_carries_the_largest_report():
    report = b"7" * 12_000_000
    with embedded_queue() as url, Redis.from_url(url) as redis:
        redis.rpush("reports", report)
        assert redis.lpop("reports") == report
