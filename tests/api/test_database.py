from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from threading import Event

import pytest
from anyio import to_thread
from sqlalchemy import text

from awen_api.storage.engines import Unavailable
from awen_api.storage.fair_lock import FairLock
from harness.databases import sqlite_only
from harness.processes import eventually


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
