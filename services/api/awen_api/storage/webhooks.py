"""Webhooks in SQL, and the leases by which one process at a time delivers for each.

A statement that locks several rows takes them in order of id, so that none can deadlock.
"""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Double,
    Integer,
    Table,
    Text,
    bindparam,
    delete,
    func,
    insert,
    select,
    update,
)

from awen_api.storage.database import Database
from awen_api.storage.statements import Statement, as_list, is_one_of
from awen_api.storage.tables import campaigns, metadata, owned_by_campaign
from awen_api.storage.webhook_records import StoredWebhook
from awen_core.values import Id

webhooks = Table(
    "webhooks",
    metadata,
    Column("id", Text, primary_key=True),
    owned_by_campaign(),
    # These three are copied from the body, to find the webhooks that are due.
    Column("key_id", Text, nullable=False),
    Column("due_at", Double),
    Column("caught_up", Integer, nullable=False),  # Below any revision while a test is waiting.
    Column("lease", Text),
    Column("leased_until", Double, nullable=False),
    Column("body", Text, nullable=False),  # A `StoredWebhook`.
)


class Due(NamedTuple):
    id: str
    key_id: str
    leased_until: float


class Lease(NamedTuple):
    webhook: str
    token: str


class Update(NamedTuple):
    """A change by the holder of a lease. It is dropped if the lease has passed to another."""

    lease: Lease
    change: Callable[[StoredWebhook], StoredWebhook]
    release: bool = False


def _locked(*wanted: ColumnElement[bool]) -> ColumnElement[bool]:
    rows = select(webhooks.c.id).where(*wanted).order_by(webhooks.c.id).with_for_update()
    return webhooks.c.id.in_(rows.correlate(None))


_this = webhooks.c.id == bindparam("webhook")
_these = is_one_of(webhooks.c.id, "ids")
_due = (
    select(*webhooks.c[Due._fields])
    .join_from(webhooks, campaigns)
    .where(webhooks.c.due_at <= bindparam("now"), webhooks.c.caught_up < campaigns.c.revision)
)
_leasing = update(webhooks).values(leased_until=bindparam("until"))
_copied = ("key_id", "due_at", "caught_up", "body")

_ANY = Statement(select(func.min(webhooks.c.id)))
_DUE = Statement(_due)
_DUE_AMONG = Statement(_due.where(is_one_of(webhooks.c.campaign, "campaigns")))
_CLAIM = Statement(
    _leasing.where(_locked(_these, webhooks.c.leased_until <= bindparam("now")))
    .values(lease=bindparam("token"))
    .returning(webhooks.c.body)
)
_RENEW = Statement(
    _leasing.where(_locked(_these, is_one_of(webhooks.c.lease, "tokens"))).returning(
        webhooks.c.id, webhooks.c.lease
    )
)
_RELEASE = Statement(_leasing.where(_this).values(lease=bindparam("token")))
_LEASED = Statement(select(webhooks.c.body).where(_this, webhooks.c.lease == bindparam("token")))
_LOCK_ALL = Statement(
    select(*webhooks.c["id", "lease", "body"])
    .where(_these)
    .order_by(webhooks.c.id)
    .with_for_update()
)
_SAVE = Statement(
    update(webhooks).where(_this).values({name: bindparam(f"new_{name}") for name in _copied})
)


def add(connection: Connection, webhook: StoredWebhook) -> None:
    row = {"id": webhook.id, "campaign": webhook.campaign, "leased_until": 0}
    connection.execute(insert(webhooks), row | _columns(webhook))


def save(connection: Connection, webhook: StoredWebhook) -> None:
    values = {f"new_{name}": value for name, value in _columns(webhook).items()}
    _SAVE.send(connection, {"webhook": webhook.id, **values})


def remove(connection: Connection, id: Id) -> None:
    connection.execute(delete(webhooks).where(webhooks.c.id == id))


def remove_all(connection: Connection, campaign: Id) -> None:
    connection.execute(delete(webhooks).where(_locked(webhooks.c.campaign == campaign)))


def webhooks_of(connection: Connection, campaign: Id, *, lock: bool = False) -> list[StoredWebhook]:
    """A campaign's webhooks, oldest first."""
    rows = select(webhooks.c.body).where(webhooks.c.campaign == campaign).order_by(webhooks.c.id)
    bodies = connection.scalars(rows.with_for_update() if lock else rows)
    return sorted(map(StoredWebhook.model_validate_json, bodies), key=lambda each: each.created_at)


def any_exist(database: Database) -> bool:
    return database.look_up(_ANY, {})[0][0] is not None


def due(database: Database, now: float, among: Collection[str] | None = None) -> list[Due]:
    """The webhooks that may have something to send, in all campaigns or `among` some."""
    query = _DUE if among is None else _DUE_AMONG
    rows = database.look_up(query, {"now": now, "campaigns": as_list(among or ())})
    return [*map(Due._make, rows)]


def claim(
    database: Database, ids: Collection[str], token: str, now: float, until: float
) -> list[StoredWebhook]:
    """Lease those of the webhooks that nobody holds."""
    values = {"ids": as_list(ids), "token": token, "now": now, "until": until}
    with database.writing() as connection:
        return _CLAIM.rows(
            connection, values, lambda row: StoredWebhook.model_validate_json(row[0])
        )


def renew(database: Database, leases: Collection[Lease], until: float) -> set[Lease]:
    """Extend the leases, and give those that were still held."""
    ids, tokens = zip(*leases, strict=True)
    values = {"ids": as_list(ids), "tokens": as_list(set(tokens)), "until": until}
    with database.writing() as connection:
        return set(_RENEW.rows(connection, values, Lease._make))


def find_leased(connection: Connection, lease: Lease) -> StoredWebhook | None:
    body = _LEASED.value(connection, lease._asdict())
    return StoredWebhook.model_validate_json(body) if body else None


def update_all(database: Database, updates: Collection[Update]) -> Mapping[Update, StoredWebhook]:
    """Make the changes in one transaction, and give the result of each that was made."""
    ids, made = as_list(each.lease.webhook for each in updates), {}
    with database.writing() as connection:
        rows: list[tuple[str, str, str]] = _LOCK_ALL.rows(connection, {"ids": ids})
        held = {
            Lease(id, token): StoredWebhook.model_validate_json(body) for id, token, body in rows
        }
        for each in updates:
            if webhook := held.get(each.lease):
                made[each] = held[each.lease] = each.change(webhook)
                save(connection, made[each])
                if each.release:
                    freed = {"webhook": webhook.id, "token": None, "until": 0.0}
                    _RELEASE.send(connection, freed)
    return made


def _columns(webhook: StoredWebhook) -> dict[str, object]:
    caught_up = -1 if webhook.pending_test else webhook.caught_up
    values = webhook.key_id, webhook.due_at, caught_up, webhook.model_dump_json()
    return dict(zip(_copied, values, strict=True))
