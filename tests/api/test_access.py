import pytest

from harness.sheets import RAIDER, rated


def error_code(reply):
    return reply["errors"][0]["extensions"]["code"]


def test_only_the_admin_key_creates_campaigns(anyone, guide):
    assert anyone.refused("createCampaign", name="Mine")["code"] == "UNAUTHENTICATED"
    assert guide.refused("createCampaign", name="Mine")["code"] == "FORBIDDEN"


def test_the_admin_key_does_not_read_campaigns(admin, guide):
    assert admin.get(f"/v1/characters/{guide.add_character()}/sheet").status_code == 403


@pytest.mark.parametrize("token", [None, "awen_made_up"])
def test_a_sheet_needs_a_valid_token(anyone, guide, token):
    response = anyone.using(token).get(f"/v1/characters/{guide.add_character()}/sheet")
    assert response.status_code == 401
    assert response.headers["content-type"] == "application/problem+json"
    assert response.headers["www-authenticate"] == "Bearer"


def test_a_token_reaches_only_its_own_campaign(admin, guide):
    heidrun, stranger = guide.add_character(), admin.found("Elsewhere")
    roll = {"character": heidrun, "calls": [], "threat": 1}
    assert stranger.get(f"/v1/characters/{heidrun}/sheet").status_code == 404
    for campaign in (guide.campaign_id, stranger.campaign_id):
        assert stranger.post(f"/v1/campaigns/{campaign}/exchanges", json=roll).status_code == 404
    query = "query ($id: ID!) { campaign(id: $id) { name } }"
    assert error_code(stranger.graphql(query, id=guide.campaign_id)) == "NOT_FOUND"
    assert stranger.refused("deleteCharacter", id=heidrun)["code"] == "NOT_FOUND"
    assert stranger.refused("deleteCampaign", id=guide.campaign_id)["code"] == "NOT_FOUND"


def test_a_player_acts_only_for_their_own_characters(guide, player):
    theirs, other = player.add_character(), guide.add_character("Askr")
    player.do("rollExchange", character=theirs, calls=["Jotunn"], threat=1)
    refusal = player.refused("rollExchange", character=other, calls=["Jotunn"], threat=1)
    assert (refusal["code"], refusal["message"]) == ("FORBIDDEN", "You do not play Askr.")
    guide.do("assignCharacter", id=other, player=player.query("{ me { player } }")["me"]["player"])
    player.do("rollExchange", character=other, calls=["Jotunn"], threat=1)


def test_a_player_cannot_write_their_own_wealth(player):
    heidrun = player.add_character()
    assert player.refused("updateCharacter", id=heidrun, wealth=900)["code"] == "FORBIDDEN"
    assert player.do("updateCharacter", "Character { notes }", id=heidrun, notes="Owes Jif.")


def test_spectators_and_read_only_tokens_change_nothing(guide, spectator):
    for client in (spectator, guide.invite("GUIDE", readOnly=True)):
        assert client.campaign("name") == {"name": "The Salt Road"}
        refusal = client.refused("createCharacter", name="Askr", traits=rated(RAIDER))
        assert refusal["code"] == "FORBIDDEN"
        assert client.refused("issueToken", name="More", role="GUIDE")["code"] == "FORBIDDEN"
        assert client.refused("deleteCampaign", id=guide.campaign_id)["code"] == "FORBIDDEN"


def test_a_revoked_token_stops_at_once(guide, spectator):
    issued = guide.query("{ tokens { id role } }")["tokens"]
    guide.do("revokeToken", id=next(t["id"] for t in issued if t["role"] == "SPECTATOR"))
    assert error_code(spectator.graphql("{ campaign { name } }")) == "UNAUTHENTICATED"


def test_removing_a_seat_stops_its_tokens(guide, player):
    guide.do("removePlayer", id=player.query("{ me { player } }")["me"]["player"])
    assert error_code(player.graphql("{ campaign { name } }")) == "UNAUTHENTICATED"


def test_a_hidden_faction_is_in_no_list_reference_or_error(guide, player):
    secret = guide.do("createFaction", "Faction { id }", name="The Hidden Ones", hidden=True)["id"]
    guide.do("createFaction", name="The Watch", opposedBy=[secret], guideNotes="Bought.")
    assert player.campaign("factions { name opposedBy guideNotes }") == {
        "factions": [{"name": "The Watch", "opposedBy": [], "guideNotes": ""}]
    }
    query = "query ($id: ID!) { faction(id: $id) { name } }"
    hidden, missing = player.graphql(query, id=secret), player.graphql(query, id="0" * 20)
    assert str(hidden).replace(secret, "0" * 20) == str(missing)


def test_no_secret_is_stored_though_a_retry_gets_the_same_one(admin, stored_text):
    first, again = (
        admin.do("createCampaign", "NewCampaign { guideToken }", key="k", name="Once")
        for _ in range(2)
    )
    assert first == again
    assert admin.using(first["guideToken"]).campaign("name") == {"name": "Once"}
    assert "Once" in stored_text()
    assert first["guideToken"] not in stored_text()
    assert admin.token not in stored_text()
