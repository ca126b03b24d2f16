import json
import sys

from awen_core.odds import Side, exchange_odds
from harness.processes import AWEN, run


def test_four_dice_against_three_are_charted():
    chart = run(AWEN, "odds", 4, 3).stdout
    assert "4 dice against 3 dice" in chart
    assert "62.0% (173483/279936)" in chart
    assert [line.split()[:2] for line in chart.splitlines()[5:]] == [
        *(["Opposition", n] for n in "321"),
        *(["Actor", n] for n in "1234"),
    ]


def test_a_terminal_without_unicode_still_gets_bars():
    assert "####" in run(["env", "PYTHONIOENCODING=ascii", *AWEN], "odds", 4, 3).stdout


def test_either_side_takes_a_place_die_helpers_and_a_boost():
    ours = ["--place", 5, "--helper", 2, "--helper", 1, "--boost", 1]
    theirs = ["--against-place", 4, "--against-helper", 1, "--against-boost", 2]
    printed = json.loads(run(AWEN, "odds", 4, 3, *ours, *theirs, "--json").stdout)
    odds = exchange_odds(Side(4, 5, (2, 1), boost=1), Side(3, 4, (1,), boost=2))
    assert (printed["win_exact"], printed["mean_exact"]) == (str(odds.win), str(odds.mean))
    assert printed["opposition_wins"][0]["successes"] == 3


def test_too_many_dice_get_one_line():
    ended = run(AWEN, "odds", 4, 3000)
    assert ended.returncode == 1
    assert ended.stderr == "The number of dice must be a whole number from 0 to 100.\n"


def test_odds_load_no_web_stack():
    imports = run([sys.executable, "-X", "importtime", *AWEN], "odds", 4, 3).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"redis", "sqlalchemy", "starlette", "strawberry", "uvicorn"}
