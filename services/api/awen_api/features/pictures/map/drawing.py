"""The map as a picture: the layout's shapes, with what the viewer knows written on them."""

from collections.abc import Sequence
from zlib import crc32

from awen_api.features.pictures.map.terrains import terrain_called
from awen_api.features.pictures.rendering import Picture, drawing
from awen_core.campaign.campaigns import CampaignView
from awen_core.campaign.regions import RegionView


def draw_map(campaign: CampaignView, regions: Sequence[RegionView]) -> Picture:
    # Imported here, since numpy and networkx would weigh on a process that draws no maps.
    from awen_api.features.pictures.map.layout import lay_out

    numbers = {region.id: number for number, region in enumerate(regions)}
    borders = {(numbers[r.id], numbers[other]) for r in regions for other in r.neighbours}
    layout = lay_out(
        crc32(campaign.id.encode()),
        len(regions),
        tuple(sorted((one, other) for one, other in borders if one < other)),
        tuple(numbers[region.id] for region in regions if region.coastal),
    )
    terrains = [terrain_called(region.terrain) for region in regions]
    areas = list(zip(regions, layout.regions, terrains, strict=True))
    return drawing("map", campaign=campaign, layout=layout, areas=areas)
