"""What the caches keep, measured by Python's own count of allocated memory."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from awen_core.caching import sized_cache
from awen_core.names import fold, identity
from awen_core.odds.grid import ways_to_reach
from awen_core.power_plays.generator.groups import _aim_fits

SWELLS = "\ufdfa" * 190  # Each of these is 18 letters once it is normalised.


def test_a_result_is_kept_until_the_cache_is_full_and_never_if_it_is_too_large():
    worked_out = []

    @sized_cache(10_000, lambda result, _: len(result))
    def text(length):
        worked_out.append(length)
        return "x" * length

    for length in (4000, 4001, 4000, 20_000, 20_000, 4001, 4002, 4002, 4000):
        assert len(text(length)) == length
    assert worked_out == [4000, 4001, 20_000, 20_000, 4002, 4000]


def test_threads_that_keep_filling_a_cache_all_get_right_answers():
    doubled = sized_cache(2000, lambda *_: 100)(lambda number: 2 * number)
    numbers = [number % 50 for number in range(5000)]
    with ThreadPoolExecutor(4) as threads:
        answers = threads.map(lambda _: [*map(doubled, numbers)], range(4))
    assert list(answers) == [[2 * number for number in numbers]] * 4


@pytest.mark.parametrize(
    ("cached", "calls", "megabytes"),
    [
        (identity, lambda: ((f"{n}{SWELLS}",) for n in range(300)), 3),
        (fold, lambda: ((f"{n:020000}",) for n in range(100)), 2),
        (ways_to_reach, lambda: ((dice, 5, dice) for dice in range(80, 101)), 3),
        (_aim_fits, lambda: (("guild", f"{n:020000}\U0001f3b2") for n in range(40)), 3),
    ],
    ids=["identity", "fold", "ways to reach", "aims"],
)
def test_a_cache_holds_no_more_than_its_limit(cached, calls, megabytes):
    cached(*next(calls()))
    tracemalloc.start()
    try:
        for arguments in calls():
            cached(*arguments)
        full, _ = tracemalloc.get_traced_memory()
        cached.cache_clear()
        emptied, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert 0 < full - emptied < megabytes * 1e6
