"""Routes into a campaign: sheets and one-step exchanges."""

from hashlib import blake2b
from typing import Annotated

from fastapi import APIRouter, Header, Response

from awen_api.rest.dependencies import IdempotencyKey, Visiting
from awen_core.characters.character import Character, CharacterView
from awen_core.exchange.one_step import RollExchange
from awen_core.exchange.views import ExchangeView

router = APIRouter(tags=["Campaigns"])


@router.get(
    "/characters/{id}/sheet",
    response_model=CharacterView,
    responses={304: {"description": "The sheet is as it was."}},
)
def get_sheet(id: str, visit: Visiting, if_none_match: Annotated[str, Header()] = "") -> Response:
    """A character's record sheet. With its ETag as `If-None-Match`, an unchanged one is a 304."""
    with visit:
        sheet = visit.table.get(Character, id).view(visit.table).model_dump_json().encode()
    etag = f'"{blake2b(sheet, digest_size=12).hexdigest()}"'
    headers = {"ETag": etag, "Cache-Control": "private, no-cache"}
    if etag in if_none_match:
        return Response(status_code=304, headers=headers)
    return Response(sheet, media_type="application/json", headers=headers)


@router.post("/campaigns/{id}/exchanges", status_code=201)
def roll_exchange(
    id: str, command: RollExchange, visit: Visiting, idempotency_key: IdempotencyKey = None
) -> ExchangeView:
    """Play a whole exchange in one step."""
    with visit:
        visit.require_campaign(id)
        exchange: ExchangeView = visit.run(command, idempotency_key)
    return exchange
