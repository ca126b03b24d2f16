"""Turning a complete draft into a character."""

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.table import Table
from awen_core.catalog.catalog import book
from awen_core.characters.character import Character
from awen_core.creation.drafts import require_own_draft
from awen_core.creation.guidance import blockers
from awen_core.creation.namesakes import put_numbered
from awen_core.creation.sheets import with_traits
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id


class FinishDraft(Command):
    """Make the draft a character with the same id, 50 wealth and any injuries its boons bring."""

    roles = AT_THE_TABLE

    draft: Id
    """The draft."""

    def apply(self, table: Table) -> Character:
        draft = require_own_draft(table, self.draft)
        if left := blockers(table, draft):
            prompts = " ".join(task.prompt for task in left)
            raise AgainstTheRules(f"This draft is not ready. {prompts}", left[0].options)
        table.remove(draft)
        character = Character.of(draft, ordinal=0, traits=())
        # With no kiths or affinities to consult, the sheet gets the boons that the draft showed.
        finished = with_traits(character, draft.traits, book().but(kiths=(), affinities=()))
        return put_numbered(table, finished)
