"""Secrets are planted everywhere, and then every field and route in the schemas is searched."""

import json
import re
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import pytest

from awen_api.base.webhook_settings import WebhookSettings, parse_networks
from awen_api.features.sample import add_sample
from awen_api.features.webhooks.deliverer import Deliverer
from harness.processes import eventually
from harness.receiver import LOOPBACK, Receiver
from tests.support.edge import STARTING
from tests.support.events import events, recap
from tests.support.routes import every_post_tried, operations
from tests.support.sweeping import GRAPH, everything_read, everything_tried, players_moves
from tests.support.webhooks import rewind_webhooks

WOUND = {"outcome": "INJURE", "injury": {"name": "Wounded"}}
SECRET_NUMBER = 53  # More than anyone's wealth, and on no chart.
# The number counts as a field's value or in a sentence, but not in a revision, an id or a drawing.
BEFORE_A_NUMBER = r'(?<!revision)":|with |that |Threat\D+'
SECRET = re.compile(rf"SECRET|Hidden Ones|(?:{BEFORE_A_NUMBER}){SECRET_NUMBER}\b(?!\.\d)")


class Planted(NamedTuple):
    ruleset: str
    tokens: dict
    campaign: str
    unseen: list
    """The ids of the hidden things."""
    holders: list
    """The ids of those that only hold something hidden, the player's character first."""


@pytest.fixture
def service(service):
    return replace(service, webhooks=WebhookSettings(parse_networks(LOOPBACK)))


def plant_in_awen(admin, service):
    sample = add_sample(service)
    guide, heidrun = admin.using(sample.tokens["guide"]), sample.characters[0]
    world = guide.campaign("factions { id } regions { id }")
    watch, region, hidden = (
        world["factions"][0]["id"],
        world["regions"][0]["id"],
        world["factions"][-1]["id"],
    )

    def make(mutation, kind, **fields):
        return guide.do(mutation, f"{kind} {{ id }}", **fields)["id"]

    villain = guide.add_character("SECRET villain", hidden=True)
    beast = make(
        "createOpponent", "Character", name="Beast", threat=SECRET_NUMBER, threatHidden=True
    )
    guide.do("updateCharacter", id=heidrun, guideNotes="SECRET doom")
    guide.do("updateFaction", id=watch, guideNotes="SECRET bribe")
    guide.do("updateFaction", id=hidden, agenda="SECRET undone")
    guide.do("undo", **guide.campaign("revision"))
    guide.do("updateSite", region=region, marker="CIRCLE", name="SECRET lair", hidden=True)
    guide.do("setScene", present=[heidrun, villain])
    guide.do("assist", character=villain, calls=["Jotunn"], allies=[heidrun])
    guide.do("setInjuries", character=villain, family={"name": "SECRET limp"}, ratings=[1, 2, 3, 4])
    guide.do(
        "setInjuries", character=beast, family={"name": "Binding"}, ratings=[1], binder=villain
    )
    unseen = [
        hidden,
        villain,
        make("createNote", "Note", name="SECRET note"),
        make("createTie", "Tie", character=heidrun, group={"name": "SECRET cult"}, hidden=True),
        make("startProject", "Project", character=villain, name="SECRET plot", target=9, threat=1),
        make("rollExchange", "Exchange", character=heidrun, threat=2, action="SECRET", hidden=True),
    ]
    job = guide.post(
        "/v1/jobs", json={"kind": "power_play", "campaign": guide.campaign_id, "seed": 1}
    )
    secretly = {"threat": SECRET_NUMBER, "threatHidden": True}
    pending = make("declareExchange", "Exchange", character=heidrun, takesTurn=False)
    guide.do("respondToExchange", exchange=pending, **secretly)
    guide.do("callTraits", exchange=pending, side="ACTOR", calls=["Jotunn"])
    overwhelming = {"response": {"entered": {"faces": [6] * SECRET_NUMBER}}}
    holders = [
        heidrun,
        pending,
        beast,
        watch,
        region,
        make("rollExchange", "Exchange", character=heidrun, **secretly, **overwhelming),
        make(
            "rollExchange",
            "Exchange",
            character=villain,
            target=heidrun,
            calls=["Jotunn"],
            stakes=WOUND,
        ),
        make("startProject", "Project", character=heidrun, name="Wall", target=9, **secretly),
        *filter(None, [job.json().get("id")]),
    ]
    return Planted("awen", sample.tokens, sample.campaign, unseen, holders)


def plant_in_edge(admin):
    guide = admin.found("Saltgate", ruleset="EDGE")
    player, spectator = guide.invite("PLAYER"), guide.invite("SPECTATOR")

    def make(mutation, kind, by=guide, **fields):
        return by.do(mutation, f"{kind} {{ id }}", **fields)["id"]

    def roll(character, mutation="edgeTakeRisk", **more):
        return make(mutation, "EdgeRoll", character=character, position="DARING", entered=9, **more)

    isaude = make("edgeCreateCharacter", "EdgeCharacter", player, name="Isaude", **STARTING)
    sheet = {"vinmarh": SECRET_NUMBER, "assets": [{"name": "SECRET dagger"}], **STARTING}
    spy = make("edgeCreateCharacter", "EdgeCharacter", name="SECRET spy", hidden=True, **sheet)
    doom = make("edgeCreateClock", "EdgeClock", name="SECRET", size=SECRET_NUMBER, hidden=True)
    tide = make("edgeCreateClock", "EdgeClock", name="Tide", size=9, guideNotes="SECRET")
    region = make("createRegion", "Region", name="The Shoals")
    guide.do("updateSite", region=region, marker="CIRCLE", name="SECRET lair", hidden=True)
    guide.do("edgeTravel", character=isaude, to={"region": region, "marker": "CIRCLE"})
    guide.do("edgeCorrectCharacter", id=isaude, guideNotes="SECRET doom")
    unnoticed = roll(isaude, hidden=True, intent="SECRET", modifier=SECRET_NUMBER - 9)
    poisoned, stabbed, rally = (
        roll(isaude, hidden=True),
        roll(spy),
        roll(isaude, "edgeRally", ally=spy),
    )
    guide.do("edgeTakeBonus", roll=unnoticed, harm="EGO", words="SECRET foe")
    guide.do("edgeTakeBonus", roll=poisoned, clock=tide, words="SECRET sluice")
    guide.do("edgeTakeConsequence", roll=poisoned, harm="EGO", amount=5, words="SECRET poison")
    guide.do("edgeTakeBonus", roll=stabbed, harm="FOCUS", amount=4, target=isaude, words="SECRET")
    guide.do(
        "edgeTakeConsequence", roll=stabbed, disadvantage="Cold", target=isaude, words="SECRET"
    )
    guide.do("edgeTakeBonus", roll=rally, advantage="SECRET hope", target=spy)
    guide.do("edgeTakeConsequence", roll=rally, clock=doom)
    waiting, settled = guide.get(f"/v1/characters/{isaude}/sheet").json()["pending_harm"]
    guide.do("edgeSettleHarm", harm=settled)
    unseen = [
        spy,
        doom,
        unnoticed,
        poisoned,
        stabbed,
        make("edgeCreateClock", "EdgeClock", name="SECRET plot", size=4, character=spy),
        make("edgeDealHarm", "EdgeHarm", character=spy, attribute="EGO", amount=SECRET_NUMBER),
        make("createFaction", "Faction", name="The Hidden Ones", hidden=True),
    ]
    tokens = {"guide": guide.token, "player": player.token, "spectator": spectator.token}
    return Planted(
        "edge", tokens, guide.campaign_id, unseen, [isaude, waiting, rally, tide, region]
    )


def plant_plugin_data(guide, planted):
    """The Guide's own on what is in sight, and open data on what is hidden. The sweep sends "e"."""
    entry = {"plugin": "e", "key": "e", "data": {"plan": "SECRET"}}
    entries = [
        guide.command("setPluginData", entity_id=planted.holders[0], **entry),
        guide.command("setPluginData", entity_id=planted.unseen[0], visibility="everyone", **entry),
    ]
    return planted._replace(unseen=planted.unseen + [each["id"] for each in entries])


@pytest.fixture(params=["awen", "edge"])
def planted(request, admin, service):
    planted = plant_in_awen(admin, service) if request.param == "awen" else plant_in_edge(admin)
    return plant_plugin_data(admin.using(planted.tokens["guide"]), planted)


def leaks(replies, unseen):
    """For each request that has any: the secrets in its reply, less any id that it supplied."""
    found = {
        request: SECRET.findall(reply) + [id for id in unseen if id in reply and id not in request]
        for request, reply in replies.items()
    }
    return {request: secrets for request, secrets in found.items() if secrets}


def test_the_guide_does_find_the_secrets(anyone, planted):
    guide = anyone.using(planted.tokens["guide"])
    replies = dict(everything_read(guide, planted.campaign, planted.holders[:1]))
    found = {secret for secrets in leaks(replies, planted.unseen).values() for secret in secrets}
    assert {"SECRET", "Hidden Ones", f'":{SECRET_NUMBER}', *planted.unseen} <= found


@pytest.mark.parametrize(
    ("planted", "who"),
    [*product(["awen", "edge"], ["player", "spectator"]), ("awen", "stranger")],
    indirect=["planted"],
)
def test_no_field_or_route_gives_a_secret_away(admin, planted, who):
    client = admin.found("Elsewhere") if who == "stranger" else admin.using(planted.tokens[who])
    replies = dict(everything_read(client, planted.campaign, planted.unseen + planted.holders))
    assert leaks(replies, planted.unseen) == {}
    assert [
        request
        for request, reply in replies.items()
        if "INTERNAL" in reply or "This query costs" in reply
    ] == []
    assert who != "stranger" or not any("Saltgate" in reply for reply in replies.values())


def test_the_whole_past_and_its_recap_give_no_secret_away(anyone, planted):
    def told(who, **view):
        client = anyone.using(planted.tokens[who])
        found = events(client, **view), recap(client, after="0", **view)
        return leaks({who: json.dumps(found, separators=",:")}, planted.unseen)

    assert told("player", view="own") == told("spectator") == told("guide", view="spectator") == {}
    assert "SECRET" in told("guide", view="own")["guide"]


def test_only_a_webhook_with_the_guides_view_is_sent_a_secret(anyone, service, planted):
    guide, player = (anyone.using(planted.tokens[who]) for who in ("guide", "player"))
    views = [{}, {"format": "discord"}, {"player": player.read("me")["player"]}, {"view": "guide"}]
    with Receiver() as receiver:
        for number, view in enumerate(views):
            guide.command("createWebhook", url=f"{receiver.url}/{number}", **view)
        rewind_webhooks(service.database, planted.campaign)
        guide.command("createFaction", name="The End")
        with Deliverer(service):
            eventually(lambda: sum(b"The End" in e.body for e in receiver.accepted) == 4, "the end")
    sent = {f"{e.path} {n}": e.body.decode() for n, e in enumerate(receiver.accepted)}
    assert {request.split()[0] for request in leaks(sent, planted.unseen)} == {"/hook/3"}


def test_no_reply_to_a_players_move_gives_a_secret_away(anyone, planted):
    player = anyone.using(planted.tokens["player"])
    ids, moves = [*planted.unseen[:2], planted.holders[1]], players_moves(planted.ruleset)
    others = [name for name in GRAPH.mutation_type.fields if name not in moves]
    replies = dict(everything_tried(player, moves, ids))
    replies |= everything_tried(
        player, others, ids, lambda _: "{ ... on Problem { message options } }"
    )
    assert leaks(replies, planted.unseen) == {}
    assert [reply for reply in replies.values() if '"errors"' in reply] == []


def test_no_reply_to_a_players_command_over_rest_gives_a_secret_away(anyone, planted):
    player = anyone.using(planted.tokens["player"])
    paths = [path for path in operations("post") if path.startswith("/commands/")]
    replies = dict(every_post_tried(player, paths, [*planted.unseen[:2], planted.holders[1]]))
    assert leaks(replies, planted.unseen) == {}
    assert any('"revision"' in reply for reply in replies.values())


def test_the_odds_of_an_open_exchange_do_not_give_a_hidden_threat_away(admin, service):
    tokens = plant_in_awen(admin, service).tokens

    def odds(role):
        pending = admin.using(tokens[role]).campaign("openExchanges { odds { win } }")
        return pending["openExchanges"][0]["odds"]

    assert (odds("guide") is None, odds("player") is None) == (False, True)
