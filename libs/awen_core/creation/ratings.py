"""Moving traits between the spots on a sheet, and giving them descriptors (sections 1 and 5)."""

from pydantic import Field

from awen_core.campaign.table import Table
from awen_core.creation.drafts import Draft, DraftCommand
from awen_core.refusals import AgainstTheRules
from awen_core.values import Name


class PlaceTrait(DraftCommand):
    """Move a trait to an empty spot. A new trait takes the highest one until it is moved."""

    trait: Name
    """The trait."""
    rating: int = Field(ge=1, le=4)
    """Its new rating."""

    def revise(self, draft: Draft, table: Table) -> Draft:
        moved = draft.trait(self.trait)
        if self.rating not in (moved.rating, *draft.free_ratings()):
            raise AgainstTheRules(
                f"Every spot rated {self.rating} is taken. Swap {moved.name} with a trait there.",
                (trait.name for trait in draft.traits if trait.rating == self.rating),
            )
        return draft.with_traits(
            trait.but(rating=self.rating) if trait == moved else trait for trait in draft.traits
        )


class SwapTraits(DraftCommand):
    """Give two traits each other's ratings."""

    trait: Name
    """One trait."""
    other: Name
    """The other one."""

    def revise(self, draft: Draft, table: Table) -> Draft:
        one, other = draft.trait(self.trait), draft.trait(self.other)
        ratings = {one.name: other.rating, other.name: one.rating}
        return draft.with_traits(t.but(rating=ratings.get(t.name, t.rating)) for t in draft.traits)


class DescribeTrait(DraftCommand):
    """Give a trait a word of personality, as in "Taciturn Jotunn"."""

    trait: Name
    """The trait."""
    descriptor: Name | None = None
    """The word, or null to remove it."""

    def revise(self, draft: Draft, table: Table) -> Draft:
        described = draft.trait(self.trait)
        return draft.with_traits(
            t.but(descriptor=self.descriptor) if t == described else t for t in draft.traits
        )
