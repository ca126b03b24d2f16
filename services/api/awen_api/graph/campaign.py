"""The token's campaign, with its history, search and changes."""

from typing import Annotated

import strawberry

from awen_api.features.history import HistoryPage, latest_history
from awen_api.features.search import Found, search_names
from awen_api.features.sync.changes import Changes, changes_since
from awen_api.graph.types import Before, Fields, Info, PageSize, described
from awen_core.campaign.campaigns import CampaignView, campaign_of, require_ruleset
from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.table import Table


def require_game(info: Info, ruleset: Ruleset) -> Table:
    """The table, for a field that would otherwise answer other games with this one's defaults."""
    require_ruleset(info.context.table, ruleset, info.field_name)
    return info.context.table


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
    return latest_history(info.context, last, before)


def search(info: Info, name: Annotated[str, described("Part of a name.")]) -> list[Found]:
    """Up to 200 things by name, whatever its case and accents. The closest come first."""
    return search_names(info.context.table, name)


def changes(
    info: Info,
    since: Annotated[int, described("The last revision seen, or 0 for everything.")],
    after: Annotated[str | None, described("The last page's `cursor`, if it had one.")] = None,
) -> Changes:
    """What has changed for this viewer, including what has been deleted, hidden or revealed."""
    return changes_since(info.context, since, after)


FIELDS: Fields = {"Query": (campaign,), CampaignView: (history, search, changes)}
