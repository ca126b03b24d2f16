"""What a power play is built from: a campaign as plain data, less what is to stay secret."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from awen_core.campaign.campaigns import campaign_of
from awen_core.campaign.factions import Faction
from awen_core.campaign.groups import Group, spelling
from awen_core.campaign.regions import Place, Region, seen_place
from awen_core.campaign.table import Table
from awen_core.campaign.viewers import SPECTATOR
from awen_core.catalog.catalog import Catalog, named
from awen_core.catalog.homebrew import catalog_of
from awen_core.catalog.relations import Relation
from awen_core.characters.character import Character
from awen_core.characters.traits import Trait, TraitKind
from awen_core.creation.party import party
from awen_core.creation.questions import story_of
from awen_core.creation.ties import Tie
from awen_core.names import ambiguous, matches, same
from awen_core.values import Id, Value

T = TypeVar("T")


class SourceTrait(Value):
    """A trait, as the source of a group. `family` is its affinity or its vocation's category."""

    name: str
    kind: TraitKind
    family: str = ""


class TraitStory(Value):
    """Something that has been told of how a character came by a trait."""

    trait: str
    text: str


class PartyMember(Value):
    """A character. `roots` are their traits, and `tales` what is told of them outside any tie."""

    id: Id
    name: str
    roots: tuple[SourceTrait, ...]
    tales: tuple[TraitStory, ...]


class GroupTie(Value):
    """A tie as its group holds it. `hero` is the character at the other end."""

    hero: Id
    relation: Relation
    trait: str | None
    note: str


class KnownGroup(Value):
    """A faction or a group that the table has named. `key` is its spot on an earlier sheet."""

    name: str
    faction: Id | None = None
    groups: tuple[Id, ...] = ()
    key: Id | None = None
    renamed: bool = False
    is_person: bool = False
    is_local: bool = True
    hidden: bool = False
    description: str = ""
    connection: str = ""
    resources: str = ""
    agenda: str = ""
    opposed_by: tuple[Id, ...] = ()
    links: tuple[GroupTie, ...] = ()

    @property
    def id(self) -> Id | None:
        """Its id in the campaign, if it has one."""
        return self.faction or next(iter(self.groups), None)


class Setting(Value):
    """`hubs` are the cultures and praxes centred on the location. `names` are for visitors."""

    location: str
    hubs: tuple[SourceTrait, ...]
    heroes: tuple[PartyMember, ...]
    known: tuple[KnownGroup, ...]
    names: tuple[str, ...]


def best_matches(name: str, things: Sequence[tuple[str, T]]) -> list[T]:
    """Those of the named things that a typed name fits best, with or without its "the"."""
    exact = [thing for own, thing in things if same(own, name)]
    return exact or matches(spelling(name), ((spelling(own), thing) for own, thing in things))


def setting_of(table: Table, location: str | None, default_location: str) -> Setting:
    """At the named place, or where play begins, or in `default_location` if there is no map.

    Any part of a draft can be revealed, so it draws only on the ties that everyone can see, or will
    see as soon as their faction is revealed.
    """
    catalog, public = catalog_of(table), Table(table.state, SPECTATOR, table.dice, table.new_id)
    ties = [t for t in table.visible(Tie) if t.seen_by(public) or (t.faction and not t.hidden)]
    characters = [member for member in party(table) if isinstance(member, Character)]
    ties_by_owner = defaultdict[Id, list[Tie]](list)
    for tie in ties:
        ties_by_owner[tie.character].append(tie)
    name, place = _location(table, location)
    known = _known_groups(table, characters, ties, place)
    in_use = [character.name for character in characters] + [group.name for group in known]
    taken = {word for full_name in in_use for word in full_name.split()}
    return Setting(
        location=name or default_location,
        hubs=_hubs(public, catalog, name, place),
        heroes=tuple(_member(table, catalog, c, ties_by_owner[c.id]) for c in characters),
        known=known,
        names=tuple(name for name in _given_names(catalog, characters) if name not in taken),
    )


def _location(table: Table, wanted: str | None) -> tuple[str | None, Place | None]:
    regions = table.all(Region)
    sites = [(s, Place(region=r.id, marker=s.marker)) for r in regions for s in r.sites]
    fronts = [(site.front if site.hidden else site, place) for site, place in sites]
    places = [(front.name, place) for front, place in fronts if front and front.name]
    places += [(region.name, Place(region=region.id)) for region in regions if region.name]
    if wanted:
        places += [(site.name, place) for site, place in sites if site.name and site.hidden]
        found = best_matches(wanted, [(name, (name, place)) for name, place in places])
        if len({spelling(name) for name, _ in found}) > 1:
            raise ambiguous(wanted, (name for name, _ in found))
        return found[0] if found else (wanted, None)
    start = seen_place(table, campaign_of(table).starting_site)
    nearest_first = sorted(
        places, key=lambda pair: (pair[1] != start, not start or pair[1].region != start.region)
    )
    return nearest_first[0] if places else (None, None)


def _hubs(
    public: Table, catalog: Catalog, location: str | None, place: Place | None
) -> tuple[SourceTrait, ...]:
    """A hidden site's hubs count only if that site is itself the location."""
    if not place:
        return ()
    region = public.get(Region, place.region)
    sites = [region.site(place.marker)] if place.marker else region.sites
    versions = (
        f for s in sites for f in ([s] if s.hidden and s.name == location else s.versions(public))
    )
    praxes = filter(None, (named(name, catalog.praxes) for v in versions for name in v.praxes))
    return (
        *(SourceTrait(name=c.culture, kind=TraitKind.CULTURE) for c in region.cultures),
        *(SourceTrait(name=p.name, kind=TraitKind.PRAXIS, family=p.affinity) for p in praxes),
    )


def _member(table: Table, catalog: Catalog, character: Character, own: list[Tie]) -> PartyMember:
    tied = {(tie.trait, tie.question) for tie in own if tie.group or tie.faction}
    answers = story_of(table, character.id).view(table).answers
    stories = [(tie.trait, tie.note) for tie in own if not (tie.group or tie.faction)]
    stories += [(a.trait, a.answer) for a in answers if (a.trait, a.key) not in tied]
    stories += [(trait, character.origins.career_note) for trait in character.origins.career]
    traits = (trait for trait in character.traits if trait.kind is not TraitKind.KITH)
    return PartyMember(
        id=character.id,
        name=character.name,
        roots=tuple(_source_trait(trait, catalog) for trait in traits),
        tales=tuple(TraitStory(trait=t, text=text) for t, text in stories if t and text.strip()),
    )


def _source_trait(trait: Trait, catalog: Catalog) -> SourceTrait:
    vocation = named(trait.entry, catalog.vocations) if trait.kind is TraitKind.VOCATION else None
    family = vocation.category if vocation else trait.affinity
    return SourceTrait(name=trait.entry, kind=trait.kind, family=family or "")


def _known_groups(
    table: Table, characters: list[Character], ties: list[Tie], here: Place | None
) -> tuple[KnownGroup, ...]:
    """A group that has since become a faction is one and the same, and keeps its ties."""
    in_party = {character.id for character in characters}
    links: dict[Id | None, list[GroupTie]] = defaultdict(list)
    for tie in ties:
        if tie.character in in_party:
            links[tie.group or tie.faction].append(GroupTie.of(tie, hero=tie.character))
    tied = {tie.group for tie in table.visible(Tie) if tie.character in in_party}
    known: dict[Id, KnownGroup] = {}
    factions_of: dict[Id, list[Id]] = defaultdict(list)
    for faction in table.all(Faction):
        groups = faction.linked_groups(table)
        known[faction.id] = KnownGroup.of(
            faction.retold(table), faction=faction.id, groups=groups, links=links[faction.id]
        )
        for id in groups:
            factions_of[id].append(faction.id)
    for group in table.all(Group):
        for id in factions_of[group.id]:
            both = (*known[id].links, *links[group.id])
            known[id] = known[id].but(is_person=group.is_person, links=both)
        if not factions_of[group.id] and (group.id in tied or not group.hidden):
            is_local = not (here and group.place) or group.place.region == here.region
            own = {"groups": [group.id], "agenda": group.wants, "links": links[group.id]}
            known[group.id] = KnownGroup.of(group, is_local=is_local, **own)
    return tuple(known.values())


def _given_names(catalog: Catalog, characters: list[Character]) -> list[str]:
    """The given names of the party's own kiths, or of all kiths if those are too few."""
    held = {trait.name for character in characters for trait in character.traits}
    by_kith = {
        kith.name: [name for sort in kith.names if not sort.family for name in sort.names]
        for kith in catalog.kiths
    }
    ours = [name for kith, names in by_kith.items() if kith in held for name in names]
    return ours if len(ours) >= 20 else [name for names in by_kith.values() for name in names]
