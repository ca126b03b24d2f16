"""A campaign's entities and log in SQL."""

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from typing import Any, TypeVar

from sqlalchemy import Connection, Row, bindparam, delete, func, insert, select, update

from awen_api.base.budget import checkpoint
from awen_api.base.callers import Caller
from awen_api.storage.deltas import Encoded, Versions, compress, encode
from awen_api.storage.entity_cache import cache_for
from awen_api.storage.log import CampaignLog, Position
from awen_api.storage.mentions import mention_rows
from awen_api.storage.parsing import parse_entity
from awen_api.storage.restores import is_in_gap, lock_if_unrestored, skip_lost_revisions, timeline
from awen_api.storage.statements import Statement, Values, as_list, is_one_of
from awen_api.storage.tables import IN_ORDER, campaigns, changes, entities, log, mentions
from awen_api.storage.terms import IS_INDEXED, digest, reindexing
from awen_core.campaign.campaigns import Campaign
from awen_core.campaign.commands import Command, Undoing
from awen_core.campaign.entities import Entity, Term
from awen_core.campaign.moves import MAX_MOVES
from awen_core.campaign.table import Change, LoggedAction
from awen_core.campaign.viewers import Role
from awen_core.games import COMMANDS, ENTITIES
from awen_core.refusals import Conflict, NotFound
from awen_core.values import Id

E = TypeVar("E", bound=Entity)

_PAST_ANY_ORDINAL = 2**62
_ROWS_SKIMMED = 50
_UNDOABLE = {each.mutation() for each in COMMANDS if each.undoing is Undoing.CAN_BE_UNDONE}

_ours = entities.c.campaign == bindparam("owner")
_of_kind = _ours & (entities.c.kind == bindparam("of_kind"))
_this = _of_kind & (entities.c.id == bindparam("entity"))

_finished = campaigns.c.unfinished_at.is_(None)
_revision = select(campaigns.c.revision).where(campaigns.c.id == bindparam("owner"), _finished)
_bodies = select(entities.c.id, entities.c.body).where(_of_kind)
_logged = log.c.campaign == bindparam("owner")

_REVISION = Statement(_revision)
_LOCK = Statement(_revision.with_for_update())
_FIND = Statement(_bodies.where(entities.c.id == bindparam("entity")))
_ALL = Statement(_bodies.where(IN_ORDER).order_by(entities.c.ordinal))
_SOME = Statement(_bodies.where(is_one_of(entities.c.id, "ids")))
_COUNT = Statement(select(func.count()).where(_of_kind))
_INDEXED = Statement(_bodies.where(IS_INDEXED))
_MEASURE = Statement(
    select(func.count(), func.sum(func.length(entities.c.body))).where(_of_kind, IS_INDEXED)
)
_LATEST = Statement(
    _bodies.where(IN_ORDER, entities.c.ordinal < bindparam("before"))
    .order_by(entities.c.ordinal.desc())
    .limit(bindparam("most"))
)
_EARLIEST = Statement(
    _bodies.where(IN_ORDER, entities.c.ordinal > bindparam("after"))
    .order_by(entities.c.ordinal)
    .limit(bindparam("most"))
)
_ADD = Statement(insert(entities))
_REPLACE = Statement(update(entities).where(_this).values(body=bindparam("json")))
_REMOVE = Statement(delete(entities).where(_this))
_ADVANCE = Statement(
    update(campaigns).where(campaigns.c.id == bindparam("owner")).values(revision=bindparam("to"))
)
_NEXT_TO_UNDO = Statement(
    select(log.c.next_to_undo)
    .where(_logged, log.c.revision <= bindparam("at_revision"))
    .order_by(log.c.revision.desc())
    .limit(1)
)
_AFTERMATH = (
    select(*log.c["revision", "command", "role", "imported", "next_to_undo"])
    .where(_logged, log.c.revision > bindparam("after"))
    .order_by(log.c.revision)
    .limit(MAX_MOVES)
)
_LATEST_AUTHOR = Statement(
    select(log.c.author)
    .where(_logged, log.c.role == bindparam("of_role"))
    .order_by(log.c.revision.desc())
    .limit(1)
)
_LOG = Statement(insert(log))
_LOG_CHANGE = Statement(insert(changes))
_MENTION = Statement(insert(mentions))


@dataclass(frozen=True)
class StoredCampaign:
    """A campaign as one transaction sees it. This is the core's `State`."""

    connection: Connection
    id: Id
    revision: int
    jumped_from: int | None = None
    """Its revision until this transaction, if that is its first write since a restore."""
    kinds = ENTITIES

    @classmethod
    def open(cls, connection: Connection, id: Id, *, lock: bool = False) -> "StoredCampaign":
        """With `lock`, other writers wait until the transaction ends, and a restore is noticed."""
        if lock and (unrestored := lock_if_unrestored(connection, id)) is not None:
            return cls(connection, id, unrestored)
        revision = (_LOCK if lock else _REVISION).value(connection, {"owner": id})
        if revision is None:
            raise no_such_campaign(id)
        if lock:
            return cls(connection, id, skip_lost_revisions(connection, id, revision), revision)
        return cls(connection, id, revision)

    @classmethod
    def create(cls, connection: Connection, id: Id, *, sample: bool = False) -> "StoredCampaign":
        row = {"id": id, "revision": 0, "sample": sample or None, "created_at": time.time()}
        connection.execute(insert(campaigns).values(timeline=timeline(connection)), row)
        return cls(connection, id, 0)

    @property
    def log(self) -> CampaignLog:
        return CampaignLog(self.connection, self.id)

    def find(self, kind: type[E], id: str) -> E | None:
        # PostgreSQL refuses even to look for text with a null in it.
        found = "\0" not in id and self._read(_FIND, kind, entity=id)
        return found[0] if found else None

    def all(self, kind: type[E]) -> list[E]:
        return self._read(_ALL, kind)

    def latest(self, kind: type[E], before: int, most: int) -> list[E]:
        return self._read(_LATEST, kind, before=before, most=most)

    def earliest(self, kind: type[E], after: int, most: int) -> list[E]:
        """Up to `most` entities with an ordinal above `after`, oldest first."""
        return self._read(_EARLIEST, kind, after=after, most=most)

    def skim(self, kind: type[E]) -> Iterator[E]:
        """All of a kind, newest first, for a caller that keeps none. Only their time is counted."""

        def parse(row: tuple[str, str]) -> E:
            return kind.model_validate_json(row[1])

        wanted = self._where(kind, before=_PAST_ANY_ORDINAL, most=_ROWS_SKIMMED)
        while found := _LATEST.rows(self.connection, wanted, parse):
            checkpoint()
            yield from found
            wanted["before"] = found[-1].ordinal

    def count(self, kind: type[Entity]) -> int:
        count: int = _COUNT.value(self.connection, self._where(kind))
        return count

    def some(self, kind: type[E], ids: Sequence[str]) -> list[E]:
        return self._read(_SOME, kind, ids=as_list(ids))

    def indexed(self, kind: type[E], terms: Collection[Term]) -> list[E]:
        return self._read(_INDEXED, kind, digests=as_list(map(digest, terms)))

    def measure(self, kind: type[Entity], term: Term) -> tuple[int, int]:
        wanted = self._where(kind, digests=as_list([digest(term)]))
        count, characters = _MEASURE.first(self.connection, wanted) or (0, 0)
        return count, characters or 0

    def require_issued(self, revision: int) -> None:
        """Refuse a revision that this campaign has never had, as after a restore from a backup."""
        if revision > self.revision or is_in_gap(self.connection, self.id, revision):
            raise start_again(f"has no revision {revision}")

    def last_action(self) -> LoggedAction | None:
        revision = self.next_to_undo()
        if revision is None:
            return None
        (entry,) = self.log.entries_after(revision - 1, 1)
        made = self.log.changes(Position(revision), self.end_of_action(revision))
        return LoggedAction(revision, entry.command, [change.parse() for change in made])

    def end_of_action(self, revision: int) -> int:
        """The revision of the last move that followed from an action, or else its own.

        A move is a command of the Guide's that could be undone, but that points at the action.
        """

        def is_move(entry: Row[Any]) -> bool:
            is_guides = entry.role == Role.GUIDE and not entry.imported
            return is_guides and entry.command in _UNDOABLE and entry.next_to_undo == revision

        later = self.connection.execute(_AFTERMATH, {"owner": self.id, "after": revision}).all()
        return max((int(move.revision) for move in takewhile(is_move, later)), default=revision)

    def latest_author(self, role: Role) -> str:
        name: str = _LATEST_AUTHOR.value(self.connection, {"owner": self.id, "of_role": role.value})
        return name

    def record(
        self,
        command: Command,
        made: Sequence[Change],
        author: Caller,
        role: Role,
        *,
        follows: bool = False,
    ) -> "StoredCampaign":
        """Store what a command changed, log it, and give the campaign at its new revision.

        A move that `follows` from the latest action is undone along with that action.
        """
        revision, connection = self.revision + 1, self.connection
        # Reads come first, so that on PostgreSQL all the writes can go with the commit.
        stack = self._undo_stack(Undoing.IS_PASSED_OVER if follows else command.undoing_for(role))
        rows = [row for change in made for row in self._rows_for(change, revision)]
        sent = command.model_dump_json(exclude_defaults=True)
        entry = log_row(self.id, revision, author, role, command.mutation(), sent)
        _ADVANCE.send(connection, {"owner": self.id, "to": revision})
        _LOG.send(connection, entry | stack)
        for statement, values in rows:
            statement.send(connection, values)
        return StoredCampaign(connection, self.id, revision)

    def advance_to(self, revision: int) -> "StoredCampaign":
        _ADVANCE.send(self.connection, {"owner": self.id, "to": revision})
        return replace(self, revision=revision)

    def next_to_undo(self) -> int | None:
        wanted = {"owner": self.id, "at_revision": self.revision}
        found: int | None = _NEXT_TO_UNDO.value(self.connection, wanted)
        return found

    def _undo_stack(self, undoing: Undoing) -> dict[str, int | None]:
        """Each entry points at the action to undo next, so finding it never scans the log."""
        if undoing is Undoing.CAN_BE_UNDONE:
            return {"undid": None, "next_to_undo": self.revision + 1}
        top = self.next_to_undo()
        if undoing is Undoing.REVERSES and top:
            return {"undid": top, "next_to_undo": replace(self, revision=top - 1).next_to_undo()}
        return {"undid": None, "next_to_undo": top}

    def _rows_for(self, change: Change, revision: int) -> Iterator[tuple[Statement, Values]]:
        """The statements that store one change, log it and index what it mentions."""
        entity, versions = change.entity, versions_of(change)
        before, after = versions.before.decode(), versions.after.decode()
        this = self._where(type(entity), entity=entity.id, json=after)
        if after:
            cache_for(type(entity)).keep(self.id, entity, after)
            yield (_REPLACE, this) if before else (_ADD, entity_row(self.id, entity, after))
        else:
            yield _REMOVE, this
        keyframe = self.log.keyframe(entity.kind, entity.id) if before else None
        position = Position(revision, entity.kind, entity.id)
        yield _LOG_CHANGE, change_row(self.id, position, encode(revision, versions, keyframe))
        for row in mention_rows(self.id, entity, after, before, revision):
            yield _MENTION, row
        yield from reindexing(self.id, change)

    def _read(self, query: Statement, kind: type[E], **more: object) -> list[E]:
        parse = partial(cache_for(kind).parse, self.id, kind)
        return query.rows(self.connection, self._where(kind, **more), parse)

    def _where(self, kind: type[Entity], **more: object) -> dict[str, object]:
        return {"owner": self.id, "of_kind": kind.kind, **more}


def campaigns_after(connection: Connection, after: str, most: int) -> list[Campaign]:
    """A page of campaigns, in order of id."""
    later = select(campaigns.c.id).where(campaigns.c.id > after, _finished)
    ids = later.order_by(campaigns.c.id).limit(most)
    rows = select(entities.c.body).where(
        entities.c.campaign.in_(ids), entities.c.kind == Campaign.kind
    )
    bodies = connection.scalars(rows.order_by(entities.c.campaign))
    return [parse_entity(Campaign, body) for body in bodies]


def sample_id(connection: Connection) -> Id | None:
    id: Id | None = connection.scalar(select(campaigns.c.id).where(campaigns.c.sample))
    return id


def log_row(
    campaign: Id, revision: int, author: Caller, role: Role, command: str, input: str
) -> dict[str, Any]:
    place = {"campaign": campaign, "revision": revision, "at": time.time()}
    sent = {"command": command, "input": compress(input.encode())}
    by = {"author": author.name, "acting_for": author.acting_for, "role": role}
    return place | by | {"imported": None} | sent


def entity_row(campaign: Id, entity: Entity, body: str) -> dict[str, Any]:
    place = {"campaign": campaign, "kind": entity.kind, "ordinal": entity.ordinal}
    return place | {"id": entity.id, "body": body}


def change_row(campaign: Id, position: Position, encoded: Encoded) -> dict[str, Any]:
    return {"campaign": campaign} | position._asdict() | encoded._asdict()


def versions_of(change: Change) -> Versions:
    sides = change.before, change.after
    return Versions(*(entity.model_dump_json().encode() if entity else b"" for entity in sides))


def start_again(fault: str) -> Conflict:
    return Conflict(
        f"The campaign {fault}, so it may have been restored from a backup. "
        "Drop your copy and sync again from 0.",
        ["0"],
    )


def no_such_campaign(id: str) -> NotFound:
    return NotFound(f'You reach no campaign with the id "{id}".')
