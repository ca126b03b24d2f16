"""One hit of harm, from when it is dealt until it is settled (ruling 4)."""

from enum import auto
from typing import Self

from awen_core.campaign.entities import Entity, Identified
from awen_core.campaign.table import Table
from awen_core.campaign.visibility import Private, Public
from awen_core.edge.bands import EdgeSeverity, band_of
from awen_core.edge.character import MAX_PENDING_HARM, EdgeCharacter
from awen_core.edge.commands import EdgeCommand
from awen_core.edge.effects import EFFECTS, EdgeStep
from awen_core.edge.lines import EdgeAttribute
from awen_core.edge.rolls import EdgeRoll
from awen_core.edge.throws import Amount, EdgeDice, EdgeThrow
from awen_core.refusals import AgainstTheRules, InvalidInput, TooLarge
from awen_core.values import Id, Name, Text, Value, Word


class EdgeHarmStage(Word):
    """Whether harm can still be resisted."""

    PENDING = auto()
    SETTLED = auto()
    UNDONE = auto()


class EdgeResistance(EdgeThrow):
    """A roll against harm."""

    bonus: bool
    """Whether it is the bonus roll, rather than the one paid for with willpower."""
    taken_back: bool = False
    """Whether it has been undone, and so no longer counts."""


class HarmFields(Value):
    character: Public[Id | None]
    """Who suffers it. None for a foe with no sheet."""
    attribute: Public[EdgeAttribute]
    """What it is dealt to."""
    cause: Private[Text] = ""
    """What dealt it. A roll's words are shown only to those who can read them on the roll."""
    roll: Private[Id | None] = None
    """The action that it came of."""
    amount: Public[Amount]
    """The harm before any resistance."""
    faces: Public[tuple[int, ...]] = ()
    """The dice that gave the amount, if the service threw them."""
    entered: Public[bool] = False
    """Whether the amount was entered by hand."""
    edge_spent: Public[Amount] = 0
    """The attribute's edge spent against it."""
    resistances: Public[tuple[EdgeResistance, ...]] = ()
    """The rolls made against it."""
    stage: Public[EdgeHarmStage] = EdgeHarmStage.PENDING
    """Whether it can still be resisted."""
    misfire: Public[Name | None] = None
    """The misfire or malfunction that the GM made of it."""


class EdgeHarmView(HarmFields, Identified):
    """One hit of harm."""

    unresisted: int
    """What is left of it."""
    severity: EdgeSeverity
    """The band that this falls in."""


class EdgeHarm(HarmFields, Entity):
    kind = "edge harm"

    def seen_by(self, table: Table) -> bool:
        if table.viewer.is_guide:
            return True
        if self.character:
            return bool(table.seen(EdgeCharacter, self.character))
        return bool(table.seen(EdgeRoll, self.roll))

    def view(self, table: Table) -> EdgeHarmView:
        roll = table.seen(EdgeRoll, self.roll)
        cause_is_known = table.viewer.is_guide or not self.roll or (roll and roll.dealt(self.id))
        return self.show(
            EdgeHarmView,
            table.viewer,
            roll=roll and roll.id,
            cause=self.cause if cause_is_known else "",
            unresisted=self.unresisted,
            severity=band_of(self.unresisted).severity,
        )

    def undone(self, before: Self | None, after: Self | None) -> Self:
        """No roll vanishes: the dice stay on record, marked."""
        if before is None:
            return self.but(stage=EdgeHarmStage.UNDONE)
        since = self.resistances[len(before.resistances) :]
        marked = (resistance.but(taken_back=True) for resistance in since)
        return before.but(resistances=(*before.resistances, *marked))

    @property
    def standing(self) -> list[EdgeResistance]:
        return [resistance for resistance in self.resistances if not resistance.taken_back]

    @property
    def unresisted(self) -> int:
        return max(0, self.amount - self.edge_spent - sum(r.total for r in self.standing))


def require_pending(table: Table, id: str) -> tuple[EdgeHarm, EdgeCharacter]:
    harm = table.get(EdgeHarm, id)
    if harm.stage is not EdgeHarmStage.PENDING or not harm.character:
        raise AgainstTheRules(f"That harm is already {harm.stage}.")
    return harm, table.get(EdgeCharacter, harm.character)


def measure_harm(table: Table, step: EdgeStep, entered: int | None) -> dict[str, object]:
    """The harm of one step. The GM may enter any amount, and a player what its dice can show."""
    if entered is not None and table.viewer.is_guide:
        return {"amount": entered, "entered": True}
    if step not in EFFECTS:
        raise InvalidInput("Give the harm an amount, or a step of minor, moderate or major.")
    effect = EFFECTS[step]
    if effect.harm_dice:
        throw = EdgeDice(count=effect.harm_dice).thrown(table.dice, entered)
        return {"amount": throw.total, "faces": throw.faces, "entered": throw.entered}
    if entered not in (None, effect.harm):
        table.require_guide(f"make {step} harm anything but {effect.harm}")
    return {"amount": effect.harm}


def deal(table: Table, victim: EdgeCharacter | None, **fields: object) -> EdgeHarm:
    """Harm to a foe with no sheet is only noted."""
    harm = EdgeHarm.model_validate(
        {"id": table.new_id(), "character": victim and victim.id} | fields
    )
    if victim is None:
        return table.put(harm.but(stage=EdgeHarmStage.SETTLED))
    if len(victim.pending_harm) >= MAX_PENDING_HARM:
        raise TooLarge(f"{victim.name} has {MAX_PENDING_HARM} hits waiting. Settle some first.")
    table.put(victim.but(pending_harm=(*victim.pending_harm, harm.id)))
    return table.put(harm)


class EdgeDealHarm(EdgeCommand):
    """Deal harm outside a roll. It waits to be resisted and settled."""

    character: Id
    """Who suffers it."""
    attribute: EdgeAttribute
    """What it is dealt to."""
    step: EdgeStep = EdgeStep.NONE
    """Its size: MINOR is 1, MODERATE 1d6 and MAJOR 2d6. Without a step, give `amount`."""
    amount: Amount | None = None
    """Any amount, in place of a step."""
    cause: Text = ""
    """What deals it."""

    def apply(self, table: Table) -> EdgeHarm:
        victim = table.get(EdgeCharacter, self.character)
        measure = measure_harm(table, self.step, self.amount)
        return deal(table, victim, attribute=self.attribute, cause=self.cause, **measure)
