"""Reads and writes on PostgreSQL, with one and two API processes, at 100 and 10,000 campaigns.

Needs wrk, redis-server and Debian's postgresql. Run it from the project's root:

    python -m benchmarks.scale [--seconds 8]
"""

import argparse
import secrets
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPResponse
from typing import NamedTuple
from urllib.parse import urlsplit

from sqlalchemy import ARRAY, Text, func, insert, literal, make_url, select, text

from awen_api.context import RequestContext, new_id
from awen_api.service import Service
from awen_api.storage import tables, tokens
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.database import Database
from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.viewers import GUIDE, Role
from awen_core.characters.character import Character
from awen_core.creation.random_world import CreateRandomWorld
from awen_core.exchange.one_step import RollExchange
from benchmarks.api import PAY, SHEET
from benchmarks.load import CONNECTIONS, throughput
from benchmarks.storage import stored_bytes
from harness import cluster
from harness.clients import ADMIN_KEY
from harness.raw_clients import graphql, request
from harness.scratch import PostgreSQL, scratch_space

SIZES = (100, 10_000)
IN_PLAY = 1_000  # The most campaigns that the load is spread over, and the length of a round.


class Seat(NamedTuple):
    """A Guide's token, and the requests that it sends."""

    campaign: str
    token: str
    roll: RollExchange

    def read(self):
        return self._graphql(SHEET)

    def pay(self):
        return self._graphql(PAY)

    def exchange(self):
        body = self.roll.model_dump(mode="json", exclude_defaults=True)
        key = {"Idempotency-Key": secrets.token_hex(16)}
        return request(self.token, f"/v1/campaigns/{self.campaign}/exchanges", body, **key)

    def _graphql(self, query):
        return graphql(self.token, query, id=self.roll.character)


def stock(database, count):
    """Build one campaign, with a map and a party of four, and copy its rows to make the rest."""
    context = RequestContext(Service(database, ADMIN_KEY), f"Bearer {ADMIN_KEY}")
    with database.writing() as connection:
        first = StoredCampaign.create(connection, new_id()).id
        for command in (StartCampaign(name="The Salt Road"), CreateRandomWorld(seed=1)):
            context.apply(command, StoredCampaign.open(connection, first), GUIDE)
        hero = StoredCampaign.open(connection, first).all(Character)[0]
        roll = RollExchange(character=hero.id, calls=[hero.traits[0].name], threat=3)
        others = [new_id() for _ in range(count - 1)]
        for table in (tables.campaigns, tables.entities, tables.log, tables.changes):
            connection.execute(_copying(table, first, others))
        seats = [Seat(id, secrets.token_urlsafe(32), roll) for id in [first, *others]]
        for seat in seats:
            guide = tokens.Token(id=new_id(), name="Guide", campaign=seat.campaign, role=Role.GUIDE)
            tokens.add(connection, guide, seat.token)
        connection.execute(text("ANALYZE"))
    return seats


def _copying(table, first, others):
    ids = func.unnest(literal(others, ARRAY(Text))).column_valued(joins_implicitly=True)
    columns = [func.replace(c, first, ids) if isinstance(c.type, Text) else c for c in table.c]
    owner = table.c.get("campaign", table.c.get("id"))
    return insert(table).from_select(table.c.keys(), select(*columns).where(owner == first))


def each_once(urls, requests):
    """Send every request once, over 16 connections to each process. Gives the seconds it took."""
    lines = urls * CONNECTIONS

    def send(number):
        with socket.create_connection(("127.0.0.1", urlsplit(lines[number]).port)) as line:
            for each in requests[number :: len(lines)]:
                line.sendall(each)
                reply = HTTPResponse(line)
                reply.begin()
                body = reply.read()
                assert reply.status < 300, body
                assert b'"errors"' not in body, body
                assert b'"Problem"' not in body, body

    start = time.perf_counter()
    with ThreadPoolExecutor(len(lines)) as senders:
        list(senders.map(send, range(len(lines))))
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
        "Unchanged sheet (req/s)": cached,
        "Sheet just changed (req/s)": changed,
        "Wealth changes (req/s)": writes,
        "One-step exchanges, with a key (req/s)": rolls,
        "Idle memory of a process (MB)": idle,
        "Memory of a process after the load (MB)": max(api.megabytes() for api in apis),
    }


def at_size(count, seconds):
    with ExitStack() as stack:
        scratch = stack.enter_context(scratch_space())
        url = PostgreSQL(scratch).url
        redis = stack.enter_context(cluster.running(cluster.redis(scratch.folder)))
        database = stack.enter_context(closing(Database(make_url(url))))
        database.migrate()
        empty = stored_bytes(url)
        seats = stock(database, count)[:: max(1, count // IN_PLAY)]
        stored = {"Bytes for a new campaign": (stored_bytes(url) - empty) / count}
        for processes in (1, 2):
            with ExitStack() as servers:
                apis = [
                    cluster.api(scratch.folder, url, redis.url, rate_limit="1000000/second")
                    for _ in range(processes)
                ]
                for api in apis:
                    servers.enter_context(cluster.running(api))
                figures = measure(apis, seats, seconds)
            yield f"{count:,} campaigns, {processes} API", figures | stored


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=8, help="how long wrk runs each time")
    seconds = parser.parse_args().seconds
    columns = {name: figures for count in SIZES for name, figures in at_size(count, seconds)}
    print(f"| PostgreSQL | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for row in next(iter(columns.values())):
        print(f"| {row} | {' | '.join(f'{column[row]:,.0f}' for column in columns.values())} |")


if __name__ == "__main__":
    main()
