"""Finding in the log what a campaign no longer holds, and when its actions were taken."""

from typing import TypeVar

from sqlalchemy import bindparam, exists, func, select

from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.log import Position
from awen_api.storage.parsing import parse_entity
from awen_api.storage.restores import timeline
from awen_api.storage.statements import Statement
from awen_api.storage.tables import campaigns, changes, entities, log
from awen_core.campaign.entities import Entity

E = TypeVar("E", bound=Entity)

_of_kind = (changes.c.campaign == bindparam("owner")) & (changes.c.kind == bindparam("of_kind"))
_is_stored = exists().where(
    entities.c.campaign == changes.c.campaign,
    entities.c.kind == changes.c.kind,
    entities.c.id == changes.c.entity,
)
_DELETED = Statement(
    select(changes.c.entity)
    .where(_of_kind, changes.c.revision >= bindparam("since"), ~_is_stored)
    .distinct()
)
_LAST_CHANGED = Statement(
    select(changes.c.revision)
    .where(_of_kind, changes.c.entity == bindparam("id"))
    .order_by(changes.c.revision.desc())
    .limit(1)
)
_logged = log.c.campaign == bindparam("owner")
_first_own = (
    select(func.min(log.c.revision)).where(_logged, log.c.imported.is_(None)).correlate(None)
)
# An imported character's history is added late in the log, with the times at which it happened.
_is_in_order = log.c.imported.is_(None) | (
    log.c.revision < func.coalesce(_first_own.scalar_subquery(), log.c.revision + 1)
)
_LAST_BEFORE = Statement(
    select(log.c.revision)
    .where(_logged, log.c.at < bindparam("time"), _is_in_order)
    .order_by(log.c.revision.desc())
    .limit(1)
)
_UNDONE = Statement(
    select(log.c.undid).where(_logged, log.c.revision > bindparam("since"), log.c.undid > 0)
)
_TIMES = Statement(
    select(log.c.revision, log.c.at)
    .where(_logged, log.c.revision <= bindparam("through"))
    .order_by(log.c.revision.desc())
    .limit(bindparam("most"))
)


def deleted_since(campaign: StoredCampaign, kind: type[Entity], revision: int) -> list[str]:
    """The ids of what has been deleted at or after a revision."""
    wanted = {"owner": campaign.id, "of_kind": kind.kind, "since": revision}
    return _DELETED.rows(campaign.connection, wanted, lambda row: str(row[0]))


def last_copy(campaign: StoredCampaign, kind: type[E], id: str) -> E | None:
    """A deleted entity, as it last was."""
    wanted = {"owner": campaign.id, "of_kind": kind.kind, "id": id}
    if (revision := _LAST_CHANGED.value(campaign.connection, wanted)) is None:
        return None
    versions = campaign.log.change_at(Position(revision, kind.kind, id)).versions()
    return parse_entity(kind, versions.latest)


def times_through(campaign: StoredCampaign, revision: int, most: int) -> list[tuple[int, float]]:
    """The revision and the time of each action up to a revision, newest first."""
    wanted = {"owner": campaign.id, "through": revision, "most": most}
    return _TIMES.rows(campaign.connection, wanted)


def last_revision_at(campaign: StoredCampaign, time: float) -> int:
    """That of the latest action before a time, or 0."""
    return _LAST_BEFORE.value(campaign.connection, {"owner": campaign.id, "time": time}) or 0


def undone_since(campaign: StoredCampaign, revision: int) -> set[int]:
    """The actions that have been undone after a revision, and the moves that followed them."""
    wanted = {"owner": campaign.id, "since": revision}
    undone = _UNDONE.rows(campaign.connection, wanted, lambda row: int(row[0]))
    return {each for first in undone for each in range(first, campaign.end_of_action(first) + 1)}


def is_newly_restored(campaign: StoredCampaign) -> bool:
    """Whether it comes from a backup, and has not been written since."""
    differs = campaigns.c.timeline != timeline(campaign.connection)
    found = select(campaigns.c.id).where(campaigns.c.id == campaign.id, differs)
    return campaign.connection.scalar(found) is not None
