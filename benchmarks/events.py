"""Events on SQLite: how soon subscribers get one, and how long pages, recaps and webhooks take.

    python -m benchmarks.events

Every subscriber has a token and a WebSocket of its own, and sends one of five queries. The server
has its access log on. Pages and recaps are timed in a campaign of 1,000 rolls and one of 10,000,
and each request follows a write, so that it misses the reply cache.
"""

import json
import time
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.api import ROLL, enlarge, seat
from benchmarks.load import subscribers_delay
from harness.processes import AWEN, Server, run
from harness.raw_clients import request
from harness.receiver import LOOPBACK, Receiver

SIZES = (1000, 10_000)
AUDIENCES = {
    "The Guide, 5 players and 194 spectators": ["GUIDE"] + ["PLAYER"] * 5 + ["SPECTATOR"] * 194,
    "10 Guides and 190 players, each in a seat": ["GUIDE"] * 10 + ["PLAYER"] * 190,
}
QUERIES = (
    ('types: ["exchange.rolled"]', "id type text details"),
    ("", "id type at author text"),
    ('types: ["exchange", "waiting"]', "id type text waiting { text command }"),
    ("view: SPECTATOR", "id type at revision author role text details concerns { kind id }"),
    ("", "id type concerns { entity { ... on Exchange { winner successes account } } }"),
)
READS = {
    "The first 100 events": "events",
    "The latest 50 events": "events?last=50",
    "The latest 50 rolls": "events?last=50&type=exchange.rolled",
    "Nothing new": "events?after=now",
    "A recap of 200 rolls": "recap?after={before_200}",
}
_BACKLOG = 500


@contextmanager
def campaign_of(rolls):
    with TemporaryDirectory() as name:
        folder = Path(name)
        sample = json.loads(run(AWEN, "demo", "--data-dir", folder).stdout)
        enlarge(folder, sample, log_entries=rolls)
        logged = ["sh", "-c", 'exec "$@" 2>"$0"', folder / "log", *AWEN]
        with Server(folder, "--workers", 0, command=logged, webhook_allow=LOOPBACK) as server:
            guide = server.anyone.using(sample["tokens"]["guide"])
            yield server, guide, seat(guide)


def time_audience(roles):
    with campaign_of(0) as (server, guide, table):
        tokens = [guide.invite(role, f"Viewer {n}").token for n, role in enumerate(roles)]
        roll = ROLL | {"character": table.hero}
        start = guide.command("rollExchange", **roll)["revision"] - 1
        queries = [
            f'subscription {{ events(after: "{start}" {wanted}) {{ {fields} }} }}'
            for wanted, fields in QUERIES
        ]
        write = request(table.player, "/v1/commands/rollExchange", roll)
        return subscribers_delay(server.url, list(zip(tokens, cycle(queries))), write, count=200)


def time_reads(rolls):
    with campaign_of(rolls) as (server, guide, table):
        player, revision = server.anyone.using(table.player), guide.campaign("revision")["revision"]

        def once(path):
            guide.command("adjustWealth", character=table.hero, by=1)
            start = time.perf_counter()
            player.get(f"/v1/campaigns/{table.campaign}/{path}").raise_for_status()
            return 1000 * (time.perf_counter() - start)

        for name, path in READS.items():
            yield name, median(once(path.format(before_200=revision - 200)) for _ in range(7))
        yield "Each event of a webhook's backlog", time_backlog(guide, table)


def time_backlog(guide, table):
    with Receiver() as receiver:
        webhook = guide.command("createWebhook", url=receiver.url)["id"]
        guide.command("pauseWebhook", id=webhook)
        for _ in range(_BACKLOG):
            guide.command("rollExchange", character=table.hero, **ROLL)
        guide.command("resumeWebhook", id=webhook)
        first, *_, last = receiver.wait_for(_BACKLOG)
        return 1000 * (last.at - first.at) / (_BACKLOG - 1)


def main():
    print("| 200 subscribers | From a roll to its event, p99 (ms) |\n| --- | ---: |")
    for name, roles in AUDIENCES.items():
        print(f"| {name} | {time_audience(roles):.0f} |", flush=True)
    columns = [dict(time_reads(rolls)) for rolls in SIZES]
    print("\n| Through REST |", *(f"{rolls:,} rolls (ms) |" for rolls in SIZES))
    print("| --- | ---: | ---: |")
    for name in columns[0]:
        print(f"| {name} |", *(f"{column[name]:.1f} |" for column in columns))


if __name__ == "__main__":
    main()
