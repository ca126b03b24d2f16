"""The commands that take an open exchange to its end."""

from abc import abstractmethod

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.table import Table
from awen_core.campaign.viewers import Role
from awen_core.characters.character import require_control
from awen_core.exchange.exchanges import Exchange, current_exchange, save_exchange
from awen_core.exchange.hands.calling import CallFinder, best_calls_among
from awen_core.exchange.hands.pools import gather
from awen_core.exchange.hands.preparing import (
    CallNames,
    HandChoices,
    HelpRequests,
    choose_calls,
    choose_gear,
    choose_hand,
    choose_help,
    revise,
)
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.state import Entry, HelpRequest, Party, Stage
from awen_core.exchange.resolving.allocating import Allocation, allocate
from awen_core.exchange.resolving.rolling import roll
from awen_core.refusals import AgainstTheRules, Conflict, Forbidden, InvalidInput
from awen_core.values import Id, Name


class ExchangeCommand(Command):
    roles = AT_THE_TABLE

    exchange: Id
    """The exchange."""


class HandCommand(ExchangeCommand):
    """A change to one hand before the roll."""

    side: Party | None = None
    """Whose hand. Someone who plays only one side need not say."""

    def apply(self, table: Table) -> Exchange:
        exchange = current_exchange(table, self.exchange)
        party = self.party(table, exchange)
        if not exchange.stage.is_before_the_roll:
            raise Conflict(f"This exchange is past changing: it is {exchange.stage}.")
        if exchange.stage is Stage.RESPONDING and party is Party.OPPOSITION:
            raise AgainstTheRules("The opposition must respond before it makes up its hand.")
        ExchangeSide(table, exchange, party).check_whole()
        if self.comes_too_late(exchange, party):
            table.require_guide("change a hand once its dice have been thrown")
        changes = self.changes(ExchangeSide(table, exchange, party))
        return save_exchange(table, revise(table, exchange, party, **changes))

    def comes_too_late(self, exchange: Exchange, party: Party) -> bool:
        return exchange.is_cast(party)

    def party(self, table: Table, exchange: Exchange) -> Party:
        own = [party for party in Party if exchange.is_run_by(table, party)]
        if not own or self.side not in (None, *own):
            raise Forbidden("Each player acts only for their own side.")
        if self.side is None and len(own) > 1:
            raise InvalidInput("You can act for both sides, so say which.", (p.name for p in own))
        return self.side or own[0]

    @abstractmethod
    def changes(self, side: ExchangeSide) -> dict[str, object]: ...


class CallTraits(HandCommand):
    """Back up an action or response, in place of any earlier calls."""

    calls: CallNames
    """Traits, flasks, the opponent's injuries ("Wounded 3") and conditions, in order."""
    any_order: bool = False
    """Take the calls as a set, and make as many of them as the best order allows."""

    def changes(self, side: ExchangeSide) -> dict[str, object]:
        return {"calls": choose_calls(side, self.calls, any_order=self.any_order)}


class StrikeCall(HandCommand):
    """Rule that a call does not apply. It cannot be made again in this roll."""

    roles = frozenset({Role.GUIDE})

    call: Name
    """The call."""

    def changes(self, side: ExchangeSide) -> dict[str, object]:
        hand = side.hand
        made = gather(side).calls if hand.family else hand.calls
        struck = CallFinder(side, made).matching(self.call)[0]
        rest = [call for call in hand.calls if call != struck]
        still_ready = hand.ready and not side.character
        return {
            "calls": best_calls_among(side, rest),
            "struck": (*hand.struck, struck),
            "ready": still_ready,
        }


class UseGear(HandCommand):
    """Choose the gear for a place die and a boost. What is left out is not used."""

    place: Name | None = None
    """The id or name of the gear for the place die, in place of any boon's."""
    boost: Name | None = None
    """The id or name of the gear for the boost, in place of any boon's."""

    def changes(self, side: ExchangeSide) -> dict[str, object]:
        return choose_gear(side, self.place, self.boost)


class TakeHelp(HandCommand):
    """Say who helps, in place of any earlier choice. Familiars and curses join by themselves."""

    help: HelpRequests
    """Every helper."""

    def changes(self, side: ExchangeSide) -> dict[str, object]:
        return {"help": choose_help(side, self.help)}


class GiveHelp(HandCommand):
    """As a helper, add your die, your creature or your embodied familiar to someone's hand."""

    side: Party
    """The side to help."""
    help: HelpRequest
    """The help."""

    def party(self, table: Table, exchange: Exchange) -> Party:
        giver = self.help.giver
        if giver is None:
            raise InvalidInput("Give an ally's die, a creature or a familiar. Gear is handed over.")
        require_control(table, giver)
        return self.side

    def changes(self, side: ExchangeSide) -> dict[str, object]:
        others = [r for r in side.hand.help if r.but(face=None) != self.help.but(face=None)]
        return {"help": choose_help(side, [*others, self.help])}


class ReadyHand(HandCommand):
    """Say that a hand is complete, so that the other side can roll."""

    entered: Entry | None = None
    """The faces rolled with the table's own dice. They are marked as such."""
    hand: HandChoices | None = None
    """Make up the whole hand first, in place of any earlier calls, gear and help."""

    def comes_too_late(self, exchange: Exchange, party: Party) -> bool:
        return exchange.is_cast(party) if self.hand else exchange.hand(party).entered is not None

    def changes(self, side: ExchangeSide) -> dict[str, object]:
        if self.hand and self.entered:
            raise InvalidInput("With a `hand`, give the faces in its own `entered`.")
        chosen = choose_hand(side, self.hand) if self.hand else {"entered": self.entered}
        return {**chosen, "ready": True}


class RollDice(ExchangeCommand):
    """Roll, once the other side is ready. Asking again gives the same roll, whoever asks."""

    def apply(self, table: Table) -> Exchange:
        exchange = current_exchange(table, self.exchange)
        if exchange.result:
            return exchange
        if exchange.stage is not Stage.CALLING:
            raise Conflict(f"This exchange cannot be rolled: it is {exchange.stage}.")
        others = [party for party in Party if not exchange.is_run_by(table, party)]
        if len(others) == len(Party):
            raise Forbidden("Only the two sides and the Guide can roll.")
        if not all(exchange.hand(party).ready for party in others):
            raise AgainstTheRules("The other side is not ready. Ready your own hand, and wait.")
        return save_exchange(table, roll(table, exchange))


class Allocate(Allocation, ExchangeCommand):
    """As the winner, place injuries, or put successes toward a project or a rune duel."""

    def apply(self, table: Table) -> Exchange:
        exchange = table.get(Exchange, self.exchange)
        if not (exchange.result and exchange.stage is Stage.ALLOCATING):
            raise Conflict(f"There is nothing to allocate: this exchange is {exchange.stage}.")
        if not exchange.is_run_by(table, exchange.result.winner):
            raise Forbidden("The winner allocates.")
        return save_exchange(table, allocate(table, exchange, self))


class CancelExchange(ExchangeCommand):
    """Call an exchange off. The actor can until dice are thrown, and the Guide until it is done."""

    def apply(self, table: Table) -> Exchange:
        exchange = current_exchange(table, self.exchange)
        if not exchange.stage.is_open:
            raise Conflict(f"This exchange is already {exchange.stage}.")
        thrown = exchange.result or any(exchange.is_cast(party) for party in Party)
        if thrown or not exchange.is_run_by(table, Party.ACTOR):
            table.require_guide("cancel this exchange now")
        return save_exchange(table, exchange.but(stage=Stage.CANCELLED))


class RevealExchange(ExchangeCommand):
    """Show the table a secret exchange, and any threat that was hidden in it."""

    roles = frozenset({Role.GUIDE})

    def apply(self, table: Table) -> Exchange:
        exchange = table.get(Exchange, self.exchange).but(hidden=False)
        for party in Party:
            exchange = exchange.with_hand(party, threat_hidden=False)
        return table.put(exchange)
