"""Events' ids, which are also cursors. They sort as strings, and say nothing of what is hidden."""

import re
from hashlib import blake2b

from awen_core.refusals import InvalidInput, shortened

_CURSOR = re.compile(r"([0-9]{10})-(end|[0-9]{2}-[0-9a-f]{12}-[0-9]{2})")
_REVISION = re.compile(r"[0-9]{1,9}")


def id_prefix(campaign: str, revision: int, order: int, *subject: object) -> str:
    """What the ids of one command's events about one subject share."""
    digest = blake2b(repr((campaign, *subject)).encode(), digest_size=6).hexdigest()
    return f"{revision:010}-{order:02}-{digest}"


def event_id(prefix: str, place: int = 0) -> str:
    return f"{prefix}-{place:02}"


def latest_cursor(revision: int) -> str:
    """The cursor just past all of a revision's events."""
    return f"{revision:010}-end"


def revision_of(cursor: str) -> int:
    return int(cursor[:10])


def is_whole(cursor: str) -> bool:
    """Whether it is past all of its revision's events."""
    return cursor.endswith("end")


def read_cursor(sent: str, latest: int) -> str:
    """A cursor as a client may give it: an id, a cursor, a revision or "now"."""
    word = sent.strip().lower()
    if word == "now":
        return latest_cursor(latest)
    if _REVISION.fullmatch(word):
        return latest_cursor(int(word))
    if not _CURSOR.fullmatch(word):
        raise InvalidInput(
            f'"{shortened(sent)}" is not a cursor. Send the `id` of an event, the `cursor` of a '
            'page, a revision or "now".'
        )
    return word
