"""Where one side stands in an exchange: who they are, whom they face, and which boons fire."""

from awen_core.caching import cached_attribute
from awen_core.campaign.table import Table
from awen_core.catalog.costs import GearEffect
from awen_core.catalog.entries import BoonEffect, Sphere
from awen_core.catalog.triggers import Circumstance, Trigger
from awen_core.characters.character import Character, GrantedBoon
from awen_core.characters.gear import Gear
from awen_core.characters.injury_families import InjuryFamily, family_for
from awen_core.characters.traits import Trait
from awen_core.exchange.record.actions import Action, Activity, action_of
from awen_core.exchange.record.calls import Call, Source
from awen_core.exchange.record.stakes import Outcome
from awen_core.exchange.record.state import ExchangeState, Party
from awen_core.projects.projects import Project, reprice
from awen_core.projects.rune_duels import RuneDuel
from awen_core.refusals import AgainstTheRules


class ExchangeSide:
    """Reads each sheet once. Make a new one after changing a sheet."""

    def __init__(self, table: Table, record: ExchangeState, party: Party) -> None:
        self.table, self.record, self.party = table, record, party
        self.hand = hand = record.hand(party)
        self.sheet = table.find(Character, hand.who.id) if hand.who else None
        """The side's character or, where the side is injuries, their bearer."""
        self.character = None if hand.family else self.sheet

    @cached_attribute
    def facing(self) -> "ExchangeSide":
        return ExchangeSide(self.table, self.record, self.party.other)

    @cached_attribute
    def action(self) -> Action:
        return action_of(self.record, self.party)

    def calling(self, calls: list[Call]) -> "ExchangeSide":
        """Where this side would stand had it made these calls."""
        return ExchangeSide(self.table, self.record.with_hand(self.party, calls=calls), self.party)

    @property
    def lapse(self) -> str | None:
        """What this side needs that has gone since it was declared, if anything has."""
        hand = self.hand
        if hand.who and not self.sheet:
            return "A character in this exchange has been deleted."
        if hand.family and not self.family:
            return "Those injuries are gone."
        project = self.project if hand.stakes.project else None
        if hand.stakes.project and not (project and self.table.find(Character, project.character)):
            return "That project has been abandoned."
        if project and not project.needed:
            return "That project is already finished."
        if hand.stakes.duel and (not self.duel or self.duel.winner):
            return "That rune duel is over."
        return None

    def check_whole(self) -> None:
        if lapse := self.lapse or self.facing.lapse:
            raise AgainstTheRules(f"{lapse} Cancel the exchange.")

    @property
    def family(self) -> InjuryFamily | None:
        sheet, name = self.sheet, self.hand.family
        return next((f for f in sheet.injuries if f.name == name), None) if sheet else None

    @property
    def threat(self) -> int:
        """The dice in hand before anything is called (rulings 7 and 25)."""
        return self.hand.threat or (self.character and self.character.threat) or 0

    @cached_attribute
    def project(self) -> Project | None:
        project = self.table.find(Project, self.hand.stakes.project)
        return project and reprice(self.table, project)

    @property
    def duel(self) -> RuneDuel | None:
        return self.table.find(RuneDuel, self.hand.stakes.duel)

    @cached_attribute
    def called(self) -> list[Trait]:
        names = {call.name for call in self.hand.calls if call.source is Source.TRAIT}
        return [t for t in self.character.traits if t.name in names] if self.character else []

    def gear(self, id_or_name: str | None, effect: GearEffect) -> Gear:
        if not (self.character and id_or_name):
            raise AgainstTheRules("Only a character has gear.")
        item = self.character.item(id_or_name, effect)
        if item.effect is not effect:
            fitting = (gear.name for gear in self.character.gear if gear.effect is effect)
            raise AgainstTheRules(f"{item.name} is no {effect.replace('_', ' ')}.", fitting)
        return item

    def stakes_on(self, outcome: Outcome) -> Sphere | None:
        """The type of the injuries that this side would inflict or heal, if it has that outcome."""
        stakes = self.hand.stakes
        return stakes.injury.type if stakes.injury and stakes.outcome is outcome else None

    @property
    def stakes_a_binding(self) -> bool:
        harm, victim = self.hand.stakes.harm, self.facing.sheet
        return bool(harm and family_for(harm, victim.injuries if victim else ()).binds)

    @property
    def deals_blows(self) -> bool:
        """Whether it has declared a physical attack, other than one to bind its target."""
        wounds = self.stakes_on(Outcome.INJURE) is Sphere.PHYSICAL
        return bool(wounds or self.hand.manner) and not self.stakes_a_binding

    @cached_attribute
    def circumstances(self) -> set[Circumstance]:
        """All that holds of this side: what was declared, and what follows from the stakes."""
        feared, project = self.facing.hand.stakes.harm, self.project
        made = project.gear.effect if project and project.gear else None
        frost = any(trait.rules.backlash_causes for trait in self.facing.called)
        fighting = any(
            side.action.activity is Activity.ATTACK
            and side.action.may_be_physical
            and (side.character or side.hand.manner)
            for side in (self, self.facing)
        )
        follows = {
            Circumstance.FACING_WOUNDS: self.facing.stakes_on(Outcome.INJURE) is Sphere.PHYSICAL,
            Circumstance.FACING_PRIVATION: feared and (feared.causes or frost),
            Circumstance.HEALING_OWN_BODY: self.stakes_on(Outcome.HEAL) is Sphere.PHYSICAL
            and self.sheet == self.facing.sheet,
            Circumstance.BUILDING_DICE: made in (GearEffect.PLACE_DIE, GearEffect.TRAIT),
            Circumstance.UNHURRIED: project and project.unhurried,
        }
        held = {*self.declared, *(fact for fact, true in follows.items() if true)}
        return held - {Circumstance.UNHURRIED} if fighting else held

    @property
    def declared(self) -> list[Circumstance]:
        """The declared circumstances that are about this side, whichever side declared them."""
        about = (
            fact
            for declarer in (self, self.facing)
            for fact in self.record.declared_by(declarer.party)
            if fact is Circumstance.UNHURRIED or _subject(fact, declarer).party is self.party
        )
        return list(dict.fromkeys(about))

    def holds(self, trigger: Trigger) -> bool:
        return (
            (not trigger.traits or any(t.name in trigger.traits for t in self.called))
            and (not trigger.affinity or any(t.affinity == trigger.affinity for t in self.called))
            and (not trigger.circumstances or bool(self.circumstances & {*trigger.circumstances}))
        )

    def fired(self, effect: BoonEffect) -> list[GrantedBoon]:
        """The character's boons of one effect whose triggers hold, strongest first."""
        boons = self.character.boons if self.character else ()
        fired = [boon for boon in boons if boon.effect is effect and self.holds(boon.trigger)]
        return sorted(fired, key=lambda boon: -boon.amount)

    def is_immune_to(self, sigil: str | None) -> bool:
        """A Sigilite is safe from the direct effects of the sigils that they know."""
        character = self.character
        if not (character and character.boon(BoonEffect.AURAS)):
            return False
        knows = any(trait.name == sigil and trait.rules.aura for trait in character.traits)
        return knows and Circumstance.INDIRECT not in self.circumstances


def _subject(fact: Circumstance, declarer: ExchangeSide) -> ExchangeSide:
    """The side that a declared circumstance is about: the one on the receiving end (ruling 50)."""
    other = declarer.facing
    actor, opposition = (declarer, other) if declarer.party is Party.ACTOR else (other, declarer)
    if fact is Circumstance.ASSISTING:
        return actor
    if actor.action.activity is Activity.HEALING and actor.sheet != opposition.sheet:
        return opposition
    if not (declarer.hand.is_character and other.hand.is_character):
        return declarer if declarer.hand.is_character else other
    attacks = declarer.action.activity is Activity.ATTACK
    if fact is Circumstance.INDIRECT:
        return other if attacks else declarer
    if actor.action.activity is Activity.ATTACK:
        return opposition
    if fact is Circumstance.URGED_TO_OBEY:
        sworn = opposition.sheet and opposition.sheet.boon(BoonEffect.OATH)
        return opposition if sworn else actor
    return other if attacks else declarer
