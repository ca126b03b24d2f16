"""`GET /v1/me`: whose a token is, and what is waiting for them."""

from random import Random

import pytest

WOUND = {"outcome": "injure", "injury": {"name": "Wounded"}}


def waiting(client):
    return client.read("me")["waiting"]


def commands(*clients):
    return [[item["command"] for item in waiting(client)] for client in clients]


def test_each_token_learns_its_place(admin, guide, player, spectator, heidrun):
    wolf = guide.command("createOpponent", name="Wolf", threat=2)["id"]
    answers = [client.read("me") for client in (guide, player, spectator, admin)]
    assert [(me["role"], me["campaign"], me["characters"], me["waiting"]) for me in answers] == [
        ("guide", guide.campaign_id, [wolf], []),
        ("player", guide.campaign_id, [heidrun], []),
        ("spectator", guide.campaign_id, [], []),
        (None, None, [], []),
    ]


def test_an_exchange_waits_for_each_side_in_turn(guide, player, spectator, heidrun, dice):
    rival = guide.invite("PLAYER", "Rival")
    askr = guide.add_character("Askr", player=rival.read("me")["player"])
    id = player.command("declareExchange", character=heidrun, target=askr, stakes=WOUND)["id"]
    assert commands(player, rival, guide, spectator) == [
        ["callTraits"],
        ["respondToExchange"],
        [],
        [],
    ]
    [item] = waiting(rival)
    assert item["text"] == "Heidrun is acting against Askr. Respond."
    assert (item["exchange"], item["side"], item["character"]) == (id, "opposition", askr)
    rival.command("respondToExchange", exchange=id)
    player.command("callTraits", exchange=id, calls=waiting(player)[0]["options"][:1])
    assert commands(player, rival) == [["readyHand"], ["callTraits"]]
    player.command("readyHand", exchange=id)
    rival.command("callTraits", exchange=id, calls=["Jotunn"])
    assert commands(player, rival, guide) == [[], ["rollDice"], []]
    dice.load(6, 1)
    rival.command("rollDice", exchange=id)
    assert commands(player, rival, guide) == [["allocate"], [], []]
    player.command("allocate", exchange=id, injuries=[{"rating": 3}])
    assert commands(player, rival, guide) == [[], [], []]


def test_a_hidden_exchange_waits_for_the_guide_alone(guide, player, heidrun):
    guide.command("declareExchange", character=heidrun, hidden=True)
    assert commands(player, guide) == [[], ["callTraits", "respondToExchange"]]


def test_a_series_waits_for_the_guide_and_then_for_its_bearer(guide, player, heidrun):
    guide.command(
        "setInjuries", character=heidrun, family={"name": "Wounded"}, ratings=[1, 2, 3, 4]
    )
    assert commands(player, guide) == [[], ["triggerSeries"]]
    [item] = waiting(guide)
    guide.command(item["command"], character=item["character"], family=item["family"])
    assert commands(player, guide) == [["callTraits"], []]


def test_an_option_names_one_call_even_where_its_namesakes_are_out_of_reach(guide, heidrun):
    bear = guide.command("createOpponent", name="Bear", threat=2)["id"]
    guide.command("setInjuries", character=heidrun, family={"name": "Wounded"}, ratings=[2, 3])
    id = guide.command("declareExchange", character=bear, target=heidrun, stakes=WOUND)["id"]
    [item] = waiting(guide)
    assert item["options"] == ["Wounded 3"]
    guide.command("callTraits", exchange=id, side="actor", calls=item["options"])


@pytest.mark.parametrize("has_responded", [False, True])
def test_only_the_guide_is_needed_once_a_side_is_out_of_play(guide, player, heidrun, has_responded):
    wolf = guide.command("createOpponent", name="Wolf", threat=2)["id"]
    id = player.command("declareExchange", character=heidrun, target=wolf)["id"]
    if has_responded:
        guide.command("respondToExchange", exchange=id)
    guide.command("putOutOfPlay", character=wolf, span="scene")
    assert commands(player, guide) == [[], ["cancelExchange"]]


def test_a_dead_heat_asks_for_another_throw(guide, player, heidrun):
    id = player.command("declareExchange", character=heidrun)["id"]
    guide.command("respondToExchange", exchange=id, threat=1)
    player.command("callTraits", exchange=id, calls=["Jotunn"])
    for side in ("actor", "opposition"):
        guide.command("readyHand", exchange=id, side=side, entered={"faces": [4]})
    guide.command("rollDice", exchange=id)
    [item] = waiting(player)
    assert item["text"] == "It was a dead heat. Throw again for Heidrun, against the threat."


def test_nothing_waits_for_a_token_that_cannot_act(guide, heidrun):
    guide.command("declareExchange", character=heidrun)
    assert commands(guide, guide.invite("GUIDE", readOnly=True)) == [["respondToExchange"], []]


def test_a_draft_waits_for_its_player_and_the_map_for_the_guide(guide, player):
    assert commands(player, guide) == [["startDraft"], ["drawMap", "setStartingSite"]]
    draft = player.command("startDraft")["id"]
    assert commands(player, guide) == [["chooseKith"], ["drawMap"]]
    [item] = waiting(player)
    assert (item["text"], item["draft"]) == ("A new character: Choose a kith.", draft)
    player.command("chooseKith", draft=draft, kith=item["options"][0])
    assert commands(player) == [["chooseAncestralCulture"]]


def test_edges_choices_wait_for_whoever_makes_them(edge):
    guide, player, isaude = edge
    roll = player.command("edgeTakeRisk", character=isaude, position="daring", entered=9)["id"]
    assert commands(player, guide) == [["edgeTakeBonus"], ["edgeTakeConsequence"]]
    player.command("edgeTakeBonus", roll=waiting(player)[0]["roll"], words="The door gives.")
    guide.command("edgeTakeConsequence", roll=roll, harm="focus", amount=11)
    assert commands(player, guide) == [["edgeRollResistance"], ["edgeSettleHarm"]]
    [item] = waiting(player)
    assert item["text"] == "Resist 11 harm to Isaude's Focus."
    player.command("edgeRollResistance", harm=item["harm"], entered=4)
    assert commands(player) == [["edgeResistWithEdge"]]
    player.command("edgeResistWithEdge", harm=item["harm"], edge=2)
    assert commands(player, guide) == [[], ["edgeSettleHarm"]]
    guide.command("edgeSettleHarm", harm=item["harm"])
    questions = {"own_question": "Where?", "sheet_question": "Who profits?"}
    player.command("edgeSearch", character=isaude, position="dominant", entered=12, **questions)
    assert "edgeAnswerSearch" in commands(guide)[0]


def risk(client, character, **more):
    roll = {"character": character, "position": "daring", "entered": 9} | more
    return client.command("edgeTakeRisk", **roll)["id"]


def test_a_roll_still_waits_however_many_have_followed_it(edge):
    guide, player, isaude = edge
    old = risk(player, isaude)
    for _ in range(60):
        later = risk(player, isaude)
        player.command("edgeTakeBonus", roll=later, words="The door gives.")
        guide.command("edgeTakeConsequence", roll=later, words="It creaks.")
    hidden = risk(guide, isaude, hidden=True)
    assert [item["roll"] for item in waiting(player)] == [old]
    assert [(item["roll"], item["command"]) for item in waiting(guide)] == [
        (old, "edgeTakeConsequence"),
        (hidden, "edgeTakeBonus"),
        (hidden, "edgeTakeConsequence"),
    ]


def test_the_oldest_rolls_give_way_in_a_full_list_until_there_is_room(edge, monkeypatch):
    monkeypatch.setattr("awen_api.features.me.MAX_WAITING", 3)
    guide, player, isaude = edge
    rolls = [risk(player, isaude) for _ in range(3)]
    guide.command("edgeDealHarm", character=isaude, attribute="ego", amount=5)
    assert [item["roll"] for item in waiting(player)] == [None, *rolls[1:]]
    player.command("edgeTakeBonus", roll=rolls[2], words="The door gives.")
    assert [item["roll"] for item in waiting(player)] == [None, *rolls[:2]]


@pytest.mark.parametrize("seed", range(3))
def test_doing_what_is_waiting_in_any_order_finishes_every_exchange(guide, player, heidrun, seed):
    random, wolf = Random(seed), guide.command("createOpponent", name="Wolf", threat=3)["id"]
    player.command("declareExchange", character=heidrun, target=wolf)
    player.command("declareExchange", character=heidrun)
    guide.command("declareExchange", character=wolf, target=heidrun)
    while due := [(client, item) for client in (guide, player) for item in waiting(client)]:
        client, item = random.choice(due)
        more = {
            "respondToExchange": {} if item["character"] else {"threat": 2},
            "callTraits": {"side": item["side"], "calls": item["options"], "any_order": True},
            "readyHand": {"side": item["side"]},
        }
        client.command(item["command"], exchange=item["exchange"], **more.get(item["command"], {}))
    stages = [
        each["stage"] for each in guide.read(f"campaigns/{guide.campaign_id}/exchanges")["nodes"]
    ]
    assert stages == ["done"] * 3
