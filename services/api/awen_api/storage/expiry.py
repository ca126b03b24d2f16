"""Deleting the rows of a table once their time has passed."""

from sqlalchemy import Table, delete, select

from awen_api.storage.database import Database

_DELETED_AT_ONCE = 200


def delete_expired(database: Database, table: Table, now: float) -> bool:
    """Delete one small batch by `id` and `expires_at`, and say whether there may be more."""
    is_expired = table.c.expires_at <= now
    with database.reading() as connection:
        ids = connection.scalars(select(table.c.id).where(is_expired).limit(_DELETED_AT_ONCE)).all()
    if ids:
        with database.writing() as connection:  # A row may have been renewed since the read.
            connection.execute(delete(table).where(table.c.id.in_(ids), is_expired))
    return len(ids) == _DELETED_AT_ONCE
