"""A campaign with nothing in it but what one viewer knows, so that no figure can betray more."""

from collections.abc import Collection, Sequence
from typing import TypeVar, cast

from awen_core.campaign.entities import Entity, Term, stored_kind
from awen_core.campaign.table import Table
from awen_core.campaign.viewers import GUIDE
from awen_core.characters.character import Character
from awen_core.dice import ScriptedDice
from awen_core.projects.projects import Project, require_unfinished
from awen_core.refusals import Forbidden
from awen_core.scenes.scene import Scene

E = TypeVar("E", bound=Entity)


class _VisibleState:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.id, self.revision, self.kinds = table.state.id, table.revision, table.state.kinds

    def find(self, kind: type[E], id: str) -> E | None:
        entity = self._table.seen(kind, id)
        if isinstance(entity, Scene):  # Naming only someone hidden would leave the rest out of it.
            view = entity.view(self._table)
            return entity.but(present=view.present, acted=view.acted)
        return entity

    def all(self, kind: type[E]) -> Sequence[E]:
        return cast(list[E], self._table.visible(stored_kind(kind)))

    def some(self, kind: type[E], ids: Sequence[str]) -> Sequence[E]:
        return [entity for id in ids if (entity := self.find(kind, id))]

    def latest(self, kind: type[E], before: int, most: int) -> Sequence[E]:
        return [each for each in reversed(self.all(kind)) if each.ordinal < before][:most]

    def count(self, kind: type[Entity]) -> int:
        return len(self.all(kind))

    def indexed(self, kind: type[E], terms: Collection[Term]) -> Sequence[E]:
        """Notes and plugin data, which are all that is indexed, bear on no figure."""
        return ()

    def measure(self, kind: type[Entity], term: Term) -> tuple[int, int]:
        return 0, 0

    def last_action(self) -> None:
        return None


def visible_copy(table: Table) -> Table:
    """A table on which to try anything, as its Guide. Nothing that is put on it is kept."""
    return Table(_VisibleState(table), GUIDE, ScriptedDice(()), lambda: "supposed")


def require_known_dice(table: Table, id: str) -> Character:
    """A character whose dice the viewer may know."""
    character = table.get(Character, id)
    if not character.shows_threat(table):
        raise _kept_back(character.name)
    return character


def require_known_threat(table: Table, id: str) -> Project:
    """An unfinished project whose threat the viewer may know."""
    project = require_unfinished(table, id)
    if project.view(table).threat is None:
        raise _kept_back(project.name)
    return project


def _kept_back(name: str) -> Forbidden:
    return Forbidden(
        f"The threat of {name} is hidden, and the odds would give it away. "
        "Ask the Guide, or try a threat of your own guessing."
    )
