"""What GraphQL can read, REST can too."""

import pytest

from tests.support.jobs import work_off

FIGHT = {"party": [{"dice": 3}], "foes": [{"dice": 2}]}


def test_an_open_exchange_gives_its_turns_and_its_odds(guide, player, heidrun):
    id = player.command("declareExchange", character=heidrun)["id"]
    assert player.read(f"exchanges/{id}/odds") is None
    guide.command("respondToExchange", exchange=id, threat=1)
    player.command("callTraits", exchange=id, calls=["Jotunn"])
    assert player.read(f"exchanges/{id}/odds")["win"] == 0.5
    assert "roll_dice" in player.read(f"exchanges/{id}/turns")["turns"][0]["may"]
    player.command("rollDice", exchange=id)
    assert player.read(f"exchanges/{id}/turns") == {"turns": [], "obstacle": None, "room": None}


def test_advice_is_asked_for_with_a_post_that_a_reader_may_send(guide, heidrun):
    reader, roll = guide.invite("GUIDE", readOnly=True), {"character": heidrun, "calls": ["Jotunn"]}
    advice = reader.post("/v1/advice/threat", json={"roll": roll, "chance": 0.5}).json()
    assert advice["nearest"]["threat"] == 1
    odds = reader.post("/v1/advice/odds", json={"roll": roll, "against": {"threat": 1}}).json()
    assert odds["win"] == 0.5


def test_a_draft_is_guided(guide, player):
    id = player.command("startDraft")["id"]
    player.command("chooseKith", draft=id, kith="Jotunn")
    assert player.read(f"drafts/{id}/guidance")["next"][0]["step"] == "draw_map"
    assert player.read(f"drafts/{id}/questions")["answers"] == []
    assert guide.read(f"campaigns/{guide.campaign_id}/creation")["kiths_in_play"] == ["Jotunn"]


def test_history_and_search_are_as_in_graphql(guide, player, heidrun):
    campaign = f"campaigns/{guide.campaign_id}"
    [entry] = player.read(f"{campaign}/history", last=1)["nodes"]
    assert (entry["command"], entry["touched"][0]["after"]["id"]) == ("createCharacter", heidrun)
    assert [found["id"] for found in player.read(f"{campaign}/search", name="heid")] == [heidrun]


def test_edges_odds_use_the_dice_of_the_tokens_campaign(anyone, edge):
    guide, _, _ = edge
    guide.command("edgeUpdateSettings", dice={"count": 3, "sides": 4})
    asked = [
        anyone.read("edge/odds", position="daring"),
        guide.read("edge/odds", position="DARING"),
    ]
    asked.append(guide.read("edge/odds", position="daring", sides=6))
    assert [(odds["dice"], odds["sides"]) for odds in asked] == [(2, 6), (3, 4), (3, 6)]


def test_a_jobs_spec_can_be_submitted_again_and_holds_no_snapshot(anyone, sample, database):
    guide = anyone.using(sample.tokens["guide"])
    fight = FIGHT | {"party": [{"character": sample.characters[0], "calls": []}], "trials": 10}
    for job in (
        guide.command("simulateFight", **fight),
        guide.command("submitPowerPlay", drafts=1),
    ):
        work_off(database)
        spec = guide.read(f"jobs/{job['id']}/spec")
        assert not {"seen", "commission"} & set(spec)
        assert guide.post("/v1/jobs", json=spec).json()["id"] == job["id"]
        assert "has no rows" in guide.get(f"/v1/jobs/{job['id']}/rows").json()["detail"]


@pytest.mark.parametrize(
    ("mutation", "spec"),
    [
        ("submitOddsTable", {"dice": [1, 2], "against": [1, 2]}),
        ("edgeSubmitOddsTable", {"position": ["daring"]}),
        ("edgeSubmitHarmTable", {"harm": [3, 9]}),
    ],
)
def test_any_table_is_read_a_page_at_a_time(admin, database, mutation, spec):
    job = f"jobs/{admin.command(mutation, **spec)['id']}"
    assert admin.get(f"/v1/{job}/rows").status_code == 409
    work_off(database)
    rows = admin.read(f"{job}/result")["rows"]
    page = {"nodes": rows[1:3], "total": 4, "next_offset": 3}
    assert admin.read(f"{job}/rows", first=2, offset=1) == page


def test_a_path_may_end_in_a_slash_and_be_asked_with_head(guide):
    assert guide.get("/v1/me/").json() == guide.read("me")
    assert guide.request("HEAD", "/v1/me").status_code == 200
    assert guide.get("/v1/characters/{id}/sheet").json()["detail"].endswith('the id "{id}".')
