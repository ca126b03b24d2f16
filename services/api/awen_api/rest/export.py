"""Routes that export and import."""

from functools import partial
from typing import Any

from fastapi import APIRouter
from starlette.responses import StreamingResponse

from awen_api.features.characters import AnySheet
from awen_api.features.export import exporting, importing_campaigns, importing_characters
from awen_api.rest.dependencies import Context, IdempotencyKey
from awen_api.rest.transfers import Transferring

MAX_CAMPAIGN_BYTES = 2 * 1024**3
MAX_CHARACTER_BYTES = 256 * 1024**2

router = APIRouter(tags=["Export and import"])

_EXPORT = {"content": {"application/json": {"schema": {"type": "object"}}}}
_EXPORT_BODY: dict[str, Any] = {"requestBody": {"required": True, **_EXPORT}}


@router.get("/campaigns/{id}/export")
async def export_campaign(id: str, context: Context, transfer: Transferring) -> StreamingResponse:
    """The whole campaign as one document, as far as the viewer may see. It holds no tokens."""
    context.require_campaign(id)
    return await transfer.download("campaign", exporting.export_campaign(context))


@router.get("/characters/{id}/export")
async def export_character(id: str, context: Context, transfer: Transferring) -> StreamingResponse:
    """One character as a document, with their story, groups and homebrew."""
    context.caller.require_seat()
    return await transfer.download("character", exporting.export_character(context, id))


@router.post("/campaigns/import", status_code=201, openapi_extra=_EXPORT_BODY)
async def import_campaign(
    context: Context, transfer: Transferring, idempotency_key: IdempotencyKey = None
) -> importing_campaigns.Imported:
    """Make a new campaign from an export, with new ids. This takes the admin key."""
    context.caller.require_admin("import a campaign")
    work = partial(importing_campaigns.import_campaign, context, key=idempotency_key)
    return await transfer.upload("campaign", MAX_CAMPAIGN_BYTES, work)


@router.post("/campaigns/{id}/characters/import", status_code=201, openapi_extra=_EXPORT_BODY)
async def import_character(
    id: str, context: Context, transfer: Transferring, idempotency_key: IdempotencyKey = None
) -> AnySheet:
    """Add an exported character to the campaign, with a new id. For the Guide."""
    context.require_campaign(id)
    importing_characters.require_may_import_character(context)
    work = partial(importing_characters.import_character, context, key=idempotency_key)
    return await transfer.upload("character", MAX_CHARACTER_BYTES, work)
