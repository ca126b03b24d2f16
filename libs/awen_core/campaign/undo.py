"""Taking back the latest action, by adding one that reverses it."""

from pydantic import Field

from awen_core.campaign.commands import AnyGameCommand, Undoing
from awen_core.campaign.entities import Viewable
from awen_core.campaign.table import Table
from awen_core.refusals import AgainstTheRules, Conflict


class Undone(Viewable):
    """An action that has been taken back."""

    undid: int
    """The revision at which the action was taken."""
    command: str
    """What it was."""
    revision: int
    """The campaign's revision now. Send it to undo the action before."""

    def view(self, table: Table) -> "Undone":
        return self


class Undo(AnyGameCommand):
    """Take back the latest action that still stands. Both stay in the history.

    Whatever opponents did by themselves in answer to that action is taken back with it.
    """

    undoing = Undoing.REVERSES

    revision: int = Field(ge=0)
    """The campaign's revision as you last saw it, so that nothing is undone by surprise."""

    def apply(self, table: Table) -> Undone:
        if self.revision != table.state.revision:
            raise Conflict(f"The campaign is at revision {table.state.revision}. Look again first.")
        action = table.state.last_action()
        if action is None:
            raise AgainstTheRules("There is nothing left to undo.")
        for change in action.net_changes():
            current = table.find(type(change.entity), change.entity.id)
            if change.after and not current:
                continue  # It has been deleted by an action that is passed over, and stays so.
            restored = current.undone(change.before, change.after) if current else change.before
            if restored:
                table.put(restored)
            else:
                table.remove(change.entity)
        return Undone(undid=action.revision, command=action.command, revision=self.revision + 1)
