"""One query that tells which campaigns' subscribers may have missed a notification."""

import time
from collections.abc import Sequence

from sqlalchemy import bindparam, func, or_, select

from awen_api.storage.database import Database
from awen_api.storage.tables import campaigns, tokens

_STATES = (
    select(campaigns.c.id, campaigns.c.revision, func.count(), func.max(tokens.c.created_at))
    .join_from(campaigns, tokens)
    .where(campaigns.c.id.in_(bindparam("ids", expanding=True)))
    .where(or_(tokens.c.expires_at.is_(None), tokens.c.expires_at > bindparam("now")))
    .group_by(campaigns.c.id, campaigns.c.revision)
)


def campaign_states(database: Database, ids: Sequence[str]) -> dict[str, object]:
    """For each campaign, a value that changes with its revision and with its working tokens."""
    with database.reading() as connection:
        rows = connection.execute(_STATES, {"ids": ids, "now": time.time()})
        return {row.id: tuple(row) for row in rows}
