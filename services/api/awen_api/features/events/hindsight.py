"""The table as it was at a revision, less whatever has been hidden since."""

from collections.abc import Iterable
from functools import cache, partial
from typing import TypeVar, cast
from weakref import proxy

from awen_api.context import new_id
from awen_api.features.revisions import Span
from awen_api.storage.past import deleted_since, last_copy
from awen_core.campaign.entities import Entity, Outline
from awen_core.campaign.table import Change, Table
from awen_core.campaign.viewers import Viewer

E = TypeVar("E", bound=Entity)
L = TypeVar("L", bound=Outline)


class Hindsight:
    """Through these tables, a viewer sees only what they could see then and still may."""

    def __init__(self, span: Span, viewer: Viewer) -> None:
        self.span, self.viewer = span, viewer
        self._last_copy = cache(partial(last_copy, span.campaign))
        self._deleted = cache(partial(deleted_since, span.campaign, revision=span.revisions[0]))
        self._tables: dict[int, _PastTable] = {}

    def table_at(self, revision: int) -> "_PastTable":
        """The latest two are kept, since each is the "before" of the next revision."""
        if revision not in self._tables:
            self._tables = {r: t for r, t in self._tables.items() if abs(r - revision) == 1}
            self._tables[revision] = _PastTable(self, revision)
        return self._tables[revision]

    def change(self, change: Change, revision: int) -> Change:
        seen = Change(self.veiled(change.before), self.veiled(change.after))
        key = type(change.entity), change.entity.id
        self.table_at(revision - 1).found[key] = seen.before
        self.table_at(revision).found[key] = seen.after
        return seen

    def latest(self, copy: E) -> E:
        kind = type(copy)
        return self.span.now.find(kind, copy.id) or cast(E, self._last_copy(kind, copy.id) or copy)

    def veiled(self, copy: E | None) -> E | None:
        if copy is None or self.viewer.is_guide:
            return copy
        latest = self.latest(copy)
        return copy if latest.revision == copy.revision else copy.in_hindsight(latest)

    def ids(self, kind: type[Entity]) -> Iterable[str]:
        """Of everything of a kind that there can have been during the span."""
        return (*(entity.id for entity in self.span.now.all(kind)), *self._deleted(kind))


class _PastTable(Table):
    def __init__(self, hindsight: Hindsight, revision: int) -> None:
        span = hindsight.span
        super().__init__(span.campaign, hindsight.viewer, span.now.dice, new_id)
        self._hindsight: Hindsight = proxy(hindsight)  # A cycle would keep all that was read.
        self._at_revision = revision
        self.found: dict[tuple[type[Entity], str], Entity | None] = {}

    def find(self, kind: type[E], id: str | None) -> E | None:
        if id is None:
            return None
        if (kind, id) not in self.found:
            copy = self._hindsight.span.find_at(self._at_revision, kind, id)
            self.found[kind, id] = self._hindsight.veiled(copy)
        return cast(E | None, self.found[kind, id])

    def outlines(self, outline: type[L]) -> list[L]:
        return cast(list[L], self.all(outline.whole))

    def expect(self, wanted: Iterable[tuple[type[Entity], str]]) -> None:
        self._hindsight.span.now.expect(wanted)

    def _every(self, kind: type[E]) -> list[E]:
        found = (self.find(kind, id) for id in self._hindsight.ids(kind))
        return sorted(filter(None, found), key=lambda entity: entity.ordinal)
