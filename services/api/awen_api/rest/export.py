"""Routes that export and import."""

from functools import partial

from starlette.responses import StreamingResponse

from awen_api.context import RequestContext
from awen_api.features.characters import AnySheet
from awen_api.features.export import exporting, importing_campaigns, importing_characters
from awen_api.rest import shapes
from awen_api.rest.operations import Operations
from awen_api.rest.transfers import Transfer

MAX_CAMPAIGN_BYTES = 2 * 1024**3
MAX_CHARACTER_BYTES = 256 * 1024**2

operations = Operations("Export and import")


@operations.get("/campaigns/{id}/export", reply=shapes.export)
async def export_campaign(context: RequestContext, transfer: Transfer) -> StreamingResponse:
    """The whole campaign as one document, as far as the viewer may see. It holds no tokens."""
    return await transfer.download("campaign", exporting.export_campaign(context))


@operations.get("/characters/{id}/export", reply=shapes.export)
async def export_character(
    context: RequestContext, id: str, transfer: Transfer
) -> StreamingResponse:
    """One character as a document, with their story, groups and homebrew."""
    context.caller.require_seat()
    return await transfer.download("character", exporting.export_character(context, id))


@operations.post("/campaigns/import", status=201)
async def import_campaign(
    context: RequestContext, transfer: Transfer, idempotency_key: str | None
) -> importing_campaigns.Imported:
    """Make a new campaign from an export, with new ids. This takes the admin key."""
    context.caller.require_admin("import a campaign")
    work = partial(importing_campaigns.import_campaign, context, key=idempotency_key)
    return await transfer.upload("campaign", MAX_CAMPAIGN_BYTES, work)


@operations.post("/campaigns/{id}/characters/import", status=201)
async def import_character(
    context: RequestContext, transfer: Transfer, idempotency_key: str | None
) -> AnySheet:
    """Add an exported character to the campaign, with a new id. For the Guide."""
    importing_characters.require_may_import_character(context)
    work = partial(importing_characters.import_character, context, key=idempotency_key)
    return await transfer.upload("character", MAX_CHARACTER_BYTES, work)
