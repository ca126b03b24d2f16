"""The OpenAPI document types every reply, and the service keeps to it."""

import json
import os
import re
from collections import defaultdict

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from awen_api.features.mutations import MUTATIONS
from awen_api.rest.openapi import _referred_to
from tests.support.jobs import work_off
from tests.support.routes import document, operations

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
THOROUGHNESS = int(os.environ.get("AWEN_TEST_THOROUGHNESS", "1"))
WOUND = {"outcome": "injure", "injury": {"name": "Wounded"}}


def untyped(schema, where, followed):
    """The places in a schema that could hold anything."""
    if name := schema.get("$ref", "").rpartition("/")[2]:
        if name not in followed:
            followed.add(name)
            yield from untyped(document()["components"]["schemas"][name], name, followed)
        return
    inner = [
        (where, each) for key in ("anyOf", "oneOf", "prefixItems") for each in schema.get(key, ())
    ]
    inner += [(f"{where}.{key}", each) for key, each in schema.get("properties", {}).items()]
    for key in ("items", "additionalProperties"):
        inner += [(where, schema[key])] if isinstance(schema.get(key), dict) else []
    if not inner and schema.get("type") in (None, "object", "array"):
        yield where
    for place, each in inner:
        yield from untyped(each, place, followed)


def test_every_reply_is_typed():
    found, followed = [], set()
    for path, methods in document()["paths"].items():
        for operation in methods.values():
            [(status, reply)] = (each for each in operation["responses"].items() if each[0] < "3")
            for content in () if status == "204" else reply["content"].values():
                found += untyped(content["schema"], path, followed)
    # One is a plugin's own, and the other is whatever an earlier release accepted.
    assert sorted(found) == ["ExportedAction.input", "PluginDataView.data"]


def test_operations_and_models_have_plain_names_of_their_own():
    every = [each for methods in document()["paths"].values() for each in methods.values()]
    assert len({each["operationId"] for each in every if each["description"]}) == len(every)
    assert [name for name in document()["components"]["schemas"] if not name.isalnum()] == []


def test_a_request_tells_its_defaults_in_words_so_that_typescript_lets_them_be_left_out():
    schemas = document()["components"]["schemas"]
    any_order = schemas["CallTraits"]["properties"]["any_order"]
    assert "default" not in any_order
    assert any_order["description"].endswith("Default: `false`.")
    assert schemas["CharacterView"]["properties"]["traits"]["default"] == []


def test_no_request_needs_a_literal_boolean_which_the_check_of_numbers_would_refuse():
    paths, schemas = document()["paths"].values(), document()["components"]["schemas"]
    bodies = [each.get("requestBody") for methods in paths for each in methods.values()]
    requests = json.dumps([schemas[name] for name in _referred_to(bodies, schemas)])
    assert '"boolean"' in requests
    assert re.findall(r'"const": (?:true|false)', requests) == []


def play_awen(guide, sample):
    heidrun, jif, zarrin = sample.characters
    guide.command("setScene", present=[jif])
    guide.command("createNote", name="Tides")
    guide.command("setPluginData", plugin="vtt", entity_id=jif, key="a", data={"x": [1]})
    guide.command("startDraft")
    guide.command("deleteCharacter", id=guide.command("createOpponent", name="A", threat=1)["id"])
    guide.command("startProject", character=zarrin, name="Wall", target=9, threat=1)
    guide.command("startRuneDuel", challenger=heidrun, rival=zarrin, target=3)
    guide.command("setCondition", name="Fog", rating=2)
    guide.command("setInjuries", character=jif, family={"name": "Wounded"}, ratings=[1, 2, 3, 4])
    guide.command("rollExchange", character=heidrun, calls=["Jotunn"], threat=2)
    id = guide.command("declareExchange", character=heidrun, target=jif, stakes=WOUND)["id"]
    guide.command("respondToExchange", exchange=id)
    guide.command("callTraits", exchange=id, side="actor", calls=["Jotunn"])
    contender = {"character": heidrun, "calls": ["Jotunn"]}
    injured = {"character": jif, "calls": ["Striga"]}
    return [
        guide.command("submitPowerPlay", drafts=1),
        guide.command("submitOddsTable", dice=[1], against=[2]),
        guide.command("simulateFight", party=[contender], foes=[{"dice": 1}], trials=10),
        guide.command("submitFightTable", party=[{"dice": 2}], foes=[{"dice": 1}]),
        guide.command("simulateHealing", patient=injured, healer={"dice": 4}, trials=10),
        guide.command("simulateProject", worker={"dice": 4}, target=3, threat=1),
        guide.command("simulateRuneDuel", challenger={"dice": 2}, rival={"dice": 1}, target=2),
    ]


def play_edge(guide, isaude):
    roll = guide.command("edgeTakeRisk", character=isaude, position="daring", entered=9)["id"]
    guide.command("edgeTakeConsequence", roll=roll, harm="ego")
    guide.command("edgeCreateClock", name="Tide", size=4)
    guide.command("edgeUpdateSettings", rally_willpower=2)
    return [guide.command("edgeSubmitOddsTable"), guide.command("edgeSubmitHarmTable")]


@pytest.fixture
def tables(anyone, sample, edge, database):
    """For each game: its Guide, and the ids of a thing of each kind."""
    guide = anyone.using(sample.tokens["guide"])
    jobs = {guide: play_awen(guide, sample), edge[0]: play_edge(edge[0], edge[2])}
    work_off(database)
    guide.command("keepPowerPlayDraft", job=jobs[guide][0]["id"])
    found = []
    for each in jobs:
        ids = defaultdict(list, job=[job["id"] for job in jobs[each]])
        ids["webhook"].append(each.command("createWebhook", url="https://awen.invalid/")["id"])
        for change in each.read(f"campaigns/{each.campaign_id}/changes")["changes"]:
            ids[change["kind"]].append(change["id"])
        found.append((each, ids))
    return found


@pytest.fixture(scope="module")
def schema():
    return schemathesis.openapi.from_dict(json.loads(json.dumps(document())))


def ids_for(path, ids):
    """Those of the kind that a path is about."""
    things = path.split("/")[1].replace("-", " ").replace("stories", "story")
    return ids[things.removesuffix("s")]


def test_replies_about_real_things_keep_to_the_document(schema, tables):
    required = {"name": "a", "position": "daring", "dice": 2, "against": 1}
    required |= {"plugin": "vtt", "key": "a"}
    unanswered = set(operations("get"))
    for guide, ids in tables:
        for path, operation in operations("get").items():
            needed = {each["name"] for each in operation["parameters"] if each["required"]}
            query = {name: value for name, value in required.items() if name in needed}
            for id in ids_for(path, ids)[-6:] if "{id}" in path else [""]:
                reply = guide.get(f"/v1{path.format(id=id)}", params=query)
                schema[path]["GET"].Case(path_parameters={"id": id}).validate_response(
                    reply, checks=CHECKS
                )
                unanswered -= {path} if reply.status_code == 200 else set()
    assert unanswered == {"/campaigns", "/curses/{id}"}


def test_an_exported_input_is_the_body_of_its_command_unless_the_document_says_not(tables):
    described = document()["components"]["schemas"]["ExportedAction"]["properties"]["input"]
    assert "the body of `POST /commands/{command}`" in described["description"]
    routeless = set()
    for guide, _ in tables:
        for action in guide.read(f"campaigns/{guide.campaign_id}/export")["history"]:
            if mutation := MUTATIONS.get(action["command"]):
                request = mutation.request.model_validate(action["input"])
                assert request.model_dump(mode="json", exclude_defaults=True) == action["input"]
            else:
                routeless.add(action["command"])
    assert routeless == {"startCampaign", "keepPowerPlay"}
    assert all(f"`{command}`" in described["description"] for command in routeless)


def with_real_ids(body, ids):
    """Made-up ids would all be refused at the first step."""
    if isinstance(body, list):
        return [with_real_ids(each, ids) for each in body]
    if not isinstance(body, dict):
        return body
    return {
        key: (ids[f"edge {key}"] or ids[key] or [value])[-1]
        if isinstance(value, str)
        else with_real_ids(value, ids)
        for key, value in body.items()
    }


@pytest.mark.parametrize(
    ("commands", "examples"), [(False, 25), (True, 4)], ids=["routes", "commands"]
)
def test_no_request_drawn_from_the_document_breaks_the_service(schema, tables, commands, examples):
    fuzz = settings(
        max_examples=examples * THOROUGHNESS,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )

    def check(case):
        guide, ids = tables["edge" in case.path]
        if "{id}" in case.path:
            case.path_parameters = {"id": (ids_for(case.path, ids) or ["a"])[-1]}
        request = case.as_transport_kwargs(base_url="http://testserver/v1")
        sent = {"params": request.get("params"), "json": with_real_ids(request.get("json"), ids)}
        reply = guide.request(request["method"], request["url"], **sent)
        case.validate_response(reply, checks=CHECKS)

    every = [operation.ok() for operation in schema.get_all_operations()]
    for operation in every:
        if operation.path.startswith("/commands/") is commands:
            fuzz(given(operation.as_strategy())(check))()
    assert len(every) > 200
