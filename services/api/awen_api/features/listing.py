"""Lists of any kind of entity, narrowed by filters and cut into pages."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from operator import attrgetter, gt, lt
from types import GenericAlias
from typing import Annotated, Any

from pydantic import Field, StringConstraints
from pydantic_core import to_json

from awen_api.context import RequestContext, view_type
from awen_api.features.paging import END, Window, fill_page
from awen_core.campaign.entities import Entity
from awen_core.campaign.facets import Facet
from awen_core.campaign.plugin_data import PluginData, entries_seen, keyed, on, stored_id
from awen_core.campaign.plugin_json import PluginName
from awen_core.campaign.table import Table
from awen_core.games import FACETS, GAMES
from awen_core.names import fold, identity, is_latin, unaccented
from awen_core.values import Id, Name, Value, generated_model

_SKIPPED_BYTES = 5 * 1024**2
"""A page ends once the filters have passed over this much."""
_ROWS_AT_ONCE = 25
_UNDER_WAY = {kind: find for game in GAMES for kind, find in game.under_way.items()}


class Filters(Value):
    """Each kind offers those of these that fit it. All that are given must hold."""

    name: Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)] | None = None
    """Only those with this in their name, whatever its case and accents."""
    player: Id | None = None
    """Only those of this seat."""
    character: Id | None = None
    """Only those that involve this character."""
    region: Id | None = None
    """Only those in this region."""
    faction: Id | None = None
    """Only those that involve this faction."""
    group: Id | None = None
    """Only those that involve this group."""
    open: bool | None = None
    """If true, only those that are still under way. If false, only those that are over."""
    hidden: bool | None = None
    """If true, only those that are hidden from the table. If false, only the others."""
    plugin: PluginName | None = None
    """Only this plugin's."""
    entity_id: Id | None = None
    """Only those on this entity."""
    key: Name | None = None
    """Only those with this key, in the same letter case."""


def plural(kind: type[Entity]) -> str:
    noun = kind.kind
    return noun if noun.endswith(("ed", "data")) else re.sub("(?<![aeiou])y$", "ie", noun) + "s"


@cache
def filter_type(kind: type[Entity]) -> type[Value] | None:
    """The model of the filters that a kind offers, such as `CharacterFilter`, if it has any."""
    fields: dict[str, Any] = {
        name: (field.rebuild_annotation(), Field(None, description=field.description))
        for name, field in Filters.model_fields.items()
        if name in facets_of(kind)
    }
    doc = f"Which {plural(kind)} to list. All that is given must hold."
    return _model(kind, "Filter", doc, fields) if fields else None


@cache
def page_type(kind: type[Entity]) -> type[Value]:
    """The model of a page of a kind, such as `CharacterPage`."""
    nodes = GenericAlias(tuple, (view_type(kind), ...))
    cursor = (
        "Send this as `after` for the next page or, if you asked with `last` or `before`, "
        "as `before` for the page before. None where there are no more."
    )
    fields = {
        "nodes": (nodes, Field(description="The items, oldest first.")),
        "cursor": (str | None, Field(description=cursor)),
    }
    return _model(kind, "Page", f"A page of {plural(kind)}.", fields)


def list_all(table: Table, kind: type[Entity], filters: Value | None = None) -> list[Value]:
    """The view of everything of a kind that passes the filters, in order of creation."""
    return list(filter(_test(kind, filters), (each.view(table) for each in table.visible(kind))))


def list_page(
    context: RequestContext, kind: type[Entity], window: Window, filters: Value | None = None
) -> Value:
    """A `page_type(kind)`. Only what the viewer can see ever ends a page or sets its cursor."""
    if filters and (id := getattr(filters, "entity_id", None)):
        filters = filters.but(entity_id=stored_id(context.table, id) or id)
    table, passes, backwards = context.table, _test(kind, filters), window.is_backwards

    def found() -> Iterator[tuple[int, Value | None]]:
        skipped = 0
        for entity in _candidates(context, kind, window, filters):
            if passes(view := entity.view(table)):
                yield entity.ordinal, view
            elif (skipped := skipped + len(to_json(view))) > _SKIPPED_BYTES:
                yield entity.ordinal, None

    views, cursor = fill_page(found(), window.size)
    nodes = views[::-1] if backwards else views
    return page_type(kind).model_validate({"nodes": nodes, "cursor": cursor})


def seen_in_order(
    context: RequestContext, kind: type[Entity], start: int | None = None, *, backwards: bool
) -> Iterator[Entity]:
    """What the viewer can see beyond an ordinal. It is read as it is needed."""
    table, campaign = context.table, context.campaign
    read, edge = (campaign.latest, END) if backwards else (campaign.earliest, -1)
    reached = edge if start is None else start
    while entities := read(kind, reached, _ROWS_AT_ONCE):
        table.expect(key for entity in entities for key in entity.seen_through(table))
        yield from (entity for entity in entities if entity.seen_by(table))
        reached = entities[-1].ordinal


def _candidates(
    context: RequestContext, kind: type[Entity], window: Window, filters: Value | None
) -> Iterable[Entity]:
    table, start, backwards = context.table, window.start, window.is_backwards
    if (found := _found_directly(table, kind, dict(filters or ()))) is None:
        return seen_in_order(context, kind, start, backwards=backwards)
    is_beyond = lt if backwards else gt
    few = sorted(found, key=attrgetter("ordinal"), reverse=backwards)
    return (e for e in few if e.seen_by(table) and (start is None or is_beyond(e.ordinal, start)))


def _found_directly(
    table: Table, kind: type[Entity], wanted: dict[str, Any]
) -> Iterable[Entity] | None:
    """The few that may pass, where the filters give a way to them that reads none of the rest."""
    if kind in _UNDER_WAY and wanted.get("open"):
        return _UNDER_WAY[kind](table)
    if kind is PluginData and wanted.get("entity_id"):
        return entries_seen(table, [on(wanted["entity_id"], wanted["plugin"])])
    if kind is PluginData and wanted.get("plugin") and wanted["key"]:
        return entries_seen(table, [keyed(wanted["plugin"], wanted["key"])])
    return None


@cache
def facets_of(kind: type[Entity]) -> dict[str, Facet]:
    """A view's field is a facet if a filter has its name. A game may add others."""
    own = view_type(kind).model_fields.keys() & Filters.model_fields.keys()
    return {name: _field_facet(name) for name in own} | dict(FACETS.get(kind, {}))


def _field_facet(name: str) -> Facet:
    return lambda view: [getattr(view, name)]


def _test(kind: type[Entity], filters: Value | None) -> Callable[[Value], bool]:
    facets = facets_of(kind)
    wanted = [(name, value) for name, value in filters or () if value not in (None, "")]
    return lambda view: all(
        any(_holds(value, own) if name == "name" else value == own for own in facets[name](view))
        for name, value in wanted
    )


def _holds(part: str, name: object) -> bool:
    """Unrelated words sound alike in other scripts, so only Latin text is matched loosely."""
    if not isinstance(name, str):
        return False
    if is_latin(part) and fold(part):
        return fold(part) in fold(name)
    return (unaccented(identity(part)) or part) in (unaccented(identity(name)) or name)


def _model(kind: type[Entity], suffix: str, doc: str, fields: dict[str, Any]) -> type[Value]:
    view = view_type(kind)
    name = view.__name__.removesuffix("View") + suffix
    return generated_model(name, __base__=Value, __module__=view.__module__, __doc__=doc, **fields)
