"""Encounters, forecasts and warnings through the APIs, with the test standing in for workers."""

import pytest

from harness.sheets import RAIDER, rated
from tests.support.jobs import due, work_off

QUICK = {"party": [{"dice": 4}], "shapes": ["brute"], "trials": 200}
OPTIONS = """query ($id: ID!) { job(id: $id) { encounter {
    met verdict options { shape foes { name dice count injuries } partyWins { value } }
} } }"""
FORECAST = """query ($id: ID!) { job(id: $id) { forecast {
    favourite atRisk { sheet { name } } foes { name dice sheet { threat } }
} } }"""


def test_a_guide_tunes_places_and_forecasts_a_fight(guide, player, database):
    seat = player.query("{ me { player } }")["me"]["player"]
    guide.do("createCharacter", name="Hel", traits=rated(RAIDER), player=seat)
    job = guide.do("tuneEncounter", "Job { id }", **QUICK | {"shapes": ["BRUTE"]})["id"]
    assert len(due(database)) == 2
    work_off(database)
    foes = guide.query(OPTIONS, id=job)["job"]["encounter"]["options"][0]["foes"]
    scene = guide.do("placeLineUp", "Scene { present }", foes=foes, threatHidden=True)
    assert len(scene["present"]) == 1 + sum(foe["count"] for foe in foes)
    job = player.do("forecastScene", "Job { id }", trials=200, method="SAMPLED")["id"]
    work_off(database)
    found = player.query(FORECAST, id=job)["job"]["forecast"]
    assert found["foes"][0] == {"name": foes[0]["name"], "dice": 3, "sheet": {"threat": None}}
    assert found["atRisk"] == [{"sheet": {"name": "Hel"}}]


def test_rest_takes_an_options_foes_as_they_are(guide, database):
    job = guide.post("/v1/jobs", json={"kind": "encounter", **QUICK}).json()["id"]
    work_off(database)
    foes = guide.get(f"/v1/jobs/{job}/result").json()["options"][0]["foes"]
    fight = {"kind": "fight", "party": QUICK["party"], "foes": foes}
    assert guide.post("/v1/jobs", json=fight).status_code == 202
    assert guide.post("/v1/commands/placeLineUp", json={"foes": foes}).is_success
    assert "| Party wins" in guide.get(f"/v1/jobs/{job}/result?format=markdown").text
    assert "seen" not in guide.get(f"/v1/jobs/{job}/spec").json()


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ({"kind": "encounter", **QUICK, "win": 80}, "must be a chance from 0 to 1, such as"),
        ({"kind": "encounter", **QUICK, "shapes": ["swarm"]}, "brute"),
        ({"kind": "encounter"}, "party"),
        ({"kind": "forecast"}, "Nobody in the scene can fight for the party"),
    ],
)
def test_a_bad_spec_gets_a_sentence_that_names_the_cause(guide, spec, words):
    reply = guide.post("/v1/jobs", json=spec)
    assert reply.is_client_error
    assert words in reply.json()["detail"]


def test_a_forecast_needs_a_campaign_of_awen(admin):
    assert admin.post("/v1/jobs", json={"kind": "forecast"}).is_client_error
    reply = admin.found(ruleset="EDGE").post("/v1/jobs", json={"kind": "forecast"})
    assert "A forecast" in reply.json()["detail"]


def test_a_name_stays_text_in_a_forecasts_markdown(guide, database):
    guide.add_character()
    guide.do("createOpponent", name="<b>[Troll](x)", threat=2)
    job = guide.post("/v1/jobs", json={"kind": "forecast", "method": "sampled", "trials": 9})
    work_off(database)
    text = guide.get(f"/v1/jobs/{job.json()['id']}/result?format=markdown").text
    assert r"- \<b\>\[Troll\](x) rolls 2 dice." in text
    assert "<b>" not in text


def test_a_series_warns_in_both_apis(guide):
    hel = guide.add_character()
    guide.do("setInjuries", character=hel, family={"name": "Wounded"}, ratings=[1, 2, 3, 4])
    select = "Exchange { id warnings { sheet { id } out text } }"
    turn = guide.do("triggerSeries", select, character=hel, family="Wounded")
    (warning,) = guide.get(f"/v1/exchanges/{turn['id']}/warnings").json()
    assert turn["warnings"] == [{"sheet": {"id": hel}, "out": 1, "text": warning["text"]}]


def test_a_line_up_with_tactics_plays_itself_with_the_encounters_injury(guide, player):
    guide.add_character(player=player.read("me")["player"])
    line_up = {"foes": [{"name": "Wolf", "dice": 2, "count": 2}], "injury": {"name": "Mauled"}}
    guide.command("placeLineUp", **line_up, tactics={})
    guide.command("playRound")
    attacks = player.campaign("openExchanges { actor { name stakes { injury { name } } } }")
    assert [each["actor"] for each in attacks["openExchanges"]] == [
        {"name": name, "stakes": {"injury": {"name": "Mauled"}}} for name in ("Wolf", "Wolf 2")
    ]
