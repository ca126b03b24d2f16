"""Fourth, from strife to appeal: who is tied to whom, and who comes to ask for what."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from awen_core.power_plays.generator.groups import Connection, ListedGroup
from awen_core.power_plays.generator.setting import PartyMember
from awen_core.power_plays.generator.strife import PlannedStrife
from awen_core.power_plays.material import material

Connections = Mapping[ListedGroup, Sequence[Connection]]

# In each of these, every visitor asks for something that spoils the wish of another.
_VISITOR_ROLES = (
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
class PlannedVisitor:
    """`role` is their faction's in the strife. `connection` is None only if there is no party."""

    role: str
    faction: ListedGroup
    connection: Connection | None


def plan_visitors(
    rng: Random, strife: PlannedStrife, connections: Connections
) -> list[PlannedVisitor]:
    """Visitors from different sides, to different characters where their pasts allow."""
    parties = strife.parties

    def weight(roles: tuple[str, ...]) -> int:
        each = [connections[parties[role]] for role in roles]
        worth = [any(c.from_tie for c in held) + 2 * bool(held) for held in each]
        return (1 + min(worth)) ** 3 * (1 + 2 * ("blamed" in roles))

    # A blamed instigator counts once, which rules out every set that has both.
    possible = [roles for roles in _VISITOR_ROLES if len({*map(parties.get, roles)}) == len(roles)]
    visitors: list[PlannedVisitor] = []
    for role in rng.choices(possible, [weight(roles) for roles in possible])[0]:
        asked = [visitor.connection.character.id for visitor in visitors if visitor.connection]
        held = rng.sample(connections[parties[role]], len(connections[parties[role]]))
        held = [c for c in held if c.from_tie or c.trait] or held
        best = min(held, key=lambda c: (asked.count(c.character.id), not c.from_tie), default=None)
        visitors.append(PlannedVisitor(role, parties[role], best))
    return visitors


def connect_everyone(
    rng: Random, factions: list[ListedGroup], party: Sequence[PartyMember], fixed: list[ListedGroup]
) -> Connections:
    """Each faction's connections, with chance meetings added for whoever has none.

    A character who has none is given to a faction whose connection is not `fixed`.
    """
    connections = {faction: list(faction.connections) for faction in factions}
    meetings = rng.sample(material().chance_meetings, len(factions))
    meeting = dict(zip(factions, meetings, strict=True))
    open_to_more = [faction for faction in factions if faction not in fixed] or factions
    connected = {id for faction in open_to_more for id in faction.character_ids}
    for member in party:
        if member.id not in connected:
            faction = min(open_to_more, key=lambda faction: len(connections[faction]))
            connections[faction].append(Connection(member, meeting[faction]))
    for faction in factions:
        if party and not connections[faction]:
            ids = [c.character.id for held in connections.values() for c in held]
            least = min(party, key=lambda member: ids.count(member.id))
            connections[faction].append(Connection(least, meeting[faction]))
    return connections
