"""Declaring an action, and responding to it in kind (section 6, "Opposition")."""

from typing import Annotated, TypeVar

from pydantic import AfterValidator, Field

from awen_core.campaign.table import Table
from awen_core.catalog.entries import Sphere
from awen_core.catalog.triggers import DECLARABLE, Circumstance
from awen_core.characters.character import Character, check_in_play, require_control
from awen_core.characters.injury_families import InjuryFamily, InjurySpec, at_stake, family_for
from awen_core.characters.praxes import binds
from awen_core.exchange.hands.readiness import check_can_act
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Outcome, Stakes
from awen_core.exchange.record.state import CharacterRef, ExchangeState, Hand, Manner, Party, Stage
from awen_core.names import listed
from awen_core.projects.projects import Project, require_unfinished
from awen_core.projects.rune_duels import RuneDuel
from awen_core.refusals import AgainstTheRules, InvalidInput
from awen_core.values import Id, Text, Value

R = TypeVar("R", bound=ExchangeState)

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
    """Its general type. By default, physical if it has a manner, or else that of the injuries
    at stake."""
    manner: Manner | None = None
    """For a physical attack: how it is made."""
    stakes: Stakes = Stakes()
    """What a win does. By default, yes or no."""
    circumstances: tuple[Annotated[Circumstance, AfterValidator(_declarable)], ...] = Field(
        (), max_length=len(DECLARABLE)
    )
    """Facts that boons and injuries depend on. Each is about the side on the receiving end,
    except UNHURRIED, which is about both."""


def make_hand(table: Table, character: Id | None, threat: int | None) -> Hand:
    if (character is None) == (threat is None):
        raise InvalidInput("A side is either a character or a threat. Give one of the two.")
    return character_hand(require_control(table, character)) if character else Hand(threat=threat)


def character_hand(character: Character) -> Hand:
    return Hand(who=CharacterRef.of(character))


def declare(
    table: Table, actor: Hand, intent: Intent, target: Id | None, *, turn: bool
) -> ExchangeState:
    """A new exchange. Projects, injuries and a rune duel's rival respond by themselves."""
    foe = table.get(Character, target) if target else None
    _check_aim(actor, intent.stakes, foe)
    record = ExchangeState(
        actor=actor, opposition=character_hand(foe) if foe else Hand(), takes_turn=turn
    )
    record = _intending(table, record, Party.ACTOR, intent)
    if opposition := _standing_opposition(ExchangeSide(table, record, Party.ACTOR), foe):
        record = record.but(stage=Stage.CALLING, opposition=opposition)
    check_can_act(ExchangeSide(table, record, Party.ACTOR))
    return record


def _check_aim(actor: Hand, stakes: Stakes, foe: Character | None) -> None:
    outcome = stakes.outcome
    if outcome in (Outcome.HOLD_OFF, Outcome.LOCK_OUT):
        raise InvalidInput(f"{outcome.name} is never declared. Injuries bring it with them.")
    if outcome in (Outcome.HEAL, Outcome.PROGRESS, Outcome.DUEL, Outcome.CURSE) and not actor.who:
        raise InvalidInput(f"Only a character can play for {outcome.name}, not a bare threat.")
    if stakes.is_harmful and foe is None:
        raise InvalidInput(f"The outcome {outcome.name} needs a target.")
    if foe and outcome is not Outcome.HEAL:
        if actor.is_of(CharacterRef.of(foe)):
            raise InvalidInput("A character cannot oppose themselves.")
        check_in_play(foe)


def respond(table: Table, record: R, hand: Hand, intent: Intent) -> R:
    ExchangeSide(table, record, Party.ACTOR).check_whole()
    if intent.stakes.outcome not in _RESPONSES:
        raise AgainstTheRules(
            "A response foils the action or injures the actor. Anything else takes your own turn."
        )
    if intent.stakes.is_harmful and not record.actor.who:
        raise AgainstTheRules("A bare threat takes no injuries. Make it an opponent first.")
    if hand.is_of(record.actor.who):
        raise InvalidInput("A character cannot oppose themselves.")
    record = record.but(stage=Stage.CALLING, opposition=hand)
    record = _intending(table, record, Party.OPPOSITION, intent)
    check_can_act(ExchangeSide(table, record, Party.OPPOSITION))
    return record


def _intending(table: Table, record: R, party: Party, intent: Intent) -> R:
    side, stakes, said = ExchangeSide(table, record, party), intent.stakes, _sphere_said(intent)
    if stakes.outcome is Outcome.OUT_OF_PLAY:
        table.require_guide("put someone out of play with a roll")
    if stakes.injury:
        stakes = stakes.but(injury=_resolved(side, stakes, stakes.injury, said or record.sphere))
    sphere = _sphere(side, said, stakes.harm)
    if record.sphere and sphere not in (None, record.sphere):
        raise AgainstTheRules(
            f"The action is {record.sphere}, so the response must be {record.sphere} too. "
            f"A {sphere} answer is an action for your own turn."
        )
    hand = side.hand.but(
        action=intent.action,
        manner=intent.manner,
        stakes=stakes,
        needs_binding_praxis=_needs_binding_praxis(side, stakes.harm),
    )
    facts = "circumstances" if party is Party.ACTOR else "response_circumstances"
    said_by_side = {party.value: hand, facts: tuple(dict.fromkeys(intent.circumstances))}
    return record.but(sphere=record.sphere or sphere, **said_by_side)


def _sphere_said(intent: Intent) -> Sphere | None:
    """A manner of attack is physical (ruling 45)."""
    if not intent.manner:
        return intent.sphere
    if intent.sphere not in (None, Sphere.PHYSICAL):
        raise AgainstTheRules(
            f"{intent.manner.name} is a manner of physical attack, so it cannot be {intent.sphere}."
        )
    if intent.stakes.outcome in (Outcome.HEAL, Outcome.DUEL, Outcome.CURSE):
        raise AgainstTheRules(f"{intent.stakes.outcome.name} is no blow, so it takes no manner.")
    return Sphere.PHYSICAL


def _needs_binding_praxis(side: ExchangeSide, harm: InjurySpec | None) -> bool:
    """A binding takes a praxis that binds, or the Guide (ruling 36)."""
    victim = side.facing.sheet
    if side.table.viewer.is_guide or not (
        harm and family_for(harm, victim.injuries if victim else ()).binds
    ):
        return False
    if harm.depth:
        side.table.require_guide("set the depth of a binding")
    if not (side.character and any(map(binds, side.character.traits))):
        raise AgainstTheRules(
            f"{harm.name} takes a praxis that binds, such as Deathbinder or Totem Hunter. "
            "Otherwise it is for the Guide to declare."
        )
    return True


def _sphere(side: ExchangeSide, said: Sphere | None, harm: InjurySpec | None) -> Sphere | None:
    """A bare threat can hurt in any way. A character wounds only by physical means (ruling 45).

    A response that stakes the same type of injury as the action is of the action's sphere.
    """
    if not harm or not (side.character or side.party is Party.ACTOR):
        return said
    answered = side.facing.hand.stakes.harm
    if not said and answered and answered.type is harm.type:
        return side.record.sphere
    if side.character and harm.type is Sphere.PHYSICAL and said not in (None, Sphere.PHYSICAL):
        raise AgainstTheRules(f"{harm.name} is physical, so a {said} action cannot inflict it.")
    return said or harm.type


def _resolved(
    side: ExchangeSide, stakes: Stakes, spec: InjurySpec, sphere: Sphere | None
) -> InjurySpec:
    """The family in the stakes, with its proper name, type and causes."""
    bearer = side.facing.sheet or side.sheet
    assert bearer
    if stakes.outcome is Outcome.HEAL:
        return InjurySpec.of(bearer.family(spec.name))
    staked = at_stake(spec, bearer.injuries, sphere)
    if not family_for(spec, bearer.injuries).healable:
        side.table.require_guide(f"inflict {spec.name}, which no healer can remove")
    return staked


def _standing_opposition(actor: ExchangeSide, foe: Character | None) -> Hand | None:
    table, stakes, who = actor.table, actor.hand.stakes, actor.hand.who
    if stakes.outcome is Outcome.HEAL and stakes.injury:
        patient = CharacterRef.of(foe) if foe else who
        resisting = Stakes(outcome=Outcome.LOCK_OUT)
        return Hand(who=patient, family=stakes.injury.name, stakes=resisting, ready=True)
    if stakes.project and actor.character:
        project = require_unfinished(table, stakes.project)
        if foe:
            raise InvalidInput("A project is opposed by its own threat, so it takes no target.")
        return Hand.of(project, stakes=risk_of(project, actor.character), ready=True)
    if stakes.duel and who:
        rival = table.get(Character, table.get(RuneDuel, stakes.duel).facing(who.id, who.name))
        if foe not in (None, rival):
            raise InvalidInput(f"That rune duel is against {rival.name}, so it takes no target.")
        return character_hand(rival).but(stakes=stakes)
    return None


def risk_of(project: Project, worker: Character) -> Stakes:
    """What a project's threat gets if it wins."""
    if project.mishap is None:
        return Stakes()
    return Stakes(outcome=Outcome.INJURE, injury=at_stake(project.mishap, worker.injuries))


def series_turn(bearer: Character, family: InjuryFamily) -> ExchangeState:
    """A series against its bearer. Neither side has anything to declare."""
    hand = character_hand(bearer)
    return ExchangeState(
        stage=Stage.CALLING,
        sphere=family.type,
        actor=hand.but(family=family.name, stakes=Stakes(outcome=Outcome.OUT_OF_PLAY), ready=True),
        opposition=hand.but(stakes=Stakes(outcome=Outcome.HOLD_OFF)),
    )
