"""Things that last until the Guide ends a stretch of time."""

from awen_core.catalog.costs import Span
from awen_core.values import Value

_ORDER = list(Span)
_DAYS_IN_A_WEEK = 7


class Timer(Value):
    """Runs out when the Guide ends its span, or any longer one."""

    span: Span
    """How long it was set for."""
    left: int = 1
    """How many more rounds, scenes or days must end. A week counts down in days."""

    @classmethod
    def lasting(cls, span: Span) -> "Timer":
        return cls(span=span, left=_DAYS_IN_A_WEEK if span is Span.WEEK else 1)

    @property
    def words(self) -> str:
        return "for ever" if self.span is Span.EVER else f"for a {self.span}"


def ends(ended: Span, span: Span) -> bool:
    """Whether ending one span also ends another. The end of a day is the end of its scene."""
    return _ORDER.index(ended) >= _ORDER.index(span)


def ticked(timer: Timer | None, ended: Span) -> Timer | None:
    """What is left of a timer once a span has ended."""
    if timer is None:
        return None
    unit = Span.DAY if timer.span is Span.WEEK else timer.span
    if ended is unit and timer.left > 1:
        return timer.but(left=timer.left - 1)
    return None if ends(ended, unit) else timer
