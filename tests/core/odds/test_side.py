import pytest
from pydantic import ValidationError

from awen_core.odds import MAX_BOOST, MAX_DICE, MAX_HELPER_DICE, MAX_HELPERS, Side, exchange_odds
from awen_core.odds.report import SideSpec
from awen_core.refusals import InvalidInput

AT_A_LIMIT = [
    {"dice": 0},
    {"dice": MAX_DICE},
    {"place": 1},
    {"place": 6},
    {"helpers": [0]},
    {"helpers": [MAX_HELPER_DICE] * MAX_HELPERS},
    {"helpers": [1] * (MAX_HELPERS - 6), "given": [1, 2, 3, 4, 5, 6]},
    {"boost": MAX_BOOST},
]
PAST_A_LIMIT = [
    ({"dice": -1}, "number of dice must be a whole number from 0 to 100"),
    ({"dice": MAX_DICE + 1}, "from 0 to 100"),
    ({"place": 0}, "place die must be a whole number from 1 to 6"),
    ({"place": 7}, "place die"),
    ({"helpers": [-1]}, "helper's number of dice"),
    ({"helpers": [MAX_HELPER_DICE + 1]}, "from 0 to 10"),
    ({"helpers": [1] * (MAX_HELPERS + 1)}, "at most 10 helpers"),
    ({"helpers": [1] * MAX_HELPERS, "given": [3]}, "counting given faces, not 11"),
    ({"given": [0]}, "given face"),
    ({"given": [7]}, "given face"),
    ({"given": [2, 5, 5]}, "Only one helper can give a 5"),
    ({"boost": -1}, "boost"),
    ({"boost": MAX_BOOST + 1}, "boost"),
]


@pytest.mark.parametrize("fields", AT_A_LIMIT)
def test_a_side_at_a_limit_has_odds(fields):
    assert SideSpec(**fields).side() == Side(**fields)
    odds = exchange_odds(Side(**fields), Side(3))
    assert sum(odds.actor_wins.values()) + sum(odds.opposition_wins.values()) == 1


@pytest.mark.parametrize(("fields", "reason"), PAST_A_LIMIT)
def test_a_side_one_past_a_limit_is_refused_with_the_reason(fields, reason):
    with pytest.raises(InvalidInput, match=reason):
        Side(**fields)
    with pytest.raises(ValidationError):
        SideSpec(**fields)


@pytest.mark.parametrize("field", ["dice", "place", "helpers", "given", "boost"])
@pytest.mark.parametrize("value", [2.0, "2", True, [1.5], [None], 10**30])
def test_anything_but_a_modest_whole_number_is_refused(field, value):
    with pytest.raises(InvalidInput):
        Side(**{field: value})


def test_a_bare_number_of_helpers_is_refused_with_an_example():
    with pytest.raises(InvalidInput, match=r"in a list, such as \[2, 1\]"):
        Side(helpers=2)


def test_a_side_made_with_lists_is_a_frozen_value():
    side = Side(3, helpers=[2, 1], given=[6])
    assert {side: "found"}[Side(3, helpers=(2, 1), given=(6,))] == "found"
    with pytest.raises(AttributeError):
        side.dice = 4
