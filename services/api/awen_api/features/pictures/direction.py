"""Giving each piece of users' text its own direction, so that Hebrew or Arabic reads as typed.

Text with nothing right-to-left in it is left exactly as it is.
"""

import re
from collections.abc import Iterable, Iterator
from unicodedata import bidirectional

from markupsafe import Markup, escape

_BDI = Markup("<bdi>{}</bdi>")
_ISOLATES = "\u2066\u2067\u2068\u2069"
_LRI, _RLI, _, _PDI = tuple(_ISOLATES)
_NO_ISOLATES = dict.fromkeys(map(ord, _ISOLATES))
_OPENINGS = {"L": _LRI, "R": _RLI, "AL": _RLI}
_RIGHT_TO_LEFT = {"R", "AL", "AN", "RLE", "RLO", "RLI", "LRO"}


def _has_rtl(text: str) -> bool:
    return not text.isascii() and not _RIGHT_TO_LEFT.isdisjoint(map(bidirectional, text))


def isolated(value: object) -> object:
    """For a page: one piece of text, set apart from its neighbours. Markup passes through."""
    if isinstance(value, str) and not isinstance(value, Markup) and _has_rtl(value):
        return _BDI.format(value)
    return value


def with_names_isolated(sentence: str, names: Iterable[str]) -> Markup:
    """For a page: a sentence, with these names set apart from its own words."""
    if isinstance(sentence, Markup):
        return sentence
    return Markup().join(
        _BDI.format(piece) if is_name else escape(piece)
        for piece, is_name in _pieces(sentence, names)
    )


def with_direction(lines: list[str], names: Iterable[str]) -> list[str]:
    """For a drawing: the lines of one text, each running the way that the whole text does.

    A name within it keeps its own direction, even where it is split between lines.
    """
    if not any(map(_has_rtl, lines)):
        return lines
    pieces = list(_pieces("\n".join(lines).translate(_NO_ISOLATES), names))
    whole = "".join(_enclosed(piece, piece) if is_name else piece for piece, is_name in pieces)
    own_words = "".join(piece for piece, is_name in pieces if not is_name)
    return _enclosed(whole, own_words).split("\n")


def _enclosed(text: str, sample: str) -> str:
    """Each line of `text`, marked to run the way of the first letter of `sample`."""
    marks = (_OPENINGS.get(bidirectional(letter)) for letter in sample)
    opening = next(filter(None, marks), _LRI)
    return "\n".join(f"{opening}{line}{_PDI}" for line in text.split("\n"))


def _pieces(text: str, names: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Text cut at the names that need it, as whole words and longest first."""
    rtl = sorted(filter(_has_rtl, set(names)), key=len, reverse=True) if _has_rtl(text) else []
    spellings = (r"\s+".join(map(re.escape, name.split())) for name in rtl)
    pieces = re.split(rf"(?<!\w)({'|'.join(spellings) or '(?!)'})(?!\w)", text)
    return ((piece, number % 2 == 1) for number, piece in enumerate(pieces))
