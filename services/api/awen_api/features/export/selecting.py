"""Which entities go into a viewer's export, and in what form."""

from collections.abc import Generator, Iterable, Iterator
from typing import NamedTuple, TypeVar, cast

from cachetools import LRUCache
from pydantic_core import to_json

from awen_api.base.budget import parsed_size
from awen_api.context import RequestContext, new_id
from awen_api.storage.export import stream_entities
from awen_api.storage.parsing import parse_entity
from awen_core.campaign.entities import Entity
from awen_core.campaign.groups import Group
from awen_core.campaign.plugin_data import PluginData, on, travelling_with
from awen_core.campaign.table import Table
from awen_core.catalog.homebrew import Homebrew
from awen_core.creation.questions import Story
from awen_core.creation.ties import Tie
from awen_core.games import ENTITIES

E = TypeVar("E", bound=Entity)

_REMEMBERED_BYTES = 16 * 1024**2
_KEY_BYTES = 300


class Body(NamedTuple):
    kind: str
    json: bytes


class _ForgetfulTable(Table):
    """Views look other entities up. This keeps only the latest few, and never reads ahead."""

    def __init__(self, context: RequestContext) -> None:
        super().__init__(context.campaign, context.table.viewer, context.service.dice, new_id)
        self._recent = LRUCache[tuple[type[Entity], str], Entity | None](_REMEMBERED_BYTES, _size)

    def find(self, kind: type[E], id: str | None) -> E | None:
        if id is None:
            return None
        if (kind, id) not in self._recent:
            self._recent[kind, id] = self.state.find(kind, id)
        return cast(E | None, self._recent[kind, id])


def campaign_bodies(context: RequestContext) -> Generator[Body]:
    with stream_entities(context.campaign.connection, context.campaign.id) as stored:
        if context.caller.is_guide:
            yield from (Body(kind, body) for kind, _, body in stored)
        else:
            parsed = (parse_entity(ENTITIES[kind], body) for kind, _, body in stored)
            yield from _as_seen(_ForgetfulTable(context), parsed)


def character_bodies(context: RequestContext, kind: str, id: str) -> Generator[Body]:
    table, campaign = _ForgetfulTable(context), context.campaign
    with stream_entities(campaign.connection, campaign.id, (Tie.kind, id)) as stored:
        found = (parse_entity(Tie, each.body) for each in stored)
        ties = {t.id: t.group for t in found if t.character == id and t.group and t.seen_by(table)}
    entries = (each for each in table.indexed(PluginData, [on(id)]) if each.seen_by(table))
    data = travelling_with(table.get(ENTITIES[kind], id), entries)
    keys: list[tuple[type[Entity], str | None]] = [
        (ENTITIES[kind], id),
        (Story, id),
        *((Group, group) for group in dict.fromkeys(ties.values())),
        *((Tie, tie) for tie in ties),
        (Homebrew, Homebrew.kind),
        *((PluginData, entry.id) for entry in data),
    ]
    yield from _as_seen(table, filter(None, (table.find(*key) for key in keys)))


def _as_seen(table: Table, stored: Iterable[Entity]) -> Iterator[Body]:
    def body(entity: Entity) -> Body | None:
        copy = entity if table.viewer.is_guide else entity.seen_by(table) and entity.as_seen(table)
        return Body(entity.kind, to_json(copy)) if copy else None

    return filter(None, map(body, stored))


def _size(entity: Entity | None) -> int:
    size = parsed_size(to_json(entity)) if entity else 0
    return min(size + _KEY_BYTES, _REMEMBERED_BYTES)
