"""How each kind of database is connected to."""

import sqlite3
import time
from collections.abc import Mapping

from sqlalchemy import URL, Engine, NullPool, create_engine, event, exc
from sqlalchemy.engine import ExceptionContext

WAIT_SECONDS = 30
_RETRY_SECONDS = 0.01

_SQLITE_SETTINGS = (
    "synchronous = FULL",
    "fullfsync = ON",  # On macOS a plain fsync leaves the data in the drive's cache.
    "foreign_keys = ON",
    "journal_size_limit = 16777216",  # The WAL shrinks to this after a large write.
    "cache_size = -1024",  # In KiB, for each connection.
)
_POSTGRESQL_OPTIONS = {
    "connect_timeout": 2,
    "tcp_user_timeout": 5000,
    "keepalives_idle": 5,
    "keepalives_interval": 1,
    "client_encoding": "utf8",
}


class Unavailable(Exception):
    """The database is down, full or too busy. A write that meets this may or may not be stored."""


def engine_for(url: URL) -> Engine:
    """It neither keeps connections nor begins transactions. A `Pool` does both."""
    match url.get_backend_name():
        case "sqlite" if url.database not in (None, "", ":memory:"):
            return _sqlite(url)
        # A bare @ in the password would put the rest of it in the host, and so in error messages.
        case "postgresql" | "postgres" if "@" not in (url.host or ""):
            return _postgresql(url)
    raise exc.ArgumentError("neither a SQLite file nor PostgreSQL")


def _postgresql(url: URL) -> Engine:
    options = {name: value for name, value in _POSTGRESQL_OPTIONS.items() if name not in url.query}
    # Only the `Pipeline` prepares statements, since it knows whether PgBouncer is in the way.
    arguments = options | {"prepare_threshold": None, "autocommit": True}
    return _engine(url.set(drivername="postgresql+psycopg"), arguments)


def _sqlite(url: URL) -> Engine:
    arguments = {"timeout": WAIT_SECONDS, "isolation_level": None, "check_same_thread": False}
    engine = _engine(url, arguments)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        _switch_to_wal(connection)
        for setting in _SQLITE_SETTINGS:
            connection.execute(f"PRAGMA {setting}")

    return engine


def _switch_to_wal(connection: sqlite3.Connection) -> None:
    """If another process is switching a new file too, SQLite refuses without waiting."""
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(_RETRY_SECONDS)


def _engine(url: URL, arguments: Mapping[str, object]) -> Engine:
    engine = create_engine(url, connect_args=arguments, hide_parameters=True, poolclass=NullPool)

    @event.listens_for(engine, "handle_error")
    def translate(context: ExceptionContext) -> Exception | None:
        if context.is_disconnect or isinstance(context.sqlalchemy_exception, exc.OperationalError):
            return Unavailable(str(context.original_exception).partition("\n")[0])
        return None

    return engine
