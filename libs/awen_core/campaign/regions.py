"""Regions of the map, each with its three sites (section 1, "The Guide Divvies Up The Map")."""

from enum import auto
from typing import Annotated, Literal

from pydantic import Field, field_validator

from awen_core.campaign.commands import AnyGameCommand
from awen_core.campaign.entities import Concealable, Entity, Identified, Removed
from awen_core.campaign.table import Table
from awen_core.campaign.updates import Update
from awen_core.campaign.visibility import GuideOnly, Marked, Private, Public
from awen_core.names import identity
from awen_core.refusals import InvalidInput
from awen_core.values import Id, Name, Text, Value, Word

Neighbours = Annotated[tuple[Id, ...], Field(max_length=50)]


class Marker(Word):
    """The symbol that stands for a site on the map."""

    TRIANGLE = auto()
    SQUARE = auto()
    CIRCLE = auto()


class Place(Value):
    """Somewhere on the map."""

    region: Id
    """The region."""
    marker: Marker | None = None
    """The site, or null for the region at large."""


class PublicPlace(Place):
    """A place that means what the table sees at its marker, and not a site that is hidden there."""

    open: Literal[True]


StoredPlace = PublicPlace | Place


class Presence(Value):
    """A culture that lives in a region."""

    culture: Name
    """The culture."""
    relations: Text = ""
    """How it gets along with those who were there first."""


class SiteFields(Value):
    marker: Public[Marker]
    """Its symbol on the map."""
    name: Public[Name | None] = None
    """Its name, once it has one."""
    description: Public[Text] = ""
    """What is there."""
    cultures: Public[tuple[Name, ...]] = ()
    """The cultures whose central community it is."""
    praxes: Public[tuple[Name, ...]] = ()
    """The praxes that it is a hub for."""


class SiteFront(SiteFields):
    """What the table has put on a hidden site's marker, and sees there in its place."""


class SiteView(Concealable, SiteFields):
    """One of a region's three major locations. To players, a hidden one is an unused marker."""

    front: SiteFront | None = None
    """For the Guide: what the table has put on this marker while the site has been hidden."""


class Site(Concealable, SiteFields, Marked):
    keeps_views = True

    front: GuideOnly[SiteFront | None] = None

    def view(self, table: Table) -> SiteView:
        if not self.seen_by(table):
            return SiteView.of(self.versions(table)[0])
        return self.show(SiteView, table.viewer)

    def versions(self, table: Table) -> list[SiteFields]:
        """What the viewer finds at this marker. Only the Guide finds both a site and its front."""
        if not self.seen_by(table):
            return [self.front or SiteFront(marker=self.marker)]
        return [self, self.front] if self.front else [self]

    def joined_to_front(self, name: str | None) -> "Site":
        """One site with all that both had. It has both names, unless it is given another."""
        both = [self.front, self] if self.front else [self]
        names = {identity(face.name): face.name for face in both if face.name}
        return self.but(
            front=None,
            name=name or " / ".join(names.values()) or None,
            description="\n\n".join(face.description for face in both if face.description),
            cultures=list(dict.fromkeys(each for face in both for each in face.cultures)),
            praxes=list(dict.fromkeys(each for face in both for each in face.praxes)),
        )


class RegionFields(Value):
    name: Public[Name | None] = None
    """Its name. A region has none until someone settles it."""
    terrain: Public[Name | None] = None
    """The lie of the land, such as "forest"."""
    description: Public[Text] = ""
    """What it is like."""
    neighbours: Private[Neighbours] = ()
    """The regions it borders. A border always runs both ways."""
    coastal: Public[bool] = False
    """Whether it borders the water."""


class RegionView(RegionFields, Identified):
    """A part of the map."""

    sites: tuple[SiteView, ...]
    """Its triangle, square and circle."""
    cultures: tuple[Presence, ...]
    """Who lives there, in the order they were placed."""


class Region(RegionFields, Entity):
    kind = "region"
    limit = 200
    keeps_views = True

    sites: Private[tuple[Site, ...]] = tuple(Site(marker=marker) for marker in Marker)
    cultures: Public[tuple[Presence, ...]] = ()

    @field_validator("sites")
    @classmethod
    def _has_each_marker(cls, sites: tuple[Site, ...]) -> tuple[Site, ...]:
        if [site.marker for site in sites] != list(Marker):
            raise ValueError("must be a triangle, a square and a circle")
        return sites

    def view(self, table: Table) -> RegionView:
        sites = [site.view(table) for site in self.sites]
        neighbours = table.known(Region, self.neighbours)
        return self.show(RegionView, table.viewer, sites=sites, neighbours=neighbours)

    def visibility_key(self, table: Table) -> object:
        return [site.seen_by(table) for site in self.sites]

    def as_history(self, current: "Region", table: Table) -> "Region":
        """Dropping the whole copy would show that a site has been hidden."""
        return self.in_hindsight(current)

    def in_hindsight(self, latest: "Region") -> "Region":
        pairs = zip(self.sites, latest.sites, strict=True)
        return self.but(sites=[old.but(hidden=old.hidden or now.hidden) for old, now in pairs])

    def site(self, marker: Marker) -> Site:
        return next(site for site in self.sites if site.marker is marker)

    def with_site(self, face: SiteFields) -> "Region":
        """The region with one site, or one site's front, replaced."""
        site = face if isinstance(face, Site) else self.site(face.marker).but(front=face)
        return self.but(sites=[site if old.marker is site.marker else old for old in self.sites])


def check_place(table: Table, place: Place | None) -> StoredPlace | None:
    """A place as it is to be stored. One in a region that does not exist is refused."""
    if not place:
        return None
    region = table.get(Region, place.region)
    if place.marker and (not table.viewer.is_guide or region.site(place.marker).front):
        return PublicPlace.of(place, open=True)
    return Place.of(place)


def seen_place(table: Table, place: StoredPlace | None) -> Place | None:
    """As much of a place as the viewer may see. A hidden site blurs into its region."""
    region = place and table.seen(Region, place.region)
    if not (place and region):
        return None
    if (
        isinstance(place, PublicPlace)
        or not place.marker
        or region.site(place.marker).seen_by(table)
    ):
        return Place.of(place)
    return Place(region=region.id)


def draw_borders(table: Table, region: Region, neighbours: tuple[Id, ...]) -> Region:
    """Store a region with exactly these neighbours, and mend their side of each border."""
    if region.id in neighbours:
        raise InvalidInput("A region cannot border itself.")
    for id in dict.fromkeys((*table.known(Region, region.neighbours), *neighbours)):
        other = table.get(Region, id)
        if id not in neighbours:
            table.put(other.but(neighbours=[n for n in other.neighbours if n != region.id]))
        elif region.id not in other.neighbours:
            table.put(other.but(neighbours=(*other.neighbours, region.id)))
    return table.put(region.but(neighbours=tuple(dict.fromkeys(neighbours))))


class CreateRegion(RegionFields, AnyGameCommand):
    """Add a region, with three unused sites."""

    def apply(self, table: Table) -> Region:
        return draw_borders(table, Region.of(self, id=table.new_id()), self.neighbours)


class UpdateRegion(
    Update, AnyGameCommand, of=Region, fields="name terrain description neighbours coastal"
):
    """Change a region. What is left out stays as it is."""

    id: Id
    """The region."""

    def apply(self, table: Table) -> Region:
        region = table.get(Region, self.id).but(**self.edits("neighbours"))
        neighbours = self.edits().get("neighbours")
        return table.put(region) if neighbours is None else draw_borders(table, region, neighbours)


class UpdateSite(Update, AnyGameCommand, of=Site, fields="name description hidden guide_notes"):
    """Change one of a region's sites. What is left out stays as it is."""

    region: Id
    """The region."""
    marker: Marker
    """The site."""
    hidden: bool | None = None
    """Hide it or reveal it. Once revealed, it is joined to whatever the table has put there."""

    def apply(self, table: Table) -> Region:
        region = table.get(Region, self.region)
        site = region.site(self.marker).but(**self.edits())
        if site.front and not site.hidden:
            site = site.joined_to_front(self.edits().get("name"))
        return table.put(region.with_site(site))


class DeleteRegion(AnyGameCommand):
    """Delete a region and its sites."""

    id: Id
    """The region."""

    def apply(self, table: Table) -> Removed:
        return table.remove(draw_borders(table, table.get(Region, self.id), ()))
