"""Changing and deleting what a campaign is made of: notes, the map, drafts, ties and homebrew."""

import pytest

TIES = "ties { id } groups { name }"


@pytest.fixture
def draft(player):
    id = player.do("startDraft", "Draft { id }")["id"]
    player.do("chooseKith", draft=id, kith="Jotunn")
    return id


@pytest.fixture
def region(guide):
    guide.do("drawMap", regions=1)
    return guide.campaign("regions { id }")["regions"][0]["id"]


def tie_to_ferrymen(guide, **more):
    tie = {"character": guide.add_character(), "group": {"name": "Ferrymen"}, "relation": "ENEMY"}
    return guide.do("createTie", "Tie { id group }", **tie | more)


def test_a_seat_is_added_for_a_later_token(guide):
    seat = guide.do("addPlayer", "Player { id }", name="North")["id"]
    assert guide.invite("PLAYER", player=seat).query("{ me { player } }")["me"]["player"] == seat
    assert guide.campaign("players { name }")["players"] == [{"name": "North"}]


def test_a_note_is_revealed_and_then_deleted(guide, player):
    id = guide.do("createNote", "Note { id }", name="Rumour", text="Wolves.", hidden=True)["id"]
    guide.do("updateNote", id=id, hidden=False)
    assert player.campaign("notes { name text }")["notes"] == [
        {"name": "Rumour", "text": "Wolves."}
    ]
    assert player.refused("deleteNote", id=id)["code"] == "FORBIDDEN"
    guide.do("deleteNote", id=id)
    assert guide.campaign("notes { id }")["notes"] == []


def test_a_culture_and_a_praxis_leave_a_hub_that_keeps_its_name(guide, draft, region):
    names = {"regionName": "Rime Coast", "terrain": "shore", "hub": "Saltgate"}
    guide.do("placeCulture", culture="Seafarers", region=region, marker="TRIANGLE", **names)
    guide.do("chooseAffinities", draft=draft, affinities=["Steel Sign", "Sigils"])
    guide.do("placePraxisHub", praxis="Duellist", region=region, marker="TRIANGLE")
    sites = "Region { sites { name cultures praxes } }"
    left = guide.do("removePraxisHub", sites, praxis="Duellist", region=region, marker="TRIANGLE")
    assert left["sites"][0] == {"name": "Saltgate", "cultures": ["Seafarers"], "praxes": []}
    left = guide.do("removeCulture", sites, culture="Seafarers", region=region)
    assert left["sites"][0] == {"name": "Saltgate", "cultures": [], "praxes": []}


def test_only_its_player_rewords_or_discards_a_draft(guide, player, draft):
    rival = guide.invite("PLAYER", "South")
    player.do("updateDraft", draft=draft, name="Hel", notes="Tall.")
    renamed = player.do("updateDraft", "Draft { name notes kith }", draft=draft, name="Hild")
    assert renamed == {"name": "Hild", "notes": "Tall.", "kith": "Jotunn"}
    assert rival.refused("updateDraft", draft=draft, name="Mine")["code"] == "FORBIDDEN"
    assert rival.refused("discardDraft", draft=draft)["code"] == "FORBIDDEN"
    player.do("discardDraft", draft=draft)
    assert guide.campaign("drafts { id }")["drafts"] == []


def test_a_trait_is_moved_and_a_further_one_taken_back(guide, player, draft):
    guide.do("waiveRulesForDraft", draft=draft, rules=["SHARED_EXPERIENCE"])
    player.do("placeTrait", draft=draft, trait="Jotunn", rating=2)
    player.do("addFurtherTrait", draft=draft, trait="Hunter")
    sheet = "Draft { traits { name rating } further waived }"
    assert player.do("removeFurtherTrait", sheet, draft=draft, trait="Hunter") == {
        "traits": [{"name": "Jotunn", "rating": 2}],
        "further": [],
        "waived": ["SHARED_EXPERIENCE"],
    }


def test_the_guide_waives_a_rule_for_the_whole_table(guide, player):
    assert player.refused("waiveRules", rules=["STARTING_SITE"])["code"] == "FORBIDDEN"
    guide.do("waiveRules", rules=["STARTING_SITE"])
    assert player.campaign("creation { waived }")["creation"]["waived"] == ["STARTING_SITE"]


def test_a_hidden_tie_is_revealed_with_its_group_and_then_deleted(guide, player):
    id = tie_to_ferrymen(guide, hidden=True)["id"]
    assert player.campaign(TIES) == {"ties": [], "groups": []}
    guide.do("revealTie", id=id)
    assert player.campaign(TIES) == {"ties": [{"id": id}], "groups": [{"name": "Ferrymen"}]}
    guide.do("deleteTie", id=id)
    assert guide.campaign("ties { id }")["ties"] == []


def test_a_group_is_changed_and_takes_its_ties_when_it_goes(guide):
    id = tie_to_ferrymen(guide)["group"]
    changed = guide.do("updateGroup", "Group { name wants }", id=id, wants="The tolls.")
    assert changed == {"name": "Ferrymen", "wants": "The tolls."}
    guide.do("deleteGroup", id=id)
    assert guide.campaign(TIES) == {"ties": [], "groups": []}


def test_removed_homebrew_leaves_the_catalog(guide):
    book = guide.campaign("catalog { vocations { name } }")
    guide.do("addHomebrew", pack={"vocations": [{"name": "Ice-Cutter", "category": "Menial"}]})
    assert guide.campaign("catalog { vocations { name } }") != book
    guide.do("removeHomebrew", entries=[{"section": "VOCATIONS", "name": "Ice-Cutter"}])
    assert guide.campaign("catalog { vocations { name } }") == book


def test_a_revealed_part_of_a_power_play_is_taken_back(guide, player):
    id = guide.do("createPowerPlay", "PowerPlay { id }", title="Tolls", deed="A theft.")["id"]
    guide.do("updatePowerPlay", id=id, deed="A fire.")
    guide.do("revealPowerPlay", id=id, parts=[{"section": "TITLE"}, {"section": "DEED"}])
    plays = "powerPlays { title strife { deed } }"
    assert player.campaign(plays)["powerPlays"][0]["strife"] == {"deed": "A fire."}
    guide.do("concealPowerPlay", id=id, parts=[{"section": "DEED"}])
    assert "Tolls" in str(player.campaign(plays))
    assert "fire" not in str(player.campaign(plays))
    guide.do("concealPowerPlay", id=id, parts=[{"section": "TITLE"}])
    assert player.campaign(plays)["powerPlays"] == []


def test_a_visitor_comes_and_goes_and_adopted_factions_outlast_their_play(guide):
    id = guide.do("createPowerPlay", "PowerPlay { id }", title="Tolls")["id"]
    guide.do("setPowerPlayFaction", id=id, name="Ferrymen")
    visitors = "PowerPlay { visitors { key who } }"
    [visitor] = guide.do("setPowerPlayVisitor", visitors, id=id, who="A reeve.")["visitors"]
    assert visitor["who"] == "A reeve."
    removal = """mutation ($part: RemoveFromPowerPlayInput!) {
      left: removeFromPowerPlay(input: $part) { ... on PowerPlay { visitors { who } } }
    }"""
    assert guide.query(removal, part={"id": id, "key": visitor["key"]})["left"] == {"visitors": []}
    guide.do("adoptPowerPlay", id=id)
    guide.do("deletePowerPlay", id=id)
    left = guide.campaign("powerPlays { id } factions { name }")
    assert left == {"powerPlays": [], "factions": [{"name": "Ferrymen"}]}
