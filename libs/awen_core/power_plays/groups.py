"""First, build the list: every group that could have a presence at the location."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from awen_core.campaign.groups import spelling
from awen_core.characters.traits import TraitKind
from awen_core.power_plays.material import Aim, Implied, Resource, Tone, material
from awen_core.power_plays.prose import bare, opening
from awen_core.power_plays.setting import Hero, Known, Link, Root, Setting

# How well an aim suits a group.
STATED, ECHOED, NATURAL, FORCED, CONTRARY = 9, 4, 1, 0, -6

_BETWEEN_ITEMS = re.compile(
    r"\s*(?:[,;\n]|\.\s+Also\b|\.(?=\s|$))\s*(?:and\s+)?|\s+and\s+(?=an? |the )"
)


@dataclass(frozen=True)
class Bond:
    """What a group is to one character. `told` is true of one that the table made itself."""

    hero: Hero
    tone: Tone
    trait: str = ""
    note: str = ""
    told: bool = False


@dataclass(frozen=True, eq=False)
class Contender:
    """A group on the list. `weight` is how much the table is likely to care about it."""

    known: Known
    calling: str
    weight: int
    bonds: tuple[Bond, ...]
    signature: Resource | None = None

    @property
    def name(self) -> str:
        return self.known.name

    @cached_property
    def heroes(self) -> frozenset[str]:
        return frozenset(bond.hero.id for bond in self.bonds)

    @cached_property
    def leanings(self) -> dict[str, list[tuple[Aim, int]]]:
        """Each matter's aims, with how well they suit this group."""
        return _leanings(self.calling, self.known.agenda)

    @cached_property
    def interest(self) -> dict[str, int]:
        return {matter: max(fit for _, fit in aims) for matter, aims in self.leanings.items()}

    @cached_property
    def own_items(self) -> list[str]:
        """The resources that the table gave it, one by one."""
        return [item for item in _BETWEEN_ITEMS.split(self.known.resources) if item.strip()][:20]

    def is_blocked_by(self, other: "Contender") -> bool:
        """Whether the campaign already says so."""
        return other.known.faction in self.known.opposed_by

    def feuds_with(self, other: "Contender") -> bool:
        return self.is_blocked_by(other) or other.is_blocked_by(self)


def list_groups(setting: Setting) -> list[Contender]:
    heroes = {hero.id: hero for hero in setting.heroes}
    groups = []
    implied = {spelling(group.name): group for group in _implied(setting)}
    for known in setting.known:
        twin = implied.get(spelling(known.name))
        bonds = tuple(_bond(link, heroes[link.hero]) for link in known.links)
        calling = twin.calling if twin else _calling(known)
        groups.append(
            Contender(known, calling, _weight(known), bonds + (twin.bonds if twin else ()))
        )
    taken = {spelling(known.name) for known in setting.known}
    return groups + [group for name, group in implied.items() if name not in taken]


def _bond(link: Link, hero: Hero) -> Bond:
    relations = material().relations
    tone = relations.get(link.relation) or next(iter(relations.values()))
    return Bond(hero, tone, link.trait or "", link.note, told=True)


def _weight(known: Known) -> int:
    weight = 8 + 4 * bool(known.faction) + 4 * min(len(known.links), 2)
    return weight // (1 + known.is_person) // (2 - known.is_local)


def _calling(known: Known) -> str:
    """The sort of group that its name and details suggest, or else the trait that it came with."""
    details = f"{known.description} {known.resources} {known.agenda}"
    scores = Counter(
        {key: 4 * c.hits(known.name) + c.hits(details) for key, c in material().callings.items()}
    )
    for link in known.links:
        source = material().implied.get(link.trait or "")
        if link.relation == "mentor" and known.is_person and not source:
            scores["school"] += 2
        elif source and link.relation in ("colleague", "mentor", "employer"):
            scores[source.calling] += 2
    return max(scores, key=scores.__getitem__)


def _implied(setting: Setting) -> Iterator[Contender]:
    """A trait implies no group for a character whose player has already named their own."""
    told = {(link.hero, link.trait) for k in setting.known for link in k.links if k.is_local}
    bonds: dict[Implied, dict[str, Bond]] = defaultdict(dict)
    for hero in setting.heroes:
        for root in hero.roots:
            if (hero.id, root.name) not in told:
                source = _source(root)
                tone = Tone(past=(source.past,), because=(source.because,))
                bonds[source].setdefault(hero.id, Bond(hero, tone, root.name))
    hubs = [_source(root) for root in setting.hubs]
    for source in dict.fromkeys((*bonds, *hubs, *material().locals)):
        held = tuple(bonds[source].values())
        name = opening(source.name.format(town=bare(setting.location)))
        weight = 1 + min(len(held), 2) + 2 * (source in hubs)
        signature = Resource(means=source.means, text=source.resource)
        yield Contender(Known(name=name), source.calling, weight, held, signature)


def _source(root: Root) -> Implied:
    """Homebrew borrows from its affinity or its category, and lends the group its own name."""
    implied = material().implied
    if root.kind is not TraitKind.PRAXIS and (own := implied.get(root.name)):
        return own
    source = implied.get(root.family) or implied[root.kind]
    trait = bare(root.name).replace("{", "{{").replace("}", "}}")
    return source.but(name=source.name.replace("{trait}", trait))


@lru_cache(maxsize=4096)
def _leanings(calling: str, agenda: str) -> dict[str, list[tuple[Aim, int]]]:
    """Where a group's own agenda takes a side in a matter, every other side is contrary to it."""
    leanings = {}
    for key, matter in material().matters.items():
        fits = [_fit(aim, calling, agenda) for aim in matter.aims]
        best = max(fits)
        leanings[key] = [
            (aim, CONTRARY if fit < best >= ECHOED else fit)
            for aim, fit in zip(matter.aims, fits, strict=True)
        ]
    return leanings


def _fit(aim: Aim, calling: str, agenda: str) -> int:
    natural = calling in aim.callings.split()
    if max(aim.text.removeprefix("to").split("{town}"), key=len) in agenda:
        return STATED
    if agenda and aim.hits(agenda):
        return ECHOED + natural
    return NATURAL if natural else FORCED
