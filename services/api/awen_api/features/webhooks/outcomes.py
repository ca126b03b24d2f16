"""What a receiver's reply means: whether to go on, how long to wait, and what to tell the Guide.

A reply's text is never passed on, since it can repeat the address.
"""

import json
import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import NamedTuple

from awen_api.storage.webhook_records import WebhookFormat

MAX_WAIT_SECONDS = 3600

_SKIP = "If it will never accept this event, skip it with skipWebhookEvents."


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    """Their names are in lower case."""
    body: bytes


class Unreachable(Exception):
    """No reply came. The message is for the Guide."""


class Outcome(NamedTuple):
    problem: str | None = None
    """None if the receiver accepted the message."""
    status: int | None = None
    wait: float = 0
    """The seconds for which the receiver asks to be left alone."""
    is_final: bool = False
    """Whether the receiver says that it is gone for good."""


def outcome_of(reply: Reply, format: WebhookFormat, now: float) -> Outcome:
    status, is_discord = reply.status, format is WebhookFormat.DISCORD
    wait = _discord_wait(reply) if is_discord else 0
    if 200 <= status < 300:
        return Outcome(None, status, wait)
    wait = max(wait, _retry_after(reply.headers.get("retry-after", ""), now))
    if is_discord and status in (401, 404):
        advice = "Its webhook or thread is gone, or the address is wrong. Give a new address."
        return Outcome(f"Discord answered {status}. {advice}", status, wait, is_final=True)
    who = "Discord" if is_discord else "The receiver"
    problem = f"{who} answered {status}. {_advice(status, is_discord=is_discord)}"
    return Outcome(problem, status, wait, is_final=status == 410)


def _advice(status: int, *, is_discord: bool) -> str:
    if 300 <= status < 400:
        return "Redirects are not followed. Give the address that it redirects to."
    if status == 410:
        return "It wants no more events. Give a new address, or delete the webhook."
    if status == 429:
        return "It asks for fewer requests. If this goes on, send fewer types of event."
    if is_discord and status in (400, 403):
        return f"A forum needs ?thread_id= in the address, and AutoMod can block a text. {_SKIP}"
    if status in (401, 403):
        return "Check that it has this webhook's secret, and that its clock is right."
    if status in (404, 405):
        return "Check the address's path, and that it takes POST."
    return f"{'It may be down.' if is_discord else 'Check its log.'} {_SKIP}"


def _retry_after(header: str, now: float) -> float:
    """The header is a number of seconds or a date."""
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(header)
        return _seconds(date.replace(tzinfo=date.tzinfo or UTC).timestamp() - now)
    return _seconds(header)


def _discord_wait(reply: Reply) -> float:
    is_spent = reply.headers.get("x-ratelimit-remaining") == "0"
    wait = _seconds(reply.headers.get("x-ratelimit-reset-after", "")) if is_spent else 0
    if reply.status == 429:
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            return max(wait, _seconds(json.loads(reply.body)["retry_after"]))
    return wait


def _seconds(written: str | float) -> float:
    with suppress(ValueError):
        seconds = float(str(written))
        return 0 if math.isnan(seconds) else min(max(seconds, 0), MAX_WAIT_SECONDS)
    return 0
