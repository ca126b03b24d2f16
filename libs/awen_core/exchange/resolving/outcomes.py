"""The outcomes that follow from a roll with no choice for the winner to make."""

from collections.abc import Iterator

from awen_core.characters.injury_families import Lockout
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Outcome
from awen_core.exchange.record.state import CharacterRef, Effect
from awen_core.injuries.curses import Curse
from awen_core.injuries.healing import healed
from awen_core.injuries.series import held_off_for, out_for
from awen_core.names import listed


def settle(winner: ExchangeSide, successes: int) -> Iterator[Effect]:
    """Apply the winner's stakes (ruling 16). Injuries and progress wait for `allocating`."""
    loser = winner.facing
    for side in (winner, loser):
        if side.hand.stakes.outcome is Outcome.CURSE:
            yield from _curse(side, successes if side is winner else 0)
    match winner.hand.stakes.outcome:
        case Outcome.HEAL:
            yield from _heal(loser, successes)
        case Outcome.LOCK_OUT:
            yield from _lock_out(winner, successes)
        case Outcome.HOLD_OFF:
            yield from _hold_off(loser, successes)
        case Outcome.OUT_OF_PLAY:
            yield from _put_out(winner, successes)


def _heal(injuries: ExchangeSide, successes: int) -> Iterator[Effect]:
    if (patient := injuries.sheet) and (family := injuries.family):
        injuries.table.put(patient.bearing(healed(family, successes)))
        gone = listed(reversed(family.ratings[-successes:]))
        yield Effect(who=CharacterRef.of(patient), text=f"is rid of {family.name} {gone}")


def _lock_out(injuries: ExchangeSide, successes: int) -> Iterator[Effect]:
    patient, family, healer = injuries.sheet, injuries.family, injuries.facing.hand.who
    if patient and family and healer:
        lockout = Lockout(healer=healer.id, lasts=out_for(successes))
        injuries.table.put(patient.bearing(family.but(lockouts=(*family.lockouts, lockout))))
        yield Effect(who=healer, text=f"cannot try this healing again {lockout.lasts.words}")


def _hold_off(injuries: ExchangeSide, successes: int) -> Iterator[Effect]:
    if (bearer := injuries.sheet) and (family := injuries.family):
        timer = held_off_for(successes)
        injuries.table.put(bearer.bearing(family.but(had_turn=True, held_off=timer)))
        yield Effect(who=CharacterRef.of(bearer), text=f"holds off {family.name} {timer.words}")


def _put_out(winner: ExchangeSide, successes: int) -> Iterator[Effect]:
    if victim := winner.facing.character:
        if family := winner.family:
            victim = victim.bearing(family.but(had_turn=True))
        timer = out_for(successes)
        winner.table.put(victim.but(out_of_play=timer, set_aside=None))
        yield Effect(who=CharacterRef.of(victim), text=f"is out of play {timer.words}")


def _curse(side: ExchangeSide, successes: int) -> Iterator[Effect]:
    """Win or lose, the one try is used up (ruling 29)."""
    caster, target = side.character, side.facing.character
    praxis = next(trait for trait in side.called if trait.rules.curses)
    if caster and target and (familiar := caster.familiar(praxis)):
        lasts = out_for(successes) if successes else None
        sent = {"familiar": familiar.name, "dice": familiar.amount, "lasts": lasts}
        ends = {"id": side.table.new_id(), "caster": caster.id, "target": target.id}
        side.table.put(Curse.model_validate(ends | sent))
        text = f"is cursed {lasts.words}" if lasts else "shakes off the curse for good"
        yield Effect(who=CharacterRef.of(target), text=text)
