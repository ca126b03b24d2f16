"""Edge's sheets, clocks, rolls and downtime."""

import pytest

from tests.support.edge import STARTING

QUESTION = "Who profits?"


@pytest.fixture
def guide(admin):
    return admin.found("The Glass Coast", ruleset="EDGE")


@pytest.fixture
def isaude(guide):
    sheet = STARTING | {"name": "Isaude", "searchQuestions": [QUESTION], "vinmarh": 1000}
    return guide.do("edgeCreateCharacter", "EdgeCharacter { id }", **sheet)["id"]


def test_a_sheet_is_handed_to_a_player_reworded_and_deleted(guide, player, isaude):
    assert player.refused("edgeUpdateCharacter", id=isaude, notes="Mine.")["code"] == "FORBIDDEN"
    guide.do("edgeAssignCharacter", id=isaude, **player.query("{ me { player } }")["me"])
    sheet = player.do(
        "edgeUpdateCharacter", "EdgeCharacter { name notes }", id=isaude, notes="Mine."
    )
    assert sheet == {"name": "Isaude", "notes": "Mine."}
    guide.do("edgeDeleteCharacter", id=isaude)
    assert guide.campaign("edgeCharacters { id }")["edgeCharacters"] == []


def test_edge_and_money_are_spent_but_never_overspent(guide, isaude):
    fields = "EdgeCharacter { ego { current } vinmarh }"
    spent = guide.do("edgeSpend", fields, character=isaude, ego=1, vinmarh=10)
    assert spent == {"ego": {"current": STARTING["ego"] - 1}, "vinmarh": 990}
    assert guide.refused("edgeSpend", character=isaude, vinmarh=991)["code"] == "AGAINST_THE_RULES"


def test_an_asset_is_bought_at_its_price(guide, isaude):
    tiers = guide.query("{ edgeTables { wealth { priceVinmarh } } }")["edgeTables"]["wealth"]
    price = tiers[2]["priceVinmarh"]
    fields = "EdgeCharacter { vinmarh assets { name tier } }"
    bought = guide.do("edgeBuyAsset", fields, character=isaude, name="Mule", tier=2)
    assert bought == {"vinmarh": 1000 - price, "assets": [{"name": "Mule", "tier": 2}]}


def test_a_clock_is_ticked_shortened_and_deleted(guide):
    id = guide.do("edgeCreateClock", "EdgeClock { id }", name="Alarm", size=6)["id"]
    fields = "EdgeClock { ticks full }"
    assert guide.do("edgeTickClock", fields, id=id, ticks=4) == {"ticks": 4, "full": False}
    assert guide.do("edgeUpdateClock", fields, id=id, size=4) == {"ticks": 4, "full": True}
    guide.do("edgeDeleteClock", id=id)
    assert guide.campaign("edgeClocks { id }")["edgeClocks"] == []


def test_a_hidden_reaction_is_shown_to_the_table(guide, spectator, isaude):
    react = {"character": isaude, "position": "DARING", "entered": 2, "hidden": True}
    id = guide.do("edgeReact", "EdgeRoll { id }", **react)["id"]
    rolls = "edgeRolls { nodes { action total } }"
    assert spectator.campaign(rolls)["edgeRolls"]["nodes"] == []
    guide.do("edgeRevealRoll", roll=id)
    assert spectator.campaign(rolls)["edgeRolls"]["nodes"] == [{"action": "REACTION", "total": 2}]


def test_a_successful_search_is_owed_both_answers(guide, isaude):
    search = {"ownQuestion": "Where is the key?", "sheetQuestion": QUESTION, "entered": 11}
    id = guide.do("edgeSearch", "EdgeRoll { id }", character=isaude, position="DARING", **search)[
        "id"
    ]
    answers = {"ownAnswer": "In the well.", "sheetAnswer": "The reeve."}
    fields = "EdgeRoll { search { ownAnswer sheetAnswer } }"
    assert guide.do("edgeAnswerSearch", fields, roll=id, **answers)["search"] == answers


def test_each_downtime_activity_takes_its_ticks(guide, isaude):
    def spend(activity, **fields):
        ticks = "EdgeCharacter { downtimeTicks }"
        return guide.do(activity, ticks, character=isaude, **fields)["downtimeTicks"]

    clock = guide.do("edgeCreateClock", "EdgeClock { id }", name="Boat", size=4, character=isaude)
    assert spend("edgeMarshalAlly", allies="Ferrymen", quest="Find the key.") == 0
    assert spend("edgeAdvanceProject", clock=clock["id"], progress=2) == 1
    assert spend("edgeTravel", weekOrMore=True) == 3
    assert spend("edgeTrain", name="Riposte") == 6
    after = guide.campaign("edgeClocks { ticks } edgeCharacters { entries { kind } }")
    assert after["edgeClocks"] == [{"ticks": 2}]
    assert after["edgeCharacters"] == [{"entries": [{"kind": "QUEST"}, {"kind": "ADVANCEMENT"}]}]
