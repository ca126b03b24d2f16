"""Notes and handouts, which the Guide can keep back and later show."""

from awen_core.campaign.commands import AnyGameCommand
from awen_core.campaign.entities import Entity, Identified, Removed
from awen_core.campaign.table import Table
from awen_core.campaign.updates import Update
from awen_core.campaign.visibility import Public
from awen_core.values import Id, Name, Text, Value


class NoteFields(Value):
    name: Public[Name]
    """Its title."""
    text: Public[Text] = ""
    """What it says."""
    hidden: Public[bool] = True
    """Whether it is kept from players and spectators. A note is, until it is revealed."""


class NoteView(NoteFields, Identified):
    """Something that the Guide has written down."""


class Note(NoteFields, Entity):
    kind = "note"
    limit = 5000

    def seen_by(self, table: Table) -> bool:
        return table.viewer.is_guide or not self.hidden

    def view(self, table: Table) -> NoteView:
        return self.show(NoteView, table.viewer)


class CreateNote(NoteFields, AnyGameCommand):
    """Write a note."""

    def apply(self, table: Table) -> Note:
        return table.put(Note.of(self, id=table.new_id()))


class UpdateNote(Update, AnyGameCommand, of=Note, fields="name text hidden"):
    """Change, hide or reveal a note. What is left out stays as it is."""

    id: Id
    """The note."""

    def apply(self, table: Table) -> Note:
        return table.put(table.get(Note, self.id).but(**self.edits()))


class DeleteNote(AnyGameCommand):
    """Delete a note."""

    id: Id
    """The note."""

    def apply(self, table: Table) -> Removed:
        return table.remove(table.get(Note, self.id))
