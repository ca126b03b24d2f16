from collections import deque
from random import Random

from awen_core.dice import RandomDice


class LoadedDice:
    """Shows the faces that a test loads, and seeded ones when it has loaded none."""

    def __init__(self):
        self.faces = deque()
        self._fair = RandomDice(Random(0))

    def load(self, *hands):
        """Each hand is its faces as digits, in the order that the hands are rolled."""
        self.faces.extend(int(face) for hand in hands for face in str(hand))

    def roll(self, count):
        if not self.faces:
            return self._fair.roll(count)
        return tuple(self.faces.popleft() for _ in range(count))
