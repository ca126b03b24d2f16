"""Tokens in SQL. Only a hash of each secret is kept."""

import json
import time
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from hashlib import sha256
from typing import Any

from pydantic import AwareDatetime
from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    bindparam,
    delete,
    exists,
    insert,
    or_,
    select,
    update,
)

from awen_api.base.callers import Caller
from awen_api.storage.database import Database
from awen_api.storage.statements import Statement, as_list, is_one_of
from awen_api.storage.tables import campaigns, entities, tokens
from awen_core.campaign.players import Player
from awen_core.campaign.viewers import Role, Viewer
from awen_core.values import Id, Name, Value

Identity = tuple[Caller, int]
"""Whose a token is, and the revision of their campaign."""


def has_its_seat(player: ColumnElement[str]) -> ColumnElement[bool]:
    """For a query of tokens: the column names no seat, or one that their campaign still has."""
    seat = exists().where(
        entities.c.campaign == tokens.c.campaign,
        entities.c.kind == Player.kind,
        entities.c.id == player,
    )
    return or_(player.is_(None), seat)


_unexpired = or_(tokens.c.expires_at.is_(None), tokens.c.expires_at > bindparam("now"))
_revision = select(campaigns.c.revision).where(campaigns.c.id == tokens.c.campaign).label("at")
IS_WORKING = _unexpired & has_its_seat(tokens.c.player)
WORKING = (
    select(*tokens.c["hash", "id", "name", "campaign", "role", "player", "read_only"])
    .add_columns(_revision)
    .where(IS_WORKING)
)
_CALLER = Statement(WORKING.where(tokens.c.hash == bindparam("secret")))
_CALLERS = Statement(WORKING.where(is_one_of(tokens.c.hash, "secrets")))
_OF_A_CAMPAIGN = Statement(
    select(tokens.c.id, _revision).where(IS_WORKING, tokens.c.campaign == bindparam("of"))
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
    device: Name | None = None
    """For a device that someone added for themselves: what they call it."""
    device_of: str | None = None
    """For such a device: the id of their first token. Giving that to `revokeToken` revokes all
    their added devices, even if the first token has since signed out."""
    bot: bool = False
    """Whether it is a bot's, which can act for a seat that it names in the header `Awen-Seat`."""
    acts_for: tuple[Id, ...] = ()
    """For a bot: the seats that it may act for."""
    acts_for_all: bool = False
    """For a bot: whether it may act for every seat."""

    @property
    def first_id(self) -> str:
        """The same for a token and for every device added from it, directly or not."""
        return self.device_of or self.id

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= datetime.now(UTC)


def hash_of(secret: str) -> str:
    # Secrets are 256 random bits, so a fast hash is as safe as a slow one.
    return sha256(secret.encode()).hexdigest()


def authenticate(database: Database, secret: str) -> Identity | None:
    """None if the token no longer works."""
    rows = database.look_up(_CALLER, {"secret": hash_of(secret), "now": time.time()})
    return identity_in(rows[0]) if rows else None


def authenticate_all(database: Database, secrets: Collection[str]) -> dict[str, Identity]:
    """Those of the secrets that work, with one query."""
    by_hash = {hash_of(secret): secret for secret in secrets}
    rows = database.look_up(_CALLERS, {"secrets": as_list(by_hash), "now": time.time()})
    return {by_hash[row[0]]: identity_in(row) for row in rows}


def check_all_of(database: Database, campaign: str) -> dict[str, int]:
    """The campaign's revision, under the id of each of its tokens that works."""
    return dict(database.look_up(_OF_A_CAMPAIGN, {"of": campaign, "now": time.time()}))


def identity_in(row: Sequence[Any]) -> Identity:
    """From a row of `WORKING`."""
    return _caller(*row[1:-1]), row[-1] or 0


@lru_cache(maxsize=4096)
def _caller(
    id: str, name: str, campaign: Id | None, role: str | None, player: str | None, read_only: int
) -> Caller:
    return Caller(id, name, campaign, Viewer(Role(role), player) if role else None, bool(read_only))


def add(connection: Connection, token: Token, secret: str) -> None:
    times = {"created_at": time.time(), "expires_at": seconds_of(token.expires_at)}
    stored = {"hash": hash_of(secret), **times, **_seat_columns(token)}
    connection.execute(insert(tokens), token.model_dump(exclude={"bot"}) | stored)


def tokens_of(connection: Connection, campaign: str | None) -> list[Token]:
    """A campaign's tokens, or for `None` the batch tokens, oldest first."""
    rows = select(tokens).where(tokens.c.campaign == campaign).order_by(tokens.c.created_at)
    return [*map(_token, connection.execute(rows))]


def revoke(connection: Connection, ids: list[Id]) -> None:
    connection.execute(delete(tokens).where(tokens.c.id.in_(ids)))


def set_expiry(connection: Connection, id: Id, at: datetime | None) -> None:
    change = update(tokens).where(tokens.c.id == id)
    connection.execute(change.values(expires_at=seconds_of(at)))


def set_seats(connection: Connection, bot: Token) -> None:
    connection.execute(update(tokens).where(tokens.c.id == bot.id).values(_seat_columns(bot)))


def seconds_of(at: datetime | None) -> float | None:
    return at.timestamp() if at else None


def _seat_columns(token: Token) -> dict[str, object]:
    seats = json.dumps(token.acts_for) if token.bot else None
    return {"acts_for": seats, "acts_for_all": token.acts_for_all}


def _token(row: Row[Any]) -> Token:
    seats = {"acts_for": json.loads(row.acts_for or "[]"), "acts_for_all": bool(row.acts_for_all)}
    return Token.model_validate(
        {**row._mapping, **seats, "bot": row.acts_for is not None}, extra="ignore"
    )
