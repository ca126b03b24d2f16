"""How often helpers give each set of faces, without going through their rolls (ruling 12).

All that matters about some helpers' hands is which sets of faces they could legally give. That
family of sets is kept as one integer: a set of faces is a number below 64, with a bit for each
face, and the family has that number's bit set if the set is legal. Helpers join one at a time,
each growing the family.

Thousands of families can arise, but dice favour no face, so families that differ only by swapping
faces are equally likely and one can stand for the rest, which leaves fewer than a hundred. Faces
get their numbers only at the end, in every possible order.
"""

from collections import Counter
from functools import lru_cache
from math import comb, factorial

from awen_core.dice import FACES, Faces

Family = int

_ONLY_THE_EMPTY_SET: Family = 1
_SETS_WITH = [sum(1 << faces for faces in range(64) if faces >> face & 1) for face in range(6)]
_STANDARD_FAMILIES: dict[tuple[int, ...], Family] = {}  # Never more than 200.


@lru_cache(maxsize=128)  # At most 64 sets each, in under 15 kB.
def help_rolls(helpers: tuple[int, ...], given: Faces) -> tuple[tuple[Faces, int], ...]:
    """Each set of faces that `best_help` may choose, and on how many rolls it does.

    `helpers` holds each helper's number of dice. Faces in `given` are useless to them.
    """
    if not helpers:
        return (((), 1),)
    open_faces = [face for face in reversed(FACES) if face not in given]
    families = Counter({_ONLY_THE_EMPTY_SET: 1})
    for dice in helpers:
        families = _with_helper(families, dice, len(open_faces))
    return tuple(_highest_sets(families, open_faces).items())


def _with_helper(families: Counter[Family], dice: int, faces: int) -> Counter[Family]:
    """The rolls that lead to each family once another helper rolls for `faces` open faces."""
    rolls = [_rolls_showing(kinds, dice, len(FACES) - faces) for kinds in range(faces + 1)]
    grown: Counter[Family] = Counter()
    for family, ways in families.items():
        for (kinds, larger), hands in _growth(family, faces, min(dice, faces)).items():
            grown[larger] += ways * hands * rolls[kinds]
    return +grown


def _rolls_showing(kinds: int, dice: int, useless: int) -> int:
    """The rolls that show every one of `kinds` chosen faces, and otherwise only useless ones."""
    return sum(
        comb(kinds, missed) * (kinds - missed + useless) ** dice * (-1 if missed % 2 else 1)
        for missed in range(kinds + 1)
    )


@lru_cache(maxsize=1024)  # About 1 kB each.
def _growth(family: Family, faces: int, most: int) -> Counter[tuple[int, Family]]:
    """How many hands of each size, up to `most` different faces, lead to each larger family."""
    hands = [(0, family)]
    for face in range(faces):
        with_face = (family & ~_SETS_WITH[face]) << (1 << face)
        hands += [(kinds + 1, larger | with_face) for kinds, larger in hands if kinds < most]
    return Counter((kinds, _standard(larger, faces)) for kinds, larger in hands)


@lru_cache(maxsize=4096)  # Three small numbers each.
def _standard(family: Family, faces: int) -> Family:
    """The family that stands for all those that equal this one after swaps among `faces` faces.

    With no more than six, how many legal sets each face belongs to is enough to tell them apart.
    """
    shape = tuple(sorted([(family & sets).bit_count() for sets in _SETS_WITH[:faces]]))
    return _STANDARD_FAMILIES.setdefault(shape, family)


def _highest_sets(families: Counter[Family], faces: list[int]) -> dict[Faces, int]:
    """Number the faces from the top in every order, giving each face that can still be given."""
    states: dict[tuple[Faces, Family], int] = {((), f): ways for f, ways in families.items()}
    for numbered, face in enumerate(faces):
        before, states = states, Counter()
        for (gives, family), ways in before.items():
            rests = _after_giving_each_face(family)
            for rest in rests:
                states[(*gives, face), rest] += ways
            if beyond_reach := len(faces) - numbered - len(rests):
                states[gives, family] += ways * beyond_reach
    return {gives: ways // factorial(len(faces)) for (gives, _), ways in states.items()}


@lru_cache(maxsize=1024)  # Seven small numbers each.
def _after_giving_each_face(family: Family) -> tuple[Family, ...]:
    """For each face that can be given, the sets that could be given beside it."""
    rests = ((family & sets) >> (1 << face) for face, sets in enumerate(_SETS_WITH))
    return tuple(_standard(rest, len(FACES)) for rest in rests if rest)
