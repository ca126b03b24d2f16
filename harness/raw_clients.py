"""Clients for putting load on a server on loopback. They parse only what they must."""

import asyncio
import json
import re
import resource
import socket
from contextlib import closing
from urllib.parse import urlsplit

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

# What a client raises when the server closes its connection.
CLOSED = (OSError, EOFError, WebSocketException)

_PIECE_BYTES = 1 << 20
_CODE = re.compile(rb'"code": ?"([A-Z_\d]+)"')


def request(token, path, body=None, **headers):
    """The bytes of one HTTP request. With a body, it is a POST."""
    content = body if isinstance(body, bytes) else json.dumps(body).encode() if body else b""
    headers |= {"Host": "127.0.0.1", "Content-Type": "application/json"}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    head = f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\n"
    head += "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content


def graphql(token, query, **variables):
    return request(token, "/graphql", {"query": query, "variables": variables})


def error_code(reply):
    """The code of the first GraphQL error or `Problem` in these bytes."""
    found = _CODE.search(reply)
    return found and found[1].decode()


def allow_many_sockets():
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


class Connection:
    """One HTTP connection, which is opened when it is needed."""

    def __init__(self, url):
        self._url, self._writer, self._head = url, None, b""

    async def ask(self, request):
        """Gives the GraphQL error code if there is one, or else the status, as text."""
        await self.send(request)
        status, code = await self.read_status(), None
        async for piece in self.read_body():
            code = code or error_code(piece)
        return code or status

    async def send(self, request):
        if not self._writer:
            self._reader, self._writer = await asyncio.open_connection(sock=await _dial(self._url))
        self._writer.write(request)

    async def read_status(self):
        self._head = (await self._reader.readuntil(b"\r\n\r\n")).lower()
        return self._head[9:12].decode()

    async def read_body(self):
        if length := re.search(rb"content-length: (\d+)", self._head):
            for left in range(int(length[1]), 0, -_PIECE_BYTES):
                yield await self._reader.readexactly(min(left, _PIECE_BYTES))
        else:
            while size := int(await self._reader.readuntil(b"\r\n"), 16):
                yield await self._reader.readexactly(size + 2)
            await self._reader.readexactly(2)
        if b"connection: close" in self._head:
            self.close()

    def close(self):
        if self._writer:
            self._writer.transport.abort()
        self._writer = None


async def by_sse(url, token, query):
    """Subscribe, and yield the bytes of each event, or of a refusal."""
    with closing(Connection(url)) as connection:
        await connection.send(
            request(token, "/graphql", {"query": query}, Accept="text/event-stream")
        )
        if (status := await connection.read_status()) != "200":
            yield b'{"code":"%s"}' % status.encode()
            return
        async for piece in connection.read_body():
            if piece.startswith((b"event: next", b"{")):
                yield piece


async def by_websocket(url, token, query):
    """Subscribe, and yield the bytes of each event, or of a refusal."""
    line = await connect(
        url.replace("http", "ws") + "/graphql",
        sock=await _dial(url),
        subprotocols=["graphql-transport-ws"],
        compression=None,
        open_timeout=None,
        ping_interval=None,
        max_size=None,
        max_queue=1,
    )
    try:
        hello = {"type": "connection_init", "payload": {"Authorization": f"Bearer {token}"}}
        for message in (hello, {"type": "subscribe", "id": "1", "payload": {"query": query}}):
            await line.send(json.dumps(message))
            event = await line.recv(decode=False)
        while True:
            yield event
            event = await line.recv(decode=False)
    finally:
        line.transport.abort()


async def _dial(url):
    """Its buffer is small and fixed, so that the kernel does not read for a client that won't."""
    line = socket.socket()
    try:
        line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 17)
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        line.setblocking(False)
        await asyncio.get_running_loop().sock_connect(line, ("127.0.0.1", urlsplit(url).port))
    except BaseException:
        line.close()
        raise
    return line
