"""What a receiver gets: each event of its view, signed, in order, and at least once."""

import re
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from threading import Event

import pytest
from standardwebhooks import WebhookVerificationError

from awen_api.features.webhooks import managing, sender
from awen_api.features.webhooks.deliverer import Deliverer
from awen_api.storage import webhooks
from harness.processes import Process, eventually, free_port
from harness.receiver import DRIP, SILENCE, Receiver, Reply
from tests.support.edge import STARTING
from tests.support.webhooks import Feed, Hook, happen

pytestmark = pytest.mark.usefixtures("delivering")


def test_a_roll_arrives_as_the_specification_has_it(guide, spectator, receiver):
    hero = guide.add_character()
    guide.command("rollExchange", character=hero, calls=[], threat=1)
    hook, feed = Hook(guide, receiver, types=["exchange.rolled"]), Feed(spectator)
    happen(guide, "Not a roll")
    guide.command("rollExchange", character=hero, calls=["Raider"], threat=2)
    (sent,) = receiver.wait_for(1)
    (roll,) = (event for event in feed.events() if event["type"] == "exchange.rolled")
    data = roll | {"campaign": guide.campaign_id}
    assert sent.verified(hook.secret) == {
        "type": roll["type"],
        "timestamp": roll["at"],
        "data": data,
    }
    assert (sent.id, "." in sent.id) == (roll["id"], False)
    assert sent.headers["content-type"] == "application/json"
    with pytest.raises(WebhookVerificationError):
        sent.verified(Hook(guide, receiver).secret)


def test_a_roll_in_edge_arrives_too(admin, receiver):
    guide = admin.found(ruleset="EDGE")
    hero = guide.do("edgeCreateCharacter", "EdgeCharacter { id }", name="Isaude", **STARTING)["id"]
    hook = Hook(guide, receiver, types=["exchange.rolled"])
    guide.command("edgeTakeRisk", character=hero, position="daring", entered=9)
    assert "Isaude" in hook.events(1)[0]["text"]


def test_each_view_gets_what_that_viewer_sees_and_no_more(guide, player, spectator):
    seat = player.read("me")["player"]
    views = {spectator: {}, guide: {"view": "GUIDE"}, player: {"player": seat}}
    with ExitStack() as stack:
        hooks = {
            Feed(client): Hook(guide, stack.enter_context(Receiver()), **view)
            for client, view in views.items()
        }
        guide.command("createFaction", name="Cabal", hidden=True)
        guide.add_character("Changeling", hidden=True, player=seat)
        happen(guide, *range(45))
        seen = []
        for feed, hook in hooks.items():
            expected = [event | {"campaign": guide.campaign_id} for event in feed.events()]
            assert hook.events(len(expected)) == expected
            seen.append([name for name in ("Cabal", "Changeling") if name in str(expected)])
    assert seen == [[], ["Cabal", "Changeling"], ["Changeling"]]


def test_a_webhook_whose_seat_is_removed_waits_for_another_view(guide, player, receiver):
    seat = player.read("me")["player"]
    hook = Hook(guide, receiver, player=seat, types=["faction.*"])
    guide.command("removePlayer", id=seat)
    guide.command("createFaction", name="Cabal", hidden=True)
    happen(guide, "Watch")
    assert "seat has been removed" in hook.becomes("paused")["problem"]
    assert "another view" in guide.refused("resumeWebhook", id=hook.id)["message"]
    assert receiver.attempts == []
    hook.do("updateWebhook", view="SPECTATOR")
    assert "seat" not in hook.read()["problem"]
    hook.do("resumeWebhook")
    assert ["Watch" in event["text"] for event in hook.events(1)] == [True]


def test_a_change_applies_from_the_next_event_even_within_a_backlog(guide, receiver):
    hook, answer = Hook(guide, receiver, view="GUIDE"), Event()
    hook.do("pauseWebhook")
    for name in ("First", "Second"):
        guide.command("createFaction", name=name, hidden=True)
    happen(guide, "Open")
    receiver.script(Reply(after=answer))
    hook.do("resumeWebhook")
    receiver.wait_for_attempts(1)
    with Receiver() as moved:
        hook.do("updateWebhook", url=moved.url, view="SPECTATOR")
        answer.set()
        assert "Open" in moved.wait_for(1)[0].verified(hook.secret)["data"]["text"]
    assert len(receiver.attempts) == 1


def test_several_processes_send_each_event_once_and_in_order(guide, service, receiver, monkeypatch):
    monkeypatch.setattr(sender, "LINGER_SECONDS", 0)
    others = [replace(service, webhook_wakeups=type(service.webhook_wakeups)()) for _ in range(2)]
    hook, feed, campaign = Hook(guide, receiver), Feed(guide), guide.campaign_id
    with Deliverer(others[0]), Deliverer(others[1]):
        for number in range(40):
            happen(guide, number)
            for each in (service, *others):
                each.webhook_wakeups.wake(campaign)
        receiver.wait_for(40)
    assert hook.ids(40) == feed.ids()


def test_any_number_of_dead_receivers_delay_no_other(admin, receiver, monkeypatch):
    monkeypatch.setattr("awen_api.features.webhooks.posting.ATTEMPT_SECONDS", 600)
    with Receiver(SILENCE) as silent, Receiver(DRIP) as dripping:
        for dead in (silent, dripping) * 3:
            guide = admin.found()
            for _ in range(managing.MAX_WEBHOOKS - 1):
                guide.command("createWebhook", url=dead.url)
            happen(guide, "A")
        for dead in (silent, dripping):
            dead.wait_for_attempts(3 * (managing.MAX_WEBHOOKS - 1))
        hook, feed = Hook(guide, receiver), Feed(guide)
        happen(guide, "B", "C")
        assert hook.ids(2) == feed.ids()


def test_a_webhook_with_nothing_to_send_is_not_due(guide, database, receiver, monkeypatch):
    monkeypatch.setattr(sender, "LINGER_SECONDS", 0.1)
    hook = Hook(guide, receiver, types=["exchange.rolled"])
    start = hook.read()["cursor"]
    happen(guide, "A", "B")
    hook.when(lambda seen: seen["cursor"] > start)
    eventually(lambda: not webhooks.due(database, float("inf")))
    assert receiver.attempts == []


def test_after_a_rotation_both_secrets_work_for_a_while(guide, receiver, monkeypatch):
    def rotate():
        return guide.do("rotateWebhookSecret", "NewWebhook { secret }", id=hook.id)["secret"]

    hook = Hook(guide, receiver)
    second = rotate()
    happen(guide, "A")
    assert receiver.wait_for(1)[0].verified(second)["data"] == hook.events(1)[0]
    monkeypatch.setattr(managing, "OLD_SECRET_SECONDS", 0)
    third = rotate()
    happen(guide, "B")
    sent = receiver.wait_for(2)[1]
    sent.verified(third)
    for old in (hook.secret, second):
        with pytest.raises(WebhookVerificationError):
            sent.verified(old)


def test_a_test_is_sent_even_while_paused_and_its_result_is_shown(guide, receiver):
    def tested():
        hook.do("testWebhook")
        return hook.when(lambda seen: seen["last_test"]["delivered"] is not None)["last_test"]

    hook = Hook(guide, receiver, types=["faction.*"])
    hook.do("pauseWebhook")
    happen(guide, "Waits")
    receiver.script(Reply(404))
    assert tested()["message"].startswith("The receiver answered 404. Check the address's path")
    assert tested()["delivered"]
    assert [event["type"] for event in hook.events(1)] == ["webhook.test"]
    assert hook.read()["status"] == "paused"


def test_the_manuals_receiver_prints_an_event(guide, receiver, monkeypatch):
    port, manual = free_port(), Path("docs/webhooks.md").read_text(encoding="utf-8")
    program = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1].replace("9000", str(port))
    hook = Hook(guide, receiver, url=f"http://127.0.0.1:{port}")
    monkeypatch.setenv("WEBHOOK_SECRET", hook.secret)
    with Process([sys.executable, "-c", program]) as example:
        happen(guide, "The Watch")
        example.says("The Watch")
        hook.when(lambda seen: seen["delivered_at"])
