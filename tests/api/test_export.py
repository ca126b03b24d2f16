import json
from codecs import BOM_UTF8

import pytest

from awen_api.features.housekeeping import Housekeeping
from awen_api.features.sample import add_sample
from harness.processes import eventually
from harness.sheets import RAIDER
from tests.support.exports import ids_in, numbered, with_notes

PACK = {"vocations": [{"name": "Ice-Cutter", "category": "Menial"}]}


@pytest.fixture
def sample(service):
    return add_sample(service)


@pytest.fixture
def host(anyone, sample):
    host = anyone.using(sample.tokens["guide"])
    host.do("addHomebrew", pack=PACK)
    host.do("createNote", name="=1+1", text="<b>Jif</b> 李 0123456789abcdef0123")
    for _ in range(2):
        host.do("rollExchange", character=sample.characters[0], calls=["Jotunn"], threat=2)
    host.do("undo", **host.campaign("revision"))
    host.do("deleteCharacter", id=sample.characters[2])
    return host


def export(client):
    return client.get(f"/v1/campaigns/{client.campaign_id}/export").text


def bring_in(admin, document):
    response = admin.post("/v1/campaigns/import", content=document)
    assert response.status_code == 201, response.text
    return admin.using(response.json()["tokens"]["guide"])


def test_export_import_export_gives_equal_content_with_new_ids_and_no_tokens(admin, host):
    first = export(host)
    second = export(bring_in(admin, first))
    assert numbered(second) == numbered(first)
    assert not set(ids_in(first)) & set(ids_in(second))
    assert "0123456789abcdef0123" in second
    assert "awen_" not in first


def test_an_imported_campaign_plays_on_and_undo_stops_at_its_history(admin, host):
    guide = bring_in(admin, BOM_UTF8 + export(host).replace("\n", "\r\n").encode())
    heidrun = guide.campaign("characters { id }")["characters"][0]["id"]
    latest = guide.do("rollExchange", "Exchange { id }", character=heidrun, calls=[], threat=1)
    assert guide.campaign("exchanges { nodes { id } }")["exchanges"]["nodes"][2] == latest
    guide.do("undo", **guide.campaign("revision"))
    assert "nothing left" in guide.refused("undo", **guide.campaign("revision"))["message"]


def test_a_players_export_imports_as_the_world_they_saw(admin, host, sample):
    player = host.using(sample.tokens["player"])
    guide = bring_in(admin, export(player))
    world = "characters { name wealth } factions { name } exchanges { nodes { account } }"
    assert guide.campaign(world) == player.campaign(world)
    assert len(guide.campaign("changes(since: 0) { changes { id } }")["changes"]["changes"]) > 30


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:-50], "it ends too soon"),
        (lambda text: text.replace('"version":1', '"version":2'), "version 2"),
        (
            lambda text: text.replace('"marker":"circle"', '"marker":"square"'),
            "a square and a circle",
        ),
        (lambda text: text[: text.index('"history"')] + '"history":{}}', "is a list"),
        (lambda text: "{}", "not an Awen export"),
        (lambda text: text.replace('"kind":"tie"', '"kind":"tye"'), "not a kind of entity"),
        (lambda text: text.replace('{"revision":90,', '{"revision":89,'), "repeats"),
        (
            lambda text: text.replace('"wealth":50', '"wealth":-1'),
            "wealth must be at least 0.",
        ),
    ],
)
def test_a_faulty_import_names_its_cause_and_leaves_nothing(admin, host, stored_text, spoil, cause):
    before = stored_text()
    response = admin.post("/v1/campaigns/import", content=spoil(export(host)))
    assert (response.status_code, stored_text() == before) == (422, True)
    assert cause in response.json()["detail"]


def test_importing_a_campaign_takes_the_admin_key(host):
    assert host.post("/v1/campaigns/import", content=export(host)).status_code == 403


def test_a_character_moves_with_their_past_and_their_history(host, guide, player, sample):
    document = host.get(f"/v1/characters/{sample.characters[0]}/export").text
    path = f"/v1/campaigns/{guide.campaign_id}/characters/import"
    assert player.post(path, content=document).status_code == 403
    assert "not of a character" in guide.post(path, content=export(host)).json()["detail"]
    keys = [{"Idempotency-Key": key} for key in "aab"]
    ids = {guide.post(path, content=document, headers=key).json()["id"] for key in keys}
    sheet = "characters { name gear { name } traits { name rating } answers { answer } }"
    assert guide.campaign(sheet)["characters"] == host.campaign(sheet)["characters"][:1] * 2
    world = guide.campaign(
        "groups { name } homebrew { pack { vocations { name } } } history { nodes { command } }"
    )
    assert len(ids - {sample.characters[0]}) == 2
    assert [group["name"] for group in world["groups"]][:2] == ["Old Torvrun", "The Grey Oars"]
    assert world["homebrew"]["pack"]["vocations"] == []
    assert {"command": "buyGear"} in world["history"]["nodes"]


def test_a_character_brings_only_the_homebrew_that_they_use(host, guide):
    old = {
        "cultures": [{"name": "Ferrymen", "kith": "Jotunn"}],
        "vocation_categories": [{"name": "Afloat"}, {"name": "Ashore"}],
        "vocations": [{"name": "Pilot", "category": "Afloat"}],
    }
    host.do("addHomebrew", pack=old)
    guide.do("addHomebrew", pack={"vocations": [{"name": "Ferrymen", "category": "Menial"}]})
    traits = RAIDER.replace("Raider", "Apprentice (Pilot)")
    document = host.get(f"/v1/characters/{host.add_character('Askr', traits)}/export").text
    response = guide.post(f"/v1/campaigns/{guide.campaign_id}/characters/import", content=document)
    assert response.json()["name"] == "Askr"
    sections = "cultures { name } vocations { name } vocationCategories { name }"
    assert guide.campaign(f"homebrew {{ pack {{ {sections} }} }}")["homebrew"]["pack"] == {
        "cultures": [],
        "vocations": [{"name": "Ferrymen"}, {"name": "Pilot"}],
        "vocationCategories": [{"name": "Afloat"}],
    }


def test_an_imported_opponent_is_told_from_their_namesake(guide):
    wolf = guide.do("createOpponent", "Character { id }", name="Wolf", threat=2)["id"]
    document = guide.get(f"/v1/characters/{wolf}/export").text
    response = guide.post(f"/v1/campaigns/{guide.campaign_id}/characters/import", content=document)
    assert response.json()["name"] == "Wolf 2"


def test_an_export_reads_the_same_with_its_fields_in_any_order(admin, host):
    first = export(host)
    second = export(bring_in(admin, json.dumps(json.loads(first), sort_keys=True, indent=2)))
    assert numbered(second) == numbered(first)


def test_a_campaign_import_sent_twice_with_one_key_is_one_campaign(admin, host):
    def send(document, **headers):
        return admin.post("/v1/campaigns/import", content=document, headers=headers)

    document, key = export(host), {"Idempotency-Key": "once"}
    first = send(document, **key).json()
    assert send(document, **key).json() == first
    assert admin.using(first["tokens"]["guide"]).campaign_id == first["campaign"]
    assert send(document + " ", **key).status_code == 409
    assert send(document).json()["campaign"] != first["campaign"]
    assert len(admin.query("{ campaigns { id } }")["campaigns"]) == 3


def test_entities_with_no_history_arrive_in_small_entries_and_all_sync(admin, guide):
    guide = bring_in(admin, with_notes(export(guide), 150))
    history = json.loads(export(guide))["history"][1:]
    assert [entry["command"] for entry in history] == ["importCampaign"] * 3
    assert max(len(json.dumps(entry)) for entry in history) < 1_200_000
    assert sum(len(entry["changes"]) for entry in history) == 150


def test_a_large_campaign_vanishes_at_once_and_is_swept_away(admin, guide, database, stored_text):
    large = bring_in(admin, with_notes(export(guide), 150))
    id = large.campaign_id
    large.do("deleteCampaign", id=id)
    assert large.get(f"/v1/campaigns/{id}/export").status_code == 401
    assert admin.query("{ campaigns { id } }")["campaigns"] == [{"id": guide.campaign_id}]
    assert admin.refused("replaceGuideToken", campaign=id)["code"] == "NOT_FOUND"
    assert id in stored_text()
    with Housekeeping(database):
        eventually(lambda: id not in stored_text())
    assert guide.campaign("name")


def test_an_import_that_fails_late_leaves_nothing(admin, guide, stored_text):
    document, before = with_notes(export(guide), 150), stored_text()
    response = admin.post("/v1/campaigns/import", content=document.replace('"role"', '"rule"'))
    assert (response.status_code, stored_text() == before) == (422, True)


def test_a_character_who_cannot_be_exported_is_a_problem_document(guide, player):
    hidden = guide.do("createOpponent", "Character { id }", name="Wolf", threat=2, hidden=True)
    response = player.get(f"/v1/characters/{hidden['id']}/export")
    assert (response.status_code, response.json()["code"]) == (404, "not_found")
