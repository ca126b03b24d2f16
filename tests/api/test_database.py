import resource
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from threading import Event, Semaphore, Timer

import psycopg
import pytest
from anyio import to_thread
from sqlalchemy import bindparam, insert, select, text

from awen_api.storage.database import Database
from awen_api.storage.drivers import driver_of
from awen_api.storage.engines import Unavailable
from awen_api.storage.fair_lock import FairLock
from awen_api.storage.statements import Statement
from awen_api.storage.tables import campaigns
from harness.databases import POSTGRESQL, postgresql_only, sqlite_only
from harness.pgbouncer import PgBouncer
from harness.processes import Server, eventually, rows_of, submit
from tests.support.needs import needs


@sqlite_only
def test_a_thread_that_has_just_committed_waits_behind_those_that_asked_before(database):
    order = []

    def write(name):
        with database.writing():
            order.append(name)

    with ThreadPoolExecutor(5) as pool:
        with database.writing():
            for number in range(5):
                pool.submit(write, number)
                eventually(lambda n=number: len(database._writer_lock) == n + 2)
        write("again")
    assert order == [0, 1, 2, 3, 4, "again"]


def test_a_writer_that_gives_up_waiting_leaves_the_queue():
    lock = FairLock()
    with lock.hold(), pytest.raises(Unavailable), lock.hold(timeout=0):
        pass
    with lock.hold(timeout=0):
        assert len(lock) == 1


@sqlite_only
def test_the_wal_shrinks_after_a_large_write(database, database_url):
    wal = Path(f"{database_url.database}-wal")
    with database.writing() as connection:
        connection.execute(text("CREATE TABLE large AS SELECT zeroblob(20000000)"))
    assert wal.stat().st_size > 20_000_000
    with database.writing() as connection:
        connection.execute(text("CREATE TABLE small AS SELECT 1"))
    assert wal.stat().st_size <= 16 << 20


@sqlite_only
def test_sqlite_is_told_to_flush_the_drive_as_macos_needs(database):
    with database.writing() as connection:
        assert connection.scalar(text("PRAGMA fullfsync")) == 1


ADD = Statement(insert(campaigns).values(id=bindparam("name"), revision=0, created_at=1))
IDS = Statement(select(campaigns.c.id).order_by(campaigns.c.id))


def add_campaigns(database, *names):
    with database.writing() as connection:
        for name in names:
            ADD.send(connection, {"name": name})


def test_a_statement_that_fails_takes_its_transaction_with_it_and_no_other(database):
    with pytest.raises((sqlite3.IntegrityError, psycopg.IntegrityError)):
        add_campaigns(database, "a", "b", "a", "c")
    add_campaigns(database, "c")
    assert database.look_up(IDS, {}) == [("c",)]


def test_sqlalchemy_sees_what_was_sent_before_it_however_much_that_is(database):
    with database.writing() as connection:
        for number in range(2000):
            ADD.send(connection, {"name": f"{number:01000}"})
        assert connection.scalar(text("SELECT count(*) FROM campaigns")) == 2000


def test_a_snapshot_lasts_until_its_block_ends_and_no_longer(database):
    add_campaigns(database, "a", "b", "c")
    with database.reading() as connection:
        half_read = connection.execute(select(campaigns.c.id))
        half_read.fetchone()
        add_campaigns(database, "d")
        assert len(IDS.rows(connection, {})) == 3
    with database.reading() as connection:
        assert len(IDS.rows(connection, {})) == 4


def test_readiness_is_answered_while_every_thread_and_reader_is_busy(anyone, database):
    portal, done = anyone.http.portal, Event()
    threads = portal.call(to_thread.current_default_thread_limiter)
    with ExitStack() as busy:
        busy.callback(done.set)
        for _ in range(20):
            busy.enter_context(database.reading())
        for _ in range(threads.total_tokens):
            portal.start_task_soon(to_thread.run_sync, done.wait)
        eventually(lambda: not threads.available_tokens)
        assert anyone.get("/readyz").status_code == 200


def test_a_first_start_waits_for_another_that_is_setting_up_the_same_file(tmp_path):
    file = tmp_path / "awen.sqlite"
    with closing(sqlite3.connect(file, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        finishing = Timer(0.2, other.commit)
        finishing.start()
        with closing(Database.open(file)) as database:
            database.check_ready()
        finishing.join()


@postgresql_only
def test_the_first_requests_after_postgresql_drops_every_connection_succeed(
    anyone, guide, database_url
):
    def drop_connections():
        ours = "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = %s"
        with psycopg.connect(POSTGRESQL) as server:
            assert server.execute(ours, [database_url.database]).fetchall()

    guide.campaign("name")
    drop_connections()
    assert anyone.get("/readyz").status_code == 200
    drop_connections()
    character = guide.add_character()
    drop_connections()
    assert guide.campaign("characters { id }") == {"characters": [{"id": character}]}


@postgresql_only
def test_an_open_connection_works_when_the_process_can_open_no_more_files(database):
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    with database.reading() as connection:
        resource.setrlimit(resource.RLIMIT_NOFILE, (1, limits[1]))
        try:
            rows = driver_of(connection).fetch("SELECT 7 FROM pg_sleep(0.02)", (), tuple)
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert rows == [(7,)]


@postgresql_only
@needs(shutil.which("pgbouncer"), "PgBouncer")
def test_everything_works_through_pgbouncer_in_transaction_mode(tmp_path, database_url):
    importing = Semaphore(4)  # As many as one token may have under way.
    with (
        PgBouncer(tmp_path, database_url) as bouncer,
        Server(tmp_path, database_url=bouncer.url) as server,
    ):

        def play(number):
            guide = server.admin.found(key=f"campaign {number}")
            for count in range(1, 9):
                guide.add_character(f"Askr {count}", key=f"character {count}")
                assert len(guide.campaign("characters { id }")["characters"]) == count
            export = guide.get(f"/v1/campaigns/{guide.campaign_id}/export")
            with importing:
                server.admin.post("/v1/campaigns/import", content=export.content).raise_for_status()
            assert len(rows_of(guide, submit(guide, dice=[number], against=[1]))) == 1

        with ThreadPoolExecutor(6) as pool:
            list(pool.map(play, range(1, 7)))
    assert '"level": "error"' not in server.output
