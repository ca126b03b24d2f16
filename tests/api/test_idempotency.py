import time
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import func, select, update
from starlette.testclient import TestClient

from awen_api.app import create_app
from awen_api.service import Service
from awen_api.storage.database import Database
from awen_api.storage.idempotency import KEPT_SECONDS, delete_expired_replies
from awen_api.storage.log import CampaignLog, Position
from awen_api.storage.tables import log, replies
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


def test_a_retry_gets_its_first_reply_however_the_entity_has_changed_since(guide):
    heidrun = guide.add_character()
    pay = {"select": "Character { wealth notes }", "character": heidrun, "by": -1, "key": "k"}
    first = guide.do("adjustWealth", **pay)
    for number in range(40):
        guide.do("updateCharacter", id=heidrun, notes=str(7 ** (number + 900)))
    guide.do("deleteCharacter", id=heidrun)
    assert guide.do("adjustWealth", **pay) == first


def test_a_key_is_free_again_after_30_days_and_its_reply_is_deleted(guide, database):
    def kept_after(seconds):
        delete_expired_replies(database, time.time() + seconds)
        with database.reading() as connection:
            return connection.scalar(select(func.count()).select_from(replies))

    roll = roller(guide, guide.add_character())
    first = roll("k").json()
    with database.writing() as connection:
        connection.execute(update(replies).values(expires_at=replies.c.expires_at - KEPT_SECONDS))
    second = roll("k", threat=4).json()
    assert first != second == roll("k", threat=4).json()
    assert [kept_after(days * 24 * 3600) for days in (29.9, 30.1)] == [1, 0]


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
        (logged,) = CampaignLog(connection, guide.campaign_id).changes(Position(3), 3)
    assert [(entry.revision, entry.author, entry.command) for entry in entries] == [
        (1, "Admin", "startCampaign"),
        (2, "Guide", "createFaction"),
        (3, "Guide", "updateFaction"),
    ]
    assert (logged.parse().before.name, logged.parse().after.name) == ("The Watch", "The Guard")
