"""Choosing ratings for the injuries that a win has earned (section 7; rulings 17 and 22)."""

from collections.abc import Collection, Sequence

from awen_core.characters.tactics import Placing as Placing

LOW = range(1, 5)
HIGH = range(5, 11)


def is_spread(ratings: Collection[int], free: Collection[int]) -> bool:
    """Two or more injuries include one rated 4 or less and one rated 5 or more.

    A half of the range in which the family has no room left is not asked for.
    """
    halves = [half for half in (LOW, HIGH) if any(rating in half for rating in free)]
    return len(ratings) < 2 or all(any(rating in half for rating in ratings) for half in halves)


def ratings_for(
    placing: Placing,
    count: int,
    free: Sequence[int],
    *,
    spread: bool,
    hostile: Collection[int] = (),
) -> list[int]:
    """Up to `count` of the free ratings. Placing low passes over gaps that conditions fill."""
    if placing is Placing.HIGH:
        wanted = sorted(free, reverse=True)
    else:
        wanted = sorted(free, key=lambda rating: (rating in HIGH, rating in hostile, rating))
    chosen = wanted[:count]
    if spread and not is_spread(chosen, free):
        chosen[-1] = next(rating for rating in wanted if is_spread([*chosen[:-1], rating], free))
    return chosen
