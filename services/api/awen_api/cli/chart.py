"""The odds of an exchange as a bar chart in the terminal."""

import sys
from collections.abc import Iterator
from fractions import Fraction

from typer import echo, style

from awen_core.names import counted, listed
from awen_core.odds import Odds, Side

_BAR_WIDTH = 30
_SMALLEST_SHOWN = Fraction(1, 1000)
_LINE = "{:<10}  {:>9}  {:>6}  {:>8}  {}"


def print_chart(actor: Side, opposition: Side, odds: Odds) -> None:
    echo(style(f"{_described(actor)} against {_described(opposition)}", bold=True))
    echo(f"The actor wins {_percent(odds.win)} ({odds.win}).")
    echo(f"Mean successes: {float(odds.mean):.2f}, a loss counting as 0.\n")
    for cells in (("Winner", "Successes", "Chance", "At least", ""), *_rows(odds)):
        echo(_LINE.format(*cells).rstrip())


def _rows(odds: Odds) -> Iterator[tuple[object, ...]]:
    """From the opposition's best result down to the actor's."""
    block = "█" if sys.stdout.encoding.lower() == "utf-8" else "#"
    tallest = max([*odds.actor_wins.values(), *odds.opposition_wins.values()])
    for winner, view, colour, order in (
        ("Opposition", odds.reversed, "red", -1),
        ("Actor", odds, "green", 1),
    ):
        for successes, chance in list(view.actor_wins.items())[::order]:
            bar = style(block * round(_BAR_WIDTH * chance / tallest), fg=colour)
            yield winner, successes, _percent(chance), _percent(view.at_least(successes)), bar


def _percent(chance: Fraction) -> str:
    """Only what is impossible or certain reads as 0% or 100%."""
    if 0 < chance < _SMALLEST_SHOWN:
        return "<0.1%"
    if 0 < 1 - chance < _SMALLEST_SHOWN:
        return ">99.9%"
    return f"{float(chance):.1%}"


def _described(side: Side) -> str:
    extras = [f"a place die of {side.place}"] if side.place else []
    extras += [f"a helper with {counted(dice, 'die', 'dice')}" for dice in side.helpers]
    extras += [f"a boost of {side.boost}"] if side.boost else []
    hand = counted(side.dice, "die", "dice")
    return f"{hand} ({listed(extras)})" if extras else hand
