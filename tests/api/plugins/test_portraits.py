"""A character's portrait is an address, which the service keeps and never loads."""

import pytest

from tests.support.graphs import imported
from tests.support.plugins import in_either_game

FACE = "https://example.com/Björn.png?size=256&v=2#eyes"


def portrait(client, id):
    query = "query ($id: ID!) { node(id: $id) { ... on Playable { portrait } } }"
    return client.query(query, id=id)["node"]["portrait"]


@in_either_game
def test_whoever_controls_a_character_sets_and_clears_it(guide, player, rival, sheets):
    hero = sheets.add(player, portrait=FACE)
    player.do(sheets.update, id=hero, notes="Tall")
    assert portrait(rival, hero) == rival.read(f"characters/{hero}/sheet")["portrait"] == FACE
    assert rival.refused(sheets.update, id=hero, portrait=None)["code"] == "FORBIDDEN"
    guide.do(sheets.update, id=hero, portrait=' HTTP://localhost:30000/my "own" face.png\n')
    assert portrait(rival, hero) == "HTTP://localhost:30000/my%20%22own%22%20face.png"
    player.do(sheets.update, id=hero, portrait=None)
    assert portrait(rival, hero) is None


def test_opponents_random_characters_and_drafts_can_have_one(guide):
    made = [
        guide.command("createOpponent", name="Wolf", threat=2, portrait=FACE),
        guide.command("createRandomCharacter", portrait=FACE),
        guide.command("startDraft", portrait=FACE),
        guide.command("updateDraft", draft=guide.command("startDraft")["id"], portrait=FACE),
    ]
    assert [portrait(guide, each["id"]) for each in made] == [FACE] * 4


@pytest.mark.parametrize(
    ("address", "words"),
    [
        *(
            (address, "http or https address")
            for address in (
                "",
                "javascript:alert(1)",
                "data:image/png;base64,AAAA",
                "file:///face.png",
                "//example.com/face.png",
                "https:example.com",
                "https://",
                "https://exa mple.com",
                "https://example.com/a\nb",
                "https://example.com/\0",
            )
        ),
        ("https://me:secret@example.com/", "a user name or a password"),
        pytest.param("https://example.com/" + "a" * 1981, "2000 characters", id="long"),
        pytest.param("https://example.com/" + "a b" * 600, "2000 characters", id="escaped"),
    ],
)
def test_anything_but_a_web_address_is_refused(guide, address, words):
    refusal = guide.refused("createRandomCharacter", portrait=address)
    assert (refusal["code"], refusal["message"][:8]) == ("INVALID_INPUT", "portrait")
    assert words in refusal["message"]


@in_either_game
def test_it_is_exported_as_it_is_and_never_printed(admin, guide, sheets):
    hero, id = sheets.add(guide), guide.campaign_id
    address = f"https://example.com/{hero}.png"
    guide.do(sheets.update, id=hero, portrait=address)
    file = guide.get(f"/v1/characters/{hero}/export").content
    arrival = guide.post(f"/v1/campaigns/{id}/characters/import", content=file).json()
    copy = imported(admin, guide.get(f"/v1/campaigns/{id}/export").content)
    copied = [portrait(copy, each) for each in copy.read("me")["characters"]]
    assert [arrival["portrait"], *copied] == [address] * 3
    assert (
        "example.com" not in guide.get(f"/v1/characters/{hero}/sheet.html").raise_for_status().text
    )
