"""Commands: the one way in which a campaign changes."""

from abc import abstractmethod
from enum import Enum, auto
from typing import ClassVar

from awen_core.campaign.entities import Viewable
from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.table import Table
from awen_core.campaign.viewers import Role
from awen_core.values import Value

AT_THE_TABLE = frozenset({Role.GUIDE, Role.PLAYER})


class Undoing(Enum):
    """How a command stands to `Undo`."""

    CAN_BE_UNDONE = auto()
    IS_PASSED_OVER = auto()
    REVERSES = auto()


class Command(Value):
    """A request to change a campaign. It is Awen's, and the Guide's alone, unless it says not."""

    plays: ClassVar[Ruleset | None] = Ruleset.AWEN
    roles: ClassVar[frozenset[Role]] = frozenset({Role.GUIDE})
    undoing: ClassVar[Undoing] = Undoing.CAN_BE_UNDONE
    imports: ClassVar[bool] = False
    """Whether what it adds was stored elsewhere, and so comes in at whatever size it has."""

    @abstractmethod
    def apply(self, table: Table) -> Viewable:
        """Make the change, or raise a `Refusal`. Returns the thing that the caller asked about."""

    def undoing_for(self, role: Role) -> Undoing:
        """How it stands to `Undo` when this role sends it."""
        return self.undoing

    @classmethod
    def mutation(cls) -> str:
        """The name by which clients and the log know it."""
        return cls.__name__[0].lower() + cls.__name__[1:]


class AnyGameCommand(Command):
    """A command for a campaign of either game."""

    plays = None
