"""Who may manage webhooks, and where their addresses and secrets never show."""

import logging
from dataclasses import replace

import pytest
from starlette.testclient import TestClient

from awen_api.app import create_app
from awen_api.features.webhooks.deliverer import Deliverer
from awen_api.features.webhooks.managing import MAX_WEBHOOKS
from awen_api.storage import webhooks
from harness.clients import ADMIN_KEY, Client
from harness.receiver import Reply
from tests.support.webhooks import Feed, Hook, happen

ABOUT_ONE = (
    *("updateWebhook", "pauseWebhook", "resumeWebhook", "skipWebhookEvents", "testWebhook"),
    *("rotateWebhookSecret", "deleteWebhook"),
)


def test_both_apis_list_what_the_guide_chose(guide, player, receiver):
    seat = player.read("me")["player"]
    plain = guide.command("createWebhook", url=f" {receiver.url}\n")
    assert plain.pop("secret").startswith("whsec_")
    hook = Hook(
        guide, receiver, name="Phone", player=seat, types=[" Waiting.Added", "waiting.added"]
    )
    assert guide.read("webhooks") == [plain, hook.read()]
    usual = {"host": "127.0.0.1", "format": "STANDARD", "status": "ACTIVE"}
    phone = {"name": "Phone", "view": "PLAYER", "types": ["waiting.added"]}
    assert guide.query("{ webhooks { name host format status view types } }")["webhooks"] == [
        usual | {"name": "127.0.0.1", "view": "SPECTATOR", "types": []},
        usual | phone,
    ]
    one = guide.query("query ($id: ID!) { webhook(id: $id) { player } }", id=hook.id)
    assert one["webhook"] == {"player": seat}


def test_an_update_changes_only_what_it_names(guide, player, receiver):
    hook = Hook(guide, receiver, format="DISCORD", player=player.read("me")["player"])
    expected = hook.read()
    for change, effect in (
        ({"name": "Log"}, {"name": "Log"}),
        ({"types": ["faction.*"]}, {"types": ["faction.*"]}),
        ({"url": f"http://localhost:{receiver.port}/"}, {"host": "localhost"}),
        ({"view": "PLAYER", "types": None}, {}),
        ({"view": "GUIDE"}, {"view": "guide", "player": None}),
        ({"format": "STANDARD", "types": []}, {"format": "standard", "types": []}),
    ):
        hook.do("updateWebhook", **change)
        assert hook.read() == (expected := expected | effect)


def test_only_the_campaigns_own_guide_manages_them(admin, guide, player, spectator, receiver):
    hook, stranger = Hook(guide, receiver), admin.found()
    before, reader = hook.read(), guide.invite("GUIDE", readOnly=True)
    for client in (player, spectator, admin, reader):
        assert client.refused("createWebhook", url=receiver.url)["code"] == "FORBIDDEN"
        assert {client.refused(each, id=hook.id)["code"] for each in ABOUT_ONE} == {"FORBIDDEN"}
        for path in ("/v1/webhooks", f"/v1/webhooks/{hook.id}"):
            assert client.get(path).status_code == (200 if client is reader else 403)
    assert {stranger.refused(each, id=hook.id)["code"] for each in ABOUT_ONE} == {"NOT_FOUND"}
    assert (stranger.read("webhooks"), hook.read()) == ([], before)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"url": "/hook"}, "whole URL"),
        ({"types": ["exchange.roled"]}, "exchange.rolled"),
        ({"view": "PLAYER"}, "needs the id of their seat"),
        ({"view": "GUIDE", "player": "nobody"}, "Only a player's view"),
        ({"player": "nobody"}, "nobody"),
    ],
)
def test_a_bad_choice_is_refused_and_changes_nothing(guide, receiver, fields, cause):
    hook = Hook(guide, receiver)
    before = guide.read("webhooks")
    assert cause in str(guide.refused("createWebhook", **{"url": receiver.url} | fields))
    assert cause in str(guide.refused("updateWebhook", id=hook.id, **fields))
    assert guide.read("webhooks") == before


def test_no_refusal_repeats_the_address(guide, receiver):
    url = f"{receiver.url}/hunter2"
    document = "mutation ($input: CreateWebhookInput!) { createWebhook(input: $input) { %s } }"
    for fields in ({"url": url, "typo": 1}, {"url": url + "a" * 2000}, {"url": url, "view": 3}):
        over_rest = guide.post("/v1/commands/createWebhook", json=fields).text
        over_graphql = guide.graphql(document % "... on Problem { message }", input=fields)
        assert "hunter2" not in f"{over_rest} {over_graphql}"
    assert guide.read("webhooks") == []


def test_a_campaign_has_only_so_many(guide, receiver):
    hooks = [Hook(guide, receiver) for _ in range(MAX_WEBHOOKS)]
    assert guide.refused("createWebhook", url=receiver.url)["code"] == "TOO_LARGE"
    guide.do("deleteWebhook", "Removed { id }", id=hooks[0].id)
    Hook(guide, receiver)


def test_they_go_with_their_campaign(guide, database, receiver):
    Hook(guide, receiver)
    guide.command("deleteCampaign", id=guide.campaign_id)
    assert not webhooks.any_exist(database)


def test_the_address_and_secret_are_shown_and_stored_nowhere(
    guide, receiver, delivering, stored_text, caplog
):
    caplog.set_level(logging.INFO, "awen_api")
    caplog.set_level(logging.INFO, "httpcore")
    url, campaign = f"{receiver.url}/hunter2?key=hunter2", f"campaigns/{guide.campaign_id}"
    hook, again = (Hook(guide, receiver, url=url, key="once") for _ in range(2))
    assert (again.id, again.secret) == (hook.id, hook.secret)
    rotated = [
        guide.do("rotateWebhookSecret", "NewWebhook { secret }", id=hook.id, key="twice")["secret"]
        for _ in range(2)
    ]
    assert rotated[0] == rotated[1] != hook.secret
    receiver.default = Reply(404, {"Location": url}, f"Cannot POST {url}".encode())
    happen(guide, "A")
    hook.becomes("retrying")
    reads = ("webhooks", f"{campaign}/export", f"{campaign}/history", f"{campaign}/events")
    everything = str([*map(guide.read, reads), stored_text(), caplog.text])
    assert f"Webhook {hook.id} is failing" in caplog.text
    for secret in ("hunter2", hook.secret[6:], rotated[0][6:]):
        assert secret not in everything
    assert hook.id not in str(guide.read(f"{campaign}/export"))


def test_under_a_new_admin_key_they_wait_for_the_old_key_or_a_new_address(guide, service, receiver):
    hook, feed = Hook(guide, receiver), Feed(guide)
    happen(guide, "A")
    rekeyed = replace(service, admin_key="another key")
    with Deliverer(replace(rekeyed, webhooks=replace(service.webhooks, key=ADMIN_KEY))):
        assert hook.ids(1) == feed.ids()
    with TestClient(create_app(rekeyed)) as http, Deliverer(rekeyed):
        hook.guide = guide = Client(http, guide.token)
        happen(guide, "B")
        assert "AWEN_WEBHOOK_KEY" in hook.becomes("paused")["problem"]
        for mutation in ("resumeWebhook", "testWebhook", "rotateWebhookSecret"):
            assert guide.refused(mutation, id=hook.id)["code"] == "CONFLICT"
        hook.do("pauseWebhook")
        hook.do("updateWebhook", url=receiver.url)
        secret = guide.command("rotateWebhookSecret", id=hook.id)["secret"]
        hook.do("resumeWebhook")
        assert receiver.wait_for(2)[1].verified(secret)["data"]["id"] == feed.ids()[1]
