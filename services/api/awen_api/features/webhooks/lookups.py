"""DNS lookups that do not wait for one another."""

import asyncio
import socket
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread

# More than a campaign has webhooks, since a lookup can outlive the webhook that it was for.
_PER_CAMPAIGN = 50


def system_lookup(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


class Lookups:
    """The system's resolver blocks and cannot be stopped, so slow names would fill any pool.

    Each lookup has a thread of its own instead, and a retry joins the one that is under way.
    """

    def __init__(self, look_up: Callable[[str], list[str]] = system_lookup) -> None:
        self._look_up = look_up
        self._under_way: dict[tuple[str, str], Future[list[str]]] = {}

    async def resolve(self, campaign: str, host: str) -> list[str]:
        if not (answer := self._under_way.get((campaign, host))):
            if sum(owner == campaign for owner, _ in [*self._under_way]) >= _PER_CAMPAIGN:
                raise socket.gaierror("too many lookups are under way")
            answer = Future()
            answer.set_running_or_notify_cancel()  # One who stops waiting cannot cancel it.
            self._under_way[campaign, host] = answer
            try:
                Thread(target=self._answer, args=(campaign, host), daemon=True).start()
            except RuntimeError:
                del self._under_way[campaign, host]
                raise
        return await asyncio.wrap_future(answer)

    def _answer(self, campaign: str, host: str) -> None:
        try:
            ips = self._look_up(host)
        except Exception as error:
            self._under_way.pop((campaign, host)).set_exception(error)
        else:
            self._under_way.pop((campaign, host)).set_result(ips)
