"""What lies under a SQLAlchemy connection: the part that runs its transactions and plain SQL."""

import sqlite3
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar
from weakref import WeakSet

from sqlalchemy import Connection, Dialect
from sqlalchemy.dialects import sqlite

from awen_api.storage.engines import Unavailable

T = TypeVar("T")


class Driver(Protocol):
    dialect: Dialect

    def fetch(self, sql: str, values: Sequence[object], convert: Callable[[Any], T]) -> list[T]:
        """Run a statement, after all that were sent before it, and convert each row as it comes."""

    def send(self, sql: str, values: Sequence[object] = ()) -> None:
        """Run a statement before the next that is fetched. A failure may be raised only then."""

    def hand_over(self, cursor: Any) -> None:
        """Get ready for SQLAlchemy to run a statement of its own on a cursor."""

    def commit(self) -> None: ...

    def reset(self) -> None:
        """Roll back anything that is under way."""

    def is_open(self) -> bool: ...


def driver_of(connection: Connection) -> Driver:
    driver: Driver = connection.get_execution_options()["driver"]
    return driver


class SqliteDriver:
    dialect: Dialect = sqlite.dialect()

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._cursors = WeakSet[sqlite3.Cursor]()

    def fetch(self, sql: str, values: Sequence[object], convert: Callable[[Any], T]) -> list[T]:
        cursor = self._connection.cursor()
        try:
            return [*map(convert, cursor.execute(sql, values))]
        except sqlite3.OperationalError as error:
            raise Unavailable(str(error)) from error
        finally:
            cursor.close()

    def send(self, sql: str, values: Sequence[object] = ()) -> None:
        try:
            self._connection.execute(sql, values)
        except sqlite3.OperationalError as error:
            raise Unavailable(str(error)) from error

    def hand_over(self, cursor: Any) -> None:
        self._cursors.add(cursor)

    def commit(self) -> None:
        self.send("COMMIT")

    def reset(self) -> None:
        if self._cursors:  # One with rows left to read would keep its snapshot.
            for cursor in self._cursors:
                cursor.close()
            self._cursors.clear()
        if self._connection.in_transaction:
            self.send("ROLLBACK")

    def is_open(self) -> bool:
        return True
