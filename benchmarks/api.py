"""Reads, writes and events on SQLite, beside Apollo Server and Mercurius, in one run.

Needs wrk and Node.js. Run it from the project's root:

    python -m benchmarks.api [--seconds 4] [--beside OTHER/.venv/bin/awen] [--large]

Awen has its tokens, its rate limiter and its access log on. The peers serve the same schema and
the same replies from memory, with none of those. No reply is compressed.

"Just changed": the sheet of one character in each of 100 campaigns is changed, off the clock.
Then each is read once, and every reply must differ from the one before it. The peers get the same
bursts of reads from the same client. The figure is that of the median burst.
"Unchanged": wrk repeats one request, which Awen answers from its reply cache and does not log.
Requests that arrive together with one token share its check, so 100 tokens are measured too.
"""

import argparse
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from awen_api.cli.opening import operator_context
from awen_api.context import new_id
from awen_api.storage.campaigns import StoredCampaign
from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.viewers import GUIDE
from awen_core.creation.random_characters import CreateRandomCharacter
from awen_core.exchange.one_step import RollExchange
from benchmarks.load import CONNECTIONS, Connections, subscribers_delay, throughput
from harness.processes import AWEN, Process, Server, eventually, free_port, run
from harness.raw_clients import graphql, request

PEERS = Path(__file__).parent.resolve() / "peers"
CAMPAIGNS = 100

_SHEET_FIELDS = """id name wealth notes
  traits { name rating kind descriptor affinity toward applies }
  boons { name source effect amount applies }
  gear { name effect durability rating }"""
SHEET = f"query ($id: ID!) {{ character(id: $id) {{ {_SHEET_FIELDS} }} }}"
TABLE = f"""{{ campaign {{
  id name revision
  players {{ id name }}
  characters {{ player {_SHEET_FIELDS} injuries {{ name ratings }} }}
  regions {{ id name terrain neighbours sites {{ marker name }} }}
  factions {{ id name agenda opposedBy }}
  conditions {{ id name rating }}
  scene {{ name present acted round }}
}} }}"""
TINY = "{ campaign { id revision } }"
READS = {"One sheet": SHEET, "The whole table": TABLE, "Two fields": TINY}
CHANGES = "subscription { changes { revision changes { kind id removed data } } }"
PAY = "mutation ($id: ID!) { adjustWealth(input: {character: $id, by: 1}) { __typename } }"
ROLL = {"calls": ["Raider", "Seafarers", "Jotunn"], "threat": 3}


class Table(NamedTuple):
    """A copy of the sample campaign: two of its tokens, and the player's character."""

    campaign: str
    guide: str
    player: str
    hero: str

    def read(self, query):
        return graphql(self.player, query, **{"id": self.hero} if "$id" in query else {})

    def pay(self):
        return graphql(self.guide, PAY, id=self.hero)


def mutation(token, name, **fields):
    query = f"""mutation ($input: {name[0].upper()}{name[1:]}Input!) {{
      result: {name}(input: $input) {{
        __typename ... on Exchange {{ id stage winner successes account }}
      }} }}"""
    return graphql(token, query, input=fields)


def enlarge(folder, sample, log_entries=0, campaigns=0):
    """Give the sample campaign a long log, or many other campaigns for neighbours."""
    roll = RollExchange(character=sample["characters"][0], **ROLL)
    with operator_context(folder) as context, context.writing() as connection:

        def apply(id, command):
            context.apply(command, StoredCampaign.open(connection, id), GUIDE)

        for _ in range(log_entries):
            apply(sample["campaign"], roll)
        for number in range(campaigns):
            id = StoredCampaign.create(connection, new_id()).id
            apply(id, StartCampaign(name=f"Campaign {number}"))
            for seed in range(4):
                apply(id, CreateRandomCharacter(seed=4 * number + seed))


def seat(guide):
    campaign = guide.campaign("id characters { id player }")
    hero = campaign["characters"][0]
    player = guide.invite("PLAYER", player=hero["player"])
    return Table(campaign["id"], guide.token, player.token, hero["id"])


@contextmanager
def awen(command, folder, size):
    """A server, and its tables. The first is the sample itself, which has the given `size`."""
    sample = json.loads(run(command, "demo", "--data-dir", folder).stdout)
    export = run(command, "export", sample["campaign"], "--data-dir", folder).stdout
    if size:
        enlarge(folder, sample, **size)
    logged = ["sh", "-c", 'exec "$@" 2>"$0"', folder / "log", *command]
    with Server(folder, "--workers", 0, command=logged, rate_limit="1000000/second") as server:
        copies = [
            server.admin.post("/v1/campaigns/import", content=export).json()
            for _ in range(CAMPAIGNS - 1)
        ]
        guides = [server.anyone.using(each["tokens"]["guide"]) for each in (sample, *copies)]
        yield server, [seat(guide) for guide in guides]


@contextmanager
def peer(name, folder):
    port = free_port()
    command = ["sh", "-c", 'cd "$0" && exec "$@"', folder, "node", PEERS / "peer.mjs"]
    with Process(command, name, port):

        def listening():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        eventually(listening, name)
        yield f"http://127.0.0.1:{port}"


def repeated(seconds, measure):
    """The median of as many measurements as fit in the time, and of at least three."""
    end, rates = time.monotonic() + seconds, []
    while len(rates) < 3 or time.monotonic() < end:
        rates.append(measure())
    return median(rates)


def bursts(url, reads, writes, seconds, connections=CONNECTIONS):
    """Reads a second. If there are `writes`, they come before each burst and must show in it."""
    with closing(Connections(url, connections)) as lines:
        _, before = lines.send(reads)

        def measure():
            lines.send(writes)
            took, after = lines.send(reads)
            assert not writes or not any(map(bytes.__eq__, before, after))
            before[:] = after
            return len(reads) / took

        return repeated(seconds, measure)


def time_reads(url, tables, writes, seconds):
    figures = {}
    for name, query in READS.items():
        reads = [table.read(query) for table in tables]
        throughput(url, reads, 2)  # Lets Node's compiler warm up.
        figures |= {
            f"{name}, just changed": bursts(url, reads, writes, seconds),
            f"{name}, just changed, one client": bursts(url, reads, writes, seconds / 2, 1),
            f"{name}, unchanged (Awen's reply cache)": throughput(url, reads[:1], seconds),
            f"{name}, unchanged, 100 tokens (Awen's reply cache)": throughput(url, reads, 2),
        }
    return figures


def staged_steps(url, tables, seconds):
    """Each table declares an exchange, responds to it, and rolls."""
    with closing(Connections(url)) as lines:

        def measure():
            opening = [mutation(t.player, "declareExchange", character=t.hero) for t in tables]
            took, replies = lines.send(opening)
            ids = [json.loads(reply)["data"]["result"]["id"] for reply in replies]
            for name, fields in (("respondToExchange", {"threat": 3}), ("rollDice", {})):
                opened = zip(tables, ids, strict=True)
                steps = [mutation(t.guide, name, exchange=id, **fields) for t, id in opened]
                took += lines.send(steps)[0]
            return 3 * len(tables) / took

        return repeated(seconds, measure)


def time_awen(server, tables, seconds):
    url, first, writes = server.url, tables[0], [table.pay() for table in tables]
    sheets = [request(table.player, f"/v1/characters/{table.hero}/sheet") for table in tables]
    roll = ROLL | {"character": first.hero}
    by_rest = request(first.player, f"/v1/campaigns/{first.campaign}/exchanges", roll)
    by_graphql = mutation(first.player, "rollExchange", **roll)
    figures = time_reads(url, tables, writes, seconds) | {
        "One sheet by REST, just changed": bursts(url, sheets, writes, seconds / 2),
        "One sheet by REST, unchanged (Awen's reply cache)": throughput(url, sheets[:1], 2),
        "Durable one-step exchanges, GraphQL": throughput(url, [by_graphql], seconds),
        "Durable one-step exchanges, REST": throughput(url, [by_rest], seconds),
        "Durable steps of staged exchanges, GraphQL": staged_steps(url, tables, seconds),
    }
    guide = server.anyone.using(first.guide)
    audience = [guide.invite(role).token for role in ["PLAYER"] * 5 + ["SPECTATOR"] * 195]
    delay = subscribers_delay(url, [(token, CHANGES) for token in audience], by_rest)
    return figures | {"Write to change, 200 subscribers (ms, p99)": delay}


def time_peers(folder, replies, tables, seconds):
    """`replies` has Awen's data for each of `READS`, which the peers must give too."""
    subprocess.run(["npm", "install", "--silent", "--no-package-lock"], cwd=PEERS, check=True)
    os.environ["NODE_ENV"] = "production"
    shutil.copy("schema.graphql", folder)
    (folder / "data.json").write_text(json.dumps(replies[0]["data"] | replies[1]["data"]))
    for name in ("Apollo", "Mercurius"):
        with peer(name.lower(), folder) as url:
            assert answers(url, tables[0]) == replies
            yield name, time_reads(url, tables, [], seconds)


def answers(url, table):
    with closing(Connections(url, 1)) as line:
        return [json.loads(body) for body in line.send([*map(table.read, READS.values())])[1]]


def disk_commits(folder, count=1000):
    with closing(sqlite3.connect(folder / "disk.sqlite", isolation_level=None)) as database:
        database.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE t(x)"
        )
        start = time.perf_counter()
        for number in range(count):
            database.execute("INSERT INTO t VALUES (?)", [number])
        return count / (time.perf_counter() - start)


def report(columns):
    """Each other column gives its own figure, and then Awen's as a multiple of it."""
    ours = columns["Awen"]
    print(f"| Requests a second | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for row, own in ours.items():
        others = [column.get(row) for column in columns.values() if column is not ours]
        cells = [f"{other:,.0f} ({own / other:.2f}x)" if other else "" for other in others]
        print(f"| {row} | {own:,.0f} | {' | '.join(cells)} |")
    print("\nIn brackets: Awen's figure as a multiple of that one.")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--seconds", type=int, default=4, help="for each figure")
    parser.add_argument("--beside", type=Path, help="the `awen` command of another checkout")
    parser.add_argument("--large", action="store_true", help="add two large databases")
    options = parser.parse_args()
    others = {"Other checkout": ([options.beside], {})} if options.beside else {}
    if options.large:
        others["100,000 log entries"] = AWEN, {"log_entries": 100_000}
        others["1,000 more campaigns"] = AWEN, {"campaigns": 1000}
    with TemporaryDirectory(dir=".") as name:
        scratch = Path(name).resolve()
        with awen(AWEN, scratch / "Awen", {}) as (server, tables):
            replies = answers(server.url, tables[0])
            columns = {"Awen": time_awen(server, tables, options.seconds)}
        columns.update(time_peers(scratch, replies, tables, options.seconds))
        for column, (command, size) in others.items():
            with awen(command, scratch / column, size) as (server, tables):
                columns[column] = time_awen(server, tables, options.seconds)
        disk = disk_commits(scratch)
    report(columns)
    sheet, table, _ = (len(json.dumps(reply, separators=(",", ":"))) for reply in replies)
    print(f"A sheet is {sheet:,} bytes, and the whole table {table:,}.")
    print(f"The disk commits {disk:,.0f} single rows a second.")


if __name__ == "__main__":
    main()
