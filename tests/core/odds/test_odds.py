import doctest
import subprocess
import sys
from fractions import Fraction

import pytest

import awen_core.odds
from awen_core.odds import Side, exchange_odds, odds_table
from awen_core.odds.report import OddsReport
from awen_core.refusals import AgainstTheRules

# A placed 4 and a placed 1 against one die: 1 to 3 lose both pairs, 4 loses one, 5 and 6 win one.
GEAR_AGAINST_A_DIE = Side(place=4, given=[1], boost=1), Side(1)


def test_a_boost_is_added_to_wins_alone():
    odds = exchange_odds(*GEAR_AGAINST_A_DIE)
    assert odds.win == Fraction(2, 3)
    assert odds.actor_wins == {2: Fraction(1, 6), 3: Fraction(1, 2)}
    assert odds.opposition_wins == {1: Fraction(1, 3)}


def test_a_loss_counts_as_no_successes():
    odds = exchange_odds(*GEAR_AGAINST_A_DIE)
    sixths = [odds.at_least(n) * 6 for n in range(-1, 5)]
    assert sixths == [6, 6, 4, 4, 3, 0]
    assert odds.mean == Fraction(11, 6)


def test_the_opposition_sees_the_same_exchange_reversed():
    actor, opposition = GEAR_AGAINST_A_DIE
    assert exchange_odds(actor, opposition).reversed == exchange_odds(opposition, actor)
    assert exchange_odds(actor, opposition).reversed.mean == Fraction(1, 3)


def test_a_dead_heat_rolls_a_helper_again_but_leaves_a_given_face():
    assert exchange_odds(Side(helpers=[1]), Side(given=[2])).win == Fraction(4, 5)


def test_equal_sides_of_sixty_dice_are_even():
    odds = exchange_odds(Side(60), Side(60))
    assert odds.win == Fraction(1, 2)
    assert list(odds.actor_wins) == list(range(1, 61))


def test_changing_a_distribution_does_not_change_the_next_answer():
    exchange_odds(Side(1), Side(1)).actor_wins.clear()
    assert exchange_odds(Side(1), Side(1)).actor_wins == {1: Fraction(1, 2)}


@pytest.mark.parametrize(
    "side", [Side(), Side(place=5, boost=2), Side(helpers=[3], given=[1, 2, 3, 4, 5, 6])]
)
def test_an_exchange_that_can_only_tie_is_refused(side):
    with pytest.raises(AgainstTheRules, match="break a tie"):
        exchange_odds(side, side)


def test_a_pairing_that_can_only_tie_is_a_gap_in_its_table():
    table = odds_table([Side(0), Side(2)], [Side(1), Side(0)])
    assert table[0][1] is None
    assert [table[0][0].win, table[1][1].win] == [0, 1]


def test_a_table_with_no_sides_is_empty():
    assert odds_table([], [Side(1)]) == []
    assert odds_table([Side(1)], []) == [[]]


def test_a_report_gives_each_figure_as_a_float_and_a_fraction():
    report = OddsReport.from_odds(exchange_odds(*GEAR_AGAINST_A_DIE))
    assert (report.win, report.win_exact) == (2 / 3, "2/3")
    assert (report.mean, report.mean_exact) == (11 / 6, "11/6")
    assert [tuple(row.model_dump().values()) for row in report.actor_wins] == [
        (2, 1 / 6, "1/6", 2 / 3, "2/3"),
        (3, 1 / 2, "1/2", 1 / 2, "1/2"),
    ]
    assert [(row.successes, row.at_least_exact) for row in report.opposition_wins] == [(1, "1/3")]


def test_the_example_in_the_package_is_true():
    assert doctest.testmod(awen_core.odds) == (0, 1)


def test_importing_the_odds_loads_nothing_heavy():
    script = "import sys, awen_core.odds; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pydantic", "numpy"}.intersection(loaded)
