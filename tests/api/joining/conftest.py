import pytest
from sqlalchemy import select, update

from awen_api.storage.tables import guessers, invitations, tokens


@pytest.fixture
def let_pass(database):
    """Brings every stored expiry forward, as if that many seconds had gone by."""

    def let_pass(seconds):
        with database.writing() as connection:
            for table in (guessers, invitations, tokens):
                connection.execute(update(table).values(expires_at=table.c.expires_at - seconds))

    return let_pass


@pytest.fixture
def rows_in(database):
    def rows_in(table):
        with database.reading() as connection:
            return connection.execute(select(table)).all()

    return rows_in
