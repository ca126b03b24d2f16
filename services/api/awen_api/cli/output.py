"""Where a command's result goes: a file that is replaced whole or not at all, or a stream."""

import secrets
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from awen_core.refusals import InvalidInput


@contextmanager
def writing_to(output: Path | None) -> Iterator[Callable[[str], object]]:
    """A function that writes UTF-8 to `output`. None and `-` mean standard output."""
    path = None if output == Path("-") else output
    try:
        with _file(path) if path else _standard_output() as stream:
            yield lambda text: stream.write(text.encode())
    except BrokenPipeError:
        raise  # The reader closed the pipe, and typer exits quietly on that.
    except OSError as error:
        where = path or "standard output"
        raise InvalidInput(f"Cannot write to {where}: {error.strerror}.") from None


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


@contextmanager
def _file(path: Path) -> Iterator[IO[bytes]]:
    if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    temporary = target.with_name(f".awen-{secrets.token_hex(4)}.part")
    try:
        with temporary.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, temporary)
            yield stream
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
