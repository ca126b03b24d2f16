"""What is stored about a webhook."""

from enum import auto

from pydantic import AwareDatetime

from awen_core.campaign.viewers import Role
from awen_core.values import Id, Value, Word


class WebhookFormat(Word):
    """What a webhook sends: an event's JSON, as in Standard Webhooks, or a Discord message."""

    STANDARD = auto()
    DISCORD = auto()


class WebhookFailure(Value):
    """An attempt to deliver an event that did not succeed."""

    at: AwareDatetime
    """When it ended."""
    event: str | None
    """The event's id. Null if the server failed before it had read the event."""
    text: str | None
    """The start of the event's sentence."""
    http_status: int | None
    """The receiver's status code, if it answered."""
    message: str
    """What went wrong, and what to do."""


class WebhookTest(Value):
    """A test message."""

    event: str
    """The id that it is sent under."""
    at: AwareDatetime
    """When it was asked for."""
    delivered: bool | None = None
    """Whether the receiver accepted it. Null until it has been tried, which is done once."""
    message: str = "It is about to be sent."
    """What happened, and after a failure what to do."""


class WebhookFields(Value):
    id: Id
    """Its id."""
    name: str
    """What the Guide calls it."""
    host: str
    """The host of its address. The rest of the address is never shown."""
    format: WebhookFormat
    """What it sends."""
    types: tuple[str, ...]
    """The types of event that it sends. Empty means all."""
    view: Role
    """Whose view of each event it sends."""
    player: Id | None
    """For a player's view: the seat."""
    created_at: AwareDatetime
    """When it was made."""
    cursor: str
    """How far it has got among the campaign's events."""
    delivered_at: AwareDatetime | None = None
    """When the receiver last accepted an event."""
    failing_since: AwareDatetime | None = None
    """When the event that it is stuck on first failed."""
    failures: tuple[WebhookFailure, ...] = ()
    """Its latest failures, newest first. While it is stuck, the first names the event."""
    last_test: WebhookTest | None = None
    """The latest test message."""


class StoredWebhook(WebhookFields):
    campaign: Id
    credentials: str
    """The address and secrets, encrypted."""
    key_id: str
    version: int = 0
    """Raised by each of the Guide's changes, so that an attempt from before it can be told."""
    caught_up: int
    """A revision up to which nothing is left to send."""
    paused: str | None = None
    """Why it is paused."""
    attempts: int = 0
    """How many have failed in a row."""
    retry_at: float = 0
    quiet_until: float = 0
    """The end of the wait that the receiver asked for."""

    @property
    def pending_test(self) -> WebhookTest | None:
        return self.last_test if self.last_test and self.last_test.delivered is None else None

    @property
    def due_at(self) -> float | None:
        """The soonest that anything may be sent. A test goes even while it is paused."""
        if self.pending_test:
            return self.quiet_until
        return None if self.paused else max(self.retry_at, self.quiet_until)
