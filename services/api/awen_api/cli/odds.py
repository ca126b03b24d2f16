"""`awen odds`."""

from typing import Annotated

import typer

from awen_api.cli.chart import print_chart
from awen_api.cli.options import side_option
from awen_core.odds import Side, exchange_odds

_PLACE = "The face of a place die.", "FACE"
_HELPER = "A helper's number of dice. Repeat it for each helper.", "DICE"
_BOOST = "Successes added to a win.", "N"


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
        print_chart(actor, opposition, chances)
