"""What each release wrote still opens whole."""

import json
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import make_url, text
from starlette.testclient import TestClient

from awen_api.app import create_app
from awen_api.service import Service
from awen_api.storage.database import Database
from awen_core.games import ENTITIES
from harness.clients import ADMIN_KEY, Client
from tests.support.exports import numbered
from tests.support.manual import contains

RELEASES = sorted(folder.parent for folder in Path("tests/fixtures").glob("*/sample.json"))
DOCUMENTS = """
    SELECT kind, body FROM entities
    UNION ALL SELECT kind, "before" FROM changes UNION ALL SELECT kind, "after" FROM changes
"""

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def unpacked(file):
    return lzma.decompress(file.read_bytes())


@each_release
def test_its_database_keeps_every_document_token_key_and_undo(release, tmp_path):
    file, sample = tmp_path / "old.sqlite", json.loads((release / "sample.json").read_text())
    file.write_bytes(unpacked(release / "awen.sqlite.xz"))
    with closing(sqlite3.connect(file)) as old:
        written = [json.loads(body) for _, body in old.execute(DOCUMENTS) if body]

    with closing(Database(make_url(f"sqlite:///{file}"))) as database:
        database.migrate()
        with database.reading() as connection:
            rows = [(kind, body) for kind, body in connection.execute(text(DOCUMENTS)) if body]
        read = [ENTITIES[kind].model_validate_json(body) for kind, body in rows]
        assert contains([entity.model_dump(mode="json") for entity in read], written)

        guide = Client(
            TestClient(create_app(Service(database, ADMIN_KEY))), sample["tokens"]["guide"]
        )
        before = guide.campaign("revision")
        guide.do("adjustWealth", character=sample["characters"][0], by=1, key="last")
        assert guide.do("undo", "Undone { command }", **before) == {"command": "adjustWealth"}
        done = [
            job["id"] for job in guide.get("/v1/jobs").json()["nodes"] if job["status"] == "done"
        ]
        assert {guide.get(f"/v1/jobs/{id}/result").status_code for id in done} == {200}


@each_release
def test_its_export_imports_with_everything_in_it(release, admin):
    document = unpacked(release / "export.json.xz")
    imported = admin.post("/v1/campaigns/import", content=document).json()
    guide = admin.using(imported["tokens"]["guide"])
    again = guide.get(f"/v1/campaigns/{imported['campaign']}/export").text
    assert contains(numbered(again), numbered(document.decode()))
