"""The processor time of each picture through the API, at the usual size and at ten times it."""

import time
from statistics import median
from tempfile import TemporaryDirectory

from sqlalchemy import make_url
from starlette.testclient import TestClient

from awen_api.app import create_app
from awen_api.features.pictures.map import layouts
from awen_api.service import Service
from awen_api.storage.database import Database
from harness.clients import ADMIN_KEY, Client
from harness.dice import LoadedDice


def report(name, client, address, before=lambda: None):
    """Changing an unrelated header gets past the response cache."""
    seconds = []
    for attempt in range(5):
        before()
        start = time.process_time()
        response = client.get(f"/v1/{address}", headers={"Accept": f"*/*;n={name}{attempt}"})
        seconds.append(time.process_time() - start)
        response.raise_for_status()
    print(f"{name:<34}{1000 * median(seconds):>7.0f} ms{len(response.content) / 1000:>7.0f} kB")


def campaign_of_size(admin, size):
    guide = admin.found()
    guide.do("drawMap", regions=size, water="The Grey Sea")
    hero, factions = guide.add_character(), []
    for number in range(size):
        fields = {"name": f"Guild {number}", "agenda": "To rule.", "opposedBy": factions[-2:]}
        factions.append(guide.do("createFaction", "Faction { id }", **fields)["id"])
        guide.do("createTie", character=hero, faction=factions[-1])
        guide.do("setInjuries", character=hero, family={"name": f"Hurt {number}"}, ratings=[1, 2])
    campaign = f"campaigns/{guide.campaign_id}"
    report(f"Map of {size}, borders changed", guide, f"{campaign}/map.svg", layouts.CACHE.clear)
    report(f"Map of {size}, borders the same", guide, f"{campaign}/map.svg")
    report(f"Web of {size}", guide, f"{campaign}/factions.svg")
    report(f"Sheet with {size} injuries", guide, f"characters/{hero}/sheet.html")


with TemporaryDirectory() as folder:
    database = Database(make_url(f"sqlite:///{folder}/awen.sqlite"))
    database.migrate()
    with TestClient(create_app(Service(database, ADMIN_KEY, LoadedDice()))) as http:
        for size in (5, 50):
            campaign_of_size(Client(http, ADMIN_KEY), size)
        for query in ("dice=4&against=3", "dice=40&against=30"):
            report(f"Odds, {query}", Client(http), f"odds.svg?{query}")
        for hands in ("1-8", "1-26"):
            report(
                f"Heat map, {hands}", Client(http), f"odds-table.svg?dice={hands}&against={hands}"
            )
    database.close()
