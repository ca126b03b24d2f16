from itertools import product

import pytest

from awen_core.odds import Side, estimated_seconds, estimated_table_seconds
from awen_core.odds.extras import Extras, first_stage


def test_a_roll_from_real_play_is_judged_quick():
    assert estimated_seconds(Side(6, 5, [2, 3, 1]), Side(7, 4, [2, 2])) < 0.1


def test_a_lopsided_roll_is_judged_quick():
    assert estimated_seconds(Side(100), Side(2)) < 0.1


def test_large_pools_with_many_helpers_are_judged_slow():
    assert estimated_seconds(Side(60, helpers=[4] * 8), Side(59, helpers=[4] * 8)) > 10


def test_a_table_is_judged_cheaper_than_its_cells_and_dearer_than_any_one():
    sides = [Side(dice) for dice in range(1, 21)]
    cells = [estimated_seconds(*pair) for pair in product(sides, sides)]
    assert max(cells) < estimated_table_seconds(sides, sides) < sum(cells) / 10


@pytest.mark.parametrize("helpers", range(8))
@pytest.mark.parametrize("given", [(), (6,), (3, 1), (5, 4, 2)])
def test_help_never_spreads_a_sweep_wider_than_is_allowed_for(helpers, given):
    extras = Extras(5, tuple(range(1, helpers + 1)), given)
    stages = {first_stage(extras)}
    while stages:
        assert len(stages) <= extras.breadth
        stages = {after for stage in stages for after, _ in stage.steps}
