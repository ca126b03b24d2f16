"""Uploads and downloads. Each has a temporary file, so only a few are open at once."""

import asyncio
import errno
from collections.abc import AsyncIterator, Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from functools import partial
from tempfile import TemporaryFile
from typing import IO, TypeVar

from anyio import wrap_file
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import StreamingResponse
from starlette.types import Send

from awen_api.base.budget import abandoned
from awen_api.base.shares import Account
from awen_api.context import RequestContext
from awen_api.storage.engines import Unavailable
from awen_core.refusals import RateLimited, Refusal, TooLarge

T = TypeVar("T")

_SMALL_BYTES = 1024**2
_SILENT_SECONDS = 60


class Transfer:
    """One upload or download. What it opens is closed once the reply has been sent."""

    def __init__(self, request: Request, context: RequestContext, stack: ExitStack) -> None:
        self._request, self._context, self._stack = request, context, stack

    async def upload(self, what: str, most: int, work: Callable[[IO[bytes]], T]) -> T:
        """Do work on the request's body. Memory has room for only one large import at a time."""
        self._open()
        with _needing_disk():
            file = await self._spool(what, most)
        account = Account(self._context.scheduler.account.group, "everyone")
        turn = self._context.service.shares.large_imports.turn(account, patient=True)
        async with turn if file.tell() > _SMALL_BYTES else nullcontext():
            with _needing_disk():
                return await self._context.run_transfer(partial(work, file))

    async def download(self, name: str, chunks: Generator[bytes]) -> StreamingResponse:
        """The first chunk is made before the reply starts, so that a refusal can take its place."""
        self._open()
        self._stack.enter_context(closing(chunks))
        with _needing_disk():
            first = await self._context.run_transfer(partial(next, chunks))

        async def while_allowed() -> AsyncIterator[bytes]:
            yield first
            async for chunk in self._context.scheduler.download(chunks):
                await self._context.revalidate()
                yield chunk

        headers = {"Content-Disposition": f'attachment; filename="{name}.json"'}
        return _Download(while_allowed(), media_type="application/json", headers=headers)

    async def _spool(self, what: str, most: int) -> IO[bytes]:
        too_large = TooLarge(f"The export of a {what} is at most {most:,} bytes.")
        if int(self._request.headers.get("content-length", 0)) > most:
            raise too_large
        file = self._stack.enter_context(TemporaryFile())  # noqa: SIM115
        chunks = self._request.stream()
        try:
            while chunk := await asyncio.wait_for(anext(chunks), _SILENT_SECONDS):
                if file.tell() + len(chunk) > most:
                    raise too_large
                await wrap_file(file).write(chunk)
        except ClientDisconnect:
            raise abandoned() from None
        except TimeoutError:
            raise HTTPException(408, f"Nothing was sent for {_SILENT_SECONDS} s.") from None
        return file

    def _open(self) -> None:
        quota, scheduler = self._context.service.shares.open_transfers, self._context.scheduler
        if quota.is_used_up(scheduler.account):
            raise RateLimited("Too many imports and exports are under way. Let one finish first.")
        self._stack.enter_context(quota.holding(scheduler.account, 1))
        scheduler.is_patient = True


class _Download(StreamingResponse):
    async def stream_response(self, send: Send) -> None:
        """A reply that is left unfinished has its connection cut, which every client notices."""
        with suppress(Refusal, Unavailable):
            await super().stream_response(send)


@contextmanager
def _needing_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        raise HTTPException(503, "The server has no room for a temporary file.") from None
