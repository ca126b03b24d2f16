"""Notes and handouts, which their writer can keep back and later show."""

from typing import Self

from pydantic import Field

from awen_core.campaign.allowances import Allowance
from awen_core.campaign.commands import AT_THE_TABLE, AnyGameCommand, Undoing
from awen_core.campaign.entities import Entity, Identified, Removed
from awen_core.campaign.players import seat_for
from awen_core.campaign.table import Table
from awen_core.campaign.updates import Update
from awen_core.campaign.viewers import Role
from awen_core.campaign.visibility import Private, Public
from awen_core.refusals import Forbidden, InvalidInput
from awen_core.values import Id, Name, Text, Value


class NoteSpec(Value):
    name: Public[Name]
    """Its title."""
    text: Public[Text] = ""
    """What it says."""
    hidden: Public[bool] = True
    """Whether only the Guide and the seat in `player` can read it. So it is, until it is shared."""
    player: Public[Id | None] = None
    """The seat that wrote it, or that the Guide has addressed it to."""


class NoteFields(NoteSpec):
    by_player: Public[bool] = False
    """Whether the seat in `player` wrote it, and so can change it."""


class NoteView(NoteFields, Identified):
    """Something that the Guide or a player has written down."""


class Note(NoteFields, Entity):
    kind = "note"
    limit = 5000

    players_edits: Private[int] = Field(0, ge=0)
    """How often its player has changed it."""

    def seen_by(self, table: Table) -> bool:
        return not self.hidden or table.viewer.speaks_for(self.player)

    def view(self, table: Table) -> NoteView:
        return self.show(NoteView, table.viewer)

    def charged_to(self) -> Id | None:
        return self.player if self.by_player else None

    def undone(self, before: Self | None, after: Self | None) -> Self | None:
        """What a player has written since stays. A note that the Guide showed is hidden again."""
        if not (before and after) or before.players_edits == self.players_edits:
            return before
        return self.but(hidden=self.hidden or (before.hidden and not after.hidden))


ALLOWANCE = Allowance[Note]("notes", 1000, 1_000_000, lambda note: len(note.name + note.text))


def _changeable(table: Table, id: Id) -> Note:
    note = table.get(Note, id)
    if not table.viewer.speaks_for(note.charged_to()):
        raise Forbidden("Only the Guide can change a note that you did not write.")
    return note


class _NoteCommand(AnyGameCommand):
    roles = AT_THE_TABLE

    def undoing_for(self, role: Role) -> Undoing:
        """A player's writing is no move in the game, and is not the Guide's to take back."""
        return self.undoing if role is Role.GUIDE else Undoing.IS_PASSED_OVER


class CreateNote(NoteSpec, _NoteCommand):
    """Write a note. A player's is their own, and the Guide can address one to a seat."""

    def apply(self, table: Table) -> Note:
        whose = {"player": seat_for(table, self.player), "by_player": not table.viewer.is_guide}
        return ALLOWANCE.put(table, Note.of(self, id=table.new_id(), **whose))


class UpdateNote(Update, _NoteCommand, of=Note, fields="name text hidden player"):
    """Change, hide or share a note. What is left out stays as it is.

    A player can change only the notes that they wrote.
    """

    id: Id
    """The note."""
    player: Id | None = None
    """For a note of the Guide's: the seat to address it to, or null for none."""

    def apply(self, table: Table) -> Note:
        note = _changeable(table, self.id)
        changed = note.but(**self.edits())
        if changed.player != note.player:
            if note.by_player:
                raise InvalidInput("A player's note stays with their seat. Share it instead.")
            changed = changed.but(player=seat_for(table, changed.player))
        if changed != note and not table.viewer.is_guide:
            changed = changed.but(players_edits=note.players_edits + 1)
        return ALLOWANCE.put(table, changed)


class DeleteNote(_NoteCommand):
    """Delete a note. A player can delete only those that they wrote."""

    id: Id
    """The note."""

    def apply(self, table: Table) -> Removed:
        return table.remove(_changeable(table, self.id))
