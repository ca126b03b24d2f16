"""Which characters belong to a region. A sheet does not say where its character is."""

from collections import defaultdict

from awen_core.campaign.groups import Group
from awen_core.campaign.regions import Region, seen_place
from awen_core.campaign.table import Table, remembered
from awen_core.characters.character import Character
from awen_core.characters.traits import TraitKind
from awen_core.creation.ties import Tie
from awen_core.names import identity


def characters_of_region(table: Table, region: str) -> list[Character]:
    """Those whose home culture lives there, or who have a tie to it or to a group in it.

    Only what the viewer can see counts.
    """
    return _by_region(table).get(region, [])


@remembered()
def _by_region(table: Table) -> dict[str, list[Character]]:
    characters = table.visible(Character)
    homelands, tied = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for region in table.visible(Region):
        for presence in region.view(table).cultures:
            homelands[identity(presence.culture)].add(region.id)
    for tie in table.visible(Tie):
        group = table.seen(Group, tie.group)
        places = (seen_place(table, place) for place in (tie.place, group and group.place))
        tied[tie.character].update(place.region for place in places if place)
    found = defaultdict[str, list[Character]](list)
    for character in characters:
        cultures = (trait.name for trait in character.traits if trait.kind is TraitKind.CULTURE)
        for id in tied[character.id].union(*(homelands[identity(name)] for name in cultures)):
            found[id].append(character)
    return found
