"""Finding things by the names that people really type."""

import unicodedata
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import TypeVar

from awen_core.refusals import InvalidInput

T = TypeVar("T")


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """The form in which names are compared: no case, accents, spaces or punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(c for c in letters if unicodedata.category(c)[0] in "LNS") or name


def same(one: str, other: str) -> bool:
    """Whether two spellings are the same name."""
    return fold(one) == fold(other)


def pick(name: str, choices: Mapping[str, T], what: str) -> T:
    """The choice called `name`. `what` completes "X is not ...", as in "a kith"."""
    wanted = fold(name)
    for spelling, choice in choices.items():
        if fold(spelling) == wanted:
            return choice
    raise unknown(name, choices, what)


def unknown(name: str, known: Iterable[str], what: str) -> InvalidInput:
    """The refusal for a name that is not among `known`, suggesting the nearest one."""
    spellings = {fold(spelling): spelling for spelling in known}
    near = get_close_matches(fold(name), spellings, n=1, cutoff=0.7)
    hint = f" Did you mean {spellings[near[0]]}?" if near else ""
    return InvalidInput(f'"{name}" is not {what}.{hint}', spellings.values())


def listed(words: Iterable[object], conjunction: str = "and") -> str:
    """Words as a list in prose: "Ghul, Striga and Tuatha"."""
    *first, last = [str(word) for word in words] or [""]
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def counted(count: int, one: str, many: str) -> str:
    """A number with its noun: "1 die", "2 dice"."""
    return f"{count} {one if count == 1 else many}"
