"""Every query, mutation and route, in a campaign of the usual size and in one ten times as large.

    python -m benchmarks.operations [--rows 12]

The usual size is a hundredth of each limit: 20 characters, 20 factions, 50 notes and 200 ties.
Requests go through the whole API, in this process, on SQLite, and miss the reply cache. Figures
are processor time, with the client's, and are the least of three runs. A command is sent as the
tests first send it, in their campaign with the large one's things added.
"""

import argparse
import secrets
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import delete, insert, select, update
from starlette.testclient import TestClient

from awen_api.app import create_app
from awen_api.base.garbage import start_collecting
from awen_api.base.rate_limit import RateLimit
from awen_api.context import new_id
from awen_api.features.mutations import MUTATIONS
from awen_api.rest.api import OPERATIONS
from awen_api.rest.openapi import openapi_document
from awen_api.service import Service
from awen_api.storage import tokens
from awen_api.storage.campaigns import entity_row
from awen_api.storage.database import Database
from awen_api.storage.tables import campaigns, entities
from awen_core.campaign.campaigns import Campaign
from awen_core.campaign.entities import Singleton
from benchmarks.operations.every_read import queries, routes
from benchmarks.operations.scenarios import record_scenarios
from harness.clients import ADMIN_KEY, Client
from harness.large_campaigns import CAMPAIGNS

SHARES = (0.01, 0.1)
_RUNS = 3
_FEWEST_MS = 5  # Below this, growth is lost in the noise and does not matter.
# Added to a test's campaign, these would change what its command means.
_NOT_ADDED = ("campaign", "region", "condition", "exchange")


def timed(ask, prepare):
    """Milliseconds, or None if the request is refused."""
    timings = []
    for _ in range(_RUNS):
        arguments = prepare() or {}
        start = time.process_time()
        reply = ask(**arguments)
        timings.append(1000 * (time.process_time() - start))
        if not reply.is_success or b'"errors":[' in reply.content:
            return None
    return min(timings)


def read_timings(guide, player, ids):
    def miss_the_cache():
        guide.command("updateCampaign", premise=new_id())

    for role, client in (("Guide", guide), ("player", player)):
        for name, query in queries(ids):
            ask = partial(client.post, "/graphql", json={"query": query})
            yield f"{name}, {role}", timed(ask, miss_the_cache)
        for name, ask in routes(client, ids):
            yield f"{name}, {role}", timed(ask, miss_the_cache)


def service_timings(admin, guide, ids):
    """The mutations that are not commands of a game, and the imports."""
    hero = {"character": ids["character"]}
    contender, patient = hero | {"calls": []}, {"character": ids["patient"], "calls": []}

    def token():
        guide.invite("SPECTATOR")
        return {"id": guide.query("{ tokens { id } }")["tokens"][-1]["id"]}

    def job():
        return {"id": guide.command("submitOddsTable", dice=[1], against=[1])["id"]}

    def undoable():
        guide.command("adjustWealth", by=1, **hero)
        return {"revision": guide.campaign("revision")["revision"]}

    inputs = {
        "issueToken": lambda: {"name": "Guest", "role": "spectator"},
        "expireToken": token,
        "revokeToken": token,
        "undo": undoable,
        "submitOddsTable": lambda: {"dice": [2], "against": [2]},
        "cancelJob": job,
        "deleteJob": job,
        "submitPowerPlay": dict,
        "simulateFight": lambda: {"party": [contender], "foes": [{"dice": 1}], "trials": 10},
        "simulateProject": lambda: {"worker": contender, "target": 3, "threat": 1},
        "simulateHealing": lambda: {"patient": patient, "healer": contender},
        "simulateRuneDuel": lambda: {"challenger": contender, "rival": {"dice": 1}, "target": 2},
        "edgeSubmitOddsTable": dict,
        "edgeSubmitHarmTable": dict,
    }
    for name, body in inputs.items():
        yield name, timed(partial(guide.post, f"/v1/commands/{name}"), lambda b=body: {"json": b()})
        for unfinished in guide.read("jobs")["nodes"]:
            guide.command("deleteJob", id=unfinished["id"])
    spec = {"kind": "odds_table", "dice": [3], "against": [3]}
    yield "POST /jobs", timed(partial(guide.post, "/v1/jobs", json=spec), dict)
    campaign, path = ids["campaign"], f"/v1/campaigns/{ids['campaign']}"
    sheet, whole = (
        guide.get(f"/v1/characters/{ids['character']}/export"),
        guide.get(f"{path}/export"),
    )
    roll = partial(guide.post, f"{path}/exchanges", json=hero | {"threat": 2})
    add_sheet = partial(guide.post, f"{path}/characters/import", content=sheet.content)
    add_whole = partial(admin.post, "/v1/campaigns/import", content=whole.content)
    yield "POST /campaigns/{id}/exchanges", timed(roll, dict)
    yield "POST /campaigns/{id}/characters/import", timed(add_sheet, dict)
    yield "POST /campaigns/import", timed(add_whole, dict)
    admins = {
        "createCampaign": lambda: {"name": "Another"},
        "deleteCampaign": lambda: {"id": add_whole().json()["campaign"]},
        "issueBatchToken": lambda: {"name": "Nightly"},
        "replaceGuideToken": lambda: {"campaign": campaign},
    }
    yield "GET /campaigns", timed(partial(admin.get, "/v1/campaigns"), dict)
    for name, body in admins.items():
        yield name, timed(partial(admin.post, f"/v1/commands/{name}"), lambda b=body: {"json": b()})


def command_timings(database, anyone, campaign, large, scenarios):
    """Each command's campaign is written straight into storage, in place of the one before."""
    added = [e for e in large if e.kind not in _NOT_ADDED and not isinstance(e, Singleton)]
    filler = [entity_row(campaign, each, each.model_dump_json()) for each in added]

    def stage(scenario, token):
        own = [e.but(id=campaign) if isinstance(e, Campaign) else e for e in scenario.entities]
        rows = [entity_row(campaign, each, each.model_dump_json()) for each in own]
        with database.writing() as connection:
            connection.execute(delete(entities).where(entities.c.campaign == campaign))
            connection.execute(insert(entities), rows + filler)
        return {"headers": {"Authorization": f"Bearer {token}"}}

    with database.writing() as connection:  # Past any revision that a scenario mentions.
        connection.execute(
            update(campaigns).where(campaigns.c.id == campaign).values(revision=10**6)
        )
    for name, scenario in scenarios.items():
        viewer, secret = scenario.viewer, secrets.token_hex()
        token = tokens.Token(id=new_id(), name="Seat", campaign=campaign, **vars(viewer))
        with database.writing() as connection:
            tokens.add(connection, token, secret)
        body = scenario.command.model_dump(mode="json", exclude_unset=True)
        ask = partial(anyone.post, f"/v1/commands/{name}", json=body)
        yield name, timed(ask, partial(stage, scenario, secret))


def game_timings(database, admin, game, share, scenarios):
    large = CAMPAIGNS[game](share)
    imported = admin.post("/v1/campaigns/import", content=large.export()).json()
    campaign, guide = imported["campaign"], admin.using(imported["tokens"]["guide"])
    with database.reading() as connection:
        newest_first = select(entities.c.kind, entities.c.id).order_by(entities.c.ordinal.desc())
        ids = dict(connection.execute(newest_first.where(entities.c.campaign == campaign)).all())
    yield from read_timings(guide, guide.invite("PLAYER", player=ids["player"]), ids)
    if game == "awen":
        patient = next(
            c for c in guide.read(f"campaigns/{campaign}/characters")["nodes"] if c["injuries"]
        )
        yield from service_timings(admin, guide, ids | {"patient": patient["id"]})
    everything = [each for of_kind in large.entities.values() for each in of_kind.values()]
    yield from command_timings(database, admin.using(None), campaign, everything, scenarios[game])


def measure(share, scenarios):
    """Of two games, the slower counts."""
    timings = {}
    with (
        TemporaryDirectory() as folder,
        closing(Database.open(Path(folder, "awen.sqlite"))) as database,
    ):
        service = Service(database, ADMIN_KEY, rate_limit=RateLimit("1000000/second"))
        with TestClient(create_app(service)) as http:
            for game in CAMPAIGNS:
                for name, ms in game_timings(
                    database, Client(http, ADMIN_KEY), game, share, scenarios
                ):
                    timings[name] = max(ms or 0, timings.get(name, 0))
    return timings


def by_game(scenarios):
    games = {game: {} for game in CAMPAIGNS}
    for name, scenario in scenarios.items():
        campaign = next((e for e in scenario.entities if isinstance(e, Campaign)), None)
        if campaign and name in MUTATIONS and name != "undo":
            games[campaign.ruleset][name] = scenario
    return games


def report(usual, large, rows):
    both = [name for name in large if large[name] and usual.get(name)]
    noticeable = [name for name in both if large[name] > _FEWEST_MS]
    orders = {
        "The slowest": sorted(both, key=large.get),
        "Those that grow most": sorted(noticeable, key=lambda name: large[name] / usual[name]),
        "The slowest mutations": sorted(filter(MUTATIONS.get, both), key=large.get),
    }
    for title, names in orders.items():
        print(f"| {title} | Usual (ms) | Ten times (ms) | Growth |\n| --- | ---: | ---: | ---: |")
        for name in names[: -rows - 1 : -1]:
            small, big = usual[name], large[name]
            print(f"| `{name}` | {small:,.1f} | {big:,.1f} | {big / small:.1f}x |")
        print()
    paths = openapi_document(OPERATIONS)["paths"].items()
    every_route = {
        f"{m.upper()} {path}" for path, of in paths for m in of if "/commands/" not in path
    }
    wanted = {name.partition(",")[0] for name in large} | MUTATIONS.keys() | every_route
    missing = sorted(wanted - {name.partition(",")[0] for name in both})
    print(f"{len(both)} requests were timed. Refused or not tried: {', '.join(missing) or 'none'}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=12, help="in each table")
    rows = parser.parse_args().rows
    scenarios = by_game(record_scenarios())
    start_collecting()  # As `awen serve` does.
    report(*(measure(share, scenarios) for share in SHARES), rows)
