"""Where faces come from. The rules never make their own."""

from collections.abc import Iterable
from itertools import islice
from random import Random
from typing import Protocol

from awen_core.refusals import InvalidInput

FACES = (1, 2, 3, 4, 5, 6)

Faces = tuple[int, ...]


class Dice(Protocol):
    """A supply of six-sided dice."""

    def roll(self, count: int) -> Faces: ...


class RandomDice:
    """Fair dice from a generator: `SystemRandom` for real play, a seeded one for trials."""

    def __init__(self, generator: Random) -> None:
        self._generator = generator

    def roll(self, count: int) -> Faces:
        # `choice` rejects and redraws rather than scaling, so no face is favoured.
        return tuple(self._generator.choice(FACES) for _ in range(count))


class ScriptedDice:
    """Dice that show the given faces, in order."""

    def __init__(self, faces: Iterable[int]) -> None:
        self._faces = iter(faces)

    def roll(self, count: int) -> Faces:
        faces = tuple(islice(self._faces, count))
        if len(faces) < count:
            raise InvalidInput("The roll needs more faces than were given.")
        return faces
