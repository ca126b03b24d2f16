"""What each release wrote still opens whole."""

import json
import lzma
import re
import signal
import sys
import time
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import make_url, select, text
from starlette.testclient import TestClient

from awen_api.app import create_app
from awen_api.service import Service
from awen_api.storage.database import Database
from awen_api.storage.deltas import decompress
from awen_api.storage.idempotency import KEPT_SECONDS
from awen_api.storage.log import CampaignLog, Position
from awen_api.storage.tables import campaigns, entities, log, replies
from awen_core.games import ENTITIES
from harness.clients import ADMIN_KEY, Client
from harness.databases import POSTGRESQL, database_for, sqlite_only
from harness.processes import run
from tests.support.events import events, told
from tests.support.exports import numbered
from tests.support.manual import contains
from tests.support.phone import Phone

RELEASES = sorted(folder.parent for folder in Path("tests/fixtures").glob("*/sample.json"))
FIRST = RELEASES[0]
KILLED_AT = """
import os, signal, sys
from sqlalchemy import Engine, event
from awen_api.storage.database import Database

@event.listens_for(Engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    if sys.argv[2] in statement:
        os.kill(os.getpid(), signal.SIGKILL)

Database.open(sys.argv[1])
"""

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def unpacked(file):
    return lzma.decompress(file.read_bytes())


def install(release, folder):
    """Put a release's database in place. Gives its URL, and its sample campaign's tokens."""
    url = database_for(folder)
    if not POSTGRESQL:
        (folder / "awen.sqlite").write_bytes(unpacked(release / "awen.sqlite.xz"))
        return url, json.loads((release / "sample.json").read_text())
    dump = unpacked(release / "postgresql.sql.xz").decode()
    with psycopg.connect(url) as connection:
        connection.execute(re.sub(r"(?m)^\\(un)?restrict .*", "", dump))  # These are for psql.
    return url, json.loads((release / "postgresql.json").read_text())


def first_format(url):
    """The changes and inputs in a database that has not been migrated."""
    with closing(Database(make_url(url))) as database, database.reading() as connection:
        changes = connection.execute(text("SELECT * FROM changes")).all()
        inputs = connection.execute(text("SELECT campaign, revision, input FROM log")).all()
    return {(*row[:4], row.before or "", row.after or "") for row in changes}, set(inputs)


def logged(database):
    changes, inputs = set(), set()
    with database.reading() as connection:
        for id, last in connection.execute(select(campaigns.c.id, campaigns.c.revision)).all():
            for change in CampaignLog(connection, id).changes(Position(0), last):
                changes.add((id, *change.position, *map(bytes.decode, change.versions())))
        for id, revision, sent in connection.execute(
            select(log.c["campaign", "revision", "input"])
        ):
            inputs.add((id, revision, decompress(sent).decode()))
    return changes, inputs


@each_release
def test_its_database_keeps_every_document_token_key_and_undo(release, tmp_path):
    url, sample = install(release, tmp_path)
    with closing(Database.open(url)) as database:
        with database.reading() as connection:
            stored = connection.execute(select(entities.c.kind, entities.c.body)).all()
        stored += [(row[2], body) for row in logged(database)[0] for body in row[4:] if body]
        read = [ENTITIES[kind].model_validate_json(body) for kind, body in stored]
        written = [json.loads(body) for _, body in stored]
        assert contains([entity.model_dump(mode="json") for entity in read], written)

        anyone = Client(TestClient(create_app(Service(database, ADMIN_KEY))))
        guide, player = (anyone.using(sample["tokens"][role]) for role in ("guide", "player"))
        before, retry = guide.campaign("revision"), {"character": sample["characters"][0], "by": 1}
        wealth = guide.do("adjustWealth", "Character { wealth }", key="last", **retry)["wealth"]
        assert guide.refused("adjustWealth", key="last", **retry | {"by": 2})["code"] == "CONFLICT"
        (last,) = guide.campaign("history(last: 1) { nodes { touched { before after } } }")[
            "history"
        ]["nodes"][0]["touched"]
        assert (last["before"]["wealth"], last["after"]["wealth"]) == (wealth - 1, wealth)
        undone = guide.do("undo", "Undone { command revision }", **before)
        assert undone == {"command": "adjustWealth", "revision": before["revision"] + 1}

        phone = Phone(player)
        held = phone.sync()
        guide.do("updateCharacter", id=sample["characters"][1], hidden=True)
        assert held != phone.sync() == Phone(player).sync()
        done = [
            job["id"] for job in guide.get("/v1/jobs").json()["nodes"] if job["status"] == "done"
        ]
        assert {guide.get(f"/v1/jobs/{id}/result").status_code for id in done} == {200}


def test_a_migration_that_is_killed_loses_nothing_and_the_next_keeps_every_byte(tmp_path):
    url, _ = install(FIRST, tmp_path)
    written, started = first_format(url), time.time()
    for statement in ("DROP TABLE old_changes", "UPDATE alembic_version"):
        killed = run([sys.executable, "-c", KILLED_AT], url, statement)
        assert killed.returncode == -signal.SIGKILL, killed.stderr
        assert first_format(url) == written
    with closing(Database.open(url)) as database, database.reading() as connection:
        assert logged(database) == written
        assert min(connection.scalars(select(replies.c.expires_at))) >= started + KEPT_SECONDS


@sqlite_only
def test_the_file_shrinks(tmp_path):
    url, _ = install(FIRST, tmp_path)
    size = (tmp_path / "awen.sqlite").stat().st_size
    Database.open(url).close()
    assert (tmp_path / "awen.sqlite").stat().st_size < size / 2


@each_release
def test_its_export_imports_with_everything_in_it(release, admin):
    document = unpacked(release / "export.json.xz")
    imported = admin.post("/v1/campaigns/import", content=document).json()
    guide = admin.using(imported["tokens"]["guide"])
    again = guide.get(f"/v1/campaigns/{imported['campaign']}/export").text
    assert contains(numbered(again), numbered(document.decode()))


@each_release
def test_its_past_is_told_as_events(release, tmp_path):
    url, sample = install(release, tmp_path)
    with closing(Database.open(url)) as database:
        anyone = Client(TestClient(create_app(Service(database, ADMIN_KEY))))
        guide, player = (anyone.using(sample["tokens"][role]) for role in ("guide", "player"))
        exchanges = guide.read(f"campaigns/{guide.campaign_id}/exchanges")["nodes"]
        rolls = [each["concerns"][0]["id"] for each in events(guide, type="exchange.rolled")]
        assert sorted(rolls) == sorted(each["id"] for each in exchanges if each["winner"]) != []
        assert "Hidden Ones" in str(told(guide))
        assert "Hidden Ones" not in str(events(player))
