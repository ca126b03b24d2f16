import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from awen_core.exchange.resolving.comparison import Verdict, compare, pairs

LINES = (Path(__file__).parents[2] / "vectors" / "comparisons.jsonl").read_text().splitlines()

hands = st.lists(st.integers(1, 6), max_size=8)


@pytest.mark.parametrize("line", LINES)
def test_two_hands_give_their_known_result(line):
    vector = json.loads(line)
    assert compare(vector["actor"], vector["opposition"]) == vector["successes"]


def test_ties_are_passed_over_until_someone_wins_and_then_stop_the_count():
    assert list(pairs([2, 4, 5, 6, 1], [6, 4, 3, 2])) == [
        (6, 6, Verdict.TIE),
        (5, 4, Verdict.ACTOR),
        (4, 3, Verdict.ACTOR),
        (2, 2, Verdict.STOP),
    ]


def test_every_die_left_when_the_loser_runs_dry_is_a_success():
    assert list(pairs([5], [6, 1])) == [(5, 6, Verdict.OPPOSITION), (0, 1, Verdict.OPPOSITION)]


def test_a_winner_who_runs_dry_stops_and_keeps_the_win():
    assert list(pairs([6], [5, 5, 5])) == [(6, 5, Verdict.ACTOR), (0, 5, Verdict.STOP)]


@given(hands, hands)
def test_swapping_the_sides_swaps_the_winner(actor, opposition):
    assert compare(actor, opposition) == -compare(opposition, actor)


@given(hands, hands)
def test_only_hands_with_the_same_faces_are_a_dead_heat(actor, opposition):
    assert (compare(actor, opposition) == 0) == (sorted(actor) == sorted(opposition))
    assert compare(actor, reversed(actor)) == 0
