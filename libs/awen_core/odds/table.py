"""The odds of one exchange, or of every pairing of two lists of sides."""

from collections.abc import Sequence
from itertools import product
from sys import getsizeof

from awen_core.caching import sized_cache
from awen_core.odds.chances import Odds, boosted
from awen_core.odds.pools import group_sides
from awen_core.odds.side import Side
from awen_core.odds.sweep import Rolls, count_rolls
from awen_core.refusals import AgainstTheRules


def _odds_bytes(odds: Odds, *_: Side) -> int:
    """The two sides take under a kilobyte."""
    counts = odds.actor_rolls + odds.opposition_rolls
    return 1000 + len(counts) * (12 + getsizeof(max(counts)))


@sized_cache(4_000_000, _odds_bytes)
def exchange_odds(actor: Side, opposition: Side) -> Odds:
    """The exact odds of an exchange. One that nothing could decide is refused (ruling 9)."""
    [[odds]] = odds_table([actor], [opposition])
    if odds is None:
        raise AgainstTheRules("Nothing in this exchange could break a tie. Give one side a die.")
    return odds


def odds_table(actors: Sequence[Side], oppositions: Sequence[Side]) -> list[list[Odds | None]]:
    """The odds of every pairing: `table[i][j]` is `actors[i]` against `oppositions[j]`.

    A pairing that nothing could decide, such as no dice against no dice, has None for its odds
    and does not spoil the rest. Sides that differ only in dice and boost share their work, so a
    table costs far less than its cells would one at a time.
    """
    rows, columns = group_sides(actors), group_sides(oppositions)
    # A sweep counts the wins of its leader alone, so each side takes a turn at leading.
    pairs = {*product(rows, columns), *product(columns, rows)}
    rolls = {pair: count_rolls(*pair) for pair in pairs}
    table: list[list[Odds | None]] = [[None] * len(oppositions) for _ in actors]
    for ours, theirs in product(rows, columns):
        won, lost = rolls[ours, theirs], rolls[theirs, ours]
        for i, j in product(rows[ours], columns[theirs]):
            table[i][j] = _odds(actors[i], oppositions[j], won, lost)
    return table


def _odds(actor: Side, opposition: Side, won: Rolls, lost: Rolls) -> Odds | None:
    ours = boosted(won.wins[actor.dice, opposition.dice], actor.boost)
    theirs = boosted(lost.wins[opposition.dice, actor.dice], opposition.boost)
    return Odds(ours, theirs) if ours or theirs else None
