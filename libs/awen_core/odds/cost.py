"""How long exact odds will take, judged without working them out."""

from collections.abc import Sequence

from awen_core.odds.side import Side


def estimated_seconds(actor: Side, opposition: Side) -> float:
    """Roughly the processor time that `exchange_odds` needs."""
    return 2e-6 * _size(actor) * _size(opposition)


def estimated_table_seconds(actors: Sequence[Side], oppositions: Sequence[Side]) -> float:
    """Roughly the processor time that `odds_table` needs."""
    return 2e-6 * sum(map(_size, actors)) * sum(map(_size, oppositions))


def _size(side: Side) -> int:
    return (side.dice + 2) ** 2 * min(64, 1 + 6 * len(side.helpers) ** 2)
