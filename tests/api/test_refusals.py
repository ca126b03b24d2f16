"""Input as people write it: taken where its meaning is clear, and else refused in plain words."""

import json
from codecs import BOM_UTF8

import pytest

from awen_api.features.export.outline import CHUNK
from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.game import Game
from awen_core.campaign.players import AddPlayer, Player
from awen_core.dice import ScriptedDice
from awen_core.refusals import TooLarge

JSON = {"Content-Type": "application/json"}
FIGHT = {"kind": "fight", "party": [{"name": "Zoë", "dice": 4}], "foes": [{"dice": 3}]}
AXE = {"name": "Axe", "effect": "BOOST", "durability": "PERMANENT", "rating": 1}
BLANKS = ["", "   ", "\u00a0\u3000", "\u200b", "\u200f \ufeff", "\u3164", "\u2800", "\ufe0f"]


@pytest.fixture
def export(guide):
    guide.add_character("Zoë")
    return guide.get(f"/v1/campaigns/{guide.campaign_id}/export").json()


def detail(response):
    assert response.status_code == 422, response.text
    return response.json()["detail"]


def written(document):
    return json.dumps(document, ensure_ascii=False, indent=1)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-32"])
def test_a_body_in_another_encoding_is_refused(admin, guide, export, encoding):
    def send(client, path, document):
        return client.post(path, content=written(document).encode(encoding), headers=JSON)

    campaign, before = f"/v1/campaigns/{guide.campaign_id}", guide.campaign("revision")
    refusals = [
        detail(send(guide, "/v1/jobs", FIGHT)),
        detail(send(guide, f"{campaign}/exchanges", {"action": "Zoë leaps"})),
        detail(send(admin, "/v1/campaigns/import", export)),
        detail(send(guide, f"{campaign}/characters/import", export | {"scope": "character"})),
        send(guide, "/graphql", {"query": "{ __typename } # Zoë"}).json()["errors"][0]["message"],
    ]
    assert all(
        said.endswith("is not UTF-8 text. Unpack it if it is compressed, or else save it as UTF-8.")
        for said in refusals
    ), refusals
    assert guide.campaign("revision") == before


def test_a_body_saved_on_windows_as_utf_8_is_read(guide):
    body = BOM_UTF8 + written(FIGHT).replace("\n", "\r\n").encode()
    assert guide.post("/v1/jobs", content=body, headers=JSON).status_code == 202


@pytest.mark.parametrize("lines_before", [0, CHUNK // 8])
def test_a_trailing_comma_is_placed_by_line_and_column(admin, lines_before):
    body = "{" + '"é": "éééé",\r\n' * lines_before + '\n "name": "Zoë",}\n' + " " * 3 * CHUNK
    fault = f"line {lines_before + 2}, column 16: there is a comma before this closing bracket."
    for path in ("/v1/campaigns/import", "/v1/jobs"):
        assert detail(admin.post(path, content=body, headers=JSON)).endswith(fault)
    reply = admin.post("/graphql", content=body, headers=JSON).json()
    assert reply["errors"][0]["message"].endswith(fault)


def test_an_export_may_quote_its_version_and_capitalise_its_words(admin, export):
    export |= {"format": "Awen", "version": "1", "scope": "CAMPAIGN"}
    for line in export["entities"]:
        line["kind"] = line["kind"].upper()
    export["entities"][0]["data"]["ruleset"] = "AWEN"
    export["history"][0]["role"] = "Guide"
    tokens = admin.post("/v1/campaigns/import", json=export).json()["tokens"]
    assert admin.using(tokens["guide"]).campaign("characters { name }")["characters"] == [
        {"name": "Zoë"}
    ]


@pytest.mark.parametrize(
    ("version", "said"),
    [
        ("2", "This export is of version 2, and this Awen reads version 1."),
        ("one", "In the export: version must be a whole number."),
    ],
)
def test_an_export_of_another_version_says_so(admin, export, version, said):
    assert detail(admin.post("/v1/campaigns/import", json=export | {"version": version})) == said


def test_a_fault_in_an_export_names_what_it_is_in(admin, export):
    export["entities"][1]["data"]["wealth"] = -1
    said = detail(admin.post("/v1/campaigns/import", json=export))
    assert said == 'In entities[1], the character "Zoë": wealth must be at least 0.'


def test_a_jobs_words_may_be_in_any_case(guide):
    job = guide.post("/v1/jobs", json=FIGHT | {"kind": "FIGHT", "party_targets": "Focus"}).json()
    duel = {"kind": "Rune Duel", "challenger": {"dice": 4}, "rival": {"dice": 4}, "target": 3}
    assert job["kind"] == "fight"
    assert guide.post("/v1/jobs", json=duel).json()["kind"] == "rune_duel"
    assert len(guide.get("/v1/jobs?status=QUEUED").json()["nodes"]) == 2
    assert guide.get(f"/v1/jobs/{job['id']}/result?format=MARKDOWN").status_code == 409


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        (FIGHT | {"kind": "fihgt"}, '"fihgt" is not a kind of job. Did you mean fight?'),
        ({"party": []}, "kind is missing. Give odds_table, fight, "),
        ([], "A job's spec must be an object"),
        (FIGHT | {"foes": [{"dice": "many"}]}, "foes[0].dice must be a whole number."),
        (FIGHT | {"foes": []}, "foes must not be empty."),
        (FIGHT | {"foes": {"dice": 3}}, "foes must be a list."),
        (FIGHT | {"foes": [3]}, "foes[0] must be an object"),
        (FIGHT | {"foes_target": "all"}, "foes_target must be '"),
        (FIGHT | {"foes": [{"dice": 3, "name": "\u200b"}]}, "foes[0].name must not be blank."),
    ],
)
def test_a_faulty_spec_names_the_cause_and_the_place(guide, spec, said):
    assert detail(guide.post("/v1/jobs", json=spec)).startswith(said)


def test_a_name_that_shows_nothing_is_refused(guide):
    for name in BLANKS:
        assert guide.refused("createFaction", name=name)["message"] == "name must not be blank."
    play = guide.refused("createPowerPlay", groups=["Ferrymen", "\u200b"])
    assert play["message"] == "groups[1] must not be blank."
    guide.do("createNote", name="\u200b👍", text="\u200b")
    assert guide.campaign("factions { name }") == {"factions": []}


def test_a_stored_name_that_shows_nothing_still_opens(admin, export):
    export["entities"][1]["data"]["name"] = "\u200b"
    tokens = admin.post("/v1/campaigns/import", json=export).json()["tokens"]
    guide = admin.using(tokens["guide"])
    [sheet] = guide.campaign("characters { id }")["characters"]
    assert guide.do("adjustWealth", "Character { wealth }", character=sheet["id"], by=1) == {
        "wealth": 51
    }


def test_a_sheet_has_no_room_for_a_201st_piece_of_gear(admin, export):
    axe = {name: str(value).lower() for name, value in AXE.items()}
    export["entities"][1]["data"]["gear"] = [axe | {"id": f"axe{n}"} for n in range(200)]
    guide = admin.using(admin.post("/v1/campaigns/import", json=export).json()["tokens"]["guide"])
    [sheet] = guide.campaign("characters { id }")["characters"]
    refusal = guide.refused("grantGear", character=sheet["id"], **AXE)
    assert refusal["message"] == "The character's gear can hold at most 200 items, not 201."


def test_a_campaign_has_no_room_for_a_201st_seat():
    game = Game(StartCampaign(name="Trial"), ScriptedDice([]))
    for _ in range(Player.limit):
        game.run(AddPlayer(name="North"))
    with pytest.raises(TooLarge, match="no room for another player: a campaign holds 200"):
        game.run(AddPlayer(name="South"))


@pytest.mark.parametrize(
    ("gear", "said"),
    [
        (AXE | {"rating": "high"}, "rating must be a whole number."),
        (AXE | {"rating": 2**40}, "rating is too far from zero."),
        (AXE | {"name": 7}, "name must be text."),
        (AXE | {"name": None}, "name must not be null."),
        (AXE | {"effect": "sharp"}, "effect must be PLACE_DIE, ASSISTANT, BOOST or TRAIT."),
        (AXE | {"ratng": 2}, "ratng is not a known field. Did you mean 'rating'?"),
        ({key: AXE[key] for key in AXE if key != "rating"}, "rating is missing."),
    ],
)
def test_a_variable_of_the_wrong_shape_is_refused_in_plain_words(guide, gear, said):
    document = "mutation ($gear: GrantGearInput!) { grantGear(input: $gear) { __typename } }"
    [error] = guide.graphql(document, gear=gear | {"character": "nobody"})["errors"]
    assert (error["message"], error["extensions"]["code"]) == (said, "INVALID_INPUT")


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ("name: 7, role: PLAYER", "The value at line 1, column 37 must be text."),
        ('name: "North", role: "PLAYER"', "must be GUIDE, PLAYER or SPECTATOR, without quotes."),
        ('name: "North"', "role, at line 1, column 30, is missing."),
        ('name: "North", role: PLAYER, expiresAt: "soon"', "must be a time with its zone"),
    ],
)
def test_a_value_in_the_query_is_placed_by_line_and_column(guide, fields, said):
    [error] = guide.graphql(f"mutation {{ issueToken(input: {{{fields}}}) {{ __typename }} }}")[
        "errors"
    ]
    assert said in error["message"]


def test_a_control_character_is_named_and_placed(guide):
    note = guide.refused("createNote", name="Tides", text="High\nand\x0blow")
    assert note["message"] == "text must not have the character U+000B (line 2, column 4)."
    faction = guide.refused("createFaction", name="Grey\nOars")
    assert faction["message"] == "name must not have a line break (line 1, column 5)."


@pytest.mark.parametrize(
    ("name", "status"), [("a\ud83d", 422), ("\ud83dé", 422), ("a😀", 201), ("a\\ud83d", 201)]
)
def test_half_a_character_in_an_export_is_refused(admin, export, name, status):
    export["entities"][1]["data"]["name"] = name
    reply = admin.post("/v1/campaigns/import", content=json.dumps(export), headers=JSON)
    assert (reply.status_code, "half of a character" in reply.text) == (status, status == 422)
