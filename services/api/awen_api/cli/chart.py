"""The odds of an exchange as a bar chart in the terminal."""

import sys
from collections.abc import Iterator

from typer import echo, style

from awen_api.base.odds_words import described, percent
from awen_core.odds import Odds, Side

_BAR_WIDTH = 30
_LINE = "{:<10}  {:>9}  {:>6}  {:>8}  {}"


def print_chart(actor: Side, opposition: Side, odds: Odds) -> None:
    echo(style(f"{described(actor)} against {described(opposition)}", bold=True))
    echo(f"The actor wins {percent(odds.win)} ({odds.win}).")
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
            yield winner, successes, percent(chance), percent(view.at_least(successes)), bar
