"""Tokens in SQL. Only a hash of each secret is kept."""

import time
from collections.abc import Collection
from datetime import datetime
from functools import lru_cache
from hashlib import sha256
from typing import Any

from pydantic import AwareDatetime
from sqlalchemy import Connection, bindparam, delete, exists, insert, or_, select, update

from awen_api.base.callers import Caller
from awen_api.storage.database import Database
from awen_api.storage.statements import Statement, as_list, is_one_of
from awen_api.storage.tables import campaigns, entities, tokens
from awen_core.campaign.players import Player
from awen_core.campaign.viewers import Role, Viewer
from awen_core.values import Id, Name, Value

Identity = tuple[Caller, int]
"""Whose a token is, and the revision of their campaign."""

_revision = select(campaigns.c.revision).where(campaigns.c.id == tokens.c.campaign).label("at")
_working = (
    select(*tokens.c["hash", "id", "name", "campaign", "role", "player", "read_only"])
    .add_columns(_revision)
    .where(
        or_(tokens.c.expires_at.is_(None), tokens.c.expires_at > bindparam("now")),
        or_(
            tokens.c.player.is_(None),
            exists().where(
                entities.c.campaign == tokens.c.campaign,
                entities.c.kind == Player.kind,
                entities.c.id == tokens.c.player,
            ),
        ),
    )
)
_CALLER = Statement(_working.where(tokens.c.hash == bindparam("secret")))
_CALLERS = Statement(_working.where(is_one_of(tokens.c.hash, "secrets")))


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


def authenticate(database: Database, secret: str) -> Identity | None:
    """None if the token no longer works."""
    rows = database.look_up(_CALLER, {"secret": _hash(secret), "now": time.time()})
    return _identity(rows[0]) if rows else None


def authenticate_all(database: Database, secrets: Collection[str]) -> dict[str, Identity]:
    """Those of the secrets that work, with one query."""
    by_hash = {_hash(secret): secret for secret in secrets}
    rows = database.look_up(_CALLERS, {"secrets": as_list(by_hash), "now": time.time()})
    return {by_hash[row[0]]: _identity(row) for row in rows}


def _identity(row: tuple[Any, ...]) -> Identity:
    return _caller(*row[1:-1]), row[-1] or 0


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
