"""A campaign's entities and log in SQL."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from sqlalchemy import BigInteger, Connection, bindparam, delete, func, insert, select, update

from awen_api.storage.tables import campaigns, changes, entities, log
from awen_core.campaign.commands import Command, Undoing
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Action, Change
from awen_core.campaign.viewers import Role
from awen_core.refusals import NotFound
from awen_core.values import Id

E = TypeVar("E", bound=Entity)

_ours = entities.c.campaign == bindparam("owner")
_of_kind = _ours & (entities.c.kind == bindparam("of_kind"))
_this = _of_kind & (entities.c.id == bindparam("entity"))

_REVISION = select(campaigns.c.revision).where(campaigns.c.id == bindparam("owner"))
_LOCK = _REVISION.with_for_update()
_FIND = select(entities.c.body).where(_this)
_ALL = select(entities.c.body).where(_of_kind).order_by(entities.c.ordinal)
_COUNT = select(func.count()).where(_of_kind)
_LATEST = (
    select(entities.c.body)
    .where(_of_kind, entities.c.ordinal < bindparam("before"))
    .order_by(entities.c.ordinal.desc())
    .limit(bindparam("most"))
)
_ADD = insert(entities)
_REPLACE = update(entities).where(_this)
_REMOVE = delete(entities).where(_this)
_ADVANCE = update(campaigns).where(campaigns.c.id == bindparam("owner"))
_logged = log.c.campaign == bindparam("owner")
_NEXT_TO_UNDO = select(log.c.next_to_undo).where(
    _logged, log.c.revision == bindparam("at_revision")
)
_ENTRIES = (
    select(log)
    .where(_logged, log.c.revision < bindparam("before", type_=BigInteger))
    .order_by(log.c.revision.desc())
    .limit(bindparam("most"))
)
_CHANGES = select(changes).where(
    changes.c.campaign == bindparam("owner"),
    changes.c.revision.between(bindparam("first"), bindparam("last")),
)
_LOG = insert(log)
_LOG_CHANGE = insert(changes)


@dataclass(frozen=True)
class LogEntry(Action):
    at: float
    author: str
    role: str
    undid: int | None


@dataclass(frozen=True)
class StoredCampaign:
    """A campaign as one transaction sees it. This is the core's `State`."""

    connection: Connection
    id: Id
    revision: int

    @classmethod
    def open(cls, connection: Connection, id: Id, *, lock: bool = False) -> "StoredCampaign":
        """With `lock`, other writers to this campaign wait until the transaction ends."""
        revision = connection.scalar(_LOCK if lock else _REVISION, {"owner": id})
        if revision is None:
            raise no_such_campaign(id)
        return cls(connection, id, revision)

    @classmethod
    def create(cls, connection: Connection, id: Id, *, sample: bool = False) -> "StoredCampaign":
        row = {"id": id, "revision": 0, "sample": sample or None, "created_at": time.time()}
        connection.execute(insert(campaigns), row)
        return cls(connection, id, 0)

    def find(self, kind: type[E], id: str) -> E | None:
        body = self.connection.scalar(_FIND, self._where(kind, entity=id))
        return kind.model_validate_json(body) if body else None

    def all(self, kind: type[E]) -> list[E]:
        bodies = self.connection.scalars(_ALL, self._where(kind))
        return [kind.model_validate_json(body) for body in bodies]

    def latest(self, kind: type[E], before: int, most: int) -> list[E]:
        """Up to `most` entities with an ordinal below `before`, newest first."""
        bodies = self.connection.scalars(_LATEST, self._where(kind, before=before, most=most))
        return [kind.model_validate_json(body) for body in bodies]

    def count(self, kind: type[Entity]) -> int:
        return self.connection.execute(_COUNT, self._where(kind)).scalar_one()

    def entries(self, before: int, most: int) -> list[LogEntry]:
        """Up to `most` entries of the log from before a revision, newest first."""
        rows = self.connection.execute(
            _ENTRIES, {"owner": self.id, "before": before, "most": most}
        ).all()
        if not rows:
            return []
        made = defaultdict[int, list[Change]](list)
        span = {"owner": self.id, "first": rows[-1].revision, "last": rows[0].revision}
        for row in self.connection.execute(_CHANGES, span):
            read = Entity.kinds[row.kind].model_validate_json
            made[row.revision].append(
                Change(row.before and read(row.before), row.after and read(row.after))
            )
        return [
            LogEntry(r.revision, r.command, made[r.revision], r.at, r.author, r.role, r.undid)
            for r in rows
        ]

    def last_action(self) -> Action | None:
        revision = self._next_to_undo(self.revision)
        return self.entries(revision + 1, 1)[0] if revision else None

    def record(self, command: Command, made: Sequence[Change], author: str, role: Role) -> None:
        """Store what a command changed, log it, and advance the campaign's revision."""
        entry = {"campaign": self.id, "revision": self.revision + 1}
        self.connection.execute(_ADVANCE, {"owner": self.id, "revision": entry["revision"]})
        self.connection.execute(
            _LOG,
            entry
            | {"at": time.time(), "author": author, "role": role}
            | {
                "command": command.mutation(),
                "input": command.model_dump_json(exclude_defaults=True),
            }
            | self._undo_stack(command.undoing),
        )
        if made:
            self.connection.execute(_LOG_CHANGE, [entry | self._store(change) for change in made])

    def delete(self) -> None:
        """Delete the campaign, and with it everything that it owns."""
        self.connection.execute(delete(campaigns).where(campaigns.c.id == self.id))

    def _next_to_undo(self, revision: int) -> int | None:
        found: int | None = self.connection.scalar(
            _NEXT_TO_UNDO, {"owner": self.id, "at_revision": revision}
        )
        return found

    def _undo_stack(self, undoing: Undoing) -> dict[str, int | None]:
        """Each entry points at the action to undo next, so finding it never scans the log."""
        if undoing is Undoing.CAN_BE_UNDONE:
            return {"undid": None, "next_to_undo": self.revision + 1}
        top = self._next_to_undo(self.revision)
        if undoing is Undoing.REVERSES and top:
            return {"undid": top, "next_to_undo": self._next_to_undo(top - 1)}
        return {"undid": None, "next_to_undo": top}

    def _store(self, change: Change) -> dict[str, str | None]:
        """Write one entity, and give back the log's row for the change."""
        entity = change.entity
        before, after = (e.model_dump_json() if e else None for e in (change.before, change.after))
        this = self._where(type(entity), entity=entity.id)
        if after is None:
            self.connection.execute(_REMOVE, this)
        elif before is None:
            place = {"campaign": self.id, "kind": entity.kind, "ordinal": entity.ordinal}
            self.connection.execute(_ADD, place | {"id": entity.id, "body": after})
        else:
            self.connection.execute(_REPLACE, this | {"body": after})
        return {"entity": entity.id, "kind": entity.kind, "before": before, "after": after}

    def _where(self, kind: type[Entity], **more: object) -> dict[str, object]:
        return {"owner": self.id, "of_kind": kind.kind, **more}


def no_such_campaign(id: str) -> NotFound:
    return NotFound(f'This token reaches no campaign with the id "{id}".')
