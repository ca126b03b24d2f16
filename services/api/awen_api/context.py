"""The state of one request: its caller, its database snapshot and its transactions."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any, Self, TypeVar, get_type_hints

from starlette.types import Scope

from awen_api.base.budget import REQUEST, UNLIMITED, start_transaction
from awen_api.base.callers import ADMIN, NOT_A_BOT, SEAT_HEADER, Caller
from awen_api.base.odds_budget import OddsBudget
from awen_api.base.origins import Origin
from awen_api.base.rate_limit import Allowance
from awen_api.base.scheduler import Scheduler
from awen_api.base.shares import Account
from awen_api.service import Service
from awen_api.storage import Connection, tokens
from awen_api.storage.bots import Claim, check_claims
from awen_api.storage.campaigns import StoredCampaign, no_such_campaign
from awen_api.storage.idempotency import run_once
from awen_core.campaign.commands import Command, Undoing
from awen_core.campaign.entities import Viewable
from awen_core.campaign.moves import as_it_stands, make_moves
from awen_core.campaign.performing import perform
from awen_core.campaign.table import Change, State, Table
from awen_core.campaign.undo import Undo
from awen_core.campaign.viewers import GUIDE, Role, Viewer
from awen_core.games import MOVES
from awen_core.refusals import Forbidden, Refusal, TooCostly, Unauthenticated
from awen_core.values import Id, Identifier, Value

T = TypeVar("T")
V = TypeVar("V", bound=Value)

_NO_LONGER_VALID = "This token is unknown, revoked or expired."
_SEAT_HEADER = SEAT_HEADER.lower().encode()
_LONGEST_SEAT = 2400  # The longest name, percent-encoded.
_NO_ORIGIN = Origin()


def new_id() -> Id:
    return Identifier(secrets.token_hex(10))


def view_type(viewable: type[Viewable]) -> type[Value]:
    view: type[Value] = get_type_hints(viewable.view, localns={"Table": Table})["return"]
    return view


@cache
def reply_type(command: type[Command]) -> type[Value]:
    """The view that a command answers with."""
    return view_type(get_type_hints(command.apply)["return"])


class RequestContext:
    """Nothing is looked up until it is needed, and every read sees the same snapshot.

    Plain methods block. Call them through `run_read`, `run_write` or `run_transfer`.
    """

    def __init__(
        self,
        service: Service,
        authorization: str | None,
        address: str = "",
        caller: Caller | None = None,
    ) -> None:
        """`caller` stands in for a token where the operator works on the database directly."""
        self.service = service
        self.address = address
        self.authorization = authorization
        self.seat: str | None = None  # The id or name of the seat that a bot asks to act for.
        self.origin = _NO_ORIGIN
        self.connection_params: dict[str, Any] = {}  # A WebSocket's `connection_init` payload.
        self.uncacheable = False  # Whether the reply depends on more than the campaign and book.
        self.has_written = False
        self.looks = 0  # How often the caller's own view of their campaign has been asked for.
        self.retry_after = 0  # Seconds, from a limit that knows how long its refusal will last.
        self.odds_budget = OddsBudget()
        self.scheduler = Scheduler(service.shares, Account(f"@{address}", ""))
        self._identity: tuple[Caller | None, int] | None = (caller, 0) if caller else None
        self._seat_refusal: Refusal | None = None
        self._connection: Connection | None = None
        self._table: Table | None = None

    @classmethod
    def from_scope(cls, service: Service, scope: Scope) -> Self:
        headers = dict(scope["headers"])
        authorization = headers.get(b"authorization", b"").decode("latin-1")
        self = cls(service, authorization, str(scope["client"][0]) if scope.get("client") else "")
        scheme = scope.get("scheme", "http")
        self.origin = Origin(scheme, headers.get(b"host", b""), scope.get("server"))
        if _SEAT_HEADER in headers:  # Even an empty one, which must not leave a bot its own role.
            self.name_seat(headers[_SEAT_HEADER].decode(errors="replace"))
        return self

    def name_seat(self, seat: str) -> None:
        self.seat = seat[:_LONGEST_SEAT].strip()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    def for_operation(self) -> "RequestContext":
        """A new context for one operation on a WebSocket or an event stream."""
        context = RequestContext(self.service, self.authorization, self.address)
        context.seat, context.origin = self.seat, self.origin
        return context

    def release(self) -> None:
        """Let go of the snapshot, so that the next read sees what has been written since."""
        connection, self._connection, self._table = self._connection, None, None
        if connection:
            self.service.database.close_snapshot(connection)

    async def run_read(self, work: Callable[[], T], *, cheap: bool = False) -> T:
        """Do blocking work on one snapshot.

        A `cheap` read of SQLite is tried on the event loop first.
        """
        work = partial(self._run_and_release, work)
        if cheap and self.service.database.is_local:
            with suppress(TooCostly):
                return self.scheduler.run_on_event_loop(work)
        return await self.scheduler.run(self.service.shares.reads, work, REQUEST)

    async def run_write(self, work: Callable[[], T]) -> T:
        """As `run_read`, for work that writes. It does not wait behind the caller's reads."""
        work = partial(self._run_and_release, work)
        return await self.scheduler.run(self.service.shares.writes, work, REQUEST)

    async def run_transfer(self, work: Callable[[], T]) -> T:
        """For an import or an export, which has no limit of time and must use little memory."""
        work = partial(self._run_and_release, work)
        return await self.scheduler.run(self.service.shares.transfers, work, UNLIMITED)

    async def count_request(self) -> Allowance:
        """Count this request against its token or, with no valid one, against its address."""
        if caller := (await self._identify())[0]:
            self.scheduler.account = Account(caller.token_id, caller.campaign or caller.id)
        return self.service.rate_limit.spend(self.scheduler.account.caller)

    async def revalidate(self) -> int:
        """For a subscription: check the token again, and give the campaign's revision now."""
        self._identity = None
        caller, revision = await self._identify()
        if caller is None:
            raise self._seat_refusal or Unauthenticated(_NO_LONGER_VALID)
        return revision

    async def _identify(self) -> tuple[Caller | None, int]:
        is_remote = self._identity is None and not self.service.database.is_local
        if is_remote and (secret := self.secret) and not self._is_admin_key(secret):
            if self.seat is None:
                self._identity = await self.service.token_checks.look_up(secret) or (None, 0)
            else:
                answer = await self.service.seat_checks.look_up(Claim(secret, self.seat))
                self._identity = self._take_seat(answer)
        return self.identity

    def _take_seat(self, answer: tokens.Identity | Refusal | None) -> tuple[Caller | None, int]:
        """A bot that is refused its seat is nobody, so that it never falls back on its own role."""
        self._seat_refusal = answer if isinstance(answer, Refusal) else None
        if answer is None or isinstance(answer, Refusal):
            return None, 0
        self.seat = answer[0].require_seat()[1].player  # Its name may come to mean another.
        return answer

    def _is_admin_key(self, secret: str) -> bool:
        return secrets.compare_digest(secret.encode(), self.service.admin_key.encode())

    @property
    def secret(self) -> str:
        scheme, _, secret = (self.authorization or "").strip().partition(" ")
        return secret.strip() if scheme.lower() == "bearer" else ""

    @property
    def identity(self) -> tuple[Caller | None, int]:
        """Who is calling, and the revision that their campaign had when the request came."""
        if self._identity is None:
            secret = self.secret
            if self._is_admin_key(secret):
                is_plain = self.seat is None
                self._identity = (ADMIN, 0) if is_plain else self._take_seat(Forbidden(NOT_A_BOT))
            elif secret and self.seat is not None:
                claim = Claim(secret, self.seat)
                answers = check_claims(self.service.database, [claim])
                self._identity = self._take_seat(answers.get(claim))
            else:
                found = secret and tokens.authenticate(self.service.database, secret)
                self._identity = found or (None, 0)
        return self._identity

    @identity.setter
    def identity(self, found: tuple[Caller | None, int]) -> None:
        self._identity = found

    @property
    def token_id(self) -> str | None:
        """For the log: the id of the token, if one has been found valid."""
        return self._identity[0].token_id if self._identity and self._identity[0] else None

    @property
    def caller(self) -> Caller:
        if caller := self.identity[0]:
            return caller
        if self.secret:
            raise self._seat_refusal or Unauthenticated(_NO_LONGER_VALID)
        raise Unauthenticated('Send a token, in the header "Authorization: Bearer TOKEN".')

    @property
    def connection(self) -> Connection:
        """For reads of what has no revision, such as jobs and tokens. They are never cached."""
        self.uncacheable = True
        return self._snapshot()

    @property
    def table(self) -> Table:
        """The caller's campaign, as they see it."""
        self.looks += 1
        if self._table is None:
            id, viewer = self.caller.require_seat()
            self._table = self.table_at(StoredCampaign.open(self._snapshot(), id), viewer)
        return self._table

    @property
    def campaign(self) -> StoredCampaign:
        assert isinstance(self.table.state, StoredCampaign)
        return self.table.state

    def require_campaign(self, id: str) -> None:
        """Refuse the id of any campaign but the caller's own, whether or not it exists."""
        if id != self.caller.require_seat()[0]:
            raise no_such_campaign(id)

    @contextmanager
    def writing(self, campaign: str | None = None) -> Iterator[Connection]:
        """A transaction. Once it commits, subscribers to the campaign are notified."""
        self.uncacheable = True
        self.release()
        start_transaction()
        with self.service.database.writing() as connection:
            yield connection
        self.has_written = True
        caller = self.identity[0]  # Whoever redeems an invitation has no token.
        if changed := campaign or (caller and caller.campaign):
            self.service.notifier.notify(changed)

    def write_idempotently(
        self, request: Value, key: str | None, reply: type[V], work: Callable[[Connection], V]
    ) -> V:
        """Do `work` in a transaction, once for each key."""
        caller = self.caller
        with self.writing() as connection:
            return run_once(connection, caller, key, request, reply, partial(work, connection))

    def run(self, command: Command, key: str | None = None, expected: int | None = None) -> Any:
        """Apply a command once, durably, and return the caller's view of its outcome."""
        id, viewer = self.caller.require_seat()
        self.caller.require_writer()
        with self.writing() as connection:
            campaign = StoredCampaign.open(connection, id, lock=True)
            work = partial(self.apply, command, campaign, viewer, expected)
            reply = reply_type(type(command))
            return run_once(connection, self.caller, key, command, reply, work)

    def apply(
        self,
        command: Command,
        campaign: StoredCampaign,
        viewer: Viewer,
        expected: int | None = None,
    ) -> Any:
        """Apply a command within a transaction that already holds the campaign's lock."""
        if expected is not None:
            campaign.require_issued(expected)
        if isinstance(command, Undo) and command.revision == campaign.jumped_from:
            command = Undo(revision=campaign.revision)
        table = self.table_at(campaign, viewer)
        outcome = perform(command, table, expected)
        changes = table.changes()
        if changes or command.undoing is Undoing.REVERSES:
            campaign = campaign.record(command, changes, self.caller, viewer.role)
        if moved := self._make_moves(campaign, command, table, changes):
            table = self.table_at(moved, viewer)
            outcome = as_it_stands(outcome, table)
        return outcome.view(table)

    def _make_moves(
        self, campaign: StoredCampaign, command: Command, table: Table, changes: list[Change]
    ) -> StoredCampaign | None:
        """Log what the game does in answer as the Guide's. Gives the campaign, if it has moved."""

        def look() -> Table:
            return self.table_at(campaign, GUIDE)

        guide = None
        for move, made in make_moves(MOVES[command.plays](command, table, changes, look), look):
            follows = bool(changes or guide)
            guide = guide or self._guide(campaign, table.viewer)
            campaign = campaign.record(move, made, guide, Role.GUIDE, follows=follows)
        return campaign if guide else None

    def _guide(self, campaign: StoredCampaign, viewer: Viewer) -> Caller:
        """Moves bear the name of the Guide who last acted, like those that are sent by hand."""
        if viewer.is_guide:
            return self.caller
        return replace(self.caller, name=campaign.latest_author(Role.GUIDE), acting_for=None)

    def table_at(self, state: State, viewer: Viewer) -> Table:
        return Table(state, viewer, self.service.dice, new_id)

    def _run_and_release(self, work: Callable[[], T]) -> T:
        self.odds_budget = OddsBudget()
        with self:
            return work()

    def _snapshot(self) -> Connection:
        self._connection = self._connection or self.service.database.open_snapshot()
        return self._connection
