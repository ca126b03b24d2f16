"""Each limit on an import, at its value and just past it."""

import json
import secrets

import pytest

from awen_api.features.export.cursor import (
    MAX_RECORD_BYTES,
    MAX_RECORD_DEPTH,
    MAX_RECORD_VALUES,
    MAX_STRING_BYTES,
    MAX_WORD_BYTES,
)
from awen_api.features.export.importing_characters import (
    MAX_ACTIONS,
    MAX_ENTITIES,
    MAX_HISTORY_BYTES,
)
from awen_api.features.export.reading import MAX_IDS_MENTIONED
from awen_api.rest.export import MAX_CAMPAIGN_BYTES, MAX_CHARACTER_BYTES

HOLE = "the value goes here"


@pytest.fixture
def campaign(guide):
    guide.add_character("Zoë")
    return guide.get(f"/v1/campaigns/{guide.campaign_id}/export").json()


@pytest.fixture
def character(guide):
    return guide.get(f"/v1/characters/{guide.add_character('Zoë')}/export").json()


@pytest.fixture
def send(admin, guide):
    """Import a document, with some text in place of its `HOLE`."""

    def post(document, text="", **options):
        content = json.dumps(document).replace(json.dumps(HOLE), text)
        if document["scope"] == "campaign":
            return admin.post("/v1/campaigns/import", content=content, **options)
        path = f"/v1/campaigns/{guide.campaign_id}/characters/import"
        return guide.post(path, content=content, **options)

    return post


def object_of_size(size):
    start = '{"a":[' + f'"{"x" * 997}",' * (size // 1000 - 1) + '"'
    return start.ljust(size - 3, "x") + '"]}'


def too_large(response):
    assert (response.status_code, response.json()["code"]) == (413, "too_large"), response.text[
        :200
    ]
    return response.json()["detail"]


@pytest.mark.parametrize(
    ("limit", "unit", "of_size"),
    [
        (MAX_RECORD_BYTES, "bytes", object_of_size),
        (MAX_STRING_BYTES, "bytes for one string", lambda size: '{"a":"%s"}' % ("," * (size - 2))),
        (MAX_RECORD_VALUES, "values", lambda size: json.dumps({"a": [0] * (size - 2)})),
        (MAX_RECORD_DEPTH, "levels of nesting", lambda size: '{"a":' * size + "0" + "}" * size),
    ],
    ids=["bytes", "string", "values", "depth"],
)
def test_a_record_has_limits(campaign, send, stored_text, limit, unit, of_size):
    campaign["history"][1]["input"], before = HOLE, stored_text()
    said = too_large(send(campaign, of_size(limit + 1)))
    assert said == f"In history[1].input: it is past the limit of {limit:,} {unit}."
    assert stored_text() == before
    assert send(campaign, of_size(limit)).status_code == 201


def test_an_entity_mentions_a_limited_number_of_ids(campaign, send):
    def mentioning(count):
        texts = ["0" * 20 * min(1000, count - start) for start in range(0, count, 1000)]
        answers = [{"key": "k", "text": "Why?", "trait": "Ghul", "answer": text} for text in texts]
        story = {"kind": "story", "data": {"id": "story", "answers": answers}}
        return campaign | {"entities": [*campaign["entities"], story]}

    assert "ids" in too_large(send(mentioning(MAX_IDS_MENTIONED + 1)))
    assert send(mentioning(MAX_IDS_MENTIONED)).json().keys() == {"campaign", "tokens"}


def test_a_field_outside_the_records_is_short(campaign, send):
    campaign["scope"], campaign["format"] = "campaign", HOLE
    assert send(campaign, '"awen"'.ljust(MAX_WORD_BYTES)).status_code == 201
    assert "format" in too_large(send(campaign, '"awen"'.ljust(MAX_WORD_BYTES + 1)))


@pytest.mark.parametrize(
    ("text", "where"),
    [
        pytest.param("[" + "[]," * 3_000_000 + "[]]", "extra", id="many lists"),
        pytest.param('"' + "a" * MAX_RECORD_BYTES + '"', "extra", id="string"),
        pytest.param("0." + "1" * MAX_RECORD_BYTES, "extra", id="number"),
        pytest.param("[" * 100_000 + "]" * 100_000, "extra", id="nesting"),
        pytest.param('0,"' + "k" * MAX_WORD_BYTES + '":0', "(a field's name)", id="name"),
    ],
)
def test_even_a_field_that_is_ignored_has_limits(campaign, send, text, where):
    assert where in too_large(send(campaign | {"extra": HOLE}, text))


@pytest.mark.parametrize(
    ("field", "value", "said"),
    [
        ("k" * 200_000, 0, f"kkk…{'k' * 20} is not a known field."),
        ("name", "n" * 200_000, "name must have at most 200 characters."),
        ("traits", [{}] * 2000, "of its values are missing or wrong."),
    ],
    ids=["name of a field", "name", "many faults"],
)
def test_a_refusal_is_short_whatever_it_quotes(campaign, send, field, value, said):
    campaign["entities"][1]["data"][field] = value
    detail = send(campaign).json()["detail"]
    assert (detail.startswith("In entities[1]"), detail.endswith(said)) == (True, True)
    assert len(detail) < 2100


def test_an_entry_may_have_more_changes_than_a_record_could_hold(campaign, send, admin):
    notes = [
        {"id": secrets.token_hex(10), "name": f"{n}", "text": "x" * 20_000} for n in range(450)
    ]
    campaign["history"][1]["changes"] += [
        {"kind": "note", "before": n, "after": None} for n in notes
    ]
    guide = admin.using(send(campaign).json()["tokens"]["guide"])
    entry = guide.get(f"/v1/campaigns/{guide.campaign_id}/export").json()["history"][1]
    kept = [change["before"]["name"] for change in entry["changes"] if change["kind"] == "note"]
    assert sorted(kept) == sorted(note["name"] for note in notes)


@pytest.mark.parametrize(
    ("scope", "limit"), [("campaign", MAX_CAMPAIGN_BYTES), ("character", MAX_CHARACTER_BYTES)]
)
def test_a_file_that_is_declared_too_large_is_refused_unread(send, scope, limit):
    def declaring(size):
        return send({"scope": scope}, headers={"Content-Length": str(size)})

    assert f"{limit:,} bytes" in too_large(declaring(limit + 1))
    assert "not an Awen export" in declaring(limit).json()["detail"]


def test_a_character_comes_with_few_entities(character, send):
    def with_entities(count):
        groups = [{"id": f"g{n}", "name": f"Group {n}"} for n in range(count - 1)]
        more = [{"kind": "group", "data": group} for group in groups]
        return character | {"entities": character["entities"][:1] + more}

    assert f"at most {MAX_ENTITIES} entities" in too_large(send(with_entities(MAX_ENTITIES + 1)))
    assert send(with_entities(MAX_ENTITIES)).status_code == 201


def test_a_characters_history_is_limited_in_actions(character, send, guide):
    sheet = {"id": character["entities"][0]["data"]["id"], "name": "Zoë"}
    change = {"kind": "character", "before": None, "after": sheet}
    entry = character["history"][0] | {"input": {}, "changes": [change]}
    revision = guide.campaign("revision")["revision"]
    assert "actions" in too_large(send(character | {"history": [entry] * (MAX_ACTIONS + 1)}))
    assert send(character | {"history": [entry] * MAX_ACTIONS}).status_code == 201
    assert guide.campaign("revision")["revision"] == revision + MAX_ACTIONS + 1


def test_a_characters_history_is_limited_in_bytes(character, send):
    quarter = character["history"][0] | {
        "input": {"a": [secrets.token_urlsafe(4096) for _ in range(MAX_HISTORY_BYTES // 4 // 4096)]}
    }
    assert "compressed" in too_large(send(character | {"history": [quarter] * 4}))
    assert send(character | {"history": [quarter] * 3}).status_code == 201
