"""In every update, a field that is left out stays, and null clears one that is optional."""

import pytest

from awen_core.campaign.updates import Update
from awen_core.games import COMMANDS


def test_null_clears_a_projects_mishap_and_leaves_its_name(guide):
    terms = {"character": guide.add_character(), "threat": 1, "mishap": {"name": "Burned"}}
    id = guide.do("startProject", "Project { id }", name="Door", target=5, **terms)["id"]
    read = "Project { name mishap { name } }"
    assert guide.do("updateProject", read, id=id, threat=2)["mishap"] == {"name": "Burned"}
    cleared = guide.do("updateProject", read, id=id, mishap=None, name=None)
    assert cleared == {"name": "Door", "mishap": None}


def test_null_clears_the_names_of_places_drafts_and_scenes(guide):
    region = guide.do("createRegion", "Region { id }", name="Fen", terrain="marsh")["id"]
    guide.do("updateSite", region=region, marker="TRIANGLE", name="Eelbridge")
    guide.do("updateCampaign", water="The Sound")
    guide.do("setScene", present=[], name="The ford")
    draft = guide.do("startDraft", "Draft { id }", name="Hel")["id"]
    guide.do("updateRegion", id=region, terrain=None)
    guide.do("updateSite", region=region, marker="TRIANGLE", name=None)
    guide.do("updateCampaign", water=None)
    guide.do("updateDraft", draft=draft, name=None)
    assert guide.do("setScene", "Scene { name }", present=[]) == {"name": "The ford"}
    guide.do("setScene", present=[], name=None)
    assert guide.campaign(
        "water scene { name } drafts { name } regions { name terrain sites { name } }"
    ) == {
        "water": None,
        "scene": {"name": None},
        "drafts": [{"name": None}],
        "regions": [{"name": "Fen", "terrain": None, "sites": [{"name": None}] * 3}],
    }


def test_null_clears_the_lines_and_links_of_a_power_play(guide):
    id = guide.do("createPowerPlay", "PowerPlay { id }", title="The toll", location="Fen")["id"]
    spot = guide.do("setPowerPlayFaction", "PowerPlay { factions { key } }", id=id, name="Oars")
    side = spot["factions"][0]["key"]
    added = guide.do("setPowerPlayVisitor", "PowerPlay { visitors { key } }", id=id, side=side)
    guide.do("updatePowerPlay", id=id, instigators=side)
    change = """mutation ($to: SetPowerPlayVisitorInput!) {
      setPowerPlayVisitor(input: $to) { __typename }
    }"""
    guide.query(change, to={"id": id, "side": None, **added["visitors"][0]})
    read = "PowerPlay { title location strife { instigators } visitors { side } }"
    play = guide.do("updatePowerPlay", read, id=id, title=None, instigators=None)
    assert (bool(play["title"]), play["location"]) == (False, "Fen")
    assert not any([play["strife"]["instigators"], play["visitors"][0]["side"]])


def test_null_clears_an_edge_archetype(admin):
    gm = admin.found(ruleset="EDGE")
    tracks = dict.fromkeys(("endurance", "ego", "focus", "resources", "willpower"), 3)
    made = gm.do(
        "edgeCreateCharacter", "EdgeCharacter { id }", name="Ash", archetype="Rogue", **tracks
    )
    read = "EdgeCharacter { archetype }"
    assert gm.do("edgeUpdateCharacter", read, archetype=None, **made) == {"archetype": None}


def test_null_never_leaves_an_opponent_with_no_dice(guide):
    wolf = guide.do("createOpponent", "Character { id }", name="Wolf", threat=3)
    assert guide.do("updateCharacter", "Character { threat }", threat=None, **wolf) == {"threat": 3}


@pytest.mark.parametrize("update", [each for each in COMMANDS if issubclass(each, Update)])
def test_every_input_of_an_update_is_described(update):
    assert all(field.description for field in update.model_fields.values())
