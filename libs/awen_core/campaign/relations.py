"""The ways in which a character can be tied to someone or somewhere."""

from enum import StrEnum, auto


class Relation(StrEnum):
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
    PLACE = auto()
    SHARED_PAST = auto()
