"""A plugin's JSON comes back as it went in, and what cannot is refused."""

import json

import pytest

from awen_core.campaign.plugin_json import MAX_CHARACTERS, MAX_DEPTH
from tests.support.graphs import imported
from tests.support.phone import Phone
from tests.support.plugins import keep, kept, listed

AWKWARD = {
    "z": [2**53 + 1, -(10**400), 1.0, 1, True, -0.0, 0.1, 5e-324, 1.7976931348623157e308, None],
    "": {"": ""},
    "nul\0": "\0\x1f\x7f\u2028\ufeff e\u0301 🎲 李 \\u0000 \"'</script>",
    "depth": None,
    "a": [[], {}],
}
SET = """mutation ($input: SetPluginDataInput!) {
    setPluginData(input: $input) { ... on PluginData { data } ... on Problem { code message } }
}"""


def nested(levels):
    return {"a": nested(levels - 1)} if levels else 0


def test_awkward_json_is_the_same_wherever_it_is_read(admin, guide):
    id, data = guide.campaign_id, AWKWARD | {"deep": nested(MAX_DEPTH - 1)}
    write = {"plugin": "vtt", "entityId": id, "data": data, "key": "once"}
    copies = [guide.do("setPluginData", "PluginData { data }", **write)["data"] for _ in range(2)]
    copies += [keep(guide, id, data, plugin="other")["data"], *kept(guide, id)]
    copies += [held["data"] for held in Phone(guide).sync().values() if "plugin" in held]
    copies += [guide.read(f"campaigns/{id}/history")["nodes"][-1]["touched"][0]["after"]["data"]]
    again = imported(admin, guide.get(f"/v1/campaigns/{id}/export").content)
    copies += kept(again, again.campaign_id)
    assert list(map(json.dumps, copies)) == [json.dumps(data)] * 8


def test_values_that_python_finds_equal_are_still_a_change(guide, spectator):
    phone = Phone(spectator)
    for data in ({"a": 1, "b": 0}, {"a": True, "b": 0}, {"a": 1.0, "b": 0}, {"b": 0, "a": 1.0}):
        id = keep(guide, guide.campaign_id, data, visibility="everyone")["id"]
        assert json.dumps(phone.sync()["plugin data", id]["data"]) == json.dumps(data)


def test_an_idempotency_key_holds_across_both_apis_and_tells_any_two_objects_apart(guide):
    write = {"plugin": "vtt", "entityId": guide.campaign_id, "key": "k"}
    first = guide.do("setPluginData", "PluginData { id }", data={"a": 1}, **write)

    def retry(data):
        body = {"plugin": "vtt", "entity_id": guide.campaign_id, "data": data}
        return guide.post("/v1/commands/setPluginData", json=body, headers={"Idempotency-Key": "k"})

    assert retry({"a": 1}).json()["id"] == first["id"]
    assert retry({"a": 1, "depth": None}).status_code == 409


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ('{"a": NaN}', "INVALID_INPUT", "data must not have NaN"),
        ('{"a": [-Infinity]}', "INVALID_INPUT", "data must not have NaN"),
        ('{"a": 1e999}', "INVALID_INPUT", "a number out of range"),
        ("[1]", "INVALID_INPUT", "data must be an object"),
        ('"{}"', "INVALID_INPUT", "data must be an object"),
        (json.dumps(nested(MAX_DEPTH + 1)), "INVALID_INPUT", f"{MAX_DEPTH} levels of nesting"),
        (json.dumps(nested(150)), "INVALID_INPUT", f"{MAX_DEPTH} levels of nesting"),
        (json.dumps({"a": "x" * (MAX_CHARACTERS - 7)}), "TOO_LARGE", f"{MAX_CHARACTERS + 1:,} ch"),
    ],
    ids=range(8),
)
def test_bad_data_is_refused_by_both_apis(guide, text, code, words):
    id, headers = guide.campaign_id, {"Content-Type": "application/json"}
    body = f'{{"plugin": "vtt", "entity_id": "{id}", "data": {text}}}'
    rest = guide.post("/v1/commands/setPluginData", content=body, headers=headers).json()
    variables = f'{{"input": {body.replace("entity_id", "entityId")}}}'
    request = f'{{"query": {json.dumps(SET)}, "variables": {variables}}}'
    graph = guide.post("/graphql", content=request, headers=headers).json()["data"]["setPluginData"]
    assert (rest["code"].upper(), graph["code"], listed(guide)) == (code, code, [])
    assert words in rest["detail"]
    assert words in graph["message"]


def test_the_largest_data_survives_an_export(admin, guide):
    data = {"a": "🎲" * (MAX_CHARACTERS - 8)}
    keep(guide, guide.campaign_id, data)
    again = imported(admin, guide.get(f"/v1/campaigns/{guide.campaign_id}/export").content)
    assert kept(again, again.campaign_id) == [data]


@pytest.mark.parametrize("name", ["", "my plugin", "x" * 65, "-x", "é", "a\0", "a\nb"])
def test_a_bad_name_is_explained_wherever_it_is_given(guide, name):
    id = guide.campaign_id
    read = "query ($name: String!) { campaign { %s { __typename } } }"
    replies = [
        guide.refused("setPluginData", plugin=name, entityId=id),
        guide.graphql(read % "pluginData(plugin: $name)", name=name),
        guide.graphql(read % 'entityByKey(plugin: $name, key: "a")', name=name),
        guide.get(f"/v1/campaigns/{id}/plugin-data", params={"plugin": name}).json(),
    ]
    assert all("INVALID_INPUT" in str(reply).upper() for reply in replies), replies
    assert all("name is 1 to 64 of" in str(reply) for reply in replies), replies
