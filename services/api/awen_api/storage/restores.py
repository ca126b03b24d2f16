"""Noticing that the database has been restored, so that no revision is ever issued twice.

A *timeline* is whatever tells this database from a restored copy of it, and each campaign records
the one in which it was last written. Its first write in another jumps past the revisions that may
have been lost, and records the gap. A false alarm costs nothing but the jump.
"""

import sqlite3
import time
from contextlib import closing
from functools import lru_cache
from pathlib import Path

from sqlalchemy import (
    ColumnElement,
    Connection,
    Text,
    bindparam,
    insert,
    literal,
    literal_column,
    select,
    update,
)

from awen_api.storage.statements import Statement
from awen_api.storage.tables import campaigns, gaps
from awen_core.values import Id

_EPOCH = 1_767_225_600  # The start of 2026.
_LEAST_JUMP = 100_000
_SPREAD = 1_000_000
_LAST_JUMP = 990_000_000  # Revisions stay below 10^9.

# pg_restore makes a new table or refills the old one. Recovery and promotion start a new timeline,
# which the control file lists as the end of recovery until the next checkpoint.
_POSTGRESQL = literal_column(
    """concat_ws(' ',
        (pg_control_system()).system_identifier,
        (SELECT oid FROM pg_database WHERE datname = current_database()),
        pg_relation_filenode(to_regclass('campaigns')),
        greatest(
            (pg_control_recovery()).min_recovery_end_timeline, (pg_control_checkpoint()).timeline_id
        )
    )""",
    Text,
)

_file = lru_cache(Path)
_this = campaigns.c.id == bindparam("owner")
_LOCK = (
    select(campaigns.c.revision).where(_this, campaigns.c.unfinished_at.is_(None)).with_for_update()
)
_LOCK_POSTGRESQL = Statement(_LOCK.where(campaigns.c.timeline == _POSTGRESQL))
_LOCK_SQLITE = Statement(_LOCK.where(campaigns.c.timeline == bindparam("inode")))
_GAP = Statement(
    select(gaps.c.after).where(
        gaps.c.campaign == bindparam("owner"),
        gaps.c.after < bindparam("revision"),
        gaps.c.before > bindparam("revision"),
    )
)


def timeline(connection: Connection) -> ColumnElement[str]:
    return literal(_inode(connection)) if connection.dialect.name == "sqlite" else _POSTGRESQL


def record_timeline(connection: Connection) -> None:
    """Give this timeline to the campaigns from before there were any."""
    unmarked = update(campaigns).where(campaigns.c.timeline.is_(None))
    connection.execute(unmarked.values(timeline=timeline(connection)))


def mark_as_backup(file: Path) -> None:
    """A copy of a SQLite file that is later written over the original takes on its inode."""
    with closing(sqlite3.connect(file)) as copy, copy:
        copy.execute("UPDATE campaigns SET timeline = 'backup'")


def lock_if_unrestored(connection: Connection, campaign: Id) -> int | None:
    """Lock a campaign and give its revision, if it was last written in this timeline."""
    is_sqlite = connection.dialect.name == "sqlite"
    wanted = {"owner": campaign} | ({"inode": _inode(connection)} if is_sqlite else {})
    lock = _LOCK_SQLITE if is_sqlite else _LOCK_POSTGRESQL
    revision: int | None = lock.value(connection, wanted)
    return revision


def skip_lost_revisions(connection: Connection, campaign: Id, revision: int) -> int:
    """Bring a locked campaign into this timeline, and give its new revision."""
    now, landing = timeline(connection), _landing(revision, time.time())
    restored = update(campaigns).where(campaigns.c.id == campaign, campaigns.c.timeline != now)
    # Another writer may have made the jump while this one waited for the lock.
    if not connection.execute(restored.values(timeline=now, revision=landing)).rowcount:
        return revision
    if landing > revision:
        connection.execute(insert(gaps).values(campaign=campaign, after=revision, before=landing))
    return landing


def is_in_gap(connection: Connection, campaign: Id, revision: int) -> bool:
    return _GAP.value(connection, {"owner": campaign, "revision": revision}) is not None


def _landing(revision: int, now: float) -> int:
    """The clock outruns a table at play. Its milliseconds part two restores in quick succession."""
    landing = max(int(now) - _EPOCH, revision + _LEAST_JUMP) + int(now * 1000) % _SPREAD
    return landing if landing < _LAST_JUMP else revision


def _inode(connection: Connection) -> str:
    return str(_file(connection.engine.url.database).stat().st_ino)
