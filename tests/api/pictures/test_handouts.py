"""The Guide's working pictures show their secrets, and each can be had as a handout."""

import pytest


@pytest.mark.parametrize("picture", ["map.svg", "factions.svg"])
def test_the_guides_handout_is_the_picture_that_the_table_gets(guide, spectator, picture):
    region = guide.do("createRegion", "Region { id }", name="The Shoals")["id"]
    guide.do("updateSite", region=region, marker="CIRCLE", name="Eels", hidden=True)
    guide.do("createFaction", name="The Watch")
    guide.do("createFaction", name="Eels", hidden=True)
    url = f"/v1/campaigns/{guide.campaign_id}/{picture}"
    assert "Eels" in guide.get(url).text
    assert guide.get(f"{url}?copy=handout").text == spectator.get(url).text
    assert spectator.get(f"{url}?copy=guide").status_code == 403


def test_a_power_play_has_a_handout_once_a_part_of_it_is_revealed(guide, spectator):
    lines = {"deed": "The chain was cut.", "truth": "The mayor did it."}
    id = guide.do("createPowerPlay", "PowerPlay { id }", **lines)["id"]
    url = f"/v1/power-plays/{id}/sheet.html"
    assert "no handout yet" in guide.get(f"{url}?copy=handout").json()["detail"]
    assert spectator.get(f"{url}?copy=guide").status_code == 404
    guide.do("revealPowerPlay", id=id, parts=[{"section": "DEED"}])
    assert guide.get(f"{url}?copy=handout").text == spectator.get(url).text
