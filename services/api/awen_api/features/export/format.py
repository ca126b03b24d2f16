"""The objects that hold an export's records, and how each of their fields is read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, Self

from pydantic import ConfigDict, Field, InstanceOf, ValidationError

from awen_api.features.export.cursor import Cursor
from awen_api.features.export.records import Record
from awen_core.campaign.viewers import Role
from awen_core.refusals import InvalidInput
from awen_core.validation import invalid_input
from awen_core.values import Name, Value

_MOST_FAULTS_LISTED = 1000
_LONGEST_MESSAGE = 2000


class Envelope(Value):
    """A field is a `Record`, a list of any length with a `Cursor` before it, or a short value."""

    @classmethod
    def read(cls, cursor: Cursor) -> Self:
        fields = cursor.fields(cls.readers()) if cursor.peek() == b"{" else cursor.word()
        with locating_faults(lambda: cursor.where):
            return cls.model_validate(fields)

    @classmethod
    @cache
    def readers(cls) -> dict[str, Callable[[Cursor], object]]:
        ways: dict[object, Callable[[Cursor], object]] = {
            Record: Cursor.record,
            Cursor: _defer_list,
        }
        return {name: ways.get(f.annotation, Cursor.word) for name, f in cls.model_fields.items()}


class Header(Envelope):
    model_config = ConfigDict(extra="ignore")

    format: str
    version: int
    scope: str
    entities: InstanceOf[Cursor]
    history: InstanceOf[Cursor]


class ExportedEntity(Envelope):
    kind: Name
    data: InstanceOf[Record]


class ExportedChange(Envelope):
    kind: Name
    before: InstanceOf[Record]
    after: InstanceOf[Record]


class ExportedAction(Envelope):
    revision: int = Field(ge=1, lt=2**30)
    at: float = Field(ge=0, lt=2**35)
    author: Name
    acting_for: Name | None = None
    role: Role
    command: Name
    undid: int | None = Field(ge=1, lt=2**30)
    input: InstanceOf[Record]
    changes: InstanceOf[Cursor]


@contextmanager
def locating_faults(part: Callable[[], str]) -> Iterator[None]:
    """Say which part of the export a fault is in, in a message of a reasonable length."""
    try:
        yield
    except ValueError as error:
        message = f"In {part()}: {_describe(error)}"
        cut = "…" if len(message) > _LONGEST_MESSAGE else ""
        raise InvalidInput(message[:_LONGEST_MESSAGE] + cut) from None


def _describe(error: ValueError) -> object:
    if not isinstance(error, ValidationError):
        return error
    if error.error_count() > _MOST_FAULTS_LISTED:  # pydantic lists all of them or none.
        return f"{error.error_count():,} of its values are missing or wrong."
    return invalid_input(error.errors(include_url=False, include_input=False))


def _defer_list(cursor: Cursor) -> Any:
    if cursor.peek() != b"[":
        raise InvalidInput(f'An export\'s "{cursor.where}" is a list.')
    return cursor.defer()
