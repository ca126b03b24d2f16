"""Text that refers to factions and characters, so that it follows them through a renaming.

A reference is fenced by control characters, which users' text can never hold. Nothing that a user
types is ever read as markup.
"""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum

Prose = str
Names = Mapping[str, str]
"""The present names of factions and characters, by key or id."""

_REFERENCE = re.compile("\x01(.)([^\x02]*)\x02([^\x03]*)\x03")
_PLAIN = re.compile("(?:^|(?<=\x03))[^\x01]+")
_ARTICLE = re.compile(r"^[Tt]he (?=\S)")
_SENTENCE_BREAK = re.compile(r"(?:(?<=[.!?])|(?<=[.!?]”))\s+(?![^\x01]*\x03)")


class _Article(StrEnum):
    """What a reference makes of a name's leading "the"."""

    CAPITAL = "T"
    SMALL = "t"
    DROPPED = "-"


def reference(id: str, name: str, article: _Article = _Article.SMALL) -> Prose:
    """It keeps the name as well, which stands in once its bearer has been deleted."""
    return f"\x01{article}{id}\x02{name}\x03"


def referred_to(prose: Prose) -> list[str]:
    return list(dict.fromkeys(id for _, id, _ in _REFERENCE.findall(prose)))


def told(prose: Prose, names: Names) -> str:
    """Plain text, with each reference under its present name."""
    articles = {_Article.CAPITAL: "The ", _Article.SMALL: "the ", _Article.DROPPED: ""}
    return _REFERENCE.sub(
        lambda found: _ARTICLE.sub(articles[_Article(found[1])], names.get(found[2], found[3])),
        prose,
    )


def bare(name: str) -> str:
    return _ARTICLE.sub("", name)


def inside(name: str) -> str:
    """A name as it is written in the middle of a sentence."""
    return _ARTICLE.sub("the ", name)


def opening(prose: Prose) -> Prose:
    """Words as they are written at the start of a sentence."""
    if prose.startswith("\x01"):
        return f"\x01{_Article.CAPITAL}{prose[2:]}"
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
        self._names = names
        self._spelling = str.casefold if any_case else str
        self._ids = {self._spelling(bare(name)): id for id, name in reversed(list(names.items()))}
        choices = "|".join(map(re.escape, sorted(self._ids, key=len, reverse=True))) or "(?!)"
        # Scripts that put no spaces between words, from U+2E80 on, have no edges to look for.
        letter = r"[^\W\u2e80-\U0010ffff]"
        self._pattern = re.compile(f"(?<!{letter})([Tt]he )?({choices})(?!{letter})")

    def found_in(self, text: str) -> list[str]:
        """The ids of those that a text names, in order."""
        found = self._pattern.findall(self._spelling(text))
        return list(dict.fromkeys(self._ids[name] for _, name in found))

    def linked(self, prose: Prose) -> Prose:
        """Turn names into references. The text reads exactly as it did."""
        return _PLAIN.sub(lambda plain: self._pattern.sub(self._link, plain[0]), prose)

    def _link(self, found: re.Match[str]) -> Prose:
        the, id = found[1] or "", self._ids[found[2]]
        name = self._names[id]
        if the and name != bare(name):
            return reference(id, name, _Article(the[0]))
        if the or name != bare(name):
            return the + reference(id, name, _Article.DROPPED)
        before = found.string[: found.start()].rstrip()
        return reference(id, name, _Article.CAPITAL if before[-1:] in ".!?" else _Article.SMALL)
