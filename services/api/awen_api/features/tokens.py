"""Issuing and revoking tokens."""

import hmac
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from operator import not_
from typing import Annotated, TypeVar

from pydantic import AwareDatetime, Field

from awen_api.context import RequestContext, new_id
from awen_api.storage import Connection, tokens
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.idempotency import run_once
from awen_api.storage.tokens import Token
from awen_core.campaign.entities import Removed
from awen_core.campaign.players import AddPlayer, Player
from awen_core.campaign.viewers import GUIDE, Role
from awen_core.refusals import (
    Conflict,
    Forbidden,
    InvalidInput,
    NotFound,
    TooLarge,
    Unauthenticated,
)
from awen_core.values import Id, Name, Value

V = TypeVar("V", bound=Value)

MAX_TOKENS = 1000

Expiry = Annotated[AwareDatetime, Field(lt=datetime(9000, 1, 1, tzinfo=UTC))]
Seats = Annotated[tuple[Id, ...], Field(max_length=Player.limit)]


class IssuedToken(Token):
    """A new token. Its secret is never shown again."""

    secret: str
    """What to send as `Authorization: Bearer SECRET`."""


class _SaltedToken(Value):
    """Stored to answer a retry. Rebuilding the secret takes the salt and the issuer's secret."""

    token: Token
    salt: str

    def secret(self, issuer: str) -> str:
        digest = hmac.digest(issuer.encode(), self.salt.encode(), "sha256")
        return f"awen_{urlsafe_b64encode(digest).decode().rstrip('=')}"


def issue_token(
    context: RequestContext,
    connection: Connection,
    key: str | None,
    request: Value,
    make: Callable[[], Token],
) -> IssuedToken:
    """Store the token that `make` gives. A retry gets the same secret, though none is stored."""

    def first_time() -> _SaltedToken:
        salted = _SaltedToken(token=make(), salt=secrets.token_hex(32))
        tokens.add(connection, salted.token, salted.secret(context.secret))
        return salted

    salted = run_once(connection, context.caller, key, request, _SaltedToken, first_time)
    return IssuedToken.of(salted.token, secret=salted.secret(context.secret))


def store_token(context: RequestContext, connection: Connection, token: Token) -> str:
    """Store a token for a request that has no idempotency key, and give its secret."""
    return issue_token(context, connection, None, token, lambda: token).secret


def guide_token(campaign: Id) -> Token:
    return Token(id=new_id(), name="Guide", campaign=campaign, role=Role.GUIDE)


class TokenFields(Value):
    name: Name
    """Whom or what it is for."""
    expires_at: Expiry | None = None
    """When it stops working."""

    def token(self, **more: object) -> Token:
        _require_future(self.expires_at)
        return Token.of(self, id=new_id(), **more)


class IssueToken(TokenFields):
    """Make a token for the Guide's campaign."""

    role: Role
    """Its place at the table."""
    player: Id | None = None
    """For a player's token: an existing seat. Without one, a new seat takes the token's name."""
    read_only: bool = False
    """Bar it from changing anything."""
    # While these are unused, a request has the digest that its idempotency key was stored with
    # before they were added.
    bot: bool = Field(False, exclude_if=not_)
    """Issue it to a bot, which can act for a seat that it names in the header `Awen-Seat`."""
    acts_for: Seats = Field((), exclude_if=not_)
    """The seats that the bot may act for. Naming any implies `bot`."""
    acts_for_all: bool = Field(False, exclude_if=not_)
    """Let the bot act for every seat, including those that are made later. It implies `bot`."""

    def run(self, context: RequestContext, key: str | None = None) -> IssuedToken:
        id, _ = context.caller.require_seat()
        _require_manager(context)
        context.caller.require_writer()
        with context.writing() as connection:
            campaign = StoredCampaign.open(connection, id, lock=True)

            def make() -> Token:
                require_room(tokens.tokens_of(connection, id))
                seats = find_seats(context, campaign, self.acts_for)
                seat = find_seat(context, campaign, self.role, self.player)
                if self.role is Role.PLAYER and not seat:
                    seat = add_seat(context, campaign, self.name)
                is_bot = self.bot or self.acts_for_all or bool(seats)
                return self.token(campaign=id, player=seat, bot=is_bot, acts_for=seats)

            return issue_token(context, connection, key, self, make)


def require_room(every_token: list[Token]) -> None:
    if len(every_token) >= MAX_TOKENS:
        raise TooLarge(f"A campaign has at most {MAX_TOKENS} tokens. Revoke some first.")


def find_seat(
    context: RequestContext, campaign: StoredCampaign, role: Role, player: Id | None
) -> Id | None:
    """The seat that the Guide has named for a new token, if any."""
    if player and role is not Role.PLAYER:
        raise InvalidInput("Only a player's token has a seat.")
    return find_seats(context, campaign, (player,))[0] if player else None


def find_seats(context: RequestContext, campaign: StoredCampaign, ids: Seats) -> Seats:
    table = context.table_at(campaign, GUIDE)
    return tuple(table.get(Player, id).id for id in dict.fromkeys(ids))


def add_seat(context: RequestContext, campaign: StoredCampaign, name: str) -> Id:
    seat: Id = context.apply(AddPlayer(name=name), campaign, GUIDE).id
    return seat


class ExpireToken(Value):
    """Set or clear the time at which a token stops working. No device added from it outlasts it."""

    id: Id
    """The token's id, not its secret."""
    at: Expiry | None = None
    """When it is to stop working. None means never."""

    def run(self, context: RequestContext, key: str | None = None) -> Token:
        def expire(connection: Connection) -> Token:
            named = _other_tokens(context, connection, self.id)
            _require_future(self.at)
            was = {token.expires_at for token in named if token.id == self.id}
            changed = [
                token.but(
                    expires_at=self.at
                    if token.expires_at in was
                    else earliest(token.expires_at, self.at)
                )
                for token in named
            ]
            for token in changed:
                tokens.set_expiry(connection, token.id, token.expires_at)
            return changed[0]

        return write_under_lock(context, self, key, Token, expire)


class RevokeToken(Value):
    """Stop a token at once. Its subscriptions, invitations and added devices end too."""

    id: Id
    """The token's id, not its secret."""

    def run(self, context: RequestContext, key: str | None = None) -> Removed:
        def revoke(connection: Connection) -> Removed:
            named = _other_tokens(context, connection, self.id)
            tokens.revoke(connection, [token.id for token in named])
            return Removed(id=self.id)

        return write_under_lock(context, self, key, Removed, revoke)


def list_tokens(context: RequestContext) -> list[Token]:
    return tokens.tokens_of(context.connection, _require_manager(context))


def write_under_lock(
    context: RequestContext,
    request: Value,
    key: str | None,
    reply: type[V],
    work: Callable[[Connection], V],
) -> V:
    """Change tokens or invitations, once for each key.

    The campaign's lock keeps a device from being added while its holder is being revoked.
    """
    caller = context.caller
    with context.writing() as connection:
        if caller.campaign:
            StoredCampaign.open(connection, caller.campaign, lock=True)
        return run_once(connection, caller, key, request, reply, partial(work, connection))


def own_token(context: RequestContext, every_token: list[Token]) -> Token:
    """The caller's, which may have been revoked while the request waited for its turn."""
    for token in every_token:
        if token.id == context.caller.token_id and not token.has_expired:
            return token
    raise Unauthenticated("This token has just been revoked, or has expired.")


def managed_tokens(context: RequestContext, connection: Connection, id: Id) -> list[Token]:
    """The token with this id, and then the devices added from it, unless they are the caller's."""
    every_token = tokens.tokens_of(connection, _require_manager(context))
    context.caller.require_writer()
    is_own = not context.caller.is_admin and own_token(context, every_token).first_id == id
    added = [] if is_own else [token for token in every_token if token.device_of == id]
    if named := [token for token in every_token if token.id == id] + added:
        return named
    raise NotFound(f'You manage no token with the id "{id}".')


def earliest(*expiries: datetime | None) -> datetime | None:
    """None stands for never."""
    return min(filter(None, expiries), default=None)


def _require_manager(context: RequestContext) -> Id | None:
    """The campaign whose tokens the caller manages. The admin manages those that have none."""
    if not (context.caller.is_guide or context.caller.is_admin):
        raise Forbidden("Only the Guide can manage tokens.")
    return context.caller.campaign


def _other_tokens(context: RequestContext, connection: Connection, id: Id) -> list[Token]:
    named = managed_tokens(context, connection, id)
    if id == context.caller.id:
        raise Conflict("A token cannot end itself. Issue another, and use that.")
    return named


def _require_future(expiry: datetime | None) -> None:
    if expiry and expiry < datetime.now(UTC):
        raise InvalidInput("That time has already passed. To stop a token now, revoke it.")
