"""A fight, a healing, a brewing project and a rune duel, on a real server with the table's dice."""

import json

from harness.processes import AWEN, Server, run

WOUND = {"outcome": "INJURE", "injury": {"name": "Wounded"}}
EXCHANGE = "Exchange { id stage winner successes account }"


def faces(digits, *helpers):
    return {
        "faces": list(map(int, str(digits))),
        "helpers": [list(map(int, str(h))) for h in helpers],
    }


def injuries(client, id):
    sheet = client.get(f"/v1/characters/{id}/sheet").json()
    return {family["name"]: family["ratings"] for family in sheet["injuries"]}


def test_an_evening_of_play(tmp_path):
    sample = json.loads(run(AWEN, "demo", "--data-dir", tmp_path).stdout)
    heidrun, jif, zarrin = sample["characters"]
    with Server(tmp_path) as server:
        guide, player = (
            server.anyone.using(sample["tokens"][role]) for role in ("guide", "player")
        )

        def finish(exchange, ours, theirs, ours_by=guide):
            ours_by.do("readyHand", exchange=exchange, side="ACTOR", entered=ours)
            guide.do("readyHand", exchange=exchange, side="OPPOSITION", entered=theirs)
            return ours_by.do("rollDice", EXCHANGE, exchange=exchange)

        # The fight: Heidrun loses a pass, wins the next, and the wolf's wounds finish it.
        wolf = guide.do("createOpponent", "Character { id }", name="Wolf", threat=3)["id"]
        guide.do("setScene", present=[heidrun, wolf])
        for ours, theirs in ((111, 654), (666, 111)):
            attack = player.do(
                "declareExchange", EXCHANGE, character=heidrun, target=wolf, stakes=WOUND
            )["id"]
            guide.do("respondToExchange", exchange=attack, stakes=WOUND)
            player.do(
                "callTraits", exchange=attack, calls=["Raider", "Duellist", "Jotunn"], anyOrder=True
            )
            if ours == 666:
                player.do("useGear", exchange=attack, place="Storm-tempered axe")
            won = finish(attack, faces(ours), faces(theirs), player)["winner"] == "ACTOR"
            chosen = {"placing": "LOW"} if won else {"injuries": [{"rating": 2}, {"rating": 7}]}
            (player if won else guide).do("allocate", exchange=attack, **chosen)
            guide.do("endTime", span="ROUND")
        assert injuries(player, heidrun) == {"Wounded": [2, 7]}
        (due,) = guide.campaign("dueSeries { character family }")["dueSeries"]
        series = guide.do("triggerSeries", EXCHANGE, **due)["id"]
        assert "Wolf is out of play for ever." in finish(series, faces(6666), faces(111))["account"]

        # The brewing: Alchemist doubles two successes, and wealth buys the three still needed.
        guide.do("endTime", span="SCENE")
        salve = {"name": "Green salve", "effect": "PLACE_DIE", "durability": "ONE_USE", "rating": 5}
        brewing = guide.do(
            "startGearProject",
            "Project { id }",
            character=zarrin,
            threat=1,
            gear=salve | {"preparation": "SALVE"},
        )
        brewed = guide.do(
            "rollExchange",
            EXCHANGE,
            character=zarrin,
            calls=["Chemist", "Apothecary"],
            anyOrder=True,
            buy=10,
            stakes={"outcome": "PROGRESS", "project": brewing["id"]},
            entered=faces(66),
            response={"entered": faces(1)},
        )
        assert brewed["account"][-3:] == [
            "Alchemist makes that 4.",
            "Wealth makes that 7.",
            "Zarrin Calair finishes Green salve.",
        ]

        # The healing: one success, with the new salve and her Empyreal ally, takes the top injury.
        guide.do(
            "rollExchange",
            character=zarrin,
            target=heidrun,
            calls=["Mender"],
            place="Green salve",
            stakes=WOUND | {"outcome": "HEAL"},
            entered=faces(1, 11),
            response={"entered": faces(43)},
        )
        assert injuries(player, heidrun) == {"Wounded": [2]}

        # The rune duel: Jif spends one success on an injury, and still gets to three first.
        duel = guide.do("startRuneDuel", "RuneDuel { id }", challenger=jif, rival=zarrin, target=3)[
            "id"
        ]
        for taunt in ([{"rating": 5, "family": {"name": "Enraged"}}], []):
            move = guide.do(
                "declareExchange", EXCHANGE, character=jif, stakes={"outcome": "DUEL", "duel": duel}
            )["id"]
            guide.do(
                "callTraits", exchange=move, side="ACTOR", calls=["Spy", "Thief"], anyOrder=True
            )
            guide.do("callTraits", exchange=move, side="OPPOSITION", calls=["Preacher"])
            finish(move, faces(65), faces(2))
            guide.do("allocate", exchange=move, injuries=taunt)
        assert injuries(player, zarrin) == {"Enraged": [5]}
        assert player.campaign("runeDuels { winner } openExchanges { id }") == {
            "runeDuels": [{"winner": jif}],
            "openExchanges": [],
        }
