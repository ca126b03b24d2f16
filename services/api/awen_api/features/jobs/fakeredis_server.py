"""fakeredis's TCP server, made to ask for a password and to carry large messages.

This is the only module that uses fakeredis's internals.
"""

import secrets
import socket
from contextlib import suppress
from select import select
from typing import Any

from fakeredis import TcpFakeServer
from fakeredis._clients._tcp_server import TCPFakeRequestHandler

_AUTH_SECONDS = 10
_CHUNK_BYTES = 1 << 20


class _BlockingSendSocket(socket.socket):
    """fakeredis makes its sockets non-blocking, and would cut short a reply of a few megabytes."""

    def sendall(self, data: Any, flags: int = 0, /) -> None:
        unsent = memoryview(data)
        while unsent:
            select([], [self], [])
            unsent = unsent[self.send(unsent, flags) :]


class _LargeMessageHandler(TCPFakeRequestHandler):
    """fakeredis reads by the line and formats every reply for its log. Reports are too large."""

    def setup(self) -> None:
        super().setup()
        vars(self.rfile)["readline"] = lambda: self.rfile.read1(_CHUNK_BYTES)
        vars(self.writer)["write"] = self.wfile.write


class PasswordServer(TcpFakeServer):
    """fakeredis checks a password only if it is offered one, so this insists on it first."""

    def __init__(self, password: str) -> None:
        super().__init__(("127.0.0.1", 0))
        self.RequestHandlerClass = _LargeMessageHandler
        self.daemon_threads = True
        self._auth_command = f"*2\r\n$4\r\nAUTH\r\n${len(password)}\r\n{password}\r\n".encode()

    def get_request(self) -> tuple[socket.socket, Any]:
        connection, address = super().get_request()
        return _BlockingSendSocket(fileno=connection.detach()), address

    def finish_request(self, request: Any, client_address: Any) -> None:
        with suppress(OSError):
            request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            request.settimeout(_AUTH_SECONDS)
            if not secrets.compare_digest(request.recv(1024), self._auth_command):
                request.sendall(b"-NOAUTH Authentication required.\r\n")
                return
            request.sendall(b"+OK\r\n")
            request.settimeout(None)
            super().finish_request(request, client_address)
