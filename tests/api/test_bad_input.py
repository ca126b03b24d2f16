import pytest

from awen_api.middleware.body_limit import MAX_BODY_BYTES

JSON = {"Content-Type": "application/json"}
BROKEN = [b'{"a": ', b"\xff\xfe\xfd", b"[" * 100_000, b"", b"null", b"[]", b'{"query": "\\ud800"}']


@pytest.mark.parametrize(
    ("change", "code", "cause"),
    [
        ({"calls": ["Raidr"]}, "invalid_input", "Did you mean Raider?"),
        ({"calls": ["Jotunn", "Raider"]}, "against_the_rules", "Raider is rated 1"),
        ({"threat": -1}, "invalid_input", "threat must be at least 0."),
        ({"threat": 10**30}, "invalid_input", "threat must be at most"),
        ({"threat": True}, "invalid_input", "threat must be a whole number."),
        ({"seed": 7}, "invalid_input", "seed is not a known field."),
        ({"calls": ["Jotunn\x00"]}, "invalid_input", "calls[0] must not have the character"),
    ],
)
def test_a_bad_exchange_names_its_cause_and_changes_nothing(guide, change, code, cause):
    roll = {"character": guide.add_character(), "calls": [], "threat": 3} | change
    before = guide.campaign("revision")
    response = guide.post(f"/v1/campaigns/{guide.campaign_id}/exchanges", json=roll)
    assert (response.status_code, response.json()["code"]) == (422, code)
    assert cause in response.json()["detail"]
    assert guide.campaign("revision") == before


@pytest.mark.parametrize("body", BROKEN, ids=range(len(BROKEN)))
def test_broken_json_is_refused_in_json(guide, body):
    rest = guide.post(f"/v1/campaigns/{guide.campaign_id}/exchanges", content=body, headers=JSON)
    assert (rest.status_code, rest.json()["code"]) == (422, "invalid_input")
    graph = guide.post("/graphql", content=body, headers=JSON)
    assert graph.status_code == 400
    assert graph.json()["errors"][0]["extensions"]["code"] == "INVALID_INPUT"


@pytest.mark.parametrize(
    "query", ["dice=-1&against=3", "dice=4&against=9999", "dice=4", "dice=0&against=0"]
)
def test_impossible_odds_are_refused(anyone, query):
    assert anyone.get(f"/v1/odds?{query}").status_code == 422


def test_a_body_at_the_limit_is_read_and_one_past_it_is_not(anyone):
    body = b'{"query": "{ __typename }"}'.ljust(MAX_BODY_BYTES)
    assert anyone.post("/graphql", content=body, headers=JSON).status_code == 200
    response = anyone.post("/graphql", content=body + b" ", headers=JSON)
    assert (response.status_code, response.json()["code"]) == (413, "too_large")


def test_a_deeply_nested_query_is_refused(anyone):
    reply = anyone.graphql("{ a " * 2000 + "}" * 2000)
    assert reply["errors"][0]["extensions"]["code"] == "INVALID_INPUT"


def test_an_unknown_route_is_a_problem_document(anyone):
    assert anyone.get("/v1/nothing").json()["code"] == "not_found"


@pytest.mark.parametrize("id", ["x" * 5000, 'x" ' * 2000], ids=["plain", "with quotes"])
def test_a_very_long_id_is_not_echoed_in_full(guide, id):
    for things in ("campaigns", "characters", "notes", "jobs", "commands"):
        problem = guide.get(f"/v1/{things}/{id}").json()
        assert (problem["code"], len(problem["detail"]) < 300) == ("not_found", True), things
    for field in ("campaign", "job"):
        query = f"query ($id: ID!) {{ {field}(id: $id) {{ id }} }}"
        [error] = guide.graphql(query, id=id)["errors"]
        assert (error["extensions"]["code"], len(error["message"]) < 300) == ("NOT_FOUND", True)
        assert "…" in error["message"]


def test_the_longest_id_that_can_be_stored_is_echoed_whole(guide):
    id = "x" * 100
    assert f'"{id}"' in guide.get(f"/v1/characters/{id}").json()["detail"]


def test_a_very_long_word_or_field_is_not_echoed_in_full(guide):
    long = "xY" * 2500
    replies = [
        guide.get(f"/v1/campaigns/{guide.campaign_id}/changes", params={"kinds": long}),
        guide.post("/v1/jobs", json={"kind": long}),
        guide.post("/v1/commands/createNote", json={"name": "Tides", long: 1}),
    ]
    for problem in (reply.json() for reply in replies):
        assert (problem["code"], len(problem["detail"]) < 600) == ("invalid_input", True)


@pytest.mark.parametrize(
    ("path", "body", "fault"),
    [
        ("commands/createOpponent", {"name": "Wolf", "threat": True}, "threat"),
        ("commands/setCondition", {"name": "Fog", "rating": False}, "rating"),
        ("jobs", {"kind": "odds_table", "dice": [2, True], "against": [1]}, "dice[1]"),
        (
            "commands/createCharacter",
            {"name": "Askr", "hidden": True, "traits": [{"name": "Raider", "rating": True}]},
            "traits[0].rating",
        ),
    ],
)
def test_a_boolean_is_not_a_number(guide, path, body, fault):
    problem = guide.post(f"/v1/{path}", json=body).json()
    assert problem.get("detail") == f"{fault} must be a whole number."
    assert problem["code"] == "invalid_input"


def test_a_boolean_is_not_a_number_in_homebrew_either(guide):
    boon = {"name": "Undertow", "description": "A pull.", "applies": "Always.", "effect": "boost"}
    problem = guide.refused("addHomebrew", pack={"boons": [boon | {"amount": True}]})
    assert "amount must be a whole number" in problem["message"]
    guide.do("addHomebrew", pack={"boons": [boon | {"amount": 1}]})


def test_a_number_in_quotes_is_still_taken_and_a_boolean_is_still_not_text(guide):
    wolf = guide.command("createOpponent", name="Wolf", threat="2", hidden=True)
    assert (wolf["threat"], wolf["hidden"]) == (2, True)
    problem = guide.post("/v1/commands/createNote", json={"name": True}).json()
    assert problem["detail"] == "name must be text."


def test_a_boolean_buried_too_deep_for_any_model_is_refused_like_anything_else(guide):
    buried = True
    for _ in range(190):
        buried = [buried]
    problem = guide.post("/v1/commands/addHomebrew", json={"pack": {"boons": buried}}).json()
    assert problem["code"] == "invalid_input"


def test_neither_api_offers_to_end_for_ever(guide):
    problem = guide.post("/v1/commands/endTime", json={"span": "month"}).json()
    assert problem["detail"] == "span must be 'round', 'conflict', 'scene', 'day' or 'week'."
    ending = "mutation ($input: EndTimeInput!) { endTime(input: $input) { __typename } }"
    [error] = guide.graphql(ending, input={"span": "MONTH"})["errors"]
    assert error["message"] == "span must be ROUND, CONFLICT, SCENE, DAY or WEEK."


@pytest.mark.parametrize(
    ("command", "fields", "ending"),
    [
        ("declareExchange", {"stakes": {"outcome": "x"}}, "'curse' or 'out_of_play'."),
        ("declareExchange", {"circumstances": ["x"]}, "'urged_to_obey' or 'indirect'."),
        ("rollExchange", {"response": {"circumstances": ["x"]}}, "'urged_to_obey' or 'indirect'."),
        ("putOutOfPlay", {"span": "x"}, "'week' or 'ever'."),
    ],
)
def test_a_bad_word_is_answered_with_those_that_its_field_takes(guide, command, fields, ending):
    body = {"character": guide.add_character()} | fields
    assert ending in guide.post(f"/v1/commands/{command}", json=body).json()["detail"]
