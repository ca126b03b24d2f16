"""Issuing and revoking tokens."""

import hmac
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Annotated

from pydantic import AwareDatetime, Field

from awen_api.context import RequestContext, new_id
from awen_api.storage import Connection, tokens
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.idempotency import run_once
from awen_api.storage.tokens import Token
from awen_core.campaign.entities import Removed
from awen_core.campaign.players import AddPlayer, Player
from awen_core.campaign.viewers import GUIDE, Role
from awen_core.refusals import Conflict, Forbidden, InvalidInput, NotFound, TooLarge
from awen_core.values import Id, Name, Value

MAX_TOKENS = 1000

Expiry = Annotated[AwareDatetime, Field(lt=datetime(9000, 1, 1, tzinfo=UTC))]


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

    def run(self, context: RequestContext, key: str | None = None) -> IssuedToken:
        id, _ = context.caller.require_seat()
        _require_manager(context)
        context.caller.require_writer()
        with context.writing() as connection:
            campaign = StoredCampaign.open(connection, id, lock=True)

            def make() -> Token:
                if len(tokens.tokens_of(connection, id)) >= MAX_TOKENS:
                    raise TooLarge(
                        f"A campaign has at most {MAX_TOKENS} tokens. Revoke some first."
                    )
                return self.token(campaign=id, player=self._find_or_add_seat(context, campaign))

            return issue_token(context, connection, key, self, make)

    def _find_or_add_seat(self, context: RequestContext, campaign: StoredCampaign) -> Id | None:
        if self.role is not Role.PLAYER:
            if self.player:
                raise InvalidInput("Only a player's token has a seat.")
            return None
        if self.player:
            return context.table_at(campaign, GUIDE).get(Player, self.player).id
        seat: Id = context.apply(AddPlayer(name=self.name), campaign, GUIDE).id
        return seat


class ExpireToken(Value):
    """Set or clear the time at which a token stops working."""

    id: Id
    """The token's id, not its secret."""
    at: Expiry | None = None
    """When it is to stop working. None means never."""

    def run(self, context: RequestContext, key: str | None = None) -> Token:
        def expire(connection: Connection) -> Token:
            token = _another_token(context, connection, self.id)
            _require_future(self.at)
            tokens.set_expiry(connection, token.id, self.at)
            return token.but(expires_at=self.at)

        return context.write_idempotently(self, key, Token, expire)


class RevokeToken(Value):
    """Stop a token from working, at once. Its subscriptions end too."""

    id: Id
    """The token's id, not its secret."""

    def run(self, context: RequestContext, key: str | None = None) -> Removed:
        def revoke(connection: Connection) -> Removed:
            tokens.revoke(connection, [_another_token(context, connection, self.id).id])
            return Removed(id=self.id)

        return context.write_idempotently(self, key, Removed, revoke)


def list_tokens(context: RequestContext) -> list[Token]:
    return tokens.tokens_of(context.connection, _require_manager(context))


def _require_manager(context: RequestContext) -> Id | None:
    """The campaign whose tokens the caller manages. The admin manages those that have none."""
    if not (context.caller.is_guide or context.caller.is_admin):
        raise Forbidden("Only the Guide can manage tokens.")
    return context.caller.campaign


def _another_token(context: RequestContext, connection: Connection, id: Id) -> Token:
    campaign = _require_manager(context)
    managed = {token.id: token for token in tokens.tokens_of(connection, campaign)}
    context.caller.require_writer()
    if id not in managed:
        raise NotFound(f'You manage no token with the id "{id}".')
    if id == context.caller.id:
        raise Conflict("A token cannot end itself. Issue another, and use that.")
    return managed[id]


def _require_future(expiry: datetime | None) -> None:
    if expiry and expiry < datetime.now(UTC):
        raise InvalidInput("That time has already passed. To stop a token now, revoke it.")
