"""Declaring an action, and responding to it in kind (section 6, "Opposition")."""

from typing import Annotated, TypeVar

from pydantic import AfterValidator, Field

from awen_core.campaign.table import Table
from awen_core.catalog.entries import Sphere
from awen_core.catalog.triggers import DECLARABLE, Circumstance
from awen_core.characters.character import Character, directed
from awen_core.exchange.footing import Footing
from awen_core.exchange.record import Figure, Hand, Manner, Party, Record, Stage
from awen_core.exchange.stakes import Outcome, Stakes
from awen_core.exchange.standing import check_standing
from awen_core.injuries.families import InjurySpec, family_for
from awen_core.names import listed
from awen_core.projects.projects import unfinished
from awen_core.projects.rune_duels import RuneDuel
from awen_core.refusals import AgainstTheRules, InvalidInput
from awen_core.values import Id, Text, Value

R = TypeVar("R", bound=Record)

_AIMED = (Outcome.INJURE, Outcome.CURSE, Outcome.OUT_OF_PLAY)
_RESPONSES = (Outcome.YES_OR_NO, Outcome.INJURE, Outcome.OUT_OF_PLAY)


def _declarable(fact: Circumstance) -> Circumstance:
    if fact not in DECLARABLE:
        raise ValueError(
            f"follows from the stakes. Declare {listed((c.name for c in DECLARABLE), 'or')}"
        )
    return fact


class Intent(Value):
    """What one side is trying to do."""

    action: Text = ""
    """The action or response, in the table's words."""
    sphere: Sphere | None = None
    """Its general type. By default, that of the injuries at stake."""
    manner: Manner | None = None
    """For an attack: how it is made."""
    stakes: Stakes = Stakes()
    """What a win does. By default, yes or no."""
    circumstances: tuple[Annotated[Circumstance, AfterValidator(_declarable)], ...] = Field(
        (), max_length=len(DECLARABLE)
    )
    """Facts that boons and injuries depend on. They hold for both sides."""


def hand_of(table: Table, character: Id | None, threat: int | None) -> Hand:
    if (character is None) == (threat is None):
        raise InvalidInput("A side is either a character or a threat. Give one of the two.")
    return figure_hand(directed(table, character)) if character else Hand(threat=threat)


def figure_hand(character: Character) -> Hand:
    return Hand(who=Figure.of(character))


def declared(table: Table, actor: Hand, intent: Intent, target: Id | None, *, turn: bool) -> Record:
    """A new exchange. Projects, injuries and a rune duel's rival respond by themselves."""
    outcome = intent.stakes.outcome
    if outcome in (Outcome.HOLD_OFF, Outcome.LOCK_OUT):
        raise InvalidInput(
            f"{outcome.name} is never declared. It comes with a series or a healing."
        )
    if outcome in (Outcome.HEAL, Outcome.PROGRESS, Outcome.DUEL, Outcome.CURSE) and not actor.who:
        raise InvalidInput(f"Only a character can play for {outcome.name}, not a bare threat.")
    foe = table.get(Character, target) if target else None
    if outcome in _AIMED and foe is None:
        raise InvalidInput(f"The outcome {outcome.name} needs a target.")
    if foe and actor.who and foe.id == actor.who.id and outcome is not Outcome.HEAL:
        raise InvalidInput("A character cannot oppose themselves.")
    record = Record(actor=actor, opposition=figure_hand(foe) if foe else Hand(), takes_turn=turn)
    record = _intending(table, record, Party.ACTOR, intent)
    if opposition := _standing_opposition(Footing(table, record, Party.ACTOR), foe):
        record = record.but(stage=Stage.CALLING, opposition=opposition)
    check_standing(Footing(table, record, Party.ACTOR))
    return record


def responded(table: Table, record: R, hand: Hand, intent: Intent) -> R:
    if intent.stakes.outcome not in _RESPONSES:
        raise AgainstTheRules(
            "A response foils the action or injures the actor. Anything else takes your own turn."
        )
    if intent.stakes.outcome in _AIMED and not record.actor.who:
        raise AgainstTheRules("A bare threat takes no injuries. Make it an opponent first.")
    if hand.who and hand.who == record.actor.who:
        raise InvalidInput("A character cannot oppose themselves.")
    record = record.but(stage=Stage.CALLING, opposition=hand)
    record = _intending(table, record, Party.OPPOSITION, intent)
    check_standing(Footing(table, record, Party.OPPOSITION))
    return record


def _intending(table: Table, record: R, party: Party, intent: Intent) -> R:
    side, stakes = Footing(table, record, party), intent.stakes
    if stakes.outcome is Outcome.OUT_OF_PLAY:
        table.require_guide("put someone out of play with a roll")
    if stakes.injury:
        stakes = stakes.but(
            injury=_resolved(side, stakes, stakes.injury, intent.sphere or record.sphere)
        )
    sphere = intent.sphere
    if stakes.harm and party is Party.ACTOR:
        sphere = sphere or stakes.harm.type
    elif stakes.harm and side.character:  # A threat can hurt in any way, but not a character.
        sphere = stakes.harm.type
    if record.sphere and sphere not in (None, record.sphere):
        raise AgainstTheRules(
            f"The action is {record.sphere}, so the response must be {record.sphere} too. "
            f"A {sphere} answer is an action for your own turn."
        )
    record = record.with_hand(party, action=intent.action, manner=intent.manner, stakes=stakes)
    facts = dict.fromkeys((*record.circumstances, *intent.circumstances))
    return record.but(sphere=record.sphere or sphere, circumstances=tuple(facts))


def _resolved(side: Footing, stakes: Stakes, spec: InjurySpec, sphere: Sphere | None) -> InjurySpec:
    """The family in the stakes, with its proper name, type and causes."""
    bearer = side.facing.sheet or side.sheet
    assert bearer
    if stakes.outcome is Outcome.HEAL:
        return InjurySpec.of(bearer.family(spec.name))
    family = family_for(spec, bearer.injuries, sphere)
    family.check_inflictable()
    return InjurySpec.of(family, causes=spec.causes or family.causes)


def _standing_opposition(actor: Footing, foe: Character | None) -> Hand | None:
    table, stakes, who = actor.table, actor.hand.stakes, actor.hand.who
    if stakes.outcome is Outcome.HEAL and stakes.injury:
        patient = Figure.of(foe) if foe else who
        resisting = Stakes(outcome=Outcome.LOCK_OUT)
        return Hand(who=patient, family=stakes.injury.name, stakes=resisting, ready=True)
    if stakes.project and actor.character:
        project, risk = unfinished(table, stakes.project), Stakes()
        if foe:
            raise InvalidInput("A project is opposed by its own threat, so it takes no target.")
        if project.mishap:
            family = family_for(project.mishap, actor.character.injuries)
            risk = Stakes(outcome=Outcome.INJURE, injury=InjurySpec.of(family))
        return Hand.of(project, stakes=risk, ready=True)
    if stakes.duel and who:
        duel = table.get(RuneDuel, stakes.duel)
        if who.id not in (duel.challenger, duel.rival):
            raise AgainstTheRules(f"{who.name} is not playing in that rune duel.")
        rival = duel.rival if who.id == duel.challenger else duel.challenger
        return figure_hand(table.get(Character, rival)).but(stakes=stakes)
    return None
