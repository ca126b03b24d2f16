"""The map as a picture: the layout's shapes, with what the viewer knows written on them."""

from collections.abc import Sequence

from awen_api.features.pictures.map.shapes import Layout
from awen_api.features.pictures.map.terrains import terrain_called
from awen_api.features.pictures.rendering import Drawing, drawing
from awen_core.campaign.campaigns import CampaignView
from awen_core.campaign.regions import RegionView


def draw_map(campaign: CampaignView, regions: Sequence[RegionView], layout: Layout) -> Drawing:
    terrains = [terrain_called(region.terrain) for region in regions]
    areas = list(zip(regions, layout.regions, terrains, strict=True))
    return drawing("map", campaign=campaign, layout=layout, areas=areas)
