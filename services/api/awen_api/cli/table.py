"""`awen table`."""

from typing import Annotated

import typer

from awen_api.base.ranges import groups, numbers, numbers_or_none
from awen_api.cli.options import Output, OutputFormat, ServerUrl, Token, side_option
from awen_core.jobs.formats import Format

_PLACE = "Faces of a place die, such as none,1-5.", "FACES"
_HELPERS = "Groups of helpers by their dice, such as none,2,2+1.", "GROUPS"
_BOOST = "Successes added to a win, such as 0-2.", "RANGE"


def table(
    dice: Annotated[str, typer.Argument(help="The actor's dice, such as 1-14 or 1,3,5.")],
    against: Annotated[str, typer.Argument(help="The opposition's dice, or the threats.")],
    place: Annotated[str, side_option("--place", *_PLACE)] = "none",
    helpers: Annotated[str, side_option("--helpers", *_HELPERS)] = "none",
    boost: Annotated[str, side_option("--boost", *_BOOST)] = "0",
    against_place: Annotated[str, side_option("--against-place", *_PLACE)] = "none",
    against_helpers: Annotated[str, side_option("--against-helpers", *_HELPERS)] = "none",
    against_boost: Annotated[str, side_option("--against-boost", *_BOOST)] = "0",
    output: Output = None,
    format: OutputFormat = None,
    server: ServerUrl = None,
    token: Token = None,
) -> None:
    """Write exact odds for every pairing, such as `awen table 1-14 1-14`, as CSV unless told."""
    from awen_api.cli.running import run_job, validate_spec
    from awen_core.jobs.odds_table import OddsTable

    request = {
        "kind": "odds_table",
        "dice": numbers(dice),
        "place": numbers_or_none(place),
        "helpers": groups(helpers),
        "boost": numbers(boost),
        "against": numbers(against),
        "against_place": numbers_or_none(against_place),
        "against_helpers": groups(against_helpers),
        "against_boost": numbers(against_boost),
    }
    spec = validate_spec(OddsTable.model_validate, request)
    run_job(spec, output, format, server, token, default=Format.CSV)
