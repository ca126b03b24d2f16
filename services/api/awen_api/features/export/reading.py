"""Reading an export from a file, a record at a time, with every id replaced by a new one."""

from codecs import getincrementaldecoder
from collections.abc import Iterator
from copy import copy
from hashlib import sha256
from io import SEEK_END
from operator import attrgetter
from typing import IO, NamedTuple

from cachetools import LRUCache
from pydantic_core import from_json, to_json

from awen_api.base.documents import ENCODING, decoding
from awen_api.features.export import FORMAT, VERSION
from awen_api.features.export.cursor import Cursor
from awen_api.features.export.format import (
    ExportedAction,
    ExportedChange,
    ExportedEntity,
    Header,
    locating_faults,
)
from awen_api.features.export.ids import NewIds, count_ids
from awen_api.features.export.records import THE_EXPORT, Record, first_bytes
from awen_api.storage.deltas import Versions
from awen_api.storage.importing import ImportedChange, ImportedEntry
from awen_api.storage.log import LogEntry
from awen_api.storage.scratch import DiskSet
from awen_core.campaign.campaigns import Campaign
from awen_core.campaign.entities import Entity
from awen_core.campaign.plugin_commands import SetPluginData
from awen_core.campaign.plugin_data import PluginData
from awen_core.games import ENTITIES
from awen_core.names import LONGEST_NAME, pick, same
from awen_core.refusals import InvalidInput, TooLarge
from awen_core.validation import OBJECT
from awen_core.values import Id, Value

MAX_IDS_MENTIONED = 60_000  # Each is a row to store.
_REMEMBERED_BYTES = 4 * 1024**2


class _Digest(Value):
    sha256: str


class _Version(NamedTuple):
    kind: str
    id: str
    json: bytes

    @property
    def size(self) -> int:
        return len(self.json) + 500


class ExportReader:
    def __init__(self, file: IO[bytes], scope: str, declared: DiskSet) -> None:
        """`declared` is an empty set, in which to keep the export's ids."""
        self._ids = NewIds(declared)
        self._recent = LRUCache[object, _Version](_REMEMBERED_BYTES, attrgetter("size"))
        self.digest = self._survey(file)
        self._header = _read_header(Cursor(file), scope)

    def campaign_id(self) -> Id:
        """The new id of the campaign, which is usually the first entity."""
        cursor = copy(self._header.entities)
        for _ in cursor.items():
            exported = ExportedEntity.read(cursor)
            entity = self._entity(exported.kind, exported.data, cursor)
            if isinstance(entity, Campaign) and entity.id != exported.data.parse()["id"]:
                return entity.id
        raise InvalidInput("This export has no campaign, with its own id, among its entities.")

    def require_few_entities(self, most: int) -> None:
        """For entities that will be held all at once: together they have one record's limits."""
        cursor = copy(self._header.entities)
        _require_few_ids(record := cursor.record(), cursor)
        if len(record.parse()) > most:
            raise TooLarge(f"The export of a character has at most {most} entities.")

    def entities(self) -> Iterator[Entity]:
        cursor = copy(self._header.entities)
        for _ in cursor.items():
            exported = ExportedEntity.read(cursor)
            _require_few_ids(exported.data, cursor)
            yield self._entity(exported.kind, exported.data, cursor)

    def history(self) -> Iterator[ImportedEntry]:
        cursor = copy(self._header.history)
        for _ in cursor.items():
            action = ExportedAction.read(cursor)
            columns = action.revision, action.at, action.author, action.role, action.command
            entry = LogEntry(*columns, action.undid, imported=True, acting_for=action.acting_for)
            if not isinstance(input := action.input.parse(), dict):
                raise InvalidInput(f"In {cursor.where}: input {OBJECT}.")
            sent = bytes(self._ids.replace(to_json(input)))
            if action.command == SetPluginData.mutation():
                kept = {name: input[name] for name in PluginData.verbatim & input.keys()}
                sent = to_json(from_json(sent) | kept)
            yield ImportedEntry(entry, sent, self._changes(action.changes))

    def _changes(self, cursor: Cursor) -> Iterator[ImportedChange]:
        for _ in cursor.items():
            if change := self._change(ExportedChange.read(cursor), cursor):
                yield change

    def _change(self, exported: ExportedChange, cursor: Cursor) -> ImportedChange | None:
        before = self._version(exported.kind, exported.before, cursor)
        after = self._version(exported.kind, exported.after, cursor)
        if not (latest := after or before):
            return None
        versions = Versions(before.json if before else b"", after.json if after else b"")
        return ImportedChange(latest.kind, latest.id, versions)

    def _version(self, kind: str, data: Record, cursor: Cursor) -> _Version | None:
        """What one change left is what the next one found, so it is validated only once."""
        if (text := data.text.rstrip()) == b"null":
            return None
        key = kind, sha256(text).digest()
        if not (version := self._recent.pop(key, None)):
            entity = self._entity(kind, data, cursor)
            version = _Version(entity.kind, entity.id, to_json(entity))
            if version.size <= _REMEMBERED_BYTES:
                self._recent[key] = version
        return version

    def _entity(self, kind: str, data: Record, cursor: Cursor) -> Entity:
        with locating_faults(lambda: cursor.where + _naming(kind, data)):
            model = ENTITIES.get(kind) or pick(kind, ENTITIES, "a kind of entity")
            entity = model.model_validate_json(self._ids.replace(data.text))
            if given := [name for name in model.verbatim if getattr(entity, name)]:
                written = data.parse()
                return entity.but(**{name: written[name] for name in given if name in written})
            return entity

    def _survey(self, file: IO[bytes]) -> _Digest:
        """Check the file's encoding, collect its ids and take its digest."""
        decoder, digest = getincrementaldecoder(ENCODING)(), sha256()
        with decoding(THE_EXPORT):
            for chunk in first_bytes(file, file.seek(0, SEEK_END)):
                decoder.decode(chunk)
                digest.update(chunk)
                self._ids.collect(chunk)
        return _Digest(sha256=digest.hexdigest())


def _read_header(cursor: Cursor, scope: str) -> Header:
    fields = cursor.fields(Header.readers()) if cursor.peek() != b"[" else {}
    if not same(str(fields.get("format")), FORMAT):
        raise InvalidInput(f'This is not an Awen export: it has no "format": "{FORMAT}".')
    with locating_faults(lambda: cursor.where):
        header = Header.model_validate(fields)
    if header.version != VERSION:
        raise InvalidInput(
            f"This export is of version {header.version}, and this Awen reads version {VERSION}."
        )
    if not same(header.scope, scope):
        raise InvalidInput(f"This is the export of a {header.scope}, not of a {scope}.")
    return header


def _require_few_ids(record: Record, cursor: Cursor) -> None:
    if count_ids(record.text) > MAX_IDS_MENTIONED:
        raise cursor.too_large(f"{MAX_IDS_MENTIONED:,} ids")


def _naming(kind: str, data: Record) -> str:
    """How a faulty entity is called. One that is not even JSON is refused for that instead."""
    fields = data.parse()
    name = fields.get("name") if isinstance(fields, dict) else None
    quoted = to_json(name[:LONGEST_NAME]).decode() if isinstance(name, str) else ""
    return f", the {kind} {quoted}" if quoted else ""
