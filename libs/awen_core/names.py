"""Telling names apart, and finding things by the names that people really type.

`identity` and `same` say whether two names are one. `unaccented` and `fold` are looser, and only
ever find things.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from difflib import SequenceMatcher, get_close_matches
from fractions import Fraction
from heapq import nlargest
from sys import getsizeof
from typing import Generic, Protocol, TypeVar

from anyascii import anyascii

from awen_core.caching import sized_cache
from awen_core.refusals import InvalidInput, shortened


class Named(Protocol):
    @property
    def name(self) -> str: ...


T = TypeVar("T")
N = TypeVar("N", bound=Named)

LONGEST_NAME = 200

# Zero-width spaces, soft hyphens and direction marks, which pasted text brings along unseen.
_INVISIBLE = dict.fromkeys(
    [0xAD, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), 0x2060, *range(0x2066, 0x206A), 0xFEFF]
)
_STRAIGHT = str.maketrans(
    "\u2018\u2019\u201a\u201b\u02bc\u201c\u201d\u201e\u201f", "'''''" + '""""'
)
# Accents, Hebrew's points, and Arabic's vowels and stretching stroke: writers often leave them out.
_OPTIONAL_MARKS = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670]"
)

# Comparing two texts takes quadratic time, so a suggestion goes by the starts of a few names.
_LETTERS_COMPARED = 50
_NAMES_COMPARED = 20


def _text_bytes(*texts: str) -> int:
    """Room for each text, and for the copy in UTF-8 that Python may attach to it later."""
    return sum(getsizeof(text) * (1 if text.isascii() else 3) for text in texts)


def tidied(text: str) -> str:
    """Text with single spaces and straight quotes, in one Unicode form."""
    if text.isascii():
        return " ".join(text.split())
    composed = unicodedata.normalize("NFKC", text.translate(_INVISIBLE))
    return " ".join(composed.translate(_STRAIGHT).split())


def unaccented(text: str) -> str:
    """Tidied text in its own script and case, without the marks that a writer may leave out."""
    bare = tidied(_OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text)))
    if bare.isascii():
        return bare
    latin = (c for c in set(bare) if not c.isascii() and c.isalpha() and is_latin(c))
    return bare.translate({ord(letter): anyascii(letter) for letter in latin})


@sized_cache(3_000_000, _text_bytes)
def identity(name: str) -> str:
    """What makes a name itself: all but its case, spacing, style of quotes and Unicode form."""
    return tidied(unicodedata.normalize("NFKD", name).casefold())


def same(one: str, other: str) -> bool:
    """Whether two spellings are the same name."""
    return identity(one) == identity(other)


@sized_cache(2_000_000, _text_bytes)
def fold(name: str) -> str:
    """A name as it might be typed in a hurry: plain Latin letters and digits, and nothing else."""
    return "".join(filter(str.isalnum, anyascii(identity(name)).lower())) or identity(name)


def is_latin(text: str) -> bool:
    """Whether every letter is Latin. The fold of any other script only tells how it sounds."""
    letters = filter(str.isalpha, identity(text))
    return all(unicodedata.name(c, "").startswith(("LATIN", "MODIFIER")) for c in letters)


class Spellings(Generic[T]):
    """Things by the ways that they are spelt, for looking up any number of names."""

    def __init__(self, spellings: Iterable[tuple[str, T]]) -> None:
        self._spellings = list(spellings)
        self._indexes: dict[object, dict[str, list[T]]] = {}

    def matching(self, name: str) -> list[T]:
        """The things with this very name or, if there are none, those whose names fold like it."""
        for form in (str.casefold, identity, fold):
            if found := self._index(form).get(form(name)):
                return list(dict.fromkeys(found) if len(found) > 1 else found)
        return []

    def _index(self, form: Callable[[str], str]) -> dict[str, list[T]]:
        if form not in self._indexes:
            index = self._indexes[form] = {}
            for spelling, thing in self._spellings:
                index.setdefault(form(spelling), []).append(thing)
        return self._indexes[form]


def matches(name: str, spellings: Iterable[tuple[str, T]]) -> list[T]:
    """As `Spellings.matching`, for one name."""
    return Spellings(spellings).matching(name)


def overwritten(old: Iterable[N], new: Iterable[N]) -> tuple[N, ...]:
    """Each new thing replaces its namesake or follows the rest. Old namesakes are never merged."""
    things = {thing.name: thing for thing in old}
    spelt = {identity(name): name for name in things}
    for thing in new:
        name = thing.name
        things[name if name in things else spelt.setdefault(identity(name), name)] = thing
    return tuple(things.values())


def pick(name: str, choices: Mapping[str, T], what: str) -> T:
    """The one choice that `name` means. `what` completes "X is not ...", as in "a kith"."""
    found = matches(name, choices.items())
    if not found:
        raise unknown(name, choices, what)
    if len(found) > 1:
        raise ambiguous(name, (spelling for spelling in choices if choices[spelling] in found))
    return found[0]


def ambiguous(name: str, meanings: Iterable[str]) -> InvalidInput:
    """The refusal for a name that fits several things."""
    name, options = shortened(name), list(dict.fromkeys(meanings))
    return InvalidInput(f'"{name}" could be {listed(options, "or")}. Say which.', options)


def unknown(name: str, known: Iterable[str], what: str) -> InvalidInput:
    """The refusal for a name that is not among `known`, suggesting the nearest one."""
    options = list(dict.fromkeys(known))
    near = _nearest(name, options)
    hint = f" Did you mean {near}?" if near else ""
    return InvalidInput(f'"{shortened(name)}" is not {what}.{hint}', options)


def _nearest(name: str, options: list[str]) -> str | None:
    wanted = fold(name[:LONGEST_NAME])[:_LETTERS_COMPARED]
    spellings = {fold(option)[:_LETTERS_COMPARED]: option for option in options}
    comparison = SequenceMatcher(b=wanted)

    def shared_letters(spelling: str) -> float:
        comparison.set_seq1(spelling)
        return comparison.quick_ratio()

    likeliest = nlargest(_NAMES_COMPARED, spellings, key=shared_letters)
    near = get_close_matches(wanted, likeliest, n=1, cutoff=0.7)
    return spellings[near[0]] if near else None


def listed(words: Iterable[object], conjunction: str = "and") -> str:
    """Words as a list in prose: "Ghul, Striga and Tuatha"."""
    *first, last = [str(word) for word in words] or [""]
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def counted(count: int, one: str, many: str) -> str:
    """A number with its noun: "1 die", "2 dice"."""
    return f"{count} {one if count == 1 else many}"


def percent(chance: float | Fraction) -> str:
    """What is merely unlikely does not read as 0%, nor what is merely likely as 100%."""
    if 0 < chance < 0.001:
        return "<0.1%"
    if 0.999 < chance < 1:
        return ">99.9%"
    return f"{float(chance):.1%}".replace("100.0", "100")
