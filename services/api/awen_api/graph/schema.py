"""The schema, assembled from each module's `FIELDS` and a mutation for every command."""

from collections import defaultdict
from typing import Any

from strawberry.schema.config import StrawberryConfig
from strawberry.tools import create_type

from awen_api.features.mutations import MUTATIONS
from awen_api.graph import (
    access,
    advice,
    campaign,
    changes,
    creation,
    edge,
    entities,
    events,
    identity,
    interfaces,
    jobs,
    joining,
    play,
    plugins,
    power_plays,
    references,
    rules,
    simulation,
    subscriptions,
    ways_back,
    webhooks,
)
from awen_api.graph.descriptions import reword_descriptions
from awen_api.graph.execution import Schema
from awen_api.graph.mutations import ProblemHandler, mutation_resolver
from awen_api.graph.strawberry_internals import SCALARS, add_field, core_schema, rename_field
from awen_api.graph.types import make_field, register_output

_SERVICE = entities, identity, campaign, changes, access, jobs, subscriptions
_INTEGRATIONS = events, webhooks, joining, plugins
_LINKS = references, ways_back
_GAMES = rules, advice, creation, play, power_plays, simulation, edge
_ROOTS = {
    "Query": "Everything that can be read.",
    "Mutation": "Every change. Each acts on the token's campaign, whole or not at all.",
    "Subscription": "Live events, over graphql-transport-ws or SSE.",
}


def _build_schema() -> Schema:
    fields = defaultdict[Any, list[Any]](list)
    for module in (*_SERVICE, *_INTEGRATIONS, *_GAMES, *_LINKS):
        for owner, resolvers in module.FIELDS.items():
            fields[owner] += map(make_field, resolvers)
    fields["Mutation"] += (make_field(mutation_resolver(each)) for each in MUTATIONS.values())
    roots = [create_type(name, fields.pop(name), description=doc) for name, doc in _ROOTS.items()]
    for model, added in fields.items():
        register_output(model)
        for field in added:
            add_field(model, field)
    for (model, attribute), name in identity.RENAMED.items():
        rename_field(model, attribute, name)
    interfaces.add_to_entities()
    query, mutation, subscription = roots
    return Schema(
        query,
        mutation,
        subscription,
        types=changes.TYPES.values(),
        config=StrawberryConfig(scalar_map=SCALARS),
        exception_handlers=[ProblemHandler()],
    )


schema = _build_schema()
reword_descriptions(core_schema(schema))
