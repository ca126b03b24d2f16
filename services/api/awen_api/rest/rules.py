"""Routes that need no token: the catalog and odds."""

from awen_api.context import RequestContext
from awen_api.rest.operations import Operations, Work
from awen_core.catalog.catalog import Catalog, book
from awen_core.odds.report import OddsReport
from awen_core.odds.request import OddsRequest

operations = Operations("Rules", needs_token=False)


@operations.get("/catalog", Work.QUICK_READ)
def get_catalog() -> Catalog:
    """Everything that characters are made from, and the game's tables."""
    return book()


@operations.get("/odds")
def get_odds(context: RequestContext, query: OddsRequest) -> OddsReport:
    """The exact odds of an exchange."""
    return context.odds_budget.report(*query.sides())
