"""uvicorn's connections, limited in what they buffer. No other module uses its internals."""

import asyncio
from collections import OrderedDict
from typing import Any, ClassVar, Protocol

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from awen_api.base.budget import MB, parsed_size
from awen_api.base.garbage import count_garbage

MAX_CONNECTIONS = 8_000
MAX_HEAD_BYTES = 128 * 1024
MAX_HEADERS = 200
MAX_PIPELINED = 64
_HEADER_BYTES = 150
_PIPELINED_BYTES = 32 * 1024
_UNCOUNTED_BYTES = 8 * 1024
_PROCESS_BYTES = 32 * MB
_JOINED_BYTES = 64 * 1024
_TRY_AGAIN_LATER = 1013


class _Connection(Protocol):
    def buffered(self) -> int: ...

    def evict(self) -> None: ...


class _Buffers:
    """What connections hold outside any caller's share. The longest silent are closed for room."""

    def __init__(self) -> None:
        self._sizes, self._total = OrderedDict[_Connection, int](), 0

    def update(self, connection: _Connection) -> None:
        self.forget(connection)
        if (size := connection.buffered()) > _UNCOUNTED_BYTES:
            self._sizes[connection], self._total = size, self._total + size
        while self._total > _PROCESS_BYTES:
            self.forget(oldest := next(iter(self._sizes)))
            if oldest.buffered() > _UNCOUNTED_BYTES:
                oldest.evict()

    def forget(self, connection: _Connection) -> None:
        self._total -= self._sizes.pop(connection, 0)


_buffers = _Buffers()


class _JoinedWrites:
    """A reply's transport. uvicorn would send the head and the body in a packet each."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._head: bytes | None = None

    def write(self, data: bytes) -> None:
        head, self._head = self._head, b""
        if head is None and b"\r\ncontent-length: " in data:  # So it is not a stream.
            self._head = data
        elif head and len(data) > _JOINED_BYTES:
            self._transport.writelines((head, data))
        else:
            self._transport.write(head + data if head else data)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)


class HttpProtocol(HttpToolsProtocol):
    """uvicorn would keep any amount of headers, and any number of idle connections."""

    _idle: ClassVar[OrderedDict["HttpProtocol", None]] = OrderedDict()

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._unfinished_head, self._has_advanced = 0, False
        self.url, self.headers = b"", []
        self._answering: RequestResponseCycle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        """To make room, close the connection that has gone longest without a request."""
        super().connection_made(transport)
        if len(self.connections) > MAX_CONNECTIONS and self._idle:
            self._idle.popitem(last=False)[0].evict()
        self._idle[self] = None

    def data_received(self, data: bytes | memoryview) -> None:
        """Whatever is read without ending the headers or adding to a body must be headers."""
        room, self._has_advanced = MAX_HEAD_BYTES - self._unfinished_head, False
        super().data_received(data[:room])
        size = 0 if self._has_advanced else self._unfinished_head + min(len(data), room)
        self._unfinished_head = size
        if self.transport.is_closing() or self.transport.get_protocol() is not self:
            self._discard_buffers()
        elif size == MAX_HEAD_BYTES:
            self.send_400_response(f"A request's headers are at most {MAX_HEAD_BYTES:,} bytes.")
        elif len(data) > room:
            self.data_received(data[room:])
        else:
            _buffers.update(self)

    def on_header(self, name: bytes, value: bytes) -> None:
        if len(self.headers) == MAX_HEADERS:
            raise ValueError("There are too many headers.")  # uvicorn answers 400.
        HttpToolsProtocol.on_header(self, name, value)

    def on_headers_complete(self) -> None:
        if len(self.pipeline) == MAX_PIPELINED:
            raise ValueError("There are too many pipelined requests.")
        self._has_advanced = True
        self._idle.pop(self, None)
        earlier = self.cycle
        super().on_headers_complete()
        if self.cycle is not earlier and self.scope["method"] != "HEAD":
            self.cycle.transport = _JoinedWrites(self.transport)  # type: ignore[assignment]

    def on_body(self, body: bytes) -> None:
        self._has_advanced = True
        super().on_body(body)

    def on_response_complete(self) -> None:
        """An idle connection would keep its last request, with any body that was never read."""
        self._answering = None
        if not (self.pipeline or self.transport.is_closing()):
            self._idle[self] = None
            if self.scope is self.cycle.scope:
                self._discard_buffers()
                self.cycle.scope = None  # type: ignore[assignment]
        super().on_response_complete()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._answering = cycle
        super()._start_asgi_task(cycle, app)

    def connection_lost(self, exc: Exception | None) -> None:
        """Of pipelined requests uvicorn tells only the last, and not the one being answered."""
        self._idle.pop(self, None)
        if self._answering and not self._answering.response_complete:
            self._answering.disconnected = True
            self._answering.message_event.set()
        super().connection_lost(exc)
        self._discard_buffers()

    def buffered(self) -> int:
        size = self._unfinished_head + len(self.url) + _PIPELINED_BYTES * len(self.pipeline)
        for name, value in self.headers:
            size += len(name) + len(value) + _HEADER_BYTES
        return size + (2 * len(self.cycle.body) if self.cycle else 0)

    def evict(self) -> None:
        self.transport.abort()
        self._discard_buffers()

    def _discard_buffers(self) -> None:
        _buffers.forget(self)
        self.url, self.headers, self.scope = b"", [], None  # type: ignore[assignment]
        if self.cycle:
            self.cycle.body = bytearray()
            self.cycle.disconnected |= self.transport.is_closing()  # Or it would seem complete.


class WebSocketProtocol(WebSocketsSansIOProtocol):
    """A message counts from its first byte until the next has arrived: strawberry keeps it."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._handshake_bytes = self._incoming_bytes = self._latest_bytes = 0

    def data_received(self, data: bytes) -> None:
        if not self._handshake_bytes:
            self._handshake_bytes = 2 * len(data) + _HEADER_BYTES * data.count(b"\n")
        else:
            self._incoming_bytes += len(data)
        _buffers.update(self)
        if not self.transport.is_closing():
            super().data_received(data)

    async def receive(self) -> Any:
        await asyncio.sleep(0)  # Otherwise a flood of messages would keep the event loop.
        message: Any = await super().receive()
        self._incoming_bytes, self._latest_bytes = 0, parsed_size(message.get("text") or "")
        if self._latest_bytes > _UNCOUNTED_BYTES:
            count_garbage(self._latest_bytes)
        if not self.disconnected:
            _buffers.update(self)
        return message

    async def send(self, message: Any) -> None:
        """Wait until a large message has been read, and not only for room to write it."""
        await super().send(message)
        await self.writable.wait()

    def connection_lost(self, exc: Exception | None) -> None:
        _buffers.forget(self)
        super().connection_lost(exc)

    def buffered(self) -> int:
        return self._handshake_bytes + self._incoming_bytes + self._latest_bytes

    def evict(self) -> None:
        if not self.handshake_complete:
            self.transport.abort()
        elif not self.transport.is_closing():
            self.conn.fail(_TRY_AGAIN_LATER, "The server is short of memory. Try again shortly.")
            self.handle_parser_exception()
