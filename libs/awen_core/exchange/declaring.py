"""Declaring an action, and responding to it in kind (section 6, "Opposition")."""

from typing import Annotated, TypeVar

from pydantic import AfterValidator, Field

from awen_core.campaign.table import Table
from awen_core.catalog.entries import Sphere
from awen_core.catalog.triggers import DECLARABLE, Circumstance
from awen_core.characters.character import Character, check_in_play, directed
from awen_core.exchange.footing import Footing
from awen_core.exchange.record import Figure, Hand, Manner, Party, Record, Stage
from awen_core.exchange.stakes import Outcome, Stakes
from awen_core.exchange.standing import check_standing
from awen_core.injuries.families import InjurySpec, at_stake, family_for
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
    foe = table.get(Character, target) if target else None
    _check_aim(actor, intent.stakes.outcome, foe)
    record = Record(actor=actor, opposition=figure_hand(foe) if foe else Hand(), takes_turn=turn)
    record = _intending(table, record, Party.ACTOR, intent)
    if opposition := _standing_opposition(Footing(table, record, Party.ACTOR), foe):
        record = record.but(stage=Stage.CALLING, opposition=opposition)
    check_standing(Footing(table, record, Party.ACTOR))
    return record


def _check_aim(actor: Hand, outcome: Outcome, foe: Character | None) -> None:
    if outcome in (Outcome.HOLD_OFF, Outcome.LOCK_OUT):
        raise InvalidInput(f"{outcome.name} is never declared. Injuries bring it with them.")
    if outcome in (Outcome.HEAL, Outcome.PROGRESS, Outcome.DUEL, Outcome.CURSE) and not actor.who:
        raise InvalidInput(f"Only a character can play for {outcome.name}, not a bare threat.")
    if outcome in _AIMED and foe is None:
        raise InvalidInput(f"The outcome {outcome.name} needs a target.")
    if foe and outcome is not Outcome.HEAL:
        if actor.is_of(Figure.of(foe)):
            raise InvalidInput("A character cannot oppose themselves.")
        check_in_play(foe)


def responded(table: Table, record: R, hand: Hand, intent: Intent) -> R:
    Footing(table, record, Party.ACTOR).check_whole()
    if intent.stakes.outcome not in _RESPONSES:
        raise AgainstTheRules(
            "A response foils the action or injures the actor. Anything else takes your own turn."
        )
    if intent.stakes.outcome in _AIMED and not record.actor.who:
        raise AgainstTheRules("A bare threat takes no injuries. Make it an opponent first.")
    if hand.is_of(record.actor.who):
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
    sphere = _sphere(side, intent.sphere, stakes.harm)
    if record.sphere and sphere not in (None, record.sphere):
        raise AgainstTheRules(
            f"The action is {record.sphere}, so the response must be {record.sphere} too. "
            f"A {sphere} answer is an action for your own turn."
        )
    record = record.with_hand(party, action=intent.action, manner=intent.manner, stakes=stakes)
    facts = dict.fromkeys((*record.circumstances, *intent.circumstances))
    return record.but(sphere=record.sphere or sphere, circumstances=tuple(facts))


def _sphere(side: Footing, said: Sphere | None, harm: InjurySpec | None) -> Sphere | None:
    """A bare threat can hurt in any way. A character wounds only by physical means (ruling 45)."""
    if not harm or not (side.character or side.party is Party.ACTOR):
        return said
    if side.character and harm.type is Sphere.PHYSICAL and said not in (None, Sphere.PHYSICAL):
        raise AgainstTheRules(f"{harm.name} is physical, so a {said} action cannot inflict it.")
    return said or harm.type


def _resolved(side: Footing, stakes: Stakes, spec: InjurySpec, sphere: Sphere | None) -> InjurySpec:
    """The family in the stakes, with its proper name, type and causes."""
    bearer = side.facing.sheet or side.sheet
    assert bearer
    if stakes.outcome is Outcome.HEAL:
        return InjurySpec.of(bearer.family(spec.name))
    staked = at_stake(spec, bearer.injuries, sphere)
    if not family_for(spec, bearer.injuries).healable:
        side.table.require_guide(f"inflict {spec.name}, which no healer can remove")
    return staked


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
            mishap = at_stake(project.mishap, actor.character.injuries)
            risk = Stakes(outcome=Outcome.INJURE, injury=mishap)
        return Hand.of(project, stakes=risk, ready=True)
    if stakes.duel and who:
        rival = table.get(Character, table.get(RuneDuel, stakes.duel).facing(who.id, who.name))
        if foe not in (None, rival):
            raise InvalidInput(f"That rune duel is against {rival.name}, so it takes no target.")
        return figure_hand(rival).but(stakes=stakes)
    return None
