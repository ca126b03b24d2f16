"""The odds of a roll before it is declared, and whose turn it is once it has been."""

ODDS = "{ winExact meanExact oppositionWins { successes chanceExact } }"
PLANNED = f"query ($input: RollQuestionInput!) {{ plannedOdds(input: $input) {ODDS} }}"
WOUND = {"outcome": "INJURE", "injury": {"name": "Wounded"}}


def test_planned_odds_are_those_of_the_exchange_once_it_is_declared(guide, player):
    hero = guide.add_character()
    wolf = guide.do("createOpponent", "Character { id }", name="Wolf", threat=3)["id"]
    guide.do(
        "grantGear", character=hero, name="Axe", effect="BOOST", durability="ONE_USE", rating=2
    )
    calls, revision = ["Jotunn", "Raider"], guide.campaign("revision")
    roll = {"character": hero, "calls": calls, "boost": "Axe", "stakes": WOUND}
    planned = player.query(PLANNED, input={"roll": roll, "against": {"target": wolf}})
    assert guide.campaign("revision") == revision

    attack = guide.do(
        "declareExchange", "Exchange { id }", character=hero, target=wolf, stakes=WOUND
    )
    hand = {"exchange": attack["id"], "side": "ACTOR"}
    guide.do("respondToExchange", exchange=attack["id"])
    guide.do("callTraits", calls=calls, anyOrder=True, **hand)
    live = guide.do("useGear", f"Exchange {{ odds {ODDS} }}", boost="Axe", **hand)
    assert planned["plannedOdds"] == live["odds"]


def test_planned_odds_give_no_secret_away(guide, player):
    hero = guide.add_character()

    def ask(client, **fields):
        foe = guide.do("createOpponent", "Character { id }", name="Wolf", threat=3, **fields)["id"]
        question = {"roll": {"character": hero, "calls": ["Jotunn"]}, "against": {"target": foe}}
        errors = client.graphql(PLANNED, input=question).get("errors", [])
        return [error["extensions"]["code"] for error in errors]

    assert (ask(player, threatHidden=True), ask(player, hidden=True)) == (
        ["FORBIDDEN"],
        ["NOT_FOUND"],
    )
    assert ask(guide, threatHidden=True) == []


def test_a_turn_stops_being_yours_once_you_are_ready_until_you_can_roll(guide, player):
    hero = guide.add_character(player=player.query("{ me { player } }")["me"]["player"])
    exchange = player.do("declareExchange", "Exchange { id }", character=hero)["id"]
    guide.do("respondToExchange", exchange=exchange, character=guide.add_character("Wolf"))
    guide.do("callTraits", exchange=exchange, side="OPPOSITION", calls=["Jotunn"])

    def turn():
        [open] = player.campaign("openExchanges { turns { controlled yours } }")["openExchanges"]
        return open["turns"][0]["controlled"], open["turns"][0]["yours"]

    player.do("callTraits", exchange=exchange, calls=["Jotunn"])
    assert turn() == (True, True)
    player.do("readyHand", exchange=exchange)
    assert turn() == (True, False)
    guide.do("readyHand", exchange=exchange, side="OPPOSITION")
    assert turn() == (True, True)
