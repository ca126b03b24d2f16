"""Getting a map's layout: from the cache, or else from a child process.

A layout can take seconds and a hundred megabytes, and its libraries would stay loaded for good.
"""

from collections.abc import Sequence
from hashlib import sha256
from zlib import crc32

from anyio import CapacityLimiter, to_process
from cachetools import LRUCache

from awen_api.base.budget import MB
from awen_api.base.scheduler import Scheduler
from awen_api.features.pictures.map.shapes import Border, Layout
from awen_core.campaign.regions import RegionView

_Map = tuple[int, int, tuple[Border, ...], tuple[int, ...]]

CACHE = LRUCache[str, Layout](8 * MB, lambda layout: 2 * len(repr(layout)))
_PROCESSES = CapacityLimiter(2)


async def find_layout(scheduler: Scheduler, campaign: str, regions: Sequence[RegionView]) -> Layout:
    numbers = {region.id: number for number, region in enumerate(regions)}
    pairs = {(numbers[r.id], numbers[other]) for r in regions for other in r.neighbours}
    borders = tuple(sorted((one, other) for one, other in pairs if one < other))
    coast = tuple(numbers[region.id] for region in regions if region.coastal)
    wanted = crc32(campaign.encode()), len(regions), borders, coast
    key = sha256(repr(wanted).encode()).hexdigest()

    async def make() -> Layout:
        # A campaign's callers take turns, so the second finds what the first has made.
        async with scheduler.shares.layouts.turn(scheduler.account):
            layout = CACHE[key] = CACHE.get(key) or await to_process.run_sync(
                _lay_out, wanted, cancellable=True, limiter=_PROCESSES
            )
            return layout

    return CACHE.get(key) or await scheduler.unless_client_leaves(make())


def _lay_out(wanted: _Map) -> Layout:
    """Only the child process imports numpy and networkx."""
    from awen_api.features.pictures.map.layout import lay_out

    return lay_out(*wanted)
