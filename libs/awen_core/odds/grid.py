"""Counting the ways that two pools of dice can show one more face.

`grid[shown][left]` counts the rolls, of the faces swept so far, in which the trailer has shown
`shown` dice and the leader has `left` still to show. A line may stop early: the rest is zeros.

A count includes the choice of which of the leader's dice were shown, out of its largest pool, but
leaves that choice for the trailer until the end. In this form Pascal's triangle does each step with
additions alone, and spends none on the half of the grid where the trailer would be in front.
"""

from functools import lru_cache
from itertools import accumulate, zip_longest
from operator import add, mul
from sys import getsizeof

from awen_core.caching import sized_cache

Line = list[int]
Grid = list[Line]


def leader_shows(line: Line) -> Line:
    """Any of the leader's dice show the face: `new[k]` is the sum of `comb(n, k) * line[n]`."""
    new: Line = []
    sums = line[::-1] if any(line) else []
    while sums:
        sums = [*accumulate(sums)]
        new.append(sums.pop())
    return new


def leader_finishes(line: Line, face: int) -> int:
    """The rest of the leader's dice show `face` or lower, which leaves a single count."""
    count = 0
    for ways in reversed(line):
        count = count * face + ways
    return count


def trailer_shows(grid: Grid, most_shown: int, most_left: int, level: int) -> Grid:
    """Any of the trailer's dice show the face: `new[n]` is the sum of `comb(n, k) * grid[k]`.

    The hands are level where `shown + left == level`. Rolls in which the trailer goes past that
    are dropped, and no line of the result stops short of it.
    """
    zeros = [0] * (most_left + 1)
    new: Grid = []
    sums: Grid = []
    for shown in range(min(most_shown, level) + 1):
        line = (grid[shown] + zeros)[: most_left + 1] if shown < len(grid) else zeros
        line = line[: level - shown + 1]
        for k, earlier in enumerate(sums):
            sums[k], line = line, [*map(add, line, earlier)]
        sums.append(line)
        new.append(line)
    return new


def trailer_finishes(grid: Grid, dice: int, face: int) -> Line:
    """The rest of the trailer's `dice` show `face` or lower, which leaves a single line."""
    choices = binomials(dice)
    ways = [choices[shown] * face ** (dice - shown) for shown in range(len(grid))]
    return [sum(map(mul, ways, counts)) for counts in zip_longest(*grid, fillvalue=0)]


def _table_bytes(rows: list[Line], *_: int) -> int:
    """No count exceeds the first row's largest, and half are shared with the row before."""
    count = getsizeof(max(rows[0])) + 4
    return len(rows) * (80 + count + len(rows) * (8 + count // 2))


@sized_cache(3_000_000, _table_bytes)
def ways_to_reach(dice: int, face: int, most: int) -> list[Line]:
    """The ways to finish the trailer's roll so that `n` or more of its dice are `face` or higher.

    Indexed `[n][shown]`, where `shown` of the dice are higher than `face`. Both go up to `most`.
    """
    choices = binomials(dice)[: most + 1]
    row = [ways * face ** (dice - shown) for shown, ways in enumerate(choices)]
    rows = [row]
    for n, ways in enumerate(choices[:-1]):
        exactly_n = ways * (face - 1) ** (dice - n)
        row = row.copy()
        for shown, orders in enumerate(binomials(n)):
            row[shown] -= exactly_n * orders
        rows.append(row)
    return rows


@lru_cache(maxsize=128)  # Under 6 kB each.
def binomials(n: int) -> Line:
    """Row `n` of Pascal's triangle."""
    return [*accumulate(range(n), lambda ways, k: ways * (n - k) // (k + 1), initial=1)]


def added(one: Grid, other: Grid) -> Grid:
    """The sum of two grids."""
    if not one:
        return other
    nothing: Line = []
    return [
        [*map(add, a, b), *(a[len(b) :] or b[len(a) :])] if a and b else a or b
        for a, b in zip_longest(one, other, fillvalue=nothing)
    ]


def scaled(grid: Grid, factor: int) -> Grid:
    """A grid with every count multiplied."""
    return grid if factor == 1 else [[ways * factor for ways in line] for line in grid]
