from itertools import combinations

import networkx as nx
import pytest

from awen_api.features.pictures.map import layouts
from awen_api.features.pictures.map.layout import lay_out
from awen_api.features.pictures.map.terrains import terrain_called
from tests.support.pictures import (
    LONG_NAMES,
    NAMES,
    gap,
    of_class,
    outline,
    overlapping,
    parsed,
    words,
)

TOUCHING = 8


def add_region(guide, **fields):
    return guide.do("createRegion", "Region { id }", **fields)["id"]


def lay(guide, graph, coast):
    ids = []
    for region in sorted(graph):
        neighbours = [ids[other] for other in graph[region] if other < region]
        ids.append(add_region(guide, neighbours=neighbours, coastal=region in coast))


def the_map(client):
    return parsed(client.get(f"/v1/campaigns/{client.campaign_id}/map.svg"))


def borders(picture):
    shapes = [outline(path) for path in of_class(picture, "region")]
    pairs = combinations(range(len(shapes)), 2)
    return {(a, b) for a, b in pairs if gap(shapes[a], shapes[b]) < TOUCHING}


def on_the_water(picture):
    shore = outline(picture.find(".//*[@id='shore']"))
    regions = enumerate(of_class(picture, "region"))
    return {number for number, path in regions if gap(outline(path), shore) < TOUCHING}


def ordered(pairs):
    return {tuple(sorted(map(int, pair))) for pair in pairs}


def positions(picture):
    markers = [(use.get("x"), use.get("y")) for use in of_class(picture, "site")]
    labels = [label.get("transform") for label in of_class(picture, "label")]
    return markers, labels, [path.get("d") for path in picture.findall(".//{*}path")]


@pytest.fixture(autouse=True)
def one_seed(monkeypatch):
    """Outlines wander with the campaign's id, which is random."""
    monkeypatch.setattr("awen_api.features.pictures.map.layouts.crc32", lambda _: 1)


@pytest.mark.parametrize(
    ("graph", "coast"),
    [
        pytest.param(nx.empty_graph(1), {0}, id="an island"),
        pytest.param(nx.empty_graph(5), {1, 4}, id="no borders"),
        pytest.param(nx.path_graph(8), {0, 7}, id="a chain"),
        pytest.param(nx.cycle_graph(4), {0, 1}, id="four that meet at a corner"),
        pytest.param(nx.complete_graph(4), {0}, id="one enclosed by three"),
        pytest.param(nx.wheel_graph(7), set(range(1, 7)), id="a heartland"),
        pytest.param(nx.icosahedral_graph(), {0}, id="every border that will fit"),
        pytest.param(nx.power(nx.path_graph(20), 2), set(range(0, 20, 2)), id="two rows"),
    ],
)
def test_only_neighbours_share_a_border_and_only_coasts_touch_the_water(guide, graph, coast):
    lay(guide, graph, coast)
    picture = the_map(guide)
    assert borders(picture) == ordered(graph.edges)
    assert on_the_water(picture) == coast
    assert of_class(picture, "road") + of_class(picture, "landlocked") == []


def test_a_border_that_no_flat_map_could_show_becomes_a_dotted_line(guide):
    lay(guide, graph := nx.complete_graph(5), set())
    picture = the_map(guide)
    roads = ordered(e.get("data-between").split() for e in picture.findall(".//*[@data-between]"))
    assert len(roads) == 1
    assert borders(picture) | roads == ordered(graph.edges)


def test_a_coast_that_the_water_cannot_reach_is_marked(guide):
    lay(guide, nx.complete_graph(4), {0, 1, 2, 3})
    picture = the_map(guide)
    assert (len(on_the_water(picture)), len(of_class(picture, "landlocked"))) == (3, 1)


def test_naming_settling_and_hiding_move_nothing(guide, player):
    guide.do("drawMap", regions=5)
    before = positions(the_map(guide))
    region = guide.campaign("regions { id }")["regions"][2]["id"]
    guide.do("updateRegion", id=region, name="The Long White", terrain="tundra")
    guide.do("updateSite", region=region, marker="SQUARE", name="Lair", hidden=True)
    guide.do("updateCampaign", name="Renamed", water="The Grey Sea")
    layouts.CACHE.clear()
    assert positions(the_map(guide)) == positions(the_map(player)) == before


def test_to_a_player_a_hidden_site_is_an_unused_one(guide, player):
    region = add_region(guide, name="Highstair")
    before = player.get(url := f"/v1/campaigns/{guide.campaign_id}/map.svg").text
    guide.do("updateSite", region=region, marker="SQUARE", name="Lair", hidden=True)
    assert player.get(url).text == before
    assert "Lair (hidden)" in words(the_map(guide))


def test_the_guide_sees_a_hidden_site_and_the_hub_that_players_have_put_there(guide, player):
    site = {"region": add_region(guide, name="Highstair"), "marker": "SQUARE"}
    guide.do("updateSite", **site, name="Lair", hidden=True)
    seat = player.query("{ me { player } }")["me"]["player"]
    guide.add_character(player=seat)
    player.do("placePraxisHub", **site, praxis="Duellist", name="Salle")
    assert "Lair (hidden) Players see Salle, Duellist" in words(the_map(guide))
    assert "Lair" not in words(the_map(player))


def test_a_world_is_labelled_with_its_sites_cultures_and_start(guide):
    guide.do("createRandomWorld", seed=1)
    world = guide.campaign("water regions { name cultures { culture } sites { name praxes } }")
    picture = the_map(guide)
    for region, label in zip(world["regions"], of_class(picture, "label"), strict=True):
        wanted = [region["name"], *(presence["culture"] for presence in region["cultures"])]
        wanted += [n for site in region["sites"] for n in (site["name"], *site["praxes"]) if n]
        assert [name for name in wanted if name not in words(label)] == []
        assert len(of_class(label, "site")) == 3
    assert sum(len(of_class(label, "start")) for label in of_class(picture, "label")) == 1
    assert world["water"] in words(picture)
    assert overlapping(picture) == []


def test_any_name_stays_text_and_within_its_own_space(guide):
    names = NAMES + LONG_NAMES
    guide.do("createRandomWorld", seed=2, regions=len(names), characters=12)
    for region, name in zip(guide.campaign("regions { id }")["regions"], names, strict=True):
        guide.do("updateRegion", id=region["id"], name=name, terrain=name)
        for marker in ("TRIANGLE", "SQUARE", "CIRCLE"):
            guide.do("updateSite", region=region["id"], marker=marker, name=name)
    picture = the_map(guide)
    assert [name for name in NAMES if name not in words(picture)] == []
    assert overlapping(picture) == []


def test_a_campaign_with_no_regions_has_a_map_that_says_so(guide):
    assert "No regions" in words(the_map(guide))


def test_the_most_regions_that_a_campaign_can_have_all_get_room():
    grid = nx.convert_node_labels_to_integers(nx.grid_2d_graph(10, 20))
    shapes = lay_out(1, 200, tuple(grid.edges), tuple(range(20)))
    assert (shapes.undrawn_borders, shapes.landlocked) == ((), ())
    assert min(region.room.real for region in shapes.regions) > 150


def test_terrain_is_known_by_its_words_and_any_other_has_a_colour_of_its_own():
    assert terrain_called("Dark Pine-Forests") == terrain_called("woods")
    assert terrain_called("salt marshes") == terrain_called("fen")
    assert terrain_called("Glimmer") == terrain_called("glimmer") != terrain_called("森")
