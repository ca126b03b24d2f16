"""Tables on disk, read as an analyst would read them."""

import csv
import gzip
import json
import re
from fractions import Fraction
from pathlib import Path

import duckdb
import pytest

from awen_core.jobs.edge_tables import EdgeHarmTable, EdgeOddsTable
from awen_core.jobs.fight_table import FightTable
from awen_core.jobs.files import format_of
from awen_core.jobs.formats import Format
from awen_core.jobs.odds_table import OddsTable
from awen_core.jobs.simulations import FightJob
from awen_core.jobs.spec import RULES_VERSION
from awen_core.refusals import InvalidInput

SMALL = OddsTable(dice=[0, 1], against=[0, 1])
LARGE = OddsTable(dice=[30], place=[None, 5], helpers=[[2], [2, 1]], boost=[3], against=[9])
NAMED = [{"dice": 2, "name": name} for name in ('=1+1,"x"\u2028{', "1/2")]
# For each kind, a table with as many empty cells as can be, and one that is unlike it.
PAIRS = {
    "odds": (SMALL, LARGE),
    "edge odds": (EdgeOddsTable(modifier=[99]), EdgeOddsTable(dice=[2, 20], sides=[6, 100])),
    "edge harm": (EdgeHarmTable(resistance=[False]), EdgeHarmTable(harm_dice=[1, 20])),
    "fights": (
        FightTable(party=[{"ratings": [2]}], foes=[{"dice": 1}], injury={"name": "False-Marked"}),
        FightTable(
            party=NAMED, foes=[{"dice": 2}], foe_ranges={"place": [5]}, method="sampled", trials=20
        ),
    ),
}
each_kind = pytest.mark.parametrize("specs", PAIRS.values(), ids=PAIRS)


def saved(specs, folder, suffix, format=None):
    files = [str(folder / f"{number}{suffix}") for number in range(len(specs))]
    for spec, file in zip(specs, files, strict=True):
        spec.save(file, format)
    return files


def rows_of(*specs):
    outputs = (spec.work(part) for spec in specs for part in spec.parts())
    return [json.loads(line) for output in outputs for line in output.split("\n")]


def records(relation):
    return [dict(zip(relation.columns, row, strict=True)) for row in relation.fetchall()]


@each_kind
def test_two_parquet_files_have_one_schema_and_hold_every_value(specs, tmp_path):
    files = saved(specs, tmp_path, ".parquet")
    first, second = map(duckdb.read_parquet, files)
    assert (first.columns, first.types) == (second.columns, second.types)
    expected = [{"rules_version": RULES_VERSION} | row for row in rows_of(*specs)]
    assert records(duckdb.read_parquet(files)) == expected


def test_the_parquet_schema_of_odds_is_the_published_one(tmp_path):
    table = duckdb.read_parquet(saved([SMALL], tmp_path, ".parquet"))
    side = ["INTEGER", "INTEGER", "INTEGER[]", "INTEGER"]
    figures = ["DOUBLE", "VARCHAR", "DOUBLE", "DOUBLE[]", "DOUBLE[]"]
    assert [*map(str, table.types)] == ["VARCHAR", *side, *side, *figures]


def test_two_long_files_of_odds_are_read_together(tmp_path):
    table = duckdb.read_csv(saved([SMALL, LARGE], tmp_path, ".csv.gz", "long_csv"))
    pairings = table.filter("successes = 0")
    found = pairings.select("rules_version::TEXT, dice, place, helpers::INT[], win, win_exact")
    expected = [
        (RULES_VERSION, row["dice"], row["place"], row["helpers"], row["win"], row["win_exact"])
        for row in rows_of(SMALL, LARGE)
    ]
    assert [
        (*row, exact and str(Fraction(exact.replace(" in ", "/"))))
        for *row, exact in found.fetchall()
    ] == expected
    assert table.filter("win NOT NULL").select("successes, exactly, at_least").fetchall() == [
        (successes, *chances)
        for row in rows_of(SMALL, LARGE)
        for successes, chances in enumerate(zip(row["exactly"], row["at_least"], strict=True))
    ]


@pytest.mark.parametrize(("kind", "figures"), [("edge odds", 9), ("edge harm", 7), ("fights", 6)])
def test_two_long_files_of_another_kind_have_a_line_for_each_figure(kind, figures, tmp_path):
    lines = records(duckdb.read_csv(saved(PAIRS[kind], tmp_path, ".csv", "long_csv")))
    rows = [row for row in rows_of(*PAIRS[kind]) for _ in range(figures)]
    for line, row in zip(lines, rows, strict=True):
        assert line["value"] == row[line["figure"]]
        assert line.get("high") == row.get(line["figure"] + "_high")
        if exact := line.get("exact"):
            assert Fraction(exact.replace(" in ", "/")) == Fraction(row[line["figure"] + "_exact"])
        assert all(line[name] == row[name] for name in line.keys() & row.keys())


@each_kind
def test_no_cell_of_a_long_file_could_be_taken_for_a_date_or_a_formula(specs, tmp_path):
    number, label = r"-?\d+(\.\d+)?(e-\d+)?", r"(?s:[a-z_]+(=.*)?)|True|False|\[[\d,]*\]"
    for file in saved(specs, tmp_path, ".csv", "long_csv"):
        with Path(file).open(newline="", encoding="utf-8") as text:
            cells = {cell for line in csv.reader(text) for cell in line}
        assert [c for c in cells if not re.fullmatch(rf"|{number}|{label}|\d+ in \d+", c)] == []


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("odds.CSV", Format.CSV),
        ("v1.2.csv.GZ", Format.CSV),
        ("odds.ndjson", Format.JSONL),
        ("odds.parquet", Format.PARQUET),
        ("odds.txt", None),
        ("odds.gz", None),
        ("odds.2027-01", None),
    ],
)
def test_a_name_says_its_format_or_leaves_it_open(name, format):
    assert format_of(Path(name)) is format


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("odds.xlsx", None),
        ("odds.parquet.gz", None),
        ("odds.csv.gz.gz", None),
        ("odds.XLSX ", "csv"),
        ("odds.tsv.gz", None),
        ("odds.csv.zst", None),
        ("odds.parquet", "csv"),
        ("odds.csv", "parquet"),
        ("odds.md", None),
        ("odds.csv", "excel"),
    ],
)
def test_a_file_whose_name_would_mislead_is_refused(name, format, tmp_path):
    with pytest.raises(InvalidInput):
        SMALL.save(tmp_path / name, format)
    assert list(tmp_path.iterdir()) == []


def test_any_job_can_be_saved_compressed(tmp_path):
    FightJob(party=[{"dice": 1}], foes=[{"dice": 1}]).save(file := tmp_path / "duel.json.gz")
    assert json.loads(gzip.decompress(file.read_bytes()))["kind"] == "fight"


@pytest.mark.parametrize("name", ["odds.parquet", "odds.csv.gz"])
def test_an_interrupted_run_leaves_the_old_file(name, tmp_path, monkeypatch):
    def interrupted(self, part):
        raise KeyboardInterrupt

    (file := tmp_path / name).write_text("Last week's table")
    monkeypatch.setattr(OddsTable, "work", interrupted)
    with pytest.raises(KeyboardInterrupt):
        SMALL.save(file)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Last week's table"]
