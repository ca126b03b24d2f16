"""Tokens in SQL. Only a hash of each secret is kept."""

import time
from datetime import datetime
from functools import lru_cache
from hashlib import sha256

from pydantic import AwareDatetime
from sqlalchemy import Connection, bindparam, delete, exists, insert, or_, select, update

from awen_api.base.callers import Caller
from awen_api.storage.database import Database
from awen_api.storage.tables import campaigns, entities, tokens
from awen_core.campaign.players import Player
from awen_core.campaign.viewers import Role, Viewer
from awen_core.values import Id, Name, Value

_CALLER = (
    select(*tokens.c["id", "name", "campaign", "role", "player", "read_only"], campaigns.c.revision)
    .outerjoin(campaigns)
    .where(
        tokens.c.hash == bindparam("secret"),
        or_(tokens.c.expires_at.is_(None), tokens.c.expires_at > bindparam("now")),
        or_(
            tokens.c.player.is_(None),
            exists().where(
                entities.c.campaign == tokens.c.campaign,
                entities.c.kind == bindparam("seat"),
                entities.c.id == tokens.c.player,
            ),
        ),
    )
)


class Token(Value):
    """A token, without its secret."""

    id: Id
    """Its id, by which it is revoked."""
    name: Name
    """Whom or what it is for. The log shows this name."""
    campaign: Id | None = None
    """The one campaign it reaches. A batch token has none."""
    role: Role | None = None
    """Its place at that table."""
    player: Id | None = None
    """For a player's token: their seat."""
    read_only: bool = False
    """Whether it is barred from changing anything."""
    expires_at: AwareDatetime | None = None
    """When it stops working, if ever."""


def _hash(secret: str) -> str:
    # Secrets are 256 random bits, so a fast hash is as safe as a slow one.
    return sha256(secret.encode()).hexdigest()


def authenticate(database: Database, secret: str) -> tuple[Caller, int] | None:
    """Whose secret this is, and their campaign's revision. None if the token no longer works."""
    row = database.fetch_one(_CALLER, secret=_hash(secret), now=time.time(), seat=Player.kind)
    if row is None:
        return None
    return _caller(*row[:-1]), row[-1] or 0


@lru_cache(maxsize=4096)
def _caller(
    id: str, name: str, campaign: Id | None, role: str | None, player: str | None, read_only: int
) -> Caller:
    return Caller(id, name, campaign, Viewer(Role(role), player) if role else None, bool(read_only))


def add(connection: Connection, token: Token, secret: str) -> None:
    expires_at = token.expires_at.timestamp() if token.expires_at else None
    stored = {"hash": _hash(secret), "created_at": time.time(), "expires_at": expires_at}
    connection.execute(insert(tokens), token.model_dump() | stored)


def tokens_of(connection: Connection, campaign: str | None) -> list[Token]:
    """A campaign's tokens, or for `None` the batch tokens, oldest first."""
    rows = select(tokens).where(tokens.c.campaign == campaign).order_by(tokens.c.created_at)
    return [Token.model_validate(row, from_attributes=True) for row in connection.execute(rows)]


def revoke(connection: Connection, ids: list[Id]) -> None:
    connection.execute(delete(tokens).where(tokens.c.id.in_(ids)))


def set_expiry(connection: Connection, id: Id, at: datetime | None) -> None:
    change = update(tokens).where(tokens.c.id == id)
    connection.execute(change.values(expires_at=at.timestamp() if at else None))
