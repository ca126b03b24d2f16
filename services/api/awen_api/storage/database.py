"""Connections, transactions and migrations, on SQLite or PostgreSQL."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path
from threading import Lock
from typing import Any

from sqlalchemy import (
    URL,
    Connection,
    Select,
    exc,
    func,
    inspect,
    select,
    text,
)

from awen_api.storage.engines import Unavailable, as_sqlite, directly, engines_for
from awen_core.refusals import Conflict, InvalidInput


class Database:
    """A read sees one snapshot, and a write is durable by the time its block ends."""

    def __init__(self, url: URL) -> None:
        self.is_local = url.get_backend_name() == "sqlite"
        self._engines = engines_for(url)
        self._glancer: Connection | None = None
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

    def fetch_one(self, query: Select[Any], **values: object) -> Sequence[Any] | None:
        """One row, outside any transaction. Every request makes one, so it has to be quick."""
        if not self.is_local:
            with _promptly(), self._engines.glancers.connect() as connection:
                return connection.execute(query, values).first()
        with self._one_at_a_time:
            self._glancer = self._glancer or self._engines.glancers.connect()
            return next(iter(directly(self._glancer, as_sqlite(query), values)), None)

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
        with self.reading() as connection:
            version = _version_of(connection)
        if version == _latest_version():
            return
        if version > _latest_version():
            raise Conflict("The database was written by a newer Awen. Upgrade to open it.")
        # Alembic takes 11 MB and a tenth of a second, so it is loaded only when there is work.
        from alembic import command
        from alembic.config import Config

        config = Config()
        config.set_main_option("script_location", f"{__package__}:migrations")
        with self.writing() as connection:
            advisory_lock(connection, "migrations")
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    def close(self) -> None:
        if self._glancer:
            self._glancer.close()
            self._glancer = None
        for engine in self._engines:
            engine.dispose()


def _version_of(connection: Connection) -> str:
    if not inspect(connection).has_table("alembic_version"):
        return ""
    return connection.scalar(text("SELECT version_num FROM alembic_version")) or ""


def _latest_version() -> str:
    """Migrations are numbered, and each file's name starts with its number."""
    names = (file.name for file in (files(__package__) / "migrations/versions").iterdir())
    return max(name.partition("_")[0] for name in names if name.endswith(".py"))


def advisory_lock(connection: Connection, name: str) -> None:
    """Wait for any other transaction that has asked for this name. SQLite's always take turns."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))


@contextmanager
def _promptly() -> Iterator[None]:
    try:
        yield
    except exc.TimeoutError as error:
        raise Unavailable("every connection is busy") from error
