"""A stretch of the log that is small enough to read at once, and the table as it was then."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Self, TypeVar, cast

from cachetools import LRUCache

from awen_api.context import RequestContext, new_id
from awen_api.storage.log import BATCH_ROWS, LoggedChange, Outline, Position
from awen_api.storage.parsing import parse_entity
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Change, Table
from awen_core.values import Id

E = TypeVar("E", bound=Entity)
Key = tuple[type[Entity], Id]

SPAN_BYTES = 8 * 1024**2
_VERSIONS_KEPT = 256


class Span:
    """Some whole revisions in a row, or one that is too large and is read a part at a time."""

    def __init__(
        self, context: RequestContext, outlines: Sequence[Outline], *, whole: bool
    ) -> None:
        self.campaign, self.now = context.campaign, context.table
        self.size = sum(outline.size for outline in outlines)
        self._outlines = outlines if whole else ()
        self._by_revision = {r: list(group) for r, group in groupby(outlines, _revision)}
        self.revisions = list(self._by_revision)
        self._following: dict[tuple[str, str, int], LoggedChange | None] = {}
        self._versions = LRUCache[Position, Entity | None](_VERSIONS_KEPT)

    @classmethod
    def leading(cls, context: RequestContext, batch: Sequence[Outline]) -> Self:
        """As many revisions as fit, from the start of a batch that is in either order."""
        fitting = _fitting(batch)
        if len(fitting) < len(batch) or len(batch) == BATCH_ROWS:
            unfinished = _revision(batch[min(len(fitting), len(batch) - 1)])
            fitting = [outline for outline in fitting if _revision(outline) != unfinished]
        if not fitting:
            return cls(context, _fitting(batch)[:1], whole=False)
        context.table.expect(outline.key for outline in fitting)
        return cls(context, sorted(fitting, key=_revision), whole=True)

    def first_outline(self, revision: int) -> Outline:
        return self._by_revision[revision][0]

    def outlines(self, after: Position) -> Iterator[Outline]:
        """The rest of a revision's outlines, with their entities read ahead."""
        if self._outlines and not after.kind:
            yield from self._by_revision[after.revision]
            return
        while batch := _fitting(self.campaign.log.batch_of_outlines(after, after.revision)):
            self.now.expect(outline.key for outline in batch)
            yield from batch
            after = batch[-1].position

    def changes(self, revision: int) -> Iterator[Change]:
        """What a revision changed, in the order of its outlines."""
        if self._outlines:
            return (self._logged[o.position].parse() for o in self._by_revision[revision])
        logged = self.campaign.log.changes(Position(revision), revision)
        return (
            change.parse()
            for _, change in zip(self.outlines(Position(revision)), logged, strict=True)
        )

    def table_at(self, revision: int) -> Table:
        """The viewer's table at one of these revisions, or just before one."""
        return _TableAtRevision(self, revision)

    def find_at(self, revision: int, kind: type[E], id: str) -> E | None:
        current = self.now.find(kind, id)
        if current and current.revision <= revision:
            return current
        change = self._next_change((kind.kind, id), revision)
        if change is None:
            return current
        if change.position not in self._versions:
            before = change.versions().before
            self._versions[change.position] = parse_entity(kind, before) if before else None
        return cast(E | None, self._versions[change.position])

    def _next_change(self, entity: tuple[str, str], after: int) -> LoggedChange | None:
        """The database is asked only about what follows the span, and once for each entity."""
        if not self._outlines:
            return self._next_logged(entity, after)
        within = (c for c in self._by_entity.get(entity, ()) if c.position.revision > after)
        return next(within, None) or self._next_logged(entity, self.revisions[-1])

    def _next_logged(self, entity: tuple[str, str], after: int) -> LoggedChange | None:
        if (*entity, after) not in self._following:
            self._following[*entity, after] = self.campaign.log.next_change(*entity, after)
        return self._following[*entity, after]

    @cached_property
    def _logged(self) -> dict[Position, LoggedChange]:
        return {c.position: c for c in self.campaign.log.outlined_changes(self._outlines)}

    @cached_property
    def _by_entity(self) -> dict[tuple[str, str], list[LoggedChange]]:
        grouped = defaultdict(list)
        for position, change in self._logged.items():
            grouped[position.kind, position.entity].append(change)
        return grouped


class _TableAtRevision(Table):
    """Enough to tell what the viewer could see then. Its lists leave out what has since gone."""

    def __init__(self, span: Span, revision: int) -> None:
        super().__init__(span.campaign, span.now.viewer, span.now.dice, new_id)
        self._span, self._at_revision = span, revision

    def find(self, kind: type[E], id: str | None) -> E | None:
        return None if id is None else self._span.find_at(self._at_revision, kind, id)

    def all(self, kind: type[E]) -> list[E]:
        return [then for now in self._span.now.all(kind) if (then := self.find(kind, now.id))]


def _fitting(outlines: Sequence[Outline]) -> Sequence[Outline]:
    """The first, and as many more as can be read along with their entities as they now are."""
    size, counted = 0, set()
    for count, outline in enumerate(outlines):
        size += outline.size + (0 if outline.key in counted else outline.latest_size)
        counted.add(outline.key)
        if count and size > SPAN_BYTES:
            return outlines[:count]
    return outlines


def _revision(outline: Outline) -> int:
    return outline.position.revision
