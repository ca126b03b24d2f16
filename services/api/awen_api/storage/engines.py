"""How each kind of database is connected to."""

import sqlite3
import time
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import URL, Connection, Engine, Select, create_engine, event, exc
from sqlalchemy.dialects import sqlite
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


class Engines(NamedTuple):
    readers: Engine
    writers: Engine
    lookups: Engine


def engines_for(url: URL) -> Engines:
    match url.get_backend_name():
        case "sqlite" if url.database not in (None, "", ":memory:"):
            # More than there are threads. The event loop reads too, so it is never kept waiting.
            readers = _sqlite(url, "BEGIN", pool_size=8, max_overflow=72, pool_timeout=0)
            writers = _sqlite(url, "BEGIN IMMEDIATE", pool_size=1, max_overflow=0)
            return Engines(readers, writers, readers)
        # A bare @ in the password would put the rest of it in the host, and so in error messages.
        case "postgresql" | "postgres" if "@" not in (url.host or ""):
            return Engines(
                _postgresql(url, "REPEATABLE READ", pool_size=8, max_overflow=12),
                _postgresql(url, "READ COMMITTED", pool_size=6, max_overflow=0),
                _postgresql(url, "AUTOCOMMIT", pool_size=4, max_overflow=0),
            )
    raise exc.ArgumentError("neither a SQLite file nor PostgreSQL")


def execute_raw(connection: Connection, sql: str, values: Mapping[str, object]) -> list[Any]:
    """Run a statement on SQLite itself, in a tenth of the time that SQLAlchemy would take."""
    driver: Any = connection.connection.dbapi_connection
    try:
        rows: list[Any] = driver.execute(sql, values).fetchall()
    except sqlite3.OperationalError as error:
        raise Unavailable(str(error)) from error
    return rows


@cache
def as_sqlite(query: Select[Any]) -> str:
    return query.compile(dialect=sqlite.dialect(paramstyle="named")).string


def first_value(connection: Connection, query: Select[Any], values: Mapping[str, object]) -> Any:
    """`Connection.scalar`, for the few constant queries that nearly every request makes."""
    if connection.dialect.name != "sqlite":
        return connection.scalar(query, values)
    if not connection.in_transaction():
        connection.begin()
    rows = execute_raw(connection, as_sqlite(query), values)
    return rows[0][0] if rows else None


def _postgresql(url: URL, isolation: str, **pool: int) -> Engine:
    options = {name: value for name, value in _POSTGRESQL_OPTIONS.items() if name not in url.query}
    url = url.set(drivername="postgresql+psycopg")
    # A prepared statement belongs to a session, which PgBouncer changes with each transaction.
    arguments = options | {"prepare_threshold": None}
    engine = _engine(url, connect_args=arguments, isolation_level=isolation, pool_timeout=5, **pool)

    @event.listens_for(engine, "checkout")
    def replace_if_closed(connection: Any, *_: object) -> None:
        """Read what the server has already sent, which unlike a ping takes no round trip."""
        try:
            connection.pgconn.consume_input()  # Its last message, if it had time for one.
            connection.pgconn.consume_input()  # The end of the stream.
        except connection.OperationalError as error:
            raise exc.DisconnectionError from error

    return engine


def _sqlite(url: URL, begin: str, **pool: int) -> Engine:
    engine = _engine(url, connect_args={"timeout": WAIT_SECONDS, "isolation_level": None}, **pool)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        _switch_to_wal(connection)
        for setting in _SQLITE_SETTINGS:
            connection.execute(f"PRAGMA {setting}")

    @event.listens_for(engine, "begin")
    def start(connection: Connection) -> None:
        execute_raw(connection, begin, {})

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


def _engine(url: URL, **options: object) -> Engine:
    engine = create_engine(url, hide_parameters=True, **options)

    @event.listens_for(engine, "handle_error")
    def translate(context: ExceptionContext) -> Exception | None:
        if context.is_disconnect or isinstance(context.sqlalchemy_exception, exc.OperationalError):
            return Unavailable(str(context.original_exception).partition("\n")[0])
        return None

    return engine
