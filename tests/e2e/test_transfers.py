"""Imports and exports whose clients are slow, leave or try again, and a server that is killed."""

import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection, IncompleteRead
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from sqlalchemy import func, select

from awen_api.context import RequestContext
from awen_api.features.export.importing_campaigns import import_campaign
from awen_api.service import Service
from awen_api.storage.database import Database
from awen_api.storage.tables import campaigns, entities
from awen_api.storage.unfinished import STALLED_SECONDS, sweep_unfinished
from harness.clients import ADMIN_KEY
from harness.databases import database_for, sqlite_only
from harness.processes import AWEN, Process, Server, eventually
from tests.support.exports import with_notes

IMPORT = "/v1/campaigns/import"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("transfers")


@pytest.fixture(scope="module")
def server(folder):
    with Server(folder, "--workers", 0) as server:
        yield server
    assert "Traceback" not in server.output


@pytest.fixture(scope="module")
def database(server, folder):
    with closing(Database.open(database_for(folder))) as database:
        yield database


@pytest.fixture(scope="module")
def small(server):
    guide = server.admin.found()
    return guide.get(f"/v1/campaigns/{guide.campaign_id}/export").text


@pytest.fixture(scope="module")
def guide(server, small):
    """The Guide of a campaign that is larger than a socket's buffers."""
    imported = server.admin.post(IMPORT, content=with_notes(small, 500)).json()
    return server.admin.using(imported["tokens"]["guide"])


@pytest.fixture(scope="module")
def slow(small):
    """An export that takes many transactions."""
    export = json.loads(small)
    entry = export["history"][0] | {"changes": []}
    export["history"] += [entry | {"revision": revision} for revision in range(2, 15_000)]
    return json.dumps(export).encode()


@contextmanager
def request(server, token, method, path, body=None, **headers):
    with closing(HTTPConnection(urlsplit(server.url).netloc, timeout=60)) as line:
        line.request(method, path, body, {"Authorization": f"Bearer {token}", **headers})
        yield line


@contextmanager
def stalled_download(server, client):
    path = f"/v1/campaigns/{client.campaign_id}/export"
    with request(server, client.token, "GET", path) as line, line.getresponse() as response:
        yield response


def count(database, rows):
    with database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(rows.subquery()))


def unfinished(database):
    return count(database, select(campaigns).where(campaigns.c.unfinished_at.is_not(None)))


def temporary_files(server):
    links = Path(f"/proc/{server.popen.pid}/fd").iterdir()
    return [link for link in links if str(link.resolve()).endswith("(deleted)")]


def test_a_caller_has_twelve_transfers_open_and_leaving_frees_them(server, guide):
    spectator, before = guide.invite("SPECTATOR"), len(temporary_files(server))
    with ExitStack() as stack:
        opened = [stack.enter_context(stalled_download(server, spectator)) for _ in range(13)]
        assert [response.status for response in opened] == [200] * 12 + [429]
        with stalled_download(server, guide) as another:
            assert another.status == 200
    eventually(lambda: len(temporary_files(server)) == before, "the temporary files to go")
    with stalled_download(server, spectator) as response:
        assert len(json.load(response)["entities"]) > 500


def test_a_slow_reader_gets_the_campaign_as_it_was_when_they_asked(server, guide):
    revision = guide.campaign("revision")["revision"]
    with stalled_download(server, guide) as response:
        guide.do("createNote", name="Too late")
        document = response.read()
    assert json.loads(document)["history"][-1]["revision"] == revision
    assert b"Too late" not in document


@sqlite_only
def test_a_slow_reader_does_not_keep_sqlite_from_emptying_its_log(server, guide, folder):
    with stalled_download(server, guide) as response:
        response.read(11_000_000)
        guide.do("createNote", name="Written meanwhile")
        with closing(sqlite3.connect(folder / "awen.sqlite")) as connection:
            assert connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0)


def test_a_download_is_cut_off_when_its_token_is_revoked(server, guide):
    token = guide.do("issueToken", "IssuedToken { id secret }", name="Second", role="GUIDE")
    with stalled_download(server, guide.using(token["secret"])) as response:
        guide.do("revokeToken", id=token["id"])
        with pytest.raises(IncompleteRead):
            response.read()


def test_a_client_that_leaves_in_mid_upload_leaves_nothing(server):
    before = len(temporary_files(server))
    with request(server, server.admin.token, "POST", IMPORT, b"{", **{"Content-Length": "9"}):
        eventually(lambda: len(temporary_files(server)) > before, "the upload")
    eventually(lambda: len(temporary_files(server)) == before, "the temporary file to go")


def test_an_import_is_unlisted_and_goes_when_its_client_leaves(server, database, slow):
    listed = server.admin.query("{ campaigns { id } }")
    with request(server, server.admin.token, "POST", IMPORT, slow):
        eventually(lambda: unfinished(database), "the import")
        assert server.admin.query("{ campaigns { id } }") == listed
    eventually(lambda: not unfinished(database), "the import to go")
    assert server.admin.query("{ campaigns { id } }") == listed


def test_a_retry_that_overtakes_its_first_try_gives_the_same_campaign(server, database, slow):
    """Each has a service of its own, as two API processes would."""
    before = count(database, select(campaigns))

    def send(_):
        service = Service(database, ADMIN_KEY)
        with RequestContext(service, f"Bearer {ADMIN_KEY}") as context:
            return import_campaign(context, BytesIO(slow), "once")

    with ThreadPoolExecutor() as threads:
        first, second = threads.map(send, range(2))
    assert first == second
    assert server.admin.using(first.tokens["guide"]).campaign_id == first.campaign
    assert count(database, select(campaigns)) == before + 1


def test_an_import_that_was_killed_is_swept_away_later(database, folder, slow, tmp_path):
    (tmp_path / "export.json").write_bytes(slow)
    before = count(database, select(entities))
    with Process(AWEN, "import", tmp_path / "export.json", "--data-dir", folder) as importing:
        eventually(lambda: count(database, select(entities)) > before, "the import")
        importing.kill()
    assert (sweep_unfinished(database, time.time()), unfinished(database)) == (False, 1)
    while sweep_unfinished(database, time.time() + STALLED_SECONDS):
        pass
    assert (unfinished(database), count(database, select(entities))) == (0, before)
