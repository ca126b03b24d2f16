"""The map as a picture: the survey's shapes, with what the viewer knows written on them."""

from collections.abc import Sequence
from zlib import crc32

from awen_api.features.pictures.map.terrains import terrain_called
from awen_api.features.pictures.rendering import Picture, drawing
from awen_core.campaign.campaigns import CampaignView
from awen_core.campaign.regions import RegionView


def draw_map(campaign: CampaignView, regions: Sequence[RegionView]) -> Picture:
    # Imported here, since numpy and networkx would weigh on a process that draws no maps.
    from awen_api.features.pictures.map.survey import survey

    numbers = {region.id: number for number, region in enumerate(regions)}
    borders = {(numbers[r.id], numbers[other]) for r in regions for other in r.neighbours}
    shapes = survey(
        crc32(campaign.id.encode()),
        len(regions),
        tuple(sorted((one, other) for one, other in borders if one < other)),
        tuple(numbers[region.id] for region in regions if region.coastal),
    )
    terrains = [terrain_called(region.terrain) for region in regions]
    lands = list(zip(regions, shapes.regions, terrains, strict=True))
    return drawing("map", campaign=campaign, survey=shapes, lands=lands)
