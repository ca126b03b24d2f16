"""Which die each helper gives (section 6, "Assistance"; ruling 12)."""

from collections.abc import Iterable, Sequence

from awen_core.dice import FACES


def best_help(hands: Sequence[Iterable[int]], given: Iterable[int] = ()) -> tuple[int | None, ...]:
    """The face that each helper gives from the hand they rolled, or None where they give none.

    A helper gives one die, and no face is given twice, nor one that is already in `given`. Of the
    legal sets this is the highest: each face from 6 down is taken if it can be, even where an
    earlier helper must pass their face to someone else to make room.
    """
    if not hands:
        return ()
    rolled = [set(hand) for hand in hands]
    gives: list[int | None] = [None] * len(rolled)

    def find_giver(face: int, asked: set[int]) -> bool:
        able = [helper for helper, hand in enumerate(rolled) if face in hand]
        for helper in sorted(able, key=lambda helper: gives[helper] is not None):
            if helper not in asked:
                asked.add(helper)
                promised = gives[helper]
                if promised is None or find_giver(promised, asked):
                    gives[helper] = face
                    return True
        return False

    for face in sorted(set(FACES).difference(given), reverse=True):
        find_giver(face, set())
    return tuple(gives)
