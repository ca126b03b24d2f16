"""What one API process shares between its requests."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from random import SystemRandom
from threading import Event

from awen_api.base.batcher import Batcher
from awen_api.base.notifier import ChangeNotifier
from awen_api.base.rate_limit import DEFAULT_RATE, RateLimit
from awen_api.base.shares import Shares
from awen_api.base.wakeups import Wakeups
from awen_api.base.webhook_settings import WebhookSettings
from awen_api.storage.bots import Claim, check_claims
from awen_api.storage.database import Database
from awen_api.storage.tokens import Identity, authenticate_all
from awen_core.dice import Dice, RandomDice
from awen_core.refusals import Refusal


@dataclass(frozen=True)
class Service:
    database: Database
    admin_key: str = field(repr=False)
    dice: Dice = field(default_factory=lambda: RandomDice(SystemRandom()))
    rate_limit: RateLimit = field(default_factory=lambda: RateLimit(DEFAULT_RATE))
    shares: Shares = field(default_factory=Shares)
    notifier: ChangeNotifier = field(default_factory=ChangeNotifier)
    public_url: str | None = None
    jobs_waiting: Event = field(default_factory=Event)  # Wakes this process's dispatcher.
    webhooks: WebhookSettings = field(default_factory=WebhookSettings)
    webhook_wakeups: Wakeups = field(default_factory=Wakeups)

    @cached_property
    def token_checks(self) -> Batcher[str, Identity]:
        """For a database that the event loop must not wait for."""
        return Batcher(partial(authenticate_all, self.database))

    @cached_property
    def seat_checks(self) -> Batcher[Claim, Identity | Refusal]:
        """Likewise, for requests that name a seat."""
        return Batcher(partial(check_claims, self.database))
