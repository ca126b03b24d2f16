"""Connections that are kept open between uses.

SQLAlchemy's pool hands out a new `Connection` each time, which costs more than most reads do. Here
one lives as long as its link to the database, and its driver begins and ends the transactions.
"""

from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from sqlalchemy import Connection, Engine, event

from awen_api.storage.drivers import Driver, SqliteDriver, driver_of
from awen_api.storage.engines import Unavailable


class Pool:
    def __init__(self, engine: Engine, *, kept: int, most: int, wait_seconds: float) -> None:
        self._engine, self._kept, self._wait_seconds = engine, kept, wait_seconds
        self._idle: list[Connection] = []
        self._places = SimpleQueue[None]()
        for _ in range(most):
            self._places.put(None)

    def take(self, begin: str | None = None) -> Connection:
        """A connection that must be given back. `begin` is the SQL that starts its transaction."""
        try:
            self._places.get(timeout=self._wait_seconds)
        except Empty:
            raise Unavailable("every connection is busy") from None
        connection = None
        try:
            connection = self._reuse() or self._connect()
            if begin:
                driver_of(connection).send(begin)
        except BaseException:
            self.give_back(connection)
            raise
        return connection

    def give_back(self, connection: Connection | None) -> None:
        """Whatever it has not committed is rolled back."""
        try:
            if connection and _reset(connection) and len(self._idle) < self._kept:
                self._idle.append(connection)
            elif connection:
                _close(connection)
        finally:
            self._places.put(None)

    def close(self) -> None:
        while connection := self._reuse():
            _close(connection)

    def _reuse(self) -> Connection | None:
        while True:
            try:
                connection = self._idle.pop()
            except IndexError:
                return None
            if driver_of(connection).is_open():
                return connection
            _close(connection)

    def _connect(self) -> Connection:
        connection = self._engine.connect()
        try:
            connection.execution_options(driver=(driver := _new_driver(connection)))
        except BaseException:
            _close(connection)
            raise
        connection.begin()  # To SQLAlchemy, and so to Alembic, a transaction is always under way.

        @event.listens_for(connection, "before_cursor_execute")
        def hand_over(_: Connection, cursor: Any, *_more: object) -> None:
            driver.hand_over(cursor)

        return connection


def _new_driver(connection: Connection) -> Driver:
    link: Any = connection.connection.dbapi_connection
    if connection.dialect.name == "sqlite":
        return SqliteDriver(link)
    from awen_api.storage.pipeline import Pipeline  # A server on SQLite never loads psycopg.

    return Pipeline(link)


def _reset(connection: Connection) -> bool:
    """Whether it can be used again."""
    with suppress(Unavailable):
        if not connection.invalidated:
            driver_of(connection).reset()
            return True
    return False


def _close(connection: Connection) -> None:
    connection.invalidate()  # So that no rollback is sent down a link that may be broken.
    connection.close()
