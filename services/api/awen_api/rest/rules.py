"""Routes that need no token: the catalog and odds."""

from typing import Annotated

from fastapi import APIRouter, Query

from awen_api.rest.dependencies import OpenContext
from awen_api.rest.lanes import reads
from awen_core.catalog.catalog import Catalog, book
from awen_core.odds.report import OddsReport
from awen_core.odds.request import OddsRequest

router = APIRouter(tags=["Rules"])


@router.get("/catalog")
async def get_catalog() -> Catalog:
    """Everything that characters are made from, and the game's tables."""
    return book()


@router.get("/odds")
@reads
def get_odds(request: Annotated[OddsRequest, Query()], context: OpenContext) -> OddsReport:
    """The exact odds of an exchange."""
    return context.odds_budget.report(*request.sides())
