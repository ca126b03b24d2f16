"""Stepping through a JSON file of any size, and taking from it only values of a limited size."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from functools import lru_cache, partial
from itertools import count
from typing import IO, Any, Self

from awen_api.base.documents import CUT_SHORT, STRAY_COMMA, UNQUOTED_NAME
from awen_api.features.export.outline import Outline, Position, read_outline
from awen_api.features.export.records import Record, syntax_error
from awen_core.refusals import InvalidInput, TooLarge
from awen_core.validation import place

MAX_RECORD_BYTES = 8 * 1024**2
MAX_RECORD_VALUES = 100_000
MAX_RECORD_DEPTH = 32
MAX_STRING_BYTES = 256 * 1024  # 20,000 characters can take 240,000 bytes as escapes.
MAX_WORD_BYTES = 4096

_NOT_SPACE = re.compile(rb"[^ \t\r\n]")
_PLAIN_NAME = re.compile(rb'"([a-z]{1,20})":')
_UNEXPECTED = "look for a missing or stray comma, quote or bracket just before this"
_LONG_STRING = bytes(MAX_STRING_BYTES + 1)
_LONGEST_PATH = 5  # As in history[0].changes[0].after.
_MOST_FIELDS_KEPT = 20


class Cursor:
    """It stands before a value. Each way of reading that value moves it on."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._path: tuple[str | int, ...] = ()
        self._outline_at = lru_cache(2)(partial(read_outline, file))  # Shared with its copies.
        self._chunk: Outline = self._outline_at(Position(0))
        self._at = len(BOM_UTF8) if self._chunk.text.startswith(BOM_UTF8) else 0

    @property
    def where(self) -> str:
        return place(self._path) or "the export"

    def peek(self) -> bytes:
        """The next character that is not a space, or nothing at the end of the file."""
        while not (found := _NOT_SPACE.search(self._chunk.text, self._at)):
            if not self._advance():
                return b""
        self._at = found.start()
        return found[0]

    def word(self) -> Any:
        """A short value, such as a name or a number."""
        return self.record(MAX_WORD_BYTES).parse()

    def record(self, most: int = MAX_RECORD_BYTES) -> Record:
        """The text of a value, which runs up to the next punctuation of whatever holds it."""
        if self.peek() in b",:]}":
            raise self._syntax_error(_UNEXPECTED)
        offset, depth, pieces, marks, values = self._offset, len(self._path), [], bytearray(), 1
        while True:
            text, depths, starts, _ = self._chunk
            start, end = self._at, depths.find(depth, self._at)
            self._at = stop = len(text) if end < 0 else end
            pieces.append(text[start:stop])
            marks += depths[start:stop]
            values += starts.count(1, start, stop)
            if end >= 0 or len(marks) > most or values > MAX_RECORD_VALUES or not self._advance():
                break
        record = Record(self._file, offset, b"".join(pieces))
        if depth + MAX_RECORD_DEPTH + 1 in marks:
            raise self.too_large(f"{MAX_RECORD_DEPTH} levels of nesting")
        if limit := _limit_passed(marks, values, most):
            record.parse(whole=False)  # A missing quote or bracket makes a value seem to run on.
            raise self.too_large(limit)
        return record

    def items(self) -> Iterator[int]:
        """Stop before each item of a list."""
        outer = self._path
        for number in self._children(b"[", b"]"):
            self._path = (*outer, number)
            yield number

    def fields(self, readers: Mapping[str, Callable[[Self], object]]) -> dict[str, Any]:
        """An object, with each field read in its own way. The first few unknown ones are None."""
        start = copy(self)
        found: dict[str, Any] = {}
        try:
            for name in self._names():
                if name not in readers:
                    self.record().parse()
                    found |= {name: None} if len(found) < _MOST_FIELDS_KEPT else {}
                elif name in found:
                    raise self._syntax_error("this field is given twice")
                else:
                    found[name] = readers[name](self)
        except InvalidInput:
            start.check()  # The first fault may be in a value that was deferred.
            raise
        return found

    def defer(self) -> Self:
        """Jump over a value of any size, unchecked, and give a cursor that stands before it."""
        before = copy(self)
        while (end := self._chunk.depths.find(len(self._path), self._at)) < 0:
            if not self._advance():
                raise self._syntax_error(CUT_SHORT)
        self._at = end
        return before

    def check(self) -> None:
        """Step over a value of any size, and refuse it if it is not JSON."""
        opening = self.peek()
        if opening in (b"[", b"{") and len(self._path) < _LONGEST_PATH:
            for _ in self.items() if opening == b"[" else self._names():
                self.check()
        else:
            self.record().parse()

    def too_large(self, limit: str) -> TooLarge:
        return TooLarge(f"In {self.where}: it is past the limit of {limit}.")

    def _names(self) -> Iterator[str]:
        outer = self._path
        for _ in self._children(b"{", b"}"):
            self._path = (*outer, "(a field's name)")
            self._path = (*outer, name := self._name())
            yield name

    def _name(self) -> str:
        if plain := _PLAIN_NAME.match(self._chunk.text, self._at):  # Quicker than parsing it.
            self._at = plain.end()
            return plain[1].decode()
        if self.peek() != b'"':
            raise self._syntax_error(UNQUOTED_NAME)
        name: str = self.word()
        self._expect(b":")
        return name

    def _children(self, opening: bytes, closing: bytes) -> Iterator[int]:
        outer = self._path
        self._expect(opening)
        for number in count():
            if self.peek() == closing:
                break
            if number:
                self._expect(b",")
                if self.peek() == closing:
                    raise self._syntax_error(STRAY_COMMA)
            yield number
        self._path = outer
        self._at += 1
        if not outer and self.peek():
            raise self._syntax_error("there is more after its end")

    def _expect(self, mark: bytes) -> None:
        if self.peek() != mark:
            raise self._syntax_error(_UNEXPECTED)
        self._at += 1

    def _advance(self) -> bool:
        self._chunk, self._at = self._outline_at(self._chunk.end), 0
        return bool(self._chunk.text)

    @property
    def _offset(self) -> int:
        return self._chunk.end.offset - len(self._chunk.text) + self._at

    def _syntax_error(self, reason: str) -> InvalidInput:
        found = self.peek()
        return syntax_error(self._file, self._offset + len(found), reason if found else CUT_SHORT)


def _limit_passed(marks: bytearray, values: int, most: int) -> str | None:
    if len(marks) > most:
        return f"{most:,} bytes"
    if values > MAX_RECORD_VALUES:
        return f"{MAX_RECORD_VALUES:,} values"
    return f"{MAX_STRING_BYTES:,} bytes for one string" if _LONG_STRING in marks else None
