"""Splitting, joining and punctuating sentences that may hold references."""

import re
from collections.abc import Iterable, Mapping

from awen_core.references import (
    SENTENCE_BREAK,
    Article,
    Names,
    Prose,
    redirected,
    referred_to,
    sentences,
    told,
)


def originals_of(passages: Iterable[Prose], names: Names) -> dict[str, Prose]:
    """Each passage and sentence that holds references, keyed by its plain text."""
    pieces = (piece for passage in passages for piece in (passage, *sentences(passage)))
    return {
        told(piece, names): redirected(piece, {id: None for id in ids if id not in names}, names)
        for piece in pieces
        if (ids := referred_to(piece))
    }


def restore_references(prose: Prose, originals: Mapping[str, Prose]) -> Prose:
    """Replace each passage or sentence that was copied as plain text with its original."""
    pieces = re.split(f"({SENTENCE_BREAK.pattern})", prose)
    return originals.get(prose) or "".join(originals.get(piece, piece) for piece in pieces)


def capitalised(prose: Prose) -> Prose:
    """Words as they are written at the start of a sentence."""
    if prose.startswith("\x01"):
        return f"\x01{Article.CAPITAL}{prose[2:]}"
    return prose[:1].upper() + prose[1:]


def with_full_stop(text: str) -> str:
    """A user's words with a full stop, if they need one before another sentence follows."""
    text = text.strip()
    return f"{text}." if text and text.rstrip("\"'”’)")[-1:] not in ".!?…" else text  # noqa: RUF001


def joined(parts: Iterable[Prose]) -> Prose:
    return " ".join(part for part in parts if part)
