"""Comparing two hands, highest die first (section 6, "Roll!"; ruling 8)."""

from collections.abc import Iterable, Iterator
from enum import auto
from itertools import zip_longest

from awen_core.values import Word


class Verdict(Word):
    """What one pair of dice decided."""

    TIE = auto()
    ACTOR = auto()
    OPPOSITION = auto()
    STOP = auto()


def pairs(actor: Iterable[int], opposition: Iterable[int]) -> Iterator[tuple[int, int, Verdict]]:
    """The pairs that get compared, in order. A side that has run dry shows 0.

    Ties are passed over until one side wins a pair. Each pair that side goes on winning is a
    success, and the first it ties or loses stops the count.
    """
    leader = Verdict.TIE
    hands = sorted(actor, reverse=True), sorted(opposition, reverse=True)
    for ours, theirs in zip_longest(*hands, fillvalue=0):
        higher = Verdict.ACTOR if ours > theirs else Verdict.OPPOSITION
        verdict = Verdict.TIE if ours == theirs else higher
        if leader not in (Verdict.TIE, verdict):
            yield ours, theirs, Verdict.STOP
            return
        leader = verdict
        yield ours, theirs, verdict


def compare(actor: Iterable[int], opposition: Iterable[int]) -> int:
    """Successes: positive where the actor wins, negative where they lose, 0 for a dead heat."""
    verdicts = [verdict for _, _, verdict in pairs(actor, opposition)]
    return verdicts.count(Verdict.ACTOR) - verdicts.count(Verdict.OPPOSITION)
