"""Fourth, from strife to appeal: who is tied to whom, and who comes to ask for what."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from awen_core.power_plays.groups import Bond, Contender
from awen_core.power_plays.material import material
from awen_core.power_plays.setting import Hero
from awen_core.power_plays.strife import Feud

Bonds = Mapping[Contender, Sequence[Bond]]

# In each of these, every visitor asks for something that spoils the wish of another.
_LINE_UPS = (
    ("target", "instigator"),
    ("target", "instigator", "caught"),
    ("target", "caught", "instigator"),
    ("target", "blamed", "instigator"),
    ("blamed", "instigator"),
    ("blamed", "schemer", "instigator"),
    ("schemer", "target", "instigator"),
    ("caught", "schemer", "instigator"),
    ("instigator", "schemer"),
)


@dataclass(frozen=True)
class Approach:
    """One visit. There is no bond only where there are no characters."""

    role: str
    faction: Contender
    bond: Bond | None


def approaches(chance: Random, feud: Feud, bonds: dict[Contender, list[Bond]]) -> list[Approach]:
    """Visitors from different sides, to different characters where their pasts allow."""
    parties = feud.parties

    def promise(roles: tuple[str, ...]) -> int:
        ties = [bonds[parties[role]] for role in roles]
        worth = [any(bond.told for bond in held) + 2 * bool(held) for held in ties]
        return (1 + min(worth)) ** 3 * (1 + 2 * ("blamed" in roles))

    line_ups = [
        roles
        for roles in _LINE_UPS
        if len({parties[role] for role in roles}) == len(roles)
        if "blamed" not in roles or feud.blamed is not feud.instigator
    ]
    visits: list[Approach] = []
    for role in chance.choices(line_ups, [promise(roles) for roles in line_ups])[0]:
        asked = [visit.bond.hero.id for visit in visits if visit.bond]
        held = chance.sample(bonds[parties[role]], len(bonds[parties[role]]))
        held = [bond for bond in held if bond.told or bond.trait] or held
        bond = min(held, key=lambda b: (asked.count(b.hero.id), not b.told), default=None)
        visits.append(Approach(role, parties[role], bond))
    return visits


def bonds_for(
    chance: Random,
    factions: Sequence[Contender],
    heroes: Sequence[Hero],
    fixed: Collection[Contender],
) -> dict[Contender, list[Bond]]:
    """Each faction's bonds, with brushes added until no character or faction is left out.

    A character whom no past ties in goes to a faction whose connection is not `fixed`.
    """
    bonds = {faction: list(faction.bonds) for faction in factions}
    tones = dict(zip(factions, chance.sample(material().brushes, len(factions)), strict=True))
    open_to_more = [faction for faction in factions if faction not in fixed] or list(factions)
    named = {bond.hero.id for faction in open_to_more for bond in bonds[faction]}
    for hero in heroes:
        if hero.id not in named:
            faction = min(open_to_more, key=lambda faction: len(bonds[faction]))
            bonds[faction].append(Bond(hero, tones[faction]))
    for faction in factions:
        if heroes and not bonds[faction]:
            counts = [bond.hero.id for held in bonds.values() for bond in held]
            least = min(heroes, key=lambda hero: counts.count(hero.id))
            bonds[faction].append(Bond(least, tones[faction]))
    return bonds
