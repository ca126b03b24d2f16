"""Connections, transactions and migrations."""

import sqlite3
from collections.abc import Sequence
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, Compiled, Connection, Engine, Select, create_engine, event
from sqlalchemy.dialects import sqlite

from awen_core.refusals import InvalidInput

_WAIT_SECONDS = 30


class Database:
    """A read sees one snapshot, and a write is durable by the time its block ends."""

    def __init__(self, url: URL) -> None:
        self.is_local = url.get_backend_name() == "sqlite"
        self._readers = _sqlite(url, "BEGIN", pool_size=8, max_overflow=-1)
        # SQLite has one writer at a time. Queueing for one connection is quicker than retrying.
        self._writers = _sqlite(url, "BEGIN IMMEDIATE", pool_size=1, max_overflow=0)
        self._named_parameters = sqlite.dialect(paramstyle="named")
        self._compiled: dict[Select[Any], Compiled] = {}

    def reading(self) -> Connection:
        """A connection for reads. Close it, or use it in a `with`."""
        return self._readers.connect()

    def writing(self) -> AbstractContextManager[Connection]:
        """A transaction that commits when its block ends and rolls back if it raises."""
        return self._writers.begin()

    def glance(self, query: Select[Any], **values: object) -> Sequence[Any] | None:
        """One row, straight from the driver. Every request makes one, so it has to be quick."""
        if query not in self._compiled:
            self._compiled[query] = query.compile(dialect=self._named_parameters)
        compiled, connection = self._compiled[query], self._readers.raw_connection()
        try:
            cursor = connection.cursor()
            cursor.execute(compiled.string, values)
            rows = cursor.fetchall()
        finally:
            connection.close()
        return rows[0] if rows else None

    def back_up(self, file: Path) -> None:
        """Write a consistent copy, readable only by its owner, while others go on writing."""
        try:
            file.touch(mode=0o600, exist_ok=False)
        except OSError as error:
            raise InvalidInput(f"Cannot write {file}: {error.strerror}.") from None
        try:
            with closing(self._readers.raw_connection()) as connection:
                connection.cursor().execute("VACUUM INTO ?", [str(file)])
        except sqlite3.Error as error:
            file.unlink()
            raise InvalidInput(f"Cannot write {file}: {error}.") from None

    def migrate(self) -> None:
        """Bring the schema up to date."""
        config = Config()
        config.set_main_option("script_location", f"{__package__}:migrations")
        with self.writing() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    def close(self) -> None:
        self._readers.dispose()
        self._writers.dispose()


def _sqlite(url: URL, begin: str, **pool: int) -> Engine:
    options = {"timeout": _WAIT_SECONDS, "isolation_level": None}
    engine = create_engine(url, connect_args=options, hide_parameters=True, **pool)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        for setting in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
            connection.execute(f"PRAGMA {setting}")

    @event.listens_for(engine, "begin")
    def start(connection: Connection) -> None:
        connection.exec_driver_sql(begin)

    return engine
