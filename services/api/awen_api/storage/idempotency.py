"""Idempotency keys: a request that is sent again within 30 days gets its first reply."""

import re
import time
from collections.abc import Callable
from hashlib import sha256
from typing import NamedTuple, TypeVar

from pydantic import BaseModel
from sqlalchemy import Connection, bindparam, delete, insert, select

from awen_api.base.callers import Caller
from awen_api.storage.database import Database, advisory_lock
from awen_api.storage.deltas import compress, decompress
from awen_api.storage.log import CampaignLog, Position
from awen_api.storage.statements import Statement
from awen_api.storage.tables import replies
from awen_core.campaign.notes import CreateNote, UpdateNote
from awen_core.campaign.plugin_commands import SetPluginData
from awen_core.refusals import Conflict, InvalidInput
from awen_core.values import Id

R = TypeVar("R", bound=BaseModel)

MAX_KEY_LENGTH = 200
KEPT_SECONDS = 30 * 24 * 3600
_DIGEST_BYTES = 16
_DELETED_AT_ONCE = 200


class _Stored(NamedTuple):
    request: bytes
    expires_at: float
    reply: bytes
    campaign: Id
    revision: int
    kind: str
    entity: str | None


_this = replies.c.id == bindparam("sent")
_FIND = Statement(select(*replies.c[_Stored._fields]).where(_this))
_ADD = Statement(insert(replies))
_REMOVE = Statement(delete(replies).where(_this))

# A stored key has to match its retry after an upgrade. So a field that requests have gained since
# the first release is left out of the digest while it has its default.
_UNUSED_NEW_FIELD = re.compile(
    r',"(allows_wealth|depth|flees|flees_at|hand|portrait|staple|tactics)":null'
    r'|,"groups":null(?=,"hidden")'
    r'|,"heals":true,"rests":true,"gives_up":true,"healer":null,"heals_with":null'
)


def run_once(
    connection: Connection,
    caller: Caller,
    key: str | None,
    request: BaseModel,
    reply_type: type[R],
    work: Callable[[], R],
) -> R:
    """Do `work` and store its reply. If the caller has used `key` before, give that reply."""
    if key is None:
        return work()
    id, sent = (
        _reply_id(caller, key),
        _digest(f"{type(request).__name__} {_as_first_released(request)}"),
    )
    advisory_lock(connection, f"{caller.id} {key}")
    first = _find(connection, id)
    if first and first.expires_at > time.time():
        if first.request != sent:
            raise Conflict("This idempotency key was already used for a different request.")
        return reply_type.model_validate_json(_decompressed(connection, first))
    if first:
        _REMOVE.send(connection, {"sent": id})
    reply = work()
    row = {"id": id, "request": sent, "expires_at": time.time() + KEPT_SECONDS}
    _ADD.send(connection, row | _compressed(connection, caller.campaign, reply))
    return reply


def _as_first_released(request: BaseModel) -> str:
    match request:
        case SetPluginData():  # A plugin's own JSON can have fields of any name.
            return request.model_dump_json(exclude_unset=True)
        case CreateNote(player=None) | UpdateNote(player=None):  # Others always had this field.
            return request.model_dump_json(exclude={"player"})
    return _UNUSED_NEW_FIELD.sub("", request.model_dump_json())


def is_used(database: Database, caller: Caller, key: str) -> bool:
    """Whether `run_once` would answer without doing its work."""
    with database.reading() as connection:
        first = _find(connection, _reply_id(caller, key))
    return bool(first and first.expires_at > time.time())


def _find(connection: Connection, id: bytes) -> _Stored | None:
    return next(iter(_FIND.rows(connection, {"sent": id}, _Stored._make)), None)


def _reply_id(caller: Caller, key: str) -> bytes:
    if not (0 < len(key) <= MAX_KEY_LENGTH and key.isprintable()):
        raise InvalidInput(f"An idempotency key is 1 to {MAX_KEY_LENGTH} printable characters.")
    return _digest(f"{caller.id} {key}")


def delete_expired_replies(database: Database, now: float) -> bool:
    """Delete one small batch, and say whether there may be more."""
    expired = select(replies.c.id).where(replies.c.expires_at <= now).limit(_DELETED_AT_ONCE)
    with database.reading() as connection:
        ids = connection.scalars(expired).all()
    if ids:
        with database.writing() as connection:  # A key may have been used again since the read.
            connection.execute(
                delete(replies).where(replies.c.id.in_(ids), replies.c.expires_at <= now)
            )
    return len(ids) == _DELETED_AT_ONCE


def _compressed(connection: Connection, campaign: Id | None, reply: BaseModel) -> dict[str, object]:
    """A view of an entity is mostly a copy of it, so it is stored as a delta against the log."""
    json, id = reply.model_dump_json().encode(), getattr(reply, "id", None)
    if campaign and id and (change := CampaignLog(connection, campaign).last_change(id)):
        frame = compress(json, change.versions().latest)
        return {"campaign": campaign, "reply": frame, **change.position._asdict()}
    return {"campaign": campaign, "reply": compress(json), **dict.fromkeys(Position._fields)}


def _decompressed(connection: Connection, row: _Stored) -> bytes:
    if row.entity is None:
        return decompress(row.reply)
    position = Position(row.revision, row.kind, row.entity)
    change = CampaignLog(connection, row.campaign).change_at(position)
    return decompress(row.reply, change.versions().latest)


def _digest(text: str) -> bytes:
    return sha256(text.encode()).digest()[:_DIGEST_BYTES]
