"""People adding and revoking their own devices."""

from datetime import UTC, datetime, timedelta

import pytest

from awen_api.features.joining import devices
from tests.support.joining import (
    another_device,
    from_now,
    id_of,
    joined,
    redeem,
    seat_of,
    status_of,
    works,
)


def expiry_of(client):
    (own,) = (each for each in client.read("devices") if each["current"])
    return own["expires_at"] and datetime.fromisoformat(own["expires_at"])


@pytest.mark.parametrize("role", ["GUIDE", "PLAYER", "SPECTATOR"])
@pytest.mark.parametrize("read_only", [False, True])
def test_a_device_is_the_same_person_with_the_same_rights(guide, role, read_only):
    first = guide.invite(role, "Ash", readOnly=read_only)
    made = first.do("addDevice", "Invitation { link expiresAt }", device="Phone")
    assert datetime.fromisoformat(made["expiresAt"]) <= datetime.now(UTC) + timedelta(minutes=15)
    phone = joined(guide, {"code": made["link"]})
    assert phone.read("me") | {"id": ""} == first.read("me") | {"id": ""}
    assert phone.query("{ devices { device deviceOf current } }")["devices"] == [
        {"device": None, "deviceOf": None, "current": False},
        {"device": "Phone", "deviceOf": id_of(first), "current": True},
    ]
    first.do("revokeDevice", id=id_of(phone))
    assert (works(first), works(phone)) == (True, False)


def test_naming_a_device_does_not_change_whom_the_log_names(guide, player):
    another_device(player, device="Guide").add_character()
    last = guide.campaign("history(last: 1) { nodes { author } }")["history"]["nodes"]
    assert last == [{"author": "First player"}]


def test_a_device_never_outlasts_the_token_that_added_it(guide):
    guest = guide.invite("PLAYER", expiresAt=from_now(hours=4))
    for fields in ({}, {"token_expires_at": from_now(days=9)}):
        assert expiry_of(another_device(guest, **fields)) == expiry_of(guest)
    brief = another_device(guest, token_expires_at=from_now(hours=1))
    same, pending, briefly = another_device(guest), guest.command("addDevice"), expiry_of(brief)
    guide.do("expireToken", id=id_of(guest), at=from_now(hours=2))
    assert expiry_of(same) == expiry_of(joined(guide, pending)) == expiry_of(guest) > briefly
    guide.do("expireToken", id=id_of(guest), at=None)
    assert (expiry_of(same), expiry_of(brief)) == (None, briefly)
    guide.do("expireToken", id=id_of(guest), at=from_now(minutes=5))
    assert expiry_of(brief) == expiry_of(guest) < briefly


def test_nobody_sees_or_revokes_anothers_devices(admin, guide, player, spectator):
    namesakes = guide.invite("PLAYER", "First player"), guide.invite("SPECTATOR")
    everyone = [guide, player, spectator, *namesakes, admin.found("Elsewhere")]
    pending = player.command("addDevice")
    for client in everyone:
        assert [each["id"] for each in client.read("devices")] == [id_of(client)]
        for other in everyone:
            assert other is client or status_of(client, "revokeDevice", id=id_of(other)) == 404
    assert status_of(namesakes[0], "revokeInvitation", id=pending["id"]) == 404
    assert player.read("invitations") == guide.read("invitations") != []
    player.do("revokeInvitation", id=pending["id"])
    assert redeem(guide, pending["code"]).status_code == 404
    assert admin.get("/v1/devices").status_code == status_of(admin, "addDevice") == 403


def test_a_player_who_is_invited_back_revokes_the_phone_that_they_lost(guide, player):
    pending, seat = player.command("addDevice"), seat_of(player)
    new = joined(guide, guide.command("createInvitation", name="Ash", role="player", player=seat))
    new.do("revokeDevice", id=id_of(player))
    assert (works(new), works(player)) == (True, False)
    assert redeem(guide, pending["code"]).status_code == 404


def test_a_lesser_device_cannot_lock_its_owner_out(guide, player):
    pending = player.command("addDevice")
    for limit in ({"read_only": True}, {"token_expires_at": from_now(hours=3)}):
        lesser = another_device(player, **limit)
        assert status_of(lesser, "revokeDevice", id=id_of(player)) == 403
        assert status_of(lesser, "revokeInvitation", id=pending["id"]) == 403
        lesser.do("revokeDevice")
        assert not works(lesser)


def test_a_read_only_token_that_is_shared_cannot_be_signed_out(guide, player):
    overlay = guide.invite("PLAYER", "Overlay", player=seat_of(player), readOnly=True)
    assert [each["name"] for each in overlay.read("devices")] == ["Overlay"]
    assert status_of(overlay, "revokeDevice") == 403
    assert status_of(another_device(overlay), "revokeDevice", id=id_of(overlay)) == 403


def test_a_guide_signs_out_only_while_an_equal_device_remains(guide):
    guide.command("addDevice")
    another_device(guide, read_only=True)
    another_device(guide, token_expires_at=from_now(days=1))
    assert guide.refused("revokeDevice")["code"] == "CONFLICT"
    phone = another_device(guide)
    guide.do("revokeDevice")
    assert (works(guide), works(phone)) == (False, True)
    assert phone.refused("revokeDevice", id=id_of(phone))["code"] == "CONFLICT"


@pytest.mark.parametrize("has_signed_out", [False, True])
def test_revoking_someones_first_token_removes_them_altogether(guide, spectator, has_signed_out):
    first, phone = id_of(spectator), another_device(spectator)
    tablet, lost, pending = another_device(phone), another_device(phone), phone.command("addDevice")
    guide.do("revokeToken", id=id_of(lost))
    if has_signed_out:
        spectator.do("revokeDevice")
    assert [works(each) for each in (phone, tablet, lost)] == [True, True, False]
    guide.do("revokeToken", id=first)
    assert [token["name"] for token in guide.read("tokens")] == ["Guide"]
    assert redeem(guide, pending["code"]).status_code == 404


def test_a_guide_who_revokes_their_first_token_keeps_their_devices(guide):
    phone, tablet = another_device(guide), another_device(guide)
    phone.do("revokeToken", id=id_of(guide))
    assert [works(each) for each in (guide, phone, tablet)] == [False, True, True]


def test_one_person_adds_at_most_twenty_devices_at_a_time(guide, player, let_pass):
    latest = another_device(player)
    for _ in range(18):
        latest = another_device(latest, token_expires_at=from_now(hours=1))
    latest.command("addDevice")
    assert status_of(player, "addDevice") == status_of(latest, "addDevice") == 413
    let_pass(3601)
    another_device(player)
    assert len(player.read("devices")) == len(guide.read("tokens")) - 1 == 3


def test_devices_leave_the_last_tokens_to_the_guide(guide, player, monkeypatch):
    monkeypatch.setattr(devices, "TOKENS_KEPT_FOR_THE_GUIDE", devices.MAX_TOKENS - 3)
    pending = player.command("addDevice")
    another_device(player)
    assert status_of(player, "addDevice") == redeem(guide, pending["code"]).status_code == 413
    assert works(joined(guide, guide.command("createInvitation", name="Ash", role="player")))
