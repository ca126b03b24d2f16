"""Which names on a sheet are one name."""

import pytest

from awen_core.refusals import InvalidInput


def names(sheet):
    return [asset.name for asset in sheet.assets]


@pytest.mark.parametrize(
    "pair", [["ジン", "シン"], ["माली", "मौला"], ["Rosé", "Rose"], ["C+", "C-"]]
)
def test_different_names_stay_apart_whether_added_or_written(edge, pair):
    assets = [{"name": name} for name in pair]
    assert names(edge.sheet(edge.add("Warden", assets=assets))) == pair
    assert names(edge.correct(assets=assets)) == pair
    assert names(edge.correct(remove_assets=pair[1:])) == pair[:1]


def test_case_spacing_and_unicode_form_make_no_new_name(edge):
    edge.correct(assets=[{"name": "Fine rosé"}])
    assert names(edge.correct(assets=[{"name": "FINE  rose\u0301"}])) == ["FINE  rose\u0301"]
    assert names(edge.act("edgeGatherAsset", name="fine rosé", tier=0))[1] == "fine rosé 2"


def test_a_loose_spelling_finds_a_line_only_when_one_fits(edge):
    edge.correct(assets=[{"name": name} for name in ("Bjørn's axe", "Rosé", "Rosè")])
    assert names(edge.correct(remove_assets=["bjorns axe"])) == ["Rosé", "Rosè"]
    with pytest.raises(InvalidInput, match="could be Rosé or Rosè"):
        edge.correct(remove_assets=["Rose"])


def test_namesakes_keep_the_name_that_they_were_given(edge):
    assert [edge.sheet(edge.add("Poor")).name for _ in range(2)] == ["Poor", "Poor"]
