"""Simulations and advice through the APIs, with the test standing in for the workers."""

import pytest

from tests.support.jobs import work_off

DUEL = {"party": [{"dice": 4}], "foes": [{"dice": 3}]}
PLAIN = {
    "fight": (DUEL, "partyWins"),
    "project": ({"worker": {"dice": 4}, "threat": 3, "target": 3}, "finished"),
    "healing": ({"patient": {"dice": 3, "injuries": [5]}}, "healed"),
    "runeDuel": ({"challenger": {"dice": 4}, "rival": {"dice": 3}, "target": 3}, "challengerWins"),
}
THREAT = """query ($id: ID!, $help: [HelpRequestInput!]! = []) { %s }"""
ASK = """threatAdvice(input: {roll: {character: $id, calls: ["Raider"], help: $help}, chance: 0.5})
  { nearest { threat name } }"""


@pytest.mark.parametrize("kind", PLAIN)
def test_each_kind_has_a_typed_result_once_it_is_done(admin, database, kind):
    fields, figure = PLAIN[kind]
    job = admin.do(f"simulate{kind[0].upper()}{kind[1:]}", "Job { id }", **fields)["id"]
    query = f"query ($id: ID!) {{ job(id: $id) {{ {kind} {{ method {figure} {{ value }} }} }} }}"
    assert admin.query(query, id=job)["job"][kind] is None
    work_off(database)
    found = admin.query(query, id=job)["job"][kind]
    assert found["method"] == "EXACT"
    assert found[figure]["value"] > 0.5


def test_a_job_works_from_the_sheets_as_they_were_when_it_was_accepted(guide, database):
    troll = guide.do("createOpponent", "Character { id }", name="Troll", threat=3)["id"]
    specs = DUEL, DUEL | {"foes": [{"character": troll}]}
    jobs = [guide.post("/v1/jobs", json={"kind": "fight", **spec}).json()["id"] for spec in specs]
    guide.do("updateCharacter", id=troll, threat=9)
    work_off(database)
    plain, real = (guide.get(f"/v1/jobs/{job}/result").json() for job in jobs)
    assert real["party_wins"] == pytest.approx(plain["party_wins"])
    assert (real["foes"][0]["name"], real["foes"][0]["character"]) == ("Troll", troll)


@pytest.mark.parametrize(("secrecy", "status"), [("hidden", 404), ("threatHidden", 403)])
def test_a_player_cannot_simulate_what_the_guide_hides(guide, player, secrecy, status):
    made = guide.do("createOpponent", "Character { id }", name="Troll", threat=3, **{secrecy: True})
    spec = {"kind": "fight", **DUEL, "foes": [{"character": made["id"]}]}
    assert player.post("/v1/jobs", json=spec).status_code == status
    assert guide.post("/v1/jobs", json=spec).status_code == 202


def test_one_request_gets_ten_pieces_of_advice_and_no_more(guide):
    hel = guide.add_character()
    reply = guide.graphql(THREAT % " ".join(f"a{n}: {ASK}" for n in range(11)), id=hel)
    assert reply["data"]["a9"] == {"nearest": {"threat": 1, "name": "Weak"}}
    assert [error["extensions"]["code"] for error in reply["errors"]] == ["TOO_COSTLY"]


def test_advice_that_would_take_too_long_is_refused(guide):
    made = [guide.do("createOpponent", "Character { id }", name="Ox", threat=60) for _ in range(7)]
    giant, *oxen = (each["id"] for each in made)
    query = THREAT % ASK.replace('"Raider"', "")
    reply = guide.graphql(query, id=giant, help=[{"creature": ox} for ox in oxen])
    assert reply["errors"][0]["extensions"]["code"] == "TOO_COSTLY"


def test_advice_on_placing_gives_chances_in_both_apis_until_the_requests_budget_is_spent(guide):
    made = [guide.do("createOpponent", "Character { id }", name="Ox", threat=1) for _ in range(2)]
    sides = {"character": made[0]["id"], "target": made[1]["id"]}
    stakes = {"outcome": "INJURE", "injury": {"name": "Wounded"}}
    faces = {"entered": {"faces": [6]}, "response": {"entered": {"faces": [1]}}}
    blow = guide.do("rollExchange", "Exchange { id }", stakes=stakes, **sides, **faces)["id"]
    rest = guide.post("/v1/advice/placement", json={"exchange": blow}).json()
    asked = "placementAdvice(input: {exchange: $id}) { whyNoFight options { winsFight { value } } }"
    aliases = " ".join(f"a{n}: {asked}" for n in range(10))
    first, *_, last = guide.query(f"query ($id: ID!) {{ {aliases} }}", id=blow).values()
    wins = [option["wins_fight"]["value"] for option in rest["options"]]
    assert [option["winsFight"]["value"] for option in first["options"]] == wins
    assert 0.5 < min(wins) < max(wins) < 1
    assert "too large" in last["whyNoFight"]
    assert len(last["options"]) == len(wins)
