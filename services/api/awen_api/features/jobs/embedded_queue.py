"""A stand-in for Redis, so that one `awen serve` needs nothing else installed."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread


@contextmanager
def embedded_queue() -> Iterator[str]:
    """Serve on a free loopback port behind a random password. Gives the URL, which is a secret."""
    # Imported here, so that a process with a real Redis does not keep fakeredis in memory.
    from awen_api.features.jobs.fakeredis_server import PasswordServer

    password = secrets.token_hex(32)
    with PasswordServer(password) as server:
        Thread(target=server.serve_forever, args=[0.2], daemon=True).start()
        try:
            # Protocol 2 makes AUTH the first thing that a client says.
            yield f"redis://:{password}@127.0.0.1:{server.server_address[1]}?protocol=2"
        finally:
            server.shutdown()
