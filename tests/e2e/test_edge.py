"""A scene of Edge and its downtime on a real server, with someone following along."""

import json

from harness.clients import ADMIN_KEY
from harness.processes import Server
from tests.support.edge import STARTING

ROLL = "EdgeRoll { id consequenceTaken { harm } }"
FOLLOW = "subscription { changes { changes { kind } } }"


def test_a_scene_and_its_downtime(tmp_path):
    with Server(tmp_path) as server:
        guide = server.anyone.using(ADMIN_KEY).found("The Glass Coast", ruleset="EDGE")
        north, south = (guide.invite("PLAYER", name) for name in ("North", "South"))
        isaude, corvin = (
            who.do("edgeCreateCharacter", "EdgeCharacter { id }", name=name, wealth=3, **STARTING)[
                "id"
            ]
            for who, name in ((north, "Isaude"), (south, "Corvin"))
        )
        vault = guide.do("edgeCreateClock", "EdgeClock { id }", name="The vault", size=3)["id"]

        def sheet():
            return north.get(f"/v1/characters/{isaude}/sheet").json()

        headers = {"Authorization": f"Bearer {south.token}", "Accept": "text/event-stream"}
        with south.http.stream("POST", "/graphql", json={"query": FOLLOW}, headers=headers) as live:
            events = (json.loads(x[5:]) for x in live.iter_lines() if x.startswith("data:"))
            next(events)
            roll = north.do("edgeTakeRisk", ROLL, character=isaude, position="DARING", entered=9)
            assert next(events)["data"]["changes"]["changes"] == [{"kind": "edge roll"}]

        north.do("edgeTakeBonus", roll=roll["id"], clock=vault)
        roll = guide.do("edgeTakeConsequence", ROLL, roll=roll["id"], harm="ENDURANCE", amount=11)
        harm = roll["consequenceTaken"]["harm"]
        north.do("edgeRollResistance", harm=harm, entered=4)
        north.do("edgeResistWithEdge", harm=harm, edge=2)
        guide.do("edgeSettleHarm", harm=harm, name="Glass in the arm")
        south.do("edgeRally", character=corvin, ally=isaude, position="DOMINANT", entered=8)
        assert [(pool["current"], pool["maximum"]) for pool in sheet()["pools"]] == [(0, 2)]
        assert south.campaign("edgeClocks { full }")["edgeClocks"] == [{"full": True}]

        north.do("edgeRest", character=isaude)
        assert (sheet()["pools"][0]["current"], sheet()["endurance"]["current"]) == (2, 4)
        north.do("edgeHeal", character=isaude)
        north.do("edgeEarnVinmarh", character=isaude)
        north.do("edgeGatherAsset", character=isaude, name="Sabre", tier=3)
        guide.do("edgeLiquidateAsset", character=isaude, asset="Sabre", price=2, takeTime=True)
        guide.do("edgeConsolidateWealth", character=isaude, price=4)
        after = [sheet()[field] for field in ("pools", "wealth", "vinmarh", "downtime_ticks")]
        assert after == [[], 4, 0, 7]
