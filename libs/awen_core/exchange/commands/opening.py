"""The commands that open an exchange and answer it."""

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.table import Table
from awen_core.catalog.entries import BoonEffect
from awen_core.catalog.triggers import Circumstance
from awen_core.characters.character import Character, Threat
from awen_core.characters.injury_families import OATHBOUND
from awen_core.exchange.exchanges import Exchange, current_exchange, open_exchanges, save_exchange
from awen_core.exchange.hands.calling import available, best_calls_among
from awen_core.exchange.hands.declaring import (
    Intent,
    character_hand,
    declare,
    make_hand,
    respond,
    series_turn,
)
from awen_core.exchange.hands.preparing import CallNames, HandChoices, prepare
from awen_core.exchange.hands.readiness import check_can_act
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Outcome, Stakes
from awen_core.exchange.record.state import ExchangeState, Hand, Party, Stage
from awen_core.refusals import AgainstTheRules, Conflict, Forbidden, InvalidInput
from awen_core.values import Id, Name


def new_exchange(table: Table, record: ExchangeState, *, hidden: bool = False) -> Exchange:
    if hidden:
        table.require_guide("roll in secret")
    return Exchange.of(record, id=table.new_id(), hidden=hidden)


class DeclareExchange(Intent, Command):
    """Declare an action and its stakes. The opposition then responds."""

    roles = AT_THE_TABLE

    character: Id | None = None
    """Who acts."""
    threat: Threat | None = None
    """For the Guide, in place of a character: a bare threat that acts, such as a fire."""
    threat_hidden: bool = False
    """Keep that threat's dice, and the odds, from the table."""
    target: Id | None = None
    """Who is to respond, or whose injuries are to be healed. By default, the Guide responds."""
    takes_turn: bool = True
    """Whether this is the character's turn."""
    hidden: bool = False
    """For the Guide: keep the whole exchange from the table."""
    hand: HandChoices | None = None
    """Make up the whole hand now, and say that it is ready to roll."""

    def apply(self, table: Table) -> Exchange:
        if self.character and self.threat is not None:
            raise InvalidInput(
                "Give either a character or a threat as the actor. A threat that opposes the "
                "character goes in respondToExchange."
            )
        actor = make_hand(table, self.character, self.threat)
        if not actor.who:
            table.require_guide("act as a threat")
            actor = actor.but(threat_hidden=self.threat_hidden, ready=True)
        record = declare(table, actor, self, self.target, turn=self.takes_turn)
        if self.hand:
            record = prepare(table, record, Party.ACTOR, self.hand, ready=True)
        return save_exchange(table, new_exchange(table, record, hidden=self.hidden))


class RespondToExchange(Intent, Command):
    """Respond to an action in kind: as its target, as another character, or as a threat."""

    roles = AT_THE_TABLE

    exchange: Id
    """The exchange."""
    character: Id | None = None
    """Who responds. By default, the target."""
    threat: Threat | None = None
    """For the Guide, where there is no target: the dice that oppose the action."""
    threat_hidden: bool = False
    """Keep that threat's dice, and the odds, from the table."""
    calls: CallNames = ()
    """What the responder calls, in order. More can be done with `callTraits`."""
    hand: HandChoices | None = None
    """Make up the whole hand now, and say that it is ready to roll."""

    def apply(self, table: Table) -> Exchange:
        if self.calls and self.hand:
            raise InvalidInput("Give the calls either in `calls` or in `hand`, not both.")
        exchange = current_exchange(table, self.exchange)
        if exchange.stage is not Stage.RESPONDING:
            raise Conflict("This exchange is not waiting for a response.")
        target = exchange.opposition.who
        if target and not exchange.is_run_by(table, Party.OPPOSITION):
            raise Forbidden("Only the target's player, or the Guide, can respond.")
        if target and (self.threat is not None or self.character not in (None, target.id)):
            raise InvalidInput(f"{target.name} is the target, so it is they who respond.")
        hand = make_hand(table, target.id if target else self.character, self.threat)
        if not hand.who:
            table.require_guide("set a threat")
            hand = hand.but(threat_hidden=self.threat_hidden, ready=True)
        if not (target or table.viewer.is_guide):  # The actor never agreed to face this one.
            exchange = exchange.with_hand(Party.ACTOR, ready=not exchange.actor.who)
        exchange = respond(table, exchange, hand, self)
        choices, ready = self.hand or HandChoices(calls=self.calls), hand.ready or bool(self.hand)
        exchange = prepare(table, exchange, Party.OPPOSITION, choices, ready=ready)
        return save_exchange(table, exchange)


class TriggerSeries(Command):
    """Give a series of injuries its turn. Its bearer then calls traits to hold it off.

    If its turn is already waiting to be rolled, the answer is that exchange.
    """

    character: Id
    """Who bears it."""
    family: Name
    """The family of injuries."""

    def apply(self, table: Table) -> Exchange:
        bearer = table.get(Character, self.character)
        record = series_turn(bearer, bearer.family(self.family))
        check_can_act(ExchangeSide(table, record, Party.ACTOR))
        return _open_once(table, record)


class TriggerOathbreaking(Command):
    """Have a character who broke their oath roll against shame. Losing puts them out of play."""

    character: Id
    """The oathbreaker."""
    threat: Threat = 0
    """Shame's dice, before it calls the two Oathbound injuries."""

    def apply(self, table: Table) -> Exchange:
        breaker = table.get(Character, self.character)
        if not breaker.boon(BoonEffect.OATH):
            raise AgainstTheRules(f"{breaker.name} is bound by no oath.")
        shame = Hand(threat=self.threat, action="Shame", stakes=Stakes(outcome=Outcome.OUT_OF_PLAY))
        record = ExchangeState(
            stage=Stage.CALLING,
            circumstances=(Circumstance.URGED_TO_OBEY,),
            actor=shame,
            opposition=character_hand(breaker),
        )
        side = ExchangeSide(table, record, Party.ACTOR)
        check_can_act(side.facing)
        calls = best_calls_among(
            side, [call for call in available(side) if call.family == OATHBOUND]
        )
        return _open_once(table, record.with_hand(Party.ACTOR, calls=calls, ready=True))


def _open_once(table: Table, record: ExchangeState) -> Exchange:
    """Open a roll that can put someone out of play, unless the same one is open already."""

    def cause(each: ExchangeState) -> tuple[object, ...]:
        actor, victim = each.actor, each.opposition.who
        return actor.is_character, actor.family, actor.action, actor.stakes, victim and victim.id

    waiting = (each for each in open_exchanges(table) if cause(each) == cause(record))
    return next(waiting, None) or save_exchange(table, new_exchange(table, record))
