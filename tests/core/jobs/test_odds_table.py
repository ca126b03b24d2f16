import csv
import json
from itertools import pairwise, product

import pytest
from pydantic import ValidationError

from awen_core.games import read_spec
from awen_core.jobs import odds_table
from awen_core.jobs.odds_rows import OddsRow
from awen_core.jobs.odds_table import MAX_CELLS, MAX_SIDES
from awen_core.odds import Side, actor_table, exchange_odds, pools
from awen_core.refusals import TooCostly, TooLarge

EVERYTHING = {
    "dice": [3, 1],
    "place": [None, 5],
    "helpers": [[], [2, 1]],
    "boost": [0, 2],
    "against": [0, 2, 3],
    "against_place": [4],
    "against_helpers": [[1]],
    "against_boost": [0, 1],
}


def table(**ranges):
    return read_spec(json.dumps({"kind": "odds_table", **ranges}))


def result(spec):
    return json.loads("".join(spec.as_json(map(spec.work, spec.parts()), "7")))


def spreadsheet(spec):
    text = "".join(spec.as_csv(map(spec.work, spec.parts()), "7"))
    return list(csv.DictReader(text.splitlines()))


def test_a_table_has_a_row_for_each_pair_and_says_which_rules_it_follows():
    found = result(table(dice=[4, 1], against=[3, 1]))
    assert found["rules_version"] == "7"
    assert [(r["dice"], r["against"]) for r in found["rows"]] == [(4, 3), (4, 1), (1, 3), (1, 1)]
    assert [found["rows"][n]["win_exact"] for n in (0, 3)] == ["173483/279936", "1/2"]


def test_every_row_agrees_with_the_odds_of_its_own_exchange():
    rows = result(table(**EVERYTHING))["rows"]
    for row, values in zip(rows, product(*EVERYTHING.values()), strict=True):
        assert tuple(row[name] for name in EVERYTHING) == values
        odds = exchange_odds(
            Side(*values[:3], boost=values[3]), Side(*values[4:7], boost=values[7])
        )
        counts = range(max(odds.actor_wins, default=0) + 1)
        chances = {0: 1 - odds.win} | odds.actor_wins
        assert row["win_exact"] == str(odds.win)
        assert (row["win"], row["mean"]) == (float(odds.win), float(odds.mean))
        assert row["exactly"] == [float(chances.get(n, 0)) for n in counts]
        assert row["at_least"] == [float(odds.at_least(n)) for n in counts]


@pytest.mark.parametrize("ranges", [EVERYTHING, {"dice": [0, 1, 30], "against": [0, 1, 40]}])
def test_a_row_is_the_very_text_that_its_model_would_write(ranges):
    spec = table(**ranges)
    lines = "\n".join(map(spec.work, spec.parts())).split("\n")
    assert lines == [OddsRow.model_validate_json(line).model_dump_json() for line in lines]


def test_the_result_is_the_same_with_little_memory_for_sweeps(monkeypatch):
    ranges = {"dice": [5, 0, 7, 2, 5], "helpers": [[2, 1]], "against": [6], "against_place": [3]}
    spec = table(**ranges)
    roomy = result(spec)
    actor_table._kept_rolls.cache_clear()
    monkeypatch.setattr(odds_table, "KEPT_BYTES", 2_000)
    monkeypatch.setattr(odds_table, "_PART_CELLS", 1)
    monkeypatch.setattr(pools, "BYTES_IN_A_PASS", 1)
    assert result(spec) == roomy


@pytest.mark.parametrize("cells", [1, 4, 20])
def test_the_result_is_the_same_however_the_table_is_split(cells, monkeypatch):
    spec = table(dice=[1, 2, 3], boost=[0, 1], against=[0, 1, 2, 3, 4])
    whole = result(spec)
    monkeypatch.setattr(odds_table, "_PART_CELLS", cells)
    assert max(part.stop - part.start for part in spec.parts()) <= cells
    assert result(spec) == whole


def test_a_pairing_that_can_only_tie_keeps_its_row_but_has_no_figures():
    spec = table(dice=[0], against=[0, 1])
    assert [row["win"] for row in result(spec)["rows"]] == [None, 0]
    assert [row["exactly_0"] for row in spreadsheet(spec)] == ["", "1.0"]


def test_a_spreadsheet_has_a_column_for_every_number_of_successes():
    spec = table(**EVERYTHING)
    for line, row in zip(spreadsheet(spec), result(spec)["rows"], strict=True):
        assert line["helpers"] == " ".join(map(str, row["helpers"]))
        assert line["win_exact"] == row["win_exact"]
        assert line["rules_version"] == "7"
        for name in ("exactly", "at_least"):
            chances = [float(line[f"{name}_{n}"]) for n in range(1, 9)]
            assert chances == [*row[name][1:], *[0] * 8][:8]
        assert float(line["at_least_1"]) == row["win"]
        assert sum(float(v) for k, v in line.items() if "exactly" in k) == pytest.approx(1)


def test_the_largest_table_is_accepted_in_parts_and_one_more_row_is_not():
    side = {"dice": [1, 2, 3, 4, 5], "boost": list(range(100))}
    spec = table(**side, against=side["dice"], against_boost=side["boost"])
    parts = spec.parts()
    assert (parts[0].start, parts[-1].stop) == (0, MAX_CELLS)
    assert all(one.stop == other.start for one, other in pairwise(parts))
    assert max(part.seconds for part in parts) < 1
    with pytest.raises(TooLarge, match="250,000"):
        spec.but(against_boost=range(101)).parts()


def test_one_side_has_a_limit_of_its_own():
    spec = table(dice=[1] * 50, boost=list(range(100)), against=[1])
    assert spec.parts()[-1].stop == MAX_SIDES
    with pytest.raises(TooLarge, match="5,000"):
        spec.but(boost=range(101)).parts()


def test_a_table_that_would_take_hours_is_refused():
    crowds = [[10] * 9 + [n] for n in range(1, 11)]
    pools = list(range(51, 101))
    with pytest.raises(TooCostly, match="List fewer"):
        table(dice=pools, helpers=crowds, against=pools, against_helpers=crowds).parts()


@pytest.mark.parametrize(
    "change",
    [{"dice": []}, {"dice": [-1]}, {"against": [101]}, {"place": [7]}, {"kind": "os.system"}],
)
def test_a_malformed_table_is_refused(change):
    with pytest.raises(ValidationError):
        table(**{"dice": [1], "against": [1]} | change)
