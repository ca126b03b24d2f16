"""Reading what people send or save: strict UTF-8, and then JSON. `what` names it in a refusal."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from awen_core.refusals import InvalidInput
from awen_core.validation import reworded

ENCODING = "utf-8-sig"
STRAY_COMMA = "there is a comma before this closing bracket"
CUT_SHORT = "it ends too soon"
UNQUOTED_NAME = "a field's name must be in straight double quotes"

_ERROR = re.compile(r"(.*) at line (\d+) column (\d+)", re.DOTALL)
_REASONS = {
    "trailing comma": STRAY_COMMA,
    "EOF .*": CUT_SHORT,
    "key must be a string": UNQUOTED_NAME,
    "expected (value|ident)": "a value is needed here, with any text in straight double quotes",
    "control character .*": "a line break or a tab in quotes must be written as \\\\n or \\\\t",
    "(lone leading surrogate in|unexpected end of) hex escape": "this is only half of a character",
    "trailing characters": "there is more after its end",
    "recursion limit exceeded": "it is nested too deeply",
}


@contextmanager
def decoding(what: str) -> Iterator[None]:
    """Turn a decoding error in the block into a refusal."""
    try:
        yield
    except UnicodeDecodeError:
        remedy = "Unpack it if it is compressed, or else save it as UTF-8."
        raise InvalidInput(f"{what} is not UTF-8 text. {remedy}") from None


def read_text(file: Path) -> str:
    with decoding(str(file)):
        return file.read_text(ENCODING)


def read_json(data: bytes, what: str) -> Any:
    try:
        return from_json(data.removeprefix(BOM_UTF8))
    except ValueError as error:
        with decoding(what):
            text = data.decode(ENCODING)
        line, byte, reason = explain_json_error(error)
        # The parser counts bytes along a line, and an editor counts characters.
        passed = text.split("\n")[line - 1].encode()[:byte].decode(errors="replace")
        raise bad_json(what, line, len(passed), reason) from None


def explain_json_error(error: ValueError) -> tuple[int, int, str]:
    """The line at which parsing failed, how many bytes along it, and why."""
    [(reason, line, byte)] = _ERROR.findall(str(error))
    return int(line), int(byte), reworded(reason, _REASONS) or reason


def bad_json(what: str, line: int, column: int, reason: str) -> InvalidInput:
    where = f"line {line}, column {max(column, 1)}"
    return InvalidInput(f"{what} is not valid JSON at {where}: {reason}.")
