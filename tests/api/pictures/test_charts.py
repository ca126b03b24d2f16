import pytest

from tests.support.pictures import of_class, parsed, words


def test_anyone_can_see_the_odds_of_four_dice_against_three(anyone):
    chart = parsed(anyone.get("/v1/odds.svg?dice=4&against=3"))
    odds = anyone.get("/v1/odds?dice=4&against=3").json()
    chances = [win["chance"] for win in odds["opposition_wins"][::-1] + odds["actor_wins"]]
    lengths = [float(bar.get("width")) for bar in of_class(chart, "bar")]
    assert [length / sum(lengths) for length in lengths] == pytest.approx(chances, abs=1e-4)
    assert "4 dice against 3 dice The actor wins 62.0%" in words(chart)


def test_a_near_certainty_does_not_read_as_a_certainty(anyone):
    chart = parsed(anyone.get("/v1/odds.svg?dice=60&against=1"))
    assert "wins >99.9% and loses <0.1%" in words(chart)
    assert len(of_class(chart, "bar")) < 10


def test_a_heat_map_has_a_cell_for_every_pairing(anyone):
    chart = parsed(anyone.get("/v1/odds-table.svg?dice=0,4&against=0,3-4"))
    assert "0 no roll 0.0% 0.0% 4 100% 62.0% 50.0%" in words(chart)


def test_a_heat_map_can_be_thirty_by_thirty(anyone):
    chart = parsed(anyone.get("/v1/odds-table.svg?dice=1-30&against=1-30"))
    assert len(of_class(chart, "printed")) == 900


@pytest.mark.parametrize(
    ("address", "code"),
    [
        ("odds.svg?dice=0&against=0", "against_the_rules"),
        ("odds.svg?dice=4", "invalid_input"),
        ("odds-table.svg?dice=many", "invalid_input"),
        ("odds-table.svg?dice=101", "invalid_input"),
        ("odds-table.svg?dice=1-31", "too_large"),
        ("odds-table.svg?dice=71-100&against=71-100", "too_costly"),
    ],
)
def test_what_cannot_be_charted_is_refused(anyone, address, code):
    assert anyone.get(f"/v1/{address}").json()["code"] == code
