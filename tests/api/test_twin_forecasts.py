"""A fight is played twice, with different secrets, which no forecast or warning gives away."""

from contextlib import closing
from random import Random

from sqlalchemy import make_url
from starlette.testclient import TestClient

from awen_api.app import create_app
from awen_api.service import Service
from awen_api.storage.database import Database
from harness.clients import ADMIN_KEY
from harness.databases import database_for
from harness.dice import LoadedDice
from harness.sheets import RAIDER, rated
from tests.support.jobs import work_off
from tests.support.twins import Twin

WOUND = {"outcome": "INJURE", "injury": {"name": "Wounded"}}
WARNINGS = "warnings { character text family series outExact everExact }"
PLAN = """{ plannedOdds(input: {
    roll: {character: "%s", calls: ["Raider"]}
    against: {target: "%s", response: {stakes: {outcome: INJURE, injury: {name: "Wounded"}}}}
}) { win %s } }"""


def fight(twin, database):
    """Gives all that the table is told, and all that the Guide is."""
    either, told = twin.either, {"table": [], "guide": []}

    def look(**asked):
        for who, client in (
            ("table", twin.player),
            ("table", twin.spectator),
            ("guide", twin.guide),
        ):
            spec = {"kind": "forecast", "method": "sampled", "trials": 50, "max_rounds": 2}
            reply = client.post("/v1/jobs", json=spec | asked)
            work_off(database)
            if reply.is_success:
                reply = client.get(f"/v1/jobs/{reply.json()['id']}/result")
            told[who].append(
                (
                    reply.json(),
                    client.campaign(f"openExchanges {{ {WARNINGS} }}"),
                    client.query(PLAN % (hero, wolf, WARNINGS)),
                )
            )

    hero = twin.does("createCharacter", name="Hel", traits=rated(RAIDER), player=twin.seat)
    twin.does("setInjuries", character=hero, family={"name": "Wounded"}, ratings=[1, 2])
    wolf = twin.does("createOpponent", name="Wolf", threat=3)
    troll = twin.does("createOpponent", name="Troll", threat=either(1, 8), threatHidden=True)
    name = either("Eyvind", "Ragna")
    witch = twin.does("createCharacter", name=name, traits=rated(RAIDER), hidden=True)
    twin.does("setCondition", name="Smoke", rating=3, hostile=True)
    twin.does("setScene", present=either([witch], []))
    look()

    twin.does("setScene", present=[hero, wolf, troll, *either([witch], [])])
    sigil = {"character": witch, "praxis": "Thunder-Handed", "threat": 1, "rating": either(4, 5)}
    twin.does("updateProject", id=twin.does("startSigil", **sigil), progress=999)
    twin.dice.load(1, 666)
    secret = either(WOUND, {"outcome": "INJURE", "injury": {"name": "Burned"}})
    blow = {"character": hero, "target": wolf, "calls": [either("Raider", "Jotunn")]}
    twin.does("rollExchange", **blow, stakes=secret, hidden=True)
    for attacker, stakes in ((wolf, WOUND), (troll, WOUND), (witch, either(WOUND, {}))):
        exchange = twin.does("declareExchange", character=attacker, target=hero, stakes=stakes)
        twin.plays("respondToExchange", exchange=exchange, calls=["Raider"], stakes=WOUND)
    look()
    look(foes=[{"character": troll}], unknown_threat=4)
    return told


def test_forecasts_and_warnings_differ_only_for_the_guide(tmp_path, monkeypatch):
    told, ids = [], Random()
    monkeypatch.setattr("secrets.token_hex", lambda length: ids.randbytes(length).hex())
    for number in range(2):
        (folder := tmp_path / str(number)).mkdir()
        dice = LoadedDice()
        with closing(Database(make_url(database_for(folder)))) as database:
            database.migrate()
            with TestClient(create_app(Service(database, ADMIN_KEY, dice))) as http:
                told.append(fight(Twin(http, dice, ids, "awen", number), database))
    first, second = told
    assert first["table"] == second["table"]
    assert all("party_wins" in forecast for forecast, _, _ in first["table"])
    for ours, theirs in zip(first["guide"], second["guide"], strict=True):
        assert ours[0] != theirs[0]
    assert first["guide"][-1][1] != second["guide"][-1][1]
    assert all(exchange["warnings"] for exchange in first["table"][-1][1]["openExchanges"][:2])
