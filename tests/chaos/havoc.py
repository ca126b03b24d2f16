"""Choosing what fails when, and making it happen."""

import time
from dataclasses import dataclass
from itertools import chain, repeat
from random import Random

APIS = ("API 1", "API 2")
DATABASES = ("PostgreSQL", "disk")

_REFUSALS_AWAITED = 100


@dataclass(frozen=True)
class Fault:
    after: int  # How many commands have been answered by then.
    victims: tuple[str, ...]
    seconds: float


def schedule(names, commands, count, seed):
    """Victims are dealt from shuffled packs, so each has its turn, and sometimes two go together.

    Both API processes die first. The second is then spared, to show its memory over a long life.
    """
    random = Random(seed)
    pack = [name for name in names if name not in (APIS[1], "disk")]
    dealt = chain.from_iterable(random.sample(pack, len(pack)) for _ in repeat(None))
    rounds = [set(APIS)] + [
        {next(dealt) for _ in range(random.choice([1, 1, 2]))} for _ in range(count - 1)
    ]
    if "disk" in names:
        rounds[count // 2] = {"disk"}
    return [
        Fault(
            after=round((number + 0.5 + random.random()) * commands / (count + 2)),
            victims=tuple(name for name in names if name in victims),
            seconds=random.uniform(0.5, 2.5),
        )
        for number, victims in enumerate(rounds)
    ]


def inflict(fault, members, record):
    """Gives the moments between which each victim was down."""
    before, struck = len(record.attempts), time.monotonic()
    for name in fault.victims:
        members[name].fail()
    # SQLite goes on writing to a full disk until it has used up the room in its own files.
    while "disk" in fault.victims and _refusals(record, before) < _REFUSALS_AWAITED:
        record.pause(0.1)
    record.pause(fault.seconds)
    down = {}
    for name in fault.victims:
        members[name].start()
        down[name] = struck, time.monotonic()
    return down


def _refusals(record, since):
    return sum(attempt.status == 503 for attempt in record.attempts[since:])
