"""Models that only describe replies, where a field's type depends on a `kind` beside it.

The service writes these replies without them, so they are made only for the OpenAPI document.
"""

from collections.abc import Callable, Iterable
from functools import reduce
from inspect import getdoc
from operator import or_
from types import GenericAlias
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from awen_api.context import view_type
from awen_api.features.export import FORMAT, VERSION
from awen_api.features.history import HistoryEntry, HistoryPage, Touched
from awen_api.features.jobs.results import TABLES, row_page_type
from awen_api.features.plugins import Keyed
from awen_api.features.sync.changes import Changed, Changes
from awen_core.campaign.entities import Entity
from awen_core.campaign.viewers import Role
from awen_core.games import ENTITIES, JOBS
from awen_core.values import Document, Value, generated_model


class _TableResult(Value):
    """The result of a job that draws up a table."""

    kind: str
    """The kind of job."""
    rules_version: str
    """The version of the rules that the odds follow."""
    rows: tuple[Value, ...]
    """A row for every combination."""


class _Exported(Value):
    """One thing, as it is stored. Its fields are not always those of its view."""

    kind: str
    """What it is."""
    data: Value
    """The record."""


class _ExportedChange(Value):
    """What an action did to one thing."""

    kind: str
    """What it is."""
    before: Value | None
    """The record before. Null if it was made here."""
    after: Value | None
    """The record after. Null if it was removed here."""


class _ExportedAction(Value):
    """One action in an export's history."""

    revision: int
    """The revision that it made."""
    at: float
    """When, in seconds since 1970."""
    author: str
    """The name of the token that sent it."""
    acting_for: str | None = None
    """Only where a bot acted for a seat: the seat's name at the time."""
    role: Role
    """Their place at the table."""
    command: str
    """The mutation."""
    undid: int | None
    """For an undo: the revision that it took back."""
    input: Document
    """The input of whichever command `command` names: the body of `POST /commands/{command}`, less
    the fields that had their defaults. `startCampaign`, `importCharacter`, `edgeImportCharacter`
    and `keepPowerPlay` are the service's own, and have no such route. It is any object, since it
    is kept as an earlier release or an imported file had it."""
    changes: tuple[Value, ...]
    """What it changed."""


class _Export(Value):
    """A campaign or a character, ready to be imported."""

    format: str = Field(examples=[FORMAT])
    """What kind of file this is."""
    version: int = Field(examples=[VERSION])
    """The version of its format."""
    scope: Literal["campaign", "character"]
    """What was exported."""
    entities: tuple[Value, ...]
    """Everything in it."""
    history: tuple[Value, ...]
    """For the Guide: the actions, oldest first."""


def changes() -> Any:
    changed = _by_kind(Changed, lambda kind: {"data": view_type(kind) | None})
    return _retyped(Changes, changes=_many(changed))


def keyed() -> Any:
    return _by_kind(Keyed, lambda kind: {"data": view_type(kind)})


def history_page() -> Any:
    touched = _by_kind(Touched, lambda kind: _before_and_after(view_type(kind)))
    return _retyped(HistoryPage, nodes=_many(_retyped(HistoryEntry, touched=_many(touched))))


def export() -> Any:
    action = _retyped(_ExportedAction, changes=_many(_by_kind(_ExportedChange, _before_and_after)))
    exported = _by_kind(_Exported, lambda kind: {"data": kind})
    return _retyped(_Export, entities=_many(exported), history=_many(action))


def job_result() -> Any:
    def result(kind: str) -> type[BaseModel]:
        spec = JOBS[kind]
        if kind in TABLES:
            name = f"{spec.__name__}Result"
            return _retyped(_TableResult, name, kind=_only(kind), rows=_many(spec.yields))
        return _retyped(spec.yields, kind=_only(kind))

    return _told_apart(map(result, JOBS))


def row_page() -> Any:
    return reduce(or_, map(row_page_type, TABLES))


def _by_kind(model: type[Value], types: Callable[[type[Entity]], dict[str, Any]]) -> Any:
    """A model for each kind of entity, such as `CharacterChanged`."""
    suffix = model.__name__.lstrip("_")
    return _told_apart(
        _retyped(model, kind.__name__ + suffix, kind=_only(name), **types(kind))
        for name, kind in ENTITIES.items()
    )


def _before_and_after(model: type[BaseModel]) -> dict[str, Any]:
    return {"before": model | None, "after": model | None}


def _retyped(model: type[BaseModel], name: str = "", /, **types: Any) -> type[BaseModel]:
    """The same model, with other types for some of its fields."""
    fields: dict[str, Any] = {
        key: (type, Field(description=model.model_fields[key].description))
        for key, type in types.items()
    }
    return generated_model(
        name or model.__name__.lstrip("_"),
        __base__=model,
        __doc__=getdoc(model),
        **fields,
    )


def _told_apart(models: Iterable[type[BaseModel]]) -> Any:
    return Annotated[reduce(or_, models), Field(discriminator="kind")]


def _only(kind: str) -> Any:
    return Literal[kind]


def _many(item: Any) -> Any:
    return GenericAlias(tuple, (item, ...))
