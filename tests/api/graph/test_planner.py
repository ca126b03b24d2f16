"""Planned queries give the same bytes as graphql-core's own executor, and stay within limits."""

from enum import Enum
from random import Random
from typing import Annotated

import graphql
import pytest
import strawberry
from pydantic_core import to_json

from awen_api.base.budget import MB, Budget, Limits
from awen_api.context import RequestContext
from awen_api.features.sample import add_sample
from awen_api.graph import documents
from awen_api.graph.documents import Documents
from awen_api.graph.operations import Operation, Request
from awen_api.graph.planner import Plan
from awen_api.graph.schema import schema
from awen_api.graph.strawberry_internals import core_schema
from awen_core.refusals import TooCostly
from tests.support.random_queries import RandomQuery

AWEN = core_schema(schema)


@strawberry.enum
class Mood(Enum):
    CALM = "calm"
    WILD = "wild"


@strawberry.interface
class Named:
    name: str
    nickname: str | None


@strawberry.type
class Beast(Named):
    legs: int
    weight: float | None
    moods: list[Mood | None]
    tame: bool

    @strawberry.field
    def keeper(self) -> "Keeper | None":
        return KEEPERS[len(self.moods) % len(KEEPERS)]

    @strawberry.field
    def roar(self, times: int = 1) -> str:
        return "Raa" * (6 // times)


@strawberry.type
class Keeper(Named):
    id: strawberry.ID
    pens: list[list[Beast] | None] | None

    @strawberry.field
    def favourite(self, number: int) -> Named:
        return BEASTS[number]

    @strawberry.field
    def wage(self, days: int) -> float | None:
        return 7 / days


# Among these are nulls where none is allowed, and values that their types cannot represent.
BEASTS = [
    Beast(name="Ox", nickname=None, legs=4, weight=700, moods=[Mood.CALM, None], tame=True),
    Beast(name="Ёж", nickname='"Spike"\n', legs=4, weight=None, moods=[], tame=False),
    Beast(name=None, nickname="Nobody", legs=2**40, weight=0.5, moods=["odd"], tame=True),
    None,
]
KEEPERS = [
    Keeper(name="Ask", nickname=None, id="1", pens=[BEASTS[:2], None, BEASTS[1:3], BEASTS[3:]]),
    Keeper(name="Embla", nickname="Em", id=2, pens=None),
    None,
]


@strawberry.type
class Zoo:
    @strawberry.field
    def everyone(self) -> list[Named | None]:
        return [*BEASTS, *KEEPERS]

    @strawberry.field
    def pick(self, number: int) -> Annotated[Beast | Keeper, strawberry.union("Either")]:
        return [*BEASTS[:2], *KEEPERS][number]

    @strawberry.field
    def keepers(self) -> list[Keeper]:
        return KEEPERS[:2]


ZOO = core_schema(strawberry.Schema(Zoo))


def run(plan, tree, variables=None, context=None):
    operation = graphql.get_operation_ast(tree)
    declared = operation.variable_definitions or ()
    values = graphql.get_variable_values(plan.schema, declared, variables or {})
    data, errors = plan.run(operation, values, None, context)
    return graphql.ExecutionResult(data, errors or None)


def compare(graph, count, values, new_context=lambda: None):
    """Each plan is used several times, with different variables. Gives the replies."""
    queries = [RandomQuery(graph, Random(seed), values) for seed in range(count)]
    replies = []
    for query in filter(lambda query: query.is_valid, queries):
        plan = Plan(graph, query.tree)
        for variables in (query.variables() for _ in range(3)):
            planned = run(plan, query.tree, variables, new_context())
            expected = graphql.execute_sync(graph, query.tree, None, new_context(), variables)
            assert to_json(planned.formatted) == to_json(expected.formatted), query.text
            replies.append(planned)
    return replies


def test_random_queries_meet_errors_and_nulls_as_graphql_core_does():
    replies = compare(ZOO, 200, {"Int": [0, 1, 1, 2, 2, 3, 9]})
    assert sum(not reply.errors for reply in replies) > 30
    assert sum(bool(reply.errors and reply.data) for reply in replies) > 30
    assert sum(reply.data is None for reply in replies) > 30


def test_random_queries_of_a_campaign_get_graphql_cores_reply(service, anyone):
    sample = add_sample(service)
    guide, hero = anyone.using(sample.tokens["guide"]), sample.characters[0]
    rolled = guide.do("rollExchange", "Exchange { id }", character=hero, calls=[], threat=2)
    opened = guide.do("declareExchange", "Exchange { id }", character=hero)
    ids = [hero, hero, sample.campaign, rolled["id"], opened["id"], "nothing"]
    values = {"ID": ids, "since": [0, 20], "name": ["e"], "last": [2, 0]}
    context = RequestContext(service, f"Bearer {sample.tokens['player']}")

    def afresh():
        context.release()
        return context

    with context:
        replies = compare(AWEN, 180, values, afresh)
    assert sum(len(to_json(reply.data)) > 500 for reply in replies) > 30


def test_introspection_is_the_same_too():
    tree = graphql.parse(graphql.get_introspection_query())
    assert run(Plan(ZOO, tree), tree) == graphql.execute_sync(ZOO, tree)


def test_the_schema_has_no_directive_that_the_planner_would_ignore():
    in_queries = {d.name for d in AWEN.directives if graphql.DirectiveLocation.FIELD in d.locations}
    assert in_queries == {"skip", "include"}
    assert {d.name for d in AWEN.directives} <= {d.name for d in graphql.specified_directives}


def doubling(levels, step):
    """Each fragment spreads the next twice, so there are 2 ** `levels` ways to the last."""
    fragments = [
        f"fragment F{n} on Keeper {{ {step('a', f'...F{n + 1}')} {step('b', f'...F{n + 1}')} }}"
        for n in range(levels)
    ]
    last = f"fragment F{levels} on Keeper {{ name }}"
    return graphql.parse(" ".join(["{ keepers { ...F0 } }", *fragments, last]))


def test_a_fragment_is_planned_once_however_often_it_is_spread():
    tree = doubling(200, lambda _, spread: spread)
    assert run(Plan(ZOO, tree), tree).data == {"keepers": [{"name": "Ask"}, {"name": "Embla"}]}


def test_only_what_a_reply_reaches_is_planned():
    tree = doubling(40, lambda key, spread: f"{key}: favourite(number: 0) {{ {spread} }}")
    plan = Plan(ZOO, tree)
    assert run(plan, tree).data == {"keepers": [{"a": {}, "b": {}}] * 2}
    assert plan.size < 20_000


def test_a_plan_that_keeps_doubling_is_stopped_by_the_budget():
    step = "{}: favourite(number: 1) {{ ... on Beast {{ keeper {{ {} }} }} }}".format
    tree = doubling(40, step)
    with pytest.raises(TooCostly, match="memory"):
        Budget(Limits(60, MB)).run(lambda: run(Plan(ZOO, tree), tree))


def test_a_plan_is_kept_until_it_outgrows_its_limit(monkeypatch):
    monkeypatch.setattr(documents, "_PLAN_BYTES", 50_000)
    names = [f"v{number}" for number in range(6)]
    fields = " ".join(f"{name}: __typename @skip(if: ${name})" for name in names)
    text, kept = f"query ({' '.join(f'${n}: Boolean!' for n in names)}) {{ {fields} }}", []
    cache = Documents(ZOO)
    for number in range(64):
        variables = {name: bool(number >> bit & 1) for bit, name in enumerate(names)}
        operation = Operation(Request(text, None, variables), None, cache)
        assert [*operation.reply_to(None, None).data] == [n for n in names if not variables[n]]
        kept.append(cache.find(text).plan.size)
    assert 40_000 < max(kept) <= 50_000
