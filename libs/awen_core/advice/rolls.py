"""A roll that someone is thinking of making, and its odds as things stand."""

from awen_core.advice.roll_warnings import RollWarning, roll_warnings
from awen_core.advice.visible_state import require_known_dice, require_known_threat, visible_copy
from awen_core.campaign.table import Table
from awen_core.characters.character import Threat
from awen_core.exchange.hands.calling import calls_named
from awen_core.exchange.hands.declaring import Intent, character_hand, declare, make_hand, respond
from awen_core.exchange.hands.preparing import CallNames, HandChoices, HelpRequests, prepare
from awen_core.exchange.hands.readiness import final_pools
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.state import ExchangeState, Party, Stage
from awen_core.exchange.resolving.successes import OddsFunction, odds_of
from awen_core.odds import exchange_odds
from awen_core.odds.report import OddsReport
from awen_core.projects.rune_duels import RuneDuel
from awen_core.refusals import InvalidInput
from awen_core.values import Id, Name, Value


class Prospect(Value):
    """How a roll is likely to go for the one who makes it."""

    chance: float
    """The chance of winning, from 0 to 1."""
    chance_exact: str
    """That chance, as a fraction such as 5/12."""
    mean: float
    """The successes to expect, after boosts, doubling and blocks. A loss counts as 0."""


class PlannedRoll(Intent):
    """What a character would bring to a roll."""

    character: Id
    """Who rolls."""
    calls: CallNames = ()
    """What applies, in any order. As many are called as the best order allows."""
    place: Name | None = None
    """The id or name of gear to use as the place die, in place of any boon's."""
    boost: Name | None = None
    """The id or name of gear to use as the boost, in place of any boon's."""
    help: HelpRequests = ()
    """Who helps. Familiars and curses join in by themselves."""

    def check_known(self, table: Table) -> None:
        """Refuse anyone whose dice are kept from the viewer."""
        for id in filter(None, [self.character, *(request.giver for request in self.help)]):
            require_known_dice(table, id)
        if self.stakes.project:
            require_known_threat(table, self.stakes.project)


class Opposed(Value):
    """What a planned roll is against. Projects and injuries bring their own dice."""

    threat: Threat | None = None
    """The dice that oppose it."""
    target: Id | None = None
    """The character who opposes it, or whose injuries it heals."""
    calls: CallNames = ()
    """What the opposition calls, in any order, such as the roller's injuries."""
    response: Intent = Intent()
    """What the opposition does. By default it only resists."""


class RollQuestion(Value):
    """How would a roll go?"""

    roll: PlannedRoll
    """The roll, with whatever gear it would use."""
    against: Opposed = Opposed()
    """What it is against."""

    def check_known(self, table: Table) -> None:
        """Refuse anyone, on either side, whose dice are kept from the viewer."""
        self.roll.check_known(table)
        duel = table.seen(RuneDuel, self.roll.stakes.duel)
        players = (duel.challenger, duel.rival) if duel else ()
        for id in filter(None, [self.against.target, *players]):
            require_known_dice(table, id)


class PlannedOdds(OddsReport):
    """The exact odds of a planned roll, and whom it can put out of play."""

    warnings: tuple[RollWarning, ...] = ()
    """One for each character whom it can put out of play, at once or by leaving a series."""


def planned_odds(
    table: Table, question: RollQuestion, odds_for: OddsFunction = exchange_odds
) -> PlannedOdds:
    """The exact odds of a roll before it is declared, with every boon, boost and block counted.

    Nothing is changed, and nothing that is hidden from the viewer counts.
    """
    question.check_known(table)
    side = plan_roll(visible_copy(table), question.roll, question.against)
    odds = odds_of(side, *final_pools(side), odds_for)
    warnings = roll_warnings(side, odds, odds_for)
    return PlannedOdds.from_odds(odds).model_copy(update={"warnings": warnings})


def plan_roll(table: Table, roll: PlannedRoll, against: Opposed) -> ExchangeSide:
    """The roller's standing, with both hands made up as `rollExchange` would make them."""
    actor = character_hand(require_known_dice(table, roll.character))
    record = _answered(table, declare(table, actor, roll, against.target, turn=False), against)
    answer = calls_named(ExchangeSide(table, record, Party.OPPOSITION), against.calls)
    record = record.with_hand(Party.OPPOSITION, calls=answer)
    # A flask in mind may be one call more than a command could name.
    choices = HandChoices.of(roll, calls=(), any_order=True).model_copy(
        update={"calls": roll.calls}
    )
    record = prepare(table, record, Party.ACTOR, choices)
    record = prepare(table, record, Party.OPPOSITION, HandChoices.of(against, any_order=True))
    return ExchangeSide(table, record, Party.ACTOR)


def _answered(table: Table, record: ExchangeState, against: Opposed) -> ExchangeState:
    if record.stage is not Stage.CALLING:
        hand = make_hand(table, against.target, against.threat)
        return respond(table, record, hand, against.response)
    if against.threat is not None:
        raise InvalidInput("This opposition brings its own dice, so it takes no threat.")
    return record


def prospect_of(side: ExchangeSide, odds_for: OddsFunction) -> Prospect:
    odds = odds_of(side, *final_pools(side), odds_for)
    return Prospect(chance=float(odds.win), chance_exact=str(odds.win), mean=float(odds.mean))
