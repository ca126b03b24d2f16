"""The GraphQL schema describes itself, and no input drawn from it breaks the service."""

from pathlib import Path

import pytest
import schemathesis
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from graphql import build_client_schema, get_introspection_query, parse_value
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from awen_api.features.sample import add_sample
from awen_api.graph.schema import schema as graph
from awen_api.storage.tables import metadata


def each_case(schema, examples, check):
    operations = [operation.ok() for operation in schema.get_all_operations()]
    for operation in operations:
        fuzz = settings(
            max_examples=examples, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
        )
        fuzz(given(operation.as_strategy())(check))()
    return len(operations)


@pytest.fixture
def sample_guide(anyone, service):
    return anyone.using(add_sample(service).tokens["guide"])


def test_every_graphql_type_field_and_argument_has_a_description(anyone):
    schema = build_client_schema(anyone.query(get_introspection_query()))
    named = {name: kind for name, kind in schema.type_map.items() if not name.startswith("__")}
    for type_name, kind in list(named.items()):
        for name, field in getattr(kind, "fields", {}).items():
            named[f"{type_name}.{name}"] = field
            named |= {f"{name}({key})": arg for key, arg in getattr(field, "args", {}).items()}
    assert [name for name, part in named.items() if not part.description] == []


def test_the_committed_schema_is_current():
    assert Path("schema.graphql").read_text(encoding="utf-8") == f"{graph}\n", "Run: make schema"


def test_the_migrations_build_the_tables_that_the_code_uses(anyone, database):
    with database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_no_graphql_operation_fails_unexpectedly(sample_guide):
    things = sample_guide.campaign(
        "characters { id } regions { id } factions { id } players { id }"
    )
    ids = [thing["id"] for listed in things.values() for thing in listed]
    schemathesis.graphql.scalar("ID", st.sampled_from(ids).map(schemathesis.graphql.nodes.String))
    schemathesis.graphql.scalar("JSON", st.just(parse_value("{kiths: [{name: 1}, 2], x: null}")))
    schema = schemathesis.graphql.from_dict(sample_guide.query(get_introspection_query()))

    def check(case):
        errors = sample_guide.graphql(case.body).get("errors", [])
        assert "INTERNAL_SERVER_ERROR" not in [error["extensions"]["code"] for error in errors]

    assert each_case(schema, 10, check) > 20
