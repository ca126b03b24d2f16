"""One value of an export, as text that is small enough to parse, and where its faults are."""

from codecs import iterdecode
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from typing import IO, Any, NamedTuple

from pydantic_core import from_json

from awen_api.base.budget import checkpoint
from awen_api.base.documents import CUT_SHORT, ENCODING, bad_json, explain_json_error
from awen_api.features.export.outline import CHUNK
from awen_core.refusals import InvalidInput

THE_EXPORT = "The export"


class Record(NamedTuple):
    file: IO[bytes]
    offset: int
    text: bytes

    def parse(self, *, whole: bool = True) -> Any:
        """Unless it is to be `whole`, a record that is only cut short gives None."""
        try:
            return from_json(self.text, allow_inf_nan=False)
        except ValueError as error:
            line, byte, reason = explain_json_error(error)
        if reason == CUT_SHORT and not whole:
            return None
        passed = sum(len(earlier) for earlier in islice(BytesIO(self.text), line - 1)) + byte
        raise syntax_error(self.file, self.offset + passed, reason)


def syntax_error(file: IO[bytes], passed: int, reason: str) -> InvalidInput:
    """The refusal for a file that stops being JSON once this many bytes have been read."""
    line, column = 1, 0
    for text in iterdecode(first_bytes(file, passed), ENCODING, errors="replace"):
        _, newline, tail = text.rpartition("\n")
        line += text.count("\n")
        column = len(tail) + (0 if newline else column)
    return bad_json(THE_EXPORT, line, column, reason)


def first_bytes(file: IO[bytes], size: int) -> Iterator[bytes]:
    """The start of a file, a chunk at a time."""
    file.seek(0)
    for offset in range(0, size, CHUNK):
        checkpoint()
        yield file.read(min(CHUNK, size - offset))
