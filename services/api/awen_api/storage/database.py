"""Connections, transactions and migrations, on SQLite or PostgreSQL."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, Connection, PoolProxiedConnection, Select, exc, func, select
from sqlalchemy.dialects import sqlite

from awen_api.storage.engines import Unavailable, engines_for
from awen_core.refusals import InvalidInput

_NAMED_PARAMETERS = sqlite.dialect(paramstyle="named")


class Database:
    """A read sees one snapshot, and a write is durable by the time its block ends."""

    def __init__(self, url: URL) -> None:
        self.is_local = url.get_backend_name() == "sqlite"
        self._engines = engines_for(url)
        self._compiled: dict[Select[Any], str] = {}
        self._driver: PoolProxiedConnection | None = None
        self._one_at_a_time = Lock()

    def reading(self) -> Connection:
        """A connection for reads. Close it, or use it in a `with`."""
        with _promptly():
            return self._engines.readers.connect()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that commits when its block ends and rolls back if it raises."""
        with _promptly(), self._engines.writers.begin() as connection:
            yield connection

    def glance(self, query: Select[Any], **values: object) -> Sequence[Any] | None:
        """One row, outside any transaction. Every request makes one, so it has to be quick."""
        if not self.is_local:
            with _promptly(), self._engines.glancers.connect() as connection:
                return connection.execute(query, values).first()
        if query not in self._compiled:
            self._compiled[query] = query.compile(dialect=_NAMED_PARAMETERS).string
        try:
            with self._one_at_a_time:
                self._driver = self._driver or self._engines.glancers.raw_connection()
                cursor = self._driver.cursor()
                cursor.execute(self._compiled[query], values)
                return next(iter(cursor.fetchall()), None)
        except sqlite3.OperationalError as error:
            raise Unavailable(str(error)) from error

    def back_up(self, file: Path) -> None:
        """Write a consistent copy, readable only by its owner, while others go on writing."""
        if not self.is_local:
            raise InvalidInput("This copies SQLite. Back PostgreSQL up with pg_dump.")
        try:
            file.touch(mode=0o600, exist_ok=False)
        except OSError as error:
            raise InvalidInput(f"Cannot write {file}: {error.strerror}.") from None
        try:
            with closing(self._engines.readers.raw_connection()) as connection:
                connection.cursor().execute("VACUUM INTO ?", [str(file)])
        except sqlite3.Error as error:
            file.unlink()
            raise InvalidInput(f"Cannot write {file}: {error}.") from None

    def migrate(self) -> None:
        """Bring the schema up to date. Replicas that start together take turns."""
        config = Config()
        config.set_main_option("script_location", f"{__package__}:migrations")
        with self.writing() as connection:
            take_turns(connection, "migrations")
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    def close(self) -> None:
        if self._driver:
            self._driver.close()
            self._driver = None
        for engine in self._engines:
            engine.dispose()


def take_turns(connection: Connection, name: str) -> None:
    """Wait for any other transaction that has asked for this name. SQLite's always take turns."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))


@contextmanager
def _promptly() -> Iterator[None]:
    try:
        yield
    except exc.TimeoutError as error:
        raise Unavailable("every connection is busy") from error
