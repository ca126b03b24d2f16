"""Invitations in SQL. Only a keyed digest of each code is kept."""

import time
from typing import NamedTuple

from pydantic import AwareDatetime
from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from awen_api.storage.tables import invitations, tokens
from awen_api.storage.tokens import IS_WORKING, has_its_seat, seconds_of
from awen_core.campaign.viewers import Role
from awen_core.values import Id, Name, Value


class PendingInvitation(Value):
    """An invitation that can still be redeemed, without its code."""

    id: Id
    """Its id, by which it is revoked."""
    name: Name
    """Whom it is for. Their token gets this name."""
    role: Role
    """Their place at the table."""
    player: Id | None = None
    """For a player: their seat. None if one is to be made when they join."""
    read_only: bool = False
    """Whether their token is barred from changing anything."""
    device: Name | None = None
    """If someone made it to add a device of their own: what they call that device."""
    expires_at: AwareDatetime
    """When its code stops working."""
    token_expires_at: AwareDatetime | None = None
    """When their token stops working, if ever."""


class StoredInvitation(NamedTuple):
    invitation: PendingInvitation
    campaign: Id
    made_by: Id
    used: bool


_OPEN = (
    select(invitations, tokens.c.campaign)
    .join_from(invitations, tokens)
    .where(IS_WORKING, has_its_seat(invitations.c.player))
    .order_by(invitations.c.created_at)
)


def add(connection: Connection, invitation: PendingInvitation, made_by: Id, digest: str) -> None:
    times = {
        "created_at": time.time(),
        "expires_at": seconds_of(invitation.expires_at),
        "token_expires_at": seconds_of(invitation.token_expires_at),
    }
    stored = {"digest": digest, "made_by": made_by, "used": False}
    connection.execute(insert(invitations), invitation.model_dump() | times | stored)


def find(connection: Connection, digest: str) -> StoredInvitation | None:
    """One that has been used is found too, for as long as its redeemer may retry."""
    return next(iter(_open(connection, invitations.c.digest == digest)), None)


def pending_in(connection: Connection, campaign: Id) -> list[StoredInvitation]:
    """Oldest first."""
    return _open(connection, (tokens.c.campaign == campaign) & ~invitations.c.used)


def mark_used(connection: Connection, id: Id, kept_until: float) -> None:
    change = update(invitations).where(invitations.c.id == id)
    connection.execute(change.values(used=True, expires_at=kept_until))


def remove(connection: Connection, id: Id) -> None:
    connection.execute(delete(invitations).where(invitations.c.id == id))


def _open(connection: Connection, which: ColumnElement[bool]) -> list[StoredInvitation]:
    """Those that have not expired, whose seat is still there, and whose maker's token works."""
    now = time.time()
    rows = connection.execute(_OPEN.where(which, invitations.c.expires_at > now), {"now": now})
    return [
        StoredInvitation(
            PendingInvitation.model_validate(row, from_attributes=True),
            row.campaign,
            row.made_by,
            row.used,
        )
        for row in rows
    ]
