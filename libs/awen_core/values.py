"""The frozen base of every model, and the kinds of text that users supply."""

import re
from enum import StrEnum
from operator import attrgetter
from typing import TYPE_CHECKING, Annotated, Any, NewType, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    StringConstraints,
    ValidationError,
    create_model,
)
from pydantic.alias_generators import to_snake

from awen_core.names import LONGEST_NAME, fold
from awen_core.validation import invalid_input

_CONTROLS = r"\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f"
_CONTROLS_AND_BREAKS = rf"{_CONTROLS}\t\n\r"


def _forbid(characters: str) -> AfterValidator:
    """Unlike a pattern, this can say which character was found, and where."""
    search = re.compile(f"[{characters}]").search

    def check(text: str) -> str:
        if not (found := search(text)):
            return text
        lines = text[: found.start()].split("\n")
        what = "a line break" if found[0] in "\r\n" else f"the character U+{ord(found[0]):04X}"
        raise ValueError(f"must not have {what} (line {len(lines)}, column {len(lines[-1]) + 1})")

    return AfterValidator(check)


Identifier = NewType("Identifier", str)
Id = Annotated[
    Identifier, StringConstraints(max_length=100, pattern=f"^[^{_CONTROLS_AND_BREAKS}]*$")
]
Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=200),
    _forbid(_CONTROLS_AND_BREAKS),
]
Text = Annotated[str, StringConstraints(max_length=20_000), _forbid(_CONTROLS)]
Document = NewType("Document", dict[str, Any])


class Word(StrEnum):
    """One of a fixed set of words, however it is capitalised or spaced."""

    if not TYPE_CHECKING:
        # pydantic reads this for each word that it writes out, and `Enum`'s own is far slower.
        value = property(attrgetter("_value_"))

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        wanted = fold(value) if isinstance(value, str) and len(value) <= LONGEST_NAME else None
        return next((word for word in cls if fold(word) == wanted), None)


class Value(BaseModel):
    """An immutable, validated record. The docstring under a field describes it in both APIs."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    def but(self, **changes: object) -> Self:
        """A validated copy with some fields changed. One that would pass a limit is refused."""
        try:
            return self.model_validate(self.__dict__ | changes)
        except ValidationError as error:
            owner = f"The {to_snake(type(self).__name__).replace('_', ' ')}"
            raise invalid_input(error.errors(), owner) from error

    def compact(self) -> Self:
        """Forget which fields were given. pydantic's set of them is a third of a small record."""
        self.model_fields_set.clear()
        return self

    @classmethod
    def of(cls, source: BaseModel, /, **more: object) -> Self:
        """Take from `source` only the fields that this model lists, then add `more`."""
        listed = cls.__pydantic_fields__
        shared = {name: value for name, value in source.__dict__.items() if name in listed}
        return cls.model_validate(shared | more)


def generated_model(name: str, /, **arguments: Any) -> type[Any]:
    """`create_model`, without pydantic's slow search for docstrings in source that is not there."""
    model: type[Any] = create_model(
        name, __cls_kwargs__={"use_attribute_docstrings": False}, **arguments
    )
    return model
