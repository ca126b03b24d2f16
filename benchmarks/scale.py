"""Reads and writes on PostgreSQL, with one and two API processes, at 100 and 10,000 campaigns.

Needs wrk, redis-server and Debian's postgresql. Run it from the project's root:

    python -m benchmarks.scale [--seconds 3] [--beside OTHER/.venv/bin/awen]

"Unchanged" reads come from the reply cache, once the database has checked the token.
"""

import argparse
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import ARRAY, MetaData, Text, func, insert, literal, make_url, select, text

from awen_api.context import new_id
from awen_api.storage import tokens
from awen_api.storage.database import Database
from awen_core.campaign.viewers import Role
from benchmarks.api import PAY, SHEET
from benchmarks.load import Connections, throughput
from benchmarks.storage import stored_bytes
from harness import cluster
from harness.processes import AWEN
from harness.raw_clients import graphql, request
from harness.scratch import PostgreSQL, scratch_space

SIZES = (100, 10_000)
IN_PLAY = 500  # The most campaigns that the load is spread over, and the length of a round.
_COPIED = ("campaigns", "entities", "log", "changes", "mentions")


class Seat(NamedTuple):
    """A Guide's token, and the requests that it sends."""

    campaign: str
    token: str
    roll: dict

    def read(self):
        return self._graphql(SHEET)

    def pay(self):
        return self._graphql(PAY)

    def exchange(self):
        key = {"Idempotency-Key": secrets.token_hex(16)}
        return request(self.token, f"/v1/campaigns/{self.campaign}/exchanges", self.roll, **key)

    def _graphql(self, query):
        return graphql(self.token, query, id=self.roll["character"])


def stock(admin, url, count):
    """Build one campaign, with a map and a party of four, and copy its rows to make the rest."""
    guide = admin.found()
    guide.do("createRandomWorld", seed=1)
    hero = guide.campaign("characters { id traits { name } }")["characters"][0]
    roll = {"character": hero["id"], "calls": [hero["traits"][0]["name"]], "threat": 3}
    first, others = guide.campaign_id, [new_id() for _ in range(count - 1)]
    seats = [Seat(id, secrets.token_urlsafe(32), roll) for id in [first, *others]]
    with closing(Database(make_url(url))) as database, database.writing() as connection:
        schema = MetaData()
        schema.reflect(connection)  # Another checkout has other tables.
        for table in filter(lambda table: table.name in _COPIED, schema.sorted_tables):
            connection.execute(_copying(table, first, others))
        for seat in seats:
            token = tokens.Token(id=new_id(), name="Guide", campaign=seat.campaign, role=Role.GUIDE)
            tokens.add(connection, token, seat.token)
        connection.execute(text("ANALYZE"))
    return seats


def _copying(table, first, others):
    ids = func.unnest(literal(others, ARRAY(Text))).column_valued(joins_implicitly=True)
    columns = [func.replace(c, first, ids) if isinstance(c.type, Text) else c for c in table.c]
    owner = table.c.get("campaign", table.c.get("id"))
    return insert(table).from_select(table.c.keys(), select(*columns).where(owner == first))


def each_once(urls, requests):
    """Send every request once, over 16 connections to each process. Gives the seconds it took."""

    def send(number):
        with closing(Connections(urls[number])) as lines:
            lines.send(requests[number :: len(urls)])

    start = time.perf_counter()
    with ThreadPoolExecutor(len(urls)) as senders:
        list(senders.map(send, range(len(urls))))
    return time.perf_counter() - start


def cached_reads(urls, seats, seconds):
    reads = [seat.read() for seat in seats]
    for url in urls:
        each_once([url], reads)
    with ThreadPoolExecutor() as loads:
        return sum(loads.map(lambda url: throughput(url, reads, seconds), urls))


def changed_reads(urls, seats):
    """Change a sheet in every campaign, then read each. Gives the rates of writes and of reads."""
    pays, reads = [seat.pay() for seat in seats], [seat.read() for seat in seats]
    rounds = [
        (each_once(urls, pays), each_once(urls, reads)) for _ in range(2 * IN_PLAY // len(seats))
    ]
    return [len(rounds) * len(seats) / sum(times) for times in zip(*rounds, strict=True)]


def measure(apis, seats, seconds):
    urls, idle = [api.url for api in apis], max(api.megabytes() for api in apis)
    turns = seats * (IN_PLAY // len(seats))
    cached = cached_reads(urls, seats, seconds)
    writes, changed = changed_reads(urls, seats)
    rolls = len(turns) / each_once(urls, [seat.exchange() for seat in turns])
    return {
        "Unchanged sheet, from the reply cache (req/s)": cached,
        "Sheet just changed (req/s)": changed,
        "Wealth changes (req/s)": writes,
        "One-step exchanges, with a key (req/s)": rolls,
        "Idle memory of a process (MB)": idle,
        "Memory of a process after the load (MB)": max(api.megabytes() for api in apis),
    }


def at_size(command, count, most_processes, seconds):
    """The figures for one API process, and then for each further one."""
    with ExitStack() as stack:
        scratch = stack.enter_context(scratch_space())
        url = PostgreSQL(scratch).url
        redis = stack.enter_context(cluster.running(cluster.redis(scratch.folder)))
        settings = {"command": command, "rate_limit": "1000000/second"}

        def start():
            api = cluster.api(scratch.folder, url, redis.url, **settings)
            return stack.enter_context(cluster.running(api))

        apis = [start()]
        empty = stored_bytes(url)
        seats = stock(apis[0].lives[-1].admin, url, count)[:: max(1, count // IN_PLAY)]
        stored = {"Bytes for a new campaign": (stored_bytes(url) - empty) / count}
        while True:
            yield f"{count:,} campaigns, {len(apis)} API", measure(apis, seats, seconds) | stored
            if len(apis) == most_processes:
                return
            apis[0].restart()
            apis.append(start())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=3, help="how long wrk runs each time")
    parser.add_argument("--beside", type=Path, help="the `awen` command of another checkout")
    options, columns = parser.parse_args(), {}
    for count in SIZES:
        columns.update(at_size(AWEN, count, 2, options.seconds))
        if options.beside:
            [(name, figures)] = at_size([options.beside], count, 1, options.seconds)
            columns[f"{name}, other checkout"] = figures
    print(f"| PostgreSQL | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for row in next(iter(columns.values())):
        print(f"| {row} | {' | '.join(f'{column[row]:,.0f}' for column in columns.values())} |")


if __name__ == "__main__":
    main()
