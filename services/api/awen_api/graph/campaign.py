"""The token's campaign, with its history, search and changes."""

from typing import Annotated

import strawberry

from awen_api.features.history import HistoryPage, Touched, latest_history
from awen_api.features.search import Found, search_names
from awen_api.features.sync.changes import Changes, changes_since, kinds_named
from awen_api.graph.interfaces import AnyView
from awen_api.graph.loading import Key, Link, in_reply, loader
from awen_api.graph.types import Before, Fields, Info, OfKinds, PageSize, described
from awen_core.campaign.campaigns import CampaignView, campaign_of
from awen_core.campaign.regions import Region
from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.table import Table
from awen_core.games import ENTITIES


def table_playing(info: Info, ruleset: Ruleset) -> Table | None:
    """One game's fields are null in the other's campaigns, so that a query can serve both."""
    table = info.context.table
    return table if campaign_of(table).ruleset is ruleset else None


def campaign(
    info: Info,
    id: Annotated[strawberry.ID | None, described("Its id, which may be left out.")] = None,
) -> CampaignView | None:
    """The token's campaign."""
    if id is not None:
        info.context.require_campaign(id)
    table = info.context.table
    return campaign_of(table).view(table)


def history(info: Info, last: PageSize = 20, before: Before = None) -> HistoryPage:
    """The latest actions, oldest first, including those that were undone."""
    return in_reply(info, latest_history(info.context, last, before))


def search(info: Info, name: Annotated[str, described("Part of a name.")]) -> list[Found]:
    """Up to 200 things by name, whatever its case and accents. The closest come first."""
    return search_names(info.context.table, name)


def changes(
    info: Info,
    since: Annotated[int, described("The last revision seen, or 0 for everything.")],
    after: Annotated[str | None, described("The last page's `cursor`, if it had one.")] = None,
    kinds: OfKinds = None,
) -> Changes:
    """What has changed for this viewer, including what has been deleted, hidden or revealed."""
    return changes_since(info.context, since, after, kinds_named(kinds))


def _key(thing: Touched | Found) -> list[Key]:
    return [(ENTITIES.get(thing.kind, Region), thing.id)]


_LINKS = {owner: Link(owner, _key) for owner in (Touched, Found)}


def entity(root: Touched | Found, info: Info) -> AnyView | None:
    """The entity as it stands now, or for a site its region. Null if it is hidden or gone."""
    return next(iter(loader(info.context.table).follow(_LINKS[type(root)], root)), None)


FIELDS: Fields = {
    "Query": (campaign,),
    CampaignView: (history, search, changes),
    Touched: (entity,),
    Found: (entity,),
}
