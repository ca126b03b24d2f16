"""uvicorn's connections, limited in what they buffer. No other module uses its internals."""

import asyncio
from collections import OrderedDict
from typing import Any, ClassVar

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from awen_api.base.budget import MB, parsed_size
from awen_api.base.garbage import count_garbage

MAX_CONNECTIONS = 8_000
MAX_HEAD_BYTES = 128 * 1024
_UNCOUNTED_BYTES = 8 * 1024
_PROCESS_BYTES = 48 * MB
_TRY_AGAIN_LATER = 1013
_SHORT_OF_MEMORY = "The server is short of memory. Try again shortly."


class _Buffered:
    """What one connection holds before its caller is known, and so outside any caller's share."""

    _total: ClassVar[int] = 0

    def __init__(self) -> None:
        self.size = 0

    def resize(self, size: int) -> bool:
        """Whether it may hold this much, given what all the others hold."""
        _Buffered._total += max(size, _UNCOUNTED_BYTES) - max(self.size, _UNCOUNTED_BYTES)
        self.size = size
        return size <= _UNCOUNTED_BYTES or _Buffered._total <= _PROCESS_BYTES


class HttpProtocol(HttpToolsProtocol):
    """uvicorn would keep any amount of headers, and any number of idle connections."""

    _idle: ClassVar[OrderedDict["HttpProtocol", None]] = OrderedDict()

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._head, self._has_advanced = _Buffered(), False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        """To make room, close the connection that has gone longest without a request."""
        super().connection_made(transport)
        if len(self.connections) > MAX_CONNECTIONS and self._idle:
            self._idle.popitem(last=False)[0].transport.abort()
        self._idle[self] = None

    def data_received(self, data: bytes | memoryview) -> None:
        """Whatever is read without ending the headers or adding to a body must be headers."""
        room, self._has_advanced = MAX_HEAD_BYTES - self._head.size, False
        super().data_received(data[:room])
        size = 0 if self._has_advanced else self._head.size + min(len(data), room)
        if self.transport.is_closing():
            return
        if size == MAX_HEAD_BYTES:
            self.send_400_response(f"A request's headers are at most {MAX_HEAD_BYTES:,} bytes.")
        elif not self._head.resize(size):
            self.send_400_response(_SHORT_OF_MEMORY)
        elif len(data) > room:
            self.data_received(data[room:])

    def on_headers_complete(self) -> None:
        self._has_advanced = True
        self._idle.pop(self, None)
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._has_advanced = True
        super().on_body(body)

    def on_response_complete(self) -> None:
        if not (self.pipeline or self.transport.is_closing()):
            self._idle[self] = None
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._head.resize(0)
        self._idle.pop(self, None)
        super().connection_lost(exc)


class WebSocketProtocol(WebSocketsSansIOProtocol):
    """A message counts from its first byte until the next has arrived: strawberry keeps it."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._incoming, self._latest = _Buffered(), _Buffered()

    def data_received(self, data: bytes) -> None:
        if self._incoming.resize(self._incoming.size + len(data)):
            super().data_received(data)
        else:
            self._refuse()

    async def receive(self) -> Any:
        await asyncio.sleep(0)  # Otherwise a flood of messages would keep the event loop.
        message: Any = await super().receive()
        self._incoming.resize(0)
        if (size := parsed_size(message.get("text") or "")) > _UNCOUNTED_BYTES:
            count_garbage(size)
        if self.disconnected or self._latest.resize(size):
            return message
        self._refuse()
        return await self.receive()

    async def send(self, message: Any) -> None:
        """Wait until a large message has been read, and not only for room to write it."""
        await super().send(message)
        await self.writable.wait()

    def connection_lost(self, exc: Exception | None) -> None:
        self._incoming.resize(0)
        self._latest.resize(0)
        super().connection_lost(exc)

    def _refuse(self) -> None:
        if not self.transport.is_closing():
            self.conn.fail(_TRY_AGAIN_LATER, _SHORT_OF_MEMORY)
            self.handle_parser_exception()
