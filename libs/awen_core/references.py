"""Text that refers to factions and characters, so that it follows them through a renaming.

Only the generator writes references. They are fenced by control characters, which users' text can
never hold, so nothing that a user types is ever read as markup or rewritten.
"""

import re
from collections.abc import Mapping
from enum import StrEnum

Prose = str
Names = Mapping[str, str]
"""The present names of factions, groups and characters, by key or id."""

_REFERENCE = re.compile("\x01(.)([^\x02]*)\x02([^\x03]*)\x03")
# Never within a reference, whose end is at most an id and a name away.
SENTENCE_BREAK = re.compile(r"(?:(?<=[.!?])|(?<=[.!?]”))\s++(?![^\x01\x03]{0,310}+\x03)")
ARTICLE = re.compile(r"^[Tt]he (?=\S)")


class Article(StrEnum):
    """What a reference makes of a name's leading "the"."""

    CAPITAL = "T"
    SMALL = "t"
    DROPPED = "-"


def reference(id: str, name: str, article: Article = Article.SMALL) -> Prose:
    """It keeps the name as well, which stands in once its bearer has been deleted."""
    return f"\x01{article}{id}\x02{name}\x03"


def referred_to(prose: Prose) -> list[str]:
    return list(dict.fromkeys(id for _, id, _ in _REFERENCE.findall(prose)))


def sentences(prose: Prose) -> list[Prose]:
    return [sentence for sentence in SENTENCE_BREAK.split(prose.strip()) if sentence]


def told(prose: Prose, names: Names) -> str:
    """Plain text, with each reference under its present name."""
    articles = {Article.CAPITAL: "The ", Article.SMALL: "the ", Article.DROPPED: ""}
    return _REFERENCE.sub(
        lambda found: ARTICLE.sub(articles[Article(found[1])], names.get(found[2], found[3])),
        prose,
    )


def redirected(prose: Prose, ids: Mapping[str, str | None], names: Names) -> Prose:
    """Point references at other ids, or make plain text of those given none. It reads the same."""

    def redirect(found: re.Match[str]) -> Prose:
        id, name = ids.get(found[2], found[2]), names.get(found[2], found[3])
        return reference(id, name, Article(found[1])) if id else told(found[0], names)

    return _REFERENCE.sub(redirect, prose)
