"""Writing a name in a sentence, and finding names in plain text."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from copy import copy
from operator import or_

from awen_core.names import tidied, unaccented
from awen_core.references import ARTICLE, Names

# Scripts that put no spaces between words, from U+2E80 on, have no edges to look for.
_LETTER = re.compile(r"[^\W\u2e80-\U0010ffff]")
_WORD_START = re.compile(rf"(?<!{_LETTER.pattern})(?=([Tt]he )?\S)")


def without_article(name: str) -> str:
    return ARTICLE.sub("", name)


def mid_sentence(name: str) -> str:
    """A name as it is written in the middle of a sentence."""
    return ARTICLE.sub("the ", name)


class _Index:
    """Names without their articles, and their lengths by their first two letters."""

    def __init__(self, names: Names, spell: Callable[[str], str], *, any_case: bool) -> None:
        spelt = {id: name for id in names if (name := spell(names[id]))}
        self.in_lower_case = {n.casefold() for n in spelt.values() if " " in n or n.islower()}
        self.ids: dict[str, str] = {}
        self.written: set[str] = set()
        self.lengths = defaultdict[str, set[int]](set)
        for id, name in spelt.items():
            bare = without_article(name)
            self.ids.setdefault(bare.casefold() if any_case else bare, id)
            self.written.add(written := _caseless(bare) if any_case else bare)
            self.lengths[written[:2]].add(len(written))


def _caseless(text: str) -> str:
    """In lower case, with each letter where it was."""
    folded = text.casefold()
    if len(folded) == len(text):
        return folded
    return "".join(c.casefold() if len(c.casefold()) == 1 else c.lower()[0] for c in text)


class NameMatcher:
    """Finds any of some names in plain text, as whole words and longest first.

    The time that it takes does not depend on how many names there are.
    """

    def __init__(
        self, names: Names, spell: Callable[[str], str] = tidied, *, any_case: bool = False
    ) -> None:
        self._spell, self._any_case = spell, any_case
        self._indexes = [_Index(names, spell, any_case=any_case)]

    def __or__(self, other: "NameMatcher") -> "NameMatcher":
        """A matcher for the names of both. Where they share one, the first says whose it is."""
        both = copy(self)
        both._indexes = self._indexes + other._indexes
        return both

    def found_in(self, text: str) -> list[str]:
        """The ids of those that a text names, in order."""
        names = (name for whole, name in self._scan(text) if self._is_a_name(whole, name))
        keys = (name.casefold() if self._any_case else name for name in names)
        ids = (next((i.ids[key] for i in self._indexes if key in i.ids), None) for key in keys)
        return list(dict.fromkeys(filter(None, ids)))

    def _scan(self, text: str) -> Iterator[tuple[str, str]]:
        """Each name as the text has it, with any article and without."""
        text = self._spell(text)
        written, end = _caseless(text) if self._any_case else text, 0
        heads = set[str]().union(*(index.lengths for index in self._indexes))
        for word in _WORD_START.finditer(text):
            first = word.start()
            for start in (word.end(1), first) if word[1] else (first,):
                may_begin = written[start : start + 2] in heads or written[start] in heads
                if may_begin and first >= end and (stop := self._end(text, written, start)):
                    end = stop
                    yield text[first:end], text[start:end]

    def _end(self, text: str, written: str, start: int) -> int:
        """Where the longest name that begins here ends, or 0 if none does."""
        ends = (
            start + length
            for index in self._indexes
            for length in (1, *index.lengths.get(written[start : start + 2], ()))
            if written[start : start + length] in index.written
        )
        return max((end for end in ends if not _LETTER.match(text, end)), default=0)

    def _is_a_name(self, whole: str, name: str) -> bool:
        """Hope is not named by "hope", nor the Watch by "watch", though it is by "the watch"."""
        forms = whole.casefold(), name.casefold()
        is_word = name.isalpha() and name.islower()
        return not is_word or any(
            index.in_lower_case.intersection(forms) for index in self._indexes
        )


class LooseMatcher:
    """Finds names in any case, with or without their accents."""

    def __init__(self, names: Names) -> None:
        # Rose and Rosé are one name without accents, so each is also looked for as it is spelt.
        self._matchers = [NameMatcher(names, s, any_case=True) for s in (tidied, unaccented)]

    def __or__(self, other: "LooseMatcher") -> "LooseMatcher":
        both = copy(self)
        both._matchers = list(map(or_, self._matchers, other._matchers))
        return both

    def found_in(self, text: str) -> list[str]:
        return list(dict.fromkeys(id for each in self._matchers for id in each.found_in(text)))
