"""The cache of replies to reads, and their ETags. A reply lasts until its campaign changes."""

from collections import OrderedDict
from dataclasses import dataclass
from hashlib import sha256

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from awen_api.context import RequestContext

MAX_BYTES = 16 * 1024 * 1024
_MAX_REPLY_BYTES = 1024 * 1024
_OVERHEAD_BYTES = 2048
_VARIES_BY = (b"authorization", b"awen-seat", b"accept", b"accept-encoding", b"content-type")
_FOR_CLIENTS = [(b"cache-control", b"private, no-cache"), (b"vary", b"Authorization, Awen-Seat")]


@dataclass(slots=True)
class _Reply:
    stamp: object
    etag: bytes
    headers: list[tuple[bytes, bytes]]
    body: bytes
    size: int

    async def send(self, send: Send, if_none_match: bytes) -> None:
        if self.etag in if_none_match:
            headers = [header for header in self.headers if not header[0].startswith(b"content-")]
            await send({"type": "http.response.start", "status": 304, "headers": headers})
            await send({"type": "http.response.body"})
        else:
            await send({"type": "http.response.start", "status": 200, "headers": [*self.headers]})
            await send({"type": "http.response.body", "body": self.body})


class ResponseCache:
    """Never stale, whichever process wrote.

    A reply is stamped with the caller and the revision that authentication read from the database
    before it was made, and is served only while authentication reads the same again.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._replies: OrderedDict[object, _Reply] = OrderedDict()
        self._size = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        context: RequestContext | None = scope.get("context")
        if context is None or (scope["method"] != "GET" and scope["path"] != "/graphql"):
            return await self.app(scope, receive, send)
        headers, body = dict(scope["headers"]), scope.get("body", b"")
        varying = (scope["method"], scope["path"], scope["query_string"], body)
        key = (*varying, *[headers.get(name, b"") for name in _VARIES_BY])
        if_none_match = headers.get(b"if-none-match", b"")
        stamp = context.identity
        if (reply := self._replies.get(key)) and reply.stamp == stamp:
            self._replies.move_to_end(key)
            scope["cached"] = True
            return await reply.send(send, if_none_match)
        held: list[Message] = []

        async def send_and_store(message: Message) -> None:
            if message["type"] == "http.response.start" and _is_cacheable(message, context):
                held.append(message)
            elif not held:
                await send(message)
            else:
                start = held.pop()
                reply = _reply(stamp, start, message, sum(map(len, key)))
                self._store(key, reply)
                await reply.send(send, if_none_match)

        return await self.app(scope, receive, send_and_store)

    def _store(self, key: object, reply: _Reply) -> None:
        if old := self._replies.pop(key, None):
            self._size -= old.size
        if reply.size <= _MAX_REPLY_BYTES:
            self._replies[key] = reply
            self._size += reply.size
        while self._size > MAX_BYTES:
            self._size -= self._replies.popitem(last=False)[1].size


def _is_cacheable(start: Message, context: RequestContext) -> bool:
    """A whole, successful reply that follows from the campaign's state and the book alone."""
    names = dict(start["headers"])
    whole = b"content-length" in names and b"etag" not in names
    return start["status"] == 200 and whole and not context.uncacheable


def _reply(stamp: object, start: Message, end: Message, key_size: int) -> _Reply:
    # The tag comes from the bytes, so a release that changes a reply changes its tag.
    etag = b'"%s"' % sha256(end["body"]).hexdigest()[:24].encode()
    headers = [*start["headers"], (b"etag", etag), *_FOR_CLIENTS]
    return _Reply(stamp, etag, headers, end["body"], len(end["body"]) + key_size + _OVERHEAD_BYTES)
