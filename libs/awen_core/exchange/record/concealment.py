"""What the Guide keeps from the table about one side of an exchange."""

from collections.abc import Iterator
from contextlib import contextmanager

from awen_core.campaign.table import Table
from awen_core.exchange.record.state import ExchangeState, Hand
from awen_core.refusals import AgainstTheRules, Refusal

UNSEEN = "Someone unseen"


def is_concealed(table: Table, hand: Hand) -> bool:
    """Whether the viewer must not learn how many dice this side has."""
    if table.viewer.is_guide:
        return False
    if hand.who is None:
        return hand.threat_hidden
    return not (hand.who.seen_by(table) if hand.family else hand.who.shows_dice(table))


def shows_margin(table: Table, record: ExchangeState) -> bool:
    """A concealed winner's successes would tell how many dice they had."""
    return bool(record.result and not is_concealed(table, record.hand(record.result.winner)))


@contextmanager
def concealing_refusals(table: Table, hand: Hand) -> Iterator[None]:
    """A refusal about a concealed side would give it away, so the viewer gets a plain one."""
    try:
        yield
    except Refusal:
        if is_concealed(table, hand):
            raise AgainstTheRules("The other side cannot roll as it is. Ask the Guide.") from None
        raise
