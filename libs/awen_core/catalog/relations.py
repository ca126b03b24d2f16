"""The ways in which a character can be tied to someone or somewhere."""

from enum import auto

from awen_core.values import Word


class Relation(Word):
    """What the other end of a tie is to the character."""

    COLLEAGUE = auto()
    MENTOR = auto()
    EMPLOYER = auto()
    CLIENT = auto()
    SUPPLIER = auto()
    ALLY = auto()
    RIVAL = auto()
    ENEMY = auto()
    VICTIM = auto()
    KIN = auto()
    ACQUAINTANCE = auto()
    PLACE = auto()
    SHARED_PAST = auto()
