"""The address that a request came to."""

import re
from typing import NamedTuple

_HOST = re.compile(rb"([\w.-]{1,253}|\[[0-9a-fA-F:.]{2,45}\])(:\d{1,5})?")


class Origin(NamedTuple):
    """Every request has one and few need it, so it is kept as it came."""

    scheme: str = "http"
    host: bytes = b""
    server: tuple[str, int | None] | None = None

    @property
    def url(self) -> str:
        """By the `Host` header or, where that is no host, by the socket."""
        scheme = "https" if self.scheme in ("https", "wss") else "http"
        if _HOST.fullmatch(self.host):
            return f"{scheme}://{self.host.decode()}"
        host, port = self.server or ("localhost", None)
        return f"{scheme}://{f'[{host}]' if ':' in host else host}{f':{port}' if port else ''}"
