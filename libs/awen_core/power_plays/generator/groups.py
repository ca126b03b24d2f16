"""First, build the list: every group that could have a presence at the location."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from sys import getsizeof

from awen_core.caching import sized_cache
from awen_core.campaign.groups import spelling
from awen_core.characters.traits import TraitKind
from awen_core.power_plays.generator.setting import KnownGroup, PartyMember, Setting, SourceTrait
from awen_core.power_plays.material import FactionAim, ImpliedGroup, Phrasing, Resource, material
from awen_core.power_plays.naming import without_article
from awen_core.power_plays.prose import capitalised

# How well an aim suits a group: its agenda states it, or has its keywords; it is natural to the
# group's type; nothing speaks for it; or the agenda takes another side.
STATED, ECHOED, NATURAL, FORCED, CONTRARY = 9, 4, 1, 0, -6

_BETWEEN_ITEMS = re.compile(
    r"\s*(?:[,;\n]|\.\s+Also\b|\.(?=\s|$))\s*(?:and\s+)?|\s+and\s+(?=an? |the )"
)


@dataclass(frozen=True)
class Connection:
    """What a group is to one character. `from_tie` if the table made it, as a tie."""

    character: PartyMember
    phrasing: Phrasing
    trait: str = ""
    note: str = ""
    from_tie: bool = False


@dataclass(frozen=True, eq=False)
class ListedGroup:
    """A group on the list. `weight` is how much the table is likely to care about it."""

    known: KnownGroup
    group_type: str
    weight: int
    connections: tuple[Connection, ...]
    typical_resource: Resource | None = None

    @property
    def name(self) -> str:
        return self.known.name

    @cached_property
    def character_ids(self) -> frozenset[str]:
        return frozenset(connection.character.id for connection in self.connections)

    @cached_property
    def aim_fits(self) -> dict[str, list[tuple[FactionAim, int]]]:
        """Each matter's aims, with how well they suit this group."""
        return _aim_fits(self.group_type, self.known.agenda)

    @cached_property
    def best_fit(self) -> dict[str, int]:
        return {matter: max(fit for _, fit in aims) for matter, aims in self.aim_fits.items()}

    @cached_property
    def listed_resources(self) -> list[str]:
        """The resources that the table gave it, one by one."""
        return [item for item in _BETWEEN_ITEMS.split(self.known.resources) if item.strip()][:20]

    @cached_property
    def own_resources(self) -> list[Resource]:
        """Those of the listed resources whose keywords show a means of acting."""
        found = []
        for item in self.listed_resources:
            hits = {key: means.hits(item) for key, means in material().means.items()}
            best = max(hits, key=hits.__getitem__)
            if hits[best] and not material().useless.hits(item):
                found.append(Resource(means=best, text=item))
        return found

    def is_blocked_by(self, other: "ListedGroup") -> bool:
        """Whether the campaign lists `other` among this faction's opponents."""
        return other.known.faction in self.known.opposed_by

    def feuds_with(self, other: "ListedGroup") -> bool:
        return self.is_blocked_by(other) or other.is_blocked_by(self)


def list_groups(setting: Setting) -> list[ListedGroup]:
    """The groups that the table has named, then the implied ones that it has not."""
    groups = []
    implied = {spelling(group.name): group for group in _implied(setting)}
    for known in setting.known:
        namesake = implied.get(spelling(known.name))
        connections = (*_ties(known, setting), *(namesake.connections if namesake else ()))
        group_type = namesake.group_type if namesake else _group_type(known)
        groups.append(ListedGroup(known, group_type, _weight(known), connections))
    taken = {spelling(known.name) for known in setting.known}
    return groups + [group for name, group in implied.items() if name not in taken]


def _ties(known: KnownGroup, setting: Setting) -> Iterator[Connection]:
    party, relations = {member.id: member for member in setting.heroes}, material().relations
    for tie in known.links:
        phrasing = relations.get(tie.relation) or next(iter(relations.values()))
        yield Connection(party[tie.hero], phrasing, tie.trait or "", tie.note, from_tie=True)


def _weight(known: KnownGroup) -> int:
    weight = 8 + 4 * bool(known.faction) + 4 * min(len(known.links), 2)
    return weight // (1 + known.is_person) // (2 - known.is_local)


def _group_type(known: KnownGroup) -> str:
    """The type of group that its name and details suggest, or else the trait that it came with."""
    details = f"{known.description} {known.resources} {known.agenda}"
    types = material().group_types.items()
    scores = Counter({key: 4 * t.hits(known.name) + t.hits(details) for key, t in types})
    for tie in known.links:
        source = material().implied.get(tie.trait or "")
        if tie.relation == "mentor" and known.is_person and not source:
            scores["school"] += 2
        elif source and tie.relation in ("colleague", "mentor", "employer"):
            scores[source.group_type] += 2
    return max(scores, key=scores.__getitem__)


def _implied(setting: Setting) -> Iterator[ListedGroup]:
    """A trait implies no group for a character whose player has already named their own."""
    tied = {(tie.hero, tie.trait) for k in setting.known for tie in k.links if k.is_local}
    connections: dict[ImpliedGroup, dict[str, Connection]] = defaultdict(dict)
    for member in setting.heroes:
        for trait in member.roots:
            if (member.id, trait.name) not in tied:
                source = _implied_by(trait)
                phrasing = Phrasing(past=(source.past,), because=(source.because,))
                connections[source].setdefault(member.id, Connection(member, phrasing, trait.name))
    hubs = [_implied_by(trait) for trait in setting.hubs]
    for source in dict.fromkeys((*connections, *hubs, *material().locals)):
        held = tuple(connections[source].values())
        name = capitalised(source.name.format(town=without_article(setting.location)))
        weight = 1 + min(len(held), 2) + 2 * (source in hubs)
        typical_resource = Resource(means=source.means, text=source.resource)
        yield ListedGroup(KnownGroup(name=name), source.group_type, weight, held, typical_resource)


def _implied_by(trait: SourceTrait) -> ImpliedGroup:
    """A homebrew trait gets the group of its affinity or category, named after the trait."""
    implied = material().implied
    if trait.kind is not TraitKind.PRAXIS and (own := implied.get(trait.name)):
        return own
    source = implied.get(trait.family) or implied[trait.kind]
    name = without_article(trait.name).replace("{", "{{").replace("}", "}}")
    return source.but(name=source.name.replace("{trait}", name))


def _fits_bytes(fits: dict[str, list[object]], group_type: str, agenda: str) -> int:
    """The aims themselves belong to the material."""
    return getsizeof(agenda) + sum(150 + 70 * len(aims) for aims in fits.values())


@sized_cache(3_000_000, _fits_bytes)
def _aim_fits(group_type: str, agenda: str) -> dict[str, list[tuple[FactionAim, int]]]:
    """Where a group's own agenda takes a side in a matter, every other side is contrary to it."""
    aim_fits = {}
    for key, matter in material().matters.items():
        fits = [_fit(aim, group_type, agenda) for aim in matter.aims]
        best = max(fits)
        fits = [CONTRARY if fit < best >= ECHOED else fit for fit in fits]
        aim_fits[key] = list(zip(matter.aims, fits, strict=True))
    return aim_fits


def _fit(aim: FactionAim, group_type: str, agenda: str) -> int:
    natural = group_type in aim.group_types.split()
    if max(aim.text.removeprefix("to").split("{town}"), key=len) in agenda:
        return STATED
    if agenda and aim.hits(agenda):
        return ECHOED + natural
    return NATURAL if natural else FORCED
