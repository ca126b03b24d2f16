"""A cache that keys on `__typename` and `id` never has two different things under one key."""

import json
from collections import defaultdict

import pytest

from tests.support.graphs import imported, objects_in, rich_export
from tests.support.sweeping import GRAPH, queries

AXE = {"name": "Axe", "effect": "BOOST", "durability": "DEGRADING", "rating": 3}
SYNC = "changes(since: 0) { changes { __typename id kind removed data } }"


def shallow(value):
    """A field's value as a cache stores it, with each identified object replaced by its key."""
    if isinstance(value, list):
        return [shallow(item) for item in value]
    if isinstance(value, dict) and "__typename" in value:
        return [value["__typename"], value.get("id")]
    return value


def read_everything(guide):
    asked = [query for query in queries(GRAPH.query_type, ["none"]) if query.startswith("campaign")]
    replies = [guide.graphql(f"{{ {query} }}").get("data") for query in asked]
    return [*replies, guide.campaign(SYNC)]


def play(guide, ruleset, times):
    """Change the same things more than once, so that history holds several versions of them."""
    for number in range(times):
        guide.do("updateCampaign", premise=f"Part {number}")
        if ruleset == "edge":
            guide.do("edgeUpdateSettings", rallyWillpower=number + 1)
            continue
        hero = guide.add_character(f"Hero {number}")
        guide.do("setScene", name=f"Ford {number}", present=[hero])
        guide.do("setCondition", name="Fog", rating=number + 2)
        guide.do("grantGear", character=hero, **AXE)
        guide.do("rollExchange", character=hero, calls=["Fog"], boost="Axe", threat=1)


@pytest.mark.parametrize("ruleset", ["awen", "edge"])
def test_one_type_and_id_never_has_two_values_in_a_campaign_and_its_copy(admin, ruleset):
    first = imported(admin, rich_export(ruleset))
    copy = imported(admin, first.get(f"/v1/campaigns/{first.campaign_id}/export").content)
    values = defaultdict(set)
    for guide in (first, copy):
        play(guide, ruleset, times=2 if guide is first else 3)
        for thing in objects_in(read_everything(guide)):
            for name, value in thing.items() if "id" in thing else ():
                values[thing["__typename"], thing["id"], name].add(json.dumps(shallow(value)))
    assert {key: found for key, found in values.items() if len(found) > 1} == {}
    expected = {"awen": {"Scene", "Gear", "StoryChanged", "Found"}, "edge": {"EdgeSettings"}}
    assert expected[ruleset] <= {kind for kind, *_ in values}


def test_a_character_imported_twice_shares_no_id_with_the_original(guide):
    hero = guide.add_character()
    guide.do("grantGear", character=hero, **AXE)
    export = guide.get(f"/v1/characters/{hero}/export").content
    for _ in range(2):
        guide.post(f"/v1/campaigns/{guide.campaign_id}/characters/import", content=export)
    sheets = guide.campaign("characters { gear { id } }")["characters"]
    assert len({sheet["gear"][0]["id"] for sheet in sheets}) == 3


def test_sync_gives_an_entity_the_id_that_it_has_everywhere_else(guide):
    hero = guide.add_character()
    guide.do("setScene", present=[hero])
    campaign = guide.campaign(f"id scene {{ id }} {SYNC}")
    ids = {change["kind"]: change["id"] for change in campaign["changes"]["changes"]}
    assert ids == {"campaign": campaign["id"], "character": hero, "scene": campaign["scene"]["id"]}


def test_each_token_is_a_me_of_its_own(guide, player):
    ids = [client.query("{ me { id } }")["me"]["id"] for client in (guide, player)]
    assert ids == [token["id"] for token in guide.query("{ tokens { id } }")["tokens"]]


def test_two_sites_of_one_name_are_both_found(guide):
    region = guide.do("createRegion", "Region { id }", name="The Shoals")["id"]
    for marker in ("SQUARE", "CIRCLE"):
        guide.do("updateSite", region=region, marker=marker, name="Old Well")
    found = guide.campaign('search(name: "old well") { id marker }')["search"]
    assert [each["marker"] for each in found] == ["SQUARE", "CIRCLE"]
    assert found[0]["id"] != found[1]["id"]
