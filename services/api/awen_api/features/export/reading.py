"""Reading an export from a file, a record at a time, with every id replaced by a new one."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import islice
from mmap import ACCESS_READ, mmap
from typing import IO, Any

import ijson
from pydantic import Field, ValidationError
from pydantic_core import to_json

from awen_api.context import new_id
from awen_api.features.export import FORMAT, VERSION
from awen_api.features.export.syntax import CHUNK, syntax_error
from awen_api.storage.export import ImportedEntry
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Change
from awen_core.campaign.viewers import Role
from awen_core.games import ENTITIES
from awen_core.names import pick, same
from awen_core.refusals import InvalidInput
from awen_core.validation import invalid_input
from awen_core.values import Document, Name, Value

MAX_IMPORT_BYTES = 16 * 1024**3

_ID = re.compile("[0-9a-f]{20}")
_DECLARED_ID = re.compile(rb'"id"\s*:\s*"([0-9a-f]{20})"')
# The streaming parser would read half of a surrogate pair as "?", or as some other character.
_HALF_PAIR = re.compile(rb"\\(?:\\|u(?i:d[89ab]..\\ud[c-f]..|(d[89a-f]..)))")


class _Header(Value):
    format: str
    version: int
    scope: str


class _ExportedEntity(Value):
    kind: str
    data: Document


class _ExportedChange(Value):
    kind: str
    before: Document | None
    after: Document | None


class _Digest(Value):
    sha256: str


class _ExportedAction(Value):
    revision: int = Field(ge=1, lt=2**30)
    at: float = Field(ge=0, lt=2**35)
    author: Name
    role: Role
    command: Name
    undid: int | None = Field(ge=1, lt=2**30)
    input: Document
    changes: tuple[_ExportedChange, ...]


class ExportReader:
    def __init__(self, file: IO[bytes], scope: str) -> None:
        self._file = file
        self._check_header(scope)
        with mmap(file.fileno(), 0, access=ACCESS_READ) as text:
            if half := next((found for found in _HALF_PAIR.finditer(text) if found[1]), None):
                where = f"{half[0].decode(errors='replace')} at byte {half.start() + 1}"
                raise InvalidInput(f"The export has {where}, which is only half of a character.")
            declared = {match[1].decode() for match in _DECLARED_ID.finditer(text)}
            self.digest = _Digest(sha256=sha256(text).hexdigest())
        self._new_ids = {id: new_id() for id in declared}

    def is_new_id(self, id: str) -> bool:
        return id in self._new_ids.values()

    def entities(self) -> Iterator[Entity]:
        for number, item in enumerate(self._items("entities.item")):
            with _locating_errors(part := f"entities[{number}]"):
                stored = _ExportedEntity.model_validate(item)
            name = stored.data.get("name")
            named = f"{part}, the {stored.kind} {to_json(name).decode()}" if name else part
            with _locating_errors(named):
                yield self._entity(stored.kind, stored.data)

    def history(self) -> Iterator[ImportedEntry]:
        for number, item in enumerate(self._items("history.item")):
            with _locating_errors(f"history[{number}]"):
                action = _ExportedAction.model_validate(item)
                made = [self._change(each) for each in action.changes if each.before or each.after]
                entry = action.model_dump(exclude={"changes", "input"})
                yield entry | {"input": self._with_new_ids(action.input)}, made

    def _change(self, change: _ExportedChange) -> Change:
        both = change.before, change.after
        return Change(*(self._entity(change.kind, data) if data else None for data in both))

    def _entity(self, kind: str, data: Document) -> Entity:
        model = ENTITIES.get(kind) or pick(kind, ENTITIES, "a kind of entity")
        return model.model_validate_json(self._with_new_ids(data))

    def _with_new_ids(self, data: Document) -> str:
        return _ID.sub(lambda id: self._new_ids.get(id[0], id[0]), to_json(data).decode())

    def _check_header(self, scope: str) -> None:
        head = {
            field: value
            for field in _Header.model_fields
            for value in islice(self._items(field), 1)
        }
        if not same(str(head.get("format")), FORMAT):
            raise InvalidInput(f'This is not an Awen export: it has no "format": "{FORMAT}".')
        with _locating_errors("the export"):
            found = _Header.model_validate(head)
        if found.version != VERSION:
            raise InvalidInput(
                f"This export is of version {found.version}, and this Awen reads version {VERSION}."
            )
        if (
            next(self._items("history.item"), None) is None
            and next(self._items("history"), None) != []
        ):
            raise InvalidInput('An export\'s "history" is a list.')
        if not same(found.scope, scope):
            raise InvalidInput(f"This is the export of a {found.scope}, not of a {scope}.")

    def _items(self, path: str) -> Iterator[Any]:
        self._file.seek(0)
        self._file.seek(len(BOM_UTF8) if self._file.read(len(BOM_UTF8)) == BOM_UTF8 else 0)
        try:
            yield from ijson.items(self._file, path, use_float=True, buf_size=CHUNK)
        except (ijson.JSONError, UnicodeDecodeError) as error:
            raise syntax_error(self._file) from error


@contextmanager
def _locating_errors(part: str) -> Iterator[None]:
    """Say which part of the export a fault is in."""
    try:
        yield
    except ValidationError as error:
        raise InvalidInput(f"In {part}: {invalid_input(error.errors())}") from error
    except ValueError as error:
        raise InvalidInput(f"In {part}: {error}") from error
