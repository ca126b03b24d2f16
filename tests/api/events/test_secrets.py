"""Events tell a viewer only what they could see then, and still may."""

from tests.support.events import events, now, told

WOUND = {"outcome": "injure", "injury": {"name": "Wounded"}}


def test_what_is_hidden_later_drops_out_of_the_past(guide, player, heidrun, dice):
    spy, start = guide.add_character("Eyvind"), now(guide)
    guide.command("setScene", present=[heidrun, spy])
    guide.command("declareExchange", character=spy, target=heidrun)
    guide.command("adjustWealth", character=spy, by=1)
    guide.command("updateCharacter", id=spy, hidden=True)
    assert [text for _, text in told(player, after=start)] == [
        "A new scene, with Heidrun.",
        "Someone unseen acts against Heidrun.",
        "Someone unseen is acting against Heidrun. Respond.",
    ]
    guide.command("deleteCharacter", id=spy)
    assert [word for word in ("Eyvind", spy) if word in str(events(player))] == []


def test_what_happened_while_something_was_hidden_stays_untold(guide, spectator):
    start = now(guide)
    faction = guide.command("createFaction", name="The Traitors", hidden=True)["id"]
    guide.command("updateFaction", id=faction, agenda="Murder")
    guide.command("undo", **guide.campaign("revision"))
    guide.command("updateFaction", id=faction, name="The Owls", hidden=False)
    guide.command("updateFaction", id=faction, guide_notes="Traitors")
    assert told(spectator, after=start) == [
        ("faction.revealed", "The faction The Owls is revealed.")
    ]


def test_a_threat_that_is_hidden_later_shows_no_dice_in_past_rolls(guide, spectator, heidrun, dice):
    troll = guide.command("createOpponent", name="Troll", threat=3)["id"]
    dice.load(654)
    guide.command("rollExchange", character=troll, target=heidrun)
    guide.command("updateCharacter", id=troll, threat_hidden=True)
    ((_, text),) = told(spectator, type="exchange.rolled")
    assert text == "Troll wins against Heidrun (hidden dice against no dice)."


def test_a_hidden_character_who_changes_seats_leaves_the_first_seats_past(guide, player, heidrun):
    guide.command("updateCharacter", id=heidrun, hidden=True)
    assert events(player, about=heidrun) != []
    guide.command("assignCharacter", id=heidrun, player=None)
    assert events(player, about=heidrun) == []


def test_the_guide_can_ask_for_what_the_table_is_told(guide, spectator, heidrun):
    guide.command("rollExchange", character=heidrun, threat=1, hidden=True)
    guide.command("rollExchange", character=heidrun, threat=2, threat_hidden=True)
    assert events(guide, view="spectator") == events(spectator) != events(guide)


def test_a_hidden_roll_looks_like_the_guides_own_correction(guide, player, heidrun, dice):
    def last_told():
        (entry,) = player.read(f"campaigns/{player.campaign_id}/history", last=1)["nodes"]
        return entry["command"], told(player, after=str(entry["revision"] - 1))

    dice.load(6)
    trap = {"threat": 1, "response": {"stakes": WOUND}, "hidden": True}
    roll = guide.command("rollExchange", character=heidrun, **trap)["id"]
    guide.command("allocate", exchange=roll, injuries=[{"rating": 1}])
    by_a_roll, wounded = last_told(), {"character": heidrun, "family": {"name": "Wounded"}}
    guide.command("setInjuries", **wounded, ratings=[])
    guide.command("setInjuries", **wounded, ratings=[1])
    assert by_a_roll == last_told()
    assert by_a_roll == ("setInjuries", [("character.injured", "Heidrun takes Wounded 1.")])


def test_a_note_that_was_shown_by_mistake_loses_its_text_when_it_is_undone(guide, player):
    guide.command("createNote", name="A letter", text="the mayor did it.", hidden=False)
    assert events(player, type="note")[0]["details"] == ["the mayor did it."]
    guide.command("undo", **guide.campaign("revision"))
    assert "mayor" not in str(events(player))
    assert "mayor" in str(events(guide))


def test_the_guide_is_warned_of_any_event_that_names_what_the_table_cannot_see(guide, heidrun):
    spy, start = guide.add_character("Eyvind", hidden=True), now(guide)
    guide.command("declareExchange", character=spy, target=heidrun)
    guide.command("createPowerPlay", title="Salt")
    assert [text for _, text in told(guide, after=start, type="exchange,power_play")] == [
        "In secret: Eyvind acts against Heidrun.",
        "In secret: The power play “Salt” is added.",
    ]
