"""The ways a request can be turned down. A refused request changes nothing."""

from collections.abc import Iterable
from enum import StrEnum, auto
from typing import ClassVar

_LONGEST_ECHO = 200
_END_KEPT = 20


def shortened(text: str) -> str:
    """Text from a request, fit to be repeated in a message. If it is long, it loses its middle."""
    if len(text) <= _LONGEST_ECHO:
        return text
    return f"{text[: _LONGEST_ECHO - _END_KEPT - 1]}…{text[-_END_KEPT:]}"


class Code(StrEnum):
    """Why a request was refused. These names are stable."""

    INVALID_INPUT = auto()
    AGAINST_THE_RULES = auto()
    UNAUTHENTICATED = auto()
    FORBIDDEN = auto()
    NOT_FOUND = auto()
    CONFLICT = auto()
    TOO_LARGE = auto()
    TOO_COSTLY = auto()
    RATE_LIMITED = auto()


class Refusal(Exception):
    """A message the reader can act on and, where they are known, the choices that would work."""

    code: ClassVar[Code]

    def __init__(self, message: str, options: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.options = tuple(options)


class InvalidInput(Refusal, ValueError):
    """The request is malformed, whatever the state of the game."""

    code = Code.INVALID_INPUT


class AgainstTheRules(Refusal):
    """The request is well formed, but the game does not allow it now."""

    code = Code.AGAINST_THE_RULES


class Unauthenticated(Refusal):
    """The request needs a valid token."""

    code = Code.UNAUTHENTICATED


class Forbidden(Refusal):
    """The viewer may see this, but not do it."""

    code = Code.FORBIDDEN


class NotFound(Refusal):
    """There is no such thing, or none that the viewer may see."""

    code = Code.NOT_FOUND

    def __init__(self, message: str, options: Iterable[str] = ()) -> None:
        """The message repeats an id, which a path or an argument can give at any length."""
        super().__init__(shortened(message), options)


class Conflict(Refusal):
    """Someone else got there first."""

    code = Code.CONFLICT


class TooLarge(Refusal):
    """The request is past a stated limit of size."""

    code = Code.TOO_LARGE


class TooCostly(Refusal):
    """The answer would take too long to work out while the caller waits."""

    code = Code.TOO_COSTLY


class RateLimited(Refusal):
    """The caller has had their share for now."""

    code = Code.RATE_LIMITED
