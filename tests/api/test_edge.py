"""Edge on the shared service: its ruleset, secrets, sync, search, exports and jobs."""

import csv

import pytest

from tests.support.edge import STARTING
from tests.support.jobs import work_off

ROLL = "EdgeRoll { id }"


@pytest.fixture
def guide(admin):
    return admin.found("The Glass Coast", ruleset="EDGE")


def add(client, name="Isaude", **fields):
    made = client.do("edgeCreateCharacter", "EdgeCharacter { id }", name=name, **STARTING | fields)
    return made["id"]


def test_each_game_refuses_the_others_commands_and_shares_the_rest(admin, guide):
    awen = admin.found()
    assert awen.refused("edgeCreateClock", name="Alarm", size=4)["message"] == (
        "edgeCreateClock is part of Edge, and this campaign plays Awen."
    )
    assert "plays Edge" in guide.refused("startDraft", name="Hel")["message"]
    assert guide.campaign("ruleset revision") == {"ruleset": "EDGE", "revision": 1}
    for shared in ("createRegion", "createFaction", "createNote"):
        guide.do(shared, name="The Shoals")
    for field in ("catalog", "creation", "homebrew", "scene"):
        assert guide.campaign(f"{field} {{ __typename }}") == {field: None}
    assert awen.campaign("edgeSettings { id }") == {"edgeSettings": None}


def test_tables_and_odds_need_no_token_and_follow_the_campaigns_dice(anyone, guide):
    odds = "{ edgeOdds(position: DARING, modifier: 0) { bad success perfect } }"
    assert anyone.query(odds)["edgeOdds"] == {"bad": 21 / 36, "success": 14 / 36, "perfect": 1 / 36}
    guide.do("edgeUpdateSettings", dice={"count": 1, "sides": 20})
    assert guide.query(odds)["edgeOdds"]["perfect"] == 9 / 20
    tables = anyone.query("{ edgeTables { verdicts { bonus } wealth { name } downtime { name } } }")
    assert [len(rows) for rows in tables["edgeTables"].values()] == [48, 10, 10]
    too_many = anyone.graphql("{ edgeOdds(position: DARING, dice: 21) { bad } }")
    assert too_many["errors"][0]["extensions"]["code"] == "INVALID_INPUT"


def test_the_rest_sheet_is_an_edge_sheet(player, anyone):
    sheet = player.get(f"/v1/characters/{add(player, wealth=3)}/sheet").json()
    assert (sheet["ruleset"], sheet["wealth_name"], sheet["ego"]["current"]) == (
        "edge",
        "Average",
        3,
    )
    assert "EdgeCharacterView" in anyone.get("/v1/openapi.json").json()["components"]["schemas"]


def test_nothing_hidden_reaches_a_player_by_any_route(guide, player):
    isaude = add(player)
    spy = add(guide, "SECRET spy", hidden=True)
    clock = guide.do("edgeCreateClock", "EdgeClock { id }", name="SECRET", size=6, hidden=True)[
        "id"
    ]
    guide.do("edgeCorrectCharacter", id=isaude, guideNotes="SECRET")
    guide.do("edgeCreateClock", name="SECRET project", size=4, character=spy)
    act = {"position": "DARING", "entered": 9}
    guide.do("edgeTakeRisk", character=spy, intent="SECRET", **act)
    guide.do("edgeTakeRisk", character=isaude, intent="SECRET", hidden=True, **act)
    guide.do("edgeDealHarm", character=spy, attribute="EGO", amount=2, cause="SECRET")
    roll = guide.do("edgeRally", ROLL, character=isaude, ally=spy, **act)["id"]
    guide.do("edgeTakeConsequence", roll=roll, clock=clock)
    guide.do("edgeTakeBonus", roll=roll, disadvantage="SECRET", target=spy)
    seen = player.campaign("""edgeCharacters { id guideNotes } edgeClocks { name }
        edgeRolls { nodes { intent } } edgeHarms { nodes { cause } } search(name: "secret") { id }
        history { nodes { touched { before after } } }""")
    base = f"/v1/campaigns/{player.campaign_id}"
    everything = str(seen) + player.get(f"{base}/changes").text + player.get(f"{base}/export").text
    assert [word for word in ("SECRET", spy, clock) if word in everything] == []
    assert (len(seen["edgeRolls"]["nodes"]), roll in everything) == (1, True)
    assert player.get(f"/v1/characters/{spy}/sheet").status_code == 404
    assert player.refused("edgeRest", character=spy)["code"] == "NOT_FOUND"
    assert len(guide.campaign('search(name: "secret") { id }')["search"]) == 3


def test_hiding_a_character_takes_their_rolls_and_harm_off_a_phone(guide, spectator):
    warden = add(guide, "Warden")
    guide.do("edgeTakeRisk", character=warden, position="DARING")
    guide.do("edgeDealHarm", character=warden, attribute="EGO", step="MAJOR")
    since = guide.campaign("revision")["revision"]
    guide.do("edgeCorrectCharacter", id=warden, hidden=True)
    changes = spectator.campaign(f"changes(since: {since}) {{ changes {{ kind removed }} }}")
    assert {(c["kind"], c["removed"]) for c in changes["changes"]["changes"]} == {
        ("edge character", True),
        ("edge roll", True),
        ("edge harm", True),
    }


def test_a_phone_gains_and_loses_the_words_of_a_roll_along_with_its_roller(guide, player):
    isaude, spy = add(player), add(guide, "Spy", hidden=True)
    roll = guide.do("edgeTakeRisk", ROLL, character=spy, position="DARING", entered=9)["id"]
    guide.do("edgeTakeBonus", roll=roll, harm="EGO", target=isaude, words="A whisper")
    guide.do("edgeTakeConsequence", roll=roll, words="Seen")
    roll = guide.do("edgeTakeRisk", ROLL, character=spy, position="DARING", entered=12)["id"]
    guide.do("edgeTakeBonus", roll=roll, harm="EGO", words="A guard falls")

    def causes_sent(hidden):
        since = guide.campaign("revision")["revision"]
        guide.do("edgeCorrectCharacter", id=spy, hidden=hidden)
        page = player.campaign(f"changes(since: {since}) {{ changes {{ kind data }} }}")["changes"]
        return {
            c["data"] and c["data"]["cause"] for c in page["changes"] if c["kind"] == "edge harm"
        }

    assert causes_sent(hidden=False) == {"A whisper", "A guard falls"}
    assert causes_sent(hidden=True) == {"", None}


def test_a_roll_sent_twice_is_made_once_and_survives_undo(guide, player):
    act = {"character": add(player), "position": "DARING", "key": "once"}
    assert player.do("edgeTakeRisk", ROLL, **act) == player.do("edgeTakeRisk", ROLL, **act)
    guide.do("undo", revision=guide.campaign("revision")["revision"])
    assert player.campaign("edgeRolls { nodes { takenBack } }")["edgeRolls"]["nodes"] == [
        {"takenBack": True}
    ]


def test_a_campaign_and_a_character_travel_by_export(admin, guide, player):
    isaude = add(player, assets=[{"name": "Boat", "tier": 6}])
    roll = player.do("edgeTakeRisk", ROLL, character=isaude, position="DARING", entered=3)["id"]
    guide.do("edgeTakeConsequence", roll=roll, harm="EGO")
    fields = "ruleset edgeCharacters { name harm { faces } } edgeRolls { nodes { total } }"
    for viewer in (guide, player):
        export = viewer.get(f"/v1/campaigns/{guide.campaign_id}/export").content
        copy = admin.using(
            admin.post("/v1/campaigns/import", content=export).json()["tokens"]["guide"]
        )
        assert copy.campaign(fields) == guide.campaign(fields)
    sheet = guide.get(f"/v1/characters/{isaude}/export").content
    arrived, refused = (
        host.post(f"/v1/campaigns/{host.campaign_id}/characters/import", content=sheet).json()
        for host in (admin.found(ruleset="EDGE"), admin.found())
    )
    assert (arrived["assets"][0]["name"], arrived["pending_harm"]) == ("Boat", [])
    assert "plays Awen" in refused["detail"]


@pytest.mark.parametrize(
    ("mutation", "ranges", "count", "column", "first"),
    [
        ("edgeSubmitOddsTable", {"modifier": list(range(160))}, 2560, "bad_exact", "7/12"),
        ("edgeSubmitHarmTable", {"harmDice": [2]}, 2, "light_exact", "1/12"),
    ],
)
def test_both_tables_are_jobs_with_csv(player, database, mutation, ranges, count, column, first):
    job = player.do(mutation, "Job { id }", **ranges)["id"]
    work_off(database)
    rows = player.get(f"/v1/jobs/{job}/result").json()["rows"]
    lines = csv.DictReader(player.get(f"/v1/jobs/{job}/result?format=csv").text.splitlines())
    assert (len(rows), rows[0][column]) == (count, first)
    assert [line[column] for line in lines] == [row[column] for row in rows]


def test_an_edge_campaign_gets_no_power_play(admin):
    guide = admin.found(ruleset="EDGE")
    refusal = guide.post("/v1/jobs", json={"kind": "power_play", "campaign": guide.campaign_id})
    assert "this campaign plays Edge" in refusal.json()["detail"]
