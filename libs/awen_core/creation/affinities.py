"""Choosing two affinities and a praxis for each (section 3)."""

from pydantic import Field

from awen_core.campaign.table import Table
from awen_core.catalog.entries import Affinity, Praxis
from awen_core.catalog.homebrew import catalog_of
from awen_core.characters.traits import TraitKind, first_of, trait_named
from awen_core.creation.choices import Choice
from awen_core.creation.drafts import Draft, DraftCommand
from awen_core.creation.sheets import AFFINITIES, boons_of
from awen_core.names import listed
from awen_core.refusals import AgainstTheRules
from awen_core.values import Name


def affinity_choice(table: Table) -> Choice[Affinity]:
    catalog = catalog_of(table)
    practised = {praxis.affinity for praxis in catalog.praxes}
    legal = [affinity for affinity in catalog.affinities if affinity.name in practised]
    return Choice("an affinity", catalog.affinities, legal, "It has no praxis in this campaign.")


def praxis_choice(table: Table, draft: Draft) -> Choice[Praxis]:
    praxes = catalog_of(table).praxes
    legal = [p for p in praxes if p.affinity in draft.affinities and p.name not in draft.further]
    held = listed(draft.affinities) or "none yet"
    rule = f"A praxis is taken once, and needs its affinity. This character has {held}."
    return Choice("a praxis", praxes, legal, rule)


class ChooseAffinities(DraftCommand):
    """Choose a character's affinities, and gain their boons. Praxes of any others are dropped."""

    affinities: tuple[Name, ...] = Field(max_length=20)
    """Both affinities, or just the first while the choice goes round the table."""

    def revise(self, draft: Draft, table: Table) -> Draft:
        choice = affinity_choice(table)
        chosen = [choice.take(name).name for name in self.affinities]
        if len(chosen) > AFFINITIES or len(set(chosen)) < len(chosen):
            raise AgainstTheRules("A character has two different affinities.", choice.options)
        kith = first_of(TraitKind.KITH, draft.traits)
        boons = boons_of(kith, chosen, catalog_of(table), draft.boons)
        kept = [trait for trait in draft.traits if trait.affinity in (None, *chosen)]
        return draft.with_traits(kept).but(affinities=chosen, boons=boons)


class ChoosePraxis(DraftCommand):
    """Choose the praxis for one of a character's affinities, in place of any earlier choice."""

    praxis: Name
    """The praxis."""

    def revise(self, draft: Draft, table: Table) -> Draft:
        praxis = praxis_choice(table, draft).take(self.praxis)
        trait = trait_named(praxis.name, catalog_of(table))
        return draft.replacing([draft.first_praxis(praxis.affinity)], [trait])
