"""Receivers that fail: backing off, pausing and skipping, with nothing lost on the way."""

from dataclasses import replace
from datetime import datetime, timedelta
from email.utils import formatdate

import pytest

from awen_api.base.webhook_settings import WebhookSettings
from awen_api.features.webhooks import outcomes, progress
from awen_api.features.webhooks.deliverer import Deliverer
from awen_api.storage.webhook_records import WebhookFormat
from harness.receiver import HANG_UP, Reply
from tests.support.webhooks import Feed, Hook, happen


def test_a_failed_event_is_retried_under_one_id_before_any_later_one(
    guide, receiver, delivering, quick_retries
):
    hook, feed = Hook(guide, receiver), Feed(guide)
    receiver.script(Reply(500), HANG_UP, Reply(302, {"Location": "/elsewhere"}))
    happen(guide, "A", "B")
    first, second = feed.ids()
    assert hook.ids(2) == [first, second]
    assert [each.id for each in receiver.attempts] == [first] * 4 + [second]
    seen = hook.when(lambda seen: seen["cursor"] >= second)
    assert (seen["status"], seen["problem"], seen["failing_since"]) == ("active", None, None)
    assert [each["http_status"] for each in seen["failures"]] == [302, None, 500]
    assert "Redirects are not followed" in seen["failures"][0]["message"]


def test_retries_start_within_seconds_and_slow_down_to_a_limit():
    delays = [progress.retry_delay(attempts) for attempts in (1, 2, 5, 9, 10**6)]
    assert delays[:4] == sorted(delays[:4])
    assert (delays[0] <= 1, 240 <= delays[-1] <= 300) == (True, True)


@pytest.mark.parametrize(
    ("header", "wait"),
    [
        *(("120", 120), ("0.5", 0.5), ("9" * 400, 3600), ("-1", 0), ("nan", 0), ("soon", 0)),
        (formatdate(1090, usegmt=True), 90),
        (formatdate(10, usegmt=True), 0),
        ("Thu Jan  1 00:18:10 1970", 90),
    ],
)
def test_retry_after_is_seconds_or_a_date_within_a_limit(header, wait):
    reply = outcomes.Reply(503, {"retry-after": header}, b"")
    assert outcomes.outcome_of(reply, WebhookFormat.STANDARD, now=1000).wait == wait


def test_retry_after_is_honoured_until_the_guide_says_otherwise(guide, receiver, delivering):
    hook = Hook(guide, receiver)
    receiver.script(Reply(429, {"Retry-After": "600"}))
    happen(guide, "A")
    retry_at = datetime.fromisoformat(hook.becomes("retrying")["retry_at"]).timestamp()
    assert retry_at >= receiver.attempts[0].at + 600
    happen(guide, "B")
    assert len(receiver.attempts) == 1
    hook.do("resumeWebhook")
    assert len(hook.events(2)) == 2


@pytest.mark.parametrize(("status", "why"), [(410, "wants no more"), (500, "It failed for")])
def test_a_receiver_that_is_gone_is_paused_and_loses_nothing(
    guide, receiver, delivering, monkeypatch, status, why
):
    monkeypatch.setattr(progress, "PAUSED_AFTER", timedelta(0))
    hook, feed = Hook(guide, receiver), Feed(guide)
    receiver.script(Reply(status))
    happen(guide, "A")
    assert why in hook.becomes("paused")["problem"]
    happen(guide, "B", "C")
    assert hook.do("resumeWebhook") == "ACTIVE"
    assert hook.ids(3) == feed.ids()


def test_the_guide_sees_an_event_that_is_never_accepted_and_skips_it(
    guide, receiver, delivering, quick_retries, monkeypatch
):
    monkeypatch.setattr(progress, "FAILURES_KEPT", 2)
    hook, feed = Hook(guide, receiver), Feed(guide)
    assert "not stuck" in guide.refused("skipWebhookEvents", id=hook.id)["message"]
    receiver.default = Reply(422)
    happen(guide, "Poison", "Fine")
    poison, fine = feed.ids()
    receiver.wait_for_attempts(5)
    hook.do("pauseWebhook")
    failures = hook.read()["failures"]
    assert [(each["event"], "Poison" in each["text"]) for each in failures] == [(poison, True)] * 2
    assert "skipWebhookEvents" in failures[0]["message"]
    assert guide.refused("skipWebhookEvents", id=hook.id, event=fine)["code"] == "CONFLICT"
    hook.do("skipWebhookEvents", event=poison)
    assert hook.read()["cursor"] == poison
    receiver.default = Reply()
    hook.do("resumeWebhook")
    hook.when(lambda seen: seen["cursor"] >= fine)
    assert hook.ids(1)[-1] == fine


def test_a_whole_backlog_can_be_skipped(guide, receiver, delivering):
    hook = Hook(guide, receiver)
    hook.do("pauseWebhook")
    happen(guide, "A", "B")
    hook.do("skipWebhookEvents", all=True)
    hook.do("resumeWebhook")
    feed = Feed(guide)
    happen(guide, "C")
    assert hook.ids(1) == feed.ids()


def test_the_address_is_judged_again_when_connecting(guide, service, receiver):
    hook = Hook(guide, receiver)
    happen(guide, "A")
    with Deliverer(replace(service, webhooks=WebhookSettings())):
        assert "not on the public internet" in hook.becomes("retrying")["problem"]
    assert receiver.connections == []


def test_a_fault_in_the_server_is_shown_and_retried(guide, receiver, delivering, monkeypatch):
    hook = Hook(guide, receiver)
    with monkeypatch.context() as patch:
        patch.setattr("awen_api.features.webhooks.backlog.events_after", None)
        happen(guide, "A")
        assert "The server failed" in hook.becomes("retrying")["problem"]
    assert len(hook.events(1)) == 1
