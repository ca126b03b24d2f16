"""`awen odds`, which draws a bar chart in the terminal."""

import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from awen_api.base.odds_words import described
from awen_api.cli.options import side_option
from awen_core.names import percent
from awen_core.odds import Odds, Side, exchange_odds

_PLACE = "The face of a place die.", "FACE"
_HELPER = "A helper's number of dice. Repeat it for each helper.", "DICE"
_BOOST = "Successes added to a win.", "N"
_BAR_WIDTH = 30
_LINE = "{:<10}  {:>9}  {:>6}  {:>8}  {}"


def odds(
    dice: Annotated[int, typer.Argument(help="The actor's dice in hand.")],
    against: Annotated[int, typer.Argument(help="The opposition's dice, or the threat.")],
    place: Annotated[int | None, side_option("--place", *_PLACE)] = None,
    helpers: Annotated[list[int] | None, side_option("--helper", *_HELPER)] = None,
    boost: Annotated[int, side_option("--boost", *_BOOST)] = 0,
    against_place: Annotated[int | None, side_option("--against-place", *_PLACE)] = None,
    against_helpers: Annotated[list[int] | None, side_option("--against-helper", *_HELPER)] = None,
    against_boost: Annotated[int, side_option("--against-boost", *_BOOST)] = 0,
    json: Annotated[bool, typer.Option("--json", help="Print what GET /v1/odds gives.")] = False,
) -> None:
    """Print the exact odds of an exchange, such as `awen odds 4 3`. Needs no server."""
    actor = Side(dice, place, helpers or (), boost=boost)
    opposition = Side(against, against_place, against_helpers or (), boost=against_boost)
    chances = exchange_odds(actor, opposition)
    if json:
        from awen_core.odds.report import OddsReport

        print(OddsReport.from_odds(chances).model_dump_json(indent=2))
    else:
        _print_chart(actor, opposition, chances)


def _print_chart(actor: Side, opposition: Side, odds: Odds) -> None:
    typer.echo(typer.style(f"{described(actor)} against {described(opposition)}", bold=True))
    typer.echo(f"The actor wins {percent(odds.win)} ({odds.win}).")
    typer.echo(f"Mean successes: {float(odds.mean):.2f}, a loss counting as 0.\n")
    for cells in (("Winner", "Successes", "Chance", "At least", ""), *_rows(odds)):
        typer.echo(_LINE.format(*cells).rstrip())


def _rows(odds: Odds) -> Iterator[tuple[object, ...]]:
    """From the opposition's best result down to the actor's."""
    block = "█" if sys.stdout.encoding.lower() == "utf-8" else "#"
    tallest = max([*odds.actor_wins.values(), *odds.opposition_wins.values()])
    for winner, view, colour, order in (
        ("Opposition", odds.reversed, "red", -1),
        ("Actor", odds, "green", 1),
    ):
        for successes, chance in list(view.actor_wins.items())[::order]:
            bar = typer.style(block * round(_BAR_WIDTH * chance / tallest), fg=colour)
            yield winner, successes, percent(chance), percent(view.at_least(successes)), bar
