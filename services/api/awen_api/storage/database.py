"""Connections, transactions and migrations, on SQLite or PostgreSQL."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from importlib.resources import files
from pathlib import Path
from threading import Lock
from typing import Any, Self

from sqlalchemy import URL, Connection, Select, exc, func, inspect, make_url, select, text

from awen_api.base.private_files import PRIVATE, make_private
from awen_api.storage.engines import Unavailable, as_sqlite, engines_for, execute_raw
from awen_api.storage.fair_lock import FairLock
from awen_api.storage.tables import campaigns
from awen_core.refusals import Conflict, InvalidInput

_ANY_CAMPAIGN = select(func.min(campaigns.c.id))


class Database:
    """A read sees one snapshot, and a write is durable by the time its block ends."""

    def __init__(self, url: URL) -> None:
        self.is_local = url.get_backend_name() == "sqlite"
        self._engines = engines_for(url)
        self._lookup: Connection | None = None
        self._lookup_lock = Lock()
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

    def reading(self) -> Connection:
        """A connection for reads. Close it, or use it in a `with`."""
        with _translating_timeouts():
            return self._engines.readers.connect()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that commits when its block ends and rolls back if it raises.

        SQLite has one writer, and threads get it in the order in which they ask.
        """
        turn = self._writer_lock.hold() if self.is_local else nullcontext()
        with turn, _translating_timeouts(), self._engines.writers.begin() as connection:
            yield connection

    def fetch_one(self, query: Select[Any], **values: object) -> Sequence[Any] | None:
        """One row, outside any transaction. Every request makes one, so it has to be quick."""
        if not self.is_local:
            with _translating_timeouts(), self._engines.lookups.connect() as connection:
                return connection.execute(query, values).first()
        with self._lookup_lock:
            self._lookup = self._lookup or self._engines.lookups.connect()
            return next(iter(execute_raw(self._lookup, as_sqlite(query), values)), None)

    def check_ready(self) -> None:
        """This takes none of the connections that long reads and writes can use up."""
        self.fetch_one(_ANY_CAMPAIGN)

    def back_up(self, file: Path) -> None:
        """Write a consistent copy, readable only by its owner, while others go on writing."""
        if not self.is_local:
            raise InvalidInput("This copies SQLite. Back PostgreSQL up with pg_dump.")
        try:
            file.touch(mode=PRIVATE, exist_ok=False)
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
        if self._lookup:
            self._lookup.close()
            self._lookup = None
        for engine in self._engines:
            engine.dispose()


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
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))


@contextmanager
def _translating_timeouts() -> Iterator[None]:
    try:
        yield
    except exc.TimeoutError as error:
        raise Unavailable("every connection is busy") from error
