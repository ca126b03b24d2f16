"""Reading a campaign's log."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

from sqlalchemy import BigInteger, Connection, Row, bindparam, select

from awen_api.storage.tables import changes, log
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Change, LoggedAction
from awen_core.games import ENTITIES
from awen_core.values import Id

OF_ENTRY = (changes.c.campaign == log.c.campaign) & (changes.c.revision == log.c.revision)

_logged = log.c.campaign == bindparam("owner")
_changed = changes.c.campaign == bindparam("owner")
_EARLIER = (
    select(log.c.revision)
    .where(_logged, log.c.revision < bindparam("before", type_=BigInteger))
    .order_by(log.c.revision.desc())
    .limit(bindparam("most"))
)
_BETWEEN = (
    select(*log.c["revision", "command", "at", "author", "role", "undid", "imported"])
    .add_columns(*changes.c["kind", "before", "after"])
    .outerjoin(changes, OF_ENTRY)
    .where(_logged, log.c.revision > bindparam("after"), log.c.revision <= bindparam("through"))
    .order_by(log.c.revision)
)
_NEXT_CHANGE = (
    select(changes.c.before)
    .where(_changed, changes.c.kind == bindparam("of_kind"), changes.c.entity == bindparam("id"))
    .where(changes.c.revision > bindparam("after"))
    .order_by(changes.c.revision)
    .limit(1)
)


@dataclass(frozen=True)
class LogEntry(LoggedAction):
    at: float
    author: str
    role: str
    undid: int | None
    imported: bool


@dataclass(frozen=True)
class CampaignLog:
    connection: Connection
    campaign: Id

    def entries_between(self, after: int, through: int) -> list[LogEntry]:
        """The entries in a range of revisions, oldest first."""
        span = {"owner": self.campaign, "after": after, "through": through}
        rows = self.connection.execute(_BETWEEN, span)
        return [_entry(list(group)) for _, group in groupby(rows, lambda row: row.revision)]

    def entries_before(self, before: int, most: int) -> list[LogEntry]:
        """Up to `most` entries from before a revision, newest first."""
        wanted = {"owner": self.campaign, "before": before, "most": most}
        revisions = self.connection.scalars(_EARLIER, wanted).all()
        return self.entries_between(revisions[-1] - 1, revisions[0])[::-1] if revisions else []

    def changed_through(self, through: int) -> list[tuple[type[Entity], Id]]:
        """The kind and id of everything that has been changed, up to a revision."""
        keys = select(changes.c.kind, changes.c.entity).order_by(changes.c.revision)
        changed = keys.where(_changed, changes.c.revision <= through)
        rows = self.connection.execute(changed, {"owner": self.campaign})
        return [(ENTITIES[kind], id) for kind, id in rows]

    def next_change(self, kind: type[Entity], id: str, after: int) -> Row[Any] | None:
        """An entity's first change after a revision. Its `before` is the entity's JSON, or null."""
        wanted = {"owner": self.campaign, "of_kind": kind.kind, "id": id, "after": after}
        return self.connection.execute(_NEXT_CHANGE, wanted).first()


def _entry(rows: list[Any]) -> LogEntry:
    """An entry has a row for each of its changes, or one row if it has none."""
    revision, command, at, author, role, undid, imported, *_ = rows[0]
    made = [_change(row) for row in rows if row.kind]
    return LogEntry(revision, command, made, at, author, role, undid, bool(imported))


def _change(row: Row[Any]) -> Change:
    parse = ENTITIES[row.kind].model_validate_json
    return Change(row.before and parse(row.before), row.after and parse(row.after))
