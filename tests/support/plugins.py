"""Keeping a plugin's data, and reading it back."""

import pytest

from tests.support.edge import STARTING


def keep(client, entity, data=None, plugin="vtt", **fields):
    fields |= {} if data is None else {"data": data}
    return client.command("setPluginData", plugin=plugin, entity_id=entity, **fields)


def listed(client, **filters):
    path = f"campaigns/{client.campaign_id}/plugin-data"
    return client.read(path, first=200, **filters)["nodes"]


def kept(client, entity, plugin="vtt"):
    """The data that a viewer reads on an entity, on which both APIs have to agree."""
    query = """query ($id: ID!, $plugin: String!) {
        node(id: $id) { ... on HoldsPluginData { pluginData(plugin: $plugin) { id data } } }
    }"""
    node = client.query(query, id=entity, plugin=plugin)["node"] or {}
    entries = {entry["id"]: entry["data"] for entry in node.get("pluginData", ())}
    assert entries == {e["id"]: e["data"] for e in listed(client, entity_id=entity, plugin=plugin)}
    return list(entries.values())


def found(client, key, plugin="vtt"):
    """The id of the entity that a key leads to, on which both APIs have to agree."""
    query = """query ($key: String!, $plugin: String!) {
        campaign { entityByKey(plugin: $plugin, key: $key) { ... on Node { id } } }
    }"""
    entity = client.query(query, key=key, plugin=plugin)["campaign"]["entityByKey"]
    path = f"/v1/campaigns/{client.campaign_id}/entity-by-key"
    reply = client.get(path, params={"plugin": plugin, "key": key})
    assert reply.status_code == (200 if entity else 404), reply.text
    assert not entity or entity["id"].endswith(reply.json()["data"]["id"])
    return entity and entity["id"]


def seat_of(client):
    return client.read("me")["player"]


def undo(guide):
    return guide.command("undo", **guide.campaign("revision"))["command"]


class Sheets:
    """The mutations for characters, whichever the game."""

    def __init__(self, ruleset):
        self.ruleset = ruleset
        self.update, self.hide, self.assign, self.delete = {
            "awen": ("updateCharacter", "updateCharacter", "assignCharacter", "deleteCharacter"),
            "edge": (
                "edgeUpdateCharacter",
                "edgeCorrectCharacter",
                "edgeAssignCharacter",
                "edgeDeleteCharacter",
            ),
        }[ruleset]

    def add(self, client, name="Heidrun", **fields):
        if self.ruleset == "awen":
            return client.add_character(name, **fields)
        return client.command("edgeCreateCharacter", name=name, **STARTING, **fields)["id"]

    def roll(self, client, character):
        if self.ruleset == "awen":
            return client.command("rollExchange", character=character, threat=1)["id"]
        risk = {"position": "daring", "entered": 9}
        return client.command("edgeTakeRisk", character=character, **risk)["id"]


in_either_game = pytest.mark.parametrize("sheets", ["awen", "edge"], indirect=True)
