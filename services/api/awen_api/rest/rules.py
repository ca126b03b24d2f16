"""Routes that need no token: the catalog and odds."""

from typing import Annotated

from fastapi import APIRouter, Query

from awen_api.base.odds_budget import OddsBudget
from awen_core.catalog.catalog import Catalog, book
from awen_core.odds.report import OddsReport
from awen_core.odds.request import OddsRequest

router = APIRouter(tags=["Rules"])


@router.get("/catalog")
async def get_catalog() -> Catalog:
    """Everything that characters are made from, and the game's tables."""
    return book()


@router.get("/odds")
def get_odds(request: Annotated[OddsRequest, Query()]) -> OddsReport:
    """The exact odds of an exchange."""
    return OddsBudget().report(*request.sides())
