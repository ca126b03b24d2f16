"""Changing which seats a bot may act for."""

from awen_api.context import RequestContext
from awen_api.features.tokens import Seats, find_seats, managed_tokens, write_under_lock
from awen_api.storage import Connection, tokens
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.tokens import Token
from awen_core.refusals import InvalidInput
from awen_core.values import Id, Value


class SetBotSeats(Value):
    """Replace the seats that a bot may act for. Its subscriptions for any others end."""

    id: Id
    """The id of the bot's token."""
    acts_for: Seats = ()
    """The seats that it may act for."""
    acts_for_all: bool = False
    """Let it act for every seat, including those that are made later."""

    def run(self, context: RequestContext, key: str | None = None) -> Token:
        campaign, _ = context.caller.require_seat()

        def set_seats(connection: Connection) -> Token:
            token, *_ = managed_tokens(context, connection, self.id)
            if not token.bot:
                raise InvalidInput(f"{token.name} was not issued as a bot. Use issueToken.")
            seats = find_seats(context, StoredCampaign.open(connection, campaign), self.acts_for)
            changed = token.but(acts_for=seats, acts_for_all=self.acts_for_all)
            tokens.set_seats(connection, changed)
            return changed

        return write_under_lock(context, self, key, Token, set_seats)
