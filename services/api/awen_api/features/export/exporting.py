"""Writing an export. Whoever reads it may take their time, since it waits in a temporary file.

The entities come from one snapshot. The log only grows, so the history up to that snapshot's
revision can be read later, a part at a time.
"""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import groupby
from tempfile import TemporaryFile
from typing import IO

from pydantic_core import from_json, to_json

from awen_api.base.budget import checkpoint
from awen_api.context import RequestContext
from awen_api.features.characters import find_character
from awen_api.features.export import FORMAT, VERSION
from awen_api.features.export.selecting import Body, campaign_bodies, character_bodies
from awen_api.storage.batches import batches
from awen_api.storage.deltas import Versions
from awen_api.storage.export import StoredEntry, stream_log
from awen_api.storage.log import LoggedChange

_CHUNK_BYTES = 256 * 1024
_PART_BYTES = 16 * 1024**2
_ENTRY_FIELDS = ("revision", "at", "author", "role", "command", "undid")


def export_campaign(context: RequestContext) -> Generator[bytes]:
    """The Guide gets everything, with its history. Anyone else gets what they can see now."""
    return _document(context, "campaign", campaign_bodies(context), None)


def export_character(context: RequestContext, id: str) -> Generator[bytes]:
    """A sheet with its story, its ties to groups, and the campaign's homebrew."""
    _, character = find_character(context.table, id)
    only = character.kind, id
    yield from _document(context, "character", character_bodies(context, *only), only)


def _document(
    context: RequestContext, scope: str, bodies: Generator[Body], only: tuple[str, str] | None
) -> Generator[bytes]:
    """No connection is held between one chunk and the next."""
    with TemporaryFile(buffering=_CHUNK_BYTES) as spool:
        with context, closing(bodies):
            after, through = 0, context.campaign.revision if context.caller.is_guide else 0
            spool.write(f'{{"format":"{FORMAT}","version":{VERSION},"scope":"{scope}",\n'.encode())
            _write_entities(spool, bodies)
        spool.write(b',\n"history":[')
        while after < through:
            yield from _drain(spool)
            with context, stream_log(context.campaign, after, through, only) as entries:
                after = _write_part(spool, entries, is_first=not after) or through
        spool.write(b"]}\n")
        yield from _drain(spool)


def _drain(spool: IO[bytes]) -> Iterator[bytes]:
    spool.seek(0)
    yield from iter(partial(spool.read, _CHUNK_BYTES), b"")
    spool.truncate(spool.seek(0))


def _write_entities(spool: IO[bytes], bodies: Iterable[Body]) -> None:
    spool.write(b'"entities":[')
    for number, (kind, body) in enumerate(bodies):
        checkpoint()
        spool.write(b'%s\n{"kind":"%s","data":%s}' % (b"," if number else b"", kind.encode(), body))
    spool.write(b"]")


def _write_part(spool: IO[bytes], entries: Iterable[StoredEntry], *, is_first: bool) -> int | None:
    """Gives the revision at which it stopped, or None if it reached the end."""
    for entry, input, changes in entries:
        acting_for = {"acting_for": entry.acting_for} if entry.acting_for else {}
        head = to_json({field: getattr(entry, field) for field in _ENTRY_FIELDS} | acting_for)
        spool.write(
            b'%s\n%s,"input":%s,"changes":[' % (b"" if is_first else b",", head[:-1], input)
        )
        for number, (kind, (before, after)) in enumerate(_in_order(changes)):
            checkpoint()
            fields = b"," if number else b"", kind.encode(), before or b"null", after or b"null"
            spool.write(b'%s{"kind":"%s","before":%s,"after":%s}' % fields)
        spool.write(b"]}")
        is_first = False
        if spool.tell() >= _PART_BYTES:
            return entry.revision
    return None


def _in_order(changes: Iterable[LoggedChange]) -> Iterator[tuple[str, Versions]]:
    """An order that does not depend on ids, so that a copy exports just as its original does."""
    for kind, alike in groupby(changes, lambda change: change.position.kind):
        for batch in batches(map(LoggedChange.versions, alike), lambda each: len(each.latest)):
            if len(batch) > 1:
                batch.sort(key=lambda each: from_json(each.latest)["ordinal"])
            yield from ((kind, versions) for versions in batch)
