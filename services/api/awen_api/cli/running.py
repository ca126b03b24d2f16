"""Running any job from the command line, here or on a server, and writing its result.

This loads pydantic and rich, so a command imports it only when it runs.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from rich.console import Console
from rich.progress import Progress

from awen_api.cli.local_jobs import OnProgress, run_here
from awen_api.cli.output import stream_to
from awen_api.cli.remote_jobs import run_on_server
from awen_core.blank_names import refuse_blank_names
from awen_core.jobs.files import format_of
from awen_core.jobs.formats import Format
from awen_core.jobs.spec import JobSpec
from awen_core.refusals import InvalidInput
from awen_core.validation import invalid_input, validated


def validate_spec(parse: Callable[[Any], JobSpec], fields: object) -> JobSpec:
    """A spec from a command's arguments, with any fault put into plain words."""
    try:
        return validated(parse, fields)
    except ValidationError as error:
        raise invalid_input(error.errors()) from None


def run_job(
    spec: JobSpec,
    output: Path | None,
    format: Format | None,
    server: str | None,
    token: str | None,
    default: Format,
) -> None:
    """Write a job's result in `format`, or else as the file's suffix says, or else in `default`."""
    format = (format_of(output, format) if output else format) or default
    spec.check_format(format)
    refuse_blank_names(spec)
    if format is Format.PARQUET and output in (None, Path("-")) and sys.stdout.isatty():
        raise InvalidInput("Parquet is not text. Give a file to write, such as -o odds.parquet.")
    run = partial(run_on_server, server, token) if server else run_here
    with (
        stream_to(output) as stream,
        _progress_bar(spec.kind.replace("_", " ").capitalize()) as on_progress,
        closing(run(spec, format, on_progress)) as pieces,
    ):
        stream.writelines(pieces)


@contextmanager
def _progress_bar(title: str) -> Iterator[OnProgress]:
    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as progress:
        bar = progress.add_task(title, total=1)
        yield lambda share: progress.update(bar, completed=share)
