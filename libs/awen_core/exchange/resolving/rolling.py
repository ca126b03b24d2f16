"""The roll itself, and all that it settles (section 6, "Roll!")."""

from typing import TypeVar

from awen_core.campaign.table import Table
from awen_core.exchange.hands.pools import entered_dice, throw
from awen_core.exchange.hands.readiness import final_pools
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Outcome
from awen_core.exchange.record.state import DeadHeat, ExchangeState, Party, Pool, Stage
from awen_core.exchange.resolving.comparison import compare
from awen_core.exchange.resolving.outcomes import settle
from awen_core.exchange.resolving.spending import note_service, spend
from awen_core.exchange.resolving.successes import scoring_of
from awen_core.scenes.scene import take_turn

R = TypeVar("R", bound=ExchangeState)

_TO_ALLOCATE = (Outcome.INJURE, Outcome.PROGRESS, Outcome.DUEL)


def roll(table: Table, record: R) -> R:
    """The exchange after its roll. A dead heat of the table's own dice leaves it to roll again."""
    pools = final_pools(ExchangeSide(table, record, Party.ACTOR))
    entries = record.actor.entered, record.opposition.entered
    while True:
        ours, theirs = (
            throw(pool, entered_dice(pool, entry) if entry else table.dice)
            for pool, entry in zip(pools, entries, strict=True)
        )
        if score := compare(ours.faces, theirs.faces):
            return _settle_roll(table, record, ours, theirs, score)
        heat = DeadHeat(actor=tuple(ours.faces), opposition=tuple(theirs.faces))
        record = record.but(dead_heats=(*record.dead_heats, heat))
        if any(entries):
            for party in Party:
                if record.hand(party).entered:
                    record = record.with_hand(party, entered=None, ready=False)
            return record


def _settle_roll(table: Table, record: R, ours: Pool, theirs: Pool, score: int) -> R:
    winner = Party.ACTOR if score > 0 else Party.OPPOSITION
    pools = {Party.ACTOR: ours, Party.OPPOSITION: theirs}
    result = scoring_of(ExchangeSide(table, record, winner), pools[winner].boost).result(abs(score))
    effects = []
    for party, pool in pools.items():
        hand = record.hand(party)
        who = None if hand.family else hand.who
        effects += spend(table, who, pool, won=party is winner, entered=bool(hand.entered))
        record = record.with_hand(party, pool=pool)
    if (actor := record.actor.who) and not record.actor.family:
        note_service(table, actor.id)
        if record.takes_turn:
            take_turn(table, actor.id)
    effects += settle(ExchangeSide(table, record, winner), result.successes)
    to_allocate = result.successes and record.hand(winner).stakes.outcome in _TO_ALLOCATE
    stage = Stage.ALLOCATING if to_allocate else Stage.DONE
    return record.but(stage=stage, result=result, effects=effects)
