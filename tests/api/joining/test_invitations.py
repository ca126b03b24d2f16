"""Inviting someone with a code that works once."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from starlette.testclient import TestClient

from awen_api.app import create_app
from awen_api.features import tokens
from awen_api.features.housekeeping import Housekeeping
from awen_api.features.joining import invitations as inviting
from awen_api.features.joining.codes import ALPHABET, read_code
from awen_api.storage.tables import guessers, invitations
from awen_core.campaign.players import Player
from harness.clients import Client
from harness.processes import eventually
from tests.support.joining import from_now, id_of, joined, redeem, seat_of, status_of, works

DAY = 86_400
INVITE = """mutation ($key: String) {
  createInvitation(input: {name: "Late joiner", role: PLAYER}, idempotencyKey: $key) {
    ... on Invitation { code qr }
  }
}"""


def invite(guide, name="Late joiner", role="player", **fields):
    return guide.command("createInvitation", name=name, role=role, **fields)


def seats(guide):
    return [seat["name"] for seat in guide.campaign("players { name }")["players"]]


@pytest.mark.parametrize("ruleset", ["AWEN", "EDGE"])
def test_a_code_gives_one_token_and_a_seat_is_made_only_then(admin, ruleset):
    guide = admin.found(ruleset=ruleset)
    made = guide.query(INVITE)["createInvitation"]
    assert re.fullmatch(f"[{ALPHABET}]{{5}}-[{ALPHABET}]{{5}}", made["code"])
    assert seats(guide) == []
    admission = redeem(guide, made["code"]).json()
    me = guide.using(admission.pop("token")).read("me")
    assert (me["role"], me["name"], me["campaign"]) == ("player", "Late joiner", guide.campaign_id)
    same = {name: me[name] for name in ("name", "campaign", "role", "player", "read_only")}
    assert admission == same | {"campaign_name": "The Salt Road", "expires_at": None}
    assert seats(guide) == ["Late joiner"]
    last = guide.campaign("history(last: 1) { nodes { author command } }")["history"]["nodes"]
    assert last == [{"author": "Guide", "command": "addPlayer"}]
    assert redeem(guide, made["code"]).status_code == 404
    assert guide.read("invitations") == []


def test_both_apis_redeem_without_a_token_or_with_a_stale_one(anyone, guide):
    for client in (anyone, anyone.using("awen_revoked")):
        code = invite(guide, role="spectator")["code"]
        admission = client.do("redeemInvitation", "Admission { token role player }", code=code)
        assert works(anyone.using(admission.pop("token")))
        assert admission == {"role": "SPECTATOR", "player": None}
        assert client.refused("redeemInvitation", code=code)["code"] == "NOT_FOUND"
        assert client.command("redeemInvitation", code=invite(guide)["code"])["role"] == "player"


def test_an_invitation_can_name_a_seat_and_limit_its_token(guide, player):
    until = from_now(hours=4)
    made = invite(guide, "Stand-in", player=seat_of(player), read_only=True, token_expires_at=until)
    assert datetime.fromisoformat(made["expires_at"]) == datetime.fromisoformat(until)
    (token,) = joined(guide, made).read("devices")
    assert (token["player"], token["read_only"]) == (seat_of(player), True)
    assert token["expires_at"] == made["token_expires_at"]
    assert seats(guide) == ["First player"]


@pytest.mark.parametrize(
    "typed",
    [
        "01825-VACDE",
        "01825vacde",
        " 018 25v\tacde\n",
        "oIbZs\u2013uacde",
        "OlBzS_Uacde.",
        "\uff10\uff11825\u00a0VAC\u200bDE",
        "https://example.com/awen/#invite=01825-VACDE",
        "Here: https://example.com/#view=odds&invite=01825-VACDE&x=1 see you",
    ],
)
def test_a_code_is_read_however_it_is_typed(typed):
    assert read_code(typed) == "01825VACDE"


def test_a_code_is_redeemed_as_typed_or_as_its_link(guide):
    assert redeem(guide, invite(guide)["code"].lower().replace("-", " ")).status_code == 200
    assert redeem(guide, invite(guide)["link"]).status_code == 200
    assert "this has 9" in redeem(guide, "ACDEF-GHJK").json()["detail"]
    assert "A to Z" in redeem(guide, "ACDEF-GHJKЖ").json()["detail"]


@pytest.mark.parametrize(
    ("public_url", "host", "base"),
    [
        (None, "192.168.1.5:8000", "http://192.168.1.5:8000"),
        (None, "[::1]:8000", "http://[::1]:8000"),
        (None, '"><not a host>', "http://testserver:80"),
        ("https://example.com/", "inner:8000", "https://example.com"),
        ("https://example.com/awen", "inner:8000", "https://example.com/awen"),
    ],
)
def test_the_link_starts_with_the_public_url_or_the_requests(
    service, guide, public_url, host, base
):
    app = create_app(replace(service, public_url=public_url))
    made = Client(TestClient(app), guide.token).post(
        "/v1/commands/createInvitation",
        json={"name": "A", "role": "player"},
        headers={"Host": host},
    )
    assert made.json()["link"] == f"{base}/#invite={made.json()['code']}"
    assert made.json()["qr"].startswith('<svg xmlns="http://www.w3.org/2000/svg"')


def test_retries_get_the_same_code_and_token_though_neither_is_stored(guide, stored_text, let_pass):
    first, again = (guide.query(INVITE, key="k")["createInvitation"] for _ in range(2))
    assert first == again
    assert len(guide.read("invitations")) == 1
    stored = stored_text()
    admission = redeem(guide, first["code"], "mine").json()
    assert redeem(guide, first["code"].lower(), "mine").json() == admission
    assert [redeem(guide, first["code"], key).status_code for key in ("other", None)] == [404, 404]
    assert seats(guide) == ["Late joiner"]
    stored += stored_text() + guide.get(f"/v1/campaigns/{guide.campaign_id}/export").text
    for secret in (first["code"], first["code"].replace("-", ""), admission["token"]):
        assert secret not in stored
    let_pass(3601)
    assert redeem(guide, first["code"], "mine").status_code == 404
    assert works(guide.using(admission["token"]))


def test_one_key_with_two_codes_gives_two_tokens(guide):
    one, other = (redeem(guide, invite(guide, name)["code"], "1").json() for name in "AB")
    assert (one["name"], other["name"]) == ("A", "B")


def test_the_database_alone_cannot_tell_a_right_code(service, guide):
    code, app = invite(guide)["code"], create_app(replace(service, admin_key="another key"))
    assert redeem(Client(TestClient(app)), code).status_code == 404
    assert redeem(guide, code).status_code == 200


def test_a_code_lasts_a_week_unless_told_otherwise_and_is_then_swept(
    guide, database, let_pass, rows_in
):
    usual, long = invite(guide), invite(guide, expires_at=from_now(days=29))
    left = datetime.fromisoformat(usual["expires_at"]) - datetime.now(UTC)
    assert timedelta(days=6.9) < left <= timedelta(days=7)
    let_pass(7 * DAY)
    assert redeem(guide, usual["code"]).status_code == 404
    assert [each["id"] for each in guide.read("invitations")] == [long["id"]]
    let_pass(DAY)
    with Housekeeping(database):
        eventually(lambda: len(rows_in(invitations) + rows_in(guessers)) == 1, "the sweep")
    assert works(joined(guide, long))


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"expires_at": from_now(days=31)}, 422),
        ({"expires_at": from_now(days=-1)}, 422),
        ({"token_expires_at": from_now(days=-1)}, 422),
        ({"name": "\u200b"}, 422),
        ({"player": "nobody"}, 404),
        ({"role": "guide", "player": "any"}, 422),
    ],
)
def test_a_bad_invitation_is_refused(guide, fields, status):
    assert (
        status_of(guide, "createInvitation", **{"name": "A", "role": "player"} | fields) == status
    )
    assert guide.read("invitations") == []


def test_only_the_guide_invites_lists_and_revokes(admin, guide, player, spectator):
    fields = {"name": "Late joiner", "role": "PLAYER", "player": seat_of(player)}
    made = guide.do("createInvitation", "Invitation { id typed: code }", **fields)
    reader = guide.invite("GUIDE", readOnly=True)
    for client in (player, spectator, reader, admin):
        assert status_of(client, "createInvitation", name="A", role="spectator") == 403
    for client in (player, spectator, admin.found("Elsewhere")):
        assert client.read("invitations") == []
        assert status_of(client, "revokeInvitation", id=made["id"]) == 404
    assert status_of(reader, "revokeInvitation", id=made["id"]) == 403
    assert guide.query("{ invitations { name seat { name } } }")["invitations"] == [
        {"name": "Late joiner", "seat": {"name": "First player"}}
    ]
    assert made["typed"] not in guide.get("/v1/invitations").text
    guide.do("revokeInvitation", id=made["id"])
    assert redeem(guide, made["typed"]).status_code == 404


def test_an_invitation_dies_with_its_seat_its_maker_or_its_campaign(guide, player, let_pass):
    revoked, lapsed = guide.invite("GUIDE"), guide.invite("GUIDE", expiresAt=from_now(hours=1))
    made = [invite(guide, player=seat_of(player)), invite(revoked), invite(lapsed)]
    guide.do("removePlayer", id=seat_of(player))
    guide.do("revokeToken", id=id_of(revoked))
    let_pass(3601)
    assert [redeem(guide, each["code"]).status_code for each in made] == [404] * 3
    assert guide.read("invitations") == []
    last = invite(guide)
    guide.do("deleteCampaign", id=guide.campaign_id)
    assert redeem(guide, last["code"]).status_code == 404


def test_replacing_the_guides_token_ends_their_invitations(admin, guide):
    made = invite(guide, role="guide")
    admin.command("replaceGuideToken", campaign=guide.campaign_id)
    assert redeem(guide, made["code"]).status_code == 404


def test_a_full_campaign_refuses_a_code_without_spending_it(guide, monkeypatch):
    monkeypatch.setattr(inviting, "MAX_PENDING", 2)
    first, second = invite(guide), invite(guide)
    assert status_of(guide, "createInvitation", name="A", role="spectator") == 413
    one = joined(guide, first)
    for owner, limit, most in ((tokens, "MAX_TOKENS", 2), (Player, "limit", 1)):
        with monkeypatch.context() as full:
            full.setattr(owner, limit, most)
            assert status_of(guide, "createInvitation", name="A", role="player") == 413
            assert redeem(guide, second["code"]).status_code == 413
    assert seat_of(joined(guide, second)) != seat_of(one)
