"""The driver for PostgreSQL. Statements that give no rows travel with the next one that does.

It uses libpq's pipeline mode, through `psycopg.pq`. Each round trip ends with a single Sync, as
PgBouncer needs.
"""

import selectors
from collections.abc import Callable, Sequence
from itertools import count
from operator import itemgetter
from selectors import EVENT_READ, EVENT_WRITE
from typing import Any, TypeVar

import psycopg
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq import ConnStatus, DiagnosticField, ExecStatus, TransactionStatus
from psycopg.pq.abc import PGresult
from sqlalchemy import Dialect
from sqlalchemy.dialects.postgresql import psycopg as dialects

from awen_api.storage.engines import Unavailable

T = TypeVar("T")

# A prepared plan lasts, and one made for a small table or campaign would read all of a large one.
# JIT would take the penalty for a scan that cannot be avoided as a reason to start.
_PLANNING = ("enable_seqscan", "enable_bitmapscan", "jit")
# The default selector opens a file, and there may be none to spare. Windows has no `poll`.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class Pipeline:
    dialect: Dialect = dialects.dialect(paramstyle="numeric_dollar")  # type: ignore[no-untyped-call]

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._libpq, self._types = connection.pgconn, Transformer(connection)
        self._waiting: list[tuple[str, Sequence[Any]]] = []
        self._prepared: dict[str, bytes] = {}
        self._serials = count()
        # A prepared statement belongs to a session, which PgBouncer changes with each transaction.
        # A pooler greets its clients with a made-up process id, and that gives it away.
        self._may_prepare = False
        server = self.fetch("SELECT pg_backend_pid()", (), itemgetter(0))
        self._may_prepare = server == [connection.info.backend_pid]
        if self._may_prepare:
            for setting in _PLANNING:
                self.send(f"SET {setting} = off")
            self._flush()

    def fetch(self, sql: str, values: Sequence[object], convert: Callable[[Any], T]) -> list[T]:
        self.send(sql, values)
        result = self._flush()
        self._types.set_pgresult(result)
        try:
            rows = (self._types.load_row(number, tuple) for number in range(result.ntuples))
            return [*map(convert, rows)]
        finally:
            result.clear()

    def send(self, sql: str, values: Sequence[object] = ()) -> None:
        dumped = self._types.dump_sequence(values, [PyFormat.TEXT] * len(values))
        self._waiting.append((sql, dumped))

    def hand_over(self, cursor: Any) -> None:
        if self._waiting:
            self._flush()

    def commit(self) -> None:
        self.send("COMMIT")
        self._flush()

    def reset(self) -> None:
        self._waiting = []
        if self._libpq.transaction_status != TransactionStatus.IDLE:
            self.send("ROLLBACK")
            self._flush()

    def is_open(self) -> bool:
        """This reads what the server has already sent, which unlike a ping takes no round trip."""
        try:
            self._libpq.consume_input()  # Its last message, if it had time for one.
            self._libpq.consume_input()  # The end of the stream.
        except psycopg.OperationalError:
            return False
        return not self._libpq.pipeline_status

    def _flush(self) -> PGresult:
        """Run all that is waiting in one round trip, and give the last result."""
        statements, self._waiting = self._waiting, []
        try:
            results = self._round_trip(statements)
            for result in results:
                if result.status == ExecStatus.FATAL_ERROR:
                    raise _error_in(result)
        except psycopg.OperationalError as error:
            raise Unavailable(str(error).partition("\n")[0]) from error
        return results[-1]

    def _round_trip(self, statements: list[tuple[str, Sequence[Any]]]) -> list[PGresult]:
        libpq = self._libpq
        libpq.enter_pipeline_mode()
        preparing = self._write(statements)
        results = [self._read() for _ in range(len(statements) + len(preparing))]
        self._next_result()  # The Sync.
        libpq.exit_pipeline_mode()
        for place, sql in preparing.items():
            if results[place].status != ExecStatus.COMMAND_OK:
                del self._prepared[sql]
        return results

    def _write(self, statements: list[tuple[str, Sequence[Any]]]) -> dict[int, str]:
        """Gives the statements that it had to prepare, by the place of that among the results."""
        libpq, preparing = self._libpq, dict[int, str]()
        for place, (sql, values) in enumerate(statements):
            if not self._may_prepare:
                libpq.send_query_params(sql.encode(), values)
                continue
            if sql not in self._prepared:
                self._prepared[sql] = b"awen_%d" % next(self._serials)
                libpq.send_prepare(self._prepared[sql], sql.encode())
                preparing[place + len(preparing)] = sql
            libpq.send_query_prepared(self._prepared[sql], values)
        libpq.pipeline_sync()
        while libpq.flush():
            self._wait(EVENT_READ | EVENT_WRITE)
        return preparing

    def _read(self) -> PGresult:
        result = self._next_result()
        self._next_result()  # None, which ends each statement's results.
        if result is None or self._libpq.status == ConnStatus.BAD:
            raise psycopg.OperationalError("the connection is lost")
        return result

    def _next_result(self) -> PGresult | None:
        while self._libpq.is_busy():
            self._wait(EVENT_READ)
        return self._libpq.get_result()

    def _wait(self, events: int) -> None:
        with _Selector() as selector:
            selector.register(self._libpq.socket, events)
            selector.select()
        self._libpq.consume_input()


def _error_in(result: PGresult) -> psycopg.Error:
    """Without its details, which can quote what was being stored."""
    state, message = (
        (result.error_field(field) or b"").decode(errors="replace")
        for field in (DiagnosticField.SQLSTATE, DiagnosticField.MESSAGE_PRIMARY)
    )
    try:
        return psycopg.errors.lookup(state)(message)
    except KeyError:
        return psycopg.OperationalError(message)
