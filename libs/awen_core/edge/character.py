"""An Edge character's sheet, and spending from it."""

from enum import auto
from typing import Annotated, Any, Self

from pydantic import Field

from awen_core.campaign.entities import Concealable, Entity, Identified
from awen_core.campaign.portraits import Portrait
from awen_core.campaign.regions import Place, StoredPlace, seen_place
from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.table import Table
from awen_core.campaign.visibility import Private, Public
from awen_core.edge.lines import (
    Assets,
    EdgeAsset,
    EdgeAttribute,
    EdgeEntry,
    EdgePool,
    EdgePoolKind,
    EdgeTrack,
    Entries,
    Names,
    Pools,
    added,
    named,
    written,
)
from awen_core.edge.throws import Amount
from awen_core.edge.wealth import TIERS, Tier, Vinmarh
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id, Name, Text, Value, Word

MAX_PENDING_HARM = 50

Attributes = Annotated[tuple[EdgeAttribute, ...], Field(max_length=len(EdgeAttribute))]
Ticks = Annotated[int, Field(ge=0, le=1_000_000)]


class EdgeFate(Word):
    """Whether a character can still act."""

    LIVING = auto()
    DEAD = auto()
    BROKEN = auto()


class ProfileFields(Value):
    name: Public[Name]
    """The character's name."""
    player: Public[Id | None] = None
    """The seat that plays them. None if the GM does."""
    archetype: Public[Name | None] = None
    """What their advancements are drawn from."""
    notes: Public[Text] = ""
    """Anything else on the sheet."""
    portrait: Public[Portrait | None] = None
    """The http or https address of their picture."""
    search_questions: Public[Names] = ()
    """The questions that they can always ask in a Search."""
    bonus_resistance: Public[Attributes] = ()
    """The attributes for which a special feature gives them the bonus resistance roll."""
    wealth: Public[Tier] = 0
    """Their tier of Wealth."""
    vinmarh: Public[Vinmarh] = 0
    """Their ready money."""
    assets: Public[Assets] = ()
    """What they own."""
    entries: Public[Entries] = ()
    """Traumas, scars, criticals, shortages, advancements, somnus and allies' quests."""


class SheetFields(ProfileFields):
    endurance: Public[EdgeTrack]
    """Their Endurance edge."""
    ego: Public[EdgeTrack]
    """Their Ego edge."""
    focus: Public[EdgeTrack]
    """Their Focus edge."""
    resources: Public[EdgeTrack]
    """Their Resources edge."""
    willpower: Public[EdgeTrack]
    """Their own willpower."""
    temporary_willpower: Public[Amount] = 0
    """Willpower from a Rally. It is spent first."""
    pools: Public[Pools] = ()
    """Advantages, disadvantages and wounds."""
    fate: Public[EdgeFate] = EdgeFate.LIVING
    """Whether they can still act."""
    place: Place | None = None
    """Where they last travelled to."""
    downtime_ticks: Public[Ticks] = 0
    """The ticks of downtime that they have used."""
    pending_harm: Public[tuple[Id, ...]] = Field((), max_length=MAX_PENDING_HARM)
    """Harm that has been dealt to them and not yet settled, oldest first."""


class EdgeCharacterView(Concealable, SheetFields, Identified):
    """The sheet of a character in Edge."""

    ruleset: Ruleset = Ruleset.EDGE
    """The game that the sheet is for."""
    wealth_name: str
    """What their tier of Wealth is called."""
    wound_edge: int
    """What their wounds are worth in all, emptied or not. Every five makes a Trauma."""


class EdgeCharacter(Concealable, SheetFields, Entity):
    kind = "edge character"
    limit = 2000
    verbatim = frozenset({"portrait"})

    place: Private[StoredPlace | None] = None

    def seen_by(self, table: Table) -> bool:
        return table.viewer.speaks_for(self.player) or not self.hidden

    def view(self, table: Table) -> EdgeCharacterView:
        return self.show(
            EdgeCharacterView,
            table.viewer,
            place=seen_place(table, self.place),
            wealth_name=TIERS[self.wealth].name,
            wound_edge=self.wound_edge,
        )

    def writing(self) -> dict[str, Any]:
        texts = self.model_dump(include={"notes", "guide_notes"})
        return texts | {"entries": [entry.description for entry in self.entries]}

    @property
    def wound_edge(self) -> int:
        return sum(pool.maximum for pool in self.pools if pool.kind is EdgePoolKind.WOUND)

    def track(self, attribute: EdgeAttribute) -> EdgeTrack:
        track: EdgeTrack = getattr(self, attribute)
        return track

    def pool(self, name: str) -> EdgePool:
        return named(name, self.pools, f"among {self.name}'s pools")

    def entry(self, name: str) -> EdgeEntry:
        return named(name, self.entries, f"among {self.name}'s entries")

    def asset(self, name: str) -> EdgeAsset:
        return named(name, self.assets, f"among {self.name}'s assets")

    def with_pool(
        self, name: str, kind: EdgePoolKind, edge: int, attribute: EdgeAttribute | None = None
    ) -> Self:
        pool = EdgePool(name=name, kind=kind, current=edge, maximum=edge, attribute=attribute)
        return self.but(pools=added(self.pools, pool))

    def with_entries(self, *entries: EdgeEntry) -> Self:
        return self.but(entries=added(self.entries, *entries))

    def spending_edge(self, attribute: EdgeAttribute, edge: int) -> Self:
        track = self.track(attribute)
        left = self._less(track.current, edge, f"{attribute.title()} edge")
        return self.but(**{attribute.value: track.but(current=left)})

    def spending_from(self, name: str, edge: int) -> Self:
        pool = self.pool(name)
        left = self._less(pool.current, edge, f"edge in {pool.name}")
        return self.but(pools=written(self.pools, pool.but(current=left)))

    def spending_willpower(self, willpower: int) -> Self:
        left = self._less(self.willpower.current + self.temporary_willpower, willpower, "willpower")
        own = min(self.willpower.current, left)
        return self.but(willpower=self.willpower.but(current=own), temporary_willpower=left - own)

    def spending_vinmarh(self, vinmarh: int) -> Self:
        return self.but(vinmarh=self._less(self.vinmarh, vinmarh, "Vinmarh"))

    def _less(self, held: int, spent: int, what: str) -> int:
        if spent > held:
            raise AgainstTheRules(f"{self.name} has {held} {what}, and this takes {spent}.")
        return held - spent


def require_played(table: Table, id: str) -> EdgeCharacter:
    """A character that the viewer may act for."""
    character = table.get(EdgeCharacter, id)
    table.require_seat(character.player, character.name)
    return character


def require_able(character: EdgeCharacter) -> EdgeCharacter:
    if character.fate is not EdgeFate.LIVING:
        raise AgainstTheRules(
            f"{character.name} is {character.fate}. Only the GM can change that, on the sheet."
        )
    return character
