import time
from datetime import UTC, datetime

import pytest
from markdown_it import MarkdownIt

from tests.support.events import recap

WOUND = {"outcome": "injure", "injury": {"name": "Wounded"}}
DAY = 24 * 3600


@pytest.fixture
def days(monkeypatch):
    """Moves the clock on."""
    real, ahead = time.time, []
    monkeypatch.setattr("time.time", lambda: real() + DAY * sum(ahead))
    return ahead.append


def climb(client, character, dice, action):
    dice.load(6, 1)
    client.command("rollExchange", character=character, calls=["Jotunn"], threat=1, action=action)


def test_the_last_evening_is_told_as_the_table_saw_it(guide, player, heidrun, dice, days):
    climb(player, heidrun, dice, "Last week")
    days(7)
    wolf = guide.command("createOpponent", name="Wolf", threat=2, threat_hidden=True)["id"]
    guide.command("setScene", name="The quay", present=[heidrun, wolf])
    guide.command("createNote", name="The plot", text="A secret")
    guide.command("createNote", name="A letter", text="Come at dusk.", hidden=False)
    dice.load(65)
    bite = guide.command("rollExchange", character=wolf, target=heidrun, stakes=WOUND)["id"]
    guide.command("allocate", exchange=bite, placing="low")
    climb(player, heidrun, dice, "A slip")
    guide.command("undo", **guide.campaign("revision"))
    guide.command("endTime", span="day")
    climb(player, heidrun, dice, "Scale the wall")
    days(2)
    guide.command("updateCharacter", id=wolf, guide_notes="Next time")
    assert recap(guide)["markdown"].splitlines() == [
        "# The Salt Road",
        "",
        "*2 rolls.*",
        "",
        "- Wolf enters the story.",
        "",
        "## The quay, with Heidrun and Wolf",
        "",
        "- The note “A letter” is written.",
        "  > Come at dusk.",
        "- Wolf wins against Heidrun (hidden dice against no dice).",
        "  - Heidrun takes Wounded 1 and 2.",
        "",
        "## Day 2 begins",
        "",
        "- Heidrun wins against the threat by 1 success (6 against 1): “Scale the wall”.",
        "",
        "## How things stand",
        "",
        "- **Heidrun**: Wounded 1 and 2; 50 wealth.",
    ]
    assert "In secret: The note “The plot”" in recap(guide, view="own")["markdown"]
    assert guide.campaign("recap { markdown }")["recap"]["markdown"] == recap(player)["markdown"]


def test_a_span_is_given_by_times_or_by_cursors(guide, heidrun, dice, days):
    def actions(**span):
        text = recap(guide, **span)["markdown"]
        return [word for word in ("One", "Two", "Three") if word in text]

    marks = []
    for action in ("One", "Two", "Three"):
        climb(guide, heidrun, dice, action)
        marks.append((recap(guide)["cursor"], datetime.fromtimestamp(time.time() + 60, UTC)))
        days(1)
    (first, since), (second, until), _ = marks
    assert actions(after=first, through=second) == ["Two"]
    assert actions(since=since.isoformat(), until=until.isoformat()) == ["Two"]
    assert (actions(after="0"), actions(through=first)) == (["One", "Two", "Three"], ["One"])
    reply = guide.get(f"/v1/campaigns/{guide.campaign_id}/recap?after={second}&through={first}")
    assert reply.json()["detail"] == "This span ends before it starts."


def test_a_long_span_comes_in_parts(guide, heidrun, dice, monkeypatch):
    monkeypatch.setattr("awen_api.features.events.recap.MAX_ACTIONS", 4)
    for action in ("One", "Two"):
        climb(guide, heidrun, dice, action)
    first = recap(guide, after="0")
    rest = recap(guide, after=first["cursor"])
    assert [(r["more"], "One" in r["markdown"], "Two" in r["markdown"]) for r in (first, rest)] == [
        (True, True, False),
        (False, False, True),
    ]


@pytest.mark.parametrize(
    "name", ["**Bold** `code`", "[a](http://b.c) ![d](e)", "<b>&amp;</b>", "# 1. ~~x~~ #", "1) _y_"]
)
def test_users_text_stays_text(guide, name):
    guide.command("createOpponent", name=name, threat=1)
    guide.command("createNote", name="Note", text=f"{name}\n\n{name}", hidden=False)
    guide.command("updateCampaign", name=name)
    reply = guide.get(
        f"/v1/campaigns/{guide.campaign_id}/recap", headers={"Accept": "text/markdown"}
    )
    blocks = MarkdownIt().enable("strikethrough").parse(reply.text)
    lines = [
        [(part.type, part.content) for part in each.children] for each in blocks if each.children
    ]
    texts = [name, f"{name} enters the story.", "The note “Note” is written.", f"{name} {name}"]
    assert lines == [[("text", text)] for text in texts]
