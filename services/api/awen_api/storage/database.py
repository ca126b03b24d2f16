"""Connections, transactions and migrations, on SQLite or PostgreSQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, Text, bindparam, exc, func, inspect, make_url, select, text

from awen_api.base.private_files import PRIVATE, make_private
from awen_api.storage.compaction import compact
from awen_api.storage.drivers import driver_of
from awen_api.storage.engines import Unavailable, engine_for
from awen_api.storage.fair_lock import FairLock
from awen_api.storage.pool import Pool
from awen_api.storage.restores import mark_as_backup, record_timeline
from awen_api.storage.statements import Statement, Values
from awen_api.storage.tables import campaigns
from awen_core.refusals import Conflict, InvalidInput

_ANY_CAMPAIGN = Statement(select(func.min(campaigns.c.id)))
_ADVISORY_LOCK = Statement(
    select(func.pg_advisory_xact_lock(func.hashtextextended(bindparam("name", type_=Text), 0)))
)


class Database:
    """A read sees one snapshot, and a write is durable by the time its block ends."""

    def __init__(self, url: URL) -> None:
        self.is_local = url.get_backend_name() == "sqlite"
        self._engine = engine = engine_for(url)
        if self.is_local:
            # More than there are threads. The event loop reads too, so it is never kept waiting.
            self._readers = self._lookups = Pool(engine, kept=8, most=80, wait_seconds=0)
            self._writers = Pool(engine, kept=1, most=1, wait_seconds=0)
            self._begin_read, self._begin_write = "BEGIN", "BEGIN IMMEDIATE"
        else:
            self._readers = Pool(engine, kept=8, most=20, wait_seconds=5)
            self._writers = Pool(engine, kept=6, most=6, wait_seconds=5)
            self._lookups = Pool(engine, kept=4, most=4, wait_seconds=5)
            self._begin_read = "BEGIN ISOLATION LEVEL REPEATABLE READ"
            self._begin_write = "BEGIN ISOLATION LEVEL READ COMMITTED"
        self._writer_lock = FairLock()

    @classmethod
    def open(cls, location: str | Path) -> Self:
        """Connect to a URL or a SQLite file, and migrate it. Any fault is refused in one line."""
        try:
            is_file = isinstance(location, Path)
            url = URL.create("sqlite", database=str(location)) if is_file else str(location)
            database = cls(make_url(url))
            with _private_files(make_url(url)) if database.is_local else nullcontext():
                database.migrate()
        except (exc.ArgumentError, ImportError, ValueError):
            # The library's own message can quote the password.
            forms = "postgresql://user:password@host/awen or sqlite:///path/awen.sqlite"
            raise InvalidInput(
                f"AWEN_DATABASE_URL must look like {forms}, with @ in a password as %40."
            ) from None
        except (Unavailable, exc.DBAPIError) as error:
            reason = getattr(error, "orig", error)
            raise InvalidInput(f"Cannot open the database: {reason}.") from None
        return database

    def open_snapshot(self) -> Connection:
        """A connection for reads, which must be given to `close_snapshot`."""
        return self._readers.take(self._begin_read)

    def close_snapshot(self, connection: Connection) -> None:
        self._readers.give_back(connection)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        connection = self.open_snapshot()
        try:
            yield connection
        finally:
            self.close_snapshot(connection)

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that commits when its block ends and rolls back if it raises.

        SQLite has one writer, and threads get it in the order in which they ask.
        """
        with self._writer_lock.hold() if self.is_local else nullcontext():
            connection = self._writers.take(self._begin_write)
            try:
                yield connection
                driver_of(connection).commit()
            finally:
                self._writers.give_back(connection)

    def look_up(self, query: Statement, values: Values) -> list[tuple[Any, ...]]:
        """One query, outside any transaction. Every request makes one, so it has to be quick."""
        connection = self._lookups.take()
        try:
            return query.rows(connection, values)
        finally:
            self._lookups.give_back(connection)

    def check_ready(self) -> None:
        """This takes none of the connections that long reads and writes can use up."""
        self.look_up(_ANY_CAMPAIGN, {})

    def back_up(self, file: Path) -> None:
        """Write a consistent copy, readable only by its owner, while others go on writing."""
        if not self.is_local:
            raise InvalidInput("This copies SQLite. Back PostgreSQL up with pg_dump.")
        try:
            file.touch(mode=PRIVATE, exist_ok=False)
        except OSError as error:
            raise InvalidInput(f"Cannot write {file}: {error.strerror}.") from None
        try:
            with closing(self._engine.raw_connection()) as connection:
                connection.cursor().execute("VACUUM INTO ?", [str(file)])
            mark_as_backup(file)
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
            record_timeline(connection)
        if version and self.is_local:
            compact(self._engine)

    def close(self) -> None:
        for pool in (self._readers, self._writers, self._lookups):
            pool.close()


@contextmanager
def _private_files(url: URL) -> Iterator[None]:
    """Create a SQLite file as private. An existing one is made so once it proves to be ours."""
    file = Path(url.database or "").resolve()
    with suppress(OSError):  # It exists, or SQLite will say what is wrong.
        file.touch(PRIVATE, exist_ok=False)
    yield
    make_private(file, Path(f"{file}-wal"), Path(f"{file}-shm"))


def _version_of(connection: Connection) -> str:
    if not inspect(connection).has_table("alembic_version"):
        return ""
    return connection.scalar(text("SELECT version_num FROM alembic_version")) or ""


def _latest_version() -> str:
    """Migrations are numbered, and each file's name starts with its number."""
    names = (file.name for file in (files(__package__) / "migrations/versions").iterdir())
    return max(name.partition("_")[0] for name in names if name.endswith(".py"))


def advisory_lock(connection: Connection, name: str) -> None:
    """Hold a lock on a name until the transaction ends. SQLite has one writer, and needs none."""
    if connection.dialect.name == "postgresql":
        _ADVISORY_LOCK.send(connection, {"name": name})
