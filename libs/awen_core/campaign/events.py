"""The events of what both games share."""

from awen_core.campaign.campaigns import Campaign, CampaignView
from awen_core.campaign.factions import Faction
from awen_core.campaign.groups import Group
from awen_core.campaign.narration import Narrator, SeenChange, Told, life_cycle, on_update, quoted
from awen_core.campaign.notes import Note
from awen_core.campaign.players import Player
from awen_core.campaign.regions import Region, RegionView
from awen_core.names import listed


def _region(seen: SeenChange[RegionView]) -> str:
    return f"the region {seen.view.name}" if seen.view.name else "an unnamed region"


def _sites(seen: SeenChange[RegionView]) -> str:
    """To the table, a site that is revealed looks like one that is new."""
    pairs = zip(seen.before.sites, seen.after.sites, strict=True)
    changed = [(old, new) for old, new in pairs if old != new]
    if found := [new.name for old, new in changed if new.name and (old.hidden or not old.name)]:
        return (
            f"{listed(found)} {'is' if len(found) == 1 else 'are'} on the map, in {_region(seen)}."
        )
    names = (new.name or old.name or f"the {new.marker}" for old, new in changed)
    return f"In {_region(seen)}, there is a change to {listed(names)}."


def _campaign_changed(seen: SeenChange[CampaignView]) -> Told | str | None:
    if seen.differences == ["water"] and seen.after.water:
        return f"The water on the map is called {seen.after.water}."
    if seen.differences == ["starting_site"]:
        return "The place where the story starts is chosen."
    return _CAMPAIGN["changed"](seen)


_CAMPAIGN = life_cycle(lambda seen: f"the campaign {seen.view.name}", created="{} begins.")

NARRATORS = (
    Narrator(
        Campaign, "campaign", 1, {"created": _CAMPAIGN["created"], "changed": _campaign_changed}
    ),
    Narrator(
        Player,
        "player",
        2,
        life_cycle(
            lambda seen: str(seen.view.name),
            created="{} takes a seat at the table.",
            deleted="{} leaves the table.",
        ),
    ),
    Narrator(
        Region,
        "region",
        60,
        life_cycle(_region, details=lambda view: [view.description], told_elsewhere="sites")
        | {"site_changed": on_update(_sites, "sites")},
    ),
    Narrator(
        Group,
        "group",
        62,
        life_cycle(
            lambda seen: f"{'' if seen.view.is_person else 'the group '}{seen.view.name}",
            details=lambda view: [view.description],
            can_hide=True,
        ),
    ),
    Narrator(
        Faction,
        "faction",
        64,
        life_cycle(
            lambda seen: f"the faction {seen.view.name}",
            details=lambda view: [view.agenda],
            can_hide=True,
        ),
    ),
    Narrator(
        Note,
        "note",
        66,
        life_cycle(
            lambda seen: f"the note {quoted(seen.view.name)}",
            created="{} is written.",
            details=lambda view: [view.text],
            can_hide=True,
        ),
    ),
)
