"""The working copy of a campaign that one viewer reads and one command changes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import wraps
from operator import attrgetter
from typing import Any, Protocol, TypeVar, cast

from awen_core.campaign.entities import OF_ANY_SEAT, Entity, Outline, Removed, Term
from awen_core.campaign.viewers import Viewer
from awen_core.dice import Dice
from awen_core.refusals import Forbidden, NotFound, TooLarge
from awen_core.values import Id, Identifier

E = TypeVar("E", bound=Entity)
L = TypeVar("L", bound=Outline)
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

Keys = Callable[[E], Iterable[Hashable]]
_Index = defaultdict[Hashable, dict[Id, None]]

_ORDINALS_PER_REVISION = 100_000
_FEWEST_SINGLE_READS = 8
_ROWS_A_SINGLE_READ = 10  # Reading one entity by itself costs about as much as this many in a list.


def revision_of_birth(entity: Entity) -> int:
    return entity.ordinal // _ORDINALS_PER_REVISION


@dataclass(frozen=True)
class Change:
    """One entity before and after a command. `None` stands for not existing."""

    before: Entity | None
    after: Entity | None

    @property
    def entity(self) -> Entity:
        return cast(Entity, self.after or self.before)


@dataclass(frozen=True)
class LoggedAction:
    """What one command did, with the moves that followed from it."""

    revision: int
    command: str
    changes: Sequence[Change]
    """In order. An entity that several of the moves changed is here several times."""

    def net_changes(self) -> list[Change]:
        """Each entity as it was before the first change to it, and after the last."""
        net: dict[tuple[type[Entity], Id], Change] = {}
        for change in self.changes:
            key = type(change.entity), change.entity.id
            net[key] = Change(net.get(key, change).before, change.after)
        return [change for change in net.values() if change.before or change.after]


class State(Protocol):
    """A campaign as it stands. Only what is asked for gets read."""

    @property
    def id(self) -> Id: ...

    @property
    def revision(self) -> int: ...

    @property
    def kinds(self) -> Mapping[str, type[Entity]]:
        """The kinds of entity that it holds, by name."""

    def find(self, kind: type[E], id: str) -> E | None: ...

    def all(self, kind: type[E]) -> Sequence[E]:
        """In order of creation. Asked for an `Outline`, it may give the whole entities."""

    def some(self, kind: type[E], ids: Sequence[str]) -> Sequence[E]: ...

    def latest(self, kind: type[E], before: int, most: int) -> Sequence[E]:
        """Up to `most` with an ordinal below `before`, newest first."""

    def count(self, kind: type[Entity]) -> int: ...

    def indexed(self, kind: type[E], terms: Collection[Term]) -> Sequence[E]:
        """Those that have any of `terms` among their `index_terms`."""

    def measure(self, kind: type[Entity], term: Term) -> tuple[int, int]:
        """How many have a term, and the characters of their JSON. None of them is parsed."""

    def last_action(self) -> LoggedAction | None:
        """The latest action that can be undone and has not been."""


class Table:
    """Reads through to the state, and holds changes back until the command has succeeded.

    `get` and `visible` answer as the viewer sees things. `find` and `all` see everything, and are
    for rules that must hold whoever is looking.
    """

    def __init__(self, state: State, viewer: Viewer, dice: Dice, ids: Callable[[], str]) -> None:
        self.state = state
        self.viewer = viewer
        self.dice = dice
        self._ids = ids
        self._stored: dict[tuple[type[Entity], str], Entity | None] = {}
        self._listed: dict[type[Entity], list[str]] = {}
        self._outlined: dict[type[Outline], dict[str, Entity | None]] = {}
        self._counted: dict[type[Entity], int] = {}
        self._single_reads: dict[type[Entity], int] = defaultdict(int)
        self._start_unwritten()

    @property
    def revision(self) -> int:
        """The campaign's revision, once anything written here has been stored."""
        return self.state.revision + bool(self._written)

    def find(self, kind: type[E], id: str | None) -> E | None:
        if id is None:
            return None
        if (key := (kind, id)) in self._written:
            return cast("E | None", self._written[key])
        return cast("E | None", self._stored.get(key)) or self._as_stored(kind, id)

    def all(self, kind: type[E]) -> list[E]:
        """Every entity of a kind, in order of creation."""
        return list(self._recall((kind,), kind, lambda: self._every(kind)))

    def outlines(self, outline: type[L]) -> list[L]:
        """As `all`, for a command that needs little of each. Those already read come whole."""
        kind = outline.whole
        if kind in self._listed:
            return cast(list[L], self.all(kind))
        if outline not in self._outlined:
            self._outlined[outline] = {each.id: each for each in self.state.all(outline)}
        written = {id: entity for (k, id), entity in self._written.items() if k is kind}
        return cast(list[L], list(filter(None, (self._outlined[outline] | written).values())))

    def several(self, kind: type[E], ids: Sequence[str]) -> list[E]:
        """Those of `ids` that exist, read with one query."""
        self.expect((kind, id) for id in ids)
        return [entity for id in ids if (entity := self.find(kind, id))]

    def having(self, kind: type[E], keys: Keys[E], key: Hashable) -> list[E]:
        """Those of `all` that have `key` among their `keys`, found through an index.

        The index belongs to the function `keys`, so pass the same one each time, and no lambda.
        """
        if keys not in self._indexes[kind]:
            index: _Index = defaultdict(dict)
            for entity in self.all(kind):
                _add_to(index, keys, entity)
            self._indexes[kind][keys] = index
        # An entity stays in the index under the keys that it used to have.
        found = (self.find(kind, id) for id in self._indexes[kind][keys].get(key, ()))
        return sorted((e for e in found if e and key in keys(e)), key=attrgetter("ordinal"))

    def indexed(self, kind: type[E], terms: Iterable[Term]) -> list[E]:
        """As `having`, through the state's own index, so that the rest of the kind is not read."""
        wanted = set(terms)
        stored = self.state.indexed(kind, wanted) if wanted else ()
        self._stored.update(((kind, entity.id), entity) for entity in stored)
        ids = {entity.id for entity in stored} | {id for k, id in self._written if k is kind}
        found = (e for id in ids if (e := self.find(kind, id)) and wanted & {*e.index_terms()})
        return sorted(found, key=attrgetter("ordinal", "id"))

    def expect(self, wanted: Iterable[tuple[type[Entity], str]]) -> None:
        """Read ahead, with one query for each kind."""
        unread = defaultdict[type[Entity], list[str]](list)
        for kind, id in wanted:
            if (kind, id) not in self._stored:
                self._stored[kind, id] = None
                unread[kind].append(id)
        for kind, ids in unread.items():
            self._stored.update(((kind, e.id), e) for e in self.state.some(kind, ids))

    def seen(self, kind: type[E], id: str | None) -> E | None:
        """The entity, if it exists and the viewer may know that it does."""
        entity = self.find(kind, id)
        return entity if entity and entity.seen_by(self) else None

    def get(self, kind: type[E], id: str) -> E:
        """As `seen`, but refusing alike what is missing and what is hidden."""
        if entity := self.seen(kind, id):
            return entity
        raise NotFound(f'This campaign has no {kind.kind} with the id "{id}".')

    def visible(self, kind: type[E]) -> list[E]:
        return [entity for entity in self.all(kind) if entity.seen_by(self)]

    def known(self, kind: type[Entity], ids: Iterable[Id]) -> tuple[Id, ...]:
        """Those of `ids` that the viewer can see. Views pass references through this."""
        return tuple(id for id in ids if self.seen(kind, id))

    def seen_as(self, viewer: Viewer, *, unchanged: bool = False) -> "Table":
        """The same table for another viewer, with or without what has been written on it."""
        table = copy(self)
        table.viewer = viewer
        if unchanged:
            table._start_unwritten()
        return table

    def new_id(self) -> Id:
        return Identifier(self._ids())

    def put(self, entity: E, public_revision: int | None = None) -> E:
        """Add or replace an entity, and give it back as it will be stored."""
        kind = type(entity)
        current = self.find(kind, entity.id)
        if entity == current and not public_revision:
            return entity
        revision = self.state.revision + 1
        stamp = {"revision": revision, "public_revision": public_revision}
        if current is None and not entity.ordinal:
            self._make_room(entity)
            stamp["ordinal"] = revision * _ORDINALS_PER_REVISION + len(self._written)
        stamped = entity.model_copy(update=stamp)
        self._write(kind, entity.id, stamped)
        return stamped

    def remove(self, entity: Entity) -> Removed:
        self._write(type(entity), entity.id, None)
        return Removed(id=entity.id)

    def changes(self) -> list[Change]:
        written = self._written.items()
        changes = (Change(self._as_stored(kind, id), after) for (kind, id), after in written)
        return [change for change in changes if change.before or change.after]

    def require_guide(self, to: str) -> None:
        """Refuse anyone else. `to` completes "Only the Guide can ..."."""
        if not self.viewer.is_guide:
            raise Forbidden(f"Only the Guide can {to}.")

    def require_seat(self, player: str | None, whom: str) -> None:
        """Refuse anyone but that player and the Guide."""
        if not self.viewer.speaks_for(player):
            raise Forbidden(f"You do not play {whom}.")

    def _start_unwritten(self) -> None:
        """All that follows from what has been written. Other viewers' tables share it."""
        self._written: dict[tuple[type[Entity], str], Entity | None] = {}
        self._added: dict[type[Entity], int] = defaultdict(int)
        self._indexes: dict[type[Entity], dict[Keys[Any], _Index]] = defaultdict(dict)
        self._answers: dict[tuple[type[Entity], ...], dict[Hashable, Any]] = {}

    def _write(self, kind: type[E], id: str, entity: E | None) -> None:
        self._added[kind] += _takes_room(entity) - _takes_room(self.find(kind, id))
        self._written[kind, id] = entity
        for kinds in [kinds for kinds in self._answers if kind in kinds or not kinds]:
            del self._answers[kinds]
        if entity:
            for keys, index in self._indexes[kind].items():
                _add_to(index, keys, entity)

    def _recall(self, kinds: tuple[type[Entity], ...], key: Hashable, work: Callable[[], T]) -> T:
        answers: dict[Hashable, T] = self._answers.setdefault(kinds, {})
        if key not in answers:
            answers[key] = work()
        return answers[key]

    def _every(self, kind: type[E]) -> list[E]:
        self._read_all(kind)
        ids = dict.fromkeys(self._listed[kind] + [id for k, id in self._written if k is kind])
        return [entity for id in ids if (entity := self.find(kind, id))]

    def _read_all(self, kind: type[Entity]) -> None:
        if kind not in self._listed:
            entities = self.state.all(kind)
            self._stored.update(((kind, entity.id), entity) for entity in entities)
            self._listed[kind] = [entity.id for entity in entities]

    def _as_stored(self, kind: type[E], id: str) -> E | None:
        if (kind, id) not in self._stored:
            self._read_ahead(kind)
        if (kind, id) not in self._stored:
            self._stored[kind, id] = None if kind in self._listed else self.state.find(kind, id)
        return cast("E | None", self._stored[kind, id])

    def _read_ahead(self, kind: type[Entity]) -> None:
        """Once single reads have cost as much as the whole list would, read the rest at once."""
        self._single_reads[kind] += 1
        reads = self._single_reads[kind]
        many = kind.limit and kind not in self._listed and reads > _FEWEST_SINGLE_READS
        if many and reads * _ROWS_A_SINGLE_READ > self._count(kind):
            self._read_all(kind)

    def _count(self, kind: type[Entity]) -> int:
        if kind not in self._counted:
            self._counted[kind] = self.state.count(kind)
        return self._counted[kind]

    def _make_room(self, entity: Entity) -> None:
        kind = type(entity)
        if kind.limit is None or not _takes_room(entity):
            return
        excess = self._count(kind) + self._added[kind] - kind.limit
        if excess >= 0 and excess >= self.state.measure(kind, OF_ANY_SEAT)[0]:
            raise TooLarge(
                f"There is no room for another {kind.kind}: a campaign holds {kind.limit:,}."
            )


def remembered(*kinds: type[Entity]) -> Callable[[F], F]:
    """Work out `function(table, *arguments)` once for each viewer, until the table is written to.

    Name every kind that it reads, and only writing to those counts. Callers share the result.
    """

    def decorate(work: F) -> F:
        @wraps(work)
        def recall(table: Table, *arguments: Hashable) -> object:
            key = work, table.viewer, arguments
            return table._recall(kinds, key, lambda: work(table, *arguments))

        return cast(F, recall)

    return decorate


def _takes_room(entity: Entity | None) -> bool:
    return entity is not None and not entity.charged_to()


def _add_to(index: _Index, keys: Keys[E], entity: E) -> None:
    for key in keys(entity):
        index[key][entity.id] = None
