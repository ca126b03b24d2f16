from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import select
from starlette.testclient import TestClient

from awen_api.app import create_app
from awen_api.service import Service
from awen_api.storage.database import Database
from awen_api.storage.tables import changes, log
from harness.clients import ADMIN_KEY, Client


def roller(client, character):
    path = f"/v1/campaigns/{client.campaign_id}/exchanges"
    return lambda key, threat=3: client.post(
        path,
        json={"character": character, "calls": ["Jotunn"], "threat": threat},
        headers={"Idempotency-Key": key},
    )


def exchange_count(client):
    return len(client.campaign("exchanges { nodes { id } }")["exchanges"]["nodes"])


def test_one_key_sent_by_many_at_once_to_two_services_rolls_once(guide, database_url):
    heidrun, second = guide.add_character(), Database(database_url)
    with TestClient(create_app(Service(second, ADMIN_KEY))) as http, ThreadPoolExecutor(8) as pool:
        rolls = [roller(guide, heidrun), roller(Client(http, guide.token), heidrun)] * 4
        replies = list(pool.map(lambda roll: roll("k"), rolls))
    second.close()
    assert {(reply.status_code, reply.text) for reply in replies} == {(201, replies[0].text)}
    assert exchange_count(guide) == 1


def test_a_key_reused_for_a_different_request_is_a_conflict(guide):
    roll = roller(guide, guide.add_character())
    roll("k")
    assert roll("k", threat=4).status_code == 409
    assert exchange_count(guide) == 1


def test_keys_belong_to_their_token(guide, player):
    heidrun = player.add_character()
    assert roller(guide, heidrun)("k").json()["id"] != roller(player, heidrun)("k").json()["id"]


def test_two_edits_from_one_revision_both_survive_or_the_second_is_a_conflict(guide, player):
    heidrun = player.add_character()
    read = guide.campaign("revision")["revision"]
    guide.do("updateCharacter", id=heidrun, wealth=10, expected=read)
    stale = player.refused("updateCharacter", id=heidrun, notes="Mine", expected=read)
    assert stale["code"] == "CONFLICT"
    sheet = player.do("updateCharacter", "Character { wealth notes }", id=heidrun, notes="Mine")
    assert sheet == {"wealth": 10, "notes": "Mine"}


def test_the_log_records_who_did_what_with_each_entity_before_and_after(guide, database):
    watch = guide.do("createFaction", "Faction { id }", name="The Watch")["id"]
    guide.refused("updateFaction", id=watch, name="Refused", opposedBy=[watch])
    guide.do("updateFaction", id=watch, name="The Guard")
    with database.reading() as connection:
        entries = connection.execute(select(log).order_by(log.c.revision)).all()
        change = connection.execute(select(changes).where(changes.c.revision == 3)).one()
    assert [(entry.revision, entry.author, entry.command) for entry in entries] == [
        (1, "Admin", "startCampaign"),
        (2, "Guide", "createFaction"),
        (3, "Guide", "updateFaction"),
    ]
    assert "The Watch" in change.before
    assert "The Guard" in change.after
