"""What a faction can bring to bear: what the table gave it, made up to three things."""

from random import Random

from awen_core.power_plays.groups import Contender
from awen_core.power_plays.material import Resource, material

_ENOUGH = 3


def own_resources(faction: Contender) -> list[Resource]:
    """Those of the table's items that can be put to a use."""
    found = []
    for item in faction.own_items:
        hits = {key: means.hits(item) for key, means in material().means.items()}
        best = max(hits, key=hits.__getitem__)
        if hits[best] and not material().useless.hits(item):
            found.append(Resource(means=best, text=item))
    return found


def added_resources(
    chance: Random, faction: Contender, taken: list[Resource], *, pinned: bool
) -> list[Resource]:
    """No two factions get the same thing. A pinned faction's own list is never added to."""
    if pinned and faction.own_items:
        return []
    held = own_resources(faction)
    added = [faction.signature] if faction.signature else []
    calling = material().callings[faction.calling]
    stock = material().lone_resources if faction.known.is_person else calling.resources
    order = chance.sample(list(stock), len(stock))
    for means in sorted(order, key=lambda means: means not in calling.resources):
        if len(held + added) < _ENOUGH and all(means != r.means for r in held + added):
            options = [Resource(means=means, text=text) for text in stock[means]]
            added.append(chance.choice([r for r in options if r not in taken] or options))
    return added


def usable(faction: Contender, added: list[Resource]) -> list[Resource]:
    """If nothing on its list is understood, the first item serves as its sort of group would."""
    usual = next(iter(material().callings[faction.calling].resources))
    return own_resources(faction) + added or [Resource(means=usual, text=faction.own_items[0])]
