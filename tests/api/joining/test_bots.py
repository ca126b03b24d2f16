"""A bot acting for a seat."""

import json
from contextlib import contextmanager
from urllib.parse import quote

import pytest
from starlette.websockets import WebSocketDisconnect

from awen_api.features.tokens import IssueToken
from awen_api.graph.types import input_for
from awen_api.storage.log import CampaignLog
from tests.support.edge import STARTING
from tests.support.joining import ActingFor, id_of, seat_of, status_of, works

NAMES = "characters { name }"
CHANGES = "subscription { changes { changes { data } } }"


@pytest.fixture
def bjorn(guide):
    return guide.invite("PLAYER", "Bjørn")


@pytest.fixture
def bot(guide, player, bjorn):
    """It has the Guide's role, so that anything of its own that reaches a seat is noticed."""
    return guide.invite("GUIDE", "Dice bot", actsFor=[seat_of(player), seat_of(bjorn)])


@contextmanager
def socket_for(bot, seat):
    with bot.http.websocket_connect("/graphql", ["graphql-transport-ws"]) as socket:
        payload = {"Authorization": f"Bearer {bot.token}", "Awen-Seat": seat}
        socket.send_json({"type": "connection_init", "payload": payload})
        assert socket.receive_json()["type"] == "connection_ack"
        socket.send_json({"type": "subscribe", "id": "1", "payload": {"query": CHANGES}})
        assert socket.receive_json()["type"] == "next"
        yield socket


def test_it_has_the_seats_rights_and_not_its_own(guide, player, bjorn, bot):
    own, other = player.add_character(), bjorn.add_character("Askr")
    acting = ActingFor(bot, "First player")
    changed = {"id": id_of(bot), "name": "Dice bot", "acting_for": "First player"}
    assert acting.read("me") == player.read("me") | changed
    acting.do("rollExchange", character=own, calls=["Jotunn"], threat=1)
    assert acting.refused("rollExchange", character=other, threat=1)["code"] == "FORBIDDEN"
    assert status_of(acting, "createFaction", name="Watch") == 403
    assert status_of(acting, "issueToken", name="Mine", role="player") == 403
    assert acting.get("/v1/tokens").status_code == 403
    assert (bot.read("me")["role"], bot.read("me")["acting_for"]) == ("guide", None)


def test_events_and_the_history_name_both_the_bot_and_the_seat(player, bot):
    hero = player.add_character()
    ActingFor(bot, "First player").do("rollExchange", character=hero, threat=1)
    by = "author actingFor role"
    told = player.campaign(
        f"events(last: 1) {{ events {{ {by} }} }} history(last: 1) {{ nodes {{ {by} }} }}"
    )
    both = {"author": "Dice bot", "actingFor": "First player", "role": "PLAYER"}
    assert told["events"]["events"] == told["history"]["nodes"] == [both]


def test_a_spectator_bot_plays_edge_for_a_seat_unless_it_is_read_only(admin):
    guide = admin.found(ruleset="EDGE")
    bots = [guide.invite("SPECTATOR", actsForAll=True, readOnly=flag) for flag in (False, True)]
    guide.invite("PLAYER", "Later")
    clients = [ActingFor(bots[0], "Later"), ActingFor(bots[1], "Later"), bots[0]]
    assert [status_of(each, "createRegion", name="Coast") for each in clients[1:]] == [403, 403]
    made = clients[0].command("edgeCreateCharacter", name="Isaude", **STARTING)
    assert made["player"] == seat_of(clients[0])


def test_no_cached_reply_passes_between_its_seats(guide, player, bjorn, bot):
    guide.add_character("Spy", hidden=True)
    guide.add_character("Changeling", hidden=True, player=seat_of(player))
    path, tags = f"/v1/campaigns/{guide.campaign_id}/characters", set()
    pairs = [
        (bot, guide),
        (ActingFor(bot, "First player"), player),
        (ActingFor(bot, "bjørn".encode()), bjorn),
    ]
    for client, like in pairs * 2:
        assert client.campaign(NAMES) == like.campaign(NAMES)
        reply = client.get(path)
        assert reply.json() == like.get(path).json()
        assert "Awen-Seat" in reply.headers["vary"]
        tags.add(reply.headers["etag"])
    assert len(tags) == 3
    guide.do("setBotSeats", id=id_of(bot), actsFor=[seat_of(player)])
    assert [client.get(path).status_code for client, _ in pairs] == [200, 200, 403]


def test_each_seat_has_its_own_idempotency_keys_and_jobs(player, bjorn, bot):
    clients = [bot, ActingFor(bot, seat_of(player)), ActingFor(bot, seat_of(bjorn))]
    drafts = [each.do("startDraft", "Draft { id player }", key="k") for each in clients]
    assert [draft["player"] for draft in drafts] == [None, seat_of(player), seat_of(bjorn)]
    by_name = ActingFor(bot, "First player")
    assert by_name.do("startDraft", "Draft { id player }", key="k") == drafts[1]
    jobs = [each.command("submitOddsTable", dice=[1], against=[2])["id"] for each in clients]
    assert [job["id"] for job in by_name.read("jobs")["nodes"]] == [jobs[1]]
    assert [status_of(by_name, "deleteJob", id=job) for job in jobs] == [404, 200, 404]


@pytest.mark.parametrize("name", ["BJØRN".encode(), " bjørn ".encode(), quote("Bjørn")])
def test_a_name_can_be_in_any_case_and_as_any_client_encodes_it(bjorn, bot, name):
    assert seat_of(ActingFor(bot, name)) == seat_of(bjorn)


def test_a_seat_that_cannot_be_had_is_refused_with_its_cause(admin, guide, player, bjorn, bot):
    stranger = admin.found("Elsewhere").invite("PLAYER", "Stranger")
    guide.invite("PLAYER", "Private")
    namesake = guide.invite("PLAYER", "first  player")

    def refusal(client, seat):
        problem = ActingFor(client, seat).get("/v1/me").json()
        return problem["status"], problem["options"]

    offered = ["Bjørn", "First player"]
    assert refusal(bot, "Private") == (403, offered)
    for unknown in ("Nobody", "", "%00", seat_of(stranger)):
        assert refusal(bot, unknown) == (404, offered)
    assert refusal(bot, "First player") == (422, sorted([seat_of(player), seat_of(namesake)]))
    for client in (guide, player, admin):
        assert refusal(client, seat_of(player)) == (403, [])
    assert refusal(bot.using("awen_revoked"), "Private") == (401, [])
    error = ActingFor(bot, "Private").graphql("{ campaign { name } }")["errors"][0]
    assert error["extensions"]["code"] == "FORBIDDEN"
    guide.do("removePlayer", id=(seat := seat_of(bjorn)))
    assert refusal(bot, seat) == (404, ["First player"])


def test_it_cannot_add_or_revoke_a_device(guide, player, bot):
    acting = ActingFor(bot, seat_of(player))
    seated = guide.invite("PLAYER", "Seated bot", player=seat_of(player), bot=True)
    for client in (acting, bot, seated):
        assert status_of(client, "addDevice") == status_of(client, "revokeDevice") == 403
    assert status_of(acting, "revokeDevice", id=id_of(player)) == 403
    assert status_of(acting, "createInvitation", name="A", role="player") == 403
    assert acting.get("/v1/devices").status_code == acting.get("/v1/invitations").status_code == 403
    assert len(player.read("devices")) == len(seated.read("devices")) == 1


def test_only_the_guide_chooses_its_seats(guide, player, bot):
    assert status_of(player, "setBotSeats", id=id_of(bot), acts_for_all=True) == 403
    assert status_of(guide, "setBotSeats", id=id_of(player), acts_for_all=True) == 422
    assert status_of(guide, "setBotSeats", id=id_of(bot), acts_for=["nobody"]) == 404
    assert status_of(guide, "issueToken", name="B", role="spectator", acts_for=["nobody"]) == 404
    assert bot.query("{ devices { bot seatsActedFor { name } } }")["devices"] == [
        {"bot": True, "seatsActedFor": [{"name": "First player"}, {"name": "Bjørn"}]}
    ]
    guide.do("setBotSeats", id=id_of(bot))
    assert (works(bot), works(ActingFor(bot, seat_of(player)))) == (True, False)


def test_each_subscription_has_its_seats_view_and_ends_with_its_permission(guide, player, bot):
    with socket_for(bot, "First player") as first, socket_for(bot, "Bjørn") as second:
        guide.add_character("Changeling", hidden=True, player=seat_of(player))
        assert "Changeling" in str(first.receive_json())
        guide.invite("PLAYER", "First player")  # The name no longer tells which seat is meant.
        assert "Changeling" not in str(second.receive_json())
        assert first.receive_json()["type"] == "next"
        guide.do("setBotSeats", id=id_of(bot), actsFor=[seat_of(player)])
        assert "FORBIDDEN" in str(second.receive_json())
        guide.add_character("Askr")
        assert "Askr" in str(first.receive_json())


@pytest.mark.parametrize("seat", ["Nobody", "", None, 7, "\ud800"])
def test_a_websocket_with_a_bad_seat_is_closed(bot, seat):
    with bot.http.websocket_connect("/graphql", ["graphql-transport-ws"]) as socket:
        payload = {"authorization": f"Bearer {bot.token}", "awen-seat": seat}
        socket.send_text(json.dumps({"type": "connection_init", "payload": payload}))
        with pytest.raises(WebSocketDisconnect) as closed:
            socket.receive_json()
    assert closed.value.code == 4403


def test_an_event_stream_and_a_preflight_take_the_header(anyone, bot):
    asked, stream = {"query": "{ me { actingFor } }"}, {"Accept": "text/event-stream"}
    reply = ActingFor(bot, "First player").post("/graphql", json=asked, headers=stream)
    assert '"actingFor":"First player"' in reply.text
    preflight = {
        "Origin": "https://example.com",
        "Access-Control-Request-Method": "GET",
        "Access-Control-Request-Headers": "authorization, awen-seat",
    }
    allowed = anyone.request("OPTIONS", "/v1/me", headers=preflight).headers
    assert "awen-seat" in allowed["access-control-allow-headers"]


def test_the_log_names_both_through_export_and_import(admin, guide, player, bot, database):
    def last_two(campaign):
        with database.reading() as connection:
            entries = CampaignLog(connection, campaign).entries_before(1000, 2)
        return [(entry.author, entry.role, entry.acting_for) for entry in entries]

    ActingFor(bot, seat_of(player)).add_character()
    bot.add_character("Askr")
    expected = [("Dice bot", "guide", None), ("Dice bot", "player", "First player")]
    assert last_two(guide.campaign_id) == expected
    export = guide.read(f"campaigns/{guide.campaign_id}/export")
    assert sum("acting_for" in action for action in export["history"]) == 1
    assert last_two(admin.post("/v1/campaigns/import", json=export).json()["campaign"]) == expected


@pytest.mark.parametrize("model", [IssueToken, input_for(IssueToken)])
def test_a_request_for_an_ordinary_token_has_the_digest_that_it_always_had(model):
    released = '{"name":"A","expires_at":null,"role":"guide","player":null,"read_only":false}'
    assert model(name="A", role="guide", acts_for=[]).model_dump_json() == released
