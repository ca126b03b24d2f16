import pytest

from awen_core.campaign.regions import (
    CreateRegion,
    DeleteRegion,
    Marker,
    Region,
    UpdateRegion,
    UpdateSite,
)
from awen_core.campaign.viewers import SPECTATOR
from awen_core.refusals import InvalidInput, NotFound


def borders(game):
    return {region.id: region.neighbours for region in game.all(Region)}


def test_a_new_region_has_a_triangle_a_square_and_a_circle(game):
    assert [site.marker for site in game.run(CreateRegion()).sites] == list(Marker)


def test_borders_run_both_ways_as_they_are_drawn_and_erased(game):
    a = game.run(CreateRegion()).id
    b = game.run(CreateRegion(neighbours=[a])).id
    c = game.run(CreateRegion(neighbours=[a, b])).id
    assert borders(game) == {a: (b, c), b: (a, c), c: (a, b)}
    game.run(UpdateRegion(id=a, neighbours=[c]))
    assert borders(game) == {a: (c,), b: (c,), c: (a, b)}
    game.run(DeleteRegion(id=c))
    assert borders(game) == {a: (), b: ()}


def test_a_refused_border_changes_nothing(game):
    a, b = game.run(CreateRegion()).id, game.run(CreateRegion()).id
    with pytest.raises(NotFound):
        game.run(UpdateRegion(id=a, neighbours=[b, "nowhere"]))
    with pytest.raises(InvalidInput, match="cannot border itself"):
        game.run(UpdateRegion(id=a, neighbours=[a]))
    assert borders(game) == {a: (), b: ()}


def test_a_hidden_site_looks_like_an_unused_marker(game):
    blank = game.run(CreateRegion())
    lair = game.run(UpdateSite(region=blank.id, marker="circle", name="The Lair", hidden=True))
    table = game.table(SPECTATOR)
    assert lair.view(table).sites == blank.view(table).sites
    assert lair.view(game.table()).sites[2].name == "The Lair"
