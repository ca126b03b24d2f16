"""fakeredis's TCP server, made to ask for a password and to carry large messages.

This is the only module that uses fakeredis's internals.
"""

import secrets
import socket
import time
from contextlib import suppress
from selectors import EVENT_READ, DefaultSelector
from typing import Any

from fakeredis import TcpFakeServer
from fakeredis._clients._tcp_server import TCPFakeRequestHandler, encode_reply
from redis import RedisError

_AUTH_SECONDS = 10
_POLL_SECONDS = 0.01
_RETRY_SECONDS = 0.1
_CHUNK_BYTES = 1 << 20


class _Handler(TCPFakeRequestHandler):
    """fakeredis's own loop cuts a large reply short, and fails on a descriptor above 1,023."""

    def handle(self) -> None:
        self.connection.setblocking(True)
        with DefaultSelector() as selector:
            selector.register(self.connection, EVENT_READ)
            while not self.server._shutdown_event.is_set():
                if self.current_client.can_read():
                    self.connection.sendall(encode_reply(self._next_reply(), self.protocol_version))
                elif selector.select(_POLL_SECONDS):
                    if not (received := self.connection.recv(_CHUNK_BYTES)):
                        return
                    self.current_client.get_socket().sendall(received)

    def _next_reply(self) -> Any:
        try:
            return self.current_client.read_response(push_request=True, disable_decoding=True)
        except RedisError as error_reply:
            return error_reply


class PasswordServer(TcpFakeServer):
    """fakeredis checks a password only if it is offered one, so this insists on it first."""

    request_queue_size = socket.SOMAXCONN

    def __init__(self, password: str) -> None:
        super().__init__(("127.0.0.1", 0))
        self.RequestHandlerClass = _Handler
        self.daemon_threads = True
        self._auth_command = f"*2\r\n$4\r\nAUTH\r\n${len(password)}\r\n{password}\r\n".encode()

    def get_request(self) -> tuple[socket.socket, Any]:
        try:
            return super().get_request()
        except OSError:
            time.sleep(_RETRY_SECONDS)  # With no file to spare, socketserver would spin.
            raise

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
