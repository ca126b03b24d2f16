"""Trying every field, mutation and route that the schemas list."""

from itertools import product

from graphql import (
    get_named_type,
    is_leaf_type,
    is_required_argument,
    is_required_input_field,
    is_union_type,
)

from awen_api.graph.schema import schema
from awen_core.campaign.viewers import Role
from awen_core.games import COMMANDS
from tests.support.routes import every_route_read

GRAPH = schema._schema
LINKED = {"id", "name", "title", "threat", "guideNotes"}


def is_entity(kind):
    names = {kind.name, *(each.name for each in getattr(kind, "interfaces", ()))}
    return bool(names & {"Node", "Playable", "Entity"})


def selection(kind, path=()):
    """Every field of a type that needs no argument, and those of the types below it.

    An entity that it links to is only named, since each is also read for itself.
    """
    if is_leaf_type(kind):
        return ""
    if is_union_type(kind):
        return (
            "{ __typename ... on Node { id } ... on Named { name } }"
            if is_entity(kind)
            else "{ __typename }"
        )
    if is_entity(kind) and path and not path[-1].name.endswith("Page"):
        leaves = (name for name, f in kind.fields.items() if is_leaf_type(get_named_type(f.type)))
        return f"{{ __typename {' '.join(name for name in leaves if name in LINKED)} }}"
    fields = [
        f"{name} {selection(get_named_type(field.type), (*path, kind))}"
        for name, field in kind.fields.items()
        if not any(map(is_required_argument, field.args.values()))
    ]
    return f"{{ __typename {' '.join(fields)} }}"


def outcome(mutation, select=selection):
    """What to ask of a mutation's result and of its problem. By default, every field."""
    kinds = get_named_type(GRAPH.mutation_type.fields[mutation].type).types
    return f"{{ {' '.join(f'... on {kind} {select(kind)}' for kind in kinds)} }}"


def players_moves(ruleset):
    """The mutations of one game that a player may send."""
    return [c.mutation() for c in COMMANDS if Role.PLAYER in c.roles and c.plays in (ruleset, None)]


def values(kind, ids):
    """Literals to try for an argument. Each id is tried in every place that takes one."""
    named = get_named_type(kind)
    if hasattr(named, "fields"):
        wanted = {
            n: f
            for n, f in named.fields.items()
            if is_required_input_field(f) or str(f.type) == "ID"
        }
        return [f"{{{arguments(wanted, [id])[0]}}}" for id in ids]
    if hasattr(named, "values"):
        return [next(iter(named.values))]
    return {
        "ID": [f'"{id}"' for id in ids],
        "String": ['"e"'],
        "Boolean": ["true"],
        "JSON": ["{}"],
    }.get(named.name, ["1"])


def arguments(wanted, ids):
    choices = [
        [f"{name}: {value}" for value in values(arg.type, ids)] for name, arg in wanted.items()
    ]
    return [
        ", ".join(chosen)
        for chosen in list(product(*choices))[:: len(ids) + 1 if len(choices) > 1 else 1]
    ]


def calls(name, field, ids):
    required = {key: arg for key, arg in field.args.items() if is_required_argument(arg)}
    return [f"{name}{given and f'({given})'}" for given in arguments(required, ids)]


def queries(kind, ids):
    for name, field in kind.fields.items():
        below = get_named_type(field.type)
        if name == "campaign":
            yield from (f"campaign {{ {each} }}" for each in queries(below, ids))
        else:
            yield from (f"{call} {selection(below)}" for call in calls(name, field, ids))


def everything_read(client, campaign, ids):
    """Each query and each GET, with its reply."""
    for query in queries(GRAPH.query_type, ids):
        yield query, client.post("/graphql", json={"query": f"{{ {query} }}"}).text
    yield from every_route_read(client, campaign, ids)


def everything_tried(client, mutations, ids, select=outcome):
    """Each of some mutations, with its reply."""
    for name in mutations:
        for call in calls(name, GRAPH.mutation_type.fields[name], ids):
            document = f"mutation {{ {call} {select(name)} }}"
            yield call, client.post("/graphql", json={"query": document}).text
