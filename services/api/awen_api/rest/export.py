"""Routes that export and import."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from tempfile import TemporaryFile
from typing import IO, Any

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import StreamingResponse

from awen_api.features.characters import AnySheet
from awen_api.features.export import exporting, importing
from awen_api.features.export.reading import MAX_IMPORT_BYTES
from awen_api.rest.dependencies import Context, IdempotencyKey
from awen_core.refusals import TooLarge

router = APIRouter(tags=["Export and import"])

_EXPORT = {"content": {"application/json": {"schema": {"type": "object"}}}}
_EXPORT_BODY: dict[str, Any] = {"requestBody": {"required": True, **_EXPORT}}


def _download(pieces: Iterator[str], name: str) -> StreamingResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}.json"'}
    return StreamingResponse(pieces, media_type="application/json", headers=headers)


@router.get("/campaigns/{id}/export")
def export_campaign(id: str, context: Context) -> StreamingResponse:
    """The whole campaign as one document, as far as the viewer may see. It holds no tokens."""
    context.require_campaign(id)
    return _download(exporting.export_campaign(context), "campaign")


@router.get("/characters/{id}/export")
def export_character(id: str, context: Context) -> StreamingResponse:
    """One character as a document, with their story, groups and homebrew."""
    return _download(exporting.export_character(context, id), "character")


@router.post("/campaigns/import", status_code=201, openapi_extra=_EXPORT_BODY)
async def import_campaign(request: Request, context: Context) -> importing.Imported:
    """Make a new campaign from an export, with new ids. This takes the admin key."""
    context.caller.require_admin("import a campaign")
    async with _spooled(request) as file:
        return await run_in_threadpool(importing.import_campaign, context, file)


@router.post("/campaigns/{id}/characters/import", status_code=201, openapi_extra=_EXPORT_BODY)
async def import_character(
    id: str, request: Request, context: Context, idempotency_key: IdempotencyKey = None
) -> AnySheet:
    """Add an exported character to the campaign, with a new id. For the Guide."""
    context.require_campaign(id)
    importing.require_may_import_character(context)
    async with _spooled(request) as file:
        return await run_in_threadpool(importing.import_character, context, file, idempotency_key)


@asynccontextmanager
async def _spooled(request: Request) -> AsyncIterator[IO[bytes]]:
    too_large = TooLarge(f"An import is at most {MAX_IMPORT_BYTES:,} bytes.")
    if int(request.headers.get("content-length", 0)) > MAX_IMPORT_BYTES:
        raise too_large
    with TemporaryFile() as file:
        async for chunk in request.stream():
            if file.write(chunk) and file.tell() > MAX_IMPORT_BYTES:
                raise too_large
        yield file
