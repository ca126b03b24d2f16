"""Commands that change some of a thing's fields, with their inputs derived from those fields."""

from collections.abc import Sequence
from typing import Any, ClassVar, get_args

from pydantic import BaseModel, Field
from pydantic.fields import FieldInfo

from awen_core.campaign.commands import Command


class Update(Command):
    """A field that is left out stays as it is. Null clears an optional field, and leaves any other.

    A subclass names the model that it changes, and the fields that it offers:

        class UpdateNote(Update, of=Note, fields="name text hidden"):
            id: Id

    Each of those takes its type, limits and description from the model, unless the subclass
    declares it too.
    """

    editable: ClassVar[Sequence[str]]
    clearable: ClassVar[frozenset[str]]

    def __init_subclass__(
        cls, of: type[BaseModel] | None = None, fields: str = "", **options: Any
    ) -> None:
        """Pydantic collects a class's fields after this runs, so it finds those added here."""
        super().__init_subclass__(**options)
        if of is None:
            return
        own, stored = dict(cls.__annotations__), of.model_fields
        cls.editable = fields.split()
        required = {name: type for name, type in own.items() if name not in vars(cls)}
        offered = {name: own.get(name) or _optional(stored[name]) for name in cls.editable}
        cls.__annotations__ = required | offered | own
        for name in offered.keys() - own.keys():
            setattr(cls, name, Field(None, description=stored[name].description))
        cls.clearable = frozenset(name for name in cls.editable if _is_optional(stored[name]))

    def edits(self, *but: str) -> dict[str, Any]:
        """The fields to change, other than those named, with their new values."""
        given = (name for name in self.editable if name in self.model_fields_set)
        values = {name: getattr(self, name) for name in given if name not in but}
        return {k: v for k, v in values.items() if v is not None or k in self.clearable}


def _optional(field: FieldInfo) -> Any:
    limited: Any = field.rebuild_annotation()
    return limited if _is_optional(field) else limited | None


def _is_optional(field: FieldInfo) -> bool:
    return type(None) in get_args(field.annotation)
