"""What Awen's commands are told as."""

from tests.support.events import events, now, told

WOUND = {"outcome": "injure", "injury": {"name": "Wounded"}}


def test_a_staged_exchange_is_rolled_once_and_each_turn_is_announced(guide, player, heidrun, dice):
    troll, start = guide.command("createOpponent", name="Troll", threat=1)["id"], now(player)
    blow = {"character": troll, "target": heidrun, "action": "A club\nfalls.", "stakes": WOUND}
    id = guide.command("declareExchange", **blow)["id"]
    guide.command("readyHand", exchange=id, side="actor")
    player.command("respondToExchange", exchange=id, stakes=WOUND)
    player.command("callTraits", exchange=id, calls=["Raider", "Jotunn"])
    dice.load(2, 64)
    player.command("rollDice", exchange=id)
    player.command("allocate", exchange=id, placing="low")
    assert told(player, after=start) == [
        ("exchange.declared", "Troll acts against Heidrun: “A club falls.”"),
        ("waiting.added", "Troll is acting against Heidrun. Respond."),
        ("exchange.changed", "Troll is ready to roll."),
        ("exchange.answered", "Heidrun responds to Troll."),
        ("waiting.added", "Call traits for Heidrun, against Troll."),
        ("exchange.changed", "Heidrun calls Raider 1 and Jotunn 4."),
        ("waiting.added", "Roll the dice for Heidrun, against Troll."),
        (
            "exchange.rolled",
            "Troll loses to Heidrun by 2 successes (2 against 6, 4): “A club falls.”",
        ),
        ("waiting.added", "Heidrun has won against Troll. Allocate the successes."),
        ("exchange.resolved", "Heidrun's successes against Troll are allocated."),
        ("character.injured", "Troll takes Wounded 1 and 2."),
    ]
    (roll,) = events(player, after=start, type="exchange.rolled")
    assert (roll["author"], roll["role"]) == ("First player", "player")
    assert [each["id"] for each in roll["concerns"]] == [id, troll, heidrun]
    assert roll["details"][-1] == "Heidrun wins with 2 successes."
    asked = events(player, after=start, type="waiting")[0]["waiting"]
    assert (asked["command"], asked["exchange"]) == ("respondToExchange", id)


def test_a_sheet_and_a_scene_tell_what_has_changed(guide, spectator, heidrun):
    wolf, start = guide.command("createOpponent", name="Wolf", threat=2)["id"], now(guide)
    who, wounded = {"character": heidrun}, {"family": {"name": "Wounded"}}
    guide.command("setScene", name="The quay", present=[heidrun])
    guide.command("setScene", present=[wolf])
    guide.command("setCondition", name="Fog", rating=2, lasts="scene")
    guide.command("setInjuries", **who, **wounded, ratings=[2, 5])
    guide.command("setInjuries", **who, **wounded, ratings=[2])
    guide.command("adjustWealth", **who, by=-4)
    guide.command("grantGear", **who, name="Axe", effect="boost", rating=1, durability="permanent")
    guide.command("putOutOfPlay", **who, span="day")
    guide.command("endTime", span="round")
    guide.command("endTime", span="day")
    guide.command("updateCharacter", id=heidrun, name="Hel")
    assert [text for _, text in told(spectator, after=start)] == [
        "A new scene: The quay, with Heidrun.",
        "Enter Wolf. Exit Heidrun.",
        "The condition Fog 2 sets in.",
        "Heidrun takes Wounded 2 and 5.",
        "Heidrun is rid of Wounded 5.",
        "Heidrun spends 4 wealth, and has 46.",
        "Heidrun gains Axe.",
        "Heidrun is out of play for a day.",
        "Round 2 begins.",
        "Heidrun is back in play.",
        "The condition Fog 2 ends.",
        "The conflict is over.",
        "The scene “The quay” ends.",
        "Day 2 begins.",
        "Heidrun is now called Hel.",
    ]


def test_an_undo_is_one_event_that_names_what_it_takes_back(guide, spectator, heidrun, dice):
    start = now(guide)
    dice.load(6, 1)
    guide.command("rollExchange", character=heidrun, calls=["Jotunn"], threat=1)
    guide.command("undo", **guide.campaign("revision"))
    roll, undo = events(spectator, after=start)
    assert (undo["type"], undo["undid"]) == ("action.undone", roll["revision"])
    assert undo["text"] == "Undone: Heidrun wins against the threat by 1 success (6 against 1)."


def test_a_series_is_announced_to_the_guide_when_a_condition_completes_it(guide, player, heidrun):
    start = now(guide)
    guide.command("setInjuries", character=heidrun, family={"name": "Wounded"}, ratings=[1, 2, 3])
    guide.command("setCondition", name="Smoke", rating=4, hostile=True)
    (due,) = events(guide, after=start, type="waiting.added")
    assert (due["waiting"]["command"], due["waiting"]["family"]) == ("triggerSeries", "Wounded")
    assert events(player, after=start, type="waiting.added") == []


def test_a_series_and_a_healing_are_told_from_the_characters_side(guide, player, heidrun, dice):
    wounded = {"name": "Wounded"}
    guide.command("setInjuries", character=heidrun, family=wounded, ratings=[1, 2, 3, 4])
    start = now(guide)
    series = guide.command("triggerSeries", character=heidrun, family="Wounded")["id"]
    player.command("callTraits", exchange=series, calls=["Jotunn"])
    dice.load(2111, 6)
    player.command("rollDice", exchange=series)
    dice.load(5444)
    player.command("rollExchange", character=heidrun, stakes={"outcome": "heal", "injury": wounded})
    guide.command(
        "assignCharacter", id=heidrun, player=guide.command("addPlayer", name="Ann")["id"]
    )
    wanted = "exchange.declared,exchange.rolled,character.changed"
    assert [text for _, text in told(guide, after=start, type=wanted)] == [
        "Heidrun must hold off Wounded.",
        "Heidrun struggles with Wounded, and wins by 1 success (6 against 2, 1, 1, 1).",
        "Heidrun treats Heidrun's Wounded, and loses by 4 successes (no dice against 5, 4, 4, 4).",
        "Heidrun is given to Ann.",
    ]


def test_each_step_of_creation_is_announced_even_if_its_command_is_the_same(guide, player):
    guide.command("drawMap", regions=2)
    draft = player.command("startDraft", name="Hel")["id"]
    player.command("chooseKith", draft=draft, kith="Jotunn")
    player.command("chooseAncestralCulture", draft=draft, culture="Seafarers")
    player.command("chooseHomeCulture", draft=draft, culture="Seafarers")
    regions = guide.campaign("regions { id }")["regions"]
    for culture, region in zip(["Seafarers", "Polar Ones"], regions, strict=True):
        place = {"region_name": culture, "terrain": "coast", "hub": f"{culture} Hall"}
        player.command("placeCulture", culture=culture, region=region["id"], **place)
    player.command("chooseAffinities", draft=draft, affinities=["Steel Sign", "Alchemy"])
    for _ in range(2):
        (item,) = player.read("me")["waiting"]
        assert events(player, type="waiting")[-1]["text"] == item["text"]
        player.command("choosePraxis", draft=draft, praxis=item["options"][0])


def test_a_name_keeps_its_letter_case_at_the_start_of_a_sentence(guide):
    guide.command("createOpponent", name="d'Arcy", threat=1)
    assert told(guide, type="character") == [("character.created", "d'Arcy enters the story.")]
