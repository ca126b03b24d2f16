"""Routes into a campaign: sheets, one-step exchanges and sync."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from awen_api.features.characters import AnySheet, find_character
from awen_api.features.sync.changes import Changes, changes_since
from awen_api.rest.bodies import JsonRoute
from awen_api.rest.dependencies import Context, IdempotencyKey
from awen_core.blank_names import refuse_blank_names
from awen_core.exchange.one_step import RollExchange
from awen_core.exchange.views import ExchangeView

router = APIRouter(tags=["Campaigns"], route_class=JsonRoute)


@router.get(
    "/characters/{id}/sheet", response_model=AnySheet, responses={304: {"description": "Unchanged"}}
)
async def get_sheet(id: str, context: Context) -> Response:
    """A character's record sheet. With its ETag as `If-None-Match`, an unchanged one is a 304."""
    sheet = await context.run_read(
        lambda: find_character(context.table, id)[1].view(context.table), cheap=True
    )
    # Writing through the union would take longer than writing the sheet's own type.
    return Response(sheet.model_dump_json(), media_type="application/json")


@router.post("/campaigns/{id}/exchanges", status_code=201)
async def roll_exchange(
    id: str, command: RollExchange, context: Context, idempotency_key: IdempotencyKey = None
) -> ExchangeView:
    """Play a whole exchange in one step."""
    context.require_campaign(id)
    refuse_blank_names(command)
    exchange: ExchangeView = await context.run_write(lambda: context.run(command, idempotency_key))
    return exchange


@router.get("/campaigns/{id}/changes")
async def get_changes(
    id: str,
    context: Context,
    since: Annotated[int, Query(description="The last revision seen, or 0 for everything.")] = 0,
    after: Annotated[str | None, Query(description="The last page's `cursor`, if any.")] = None,
) -> Changes:
    """What has changed for this viewer, including what has been deleted, hidden or revealed."""
    context.require_campaign(id)
    return await context.run_read(lambda: changes_since(context, since, after))
