"""Finding where an export stops being JSON. The streaming parser does not say."""

from collections.abc import Generator
from io import TextIOWrapper
from typing import IO

import ijson

from awen_api.base.documents import CUT_SHORT, ENCODING, STRAY_COMMA, bad_json, decoding
from awen_core.refusals import InvalidInput

CHUNK = 16 * 1024

_WHAT = "The export"


def syntax_error(file: IO[bytes]) -> InvalidInput:
    """The refusal for a file whose last `CHUNK` read would not parse. It takes little memory."""
    # A chunk of characters can be four of bytes, and the decoder reads ahead.
    near = file.tell() - 6 * CHUNK
    file.seek(0)
    text = TextIOWrapper(file, ENCODING)
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, use_float=True)
    line, column, last = 1, 0, ""
    try:
        with decoding(_WHAT):
            while piece := text.read(CHUNK if file.tell() < near else 1):
                _, newline, tail = piece.rpartition("\n")
                if not _accepts(parser, piece):
                    return bad_json(_WHAT, line, column + 1, _reason(last, piece))
                events.clear()
                line += piece.count("\n")
                column = len(tail) + (0 if newline else column)
                last = piece.rstrip()[-1:] or last
    finally:
        text.detach()
    return bad_json(_WHAT, line, column, CUT_SHORT)


def _accepts(parser: Generator[None, bytes], piece: str) -> bool:
    try:
        parser.send(piece.encode())
    except (ijson.JSONError, UnicodeDecodeError):
        return False
    return True


def _reason(last: str, letter: str) -> str:
    if last == "," and letter in "]}":
        return STRAY_COMMA
    return "look for a missing or stray comma, quote or bracket just before this"
