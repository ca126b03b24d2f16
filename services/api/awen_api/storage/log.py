"""Reading a campaign's log, and the campaign as it once stood."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import BigInteger, Row, bindparam, select

from awen_api.storage.tables import changes, log
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Change, LoggedAction
from awen_core.values import Id

if TYPE_CHECKING:
    from awen_api.storage.campaigns import StoredCampaign

E = TypeVar("E", bound=Entity)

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
    .outerjoin(
        changes, (changes.c.campaign == log.c.campaign) & (changes.c.revision == log.c.revision)
    )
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


def entries_after(campaign: "StoredCampaign", after: int, through: int) -> list[LogEntry]:
    """The entries in a range of revisions, oldest first."""
    span = {"owner": campaign.id, "after": after, "through": through}
    heads: dict[int, Row[Any]] = {}
    made = defaultdict[int, list[Change]](list)
    for row in campaign.connection.execute(_BETWEEN, span):
        heads[row.revision] = row
        if row.kind:
            read = Entity.kinds[row.kind].model_validate_json
            made[row.revision].append(
                Change(row.before and read(row.before), row.after and read(row.after))
            )
    return [
        LogEntry(
            revision,
            head.command,
            made[revision],
            head.at,
            head.author,
            head.role,
            head.undid,
            bool(head.imported),
        )
        for revision, head in heads.items()
    ]


def touched_through(campaign: "StoredCampaign", through: int) -> list[tuple[type[Entity], Id]]:
    """The kind and id of everything that has been changed, up to a revision."""
    touched = select(changes.c.kind, changes.c.entity).where(
        _changed, changes.c.revision <= through
    )
    rows = campaign.connection.execute(touched.order_by(changes.c.revision), {"owner": campaign.id})
    return [(Entity.kinds[kind], id) for kind, id in rows]


def entries_before(campaign: "StoredCampaign", before: int, most: int) -> list[LogEntry]:
    """Up to `most` entries from before a revision, newest first."""
    wanted = {"owner": campaign.id, "before": before, "most": most}
    revisions = campaign.connection.scalars(_EARLIER, wanted).all()
    return entries_after(campaign, revisions[-1] - 1, revisions[0])[::-1] if revisions else []


def as_it_was(campaign: "StoredCampaign", kind: type[E], id: str, revision: int) -> E | None:
    """One entity at an earlier revision."""
    wanted = {"owner": campaign.id, "of_kind": kind.kind, "id": id, "after": revision}
    change = campaign.connection.execute(_NEXT_CHANGE, wanted).first()
    if change is None:
        return campaign.find(kind, id)
    return kind.model_validate_json(change.before) if change.before else None
