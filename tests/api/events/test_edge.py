"""What Edge's commands are told as."""

import pytest

from tests.support.edge import STARTING
from tests.support.events import events, now, recap, told


@pytest.fixture
def guide(admin):
    return admin.found("Saltgate", ruleset="EDGE")


@pytest.fixture
def isaude(player):
    return player.command("edgeCreateCharacter", name="Isaude", **STARTING)["id"]


def test_a_risk_is_told_from_its_roll_to_its_wound(guide, player, isaude):
    clock, start = guide.command("edgeCreateClock", name="Escape", size=3)["id"], now(guide)
    risk = {"character": isaude, "position": "daring", "intent": "Leap", "entered": 9}
    roll = player.command("edgeTakeRisk", **risk)["id"]
    player.command("edgeTakeBonus", roll=roll, clock=clock)
    taken = guide.command("edgeTakeConsequence", roll=roll, harm="endurance", amount=6)
    harm = taken["consequence_taken"]["harm"]
    player.command("edgeResistWithEdge", harm=harm, edge=2)
    guide.command("edgeSettleHarm", harm=harm)
    assert told(player, after=start) == [
        ("exchange.rolled", "Isaude takes a risk and gets 9, a success: “Leap”."),
        ("waiting.added", "Take the bonus of Isaude's roll."),
        ("exchange.resolved", "Isaude takes the bonus, as 3 ticks on “Escape”."),
        ("clock.filled", "The clock “Escape” is full."),
        ("exchange.resolved", "Isaude faces the consequence, as harm."),
        ("harm.dealt", "Isaude is dealt 6 harm to Endurance."),
        ("waiting.added", "Resist 6 harm to Isaude's Endurance."),
        ("harm.resisted", "Isaude resists with 2 edge, leaving 4 harm."),
        ("character.edge_changed", "Isaude now has Endurance at 2 of 4."),
        ("harm.settled", "Isaude suffers 4 harm to Endurance, which is moderate."),
        ("character.injured", "Isaude takes a wound: Endurance wound."),
        ("character.edge_changed", "Isaude now has Endurance wound at 2 of 2."),
    ]
    asked = [each["waiting"]["command"] for each in events(guide, after=start, type="waiting")]
    assert asked == ["edgeTakeConsequence", "edgeSettleHarm"]


def test_a_secret_roll_reaches_the_table_once_when_it_is_revealed(guide, spectator, isaude):
    start = now(guide)
    risk = {"character": isaude, "position": "dominant", "entered": 12, "hidden": True}
    roll = guide.command("edgeTakeRisk", **risk)["id"]
    assert events(spectator, after=start) == []
    guide.command("edgeRevealRoll", roll=roll)
    text = "Isaude takes a risk and gets 12, a perfect success."
    assert told(spectator, after=start) == [("exchange.rolled", text)]
    assert told(guide, after=start, type="exchange") == [
        ("exchange.rolled", f"In secret: {text}"),
        ("exchange.revealed", "Isaude's roll is revealed."),
    ]


def test_downtime_is_told(guide, player, isaude):
    start = now(guide)
    player.command("edgeMarshalAlly", character=isaude, allies="The ferrymen", quest="Find him")
    player.command("edgeTravel", character=isaude)
    assert told(guide, after=start) == [
        ("character.entries_changed", "Isaude gains the quest “The ferrymen”."),
        ("character.spent_downtime", "Isaude spends 1 tick of downtime."),
    ]


def test_a_recap_puts_what_came_of_a_roll_beneath_it_when_rolls_overlap(guide, player, isaude):
    corin = guide.command("edgeCreateCharacter", name="Corin", **STARTING)["id"]
    start, terms = now(guide), {"position": "daring", "entered": 9}
    leap = player.command("edgeTakeRisk", character=isaude, **terms)["id"]
    guide.command("edgeRally", character=corin, ally=isaude, **terms)
    taken = guide.command("edgeTakeConsequence", roll=leap, harm="endurance", amount=6)
    guide.command("edgeSettleHarm", harm=taken["consequence_taken"]["harm"])
    assert recap(guide, after=start)["markdown"].split("\n\n")[2].splitlines() == [
        "- Isaude takes a risk and gets 9, a success.",
        "  - Isaude faces the consequence, as harm.",
        "  - Isaude suffers 6 harm to Endurance, which is moderate.",
        "  - Isaude takes a wound: Endurance wound.",
        "- Corin rallies Isaude and gets 9, a success.",
    ]
