from contextlib import suppress

import pytest
from sqlalchemy import make_url
from starlette.testclient import TestClient
from zstandard import ZstdError

from awen_api.app import create_app
from awen_api.service import Service
from awen_api.storage.database import Database
from awen_api.storage.deltas import decompress
from awen_api.storage.entity_cache import EntityCache
from awen_api.storage.tables import metadata
from harness.clients import ADMIN_KEY, Client
from harness.databases import database_for
from harness.dice import LoadedDice


@pytest.fixture
def database_url(tmp_path):
    return make_url(database_for(tmp_path))


@pytest.fixture
def database(database_url):
    database = Database(database_url)
    database.migrate()
    yield database
    database.close()


@pytest.fixture(autouse=True)
def every_entity_kept_by_a_write_is_what_another_process_would_read(monkeypatch):
    keep, differing = EntityCache.keep, []

    def compare_and_keep(cache, campaign, entity, json):
        if type(entity).model_validate_json(json) != entity:
            differing.append(json)
        keep(cache, campaign, entity, json)

    monkeypatch.setattr(EntityCache, "keep", compare_and_keep)
    yield
    assert not differing


@pytest.fixture
def stored_text(database):
    """Gives everything in the database as one string, with what is compressed whole unpacked."""

    def unpacked(value):
        with suppress(TypeError, ZstdError):
            return decompress(value)
        return value

    def dump():
        with database.reading() as connection:
            rows = (row for t in metadata.tables.values() for row in connection.execute(t.select()))
            return str([[unpacked(value) for value in row] for row in rows])

    return dump


@pytest.fixture
def dice():
    return LoadedDice()


@pytest.fixture
def service(database, dice):
    return Service(database, ADMIN_KEY, dice)


@pytest.fixture
def anyone(service):
    with TestClient(create_app(service)) as http:
        yield Client(http)


@pytest.fixture
def admin(anyone):
    return anyone.using(ADMIN_KEY)


@pytest.fixture
def guide(admin):
    return admin.found()


@pytest.fixture
def player(guide):
    return guide.invite("PLAYER", "First player")


@pytest.fixture
def spectator(guide):
    return guide.invite("SPECTATOR")
