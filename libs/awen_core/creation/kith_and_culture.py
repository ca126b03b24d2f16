"""Choosing a kith, and the cultures a character comes from (section 2)."""

from awen_core.campaign.table import Table
from awen_core.catalog.entries import Culture, Kith
from awen_core.catalog.homebrew import catalog_of
from awen_core.characters.traits import TraitKind, first_of, trait_named
from awen_core.creation.choices import Choice
from awen_core.creation.drafts import Draft, DraftCommand
from awen_core.creation.party import kiths_in_play
from awen_core.creation.sheets import boons_of
from awen_core.creation.table_rules import TableRule, in_force
from awen_core.values import Name


def kith_choice(table: Table) -> Choice[Kith]:
    catalog = catalog_of(table)
    settled = {culture.kith for culture in catalog.cultures}
    legal = [kith for kith in catalog.kiths if kith.name in settled]
    return Choice("a kith", catalog.kiths, legal, "It has no culture in this campaign.")


def other_kith_choice(table: Table, draft: Draft) -> Choice[Kith]:
    kiths, own = catalog_of(table).kiths, first_of(TraitKind.KITH, draft.traits)
    legal = [kith for kith in kiths if kith.name != own]
    if in_force(table, TableRule.KITHS_IN_PLAY, draft.waived):
        chosen = kiths_in_play(table, apart_from=draft.id)
        legal = [kith for kith in legal if kith.name in chosen]
    rule = "Mixed ancestry is with a different kith, and one that another player has chosen."
    return Choice("a kith", kiths, legal, rule)


def ancestral_culture_choice(table: Table, draft: Draft) -> Choice[Culture]:
    cultures, kith = catalog_of(table).cultures, first_of(TraitKind.KITH, draft.traits)
    legal = [culture for culture in cultures if culture.kith == kith]
    rule = (
        f"An ancestral culture belongs to the character's own kith, which is {kith or 'unchosen'}."
    )
    return Choice("a culture", cultures, legal, rule)


def culture_choice(table: Table, waived: tuple[TableRule, ...] = ()) -> Choice[Culture]:
    """The cultures that can be a home, or be placed on the map."""
    legal = cultures = catalog_of(table).cultures
    if in_force(table, TableRule.KITHS_IN_PLAY, waived):
        chosen = kiths_in_play(table)
        legal = tuple(culture for culture in cultures if culture.kith in chosen)
    return Choice("a culture", cultures, legal, "Only cultures of the kiths in play take part.")


class ChooseKith(DraftCommand):
    """Choose the kith that a character was born to. Its trait and boon go on the sheet."""

    kith: Name
    """The kith."""
    mixed_with: Name | None = None
    """For mixed ancestry: the other parent's kith, which another player must have chosen."""

    def revise(self, draft: Draft, table: Table) -> Draft:
        catalog, kith = catalog_of(table), kith_choice(table).take(self.kith).name
        old = first_of(TraitKind.KITH, draft.traits)
        draft = draft.replacing([old], [trait_named(kith, catalog)])
        origins = draft.origins.but(
            mixed_with=self.mixed_with
            and other_kith_choice(table, draft).take(self.mixed_with).name,
            ancestral_culture=draft.origins.ancestral_culture if kith == old else None,
        )
        boons = boons_of(kith, draft.affinities, catalog, draft.boons)
        return draft.but(origins=origins, boons=boons)


class ChooseAncestralCulture(DraftCommand):
    """Choose the culture that a character's ancestors come from. It gives no trait."""

    culture: Name
    """A culture of their own kith."""

    def revise(self, draft: Draft, table: Table) -> Draft:
        culture = ancestral_culture_choice(table, draft).take(self.culture)
        return draft.but(origins=draft.origins.but(ancestral_culture=culture.name))


class ChooseHomeCulture(DraftCommand):
    """Choose the culture that a character was raised in. Its trait goes on the sheet."""

    culture: Name
    """A culture of any kith in play."""

    def revise(self, draft: Draft, table: Table) -> Draft:
        culture = culture_choice(table, draft.waived).take(self.culture)
        old = first_of(TraitKind.CULTURE, draft.traits)
        return draft.replacing([old], [trait_named(culture.name, catalog_of(table))])
