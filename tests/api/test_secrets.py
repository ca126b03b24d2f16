"""Secrets are planted everywhere, and then every field and route in the schemas is searched."""

import re
from itertools import product

import pytest
from graphql import (
    get_named_type,
    is_leaf_type,
    is_required_argument,
    is_required_input_field,
    is_union_type,
)

from awen_api.graph.schema import schema
from awen_api.sample import add_sample

GRAPH = schema._schema
WOUND = {"outcome": "INJURE", "injury": {"name": "Wounded"}}
SECRET_THREAT = 47


def plant(guide, heidrun):
    """Gives the ids of the hidden things, and of those that only hold something hidden."""
    world = guide.campaign("factions { id } regions { id }")
    watch, region, hidden = (
        world["factions"][0]["id"],
        world["regions"][0]["id"],
        world["factions"][-1]["id"],
    )

    def make(mutation, kind, **fields):
        return guide.do(mutation, f"{kind} {{ id }}", **fields)["id"]

    villain = guide.add_character("SECRET villain", hidden=True)
    beast = make(
        "createOpponent", "Character", name="Beast", threat=SECRET_THREAT, threatHidden=True
    )
    guide.do("updateCharacter", id=heidrun, guideNotes="SECRET doom")
    guide.do("updateFaction", id=watch, guideNotes="SECRET bribe")
    guide.do("updateFaction", id=hidden, agenda="SECRET undone")
    guide.do("undo", **guide.campaign("revision"))
    guide.do("updateSite", region=region, marker="CIRCLE", name="SECRET lair", hidden=True)
    guide.do("setScene", present=[heidrun, villain])
    guide.do("assist", character=villain, calls=["Jotunn"], allies=[heidrun])
    guide.do("setInjuries", character=villain, family={"name": "SECRET limp"}, ratings=[1, 2, 3, 4])
    guide.do(
        "setInjuries", character=beast, family={"name": "Binding"}, ratings=[1], binder=villain
    )
    unseen = [
        hidden,
        villain,
        make("createNote", "Note", name="SECRET note"),
        make("createTie", "Tie", character=heidrun, group={"name": "SECRET cult"}, hidden=True),
        make("startProject", "Project", character=villain, name="SECRET plot", target=9, threat=1),
        make("rollExchange", "Exchange", character=heidrun, threat=2, action="SECRET", hidden=True),
    ]
    job = guide.post(
        "/v1/jobs", json={"kind": "power_play", "campaign": guide.campaign_id, "seed": 1}
    )
    secretly = {"threat": SECRET_THREAT, "threatHidden": True}
    pending = make("declareExchange", "Exchange", character=heidrun, takesTurn=False)
    guide.do("respondToExchange", exchange=pending, **secretly)
    guide.do("callTraits", exchange=pending, side="ACTOR", calls=["Jotunn"])
    holders = [
        beast,
        watch,
        region,
        pending,
        make(
            "rollExchange",
            "Exchange",
            character=villain,
            target=heidrun,
            calls=["Jotunn"],
            stakes=WOUND,
        ),
        make("startProject", "Project", character=heidrun, name="Wall", target=9, **secretly),
        *filter(None, [job.json().get("id")]),
    ]
    return unseen, holders


def selection(kind, path=()):
    """Every field of a type that needs no argument, and those of the types below it."""
    if is_leaf_type(kind):
        return ""
    if is_union_type(kind):
        return "{ __typename }"
    fields = [
        f"{name} {selection(get_named_type(field.type), (*path, kind))}"
        for name, field in kind.fields.items()
        if not any(map(is_required_argument, field.args.values()))
        and get_named_type(field.type) not in (*path, kind)
    ]
    return f"{{ __typename {' '.join(fields)} }}"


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


def operations(kind, ids):
    for name, field in kind.fields.items():
        required = {key: arg for key, arg in field.args.items() if is_required_argument(arg)}
        below = get_named_type(field.type)
        if name == "campaign":
            yield from (f"campaign {{ {each} }}" for each in operations(below, ids))
            continue
        select = (
            "{ ... on Problem { message options } }"
            if kind is GRAPH.mutation_type
            else selection(below)
        )
        for given in arguments(required, ids):
            yield f"{name}{given and f'({given})'} {select}"


@pytest.fixture
def planted(anyone, service):
    sample = add_sample(service)
    guide = anyone.using(sample.tokens["guide"])
    return sample, *plant(guide, sample.characters[0])


def everything_seen(client, sample, ids):
    """Each reply, less any id that the request itself supplied."""
    asked = [f"{{ {each} }}" for each in operations(GRAPH.query_type, ids)]
    for query in asked:
        yield query, client.post("/graphql", json={"query": query}).text
    for path, methods in client.get("/v1/openapi.json").json()["paths"].items():
        for id in [sample.campaign, sample.characters[0], *ids] if "{" in path else [""]:
            if "get" in methods:
                url = "/v1" + re.sub(r"\{\w+\}", id, path)
                yield url, client.get(url).text


def leaks(request, reply, unseen):
    found = re.findall(rf"SECRET|Hidden Ones|\"(?:threat|dice)\":{SECRET_THREAT}\b", reply)
    return found + [id for id in unseen if id in reply and id not in request]


def test_the_guide_does_find_the_secrets(anyone, planted):
    sample, unseen, holders = planted
    replies = everything_seen(anyone.using(sample.tokens["guide"]), sample, holders[:1])
    found = {leak for request, reply in replies for leak in leaks(request, reply, unseen)}
    assert {"SECRET", "Hidden Ones", f'"threat":{SECRET_THREAT}', *unseen} <= found


@pytest.mark.parametrize("who", ["player", "spectator", "stranger"])
def test_no_field_or_route_gives_a_secret_away(admin, planted, who):
    sample, unseen, holders = planted
    client = admin.found("Elsewhere") if who == "stranger" else admin.using(sample.tokens[who])
    replies = dict(everything_seen(client, sample, unseen + holders))
    assert {
        request: leaks(request, reply, unseen)
        for request, reply in replies.items()
        if leaks(request, reply, unseen)
    } == {}
    assert [
        request
        for request, reply in replies.items()
        if "INTERNAL" in reply or "This query costs" in reply
    ] == []
    assert who != "stranger" or not any("Saltgate" in reply for reply in replies.values())


def test_no_refusal_of_a_players_move_gives_a_secret_away(anyone, planted):
    sample, unseen, holders = planted
    player = anyone.using(sample.tokens["player"])
    for mutation in operations(GRAPH.mutation_type, [*unseen[:2], holders[4]]):
        reply = player.post("/graphql", json={"query": f"mutation {{ {mutation} }}"}).text
        assert leaks(mutation, reply, unseen) == []
        assert '"errors"' not in reply, reply


def test_the_odds_of_an_open_exchange_do_not_give_a_hidden_threat_away(anyone, planted):
    def odds(role):
        pending = anyone.using(planted[0].tokens[role]).campaign("openExchanges { odds { win } }")
        return pending["openExchanges"][0]["odds"]

    assert (odds("guide") is None, odds("player") is None) == (False, True)
