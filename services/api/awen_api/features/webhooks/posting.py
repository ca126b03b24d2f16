"""One POST to a receiver, within the address rule and limits of time and size.

httpcore follows no redirect and reads no proxy from the environment. Unlike httpx, it logs no URL.
"""

import asyncio
import socket
import ssl
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any

import httpcore

from awen_api.base.webhook_settings import Networks
from awen_api.features.webhooks.addresses import Address, Resolver, permitted_ips
from awen_api.features.webhooks.outcomes import Reply, Unreachable
from awen_core.refusals import InvalidInput

ATTEMPT_SECONDS = 15
MAX_REPLY_BYTES = 64 * 1024
_CONNECT_SECONDS = 5
_BODY_SECONDS = 1
_KEEP_ALIVE_SECONDS = 4  # Many servers close an idle connection at five.
_FAULTS = httpcore.NetworkError, httpcore.ProtocolError, httpcore.TimeoutException, OSError


class Endpoint(httpcore.AsyncNetworkBackend):
    """One address, and a connection to it that is kept between posts."""

    def __init__(self, address: Address, allowed: Networks, resolve: Resolver) -> None:
        self.address = address
        self._allowed, self._resolve = allowed, resolve
        self._stream: _LimitedStream | None = None
        self._pool = httpcore.AsyncConnectionPool(
            _tls() if address.scheme == "https" else None,
            keepalive_expiry=_KEEP_ALIVE_SECONDS,
            network_backend=self,
        )

    async def post(self, headers: Mapping[str, str], body: bytes) -> Reply:
        """Raises `Unreachable` unless a status comes. The reply's body may be cut short."""
        try:
            async with asyncio.timeout(ATTEMPT_SECONDS):
                response = await self._pool.handle_async_request(self._request(headers, body))
        except (*_FAULTS, InvalidInput) as error:
            await self.close()
            raise Unreachable(_explain(error)) from None
        received = bytearray()
        try:
            with suppress(*_FAULTS):
                async with asyncio.timeout(_BODY_SECONDS):
                    async for part in response.aiter_stream():
                        received += part
        finally:
            await response.aclose()
        named = {k.decode("latin-1").lower(): v.decode("latin-1") for k, v in response.headers}
        return Reply(response.status, named, bytes(received))

    async def close(self) -> None:
        await self._pool.aclose()
        if self._stream:  # The pool does not know of one whose TLS handshake was interrupted.
            await self._stream.aclose()

    async def connect_tcp(self, *_: Any, **__: Any) -> httpcore.AsyncNetworkStream:
        """The pool calls this, and then checks the certificate against the host's name."""
        *others, last = await permitted_ips(self.address, self._allowed, self._resolve)
        for ip in others:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await self._connect(str(ip), _CONNECT_SECONDS)
        return await self._connect(str(last), None)

    async def _connect(self, ip: str, seconds: float | None) -> httpcore.AsyncNetworkStream:
        backend: Any = httpcore.AnyIOBackend()
        self._stream = _LimitedStream(await backend.connect_tcp(ip, self.address.port, seconds))
        return self._stream

    def _request(self, headers: Mapping[str, str], body: bytes) -> httpcore.Request:
        scheme, host, port, path, query = self.address
        target = f"{path}?{query}" if query else path
        usual_port = port == {"http": 80, "https": 443}[scheme]
        all_headers = {
            "Host": host if usual_port else f"{host}:{port}",
            "User-Agent": "Awen-Webhooks/1",
            "Content-Type": "application/json",
            "Content-Length": str(len(body)),
            **headers,
        }
        url = httpcore.URL(scheme=scheme, host=host.strip("[]."), port=port, target=target)
        return httpcore.Request("POST", url, headers=[*all_headers.items()], content=body)


class _LimitedStream(httpcore.AsyncNetworkStream):
    """It reads only so much after each write, be that headers, interim replies or a body."""

    def __init__(self, stream: httpcore.AsyncNetworkStream) -> None:
        self._stream, self._left = stream, MAX_REPLY_BYTES

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        if not self._left:
            raise httpcore.RemoteProtocolError("The reply is too long.")
        received = await self._stream.read(min(max_bytes, self._left), timeout)
        self._left -= len(received)
        return received

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._left = MAX_REPLY_BYTES
        await self._stream.write(buffer, timeout)

    async def start_tls(self, *arguments: Any, **options: Any) -> httpcore.AsyncNetworkStream:
        self._stream = await self._stream.start_tls(*arguments, **options)
        return self

    async def aclose(self) -> None:
        await self._stream.aclose()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


@cache
def _tls() -> ssl.SSLContext:
    return httpcore.default_ssl_context()


def _explain(error: Exception) -> str:
    """A library's own message can quote the request or the reply, so none is passed on."""
    cause = error.args[0] if error.args else None  # httpcore wraps the error that it met.
    match error:
        case InvalidInput():
            return error.message
        case TimeoutError() | httpcore.TimeoutException():
            return (
                f"There was no answer within {ATTEMPT_SECONDS} seconds. "
                "Check that the receiver is running, and that it answers before doing slow work."
            )
        case socket.gaierror():
            return "The host's name could not be looked up. Check its spelling."
        case _ if isinstance(cause, ssl.SSLCertVerificationError):
            return (
                "The receiver's certificate is not trusted. "
                "Check that it is for this host, has not expired and is not self-signed."
            )
        case _ if isinstance(cause, ssl.SSLError):
            return "No secure connection could be made. Check that the port serves HTTPS."
        case httpcore.ConnectError():
            return "No connection could be made. Check the address, and that the receiver is up."
    return "The receiver hung up, or its answer was not valid HTTP. Check its log."
