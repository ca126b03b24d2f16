"""`awen serve`."""

import signal
import sys
from typing import Annotated

import typer

from awen_api.base.garbage import collect_only_the_young
from awen_api.cli.options import DataDir

MAX_WORKERS = 64


def serve(
    demo: Annotated[
        bool, typer.Option("--demo", help="Add the sample campaign and print tokens for it.")
    ] = False,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    data_dir: DataDir = None,
    workers: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=MAX_WORKERS,
            help="Worker processes to start.",
            show_default="1, or 0 with AWEN_REDIS_URL",
        ),
    ] = None,
) -> None:
    """Run the API. Without AWEN_REDIS_URL it brings its own queue and a worker."""
    # uvicorn handles these signals while it runs, and raises them again once it has stopped.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit())
    collect_only_the_young()

    from awen_api.cli.opening import read_settings
    from awen_api.cli.server import run_server

    run_server(read_settings(data_dir), host, port, workers, demo=demo)
