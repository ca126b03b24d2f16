"""The limit on wrong codes. It is counted in the database, for each address by itself."""

import hmac
import math
import time
from ipaddress import IPv6Address, IPv6Network, ip_address

from awen_api.context import RequestContext
from awen_api.storage import Connection, guessers
from awen_api.storage.database import advisory_lock
from awen_core.refusals import RateLimited

GUESSES_AT_ONCE = 10
SECONDS_A_GUESS = 60
_IPV6_PREFIX = 56  # What a home is usually given.


class Guesser:
    """A leaky bucket: each wrong code adds a minute to the time until all are forgotten."""

    def __init__(self, context: RequestContext) -> None:
        self._context = context
        network = f"guesser {_network_of(context.address)}".encode()
        self._id = hmac.digest(context.service.admin_key.encode(), network, "sha256").hex()

    def require_a_guess_left(self, connection: Connection) -> None:
        """A right code is refused too, or the refusal would tell which codes are wrong."""
        owed = guessers.forgotten_at(connection, self._id) - time.time()
        wait = math.ceil(owed - (GUESSES_AT_ONCE - 1) * SECONDS_A_GUESS)
        if wait > 0:
            self._context.retry_after = wait
            raise RateLimited(
                f"Too many wrong codes came from your address. Try again in {wait} s."
            )

    def take_turn(self, connection: Connection) -> None:
        """Guesses that are sent together are judged one at a time, whichever process has them."""
        advisory_lock(connection, self._id)
        self.require_a_guess_left(connection)

    def count_wrong_guess(self, connection: Connection) -> None:
        start = max(guessers.forgotten_at(connection, self._id), time.time())
        guessers.remember_until(connection, self._id, start + SECONDS_A_GUESS)


def _network_of(address: str) -> object:
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, IPv6Address):
        return parsed.ipv4_mapped or IPv6Network((int(parsed), _IPV6_PREFIX), strict=False)
    return parsed
