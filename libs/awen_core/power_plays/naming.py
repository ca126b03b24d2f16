"""Writing a name in a sentence, and finding names in plain text."""

import re
from collections.abc import Callable

from awen_core.names import tidied, unaccented
from awen_core.references import ARTICLE, Names


def without_article(name: str) -> str:
    return ARTICLE.sub("", name)


def mid_sentence(name: str) -> str:
    """A name as it is written in the middle of a sentence."""
    return ARTICLE.sub("the ", name)


class NameMatcher:
    """Finds any of some names in plain text, as whole words and longest first."""

    def __init__(
        self, names: Names, spell: Callable[[str], str] = tidied, *, any_case: bool = False
    ) -> None:
        self._spell = spell
        self._key: Callable[[str], str] = str.casefold if any_case else str
        spelt = {id: spell(name) for id, name in reversed(list(names.items()))}
        bare = {without_article(name): id for id, name in spelt.items() if name}
        self._ids = {self._key(without_article(name)): id for id, name in spelt.items()}
        self._in_lower_case = {n.casefold() for n in spelt.values() if " " in n or n.islower()}
        choices = "|".join(map(re.escape, sorted(bare, key=len, reverse=True))) or "(?!)"
        # Scripts that put no spaces between words, from U+2E80 on, have no edges to look for.
        letter, flag = r"[^\W\u2e80-\U0010ffff]", "i" if any_case else ""
        self._pattern = re.compile(f"(?<!{letter})(?:[Tt]he )?((?{flag}:{choices}))(?!{letter})")

    def found_in(self, text: str) -> list[str]:
        """The ids of those that a text names, in order."""
        found = (m[1] for m in self._pattern.finditer(self._spell(text)) if self._is_a_name(m))
        return list(dict.fromkeys(filter(None, map(self._ids.get, map(self._key, found)))))

    def _is_a_name(self, found: re.Match[str]) -> bool:
        """Hope is not named by "hope", nor the Watch by "watch", though it is by "the watch"."""
        is_word = found[1].isalpha() and found[1].islower()
        return not is_word or bool(self._in_lower_case & {found[0].casefold(), found[1].casefold()})


class LooseMatcher:
    """Finds names in any case, with or without their accents."""

    def __init__(self, names: Names) -> None:
        # Rose and Rosé are one name without accents, so each is also looked for as it is spelt.
        self._matchers = [NameMatcher(names, s, any_case=True) for s in (tidied, unaccented)]

    def found_in(self, text: str) -> list[str]:
        return list(dict.fromkeys(id for each in self._matchers for id in each.found_in(text)))
