"""Telling the Guide's characters apart: a second Wolf is "Wolf 2"."""

import re
from collections.abc import Iterable
from itertools import count

from awen_core.campaign.table import Table
from awen_core.characters.character import Character
from awen_core.characters.outlines import CharacterOutline
from awen_core.names import LONGEST_NAME, Named, identity, same

_NUMBER = re.compile(r" ([0-9]{1,6})$")
_HIDDEN_NUMBER = re.compile(r" \(hidden [0-9]+\)$")


def put_numbered(table: Table, character: Character) -> Character:
    """Store a character, numbering their name if it is taken. Players' names are left alone.

    No name that a player can see depends on a hidden one. So hidden namesakes have numbers of their
    own, as in "Wolf (hidden 2)", which they lose on coming into sight.
    """
    name = _HIDDEN_NUMBER.sub("", character.name)
    if character.player:
        return table.put(character.but(name=name))
    others = [other for other in table.outlines(CharacterOutline) if other.id != character.id]
    if character.hidden:
        if _is_free(character.name, others):
            return table.put(character)
        endings = (f" (hidden {number})" for number in count(2))
        return table.put(character.but(name=_first_free(name, endings, others)))
    in_sight = [other for other in others if not other.hidden]
    if not _is_free(name, in_sight):
        last = int(number[1]) if (number := _NUMBER.search(name)) else 1
        name = _first_free(_NUMBER.sub("", name), (f" {n}" for n in count(last + 1)), in_sight)
    stored = table.put(character.but(name=name))
    displaced = [other.id for other in others if other.hidden and same(other.name, name)]
    for other in table.several(Character, displaced):
        put_numbered(table, other)
    return stored


def _is_free(name: str, others: Iterable[Named]) -> bool:
    return not any(same(name, other.name) for other in others)


def _first_free(stem: str, endings: Iterable[str], others: Iterable[Named]) -> str:
    taken = {identity(other.name) for other in others}
    names = (stem[: LONGEST_NAME - len(ending)] + ending for ending in endings)
    return next(name for name in names if identity(name) not in taken)
