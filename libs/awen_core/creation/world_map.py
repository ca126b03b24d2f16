"""Drawing the map and filling it with cultures and hubs (sections 1 to 3)."""

from pydantic import Field

from awen_core.campaign.campaigns import Campaign, campaign_of
from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.regions import CreateRegion, Marker, Presence, Region, SiteFields
from awen_core.campaign.table import Table
from awen_core.catalog.entries import Praxis
from awen_core.catalog.homebrew import catalog_of
from awen_core.creation.choices import Choice
from awen_core.creation.drafts import Draft
from awen_core.creation.kith_and_culture import culture_choice
from awen_core.creation.party import affinities_in_play
from awen_core.creation.table_rules import TableRule, in_force
from awen_core.names import listed, pick, same
from awen_core.refusals import AgainstTheRules, Conflict
from awen_core.values import Id, Name, Text


def placed_cultures(table: Table) -> set[str]:
    return {presence.culture for region in table.all(Region) for presence in region.cultures}


def empty_regions(table: Table) -> list[Region]:
    return [region for region in table.all(Region) if not region.cultures]


def hub_choice(table: Table) -> Choice[Praxis]:
    legal = praxes = catalog_of(table).praxes
    if in_force(table, TableRule.AFFINITIES_IN_PLAY):
        chosen = affinities_in_play(table)
        legal = tuple(praxis for praxis in praxes if praxis.affinity in chosen)
    return Choice("a praxis", praxes, legal, "Hubs are for praxes of the affinities in play.")


def _claim(table: Table, region: Region, marker: Marker | None, name: str | None) -> SiteFields:
    """The site for a hub: the one asked for, or the first unused one. An unused one is named.

    A player who claims a hidden site's marker gets its front, and so cannot tell.
    """
    if marker:
        versions = region.site(marker).versions(table)
        site = next((f for f in versions if name and f.name and same(name, f.name)), versions[0])
    else:
        usable = [s for s in region.sites if not (s.hidden and s.seen_by(table))]
        unused = [version for s in usable for version in s.versions(table) if not version.name]
        if not unused:
            raise AgainstTheRules(
                "No marker is free here. Name one that can be shared.", (m.name for m in Marker)
            )
        site = unused[0]
    if site.name and name and not same(name, site.name):
        raise Conflict(f"That site is already called {site.name}. Leave the name out to share it.")
    if not (site.name or name):
        raise AgainstTheRules("A site that is used for the first time needs a name.")
    return site.but(name=site.name or name)


class DrawMap(Command):
    """Shade the water and divide the land into blank regions, ready for players to fill in."""

    regions: int = Field(5, ge=1, le=50)
    """How many. They lie in two rows, of which the first is on the coast."""
    water: Name | None = None
    """What the water is called."""

    def apply(self, table: Table) -> Campaign:
        if table.all(Region):
            raise Conflict(
                "The map is already drawn. Add, change or delete single regions instead."
            )
        drawn: list[Id] = []
        for number in range(self.regions):
            blank = CreateRegion(neighbours=tuple(drawn[-2:]), coastal=number % 2 == 0)
            drawn.append(blank.apply(table).id)
        campaign = campaign_of(table)
        return table.put(campaign.but(water=self.water or campaign.water))


class PlaceCulture(Command):
    """Put a culture in a region. The first to arrive names the region, its terrain and a hub."""

    roles = AT_THE_TABLE

    culture: Name
    """A culture of a kith in play."""
    region: Id
    """The region."""
    region_name: Name | None = None
    """For a blank region: its name."""
    terrain: Name | None = None
    """For a blank region: its terrain."""
    hub: Name | None = None
    """The name of the culture's central community there. A later culture may do without."""
    marker: Marker | None = None
    """The hub's site. By default, the first unused one."""
    relations: Text = ""
    """For an occupied region: how the culture gets along with those already there."""

    def apply(self, table: Table) -> Region:
        # A waiver for one draft must let its cultures onto the map too.
        own = (draft for draft in table.all(Draft) if table.viewer.speaks_for(draft.player))
        waived = tuple(rule for draft in own for rule in draft.waived)
        culture = culture_choice(table, waived).take(self.culture).name
        region = table.get(Region, self.region)
        self._check(region, culture)
        if self.hub or self.marker:
            site = _claim(table, region, self.marker, self.hub)
            region = region.with_site(site.but(cultures=(*site.cultures, culture)))
        return table.put(
            region.but(
                name=region.name or self.region_name,
                terrain=region.terrain or self.terrain,
                cultures=(*region.cultures, Presence(culture=culture, relations=self.relations)),
            )
        )

    def _check(self, region: Region, culture: str) -> None:
        settled = [presence.culture for presence in region.cultures]
        if culture in settled:
            raise AgainstTheRules(f"{culture} are already in {region.name}.")
        if settled and not self.relations.strip():
            raise AgainstTheRules(
                f"{region.name} is already home to {listed(settled)}. "
                f"Say how {culture} get along with them."
            )
        if region.name and self.region_name and not same(self.region_name, region.name):
            raise Conflict(f"That region is already called {region.name}.")
        if region.terrain and self.terrain and not same(self.terrain, region.terrain):
            raise Conflict(f"That region's terrain is already {region.terrain}.")
        needs = {
            "the region's name": region.name or self.region_name,
            "its terrain": region.terrain or self.terrain,
            "a hub community": settled or self.hub or self.marker,
        }
        if missing := [need for need, met in needs.items() if not met]:
            raise AgainstTheRules(f"Whoever settles a blank region gives {listed(missing)}.")


class RemoveCulture(Command):
    """Take a culture out of a region. Its hub keeps its name."""

    culture: Name
    """The culture."""
    region: Id
    """The region."""

    def apply(self, table: Table) -> Region:
        region = table.get(Region, self.region)
        gone = pick(self.culture, {p.culture: p for p in region.cultures}, "in this region")
        for site in region.sites:
            for version in site.versions(table):
                rest = [culture for culture in version.cultures if culture != gone.culture]
                region = region.with_site(version.but(cultures=rest))
        return table.put(region.but(cultures=[p for p in region.cultures if p != gone]))


class PlacePraxisHub(Command):
    """Say where a praxis is centred: in a community, or at a marker that is not yet used."""

    roles = AT_THE_TABLE

    praxis: Name
    """A praxis of an affinity in play."""
    region: Id
    """The region."""
    marker: Marker | None = None
    """The site. By default, the first unused one."""
    name: Name | None = None
    """For an unused marker: the site's name."""
    description: Text = ""
    """What the site is, if that has not been said yet."""

    def apply(self, table: Table) -> Region:
        praxis = hub_choice(table).take(self.praxis).name
        region = table.get(Region, self.region)
        site = _claim(table, region, self.marker, self.name)
        site = site.but(
            praxes=tuple(dict.fromkeys((*site.praxes, praxis))),
            description=site.description or self.description,
        )
        return table.put(region.with_site(site))


class RemovePraxisHub(Command):
    """Stop a site from being a hub for a praxis."""

    praxis: Name
    """The praxis."""
    region: Id
    """The region."""
    marker: Marker
    """The site."""

    def apply(self, table: Table) -> Region:
        region = table.get(Region, self.region)
        versions = region.site(self.marker).versions(table)
        centred = {praxis: praxis for version in versions for praxis in version.praxes}
        gone = pick(self.praxis, centred, "centred on this site")
        for version in versions:
            region = region.with_site(version.but(praxes=[p for p in version.praxes if p != gone]))
        return table.put(region)
