"""A campaign held in memory, for scripts and trials that need no server."""

from itertools import count
from typing import Any, TypeVar

from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.commands import Command, perform
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Table
from awen_core.campaign.viewers import GUIDE, Viewer
from awen_core.dice import Dice
from awen_core.values import Identifier

E = TypeVar("E", bound=Entity)


class Game:
    """Runs the same commands as the service, against a dictionary."""

    def __init__(self, campaign: StartCampaign, dice: Dice) -> None:
        self.id = Identifier("campaign")
        self.revision = 0
        self.dice = dice
        self.entities: dict[str, Entity] = {}
        self._serials = count(1)
        self.run(campaign)

    def run(self, command: Command, viewer: Viewer = GUIDE) -> Any:
        """Apply a command whole or not at all, and return its outcome."""
        table = self.table(viewer)
        outcome = perform(command, table)
        for change in table.changes():
            if change.after:
                self.entities[change.after.id] = change.after
            else:
                del self.entities[change.entity.id]
        self.revision += 1
        return outcome

    def table(self, viewer: Viewer = GUIDE) -> Table:
        return Table(self, viewer, self.dice, lambda: f"id{next(self._serials)}")

    def find(self, kind: type[E], id: str) -> E | None:
        entity = self.entities.get(id)
        return entity if isinstance(entity, kind) else None

    def all(self, kind: type[E]) -> list[E]:
        entities = (entity for entity in self.entities.values() if isinstance(entity, kind))
        return sorted(entities, key=lambda entity: entity.ordinal)

    def count(self, kind: type[Entity]) -> int:
        return len(self.all(kind))
