"""Reading a campaign's log, in batches that are bounded in bytes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Connection, Row, Select, bindparam, select, tuple_

from awen_api.storage.deltas import Keyframe, Versions, decode
from awen_api.storage.parsing import parse_entity
from awen_api.storage.statements import Statement
from awen_api.storage.tables import changes, log
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Change
from awen_core.games import ENTITIES
from awen_core.values import Id, Identifier

BATCH_BYTES = 4 * 1024**2
BATCH_ROWS = 500

_keyframes = changes.alias("keyframes")
_logged = log.c.campaign == bindparam("owner")
_changed = changes.c.campaign == bindparam("owner")
_of_entity = (changes.c.entity == bindparam("id")) & (changes.c.kind == bindparam("of_kind"))
_position = changes.c["revision", "kind", "entity"]
_after = tuple_(*_position) > tuple_(
    *(bindparam(f"after_{c.name}", type_=c.type) for c in _position)
)

_ENTRIES = select(
    *log.c["revision", "at", "author", "role", "command", "undid", "imported", "acting_for"]
)
_LATER = (
    _ENTRIES.where(_logged, log.c.revision > bindparam("after"))
    .order_by(log.c.revision)
    .limit(bindparam("most"))
)
_EARLIER = (
    _ENTRIES.where(_logged, log.c.revision < bindparam("before", type_=BigInteger))
    .order_by(log.c.revision.desc())
    .limit(bindparam("most"))
)

_later = changes.alias("later")
_latest = (
    select(_later.c.revision, _later.c.size)
    .where(*(_later.c[name] == changes.c[name] for name in ("campaign", "entity", "kind")))
    # Always true. It keeps SQLite from scanning the primary key, which would cover the query.
    .where(_later.c.size >= 0)
    .order_by(_later.c.revision.desc())
    .limit(1)
)
_OUTLINES = (
    select(*_position, changes.c.size, log.c.undid, log.c.imported)
    .add_columns(
        *(_latest.with_only_columns(c).scalar_subquery() for c in _latest.selected_columns)
    )
    .join_from(
        changes,
        log,
        (log.c.campaign == changes.c.campaign) & (log.c.revision == changes.c.revision),
    )
    .where(_changed, _after, changes.c.revision <= bindparam("through"))
    .limit(BATCH_ROWS)
)
_OLDEST_FIRST = _OUTLINES.order_by(*_position)
_NEWEST_FIRST = _OUTLINES.order_by(*(column.desc() for column in _position))

_FRAMES = (
    select(*_position, *changes.c["frame", "distance", "room"], _keyframes.c.frame.label("key"))
    .outerjoin_from(
        changes,
        _keyframes,
        (changes.c.distance != 0)
        & (_keyframes.c.campaign == changes.c.campaign)
        & (_keyframes.c.revision == changes.c.revision - changes.c.distance)
        & (_keyframes.c.kind == changes.c.kind)
        & (_keyframes.c.entity == changes.c.entity),
    )
    .where(_changed)
)
_in_range = _after & (changes.c.revision <= bindparam("through"))
_SIZES_IN_RANGE = (
    select(changes.c.size).where(_changed, _in_range).order_by(*_position).limit(BATCH_ROWS)
)
_FRAMES_IN_RANGE = _FRAMES.where(_in_range).order_by(*_position).limit(bindparam("most"))
_NEXT = Statement(
    _FRAMES.where(_of_entity, changes.c.revision > bindparam("after"))
    .order_by(changes.c.revision)
    .limit(1)
)
_LAST = _FRAMES.where(changes.c.entity == bindparam("id")).order_by(changes.c.revision.desc())
_LAST_OF_KIND = Statement(_LAST.where(changes.c.kind == bindparam("of_kind")).limit(1))
_LAST_OF_ANY_KIND = Statement(_LAST.limit(1))
_AT = Statement(_FRAMES.where(_of_entity, changes.c.revision == bindparam("at")))


class Position(NamedTuple):
    """A change's place in the log. With no kind, it is the place before all of a revision's."""

    revision: int
    kind: str = ""
    entity: str = ""


class LogEntry(NamedTuple):
    revision: int
    at: float
    author: str
    role: str
    command: str
    undid: int | None
    imported: bool | None
    acting_for: str | None = None
    """Where the author is a bot that acted for a seat: the seat's name at the time."""


class Outline(NamedTuple):
    """What is known of a change without reading its JSON."""

    position: Position
    size: int
    undid: int | None
    imported: bool | None
    latest_revision: int
    """That of the entity's latest change."""
    latest_size: int
    """Likewise. It is no less than the size of the entity as it is now."""

    @property
    def key(self) -> tuple[type[Entity], Id]:
        return ENTITIES[self.position.kind], Identifier(self.position.entity)


class LoggedChange(NamedTuple):
    position: Position
    frame: bytes
    keyframe: bytes | None

    def versions(self) -> Versions:
        return decode(self.frame, self.keyframe)

    def parse(self) -> Change:
        kind = ENTITIES[self.position.kind]
        return Change(*(parse_entity(kind, json) if json else None for json in self.versions()))


@dataclass(frozen=True)
class CampaignLog:
    connection: Connection
    campaign: Id

    def entries_after(self, after: int, most: int) -> list[LogEntry]:
        """Up to `most` entries from after a revision, oldest first."""
        return [LogEntry._make(row) for row in self._rows(_LATER, after=after, most=most)]

    def entries_before(self, before: int, most: int) -> list[LogEntry]:
        """Up to `most` entries from before a revision, newest first."""
        return [LogEntry._make(row) for row in self._rows(_EARLIER, before=before, most=most)]

    def batch_of_outlines(
        self, after: Position, through: int, *, newest_first: bool = False
    ) -> list[Outline]:
        """Up to `BATCH_ROWS` changes, from either end of a range."""
        query = _NEWEST_FIRST if newest_first else _OLDEST_FIRST
        rows = self._rows(query, **_range(after, through))
        return [Outline._make((Position(*row[:3]), *row[3:])) for row in rows]

    def changes_outlined(self, after: Position, outlines: Sequence[Outline]) -> list[LoggedChange]:
        """The changes that come next after a position, given their outlines."""
        wanted = _range(after, max(outline.position.revision for outline in outlines))
        return [*map(_logged_change, self._rows(_FRAMES_IN_RANGE, most=len(outlines), **wanted))]

    def batch_of_changes(
        self, after: Position, through: int, only: tuple[str, str] | None = None
    ) -> list[LoggedChange]:
        """The next few changes, up to a revision. `only` is the kind and id of one entity."""
        sizes, frames, wanted = _SIZES_IN_RANGE, _FRAMES_IN_RANGE, _range(after, through)
        if only:
            sizes, frames = sizes.where(_of_entity), frames.where(_of_entity)
            wanted |= {"of_kind": only[0], "id": only[1]}
        most = len(_one_batch(self._rows(sizes, **wanted)))
        return [*map(_logged_change, self._rows(frames, most=most, **wanted))] if most else []

    def changes(
        self, after: Position, through: int, only: tuple[str, str] | None = None
    ) -> Iterator[LoggedChange]:
        """Batch after batch of changes."""
        while batch := self.batch_of_changes(after, through, only):
            yield from batch
            after = batch[-1].position

    def change_at(self, position: Position) -> LoggedChange:
        revision, kind, id = position
        return _logged_change(self._first(_AT, at=revision, of_kind=kind, id=id) or ())

    def next_change(self, kind: str, id: str, after: int) -> LoggedChange | None:
        """An entity's first change after a revision."""
        row = self._first(_NEXT, of_kind=kind, id=id, after=after)
        return _logged_change(row) if row else None

    def last_change(self, id: str) -> LoggedChange | None:
        """The latest change to anything with this id."""
        row = self._first(_LAST_OF_ANY_KIND, id=id)
        return _logged_change(row) if row else None

    def keyframe(self, kind: str, id: str) -> Keyframe | None:
        """What an entity's next change is to be compressed against."""
        if not (last := self._first(_LAST_OF_KIND, of_kind=kind, id=id)):
            return None
        revision, _, _, frame, distance, room, key = last
        return Keyframe(revision - distance, decode(key or frame).latest, room)

    def _first(self, query: Statement, **values: object) -> tuple[Any, ...] | None:
        return query.first(self.connection, {"owner": self.campaign, **values})

    def _rows(self, query: Select[*tuple[Any, ...]], **values: object) -> Sequence[Row[Any]]:
        return self.connection.execute(query, {"owner": self.campaign, **values}).all()


def _range(after: Position, through: int) -> dict[str, object]:
    return {f"after_{name}": value for name, value in after._asdict().items()} | {
        "through": through
    }


def _one_batch(rows: Sequence[Row[Any]]) -> Sequence[Row[Any]]:
    """The first row, and as many more as their sizes allow."""
    totals = accumulate(row.size for row in rows)
    return rows[: max(1, sum(total <= BATCH_BYTES for total in totals))]


def _logged_change(row: Sequence[Any]) -> LoggedChange:
    revision, kind, entity, frame, _distance, _room, key = row
    return LoggedChange(Position(revision, kind, entity), frame, key)
