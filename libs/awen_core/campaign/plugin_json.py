"""What a plugin may send: its name, and JSON that comes back just as it went in."""

import re
from typing import Annotated

from pydantic import AfterValidator
from pydantic_core import from_json, to_json

from awen_core.refusals import InvalidInput, TooLarge
from awen_core.values import Document

MAX_CHARACTERS = 40_000
MAX_DEPTH = 20

_NAME = re.compile(r"[a-z0-9@][a-z0-9@._/-]{0,63}")


def plugin_name(typed: str) -> str:
    if not _NAME.fullmatch(name := typed.strip().lower()):
        raise InvalidInput(
            "A plugin's name is 1 to 64 of the letters a to z, digits and the marks . _ - / @, "
            'such as "foundry" or "com.example/tokens". It starts with a letter, a digit or @.'
        )
    return name


PluginName = Annotated[str, AfterValidator(plugin_name)]


def checked_json(data: Document) -> Document:
    """Parsers let through what JSON cannot hold, such as NaN, and 1e999 as an infinity."""
    if _is_deeper(data, MAX_DEPTH):
        raise ValueError(f"must not have more than {MAX_DEPTH} levels of nesting")
    try:
        from_json(to_json(data), allow_inf_nan=False)
    except ValueError:
        raise ValueError("must not have NaN, an infinity or a number out of range") from None
    return data


def as_text(data: Document) -> str:
    """It is kept as text, where 1, 1.0 and true differ, and so does the order of keys."""
    text = to_json(data).decode()
    if len(text) > MAX_CHARACTERS:
        raise TooLarge(
            f"This data takes {len(text):,} characters as JSON, "
            f"and one entry holds {MAX_CHARACTERS:,}."
        )
    return text


def _stored_text(text: str) -> str:
    """An export can be written by hand."""
    if not isinstance(data := from_json(text), dict):
        raise ValueError("It has to be the text of a JSON object")
    checked_json(Document(data))
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"must not have more than {MAX_CHARACTERS:,} characters")
    return text


JsonText = Annotated[str, AfterValidator(_stored_text)]


def _is_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return not levels or any(_is_deeper(each, levels - 1) for each in inner)
