"""Where a command's result goes: a file that is replaced whole or not at all, or a stream."""

import gzip
import shutil
import signal
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from awen_core.jobs.files import is_compressed, replacing
from awen_core.refusals import InvalidInput


@contextmanager
def writing_to(output: Path | None) -> Iterator[Callable[[str], object]]:
    """A function that writes UTF-8 to `output`. None and `-` mean standard output."""
    with stream_to(output) as stream:
        yield lambda text: stream.write(text.encode())


@contextmanager
def stream_to(output: Path | None) -> Iterator[IO[bytes]]:
    """The same for bytes."""
    # Ending by an exception leaves no file half written and no work running.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    path = None if output == Path("-") else output
    try:
        with replacing(path) if path else _standard_output() as stream:
            yield stream
    except BrokenPipeError:
        raise  # The reader closed the pipe, and typer exits quietly on that.
    except OSError as error:
        where = path or "standard output"
        raise InvalidInput(f"Cannot write to {where}: {error.strerror}.") from None


@contextmanager
def reading(path: Path) -> Iterator[IO[bytes]]:
    """What a command wrote to a file, unpacked if its name ends in `.gz`."""
    if not is_compressed(path):
        with path.open("rb") as stream:
            yield stream
        return
    with TemporaryFile() as unpacked:
        try:
            with gzip.open(path) as packed:
                shutil.copyfileobj(packed, unpacked)
        except (OSError, EOFError, zlib.error) as error:
            advice = "If it is not compressed, take .gz off its name."
            raise InvalidInput(f"Cannot unpack {path}: {error}. {advice}") from None
        unpacked.seek(0)
        yield unpacked


@contextmanager
def _standard_output() -> Iterator[IO[bytes]]:
    """A terminal gets the result at the end, when the progress bar is out of the way."""
    if sys.stdout.isatty():
        with TemporaryFile() as held:
            yield held
            held.seek(0)
            shutil.copyfileobj(held, sys.stdout.buffer)
        print()
    else:
        yield sys.stdout.buffer
    sys.stdout.flush()
