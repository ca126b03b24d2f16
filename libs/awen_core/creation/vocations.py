"""A career of three vocations, and the three further traits (sections 4 and 5)."""

from pydantic import Field

from awen_core.campaign.regions import Place
from awen_core.campaign.table import Table
from awen_core.catalog.homebrew import catalog_of
from awen_core.catalog.relations import Relation
from awen_core.characters.traits import Trait, vocation_names
from awen_core.creation.drafts import Draft, DraftCommand
from awen_core.creation.party import party
from awen_core.creation.sheets import CAREER, FURTHER, TraitChoice
from awen_core.creation.table_rules import TableRule, in_force
from awen_core.creation.ties import TieSpec, add_tie, ties_of, ties_with_trait
from awen_core.refusals import AgainstTheRules, InvalidInput
from awen_core.values import Id, Name, Text

SHARED_EXPERIENCE = "Each further trait comes from an experience shared with another character."


def career_options(table: Table, draft: Draft) -> list[str]:
    names = dict.fromkeys([*vocation_names(catalog_of(table)), *draft.origins.career])
    taken = {trait.name for trait in draft.traits}.difference(draft.origins.career)
    return [name for name in names if name not in taken]


def further_options(table: Table, draft: Draft) -> list[str]:
    catalog, taken = catalog_of(table), {trait.name for trait in draft.traits}
    praxes = [praxis.name for praxis in catalog.praxes if draft.first_praxis(praxis.affinity)]
    return [name for name in praxes + vocation_names(catalog) if name not in taken]


def companions(table: Table, draft: Draft) -> list[Id]:
    """Those with whom an experience can be shared."""
    return [member.id for member in party(table) if member.id != draft.id]


def unshared(table: Table, draft: Draft) -> list[str]:
    """The further traits that tie the character to nobody else in the party."""
    if not draft.further:
        return []
    others = set(companions(table, draft))
    shared = {
        tie.trait
        for tie in ties_of(table, draft.id)
        if tie.character == draft.id and tie.other_character in others and not tie.hidden
    }
    return [name for name in draft.further if name not in shared]


def _take(table: Table, draft: Draft, name: str, options: list[str], rule: str) -> Trait:
    try:
        trait = TraitChoice(name=name, rating=1).trait(catalog_of(table), draft.traits)
    except InvalidInput as unknown:
        raise InvalidInput(unknown.message, options) from unknown
    if trait.name not in options:
        raise AgainstTheRules(f"{trait.name} cannot be chosen. {rule}", options)
    return trait


class ChooseCareer(DraftCommand):
    """Choose a character's vocations, in place of any earlier choice."""

    vocations: tuple[Name, ...] = Field(max_length=20)
    """Up to three, in the order they were followed. An apprenticeship is written
    "Apprentice (Thief)"."""
    note: Text = ""
    """How one led to the next, or how they moved among them with the seasons."""

    def revise(self, draft: Draft, table: Table) -> Draft:
        options, rule = career_options(table, draft), "A career is three different vocations."
        if len(self.vocations) > CAREER:
            raise AgainstTheRules(rule, options)
        career = [_take(table, draft, name, options, rule) for name in self.vocations]
        origins = draft.origins.but(career=[t.name for t in career], career_note=self.note)
        return draft.replacing(draft.origins.career, career).but(origins=origins)


class AddFurtherTrait(DraftCommand):
    """Fill one of the last three spots, through an experience shared with another character."""

    trait: Name
    """A vocation, or a praxis of one of the character's affinities."""
    shared_with: Id | None = None
    """The other character or draft."""
    experience: Text = ""
    """What they went through together."""
    place: Place | None = None
    """Where it happened."""

    def revise(self, draft: Draft, table: Table) -> Draft:
        if len(draft.further) == FURTHER:
            raise AgainstTheRules("A character has three further traits. Remove one first.")
        rule = "A further trait is a new vocation, or a second praxis of one of your affinities."
        trait = _take(table, draft, self.trait, further_options(table, draft), rule)
        others = companions(table, draft)
        needed = in_force(table, TableRule.SHARED_EXPERIENCE, draft.waived)
        if self.shared_with not in others and (needed or self.shared_with):
            advice = "Give the id of one in the party" if others else "The Guide can waive this"
            raise AgainstTheRules(f"{SHARED_EXPERIENCE} {advice}.", others)
        if needed and not self.experience.strip():
            raise AgainstTheRules(f"{SHARED_EXPERIENCE} Say what it was.")
        for earlier in ties_with_trait(table, draft.id, trait.name):
            table.remove(earlier)
        if self.shared_with:
            shared = TieSpec(
                other_character=self.shared_with, place=self.place, note=self.experience
            )
            add_tie(table, draft, shared, Relation.SHARED_PAST, trait=trait.name)
        return draft.replacing([], [trait]).but(further=(*draft.further, trait.name))


class RemoveFurtherTrait(DraftCommand):
    """Empty one of the last three spots."""

    trait: Name
    """The trait."""

    def revise(self, draft: Draft, table: Table) -> Draft:
        name = draft.trait(self.trait).name
        if name not in draft.further:
            raise AgainstTheRules(f"{name} is not one of the further traits.", draft.further)
        return draft.replacing([name], [])
