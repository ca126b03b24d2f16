import pytest

SHEET = "characters { wealth gear { name rating } injuries { name ratings } outOfPlay { span } }"
WOUND = {"outcome": "INJURE", "injury": {"name": "Wounded"}}


def undo(guide):
    revision = guide.campaign("revision")["revision"]
    return guide.attempt("undo", "Undone { command undid }", revision=revision)


@pytest.fixture
def attack(guide, dice):
    heidrun = guide.add_character()
    wolf = guide.do("createOpponent", "Character { id }", name="Wolf", threat=1)["id"]
    axe = {"name": "Axe", "effect": "PLACE_DIE", "durability": "DEGRADING", "rating": 5}
    guide.do("buyGear", character=heidrun, **axe)
    dice.load(6, 1)
    return {"character": heidrun, "calls": ["Jotunn"], "target": wolf, "stakes": WOUND}


def test_undo_restores_gear_and_injuries_and_the_roll_stays_on_record(guide, spectator, attack):
    before = guide.campaign(SHEET)
    rolled = guide.do("rollExchange", "Exchange { id }", place="Axe", placing="LOW", **attack)
    assert guide.campaign(SHEET) != before
    assert undo(guide)["command"] == "rollExchange"
    assert guide.campaign(SHEET) == before
    seen = spectator.campaign(
        "exchanges { nodes { stage actor { faces } } } history(last: 2) { nodes { command undid } }"
    )
    assert seen["exchanges"]["nodes"] == [{"stage": "UNDONE", "actor": {"faces": [6, 5]}}]
    assert [entry["command"] for entry in seen["history"]["nodes"]] == ["rollExchange", "undo"]
    again = guide.do("rollDice", "Exchange { stage }", exchange=rolled["id"])
    assert again == {"stage": "UNDONE"}


def test_undo_works_back_through_actions_and_passes_over_tokens(guide, attack):
    guide.do("putOutOfPlay", character=attack["character"], span="DAY")
    player = guide.invite("PLAYER")
    guide.do("endTime", span="DAY")
    assert undo(guide)["command"] == "endTime"
    assert guide.campaign(SHEET)["characters"][0]["outOfPlay"] == {"span": "DAY"}
    guide.do("createFaction", name="In between")
    undone = [undo(guide)["command"] for _ in range(5)]
    assert undone == [
        "createFaction",
        "putOutOfPlay",
        "buyGear",
        "createOpponent",
        "createCharacter",
    ]
    assert undo(guide)["message"] == "There is nothing left to undo."
    assert player.campaign(SHEET) == {"characters": []}


def test_undoing_a_deletion_puts_the_thing_back_in_its_place(guide):
    ids = [guide.do("createFaction", "Faction { id }", name=name)["id"] for name in "ABC"]
    guide.do("deleteFaction", id=ids[1])
    undo(guide)
    assert [faction["id"] for faction in guide.campaign("factions { id }")["factions"]] == ids


def test_undo_is_the_guides_and_needs_the_current_revision(guide, player, attack):
    revision = guide.campaign("revision")["revision"]
    assert player.refused("undo", revision=revision)["code"] == "FORBIDDEN"
    assert guide.refused("undo", revision=revision - 1)["code"] == "CONFLICT"


def test_a_players_history_leaves_out_what_was_hidden_then_or_is_hidden_now(guide, player):
    eye = guide.do("createFaction", "Faction { id }", name="Secret name", hidden=True)["id"]
    guide.do("updateFaction", id=eye, name="The Eye", hidden=False)
    guide.do("updateFaction", id=eye, guideNotes="Secret plan")
    query = "history { nodes { command touched { kind before after } } }"
    history = player.campaign(query)["history"]["nodes"]
    assert [entry["command"] for entry in history][2:] == ["updateFaction"]
    assert "Secret" not in str(history)
    guide.do("updateFaction", id=eye, hidden=True)
    assert "Eye" not in str(player.campaign(query))
    assert "Secret name" in str(guide.campaign(query))
