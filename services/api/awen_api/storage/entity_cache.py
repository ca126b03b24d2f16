"""Entities that have been parsed already. Each is frozen, so requests and threads can share it."""

from collections import OrderedDict
from threading import Lock
from typing import NamedTuple, TypeVar, cast

from awen_api.base.budget import MB, count_parsed, is_large, parsed_size
from awen_core.campaign.entities import Entity

E = TypeVar("E", bound=Entity)

_BYTES_AN_ENTRY = 600  # Its key, and its place in the dictionary.
# Views share an entity's values. Only they, and those of a few parts such as sites, take more room.
_BYTES_OF_VIEWS = 3000
_MOST_BYTES_OF_PARTS_VIEWS = 8000
_LARGEST_SHARE = 16


class _Entry(NamedTuple):
    json: str
    entity: Entity
    parsed_size: int

    @property
    def size(self) -> int:
        parts = min(self.parsed_size, _MOST_BYTES_OF_PARTS_VIEWS)
        views = _BYTES_OF_VIEWS + parts if self.entity.keeps_views else 0
        return self.json.__sizeof__() + self.parsed_size + views + _BYTES_AN_ENTRY


class EntityCache:
    """Never stale: an entity is used only in place of the very text that the database has given.

    So nothing has to tell it of another process's write, a rollback or a restore.
    """

    def __init__(self, max_bytes: int) -> None:
        self.size, self._max_bytes = 0, max_bytes
        self._entries = OrderedDict[tuple[str, type[Entity], str], _Entry]()
        self._lock = Lock()

    def parse(self, campaign: str, kind: type[E], row: tuple[str, str]) -> E:
        """The entity in a row of id and JSON. It counts against the budget even if it was kept.

        A large request keeps only its first entities, so it cannot push out every other campaign's.
        """
        id, json = row
        entry = self._entries.get(key := (campaign, kind, id))
        if entry and entry.json == json:
            count_parsed(entry.parsed_size)
            with self._lock:
                if key in self._entries:
                    self._entries.move_to_end(key)
            return cast(E, entry.entity)
        count_parsed(size := parsed_size(json))
        entity = kind.model_validate_json(json).compact()
        if not is_large():
            self._add(key, _Entry(json, entity, size))
        return entity

    def keep(self, campaign: str, entity: Entity, json: str) -> None:
        """Remember what is being stored, for the read that usually follows."""
        self._add((campaign, type(entity), entity.id), _Entry(json, entity, parsed_size(json)))

    def _add(self, key: tuple[str, type[Entity], str], entry: _Entry) -> None:
        with self._lock:
            if old := self._entries.pop(key, None):
                self.size -= old.size
            if (size := entry.size) <= self._max_bytes // _LARGEST_SHARE:
                self._entries[key] = entry
                self.size += size
            while self.size > self._max_bytes:
                self.size -= self._entries.popitem(last=False)[1].size


_LASTING = EntityCache(32 * MB)
_PASSING = EntityCache(1 * MB)


def cache_for(kind: type[Entity]) -> EntityCache:
    """A kind with no limit, such as the exchange, piles up and is soon of no more interest."""
    return _LASTING if kind.limit else _PASSING
