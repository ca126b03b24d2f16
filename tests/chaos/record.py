"""What the clients were told, kept to be held against what the service ends up with."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from threading import Event, Lock
from typing import NamedTuple


class Attempt(NamedTuple):
    sent: float
    answered: float
    status: int | None  # None where the connection was refused or lost.
    is_write: bool


class Entry(NamedTuple):
    """A command as the log should have it. `mark` tells it from every other."""

    campaign: str
    command: str
    mark: str | int


@dataclass
class Record:
    deadline: float
    allowed: int = 0  # No command is begun once this many have been answered.
    stopped: Event = field(default_factory=Event)
    attempts: list[Attempt] = field(default_factory=list)
    answered: list[int] = field(default_factory=list)  # The serial of each command.
    refused: list[int] = field(default_factory=list)
    entries: set[Entry] = field(default_factory=set)
    rolls: dict[str, set] = field(default_factory=lambda: defaultdict(set))
    jobs: dict[str, tuple] = field(default_factory=dict)
    wealth: Counter = field(default_factory=Counter)
    revisions: Counter = field(default_factory=Counter)
    reads: list[str] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    _lock: Lock = field(default_factory=Lock)

    def pause(self, seconds):
        """Every wait goes through here, so that nothing outlasts the run."""
        if self.stopped.wait(seconds) or time.monotonic() > self.deadline:
            raise TimeoutError("The run was stopped, or is out of time.")

    def saw(self, id, revision):
        """From now on, nobody may be shown this campaign or character at an earlier revision."""
        with self._lock:
            self.revisions[id] = max(self.revisions[id], revision)

    def gained(self, character, wealth):
        with self._lock:
            self.wealth[character] += wealth
