"""The time that each picture takes from a real server, at the usual size and at ten times it."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from harness.processes import Server


def report(name, client, address, before=lambda attempt: None):
    """Changing an unrelated header gets past the reply cache."""
    seconds = []
    for attempt in range(5):
        before(attempt)
        start = time.perf_counter()
        response = client.get(f"/v1/{address}", headers={"Accept": f"*/*;n={name}{attempt}"})
        seconds.append(time.perf_counter() - start)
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
    regions = guide.campaign("regions { id coastal }")["regions"]

    def move_the_coast(attempt):
        guide.do("updateRegion", id=regions[attempt]["id"], coastal=not regions[attempt]["coastal"])

    campaign = f"campaigns/{guide.campaign_id}"
    report(f"Map of {size}, borders changed", guide, f"{campaign}/map.svg", move_the_coast)
    report(f"Map of {size}, borders the same", guide, f"{campaign}/map.svg")
    report(f"Web of {size}", guide, f"{campaign}/factions.svg")
    report(f"Sheet with {size} injuries", guide, f"characters/{hero}/sheet.html")


with TemporaryDirectory() as folder, Server(Path(folder), "--workers", 0) as server:
    for size in (5, 50):
        campaign_of_size(server.admin, size)
    for query in ("dice=4&against=3", "dice=40&against=30"):
        report(f"Odds, {query}", server.anyone, f"odds.svg?{query}")
    for hands in ("1-8", "1-26"):
        report(f"Heat map, {hands}", server.anyone, f"odds-table.svg?dice={hands}&against={hands}")
