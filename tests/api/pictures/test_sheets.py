import pytest

from tests.support.pictures import NAMES, of_class, parsed, words

EDGE = {"endurance": 8, "ego": 6, "focus": 5, "resources": 4, "willpower": 3}


def sheet(client, id, **query):
    return parsed(client.get(f"/v1/characters/{id}/sheet.html", params=query))


def test_traits_are_staggered_by_rating(guide):
    ranks = of_class(sheet(guide, guide.add_character()), "rank")
    assert [(rank[0].text, len(rank[1])) for rank in ranks] == [
        ("4", 1),
        ("3", 2),
        ("2", 3),
        ("1", 4),
    ]


def test_injuries_fill_their_boxes(guide):
    heidrun = guide.add_character()
    guide.do("setInjuries", character=heidrun, family={"name": "Wounded"}, ratings=[1, 2, 3, 4, 7])
    page = sheet(guide, heidrun)
    assert [box.text for box in of_class(page, "boxes")[0].findall("b")] == list("12347")
    assert "A series" in words(page)


def test_a_heavily_used_sheet_is_set_in_smaller_print(guide):
    heidrun = guide.add_character()
    assert sheet(guide, heidrun).get("class") == "roomy"
    guide.do("updateCharacter", id=heidrun, notes="A debt to be repaid.\n" * 70)
    assert sheet(guide, heidrun).get("class") == "small"


def test_a_player_sees_neither_a_hidden_threat_nor_the_guides_notes(guide, player):
    made = guide.do("createOpponent", "Character { id }", name="Wyrm", threat=5, threatHidden=True)
    guide.do("updateCharacter", id=made["id"], guideNotes="Fears bells.")
    assert "Threat 5 Legendary" in words(sheet(guide, made["id"], copy="guide"))
    assert "Fears bells." in words(sheet(guide, made["id"], copy="guide"))
    seen = words(sheet(player, made["id"]))
    assert ("Threat ?" in seen, "Legendary" in seen, "bells" in seen) == (True, False, False)
    assert words(sheet(guide, made["id"])) == seen


@pytest.mark.parametrize(
    ("ruleset", "create", "kind", "fields"),
    [
        ("AWEN", "createOpponent", "Character", {"threat": 5, "threatHidden": True}),
        ("EDGE", "edgeCreateCharacter", "EdgeCharacter", EDGE),
    ],
)
def test_the_guide_prints_a_sheet_just_as_its_player_would(admin, ruleset, create, kind, fields):
    guide = admin.found(ruleset=ruleset)
    player = guide.invite("PLAYER")
    secrets = {"guideNotes": "A changeling.", "hidden": True}
    id = guide.do(create, f"{kind} {{ id }}", name="Jif", **fields, **secrets)["id"]
    assert "changeling" not in words(sheet(guide, id))
    assign = "assignCharacter" if ruleset == "AWEN" else "edgeAssignCharacter"
    guide.do(assign, id=id, **player.query("{ me { player } }")["me"])
    assert words(sheet(guide, id)) == words(sheet(player, id))
    assert "changeling" in words(sheet(guide, id, copy="guide"))
    assert player.get(f"/v1/characters/{id}/sheet.html?copy=guide").status_code == 403


def test_a_hidden_character_has_no_sheet(guide, player):
    villain = guide.add_character(hidden=True)
    assert player.get(f"/v1/characters/{villain}/sheet.html").status_code == 404


@pytest.mark.parametrize("name", NAMES)
def test_any_name_stays_text(guide, name):
    page = sheet(guide, guide.add_character(name, notes=name))
    assert page.find(".//h1").text == page.find(".//title").text == name


def test_an_edge_character_has_a_sheet_of_their_own_game(admin):
    gm = admin.found("Vinmarh", ruleset="EDGE")
    id = gm.do("edgeCreateCharacter", "EdgeCharacter { id }", name="<b>Jif</b>", **EDGE)["id"]
    wound = {"name": "Cut", "kind": "WOUND", "current": 1, "maximum": 2, "attribute": "ENDURANCE"}
    gm.do("edgeCorrectCharacter", id=id, ego={"current": 2, "maximum": 6}, pools=[wound])
    seen = words(sheet(gm, id))
    for wanted in ("<b>Jif</b>", "Endurance 8 of 8", "Ego 2 of 6", "Cut 1 of 2 edge, Endurance"):
        assert wanted in seen


def test_a_player_reads_only_the_revealed_parts_of_a_power_play(guide, player):
    lines = {"title": "<b>Salt</b>", "deed": "The chain was cut.", "truth": "The mayor did it."}
    id = guide.do("createPowerPlay", "PowerPlay { id }", **lines)["id"]
    url = f"/v1/power-plays/{id}/sheet.html"
    assert [line for line in lines.values() if line not in words(parsed(guide.get(url)))] == []
    assert player.get(url).status_code == 404
    guide.do("revealPowerPlay", id=id, parts=[{"section": "DEED"}])
    assert [line for line in lines.values() if line in words(parsed(player.get(url)))] == [
        "The chain was cut."
    ]
