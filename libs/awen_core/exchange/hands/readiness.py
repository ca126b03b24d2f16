"""Whether an exchange can go ahead. Asked when it is declared, and again when it is rolled."""

from awen_core.characters.character import check_in_play
from awen_core.dice import FACES
from awen_core.exchange.hands.limits import check_requirements
from awen_core.exchange.hands.pools import as_side, entered_dice, gather
from awen_core.exchange.record.concealment import concealing_refusals
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Outcome
from awen_core.exchange.record.state import Party, Pool
from awen_core.injuries.curses import check_can_curse
from awen_core.injuries.healing import check_healable
from awen_core.injuries.series import why_not_due
from awen_core.refusals import AgainstTheRules
from awen_core.scenes.scene import check_turn


def check_can_act(side: ExchangeSide) -> None:
    """The side is able to act, and its stakes can still be won."""
    side.check_whole()
    character, facing, stakes = side.character, side.facing, side.hand.stakes
    if character:
        check_in_play(character)
        if side.party is Party.ACTOR and side.record.takes_turn:
            check_turn(side.table, character)
    if stakes.outcome is Outcome.HEAL and character and facing.sheet and facing.family:
        check_healable(character, facing.sheet, facing.family)
    if stakes.outcome is Outcome.CURSE:
        check_can_curse(side.table, character, facing.character)
    series = side.family if stakes.outcome is Outcome.OUT_OF_PLAY else None
    if why := series and side.sheet and why_not_due(side.table, side.sheet, series):
        raise AgainstTheRules(why)


def _final_pool(side: ExchangeSide) -> Pool:
    with concealing_refusals(side.table, side.hand):
        check_can_act(side)
        check_requirements(side)
        pool = gather(side)
        if side.hand.entered:
            entered_dice(pool, side.hand.entered)
        return pool


def _is_fixed(pool: Pool) -> bool:
    """Whether every throw shows the same. Helpers add nothing once allies give all six faces."""
    side = as_side(pool)
    return not side.dice and (not side.helpers or len(side.given) == len(FACES))


def final_pools(actor: ExchangeSide) -> tuple[Pool, Pool]:
    """Both sides' pools, if the dice can be thrown now (ruling 9)."""
    ours, theirs = _final_pool(actor), _final_pool(actor.facing)
    if _is_fixed(ours) and _is_fixed(theirs) and ours.faces == theirs.faces:
        with (
            concealing_refusals(actor.table, actor.hand),
            concealing_refusals(actor.table, actor.facing.hand),
        ):
            raise AgainstTheRules("Neither side has a die to roll, so nothing could break the tie.")
    return ours, theirs
