"""Sentences, and the names in them."""

import re
from collections.abc import Callable, Iterable, Mapping

from awen_core.names import identity
from awen_core.references import ARTICLE, Article, Names, Prose, redirected, referred_to, told

_SENTENCE_BREAK = re.compile(r"(?:(?<=[.!?])|(?<=[.!?]”))\s+(?![^\x01]*\x03)")


def originals_of(passages: Iterable[Prose], names: Names) -> dict[str, Prose]:
    """Passages and sentences that hold references, by how they now read."""
    pieces = (piece for passage in passages for piece in (passage, *sentences(passage)))
    return {
        told(piece, names): redirected(piece, {id: None for id in ids if id not in names}, names)
        for piece in pieces
        if (ids := referred_to(piece))
    }


def restored(prose: Prose, originals: Mapping[str, Prose]) -> Prose:
    """Give back their references to passages and sentences that were copied as plain text."""
    pieces = re.split(f"({_SENTENCE_BREAK.pattern})", prose)
    return originals.get(prose) or "".join(originals.get(piece, piece) for piece in pieces)


def bare(name: str) -> str:
    return ARTICLE.sub("", name)


def inside(name: str) -> str:
    """A name as it is written in the middle of a sentence."""
    return ARTICLE.sub("the ", name)


def opening(prose: Prose) -> Prose:
    """Words as they are written at the start of a sentence."""
    if prose.startswith("\x01"):
        return f"\x01{Article.CAPITAL}{prose[2:]}"
    return prose[:1].upper() + prose[1:]


def closed(text: str) -> str:
    """A user's words with a full stop, if they need one before another sentence follows."""
    text = text.strip()
    return f"{text}." if text and text.rstrip("\"'”’)")[-1:] not in ".!?…" else text  # noqa: RUF001


def sentences(prose: Prose) -> list[Prose]:
    return [sentence for sentence in _SENTENCE_BREAK.split(prose.strip()) if sentence]


def joined(parts: Iterable[Prose]) -> Prose:
    return " ".join(part for part in parts if part)


class Roll:
    """A list of names that can be picked out of plain text, as whole words and longest first."""

    def __init__(self, names: Names, *, any_case: bool = False) -> None:
        self._spelling: Callable[[str], str] = identity if any_case else str
        self._ids = {self._spelling(bare(name)): id for id, name in reversed(list(names.items()))}
        self._ids.pop("", None)
        choices = "|".join(map(re.escape, sorted(self._ids, key=len, reverse=True))) or "(?!)"
        # Scripts that put no spaces between words, from U+2E80 on, have no edges to look for.
        letter = r"[^\W\u2e80-\U0010ffff]"
        self._pattern = re.compile(f"(?<!{letter})(?:[Tt]he )?({choices})(?!{letter})")

    def found_in(self, text: str) -> list[str]:
        """The ids of those that a text names, in order."""
        found = self._pattern.findall(self._spelling(text))
        return list(dict.fromkeys(self._ids[name] for name in found))
