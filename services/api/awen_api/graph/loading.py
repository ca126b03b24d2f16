"""Following ids for one reply, with a query for each kind and not for each item."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar
from weakref import ref

from pydantic import BaseModel

from awen_api.graph.types import Info, models_in
from awen_core.campaign.entities import Entity, Singleton
from awen_core.campaign.facets import Facet
from awen_core.campaign.table import Table, remembered

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)

Key = tuple[type[Entity], str]


@dataclass(frozen=True, eq=False)
class Link:
    """`keys` gives the entities that an `owner` may point to."""

    owner: type[BaseModel]
    keys: Callable[[Any], Iterable[Key]]


class Loader:
    """It gives only views, and makes each once. What is hidden or gone is left out alike."""

    def __init__(self, table: Table) -> None:
        self._table_ref = ref(table)  # The table holds its loader, and a cycle would outlive both.
        self._views: dict[Key, Any] = {}
        self._in_reply: list[object] = []
        self._searched = Counter[Hashable]()
        self._indexes: dict[object, dict[object, list[Any]]] = {}

    @property
    def _table(self) -> Table:
        table = self._table_ref()
        assert table
        return table

    def note(self, item: object) -> None:
        self._in_reply.append(item)

    def newly_in_reply(self, wanted: type[M], asker: Hashable) -> list[M]:
        """Every `wanted` that has been noted since this asker last asked."""
        unsearched = self._in_reply[self._searched[asker] :]
        self._searched[asker] += len(unsearched)
        return [found for item in unsearched for found in _within(item, wanted)]

    def follow(self, link: Link, source: BaseModel) -> list[Any]:
        keys = list(link.keys(source))
        if any(key not in self._views for key in keys):
            owners = self.newly_in_reply(link.owner, asker=link)
            keys_of_all = [*keys, *(key for owner in owners for key in link.keys(owner))]
            self._table.expect(keys_of_all)
            for key in keys_of_all:
                self.view(*key)
        return [view for key in keys if (view := self._views[key])]

    def view(self, kind: type[Entity], id: str) -> Any:
        if (kind, id) not in self._views:
            table = self._table
            entity = kind.at(table) if issubclass(kind, Singleton) else table.seen(kind, id)
            self._views[kind, id] = view = entity and entity.view(table)
            self.note(view)
        return self._views[kind, id]

    def views(self, entities: Iterable[Entity]) -> list[Any]:
        return [view for each in entities if (view := self.view(type(each), each.id))]

    def having(
        self, among: Callable[[Table], Iterable[Entity]], facet: Facet, key: object
    ) -> list[Any]:
        """The views found under `key`. The index belongs to the two functions."""
        if (among, facet) not in self._indexes:
            index = self._indexes[among, facet] = defaultdict(list)
            for view in self.views(among(self._table)):
                for each in set(facet(view)):
                    index[each].append(view)
        return self._indexes[among, facet].get(key, [])


@remembered()
def loader(table: Table) -> Loader:
    return Loader(table)


def in_reply(info: Info, result: T) -> T:
    """Note a resolver's result. When a link in one part of it is followed, all are read at once."""
    if info.context.caller.viewer:
        loader(info.context.table).note(result)
    return result


def _within(item: Any, wanted: type[M]) -> Iterator[M]:
    """Every `wanted` that is the item or a part of it."""
    if isinstance(item, wanted):
        yield item
    elif isinstance(item, tuple | list):
        for each in item:
            yield from _within(each, wanted)
    elif item is not None:
        model: type = type(item)
        for name in _fields_holding(model, wanted):
            yield from _within(getattr(item, name), wanted)


@cache
def _fields_holding(model: type[BaseModel], wanted: type[BaseModel]) -> list[str]:
    return [
        name
        for name, field in model.model_fields.items()
        if any(
            issubclass(m, wanted) or _fields_holding(m, wanted) for m in models_in(field.annotation)
        )
    ]
