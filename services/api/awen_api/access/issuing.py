"""Issuing and revoking tokens."""

import hmac
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Callable
from datetime import UTC, datetime

from pydantic import AwareDatetime, Field
from sqlalchemy import Connection

from awen_api.storage import tokens
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.replies import once
from awen_api.storage.tokens import Token
from awen_api.visit import Visit, new_id
from awen_core.campaign.entities import Removed
from awen_core.campaign.players import AddPlayer, Player
from awen_core.campaign.viewers import GUIDE, Role
from awen_core.refusals import Conflict, Forbidden, InvalidInput, NotFound, TooLarge
from awen_core.values import Id, Name, Value

MAX_TOKENS = 1000


class IssuedToken(Token):
    """A new token. Its secret is never shown again."""

    secret: str
    """What to send as `Authorization: Bearer SECRET`."""


class _Salted(Value):
    """What is kept to answer a repeated request. The secret also takes the issuer's own."""

    token: Token
    salt: str

    def secret(self, issuer: str) -> str:
        digest = hmac.digest(issuer.encode(), self.salt.encode(), "sha256")
        return f"awen_{urlsafe_b64encode(digest).decode().rstrip('=')}"


def mint(
    visit: Visit, connection: Connection, key: str | None, request: Value, make: Callable[[], Token]
) -> IssuedToken:
    """Store the token that `make` gives. A retry gets the same secret, though none is stored."""

    def first_time() -> _Salted:
        salted = _Salted(token=make(), salt=secrets.token_hex(32))
        tokens.keep(connection, salted.token, salted.secret(visit.secret))
        return salted

    salted = once(connection, visit.caller, key, request, _Salted, first_time)
    return IssuedToken.of(salted.token, secret=salted.secret(visit.secret))


class IssueToken(Value):
    """Make a token for the Guide's campaign."""

    name: Name
    """Whom or what it is for."""
    role: Role
    """Its place at the table."""
    player: Id | None = None
    """For a player's token: an existing seat. Without one, a new seat takes the token's name."""
    read_only: bool = False
    """Bar it from changing anything."""
    expires_at: AwareDatetime | None = Field(None, lt=datetime(9000, 1, 1, tzinfo=UTC))
    """When it stops working."""

    def run(self, visit: Visit, key: str | None = None) -> IssuedToken:
        id = _guided_campaign(visit)
        visit.caller.require_writer()
        with visit.writing() as connection:
            campaign = StoredCampaign.open(connection, id, lock=True)
            return mint(visit, connection, key, self, lambda: self.token(visit, campaign))

    def token(self, visit: Visit, campaign: StoredCampaign) -> Token:
        if self.expires_at and self.expires_at < datetime.now(UTC):
            raise InvalidInput("That expiry time has already passed.")
        if len(tokens.tokens_of(campaign.connection, campaign.id)) >= MAX_TOKENS:
            raise TooLarge(f"A campaign has at most {MAX_TOKENS} tokens. Revoke some first.")
        return Token.of(self, id=new_id(), campaign=campaign.id, player=self._seat(visit, campaign))

    def _seat(self, visit: Visit, campaign: StoredCampaign) -> Id | None:
        if self.role is not Role.PLAYER:
            if self.player:
                raise InvalidInput("Only a player's token has a seat.")
            return None
        if self.player:
            return visit.table_at(campaign, GUIDE).get(Player, self.player).id
        seat: Id = visit.apply(AddPlayer(name=self.name), campaign, GUIDE).id
        return seat


class RevokeToken(Value):
    """Stop a token from working, at once."""

    id: Id
    """The token's id, not its secret."""

    def run(self, visit: Visit, key: str | None = None) -> Removed:
        campaign = _guided_campaign(visit)
        visit.caller.require_writer()
        with visit.writing() as connection:

            def revoke() -> Removed:
                if self.id not in [token.id for token in tokens.tokens_of(connection, campaign)]:
                    raise NotFound(f'This campaign has no token with the id "{self.id}".')
                if self.id == visit.caller.id:
                    raise Conflict("A token cannot revoke itself. Issue another, and use that.")
                tokens.revoke(connection, [self.id])
                return Removed(id=self.id)

            return once(connection, visit.caller, key, self, Removed, revoke)


def list_tokens(visit: Visit) -> list[Token]:
    return tokens.tokens_of(visit.connection, _guided_campaign(visit))


def _guided_campaign(visit: Visit) -> Id:
    campaign, viewer = visit.caller.seat()
    if not viewer.is_guide:
        raise Forbidden("Only the Guide can manage tokens.")
    return campaign
