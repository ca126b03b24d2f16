"""Noticing that an older SQLite file was copied over this one, which leaves its inode the same.

A server touches a file beside the database as it starts and stops, and stores in the database when
that was. No copy can keep a file's ctime, so after any restore the two disagree.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zlib import crc32

from sqlalchemy import update

from awen_api.base.private_files import PRIVATE
from awen_api.storage.database import Database
from awen_api.storage.engines import Unavailable
from awen_api.storage.tables import campaigns


@contextmanager
def noticing_copies(database: Database) -> Iterator[None]:
    """A full disk must not keep a server from starting, so then the check waits for next time."""
    with suppress(Unavailable, OSError):
        _renew_stamp(database)
    yield
    with suppress(Unavailable, OSError):
        _renew_stamp(database)


def _renew_stamp(database: Database) -> None:
    if not database.is_local:
        return
    with database.writing() as connection:
        file = Path(f"{connection.engine.url.database}-stamp")
        if connection.exec_driver_sql("PRAGMA user_version").scalar() != _stamp_of(file):
            connection.execute(update(campaigns).values(timeline="copy"))
        file.touch(PRIVATE)
        connection.exec_driver_sql(f"PRAGMA user_version = {_stamp_of(file)}")


def _stamp_of(file: Path) -> int:
    return crc32(b"%d" % file.stat().st_ctime_ns) >> 1 if file.exists() else 0
