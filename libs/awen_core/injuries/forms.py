"""The forms of a Skinchanger, and of a Corpselord's or Beastlord's familiar (section 3)."""

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.table import Table
from awen_core.characters.character import Character, played
from awen_core.injuries.curses import is_away
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id, Name


class SetForm(Command):
    """Take on or shed a Skinchanger's features, or send a familiar into a body or out of it."""

    roles = AT_THE_TABLE

    character: Id
    """The character."""
    praxis: Name
    """Skinchanger, Corpselord or Beastlord."""
    on: bool
    """Whether the form is taken."""

    def apply(self, table: Table) -> Character:
        character = played(table, self.character)
        praxis = character.trait(self.praxis)
        if praxis.rules.form is None:
            with_forms = (trait.name for trait in character.traits if trait.rules.form)
            raise AgainstTheRules(f"{praxis.name} has no form to take.", with_forms)
        familiar = character.familiar(praxis)
        if self.on and familiar and is_away(table, character, familiar.name):
            raise AgainstTheRules(f"{familiar.name} is away on a curse. Recall it first.")
        # One spirit can be in only one place, so its forms exclude each other.
        rivals = {t.name for t in character.traits if t.affinity == praxis.affinity and self.on}
        forms = [name for name in character.forms if name not in {praxis.name, *rivals}]
        return table.put(character.but(forms=[*forms, praxis.name] if self.on else forms))
