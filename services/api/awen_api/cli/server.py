"""Starting the parts of a server in order, and stopping them in reverse."""

import asyncio
import linecache
import os
import socket
import sys
from contextlib import ExitStack, closing

import uvicorn
from starlette.types import ASGIApp

from awen_api.base.allocator import use_one_heap
from awen_api.base.garbage import start_collecting
from awen_api.base.logs import start_logging
from awen_api.base.open_files import FileWatch, raise_file_limit
from awen_api.base.redis_fanout import redis_fanout
from awen_api.base.settings import Settings
from awen_api.base.uvicorn_protocols import HttpProtocol, WebSocketProtocol
from awen_api.cli.opening import lock_data_folder, open_service
from awen_api.cli.welcome import welcome
from awen_api.features.housekeeping import Housekeeping
from awen_api.features.jobs.child_workers import child_workers
from awen_api.features.jobs.dispatcher import Dispatcher
from awen_api.features.jobs.embedded_queue import embedded_queue
from awen_api.features.jobs.queues import Queues
from awen_api.features.sample import add_sample
from awen_api.features.webhooks.deliverer import Deliverer
from awen_api.middleware.body_limit import MAX_BODY_BYTES
from awen_api.service import Service
from awen_api.storage.stamps import noticing_copies
from awen_core.refusals import InvalidInput

_GRACE_SECONDS = 5
_STALL_SECONDS = 120
# A request takes the interpreter lock back a hundred times, and each time waits up to this long
# for a thread that is busy with someone else's work.
_SWITCH_SECONDS = 0.0001
# A proxy must be the one to close an idle connection. Most do by 120 s, and Google's at 600 s.
_KEEP_ALIVE_SECONDS = 620
_BACKLOG = 8192  # After a restart, every subscriber reconnects at once.


def run_server(
    settings: Settings, host: str, port: int, workers: int | None, *, demo: bool
) -> None:
    start_logging(settings.log_level)
    raise_file_limit()
    use_one_heap()
    if workers is None:
        workers = 0 if settings.redis_url else 1
    with ExitStack() as stack:
        start = stack.enter_context
        if settings.redis_url:
            redis_url = settings.redis_url.get_secret_value()
        else:
            start(lock_data_folder(settings))
            redis_url = start(embedded_queue())
        queues = start(closing(Queues(redis_url)))
        if settings.redis_url:
            queues.refuse_cluster()
        listener = start(_listen(host, port))
        _drop_stalled_clients(listener)
        service = start(open_service(settings))
        start(noticing_copies(service.database))
        greeting = welcome(_address(listener), settings, add_sample(service) if demo else None)
        if settings.redis_url:
            start(redis_fanout(service.notifier, redis_url))
        start(Dispatcher(service, queues))
        start(Deliverer(service))
        start(Housekeeping(service.database))
        start(child_workers(workers, redis_url))
        config = uvicorn.Config(
            _build_app(service),
            log_config=None,
            access_log=False,
            server_header=False,
            http=HttpProtocol,
            ws=WebSocketProtocol,
            backlog=_BACKLOG,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            ws_max_size=MAX_BODY_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        print(greeting, flush=True)
        _Server(config, service).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, service: Service) -> None:
        super().__init__(config)
        self._service = service
        self._files = FileWatch()

    async def on_tick(self, counter: int) -> bool:
        self._files.warn_if_exhausted()
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """uvicorn would wait for event streams, which never end by themselves."""
        asyncio.get_running_loop().call_soon(self._service.notifier.close)
        await super().shutdown(sockets)


def _build_app(service: Service) -> ASGIApp:
    """This is most of start-up, so it comes after every check and while the workers start."""
    linecache.clearcache()  # pydantic has read the models' source, for their fields' docstrings.
    from awen_api.app import create_app

    app = create_app(service)
    start_collecting()
    sys.setswitchinterval(_SWITCH_SECONDS)
    return app


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise InvalidInput(f'"{host}" is not an address. Choose another --host.') from None
    try:
        return socket.create_server(address, family=family, backlog=_BACKLOG)
    except OSError as error:
        raise InvalidInput(
            f"Cannot listen on port {port} of {host}: {os.strerror(error.errno or 0)}. "
            "Choose another --port or --host."
        ) from None


def _drop_stalled_clients(listener: socket.socket) -> None:
    """Have the kernel close a connection whose client has stopped reading. Only Linux can."""
    if sys.platform == "linux":
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * _STALL_SECONDS)


def _address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
