"""Working out a job on this machine's cores."""

import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from multiprocessing import get_context
from multiprocessing.pool import AsyncResult
from typing import NoReturn

from awen_core.jobs.formats import Format
from awen_core.jobs.spec import RULES_VERSION, JobSpec, Part
from awen_core.refusals import InvalidInput

OnProgress = Callable[[float], None]
"""Called with the share of a job that is done, from 0 to 1."""

_WORTH_A_POOL_SECONDS = 1


def run_here(request: JobSpec, format: Format, on_progress: OnProgress) -> Generator[bytes]:
    spec = request.snapshot(_refuse_campaign)
    parts = spec.parts()

    def counted(outputs: Iterator[str]) -> Iterator[str]:
        for done, output in enumerate(outputs, start=1):
            on_progress(done / len(parts))
            yield output

    with closing(_outputs(spec, parts)) as outputs:
        yield from spec.written(format, counted(outputs), RULES_VERSION)


def _outputs(spec: JobSpec, parts: Sequence[Part]) -> Generator[str]:
    """Each part's output in order. Few are worked ahead, so a slow reader costs no memory."""
    cores = min(os.cpu_count() or 1, len(parts))
    if cores == 1 or sum(part.seconds for part in parts) < _WORTH_A_POOL_SECONDS:
        yield from map(spec.work, parts)
        return
    with get_context("spawn").Pool(cores, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        ahead: deque[AsyncResult[str]] = deque()
        for part in parts:
            ahead.append(pool.apply_async(spec.work, [part]))
            if len(ahead) > 2 * cores:
                yield ahead.popleft().get()
        yield from (output.get() for output in ahead)


def _refuse_campaign() -> NoReturn:
    raise InvalidInput("This job draws on a campaign. Give its --server and a --token.")
