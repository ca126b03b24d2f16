"""Callers who send, store or ask for something large."""

from itertools import count, repeat

from harness.misbehaving.plans import Plan, asking
from harness.misbehaving.target import aliases
from harness.raw_clients import graphql, request


def long_queries(_target):
    """64 distinct queries of 20 kB, with no token"""
    queries = (graphql(None, f"{{ region(id: [{n} {'1 ' * 9900}]) {{ id }} }}") for n in count())
    return Plan([asking(queries)], enough=64, also=["INVALID_INPUT"])


def long_operation_names(_target):
    """64 operation names of 1 MB, with no token"""
    bodies = ({"query": "{ __typename }", "operationName": f"{n:a>1000000}"} for n in count())
    requests = (request(None, "/graphql", body) for body in bodies)
    return Plan([asking(requests)], enough=64, also=["INVALID_INPUT"])


def long_ids(target):
    """200 reads of a character whose id is 1 MB long"""
    query = "query ($id: ID!) { character(id: $id) { id } }"
    missing = graphql(target.new_seat().token, query, id="a" * 1_000_000)
    return Plan([asking(repeat(missing))] * 2, enough=200, also=["NOT_FOUND"])


def long_headers(_target):
    """1,000 `Accept` headers of 60 kB, with no token"""
    path = "/v1/odds?dice=1&against=1"
    requests = (request(None, path, Accept=f"*/*;n={n:060000}") for n in count())
    return Plan([asking(requests)], enough=1000, also=["431"])


def large_record(target):
    """Importing a character with one record of 9 MB"""
    seat = target.new_seat()
    export = (
        b'{"format":"awen","version":1,"scope":"character","history":[],'
        b'"entities":[{"kind":"character","data":{"notes":[%s[]]}}]}' % (b"[]," * 3_000_000)
    )
    path = f"/v1/campaigns/{seat.campaign}/characters/import"
    return Plan([asking(repeat(request(seat.token, path, export)))], enough=1)


def heavy_sheet(target):
    """400 edits to a sheet with 35 long descriptions, and syncs of them"""
    seat = target.heavy_sheet()
    sync = seat.sync(target.revision(seat))
    requests = (seat.update(notes=f"Day {n}") if n % 50 else sync for n in count(1))
    return Plan([asking(requests)], enough=400)


def large_maps(target):
    """Six first loads of a 50-region map at once"""
    maps = []
    for regions in range(50, 45, -1):
        guide = target.admin.found()
        guide.do("drawMap", regions=regions, water="The Grey Sea")
        maps.append(request(guide.token, f"/v1/campaigns/{guide.campaign_id}/map.svg"))
    return Plan([asking(maps)] * 6, enough=6)


def multiplied_texts(target):
    """Aliases that turn 8 MB of notes into a reply of 400 MB"""
    query = f"{{ campaign {{ notes {{ {aliases('text', 50)} }} }} }}"
    return Plan([asking(repeat(graphql(target.wordy.token, query)))], enough=1)


CALLERS = [
    long_queries,
    long_operation_names,
    long_ids,
    long_headers,
    large_record,
    heavy_sheet,
    large_maps,
    multiplied_texts,
]
