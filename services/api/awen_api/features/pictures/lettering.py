"""Fitting words into a width. SVG cannot wrap text, and the reader's fonts can only be guessed."""

import re
from functools import lru_cache
from typing import NamedTuple
from unicodedata import category, combining, east_asian_width

_ELLIPSIS = "…"
_SMALLEST = 0.75
# In ems, and no less than in Arial or Georgia.
_WIDTHS = {
    letter: width
    for letters, width in {
        " .,:;'!|ijl·": 0.31,
        "ftrI()-/": 0.42,
        "mw%&": 0.9,
        "MW@…—ЖШЩЮФМжшщюфмыÆŒæœ": 1.05,
    }.items()
    for letter in letters
}


class FittedText(NamedTuple):
    lines: list[str]
    size: float


@lru_cache(maxsize=4096)  # One letter and one number each.
def letter_width(letter: str) -> float:
    if letter in _WIDTHS:
        return _WIDTHS[letter]
    if combining(letter) or category(letter) == "Cf":
        return 0
    if east_asian_width(letter) in "WF" or letter > "\u052f":
        return 1.05 if letter.isalpha() else 1.3
    return 0.76 if letter.isupper() else 0.57


def fit_text(text: str, width: float, size: float, lines: int = 1) -> FittedText:
    """Wrapped, then made a little smaller, and only then cut short."""
    text = " ".join(text[:1000].split())
    for smaller in (size, size * 0.87, size * _SMALLEST):
        if len(rows := _wrapped(text, width / smaller)) <= lines:
            return FittedText(rows, round(smaller, 1))
    rest = text[text.index(rows[lines - 1], len("".join(rows[: lines - 1]))) :]
    last = _head(rest, width / smaller - _WIDTHS[_ELLIPSIS]).rstrip(" ,.;·")
    return FittedText([*rows[: lines - 1], last + _ELLIPSIS], round(smaller, 1))


def _wrapped(text: str, ems: float) -> list[str]:
    rows = []
    while text:
        row = _head(text, ems)
        if row != text and (words := re.match(r".+(?= )|.+-", text[: len(row) + 1])):
            row = words[0][: len(row)]
        rows.append(row)
        text = text[len(row) :].lstrip()
    return rows


def _head(text: str, ems: float) -> str:
    for count, letter in enumerate(text):
        if (ems := ems - letter_width(letter)) < 0:
            return text[: max(count, 1)]
    return text
