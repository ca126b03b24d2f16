"""The character record sheet."""

from typing import Annotated, Any

from pydantic import Field

from awen_core.campaign.entities import Concealable, Entity, Identified
from awen_core.campaign.portraits import Portrait
from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.table import Table
from awen_core.campaign.visibility import GuideOnly, Private, Public
from awen_core.catalog.catalog import look_up
from awen_core.catalog.costs import GearEffect
from awen_core.catalog.entries import Boon, BoonEffect
from awen_core.catalog.mechanics import Form, Limit
from awen_core.characters.gear import Gear, gear_among
from awen_core.characters.injury_families import InjuryFamily
from awen_core.characters.tactics import Tactics
from awen_core.characters.timers import Timer
from awen_core.characters.traits import Trait, trait_among
from awen_core.characters.wealth import STARTING_WEALTH, Wealth
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id, Name, Text, Value

MAX_THREAT = 60

Threat = Annotated[int, Field(ge=0, le=MAX_THREAT)]


class GrantedBoon(Boon):
    """A boon on a sheet. It carries its own rules, so changing the catalog cannot break it."""

    source: Name
    """The kith or affinity that gave it."""


class Origins(Value):
    """The parts of a character's past that give no trait."""

    mixed_with: Name | None = None
    """For mixed ancestry: the kith of the parent they do not take after."""
    ancestral_culture: Name | None = None
    """The culture that their ancestors come from."""
    career: tuple[Name, ...] = ()
    """Their first three vocations, in the order they followed them."""
    career_note: Text = ""
    """How they moved from one to another."""


class SetAside(Value):
    """The dice of an assisting roll, waiting to be given away."""

    faces: tuple[int, ...]
    """The faces not yet given, highest first."""
    allies: tuple[Id, ...]
    """Whom they are for. Empty means anyone."""
    boons: tuple[Name, ...]
    """The boons that fired on the roll."""
    entered: bool
    """Whether they are the table's own dice."""
    this_round: bool = True
    """Whether they were rolled in this round, and so cannot be rolled again yet."""
    limits: tuple[Limit, ...] = ()
    """The limits of the praxes that were called, which also limit whom the dice can help."""


class CharacterFields(Value):
    name: Public[Name]
    """The character's name."""
    player: Public[Id | None] = None
    """The seat that plays them. None if the Guide does."""
    notes: Public[Text] = ""
    """Anything else on the sheet."""
    portrait: Public[Portrait | None] = None
    """The http or https address of their picture."""
    traits: Public[tuple[Trait, ...]] = ()
    """The ten traits, highest rating first."""
    threat: Private[Threat | None] = None
    """For an opponent with no traits: the dice that they roll, unless those are hidden."""
    threat_hidden: Public[bool] = False
    """Whether the threat is kept from the table."""
    origins: Public[Origins] = Origins()
    """Their ancestry and career."""
    boons: Public[tuple[GrantedBoon, ...]] = ()
    """The boons of their kith and affinities."""
    wealth: Public[Wealth] = STARTING_WEALTH
    """What they have to spend."""
    gear: Public[tuple[Gear, ...]] = Field((), max_length=200)
    """Exceptional gear and assistants."""
    injuries: Private[tuple[InjuryFamily, ...]] = Field((), max_length=50)
    """What ails them, by family."""
    out_of_play: Public[Timer | None] = None
    """How long they are out of play."""
    set_aside: Private[SetAside | None] = None
    """The dice that they have rolled to help others."""
    forms: Public[tuple[Name, ...]] = ()
    """The praxes whose form they have taken: animal features, or a familiar in a body."""
    tactics: GuideOnly[Tactics | None] = None
    """For an opponent that plays itself: how. Null for everyone but the Guide."""


class CharacterView(Concealable, CharacterFields, Identified):
    """A character's record sheet."""

    ruleset: Ruleset = Ruleset.AWEN
    """The game that the sheet is for."""


class Character(Concealable, CharacterFields, Entity):
    kind = "character"
    limit = 2000
    keeps_views = True
    verbatim = frozenset({"portrait"})

    def seen_by(self, table: Table) -> bool:
        return not self.hidden or table.viewer.speaks_for(self.player)

    def view(self, table: Table) -> CharacterView:
        aside = self.set_aside if self.shows_threat(table) else None
        return self.show(
            CharacterView,
            table.viewer,
            threat=self.threat if self.shows_threat(table) else None,
            injuries=[_as_seen(family, table) for family in self.injuries],
            set_aside=aside and aside.but(allies=table.known(Character, aside.allies)),
        )

    def visibility_key(self, table: Table) -> object:
        return self.name, self.shows_threat(table), {trait.name for trait in self.traits}

    def writing(self) -> dict[str, Any]:
        texts = self.model_dump(include={"notes", "guide_notes", "traits", "boons"})
        return texts | {"gear": [gear.description for gear in self.gear]}

    def shows_threat(self, table: Table) -> bool:
        return not self.threat_hidden or may_control(table, self)

    @property
    def is_bound(self) -> bool:
        return any(family.holds for family in self.injuries)

    @property
    def tactics_in_force(self) -> Tactics | None:
        """Nobody plays themselves while they have a player, or a binder to serve."""
        return None if self.player or self.is_bound else self.tactics

    def boon(self, effect: BoonEffect) -> GrantedBoon | None:
        return next((boon for boon in self.boons if boon.effect is effect), None)

    def familiar(self, praxis: Trait) -> GrantedBoon | None:
        """The spirit that comes with a praxis's affinity."""
        assistants = (boon for boon in self.boons if boon.effect is BoonEffect.ASSISTANT)
        return next((boon for boon in assistants if boon.source == praxis.affinity), None)

    def embodiment(self, familiar: GrantedBoon) -> Trait | None:
        """The praxis through which a familiar is now in a corpse or an animal."""
        taken = (t for t in self.traits if t.rules.form is Form.EMBODIED and t.name in self.forms)
        return next((trait for trait in taken if trait.affinity == familiar.source), None)

    def family(self, name: str) -> InjuryFamily:
        return look_up(name, self.injuries, f"among {self.name}'s injuries")

    def bearing(self, family: InjuryFamily) -> "Character":
        """The sheet with one family of injuries rewritten. An empty family is gone."""
        families = {old.name: old for old in self.injuries} | {family.name: family}
        return self.but(injuries=[kept for kept in families.values() if kept.ratings])

    def trait(self, name: str) -> Trait:
        return trait_among(name, self.traits, self.name)

    def item(self, id_or_name: str, effect: GearEffect | None = None) -> Gear:
        """A piece of their gear. Of several with one name, the one with the wanted effect."""
        return gear_among(id_or_name, self.gear, self.name, effect)

    def without(self, item: Gear) -> "Character":
        return self.but(gear=[gear for gear in self.gear if gear.id != item.id])


def _as_seen(family: InjuryFamily, table: Table) -> InjuryFamily:
    binding = family.binding
    if binding and not table.seen(Character, binding.binder):
        binding = binding.but(binder=None)
    lockouts = [lockout for lockout in family.lockouts if table.seen(Character, lockout.healer)]
    return family.but(binding=binding, lockouts=lockouts)


def check_in_play(character: Character) -> None:
    if character.out_of_play:
        raise AgainstTheRules(f"{character.name} is out of play {character.out_of_play.words}.")


def may_control(table: Table, character: Character) -> bool:
    """Whether the viewer may roll for a character: their own, or a creature that theirs binds."""
    return table.viewer.is_guide or any(map(table.viewer.speaks_for, seats_of(table, character)))


def seats_of(table: Table, character: Character) -> list[Id]:
    """The seats that may roll for a character."""
    bindings = [f.binding for f in character.injuries if f.binding and character.threat is not None]
    binders = (table.find(Character, binding.binder) for binding in bindings if binding.holds)
    return [each.player for each in (character, *binders) if each and each.player]


def require_control(table: Table, id: str) -> Character:
    character = table.get(Character, id)
    return character if may_control(table, character) else played(table, id)


def played(table: Table, id: str) -> Character:
    """A character that the viewer may act for."""
    character = table.get(Character, id)
    table.require_seat(character.player, character.name)
    return character
