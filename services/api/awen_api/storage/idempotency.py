"""Idempotency keys: a request that is sent again gets its first reply."""

import re
from collections.abc import Callable
from hashlib import sha256
from typing import TypeVar

from pydantic import BaseModel
from sqlalchemy import Connection, bindparam, insert, select

from awen_api.base.callers import Caller
from awen_api.storage.database import advisory_lock
from awen_api.storage.tables import replies
from awen_core.refusals import Conflict, InvalidInput

R = TypeVar("R", bound=BaseModel)

MAX_KEY_LENGTH = 200

_FIND = select(replies.c.request, replies.c.reply).where(
    replies.c.token == bindparam("sender"), replies.c.key == bindparam("sent")
)
_ADD = insert(replies)

# A stored key has to match its retry after an upgrade. So a field that requests have gained since
# the first release is left out of the digest while it is null.
_UNUSED_NEW_FIELD = re.compile(r',"(allows_wealth|depth|staple)":null|,"groups":null(?=,"hidden")')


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
    if not (0 < len(key) <= MAX_KEY_LENGTH and key.isprintable()):
        raise InvalidInput(f"An idempotency key is 1 to {MAX_KEY_LENGTH} printable characters.")
    digest = _digest(request)
    advisory_lock(connection, f"{caller.id} {key}")
    if first := connection.execute(_FIND, {"sender": caller.id, "sent": key}).first():
        if first.request != digest:
            raise Conflict("This idempotency key was already used for a different request.")
        return reply_type.model_validate_json(first.reply)
    reply = work()
    sender = {"token": caller.id, "key": key, "campaign": caller.campaign}
    connection.execute(_ADD, sender | {"request": digest, "reply": reply.model_dump_json()})
    return reply


def _digest(request: BaseModel) -> str:
    sent = _UNUSED_NEW_FIELD.sub("", request.model_dump_json())
    return sha256(f"{type(request).__name__} {sent}".encode()).hexdigest()
