"""The games that a campaign can play."""

from enum import auto

from awen_core.values import Word


class Ruleset(Word):
    """The game that a campaign plays."""

    AWEN = auto()
    EDGE = auto()
