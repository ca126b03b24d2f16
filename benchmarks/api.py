"""Reads, writes and events on SQLite, beside Apollo Server and stock strawberry, in one run.

Needs wrk and Node.js. Run it from the project's root:

    python -m benchmarks.api [--seconds 5] [--small]
"""

import argparse
import json
import os
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from awen_api.cli.opening import operator_context
from awen_api.context import new_id
from awen_api.features.sample import add_sample
from awen_api.storage.campaigns import StoredCampaign
from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.viewers import GUIDE
from awen_core.creation.random_characters import CreateRandomCharacter
from awen_core.exchange.one_step import RollExchange
from benchmarks.load import event_delay, one_at_a_time, throughput
from harness.processes import Process, Server, eventually, free_port
from harness.raw_clients import request

HERE = Path(__file__).parent
SHEET = """query ($id: ID!) { character(id: $id) {
  id name wealth notes
  traits { name rating kind descriptor affinity toward applies }
  boons { name source effect amount applies }
  gear { name effect durability rating }
} }"""
PAY = "mutation ($id: ID!) { adjustWealth(input: {character: $id, by: 1}) { __typename } }"
ROLL = {"calls": ["Raider", "Seafarers", "Jotunn"], "threat": 3}


def stock(folder, log_entries=0, campaigns=0):
    """A data folder with the sample campaign, and then a long log or many other campaigns."""
    with operator_context(folder, create=True) as context:
        sample = add_sample(context.service)
        roll = RollExchange(character=sample.characters[0], **ROLL)
        with context.writing() as connection:

            def run(id, command):
                context.apply(command, StoredCampaign.open(connection, id), GUIDE)

            for _ in range(log_entries):
                run(sample.campaign, roll)
            for number in range(campaigns):
                id = StoredCampaign.create(connection, new_id()).id
                run(id, StartCampaign(name=f"Campaign {number}"))
                for seed in range(4):
                    run(id, CreateRandomCharacter(seed=4 * number + seed))
    return sample


def time_awen(folder, seconds, **size):
    sample = stock(folder, **size)
    hero, player, guide = sample.characters[0], sample.tokens["player"], sample.tokens["guide"]
    read = request(player, "/graphql", {"query": SHEET, "variables": {"id": hero}})
    # The cache goes by a request's bytes, so a variable that the query does not use defeats it.
    uncached = [
        request(player, "/graphql", {"query": SHEET, "variables": {"id": hero, "n": n}})
        for n in range(3000 * seconds)
    ]
    rest = request(player, f"/v1/characters/{hero}/sheet")
    pay = request(guide, "/graphql", {"query": PAY, "variables": {"id": hero}})
    roll = request(player, f"/v1/campaigns/{sample.campaign}/exchanges", ROLL | {"character": hero})
    with Server(folder, "--workers", 0, rate_limit="1000000/second") as server:
        url, host = server.url, server.anyone.using(guide)
        sheet = host.query(SHEET, id=hero)["character"]
        audience = [host.invite("PLAYER").token for _ in range(5)]
        audience += [host.invite("SPECTATOR").token for _ in range(195)]
        return sheet, read, {
            "Sheet from the cache, GraphQL (req/s)": throughput(url, [read], seconds),
            "Sheet from the cache, REST (req/s)": throughput(url, [rest], seconds),
            "Sheet just changed, GraphQL (req/s, one client)": one_at_a_time(url, read, pay),
            "Sheet just changed, REST (req/s, one client)": one_at_a_time(url, rest, pay),
            "One write in twenty, GraphQL (req/s)": throughput(url, [pay] + [read] * 19, seconds),
            "One-step exchanges, durable (req/s)": throughput(url, [roll], seconds),
            "Write to event, 200 subscribers (ms, p99)": event_delay(url, audience, roll),
            "Sheet, cache missed, GraphQL (req/s)": throughput(url, uncached, seconds),
        }  # fmt: skip


@contextmanager
def peer(command, sheet_file):
    port = free_port()
    with Process(command, port, sheet_file):

        def listening():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        eventually(listening, "the peer")
        yield f"http://127.0.0.1:{port}"


def time_peer(command, sheet_file, read, seconds):
    with peer(command, sheet_file) as url:
        throughput(url, [read], 3)  # Lets Node's compiler warm up.
        return throughput(url, [read], seconds), one_at_a_time(url, read)


def disk_commits(folder, count=1000):
    with closing(sqlite3.connect(folder / "disk.sqlite", isolation_level=None)) as database:
        database.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE t(x)"
        )
        start = time.perf_counter()
        for number in range(count):
            database.execute("INSERT INTO t VALUES (?)", [number])
        return count / (time.perf_counter() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=5)
    parser.add_argument("--small", action="store_true", help="leave out the large databases")
    options = parser.parse_args()
    sizes = {"Sample": {}}
    if not options.small:
        sizes |= {
            "100,000 log entries": {"log_entries": 100_000},
            "1,000 campaigns": {"campaigns": 1000},
        }
    subprocess.run(
        ["npm", "install", "--silent", "--no-package-lock"], cwd=HERE / "apollo", check=True
    )
    os.environ["NODE_ENV"] = "production"
    columns = {}
    with TemporaryDirectory(dir=".") as scratch:
        for number, (name, size) in enumerate(sizes.items()):
            sheet, read, columns[name] = time_awen(
                Path(scratch, str(number)), options.seconds, **size
            )
        sheet_file = Path(scratch, "sheet.json")
        sheet_file.write_text(json.dumps(sheet))
        peers = {
            "Apollo Server": ["node", HERE / "apollo/server.js"],
            "Stock strawberry": [sys.executable, HERE / "stock_strawberry.py"],
        }
        peers = {name: time_peer(c, sheet_file, read, options.seconds) for name, c in peers.items()}
        disk = disk_commits(Path(scratch))
    print(f"| Awen | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for row in columns["Sample"]:
        print(f"| {row} | {' | '.join(f'{column[row]:,.0f}' for column in columns.values())} |")
    print("\n| Peer, from memory | req/s | req/s, one client |\n| --- | ---: | ---: |")
    for name, (many, one) in peers.items():
        print(f"| {name} | {many:,.0f} | {one:,.0f} |")
    print(f"\nThe disk commits {disk:,.0f} single rows a second.")


if __name__ == "__main__":
    main()
