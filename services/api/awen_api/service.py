"""What one API process shares between its requests."""

from dataclasses import dataclass, field
from random import SystemRandom
from threading import Event

from awen_api.base.notifier import ChangeNotifier
from awen_api.base.rate_limit import DEFAULT_RATE, RateLimit
from awen_api.base.shares import Shares
from awen_api.storage.database import Database
from awen_core.dice import Dice, RandomDice


@dataclass(frozen=True)
class Service:
    database: Database
    admin_key: str = field(repr=False)
    dice: Dice = field(default_factory=lambda: RandomDice(SystemRandom()))
    rate_limit: RateLimit = field(default_factory=lambda: RateLimit(DEFAULT_RATE))
    shares: Shares = field(default_factory=Shares)
    notifier: ChangeNotifier = field(default_factory=ChangeNotifier)
    jobs_waiting: Event = field(default_factory=Event)  # Wakes this process's dispatcher.
