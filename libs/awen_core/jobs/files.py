"""The file that a result goes to: what its name asks for, and replacing it whole or not at all.

Importing this does not load pydantic.
"""

import gzip
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast
from uuid import uuid4

from awen_core.jobs.formats import Format
from awen_core.refusals import InvalidInput

_BY_SUFFIX = {format.suffix: format for format in Format if format is not Format.LONG_CSV} | {
    ".ndjson": Format.JSONL,
    ".pq": Format.PARQUET,
    ".parq": Format.PARQUET,
    ".markdown": Format.MARKDOWN,
}
# Other suffixes, such as .txt, .out or a date, promise nothing about what a file holds.
_NEVER_WRITTEN = re.compile(
    r"\.(xls[xmb]?|ods|numbers|tsv|tab|psv"
    r"|arrows?|feather|ipc|orc|avro|h5|hdf5?|nc|np[yz]|pkl|pickle|rds|rdata|sav|dta|mat"
    r"|db|sql|sqlite3?|duckdb|xml|ya?ml|toml|html?|pdf|docx?|odt|rtf|tex|png|jpe?g|svg"
    r"|zip|7z|rar|tar|tgz|gzip|bz2|xz|lzma|lz4|zstd?|br|snappy)"
)


def format_of(path: Path, given: Format | None = None) -> Format | None:
    """The format that was `given`, or else the one that the suffix names, if any.

    A name that other programs would take for something else is refused.
    """
    suffix = Path(_name(path).removesuffix(".gz")).suffix
    if suffix == ".gz":
        raise InvalidInput("This name has .gz twice. Once is enough.")
    if _NEVER_WRITTEN.fullmatch(suffix):
        raise InvalidInput(
            f"Awen does not write {suffix} files. A table can be .csv, .parquet, .jsonl or .json, "
            "and other results .json or .md. Add .gz to compress one."
        )
    named = _BY_SUFFIX.get(suffix)
    if given and named and (given is Format.PARQUET) != (named is Format.PARQUET):
        raise InvalidInput(f"A {suffix} file cannot hold {given}. End its name in {given.suffix}.")
    if (given or named) is Format.PARQUET and is_compressed(path):
        raise InvalidInput("Parquet is compressed already, and its readers cannot open a .gz file.")
    return given or named


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A stream that takes the place of `path` if the block ends well. `.gz` compresses."""
    with _whole(path) as stream:
        if not is_compressed(path):
            yield stream
            return
        # With no name or time in its header, the same result gives the same bytes.
        with gzip.GzipFile("", "wb", compresslevel=1, fileobj=stream, mtime=0) as compressing:
            yield cast(IO[bytes], compressing)


def is_compressed(path: Path) -> bool:
    return _name(path).endswith(".gz")


def _name(path: Path) -> str:
    return path.name.strip().lower()


@contextmanager
def _whole(path: Path) -> Iterator[IO[bytes]]:
    if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    temporary = target.with_name(f".awen-{uuid4().hex[:8]}.part")
    try:
        with temporary.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, temporary)
            yield stream
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
