"""Second, from group to faction: a tight cluster of groups whose aims collide."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from awen_core.power_plays.groups import CONTRARY, FORCED, NATURAL, Contender
from awen_core.power_plays.material import Aim, material

_CROWDED = 4
_MOST_AIMS = 2


@dataclass(frozen=True)
class Claim:
    """One faction's aim in one matter, and how well it suits them."""

    faction: Contender
    matter: str
    aim: Aim
    fit: int


@dataclass
class Web:
    """It grows a faction at a time, each colliding with one before, so it is always connected.

    The first faction is the instigator, and the second its target.
    """

    claims: list[Claim] = field(default_factory=list)
    factions: list[Contender] = field(default_factory=list)

    @property
    def matter(self) -> str:
        return self.claims[0].matter

    def claims_of(self, faction: Contender) -> list[Claim]:
        return [claim for claim in self.claims if claim.faction is faction]

    def contested(self, one: Contender, other: Contender) -> list[str]:
        """The matters in which the aims of two factions collide."""
        return [
            ours.matter
            for ours in self.claims_of(one)
            for theirs in self.claims_of(other)
            if ours.matter == theirs.matter and one is not other
            if ours.aim.collides_with(theirs.aim)
        ]

    def opponents(self, faction: Contender) -> list[Contender]:
        return [f for f in self.factions if self.contested(faction, f) or faction.feuds_with(f)]

    def begin(self, chance: Random, instigator: Contender, matter: str) -> None:
        claims = [Claim(instigator, matter, aim, fit) for aim, fit in instigator.leanings[matter]]
        best = max(claim.fit for claim in claims)
        self.claims.append(chance.choice([claim for claim in claims if claim.fit == best]))
        self.factions.append(instigator)

    def add(self, chance: Random, faction: Contender) -> None:
        """Join a quarrel that suits it, or else pick a new one, or else be made to fit."""
        for floor in (NATURAL, FORCED, CONTRARY):
            ways = list(self._joinings(faction, floor))
            if not ways and len(self.factions) > 1:
                ways = list(self._openings(faction, floor))
            if ways:
                weights = [1 + max(0, sum(claim.fit for claim in way)) ** 2 for way in ways]
                self.claims += chance.choices(ways, weights)[0]
                self.factions.append(faction)
                return

    def _joinings(self, faction: Contender, floor: int) -> Iterator[list[Claim]]:
        for matter in dict.fromkeys(claim.matter for claim in self.claims):
            held = [claim.aim for claim in self.claims if claim.matter == matter]
            if len(held) < _CROWDED:
                for aim, fit in faction.leanings[matter]:
                    free = fit >= floor and all(aim is not other for other in held)
                    if free and any(map(aim.collides_with, held)):
                        yield [Claim(faction, matter, aim, fit)]

    def _openings(self, faction: Contender, floor: int) -> Iterator[list[Claim]]:
        live = {claim.matter for claim in self.claims}
        rivals = [f for f in self.factions if len(self.claims_of(f)) < _MOST_AIMS]
        for matter in material().matters:
            if matter not in live:
                for ours in _claims(faction, matter, floor):
                    for theirs in (c for rival in rivals for c in _claims(rival, matter, floor)):
                        if ours.aim is not theirs.aim and ours.aim.collides_with(theirs.aim):
                            yield [ours, theirs]


def _claims(faction: Contender, matter: str, floor: int) -> list[Claim]:
    return [Claim(faction, matter, a, fit) for a, fit in faction.leanings[matter] if fit >= floor]


def appeal(group: Contender, web: Web, touched: frozenset[str]) -> int:
    """How much a web would gain by a group. `touched` are the characters that it has already."""
    stake = max(group.interest[web.matter], 0)
    feud = any(map(group.feuds_with, web.factions))
    alike = any(faction.calling == group.calling for faction in web.factions)
    fresh = not group.heroes <= touched
    return (1 + 4 * min(stake, 5)) * (1 + 2 * feud) * (1 + fresh) * (4 - 3 * alike)


def tightness(web: Web, heroes: Sequence[object]) -> int:
    """A web scores for aims that suit, for quarrels, and for mattering to the characters."""
    factions = web.factions
    touched = frozenset[str]().union(*(faction.heroes for faction in factions))
    fits = [min(claim.fit, 4) - 4 * (claim.fit <= FORCED) for claim in web.claims]
    each = (
        4 * sum(fits)
        + sum(min(len(web.opponents(faction)), 3) for faction in factions) * 3
        + sum(min(faction.weight, 8) + 5 * bool(faction.bonds) for faction in factions)
        - 12 * (len(factions) - len({faction.calling for faction in factions}))
    )
    leads = 4 * sum(fits[:2]) + sum(min(faction.weight, 8) for faction in factions[:2])
    return 5 * each // len(factions) + leads + 60 * len(touched) // max(len(heroes), 1)
