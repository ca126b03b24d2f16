"""`awen edge-table`."""

from typing import Annotated, Any

import typer

from awen_api.base.ranges import numbers
from awen_api.cli.options import Output, OutputFormat, ServerUrl, Token
from awen_core.jobs.formats import Format

edge_table = typer.Typer(
    help="Write exact odds for Edge, such as `awen edge-table odds --modifier -2..2`.",
    no_args_is_help=True,
)


def _range(help: str) -> Any:
    return typer.Option(help=help, metavar="RANGE")


def _words(help: str) -> Any:
    return typer.Option(help=help, metavar="LIST")


@edge_table.command()
def odds(
    position: Annotated[str, _words("Positions, such as daring,desperate.")] = "all",
    action: Annotated[str, _words("Actions, such as take-a-risk,rally.")] = "all",
    dice: Annotated[str, _range("Numbers of dice.")] = "2",
    sides: Annotated[str, _range("Their sides, such as 6,8.")] = "6",
    modifier: Annotated[str, _range("Modifiers, such as -2..2.")] = "0",
    output: Output = None,
    format: OutputFormat = None,
    server: ServerUrl = None,
    token: Token = None,
) -> None:
    """The odds of an action, for every combination of the values, as CSV unless told."""
    from awen_api.cli.running import run_job, validate_spec
    from awen_core.jobs.edge_tables import EdgeOddsTable

    ranges = {"dice": numbers(dice), "sides": numbers(sides), "modifier": numbers(modifier)}
    request = ranges | _listed(position=position, action=action)
    spec = validate_spec(EdgeOddsTable.model_validate, request)
    run_job(spec, output, format, server, token, default=Format.CSV)


@edge_table.command()
def harm(
    harm: Annotated[str, _range("Amounts of fixed harm, such as 1-13.")] = "0",
    harm_dice: Annotated[str, _range("Numbers of six-sided dice of harm, added to that.")] = "0",
    edge: Annotated[str, _range("Amounts of edge spent.")] = "0",
    resistance: Annotated[str, _words("Whether the resistance roll is made.")] = "no,yes",
    bonus: Annotated[str, _words("Whether the bonus roll is made: no, yes or no,yes.")] = "no",
    output: Output = None,
    format: OutputFormat = None,
    server: ServerUrl = None,
    token: Token = None,
) -> None:
    """The chance of each wound, for every combination of the values, as CSV unless told."""
    from awen_api.cli.running import run_job, validate_spec
    from awen_core.jobs.edge_tables import EdgeHarmTable

    ranges = {"harm": numbers(harm), "harm_dice": numbers(harm_dice), "edge": numbers(edge)}
    request = ranges | {"resistance": _items(resistance), "bonus": _items(bonus)}
    spec = validate_spec(EdgeHarmTable.model_validate, request)
    run_job(spec, output, format, server, token, default=Format.CSV)


def _listed(**options: str) -> dict[str, list[str]]:
    """`all` leaves a field at its default, which is every value."""
    return {name: _items(text) for name, text in options.items() if _items(text) != ["all"]}


def _items(text: str) -> list[str]:
    return [item.strip().lower() for item in text.split(",")]
