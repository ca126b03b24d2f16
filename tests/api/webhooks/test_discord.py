"""Discord's format. Its addresses are only read here, and messages go to loopback."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from awen_api.features.webhooks import discord
from awen_api.features.webhooks.choices import checked_host, format_for
from awen_api.features.webhooks.outcomes import Reply as Answer
from awen_api.features.webhooks.outcomes import outcome_of
from awen_api.storage.webhook_records import WebhookFormat
from awen_core.refusals import InvalidInput
from harness.receiver import Reply
from tests.support.webhooks import Feed, Hook, happen

ESCAPE = re.compile(r"\\([^0-9A-Za-z\s])")  # As simple-markdown has it.


def content(text, *details):
    return json.loads(discord.message(text, details))["content"]


def shown(markdown):
    return ESCAPE.sub(r"\1", markdown).replace("\u200b", "")


@pytest.mark.parametrize(
    ("url", "format"),
    [
        ("https://discord.com/api/webhooks/1/a-B_c", "discord"),
        ("https://Canary.DiscordApp.com/api/v10/webhooks/1/a?thread_id=2", "discord"),
        ("https://discord.com.receiver.test/api/webhooks/1/a", "standard"),
    ],
)
def test_the_format_follows_the_address(url, format):
    assert format_for(checked_host(url, ()), None) == format


def test_what_discord_would_never_accept_is_refused():
    with pytest.raises(InvalidInput, match="Copy it from the channel's settings"):
        checked_host("https://discord.com/channels/1/2", ())
    with pytest.raises(InvalidInput, match="only its own format"):
        format_for("discord.com", WebhookFormat.STANDARD)


@pytest.mark.parametrize(
    "text",
    [
        *("@everyone @here", "<@1> <@&2> <#3> </ban:4> <t:5> <:x:6>", ":smile:", "a\\*b\\"),
        *("**a** _b_ ~~c~~ ||d|| `e` ```f```", "[free](https://a.test)", "discord.gg/abc"),
        *("# Big", "-# small", "- item", "1. item", ">>> quoted"),
    ],
)
def test_a_users_text_stays_text(text):
    for line in (content(text), content("Roll", text).removeprefix("Roll\n> ")):
        assert shown(line) == text
        assert not re.search(r"[\\*_~|`\[<]|@\w|:\S|\.[a-z]|^([-#>]|\d+\.)", ESCAPE.sub(" ", line))


def test_ordinary_sentences_are_left_alone_and_a_line_break_starts_no_new_line():
    plain = "Bjørn (Raider) rolls 6, 2 against a well-armed foe: 1 success."
    assert content(plain, "One\n# two", " ") == f"{plain}\n> One # two"


@given(st.text("a*\\😀@ ", min_size=1, max_size=6), st.integers(300, 2100))
def test_a_long_message_is_cut_to_fit_between_characters(piece, times):
    text = " ".join(f"x{piece * times}".split())
    cut = content(text)
    assert len(cut.encode("utf-16-le")) <= 2 * discord.MAX_CONTENT
    assert text.startswith(shown(cut.removesuffix("…")))
    assert "\\" not in ESCAPE.sub("", cut.removesuffix("…"))


@pytest.mark.parametrize(
    ("status", "headers", "body", "wait"),
    [
        (200, {"x-ratelimit-remaining": "0", "x-ratelimit-reset-after": "1.5"}, b"", 1.5),
        (200, {"x-ratelimit-remaining": "4", "x-ratelimit-reset-after": "1.5"}, b"", 0),
        (429, {}, b'{"retry_after": 64.57}', 64.57),
        (429, {"retry-after": "7"}, b"<html>", 7),
        *((429, {}, body, 0) for body in (b"[]", b'{"retry_after": null}', b"[" * 9000, b"\xff")),
    ],
)
def test_discords_ways_of_asking_for_a_wait_are_read(status, headers, body, wait):
    assert outcome_of(Answer(status, headers, body), WebhookFormat.DISCORD, 0).wait == wait


def test_a_roll_is_posted_with_its_account_and_can_mention_nobody(guide, receiver, delivering):
    hero, feed = guide.add_character("@everyone *Bold*"), Feed(guide)
    url = f"{receiver.url}?thread_id=7&wait=false"
    Hook(guide, receiver, url=url, format="DISCORD", types=["exchange.rolled"])
    guide.command("rollExchange", character=hero, calls=["Raider"], threat=2)
    (sent,) = receiver.wait_for(1)
    (roll,) = (event for event in feed.events() if event["type"] == "exchange.rolled")
    assert sent.path == "/hook?thread_id=7&wait=true"
    assert (sent.json["allowed_mentions"], sent.json["flags"]) == ({"parse": []}, 4)
    assert "@everyone" not in sent.json["content"]
    assert shown(sent.json["content"]) == "\n> ".join([roll["text"], *roll["details"]])


def test_nothing_is_sent_while_the_rate_limit_is_spent(guide, receiver, delivering):
    spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "0.3"}
    receiver.script(Reply(headers=spent), Reply(429, body=b'{"retry_after": 1.2}'))
    Hook(guide, receiver, format="DISCORD")
    happen(guide, "A", "B")
    first, limited, second = receiver.wait_for_attempts(3)
    assert (limited.at >= first.at + 0.3, second.at >= limited.at + 1.2) == (True, True)
    assert limited.body == second.body


@pytest.mark.parametrize("status", [401, 404])
def test_a_webhook_that_discord_has_deleted_is_not_tried_again(guide, receiver, delivering, status):
    receiver.script(Reply(status))
    hook = Hook(guide, receiver, format="DISCORD")
    happen(guide, "A")
    assert "Give a new address" in hook.becomes("paused")["problem"]
    assert len(receiver.attempts) == 1
