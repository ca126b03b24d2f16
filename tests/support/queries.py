"""Counting the queries that the service makes."""

from contextlib import contextmanager
from unittest.mock import patch

from sqlalchemy import Engine, event

from awen_api.storage.statements import Statement


@contextmanager
def counting_queries():
    """Gives a list that gains an item for each, whether or not it goes through SQLAlchemy."""
    queries, rows = [], Statement.rows

    def count_and_fetch(statement, *arguments):
        queries.append(statement)
        return rows(statement, *arguments)

    def count(_connection, _cursor, sql, *_):
        queries.append(sql)

    event.listen(Engine, "before_cursor_execute", count)
    try:
        with patch.object(Statement, "rows", count_and_fetch):
            yield queries
    finally:
        event.remove(Engine, "before_cursor_execute", count)
