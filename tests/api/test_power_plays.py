import pytest

from tests.support.jobs import work_off


@pytest.fixture
def job(guide, database):
    guide.add_character()
    guide.do("createFaction", name="The Hidden Ones", hidden=True)
    pins = {"instigator": "The Hidden Ones"}
    id = guide.do("submitPowerPlay", "Job { id }", seed=7, pins=pins)["id"]
    work_off(database)
    return id


def test_a_result_has_names_filled_in_as_json_and_as_markdown(guide, job):
    draft = guide.get(f"/v1/jobs/{job}/result").json()["drafts"][0]
    names = {faction["name"] for faction in draft["factions"]}
    assert draft["strife"]["instigators"] == "The Hidden Ones"
    assert all(set(faction["opposed_by"]) < names for faction in draft["factions"])
    typed = guide.query(f'{{ job(id: "{job}") {{ drafts {{ markdown }} }} }}')["job"]["drafts"]
    assert guide.get(f"/v1/jobs/{job}/result?format=markdown").text.startswith(typed[0]["markdown"])


def test_power_plays_are_for_their_own_guide_alone(admin, guide, player, job):
    spec = {"kind": "power_play", "campaign": guide.campaign_id, "seed": 7}
    assert guide.post("/v1/jobs", json=spec).status_code == 202
    assert player.post("/v1/jobs", json=spec).status_code == 403
    assert admin.found("Another").post("/v1/jobs", json=spec).status_code == 404
    assert player.get(f"/v1/jobs/{job}/result").status_code == 404
    assert guide.post("/v1/jobs", json=spec | {"pins": {"target": "Nobody"}}).status_code == 422


def test_a_player_gets_only_what_is_revealed_by_any_route(guide, player, job):
    play = guide.do("keepPowerPlayDraft", "PowerPlay { id }", job=job)["id"]
    guide.do("adoptPowerPlay", id=play)
    assert player.campaign("powerPlays { id }") == {"powerPlays": []}
    guide.do("revealPowerPlay", id=play, parts=[{"section": "LOCATION"}])
    assert player.campaign("powerPlays { location factions { name } }") == {
        "powerPlays": [{"location": "Crossways", "factions": []}]
    }
    for route in ("export", "changes?since=0"):
        reply = player.get(f"/v1/campaigns/{guide.campaign_id}/{route}")
        assert "Crossways" in reply.text
        assert "Hidden Ones" not in reply.text
    assert "Hidden Ones" not in str(player.campaign("history { nodes { touched { after } } }"))


def test_an_imported_power_play_still_follows_a_renaming(admin, guide, job):
    guide.do("keepPowerPlayDraft", job=job)
    export = guide.get(f"/v1/campaigns/{guide.campaign_id}/export").json()
    copy = admin.using(admin.post("/v1/campaigns/import", json=export).json()["tokens"]["guide"])
    copy.do("updateFaction", id=copy.campaign("factions { id }")["factions"][0]["id"], name="Owls")
    (play,) = copy.campaign("powerPlays { markdown findings { message } }")["powerPlays"]
    assert "Hidden Ones" not in play["markdown"]
    assert play["findings"] == []
