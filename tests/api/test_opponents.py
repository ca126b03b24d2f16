"""Opponents that play themselves, through the API."""

from collections import Counter, defaultdict

import pytest

from tests.support.events import events, now, recap, told
from tests.support.fights import HAND, WOUND, Fight


@pytest.fixture
def duel(guide):
    """Heidrun, who holds three dice, against a wolf with two."""
    fight = Fight(guide, ["Heidrun"], [2])
    ((fight.hero, fight.player),) = fight.players.items()
    fight.attack = {"character": fight.hero, "target": fight.foes[0], "stakes": WOUND, "hand": HAND}
    return fight


def history(client, last):
    nodes = client.read(f"campaigns/{client.campaign_id}/history", last=last)["nodes"]
    return [
        (n["command"], n["role"], n["author"]) for n in sorted(nodes, key=lambda n: n["revision"])
    ]


def test_three_against_two_costs_the_guide_a_request_a_round(guide):
    fight, by_exchange = Fight(guide, ["Heidrun", "Jif", "Askr"], [3, 3]), defaultdict(list)
    for hero, command, reply in fight.steps():
        by_exchange[hero and reply["id"]].append(command)
    guides = Counter(round for (round, hero, _) in fight.sent.elements() if hero is None)
    assert set(guides.values()) == {1}
    assert set(by_exchange.pop(None)) == {"playRound"}
    assert max(map(len, by_exchange.values())) == 2
    assert fight.sent.total() < 100

    exchanges = guide.read(f"campaigns/{guide.campaign_id}/exchanges", last=200)["nodes"]
    for client in (guide, *fight.players.values()):
        rolled = [event["concerns"][0]["id"] for event in events(client, type="exchange.rolled")]
        assert sorted(rolled) == sorted(each["id"] for each in exchanges)
    asked = Counter(e["waiting"]["command"] for e in events(guide) if e["waiting"])
    assert (asked["playRound"], asked["triggerSeries"]) == (len(guides), 0)
    assert not asked.keys() & {
        "respondToExchange",
        "callTraits",
        "readyHand",
        "rollDice",
        "allocate",
    }


def test_the_rolls_of_one_request_are_told_in_order_each_with_its_outcome(duel, guide, dice):
    guide.command(
        "setInjuries", character=duel.foes[0], family=WOUND["injury"], ratings=[1, 2, 3, 4]
    )
    guide.command("playRound")
    dice.load(11, 666)
    duel.player.command(
        "respondToExchange", exchange=duel.needs(duel.hero)[0]["exchange"], hand=HAND
    )
    start = now(guide)
    dice.load(321, 65, 6661, 54)
    assert duel.player.command("declareExchange", **duel.attack)["stage"] == "done"
    types = "exchange.rolled character.injured character.taken_out scene.changed scene.round_began"
    assert [text for type, text in told(duel.player, after=start) if type in types.split()] == [
        "Heidrun loses to Wolf by 2 successes (3, 2, 1 against 6, 5).",
        "Heidrun takes Wounded 1 and 2.",
        "Wolf struggles with Wounded, and loses by 4 successes (5, 4 against 6, 6, 6, 1).",
        "Wolf is out of play for ever.",
        "Exit Wolf.",
        "Round 2 begins.",
    ]


def test_moves_are_the_guides_in_the_history_and_are_made_once_for_a_key(duel, guide, dice):
    name, once = guide.read("me")["name"], {"Idempotency-Key": "attack"}
    dice.load(321, 65)
    replies = [
        duel.player.post("/v1/commands/declareExchange", json=duel.attack, headers=once).json()
        for _ in range(2)
    ]
    assert replies[0] == replies[1]
    assert replies[0] == duel.player.read(f"exchanges/{replies[0]['id']}")
    moves = ["respondToExchange", "readyHand", "rollDice", "allocate"]
    assert history(duel.player, 5) == [
        ("declareExchange", "player", "Heidrun"),
        *((move, "guide", name) for move in moves),
    ]


def test_one_undo_takes_back_a_request_and_its_moves_past_what_is_passed_over(duel, guide, dice):
    start = now(guide)
    dice.load(321, 65)
    id = duel.player.command("declareExchange", **duel.attack)["id"]
    last = guide.campaign("revision")["revision"]
    duel.player.command("createNote", name="Never again")
    guide.command("addPlayer", name="Latecomer")
    undone = guide.command("undo", **guide.campaign("revision"))
    assert (undone["command"], guide.read(f"exchanges/{id}")["stage"]) == (
        "declareExchange",
        "undone",
    )
    assert guide.campaign("scene { acted } characters { injuries { name } } players { name }") == {
        "scene": {"acted": []},
        "characters": [{"injuries": []}] * 2,
        "players": [{"name": "Heidrun"}, {"name": "Latecomer"}],
    }
    (event,) = events(duel.player, type="action.undone")
    assert (event["undid"], event["undid_through"]) == (undone["undid"], last)
    assert event["text"].startswith("Undone: Heidrun loses to Wolf")
    assert event["details"][0] == "Undone: Heidrun acts against Wolf."
    assert "Wolf" not in recap(guide, after=start)["markdown"]
    assert guide.command("undo", revision=undone["revision"])["command"] == "setScene"


def test_players_are_told_when_the_opponents_attacks_are_undone(duel, guide):
    assert guide.do("playRound", "Scene { playing }") == {"playing": "TURNS"}
    guide.command("undo", **guide.campaign("revision"))
    assert told(duel.player, type="action.undone") == [
        ("action.undone", "Undone: Wolf acts against Heidrun.")
    ]
    assert duel.needs(duel.hero) == []


def test_an_attack_that_is_made_again_is_undone_by_itself(duel, guide):
    guide.command("playRound")
    guide.command("cancelExchange", exchange=duel.needs(duel.hero)[0]["exchange"])
    guide.command("playRound")
    assert guide.command("undo", **guide.campaign("revision"))["command"] == "declareExchange"
    assert guide.do("finishRound", "Scene { round }") == {"round": 2}


def test_only_the_guide_reads_tactics(duel, guide):
    guide.do("updateCharacter", "Character { id }", id=duel.foes[0], tactics={"placing": "HIGH"})
    asked = "characters { tactics { placing } }"
    assert guide.campaign(asked)["characters"][1] == {"tactics": {"placing": "HIGH"}}
    assert duel.player.campaign(asked)["characters"][1] == {"tactics": None}
