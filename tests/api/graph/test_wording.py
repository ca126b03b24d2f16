"""Inputs offer only what can be given, and descriptions speak GraphQL."""

import re

import pytest
from graphql import get_named_type

from awen_api.graph.descriptions import described_parts
from tests.support.sweeping import GRAPH

TEXTS = [part.description for part in described_parts(GRAPH)]


def offered(input, field):
    return list(get_named_type(GRAPH.type_map[input].fields[field].type).values)


def test_no_description_speaks_python():
    python = re.compile(r'\b(None|True|False)\b|(?<!")\b[a-z]+_[a-z_]+\b(?!")|, or none\b')
    assert [text for text in TEXTS if python.search(text)] == []


def test_every_name_in_a_description_is_in_the_schema():
    known = set(GRAPH.type_map)
    for kind in GRAPH.type_map.values():
        known |= set(getattr(kind, "values", ()))
        for name, field in getattr(kind, "fields", {}).items():
            known |= {name, *getattr(field, "args", ())}
    mentioned = re.findall(r"`(\w+)`|\b([A-Z][A-Z_]{2,})\b", "\n".join(TEXTS))
    not_names = {"GET", "HTTPS", "POST", "REST", "SECRET", "SSE"}
    assert {name or value for name, value in mentioned} - known - not_names == set()


def test_every_circumstance_and_span_on_offer_is_accepted(guide):
    hero = guide.add_character()
    for fact in offered("RollExchangeInput", "circumstances"):
        guide.do("rollExchange", character=hero, calls=["Jotunn"], threat=1, circumstances=[fact])
    for span in offered("EndTimeInput", "span"):
        guide.do("endTime", span=span)
    for span in offered("PutOutOfPlayInput", "span"):
        guide.do("putOutOfPlay", character=hero, span=span)
    assert span == "EVER"


@pytest.mark.parametrize(
    ("mutation", "given"),
    [
        ("declareExchange", "stakes: {outcome: HOLD_OFF}"),
        ("declareExchange", "stakes: {outcome: LOCK_OUT}"),
        ("declareExchange", "circumstances: [FACING_WOUNDS]"),
        ("endTime", "span: EVER"),
        ("assist", 'character: "1", stakes: {}'),
        ("assist", 'character: "1", boost: "Axe"'),
    ],
)
def test_what_is_always_refused_is_not_on_offer(guide, mutation, given):
    reply = guide.graphql(f"mutation {{ {mutation}(input: {{{given}}}) {{ __typename }} }}")
    assert [error["extensions"]["code"] for error in reply["errors"]] == ["INVALID_INPUT"]


def test_an_exchange_still_shows_an_outcome_that_nobody_can_declare(guide):
    hero = guide.add_character()
    guide.do("setInjuries", character=hero, family={"name": "Wounded"}, ratings=[1, 2, 3, 4])
    select = "Exchange { opposition { stakes { outcome } } }"
    series = guide.do("triggerSeries", select, character=hero, family="Wounded")
    assert series["opposition"]["stakes"] == {"outcome": "HOLD_OFF"}
