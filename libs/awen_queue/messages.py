"""The messages between the API and its workers, and the names of their queues and keys."""

import zlib
from enum import StrEnum, auto
from typing import Self

from awen_core.jobs.spec import Part
from awen_core.values import Value

FUNCTION = "awen_worker.tasks.run_task"

# Workers empty the first queue before they look at the second.
SHORT_JOBS = "awen-short"
LONG_JOBS = "awen-long"
# Parts that take seconds run beside those two, on a thread of their own, so they hold up neither.
SLOW_PARTS = "awen-slow"

REPORTS = "awen:reports"

# A worker renews its lease on a task as it goes, so a lapsed lease means a lost worker.
LEASE_SECONDS = 4


def cancel_key(job: str) -> str:
    """The key that tells workers to drop a job."""
    return f"awen:recall:{job}"


class QueuedPart(Value):
    """One part of a job, with all that a worker needs to work it out."""

    job: str
    """The job's id."""
    number: int
    """The part's place in the job, from 0."""
    part: Part
    """The items to work out."""
    spec: str
    """The job's spec, as JSON."""
    rules_version: str
    """The version of the rules that the job was accepted under."""

    @property
    def id(self) -> str:
        return f"{self.job}-{self.number}"

    @property
    def lease(self) -> str:
        return f"awen:lease:{self.id}"


class PartStatus(StrEnum):
    """What has become of a task."""

    STARTED = auto()
    WORKING = auto()
    DONE = auto()
    FAILED = auto()


class Report(Value):
    """A worker's report on a task. It may arrive twice, or never."""

    job: str
    """The job's id."""
    number: int
    """The part's place in the job."""
    news: PartStatus
    """What happened."""
    packed: bytes = b""
    """Its text, compressed by the worker so that the API has only to store it."""

    @classmethod
    def for_task(cls, task: QueuedPart, news: PartStatus, text: str = "") -> Self:
        return cls.of(task, news=news, packed=zlib.compress(text.encode(), level=1))

    @property
    def text(self) -> str:
        """The part's output if it is done, or the reason if it failed."""
        return decompress(self.packed)

    def encoded(self) -> bytes:
        """A line of JSON, and then the packed text."""
        return self.model_dump_json(exclude={"packed"}).encode() + b"\n" + self.packed

    @classmethod
    def decoded(cls, message: bytes) -> Self:
        json, _, packed = message.partition(b"\n")
        return cls.model_validate_json(json).but(packed=packed)


def decompress(packed: bytes) -> str:
    return zlib.decompress(packed).decode()
