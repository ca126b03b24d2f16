"""Commands: the one way in which a campaign changes."""

from abc import abstractmethod
from enum import Enum, auto
from typing import ClassVar

from pydantic import ValidationError

from awen_core.campaign.entities import Viewable
from awen_core.campaign.rulesets import Ruleset, require_ruleset
from awen_core.campaign.table import Table
from awen_core.campaign.viewers import Role
from awen_core.refusals import Conflict, Forbidden
from awen_core.validation import invalid_input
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

    @abstractmethod
    def apply(self, table: Table) -> Viewable:
        """Make the change, or raise a `Refusal`. Returns the thing that the caller asked about."""

    @classmethod
    def mutation(cls) -> str:
        """The name by which clients and the log know it."""
        return cls.__name__[0].lower() + cls.__name__[1:]


class AnyGameCommand(Command):
    """A command for a campaign of either game."""

    plays: ClassVar[Ruleset | None] = None


def perform(command: Command, table: Table, expected_revision: int | None = None) -> Viewable:
    """Apply a command as the table's viewer. If it raises, the table is to be thrown away.

    With `expected_revision`, the command is refused if anything that it changes, and that the
    viewer can see, has been changed since.
    """
    if command.plays:
        require_ruleset(table, command.plays, command.mutation())
    if table.viewer.role not in command.roles:
        who = "the Guide and the players" if Role.PLAYER in command.roles else "the Guide"
        raise Forbidden(f"Only {who} can do that.")
    if expected_revision is not None and expected_revision > table.revision:
        raise Conflict(f"The campaign is only at revision {table.revision}. Read it again.")
    try:
        outcome = command.apply(table)
    except ValidationError as error:  # The result would be past a limit of what can be stored.
        raise invalid_input(error.errors()) from error
    if expected_revision is not None and any(
        before and before.revision > expected_revision and before.seen_by(table)
        for before in (change.before for change in table.changes())
    ):
        raise Conflict(
            f"This has changed since revision {expected_revision}. Read it again and retry."
        )
    return outcome
