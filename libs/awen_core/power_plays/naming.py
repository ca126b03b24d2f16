"""Writing a name in a sentence, and finding names in plain text."""

import re
from collections.abc import Callable

from awen_core.names import identity
from awen_core.references import ARTICLE, Names


def without_article(name: str) -> str:
    return ARTICLE.sub("", name)


def mid_sentence(name: str) -> str:
    """A name as it is written in the middle of a sentence."""
    return ARTICLE.sub("the ", name)


class NameMatcher:
    """Finds any of some names in plain text, as whole words and longest first."""

    def __init__(self, names: Names, *, any_case: bool = False) -> None:
        self._spelling: Callable[[str], str] = identity if any_case else str
        self._ids = {self._spelling(without_article(names[id])): id for id in reversed(list(names))}
        self._ids.pop("", None)
        choices = "|".join(map(re.escape, sorted(self._ids, key=len, reverse=True))) or "(?!)"
        # Scripts that put no spaces between words, from U+2E80 on, have no edges to look for.
        letter = r"[^\W\u2e80-\U0010ffff]"
        self._pattern = re.compile(f"(?<!{letter})(?:[Tt]he )?({choices})(?!{letter})")

    def found_in(self, text: str) -> list[str]:
        """The ids of those that a text names, in order."""
        found = self._pattern.findall(self._spelling(text))
        return list(dict.fromkeys(self._ids[name] for name in found))
