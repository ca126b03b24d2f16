"""Connections, transactions and migrations."""

from contextlib import AbstractContextManager
from sqlite3 import Connection as SQLiteConnection

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, Connection, Engine, create_engine, event

_WAIT_SECONDS = 30


class Database:
    """A read sees one snapshot, and a write is durable by the time its block ends."""

    def __init__(self, url: URL) -> None:
        self._readers = _sqlite(url, "BEGIN", pool_size=8, max_overflow=-1)
        # SQLite has one writer at a time. Queueing for one connection is quicker than retrying.
        self._writers = _sqlite(url, "BEGIN IMMEDIATE", pool_size=1, max_overflow=0)

    def reading(self) -> Connection:
        """A connection for reads. Close it, or use it in a `with`."""
        return self._readers.connect()

    def writing(self) -> AbstractContextManager[Connection]:
        """A transaction that commits when its block ends and rolls back if it raises."""
        return self._writers.begin()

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
    def configure(connection: SQLiteConnection, _record: object) -> None:
        for setting in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
            connection.execute(f"PRAGMA {setting}")

    @event.listens_for(engine, "begin")
    def start(connection: Connection) -> None:
        connection.exec_driver_sql(begin)

    return engine
