"""How an attempt changes a webhook: moving on, backing off and pausing.

`sent` is the webhook as it was when the attempt began, and `stored` is how it is now. The Guide
may have changed it in between.
"""

import random
from datetime import UTC, datetime, timedelta

from awen_api.features.events.event import Event
from awen_api.features.webhooks.outcomes import Outcome
from awen_api.storage.webhook_records import StoredWebhook, WebhookFailure

FIRST_RETRY_SECONDS = 1
LONGEST_RETRY_SECONDS = 300
PAUSED_AFTER = timedelta(days=3)
FAILURES_KEPT = 10
_TEXT_KEPT = 200

_RESUME = "Then resume it with resumeWebhook."


def retry_delay(attempts: int) -> float:
    """It doubles with each failure. Jitter keeps webhooks that failed together from staying so."""
    doubled: float = FIRST_RETRY_SECONDS * 2 ** min(attempts - 1, 20)
    return min(doubled, LONGEST_RETRY_SECONDS) * random.uniform(0.8, 1)


def unstuck(webhook: StoredWebhook) -> StoredWebhook:
    return webhook.but(attempts=0, retry_at=0, failing_since=None)


def after_event(
    sent: StoredWebhook, event: Event | None, outcome: Outcome, now: float, stored: StoredWebhook
) -> StoredWebhook:
    at = datetime.fromtimestamp(now, UTC)
    if event and not outcome.problem:
        moved = {"cursor": max(stored.cursor, event.id), "delivered_at": at}
        return unstuck(stored).but(**moved, quiet_until=now + outcome.wait)
    if stored.version != sent.version:
        return stored
    failure = WebhookFailure(
        at=at,
        event=event.id if event else None,
        text=event.text[:_TEXT_KEPT] if event else None,
        http_status=outcome.status,
        message=outcome.problem or "",
    )
    since, paused = stored.failing_since or at, None
    if outcome.is_final:
        paused = f"{outcome.problem} {_RESUME}"
    elif at - since >= PAUSED_AFTER:
        paused = f"It failed for {PAUSED_AFTER.days} days. {outcome.problem} {_RESUME}"
    return stored.but(
        failures=(failure, *stored.failures)[:FAILURES_KEPT],
        failing_since=since,
        attempts=stored.attempts + 1,
        retry_at=now + retry_delay(stored.attempts + 1),
        quiet_until=now + outcome.wait,
        paused=paused,
    )


def after_test(
    sent: StoredWebhook, outcome: Outcome, now: float, stored: StoredWebhook
) -> StoredWebhook:
    """A receiver that accepts a test is up again, so a waiting retry is brought forward."""
    if not stored.last_test or stored.last_test != sent.last_test:
        return stored
    message = outcome.problem or "The receiver accepted it."
    return stored.but(
        last_test=stored.last_test.but(delivered=not outcome.problem, message=message),
        retry_at=stored.retry_at if outcome.problem else 0,
        quiet_until=now + outcome.wait,
    )


def after_passing(read: StoredWebhook, stored: StoredWebhook) -> StoredWebhook:
    """Keep how far `read` has got past changes that held nothing to send."""
    caught_up = max(stored.caught_up, read.caught_up)
    return stored.but(cursor=max(stored.cursor, read.cursor), caught_up=caught_up)


def without_seat(read: StoredWebhook, stored: StoredWebhook) -> StoredWebhook:
    if stored.version != read.version:
        return stored
    return stored.but(paused=f"Its seat has been removed. Give it another view. {_RESUME}")
