"""The ways in which a fighter can place injuries, and which placements differ in effect."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import auto
from itertools import groupby, islice

from awen_core.characters.injury_families import InjuryFamily
from awen_core.injuries.placing import Placing, is_spread, ratings_for
from awen_core.injuries.series import SERIES
from awen_core.values import Word

Ratings = tuple[int, ...]


class FightPlacing(Word):
    """How a simulated fighter chooses ratings.

    LOW builds a series, and HIGH gives the most dice. FINISHING places high, except to complete a
    series. BEST gives their side the best chance of winning.
    """

    LOW = auto()
    HIGH = auto()
    FINISHING = auto()
    BEST = auto()


def ratings_by(
    placing: Placing | FightPlacing,
    count: int,
    family: InjuryFamily,
    *,
    spread: bool,
    hostile: Collection[int],
) -> list[int]:
    """Up to `count` free ratings, by any way of placing that needs no search."""
    free = family.free
    if placing is not FightPlacing.FINISHING:
        return ratings_for(Placing(placing), count, free, spread=spread, hostile=hostile)
    gaps = [rating for rating in free if rating in SERIES and rating not in hostile]
    finishing = [*gaps, *(rating for rating in reversed(free) if rating not in gaps)][:count]
    if 0 < len(gaps) <= count and (not spread or is_spread(finishing, free)):
        return finishing
    return ratings_for(Placing.HIGH, count, free, spread=spread)


class Bands:
    """Runs of ratings that nothing in a fight can tell apart.

    A rating can be called while fewer dice than it are in hand, and a family holds each once. So a
    hand's size depends only on how many injuries lie above its threat, and above each of its other
    calls. Those are the `edges`, along with the ratings that a series or a binding needs.
    """

    def __init__(self, edges: Iterable[int]) -> None:
        self._edges = frozenset(edges)

    def placements(self, count: int, free: Sequence[int], *, spread: bool) -> list[Ratings]:
        """One legal placement for each different effect: the lowest ratings in each band."""
        shares = _shares(self._split(free), min(count, len(free)))
        return [ratings for ratings in shares if not spread or is_spread(ratings, free)]

    def standing_for(self, ratings: Ratings, free: Sequence[int]) -> Ratings:
        """Which of `placements` has the same effect as these ratings."""
        lowest = (islice(band, len({*band} & {*ratings})) for band in self._split(free))
        return tuple(rating for band in lowest for rating in band)

    def _split(self, free: Sequence[int]) -> list[Ratings]:
        bands = groupby(free, lambda rating: sum(edge < rating for edge in self._edges))
        return [tuple(band) for _, band in bands]


def _shares(bands: Sequence[Ratings], count: int) -> Iterator[Ratings]:
    if not count:
        yield ()
    elif count <= sum(map(len, bands)):
        for taken in reversed(range(min(count, len(bands[0])) + 1)):
            yield from (bands[0][:taken] + rest for rest in _shares(bands[1:], count - taken))
