"""Every id has its object beside it, as the viewer sees it, at no query for each item."""

import pytest
from graphql import get_named_type, is_object_type
from pydantic.alias_generators import to_camel

from awen_api.graph.identity import RENAMED
from awen_api.graph.references import REFERENCES
from awen_api.graph.types import type_name
from tests.support.edge import STARTING
from tests.support.graphs import imported, objects_in, rich_export
from tests.support.queries import counting_queries
from tests.support.sweeping import GRAPH, queries

OBJECT_OF = {
    (type_name(each.owner), RENAMED.get(each[:2], to_camel(each.attribute))): to_camel(each.name)
    for each in REFERENCES
}
WRITTEN_OUT = {
    ("Touched", "entityId"): "entity",
    ("PluginData", "entityId"): "entity",
    ("Bonus", "gear"): "item",
    ("NewCampaign", "campaign"): "summary",
}
LINKS = {
    "awen": """
        characters {
          seat { name characters { id } }
          projects { sheet { name } } runeDuels { rivalSheet { name } }
          ties { sheet { name } otherSheet { name } toGroup { name } } openExchanges { id }
        }
        factions { opponents { name } powerPlays { title } }
        regions { characters { name } groups { name } neighbouringRegions { name } }""",
    "edge": """
        edgeCharacters { seat { name } harm { edgeRoll { id } } edgeClocks { sheet { name } } }
        edgeRolls(last: 20) { nodes { sheet { name } } }
        edgeHarms(last: 20) { nodes { sheet { name } } }""",
}


def names(things):
    return [thing["name"] for thing in things]


def test_every_id_of_something_else_has_a_field_for_its_object():
    """A `key` is a place on a power play's own sheet, and names nothing outside it."""
    objects = OBJECT_OF | WRITTEN_OUT
    bare = [
        f"{kind}.{name}"
        for kind in filter(is_object_type, GRAPH.type_map.values())
        for name, field in kind.fields.items()
        if get_named_type(field.type).name == "ID" and name not in ("id", "key")
        if objects.get((kind.name, name)) not in kind.fields
    ]
    assert bare == []


@pytest.mark.parametrize("ruleset", ["awen", "edge"])
def test_each_object_is_the_one_that_its_id_names(admin, ruleset):
    guide = imported(admin, rich_export(ruleset))
    asked = [query for query in queries(GRAPH.query_type, ["none"]) if query.startswith("campaign")]
    followed = set()
    for thing in objects_in([guide.graphql(f"{{ {query} }}").get("data") for query in asked]):
        for name in (name for name in thing if (thing["__typename"], name) in OBJECT_OF):
            if (field := OBJECT_OF[thing["__typename"], name]) in thing:
                found = thing[field]
                ids = (
                    [each["id"] for each in found]
                    if isinstance(found, list)
                    else found and found["id"]
                )
                assert ids == thing[name], (thing["__typename"], name)
                followed |= {(thing["__typename"], name)} if ids else set()
    assert len(followed) >= {"awen": 12, "edge": 5}[ruleset]


def test_a_player_finds_their_characters_and_the_scene_its_cast(guide, player, admin):
    seat = player.query("{ me { player } }")["me"]["player"]
    heidrun, wolf = guide.add_character(player=seat), guide.add_character("Wolf")
    spy = guide.add_character("Spy", hidden=True)
    guide.do("setScene", present=[wolf, spy, heidrun])
    mine = "{ me { seat { name } campaignDetails { name } characters { name } } }"
    assert player.query(mine)["me"] == {
        "seat": {"name": "First player"},
        "campaignDetails": {"name": "The Salt Road"},
        "characters": [{"name": "Heidrun"}],
    }
    assert admin.query(mine)["me"] == {"seat": None, "campaignDetails": None, "characters": []}
    assert names(guide.query(mine)["me"]["characters"]) == ["Wolf", "Spy"]
    cast = "scene { characters { name } }"
    assert names(player.campaign(cast)["scene"]["characters"]) == ["Wolf", "Heidrun"]
    assert names(guide.campaign(cast)["scene"]["characters"]) == ["Wolf", "Spy", "Heidrun"]


def test_a_past_exchange_leads_to_the_sheet_and_gear_as_they_are_now(guide, player):
    hero = guide.add_character()
    axe = {"name": "Axe", "effect": "PLACE_DIE", "durability": "DEGRADING", "rating": 4}
    guide.do("grantGear", character=hero, **axe)
    guide.do("rollExchange", character=hero, calls=["Jotunn"], place="Axe", threat=1)
    guide.do("updateCharacter", id=hero, name="Ylva")
    fields = "exchanges { nodes {actor {name sheet {name} place {amount item {rating}}}} }"
    [exchange] = player.campaign(fields)["exchanges"]["nodes"]
    assert exchange["actor"] == {
        "name": "Heidrun",
        "sheet": {"name": "Ylva"},
        "place": {"amount": 4, "item": {"rating": 3}},
    }
    guide.do("deleteCharacter", id=hero)
    [exchange] = player.campaign(fields)["exchanges"]["nodes"]
    assert (exchange["actor"]["sheet"], exchange["actor"]["place"]["item"]) == (None, None)


def test_a_faction_leads_to_a_power_play_only_once_its_part_is_revealed(guide, player):
    owls = guide.do("createFaction", "Faction { id }", name="The Owls")["id"]
    play = guide.do("createPowerPlay", "PowerPlay { id }", title="The Chain")["id"]
    spots = guide.do("setPowerPlayFaction", "PowerPlay { factions { key } }", id=play, faction=owls)

    def plays(client):
        return client.campaign("factions { powerPlays { title } }")["factions"][0]["powerPlays"]

    guide.do("revealPowerPlay", id=play, parts=[{"section": "TITLE"}])
    assert (plays(guide), plays(player)) == ([{"title": "The Chain"}], [])
    guide.do("revealPowerPlay", id=play, parts=[{"section": "FACTION", **spots["factions"][0]}])
    assert plays(player) == [{"title": "The Chain"}]


def test_a_region_has_the_characters_whose_ties_to_it_the_viewer_can_see(guide, player):
    marsh = guide.do("createRegion", "Region { id }", name="The Marsh")["id"]
    here = {"region": marsh}
    born, taught, sworn = (guide.add_character(name) for name in ("Born", "Taught", "Sworn"))
    guide.add_character("Stranger")
    guide.do("createTie", character=born, place=here, relation="PLACE")
    guide.do(
        "createTie", character=taught, group={"name": "Reeds", "place": here}, relation="MENTOR"
    )
    guide.do("createTie", character=sworn, place=here, relation="PLACE", hidden=True)

    def locals(client):
        return names(client.campaign("regions { characters { name } }")["regions"][0]["characters"])

    assert (locals(guide), locals(player)) == (["Born", "Taught", "Sworn"], ["Born", "Taught"])


def test_a_region_has_the_characters_whose_home_culture_lives_there(guide):
    guide.do("createRandomWorld", seed=1, characters=3)
    fields = "cultures { culture } characters { id }"
    world = guide.campaign(f"regions {{ {fields} }} characters {{ id traits {{ name kind }} }}")
    for character in world["characters"]:
        [home] = [trait["name"] for trait in character["traits"] if trait["kind"] == "CULTURE"]
        homelands = [each for each in world["regions"] if {"culture": home} in each["cultures"]]
        assert homelands
        assert all({"id": character["id"]} in each["characters"] for each in homelands)


def test_a_character_has_the_exchanges_that_are_open_and_in_sight(guide, player):
    hero, wolf = guide.add_character(), guide.add_character("Wolf")
    guide.do("rollExchange", character=hero, calls=["Jotunn"], threat=1)
    bite = guide.do("declareExchange", "Exchange { id }", character=wolf, target=hero)
    guide.do("declareExchange", character=hero, hidden=True)
    sheets = player.campaign("characters { openExchanges { id } }")["characters"]
    assert sheets == [{"openExchanges": [bite]}] * 2


def test_in_edge_a_region_has_whoever_has_travelled_there(admin):
    guide = admin.found(ruleset="EDGE")
    player = guide.invite("PLAYER")
    wren = player.do("edgeCreateCharacter", "EdgeCharacter { id }", name="Wren", **STARTING)["id"]
    shoals = guide.do("createRegion", "Region { id }", name="The Shoals")["id"]
    guide.do("edgeTravel", character=wren, to={"region": shoals})
    fields = "edgeCharacters { place { inRegion { name edgeCharacters { name } } } }"
    [sheet] = player.query(f"{{ me {{ {fields} }} }}")["me"]["edgeCharacters"]
    assert sheet["place"]["inRegion"] == {
        "name": "The Shoals",
        "edgeCharacters": [{"name": "Wren"}],
    }


@pytest.mark.parametrize("ruleset", ["awen", "edge"])
@pytest.mark.parametrize("role", ["GUIDE", "SPECTATOR"])
def test_four_times_the_items_take_no_more_queries(admin, ruleset, role):
    def count(share):
        client = imported(admin, rich_export(ruleset, share)).invite(role)
        with counting_queries() as made:
            client.campaign(LINKS[ruleset])
        return len(made)

    assert count(0.04) <= count(0.01) < 50


def test_what_an_import_touched_is_read_with_a_query_for_each_kind(admin):
    guide = imported(admin, rich_export("awen", 0.01))

    def count(fields):
        with counting_queries() as made:
            guide.campaign(f"history {{ nodes {{ touched {{ {fields} }} }} }}")
        return len(made)

    assert count("entity { __typename }") - count("kind") < 20


def test_a_query_can_follow_a_cycle_only_so_far(guide):
    def codes(depth):
        opponents = "opponents { " * depth + "name" + " }" * depth
        reply = guide.graphql(f"{{ campaign {{ factions {{ {opponents} }} }} }}")
        return [error["extensions"]["code"] for error in reply.get("errors", [])]

    assert (codes(3), codes(4)) == ([], ["TOO_COSTLY"])
