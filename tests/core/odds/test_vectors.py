import json
from fractions import Fraction
from pathlib import Path

import pytest

from awen_core.odds import Side, exchange_odds, odds_table

LINES = (Path(__file__).parents[2] / "vectors" / "odds.jsonl").read_text().splitlines()
VECTORS = [json.loads(line) for line in LINES]


def assert_as_published(odds, vector):
    for wins in ("actor_wins", "opposition_wins"):
        assert getattr(odds, wins) == {int(n): Fraction(p) for n, p in vector[wins].items()}


@pytest.mark.parametrize("vector", VECTORS, ids=lambda v: f"{v['actor']} v {v['opposition']}")
def test_an_exchange_has_its_known_odds(vector):
    odds = exchange_odds(Side(**vector["actor"]), Side(**vector["opposition"]))
    assert_as_published(odds, vector)


def test_one_table_holds_the_known_odds_of_every_exchange_without_helpers():
    vectors = [v for v in VECTORS if "helpers" not in v["actor"] | v["opposition"]]
    table = odds_table(
        [Side(**v["actor"]) for v in vectors], [Side(**v["opposition"]) for v in vectors]
    )
    for index, vector in enumerate(vectors):
        assert_as_published(table[index][index], vector)
