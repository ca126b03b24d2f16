"""The table cannot tell what tactics an opponent has, nor a marked one from one played by hand."""

import re

from harness.sheets import RAIDER, rated
from tests.api.test_twin_campaigns import OPEN_EXCHANGES, WOUND, parting, played  # noqa: F401
from tests.support import fights
from tests.support.events import events, now

HAND = {"calls": ["Jotunn"]}


def fight(twin):
    """The beast's threat decides whether it can call an injury. The lurker is in only one scene."""
    either, threat = twin.either, twin.either(7, 2)
    hero = twin.does("createCharacter", name="Heidrun", player=twin.seat, traits=rated(RAIDER))
    twin.does("setInjuries", character=hero, family={"name": "Wounded"}, ratings=[5])
    tactics = either({"focuses": True, "yields": True}, {})
    beast = twin.does(
        "createOpponent", name="Beast", threat=threat, threatHidden=True, tactics=tactics
    )
    shade = {"name": either("Wraith", "Ghoul"), "threat": threat, "hidden": True, "tactics": {}}
    shade = twin.does("createOpponent", **shade)
    lurker = twin.does("createOpponent", name="Lurker", threat=9, hidden=True)
    ox = twin.does("createOpponent", name="Ox", threat=1, tactics=either({}, None))
    twin.does("updateCharacter", id=ox, tactics=either({"placing": "HIGH"}, {"yields": True}))
    twin.does("updateCharacter", id=ox, tactics=either(None, {}))
    twin.tries("rollExchange", character=hero, target=ox, calls=["Nonsense"])
    twin.tries("updateCharacter", id=ox, tactics=None)
    twin.does("setScene", present=either([lurker, shade, hero, beast], [hero, beast, shade]))

    twin.does("playRound")
    twin.asks(OPEN_EXCHANGES)
    for item in twin.player.read("me")["waiting"][:2]:
        twin.tries("readyHand", exchange=item["exchange"], side="ACTOR", hand={})
        twin.dice.load(either("1" * 7, "1" * 3), 6)
        twin.plays("respondToExchange", exchange=item["exchange"], hand=HAND)
    twin.dice.load(6, either("2" * 7, "3" * 3))
    blow = twin.plays("declareExchange", character=hero, target=beast, stakes=WOUND, hand=HAND)
    twin.plays("allocate", exchange=blow, placing="LOW")
    assert twin.guide.campaign("scene { round }") == {"scene": {"round": 2}}
    twin.does("undo", **twin.guide.campaign("revision"))
    twin.asks("""{ me { waiting { text } } campaign {
        scene { revision playing } characters { revision tactics { yields } }
        history(last: 200) { nodes { revision author command touched { before after } } }
    } }""")


def test_different_tactics_and_hidden_opponents_get_the_same_replies(played):  # noqa: F811
    (first, _), (second, _) = (played("awen", fight, number) for number in (0, 1))
    assert [reply for _, reply in first if "GRAPHQL_" in reply or "INTERNAL" in reply] == []
    assert any("Someone unseen acts against Heidrun" in reply for _, reply in first)
    pairs = zip(first, second, strict=True)
    assert [
        (asked, parting(one, other)) for (asked, one), (_, other) in pairs if one != other
    ] == []


def test_a_marked_opponent_leaves_the_record_that_a_guide_would(admin, dice):
    def record(by_hand):
        duel = fights.Fight(guide := admin.found(), ["Heidrun"], [2])
        ((hero, player),), (wolf,) = duel.players.items(), duel.foes
        guide.command("updateCharacter", id=wolf, tactics=None if by_hand else {"yields": True})
        start, attack = now(guide), {"target": wolf, "stakes": fights.WOUND, "hand": fights.HAND}
        dice.load(321, 65)
        id = player.command("declareExchange", character=hero, **attack)["id"]
        if by_hand:
            guide.command("respondToExchange", exchange=id, stakes=fights.WOUND)
            guide.command("readyHand", exchange=id, side="opposition")
            guide.command("rollDice", exchange=id)
            guide.command("allocate", exchange=id, placing="low")
        history = player.read(f"campaigns/{player.campaign_id}/history", last=6)["nodes"]
        told = [event for event in events(player, after=start) if not event["waiting"]]
        return re.sub(r"[0-9a-f]{12,}|\d{4}-\d\d-\d\dT[\d:.]+", "", str([history, told]))

    assert record(by_hand=True) == record(by_hand=False)
