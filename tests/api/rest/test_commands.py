"""Every mutation, sent as `POST /v1/commands/{mutation}`."""

import pytest

from tests.support.jobs import work_off
from tests.support.routes import operations
from tests.support.sweeping import GRAPH

WOUND = {"outcome": "injure", "injury": {"name": "Wounded"}}


def send(client, mutation, query="", key=None, **body):
    headers = {"Idempotency-Key": key} if key else {}
    return client.post(f"/v1/commands/{mutation}{query}", json=body, headers=headers)


def test_rest_has_exactly_the_mutations_that_graphql_has():
    paths = [path for path in operations("post") if path.startswith("/commands/")]
    assert {path.removeprefix("/commands/") for path in paths} == set(GRAPH.mutation_type.fields)


def test_a_table_is_set_up_without_graphql(admin):
    guide = admin.using(admin.command("createCampaign", name="Saltgate")["guide_token"])
    issued = guide.command("issueToken", name="North", role="player")
    me = admin.using(issued["secret"]).read("me")
    assert (me["role"], me["player"]) == ("player", issued["player"])
    assert [token["name"] for token in guide.read("tokens")] == ["Guide", "North"]
    assert [campaign["name"] for campaign in admin.read("campaigns")] == ["Saltgate"]
    guide.command("revokeToken", id=issued["id"])
    assert admin.using(issued["secret"]).get("/v1/me").status_code == 401


def test_a_refusal_that_names_a_mutation_can_be_followed(guide, player, heidrun):
    wolf = guide.command("createOpponent", name="Wolf", threat=2)["id"]
    attack = {"character": heidrun, "target": wolf, "stakes": WOUND}
    refusal = player.post(f"/v1/campaigns/{guide.campaign_id}/exchanges", json=attack).json()
    assert "Use declareExchange" in refusal["detail"]
    assert player.command("declareExchange", **attack, takes_turn=False)["stage"] == "responding"


@pytest.mark.parametrize("role", ["spectator", "SPECTATOR"])
def test_a_word_can_be_in_either_case(guide, role):
    assert guide.command("issueToken", name="Overlay", role=role)["role"] == "spectator"


def test_a_field_left_out_stays_and_a_null_clears_it(anyone, sample):
    guide = anyone.using(sample.tokens["guide"])
    id = guide.read(f"campaigns/{sample.campaign}/groups")["nodes"][0]["id"]
    assert guide.command("updateGroup", id=id, wants="A pardon")["place"] is not None
    assert guide.command("updateGroup", id=id, place=None)["place"] is None


def test_a_key_holds_across_both_apis(guide, heidrun):
    first = send(guide, "rollExchange", key="once", character=heidrun, threat=2, takes_turn=False)
    fields = {"character": heidrun, "threat": 2, "takesTurn": False, "key": "once"}
    assert guide.do("rollExchange", "Exchange { id }", **fields)["id"] == first.json()["id"]
    assert send(guide, "rollExchange", key="once", character=heidrun, threat=3).status_code == 409
    issued = guide.do("issueToken", "IssuedToken { secret }", key="t", name="A", role="SPECTATOR")
    again = send(guide, "issueToken", key="t", name="A", role="spectator").json()
    assert again["secret"] == issued["secret"]


def test_an_expected_revision_guards_an_edit(guide):
    note = guide.command("createNote", name="Tides")
    guard = f"?expected_revision={note['revision']}"
    assert send(guide, "updateNote", guard, id=note["id"], text="High").status_code == 200
    assert send(guide, "updateNote", guard, id=note["id"], text="Low").json()["code"] == "conflict"
    assert guide.read(f"notes/{note['id']}")["text"] == "High"


def test_the_route_for_a_roll_takes_the_same_guard(guide, heidrun):
    project = guide.command("startProject", character=heidrun, name="Wall", target=9, threat=1)
    stakes = {"outcome": "progress", "project": project["id"]}
    entered = {"entered": {"faces": [6]}, "response": {"entered": {"faces": [1]}}}
    roll = {"character": heidrun, "calls": ["Jotunn"], "stakes": stakes} | entered
    path = f"/v1/campaigns/{guide.campaign_id}/exchanges"
    guards = [
        "expected_revision=1",
        "expectedRevision=1",
        f"expected_revision={project['revision']}",
    ]
    assert [guide.post(f"{path}?{g}", json=roll).status_code for g in guards] == [409, 422, 201]


def test_a_write_that_takes_no_guard_refuses_one(guide):
    spec = {"kind": "odds_table", "dice": [1], "against": [1]}
    for path, body in (("jobs", spec), ("commands/submitPowerPlay", {})):
        reply = guide.post(f"/v1/{path}?expected_revision=1", json=body)
        assert reply.json()["detail"] == "expected_revision is not a known field."
    assert guide.read("jobs")["nodes"] == []


def test_a_misspelt_parameter_is_refused_but_one_for_a_cache_is_not(guide):
    path = f"/v1/campaigns/{guide.campaign_id}/changes?since=0"
    assert "Did you mean kinds?" in guide.get(f"{path}&kind=scene").json()["detail"]
    assert guide.get(f"{path}&_=123").json() == guide.get(path).json()


def test_a_job_is_submitted_and_its_draft_kept(anyone, sample, database):
    guide = anyone.using(sample.tokens["guide"])
    job = guide.command("submitPowerPlay", seed=1, drafts=1)["id"]
    work_off(database)
    play = guide.command("keepPowerPlayDraft", job=job)
    assert play["title"] in guide.get(f"/v1/power-plays/{play['id']}/sheet.md").text


def test_a_command_that_needs_nothing_needs_no_body(guide):
    assert guide.post("/v1/commands/createRandomCharacter").json()["name"]


@pytest.mark.parametrize(
    ("mutation", "body", "status", "words"),
    [
        ("declare_exchange", {}, 404, "Did you mean declareExchange?"),
        ("startCampaign", {"name": "Again"}, 404, '"startCampaign" is not a command.'),
        ("createNote", {}, 422, "name is missing."),
        ("createNote", {"name": "\u200b"}, 422, "name must not be blank."),
        ("createNote", [], 422, "must be an object"),
        ("createNote", {"input": {"name": "A"}}, 422, "input is not a known field."),
        ("createFaction", {"name": "A", "guideNotes": ""}, 422, "spells fields like guide_notes"),
        ("createNote?expectedRevision=1", {"name": "A"}, 422, "like expected_revision"),
        ("createNote?expected_revision=x", {"name": "A"}, 422, "must be a whole number"),
        ("revokeToken?expected_revision=1", {"id": "a"}, 422, "is not a known field"),
        ("edgeCreateClock", {"name": "Tide", "size": 4}, 422, "is part of Edge"),
        ("createCampaign", {"name": "Mine"}, 403, "admin key"),
    ],
)
def test_a_bad_command_is_explained_and_changes_nothing(guide, mutation, body, status, words):
    before = guide.campaign("revision")
    reply = guide.post(f"/v1/commands/{mutation}", json=body)
    assert reply.headers["content-type"] == "application/problem+json"
    assert reply.status_code == status
    assert words in reply.json()["detail"]
    assert guide.campaign("revision") == before


def test_a_command_needs_a_post_and_the_right_to_write(anyone, guide, spectator):
    assert send(anyone, "createNote").status_code == 401
    assert send(spectator, "createNote", name="Tides").status_code == 403
    reader = guide.invite("GUIDE", readOnly=True)
    assert send(reader, "createNote", name="Tides").status_code == 403
    wrong = guide.get("/v1/commands/endTime")
    assert (wrong.status_code, wrong.headers["allow"]) == (405, "POST")
    assert (wrong.json()["code"], wrong.json()["detail"]) == (
        "invalid_input",
        "This route takes only POST.",
    )
