"""An index of the ids that each entity mentions, or ever has."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import (
    Connection,
    FromClause,
    Select,
    func,
    literal,
    select,
    true,
    tuple_,
    union_all,
)

from awen_api.storage.tables import entities, mentions
from awen_core.campaign.entities import Entity
from awen_core.campaign.plugin_data import PluginData
from awen_core.campaign.table import revision_of_birth
from awen_core.games import ENTITIES
from awen_core.values import Id

_ID = re.compile("[0-9a-f]{20}")
_HIDDEN_CHARACTER = re.compile(r'"id":"([0-9a-f]{20})","name":"(?:[^"\\]|\\.)*","hidden":true')
# Finding a run of one digit is twenty times as quick as searching with `_ID`.
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789abcdef", b"0" * 15)
_ZEROED_ID = re.compile(b"0" * 20)
_ROWS_AT_ONCE = 100


class Mention(NamedTuple):
    target: str
    kind: str
    revision: int
    """When the entity began to mention the target."""
    entity: Id

    @property
    def key(self) -> tuple[type[Entity], Id]:
        return ENTITIES[self.kind], self.entity


def _ids_in(id: str, json: str) -> dict[str, bool]:
    """The other ids in an entity's JSON, each with whether it is recorded there as hidden."""
    hidden = set(_HIDDEN_CHARACTER.findall(json)) if '"hidden":true' in json else ()
    text = json.encode()
    places = _ZEROED_ID.finditer(text.translate(_DIGITS_TO_ZERO))
    targets = (text[place.start() : place.end()].decode() for place in places)
    return {target: target in hidden for target in targets if target != id}


def mention_rows(
    campaign: Id, entity: Entity, json: str, json_before: str = "", revision: int | None = None
) -> list[dict[str, Any]]:
    """The rows for what an entity mentions and did not before. By default, from its birth."""
    if isinstance(entity, PluginData):  # What looks like an id in a plugin's JSON is not ours.
        json, json_before = json and entity.entity_id, json_before and entity.entity_id
    at = revision or revision_of_birth(entity)
    source = {"campaign": campaign, "kind": entity.kind, "revision": at, "entity": entity.id}
    added = _ids_in(entity.id, json).items() - _ids_in(entity.id, json_before).items()
    return [source | {"target": target, "as_hidden": hidden} for target, hidden in added]


@dataclass(frozen=True)
class Mentions:
    """The mentions that had been made in a campaign by a revision."""

    connection: Connection
    campaign: Id
    revision: int

    def of(self, targets: Collection[str], kinds: Collection[str]) -> list[Mention]:
        """The first mention of each of some ids by each thing of some kinds."""
        if not targets:
            return []
        source = _source(targets)
        pair = source.c["target", "kind", "entity"]
        first = select(*pair[:2], func.min(source.c.revision), pair[2]).group_by(*pair)
        return self._read(source, first.where(pair[0].in_(targets), pair[1].in_(kinds)))

    def kinds_mentioning(self, targets: Collection[str], kinds: Collection[str]) -> list[Mention]:
        """For each id, and each of some kinds that mentions it: the place before those mentions."""
        source = _source(targets)
        pair = source.c["target", "kind"]
        starts = select(*pair, literal(0), literal("")).distinct()
        return self._read(source, starts.where(pair[0].in_(targets), pair[1].in_(kinds)))

    def batches_after(self, after: Mention, *, as_hidden: bool) -> Iterator[list[Mention]]:
        """The further mentions of the same id by things of the same kind, oldest first."""
        source = _source([after.target])
        place = source.c["revision", "entity"]
        wanted = (
            select(*source.c[Mention._fields])
            .where(source.c.target == after.target, source.c.kind == after.kind)
            .where(source.c.as_hidden if as_hidden else true())
            .order_by(*place)
            .limit(_ROWS_AT_ONCE)
        )
        while batch := self._read(source, wanted.where(tuple_(*place) > after[2:])):
            yield batch
            after = batch[-1]

    def sharing(self, id: Id, kinds: Collection[str]) -> list[Mention]:
        """What has the same id, as a story has its character's. That counts as a mention."""
        found = select(entities.c.kind).where(
            entities.c.campaign == self.campaign, entities.c.kind.in_(kinds), entities.c.id == id
        )
        return [Mention(id, kind, 0, id) for kind in self.connection.scalars(found)]

    def _read(self, source: FromClause, query: Select[*tuple[Any, ...]]) -> list[Mention]:
        made = query.where(source.c.campaign == self.campaign, source.c.revision <= self.revision)
        return [Mention._make(row) for row in self.connection.execute(made)]


def _source(targets: Collection[str]) -> FromClause:
    """An export written by hand can have ids of any form. They take a scan, and are rare."""
    if all(map(_ID.fullmatch, targets)):
        return mentions
    scans = (
        select(
            *entities.c["campaign", "kind"],
            entities.c.id.label("entity"),
            literal(target).label("target"),
            literal(0).label("revision"),
            true().label("as_hidden"),
        ).where(entities.c.body.contains(target, autoescape=True), entities.c.id != target)
        for target in targets
    )
    return union_all(*scans).subquery()
