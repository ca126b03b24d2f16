"""A whole exchange in one command, made of the same steps as a staged one."""

from typing import Annotated

from pydantic import Strict

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.table import Table
from awen_core.characters.character import Character, Threat
from awen_core.exchange.commands.opening import new_exchange
from awen_core.exchange.exchanges import Exchange, save_exchange
from awen_core.exchange.hands.calling import calls_named
from awen_core.exchange.hands.declaring import Intent, declare, make_hand, respond
from awen_core.exchange.hands.preparing import HandChoices, prepare
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Outcome
from awen_core.exchange.record.state import Party, Stage
from awen_core.exchange.resolving.allocating import Allocation, Buying, allocate
from awen_core.exchange.resolving.rolling import roll
from awen_core.injuries.placing import Placing
from awen_core.refusals import Forbidden, InvalidInput
from awen_core.values import Id


class Response(HandChoices, Intent):
    """What the opposition does in a one-step exchange."""


class RollExchange(HandChoices, Intent, Command):
    """Play a whole exchange in one step."""

    roles = AT_THE_TABLE

    character: Id
    """Who acts."""
    threat: Annotated[Threat, Strict()] | None = None
    """The dice that oppose them. Projects, injuries and characters bring their own."""
    threat_hidden: bool = False
    """For the Guide: keep the threat's dice from the table."""
    target: Id | None = None
    """The character who opposes them, or whose injuries they heal."""
    response: Response = Response()
    """What the opposition does. By default it only resists."""
    takes_turn: bool = False
    """Whether this is the character's turn."""
    placing: Placing | None = None
    """How to place any injuries. Without it, the exchange waits for the winner to `allocate`."""
    buy: Buying = 0
    """For a project: successes to buy on a win, as far as they are needed and affordable.
    A player can buy them only where the project `allowsWealth`."""
    hidden: bool = False
    """For the Guide: keep the whole exchange from the table."""

    def apply(self, table: Table) -> Exchange:
        actor = make_hand(table, self.character, None)
        record = declare(table, actor, self, self.target, turn=self.takes_turn)
        exchange = self._opposed(table, new_exchange(table, record, hidden=self.hidden))
        Allocation(buy=self.buy).check_suits(ExchangeSide(table, exchange, Party.ACTOR))
        # Some injuries can be called only for what their bearer calls, so that is noted first.
        answer = calls_named(ExchangeSide(table, exchange, Party.OPPOSITION), self.response.calls)
        exchange = exchange.with_hand(Party.OPPOSITION, calls=answer, ready=True)
        exchange = prepare(table, exchange, Party.ACTOR, self)
        exchange = prepare(table, exchange, Party.OPPOSITION, self.response)
        return save_exchange(table, self._allocated(table, roll(table, exchange)))

    def _allocated(self, table: Table, exchange: Exchange) -> Exchange:
        """Nothing here is refused, since that would take back a roll that has been made."""
        if not (exchange.result and exchange.stage is Stage.ALLOCATING):
            return exchange
        winner = exchange.result.winner
        if exchange.hand(winner).stakes.outcome is not Outcome.INJURE:
            affordable = min(self.buy, table.get(Character, self.character).wealth)
            return allocate(table, exchange, Allocation(buy=affordable))
        if self.placing and exchange.is_run_by(table, winner):
            return allocate(table, exchange, Allocation(placing=self.placing))
        return exchange

    def _opposed(self, table: Table, exchange: Exchange) -> Exchange:
        """A player may name a threat against themselves, but cannot answer for a character."""
        opposition, runs_both = exchange.opposition, exchange.is_run_by(table, Party.OPPOSITION)
        if opposition.who and not opposition.family and not runs_both:
            raise Forbidden("Each player acts only for their own side. Use declareExchange.")
        if self.threat_hidden or (self.response.entered and not runs_both):
            table.require_guide("hide a threat or enter its dice")
        if exchange.stage is Stage.CALLING and self.response != Response() and not runs_both:
            table.require_guide("answer for a project or for injuries")
        if exchange.stage is Stage.CALLING:
            if self.threat is not None or self.response.stakes != Response().stakes:
                raise InvalidInput(
                    "This opposition brings its own dice and stakes. Leave them out."
                )
            return exchange
        hand = make_hand(table, self.target, self.threat).but(threat_hidden=self.threat_hidden)
        return respond(table, exchange, hand, self.response)
