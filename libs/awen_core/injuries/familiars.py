"""Familiars and the forms that they take (section 3: Corpselord, Beastlord, Skinchanger)."""

from typing import ClassVar

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.table import Table
from awen_core.campaign.viewers import Role
from awen_core.catalog.entries import BoonEffect
from awen_core.catalog.mechanics import Form
from awen_core.characters.character import Character, GrantedBoon, played
from awen_core.characters.traits import Trait
from awen_core.injuries.curses import is_away
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id, Name


def familiar_of(character: Character, praxis: Trait) -> GrantedBoon | None:
    """The spirit that comes with a praxis's affinity."""
    assistants = (boon for boon in character.boons if boon.effect is BoonEffect.ASSISTANT)
    return next((boon for boon in assistants if boon.source == praxis.affinity), None)


def embodied_by(character: Character, familiar: GrantedBoon) -> Trait | None:
    """The praxis through which a familiar is now in a corpse or an animal."""
    for trait in character.traits:
        in_a_body = trait.rules.form is Form.EMBODIED and trait.name in character.forms
        if in_a_body and trait.affinity == familiar.source:
            return trait
    return None


class SetForm(Command):
    """Take on or shed a Skinchanger's features, or send a familiar into a body or out of it."""

    roles: ClassVar[frozenset[Role]] = AT_THE_TABLE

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
        familiar = familiar_of(character, praxis)
        if self.on and familiar and is_away(table, character, familiar.name):
            raise AgainstTheRules(f"{familiar.name} is away on a curse. Recall it first.")
        # One spirit can be in only one place, so its forms exclude each other.
        rivals = {t.name for t in character.traits if t.affinity == praxis.affinity and self.on}
        forms = [name for name in character.forms if name not in {praxis.name, *rivals}]
        return table.put(character.but(forms=[*forms, praxis.name] if self.on else forms))
