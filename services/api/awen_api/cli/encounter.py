"""`awen encounter` and `awen forecast`."""

from typing import Annotated, Any

import typer

from awen_api.cli.fighters import (
    SIDE,
    Focus,
    Injury,
    Rounds,
    Seed,
    side,
    terms,
)
from awen_api.cli.options import DataDir, Output, OutputFormat, ServerUrl, Token
from awen_core.jobs.formats import Format
from awen_core.refusals import InvalidInput


def _chance(text: str) -> float:
    try:
        return float(text.strip().removesuffix("%")) / (100 if "%" in text else 1)
    except ValueError:
        raise typer.BadParameter("Give a chance, such as 0.8 or 80%.") from None


def _chance_option(help: str) -> Any:
    return typer.Option(help=help, parser=_chance, metavar="CHANCE")


def encounter(
    party: Annotated[str, typer.Argument(help=SIDE)],
    win: Annotated[str, _chance_option("How often the party should win: 0.8 or 80%.")] = "80%",
    risk: Annotated[str, _chance_option("The most risk of losing anyone for ever.")] = "5%",
    tolerance: Annotated[str, _chance_option("How far from --win is on target.")] = "5%",
    shape: Annotated[
        list[str] | None,
        typer.Option(help="brute, pair, leader or mob. Repeatable.", show_default="all"),
    ] = None,
    max_foes: Annotated[int, typer.Option(help="The most foes in a line-up.")] = 50,
    injury: Injury = "Wounded",
    focus: Focus = False,
    rounds: Rounds = 30,
    trials: Annotated[int, typer.Option(help="How many trials confirm each line-up.")] = 5_000,
    seed: Seed = 0,
    output: Output = None,
    format: OutputFormat = None,
    server: ServerUrl = None,
    token: Token = None,
) -> None:
    """Find foes for a party, such as `awen encounter 4/3/3 --win 80%`."""
    from awen_api.cli.running import run_job, validate_spec
    from awen_core.jobs.encounters import EncounterJob

    fields = terms(injury, rounds, focus=focus) | {"party": side(party), "max_foes": max_foes}
    fields |= {"win": win, "risk": risk, "tolerance": tolerance, "trials": trials, "seed": seed}
    spec = validate_spec(EncounterJob.model_validate, fields | ({"shapes": shape} if shape else {}))
    run_job(spec, output, format, server, token, Format.MARKDOWN)


def forecast(
    campaign: Annotated[
        str | None,
        typer.Argument(help="With no --server: the campaign's id. See `awen campaigns`."),
    ] = None,
    party: Annotated[str | None, typer.Option(help=SIDE, show_default="from the scene")] = None,
    foes: Annotated[
        str | None, typer.Option(help="The same for the foes.", show_default="from the scene")
    ] = None,
    injury: Annotated[
        str | None, typer.Option(help="The family of injuries at stake.", show_default="the last")
    ] = None,
    unknown_threat: Annotated[int, typer.Option(help="The dice to suppose if hidden.")] = 3,
    focus: Focus = False,
    rounds: Rounds = 30,
    trials: Annotated[int, typer.Option(help="How many trials, if it is sampled.")] = 10_000,
    seed: Seed = 0,
    output: Output = None,
    format: OutputFormat = None,
    data_dir: DataDir = None,
    server: ServerUrl = None,
    token: Token = None,
) -> None:
    """Say who is likely to win the scene as it stands, and who is at risk."""
    from awen_api.cli.running import run_job, validate_spec
    from awen_core.jobs.forecasts import ForecastJob

    if bool(server) == bool(campaign):
        raise InvalidInput(
            "Give either a campaign's id, to read it from the data folder, or --server and --token."
        )
    fields = terms(injury, rounds, focus=focus) | {
        "party": party and side(party),
        "foes": foes and side(foes),
    }
    fields |= {"unknown_threat": unknown_threat, "trials": trials, "seed": seed}
    spec = validate_spec(ForecastJob.model_validate, fields)
    if campaign:
        from awen_api.cli.local_forecast import read_scene

        spec = read_scene(spec, data_dir, campaign)
    run_job(spec, output, format, server, token, Format.MARKDOWN)
