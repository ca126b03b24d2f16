"""Odds as a bar chart, and a table of them as a heat map."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from awen_api.base.odds_words import described
from awen_api.features.pictures.rendering import Drawing, drawing
from awen_core.names import percent
from awen_core.odds import Odds, Side
from awen_core.odds.report import OddsReport, SuccessOdds

_RARE = 0.001
# From certain loss to certain win. Orange and blue stay apart for colour-blind readers.
_SHADES = ((224, 130, 70), (247, 243, 232), (84, 158, 204))


class Bar(NamedTuple):
    successes: str
    chance: float
    at_least: Fraction


def draw_odds(actor: Side, opposition: Side, odds: OddsReport) -> Drawing:
    lost, won = _bars(odds.opposition_wins), _bars(odds.actor_wins)
    return drawing(
        "odds",
        title=f"{described(actor)} against {described(opposition)}",
        odds=odds,
        victory=Fraction(odds.win_exact),
        bars=[*(("lost", bar) for bar in reversed(lost)), *(("won", bar) for bar in won)],
        losses=len(lost),
        tallest=max(bar.chance for bar in (*lost, *won)),
        percent=percent,
    )


def draw_odds_table(
    dice: Sequence[int], against: Sequence[int], table: Sequence[Sequence[Odds | None]]
) -> Drawing:
    rows = [(n, [odds and odds.win for odds in row]) for n, row in zip(dice, table, strict=True)]
    return drawing("odds_table", rows=rows, against=against, shade=_shade, percent=percent)


def _bars(wins: Sequence[SuccessOdds]) -> list[Bar]:
    """A run of rare results shares one bar."""
    grouped = groupby(wins, lambda win: win.chance >= _RARE and win.successes)
    return [_bar(list(run)) for _, run in grouped]


def _bar(run: Sequence[SuccessOdds]) -> Bar:
    span = "\N{EN DASH}".join(dict.fromkeys(str(win.successes) for win in (run[0], run[-1])))
    return Bar(span, sum(win.chance for win in run), Fraction(run[0].at_least_exact))


def _shade(win: float | Fraction) -> str:
    loss, even, victory = _SHADES
    far, share = victory if win > 0.5 else loss, abs(2 * win - 1)
    return "#" + bytes(round(a + (b - a) * share) for a, b in zip(even, far, strict=True)).hex()
