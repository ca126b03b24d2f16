"""Turning a code into a token."""

import time
from typing import Annotated

from pydantic import AwareDatetime, StringConstraints

from awen_api.base.callers import Caller
from awen_api.context import RequestContext, new_id
from awen_api.features.joining.codes import digest_of, read_code
from awen_api.features.joining.devices import require_room_for_a_device
from awen_api.features.joining.guesses import Guesser
from awen_api.features.tokens import add_seat, earliest, issue_token, require_room
from awen_api.service import Service
from awen_api.storage import Connection, invitations, tokens
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.invitations import StoredInvitation
from awen_api.storage.tokens import Token
from awen_core.campaign.campaigns import Campaign
from awen_core.campaign.viewers import GUIDE, Role
from awen_core.refusals import NotFound, Refusal
from awen_core.values import Value

RETRY_SECONDS = 3600


class Admission(Value):
    """A new token, for whoever redeemed an invitation. Its secret is never shown again."""

    token: str
    """The secret, to send as `Authorization: Bearer SECRET`."""
    name: str
    """The token's name."""
    campaign: str
    """The id of the campaign. Reading the campaign itself takes the token."""
    campaign_name: str
    """The campaign's name."""
    role: Role
    """Their place at that table."""
    player: str | None
    """For a player: the id of their seat."""
    read_only: bool
    """Whether the token is barred from changing anything."""
    expires_at: AwareDatetime | None
    """When the token stops working, if ever."""


class RedeemInvitation(Value):
    """Exchange an invitation's code for a token. This needs no token."""

    code: Annotated[str, StringConstraints(max_length=3000)]
    """The code, in any letter case and with any spaces or hyphens, or the whole link."""

    def run(self, context: RequestContext, key: str | None = None) -> Admission:
        code, guesser = read_code(self.code), Guesser(context)
        outcome: Admission | Refusal
        guesser.require_a_guess_left(context.connection)  # Without waiting for a transaction.
        with context.writing() as connection:
            guesser.take_turn(connection)
            try:
                outcome = _admit(context.service, connection, code, key)
            except NotFound as refusal:  # The count has to be committed.
                guesser.count_wrong_guess(connection)
                outcome = refusal
        if not isinstance(outcome, Admission):
            raise outcome
        context.service.notifier.notify(outcome.campaign)
        return outcome


class _Redemption(Value):
    """What the idempotency key is stored with, in place of a request that holds the code."""


def _admit(service: Service, connection: Connection, code: str, key: str | None) -> Admission:
    """Nothing is written before a code is known to be right."""
    digest = digest_of(code, service.admin_key)
    if not (seen := invitations.find(connection, digest)):
        raise _no_such_code()
    campaign = StoredCampaign.open(connection, seen.campaign, lock=True)
    if not (found := invitations.find(connection, digest)):  # It may have gone during the wait.
        raise _no_such_code()
    every_token = tokens.tokens_of(connection, campaign.id)
    maker = next(each for each in every_token if each.id == found.made_by)
    # The invitation issues the token, in its maker's name. It has idempotency keys of its own, and
    # its secret takes both the code and the admin key.
    issuer = Caller(found.invitation.id, maker.name, campaign.id, GUIDE)
    with RequestContext(service, f"Bearer {code} {service.admin_key}", caller=issuer) as context:

        def make() -> Token:
            if found.used:
                raise _no_such_code()
            (require_room_for_a_device if found.invitation.device else require_room)(every_token)
            token = _token_for(found, maker)
            if token.role is Role.PLAYER and not token.player:
                token = token.but(player=add_seat(context, campaign, token.name))
            invitations.mark_used(connection, found.invitation.id, time.time() + RETRY_SECONDS)
            return token

        issued = issue_token(context, connection, key, _Redemption(), make)
    (details,) = campaign.all(Campaign)
    return Admission.of(issued, token=issued.secret, campaign_name=details.name)


def _token_for(found: StoredInvitation, maker: Token) -> Token:
    """The Guide may have brought the maker's expiry forward since a device was invited."""
    invitation = found.invitation
    return Token.of(
        invitation,
        id=new_id(),
        campaign=found.campaign,
        device_of=maker.first_id if invitation.device else None,
        expires_at=earliest(
            invitation.token_expires_at, maker.expires_at if invitation.device else None
        ),
    )


def _no_such_code() -> NotFound:
    return NotFound(
        "This code is wrong, has expired or has been used. Check it, or ask for another."
    )
