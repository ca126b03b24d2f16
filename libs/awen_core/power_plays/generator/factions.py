"""Second, from group to faction: a tight cluster whose aims collide, and its resources."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from awen_core.power_plays.generator.groups import CONTRARY, FORCED, NATURAL, ListedGroup
from awen_core.power_plays.material import FactionAim, Resource, material

_MOST_AIMS_IN_A_MATTER = 4
_MOST_AIMS_A_FACTION = 2
_ENOUGH_RESOURCES = 3


@dataclass(frozen=True)
class Claim:
    """One faction's aim in one matter, and how well it suits them."""

    faction: ListedGroup
    matter: str
    aim: FactionAim
    fit: int


@dataclass
class Cluster:
    """It grows a faction at a time, each colliding with one before, so it is always connected.

    The first faction is the instigator, and the second its target.
    """

    claims: list[Claim] = field(default_factory=list)
    factions: list[ListedGroup] = field(default_factory=list)

    @property
    def matter(self) -> str:
        return self.claims[0].matter

    @property
    def character_ids(self) -> frozenset[str]:
        return frozenset[str]().union(*(faction.character_ids for faction in self.factions))

    def claims_of(self, faction: ListedGroup) -> list[Claim]:
        return [claim for claim in self.claims if claim.faction is faction]

    def contested(self, one: ListedGroup, other: ListedGroup) -> list[str]:
        """The matters in which the aims of two factions collide."""
        return [
            ours.matter
            for ours in self.claims_of(one)
            for theirs in self.claims_of(other)
            if ours.matter == theirs.matter and one is not other
            if ours.aim.collides_with(theirs.aim)
        ]

    def opponents(self, faction: ListedGroup) -> list[ListedGroup]:
        return [f for f in self.factions if self.contested(faction, f) or faction.feuds_with(f)]

    def begin(self, rng: Random, instigator: ListedGroup, matter: str) -> None:
        self.claims.append(rng.choice(_claims(instigator, matter, instigator.best_fit[matter])))
        self.factions.append(instigator)

    def add(self, rng: Random, faction: ListedGroup) -> None:
        """Add it to a quarrel under way, or else to a new one, with the best-suited aim it can."""
        for floor in (NATURAL, FORCED, CONTRARY):
            ways = list(self._existing_quarrels(faction, floor))
            if not ways and len(self.factions) > 1:
                ways = list(self._new_quarrels(faction, floor))
            if ways:
                weights = [1 + max(0, sum(claim.fit for claim in way)) ** 2 for way in ways]
                self.claims += rng.choices(ways, weights)[0]
                self.factions.append(faction)
                return

    def pick_weight(self, group: ListedGroup) -> int:
        """Higher for a stake in the matter, a declared feud, a new character or a new type."""
        stake = max(group.best_fit[self.matter], 0)
        feud = any(map(group.feuds_with, self.factions))
        alike = any(faction.group_type == group.group_type for faction in self.factions)
        fresh = not group.character_ids <= self.character_ids
        return (1 + 4 * min(stake, 5)) * (1 + 2 * feud) * (1 + fresh) * (4 - 3 * alike)

    def _existing_quarrels(self, faction: ListedGroup, floor: int) -> Iterator[list[Claim]]:
        for matter in dict.fromkeys(claim.matter for claim in self.claims):
            held = [claim.aim for claim in self.claims if claim.matter == matter]
            if len(held) < _MOST_AIMS_IN_A_MATTER:
                for aim, fit in faction.aim_fits[matter]:
                    free = fit >= floor and all(aim is not other for other in held)
                    if free and any(map(aim.collides_with, held)):
                        yield [Claim(faction, matter, aim, fit)]

    def _new_quarrels(self, faction: ListedGroup, floor: int) -> Iterator[list[Claim]]:
        live = {claim.matter for claim in self.claims}
        rivals = [f for f in self.factions if len(self.claims_of(f)) < _MOST_AIMS_A_FACTION]
        for matter in material().matters:
            if matter not in live:
                for ours in _claims(faction, matter, floor):
                    for theirs in (c for rival in rivals for c in _claims(rival, matter, floor)):
                        if ours.aim is not theirs.aim and ours.aim.collides_with(theirs.aim):
                            yield [ours, theirs]


def _claims(faction: ListedGroup, matter: str, floor: int) -> list[Claim]:
    return [Claim(faction, matter, a, fit) for a, fit in faction.aim_fits[matter] if fit >= floor]


def tightness(cluster: Cluster, party_size: int) -> int:
    """A cluster scores for aims that suit, for quarrels, and for mattering to the characters."""
    factions = cluster.factions
    fits = [min(claim.fit, 4) - 4 * (claim.fit <= FORCED) for claim in cluster.claims]
    each = (
        4 * sum(fits)
        + sum(min(len(cluster.opponents(faction)), 3) for faction in factions) * 3
        + sum(min(faction.weight, 8) + 5 * bool(faction.connections) for faction in factions)
        - 12 * (len(factions) - len({faction.group_type for faction in factions}))
    )
    leads = 4 * sum(fits[:2]) + sum(min(faction.weight, 8) for faction in factions[:2])
    return 5 * each // len(factions) + leads + 60 * len(cluster.character_ids) // max(party_size, 1)


def added_resources(rng: Random, faction: ListedGroup, taken: list[Resource]) -> list[Resource]:
    """What makes its own resources up to three, avoiding those that other factions have `taken`."""
    held = faction.own_resources
    added = [faction.typical_resource] if faction.typical_resource else []
    usual = material().group_types[faction.group_type].resources
    stock = material().lone_resources if faction.known.is_person else usual
    for means in sorted(rng.sample(list(stock), len(stock)), key=lambda means: means not in usual):
        if len(held + added) < _ENOUGH_RESOURCES and all(means != r.means for r in held + added):
            options = [Resource(means=means, text=text) for text in stock[means]]
            added.append(rng.choice([r for r in options if r not in taken] or options))
    return added


def usable_resources(faction: ListedGroup, added: list[Resource]) -> list[Resource]:
    """If none is recognised, the first that it lists is given the usual means of its type."""
    means = next(iter(material().group_types[faction.group_type].resources))
    usable = faction.own_resources + added
    return usable or [Resource(means=means, text=faction.listed_resources[0])]
