"""One request's dealings with the service. GraphQL and REST both go through here."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from typing import Any, Self, get_type_hints

from sqlalchemy import Connection

from awen_api.access.callers import ADMIN, Caller
from awen_api.quick_odds import OddsAllowance
from awen_api.service import Service
from awen_api.storage import tokens
from awen_api.storage.campaigns import StoredCampaign, no_such_campaign
from awen_api.storage.replies import once
from awen_core.campaign.commands import Command, Undoing, perform
from awen_core.campaign.entities import Viewable
from awen_core.campaign.table import Table
from awen_core.campaign.viewers import Viewer
from awen_core.refusals import Unauthenticated
from awen_core.values import Id, Identifier, Value


def new_id() -> Id:
    return Identifier(secrets.token_hex(10))


def view_type(viewable: type[Viewable]) -> type[Value]:
    view: type[Value] = get_type_hints(viewable.view, localns={"Table": Table})["return"]
    return view


@cache
def reply_type(command: type[Command]) -> type[Value]:
    """The view that a command answers with."""
    return view_type(get_type_hints(command.apply)["return"])


class Visit:
    """Nothing is looked up until it is needed, and every read sees the same snapshot.

    Its methods block, so use it off the event loop, in a `with`.
    """

    def __init__(self, service: Service, authorization: str | None) -> None:
        self.service = service
        self.odds = OddsAllowance()
        scheme, _, secret = (authorization or "").strip().partition(" ")
        self.secret = secret.strip() if scheme.lower() == "bearer" else ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.refresh()

    def refresh(self) -> None:
        """Let go of the snapshot, so that the next read sees what has been written since."""
        vars(self).pop("table", None)
        vars(self).pop("campaign", None)
        if connection := vars(self).pop("connection", None):
            connection.close()

    @cached_property
    def connection(self) -> Connection:
        return self.service.database.reading()

    @cached_property
    def caller(self) -> Caller:
        if not self.secret:
            raise Unauthenticated('Send a token, in the header "Authorization: Bearer TOKEN".')
        if secrets.compare_digest(self.secret.encode(), self.service.admin_key.encode()):
            return ADMIN
        if caller := tokens.holder(self.connection, self.secret):
            return caller
        raise Unauthenticated("This token is unknown, revoked or expired.")

    @cached_property
    def campaign(self) -> StoredCampaign:
        return StoredCampaign.open(self.connection, self.caller.seat()[0])

    @cached_property
    def table(self) -> Table:
        """The caller's campaign, as they see it."""
        return self.table_at(self.campaign, self.caller.seat()[1])

    def require_campaign(self, id: str) -> None:
        """Refuse the id of any campaign but the caller's own, whether or not it exists."""
        if id != self.caller.seat()[0]:
            raise no_such_campaign(id)

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction. Reads that follow it see what it wrote."""
        self.refresh()
        with self.service.database.writing() as connection:
            yield connection

    def run(self, command: Command, key: str | None = None, expected: int | None = None) -> Any:
        """Apply a command once, durably, and return the caller's view of its outcome."""
        id, viewer = self.caller.seat()
        self.caller.require_writer()
        with self.writing() as connection:
            campaign = StoredCampaign.open(connection, id, lock=True)
            return once(
                connection,
                self.caller,
                key,
                command,
                reply_type(type(command)),
                lambda: self.apply(command, campaign, viewer, expected),
            )

    def apply(
        self,
        command: Command,
        campaign: StoredCampaign,
        viewer: Viewer,
        expected: int | None = None,
    ) -> Any:
        """Apply a command within a transaction that already holds the campaign's lock."""
        table = self.table_at(campaign, viewer)
        outcome = perform(command, table, expected)
        changes = table.changes()
        if changes or command.undoing is Undoing.REVERSES:
            campaign.record(command, changes, self.caller.name, viewer.role)
        return outcome.view(table)

    def table_at(self, campaign: StoredCampaign, viewer: Viewer) -> Table:
        return Table(campaign, viewer, self.service.dice, new_id)
