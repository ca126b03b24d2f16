"""Campaigns that are being imported or deleted, a short transaction at a time.

Such a campaign has no token, and can be neither opened nor listed. Its `unfinished_at` is when its
import last wrote, or 0 once it is to be deleted.
"""

import time
from collections.abc import Generator
from contextlib import closing
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, Table, bindparam, delete, func, literal, select, update

from awen_api.storage import webhooks
from awen_api.storage.batches import BATCH_ITEMS, batches
from awen_api.storage.database import Database
from awen_api.storage.tables import (
    campaigns,
    changes,
    entities,
    jobs,
    log,
    mentions,
    replies,
    tokens,
)
from awen_core.refusals import Conflict
from awen_core.values import Id

STALLED_SECONDS = 3600

# Jobs come first, so that workers stop. Whatever is not here goes with the campaign's own row.
_SIZES = {
    jobs: jobs.c.size,
    replies: func.length(replies.c.reply),
    entities: func.length(entities.c.body),
    mentions: literal(0),
    changes: func.length(changes.c.frame),
    log: func.length(log.c.input),
}
_unfinished_at = campaigns.c.unfinished_at


def start_import(connection: Connection, id: Id) -> None:
    _mark(connection, campaigns.c.id == id, unfinished_at=time.time())


def continue_import(connection: Connection, id: Id, *, finish: bool = False) -> None:
    """Keep the sweep away for another while, or with `finish` for good."""
    importing = (campaigns.c.id == id) & (_unfinished_at > 0)
    if not _mark(connection, importing, unfinished_at=None if finish else time.time()):
        raise Conflict("This import stood still for too long and was removed. Start it again.")


def start_deleting(connection: Connection, id: Id) -> None:
    """Make a campaign vanish. `delete_some` and the sweep then remove its rows."""
    _mark(connection, campaigns.c.id == id, unfinished_at=0, sample=None)
    connection.execute(delete(tokens).where(tokens.c.campaign == id))
    webhooks.remove_all(connection, id)


def delete_some(database: Database, id: Id, idle_since: float = 0) -> bool:
    """Delete one batch of an unfinished campaign, and say whether there may be more."""
    with database.reading() as connection, closing(_owned_rows(connection, id)) as rows:
        batch = next(batches(rows, lambda row: row[1]), [])
        more = next(rows, None) is not None
    with database.writing() as connection:
        idle = (campaigns.c.id == id) & (_unfinished_at <= idle_since)
        if not _mark(connection, idle, unfinished_at=0):
            return False
        for table, keys in groupby(batch, lambda row: row[0]):
            this = (column == bindparam(column.name) for column in table.primary_key)
            connection.execute(delete(table).where(*this), [key for _, _, key in keys])
        if not more:
            connection.execute(delete(campaigns).where(campaigns.c.id == id))
    return more


def sweep_unfinished(database: Database, now: float) -> bool:
    """Delete one batch of what a deletion or a killed import left. Says whether there was any."""
    idle_since = now - STALLED_SECONDS
    with database.reading() as connection:
        id = connection.scalar(select(campaigns.c.id).where(_unfinished_at <= idle_since).limit(1))
    if id:
        delete_some(database, id, idle_since)
    return bool(id)


def _mark(connection: Connection, which: Any, **values: object) -> bool:
    return bool(connection.execute(update(campaigns).where(which).values(values)).rowcount)


def _owned_rows(connection: Connection, id: Id) -> Generator[tuple[Table, int, dict[str, Any]]]:
    """The table, size and key of more than a batch of rows, if there are that many."""
    for table, size in _SIZES.items():
        owned = select(size, *table.primary_key).where(table.c.campaign == id)
        with connection.execute(owned.limit(BATCH_ITEMS + 1)) as rows:
            for size, *key in rows:
                yield table, size, dict(zip(table.primary_key.columns.keys(), key, strict=True))
