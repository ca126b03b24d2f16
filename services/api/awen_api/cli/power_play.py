"""`awen power-play`."""

from typing import Annotated, Any

import typer

from awen_api.cli.options import Output, OutputFormat, ServerUrl, Token
from awen_core.jobs.formats import Format
from awen_core.refusals import InvalidInput


def _pin(help: str, metavar: str = "TEXT") -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel="Pins")


def _id(help: str) -> Any:
    return typer.Option(help=f"With --server: {help}", metavar="ID")


def power_play(
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same drafts.")] = None,
    drafts: Annotated[int, typer.Option(help="How many drafts, up to 10.")] = 1,
    factions: Annotated[int | None, typer.Option(help="How many factions, 3 to 10.")] = None,
    world: Annotated[
        int | None,
        typer.Option(help="Use this random world, not the sample campaign.", metavar="SEED"),
    ] = None,
    campaign: Annotated[str | None, _id("the Guide's campaign.")] = None,
    regenerate: Annotated[str | None, _id("a power play whose pinned parts to keep.")] = None,
    sequel_to: Annotated[str | None, _id("a power play to follow on from.")] = None,
    location: Annotated[str | None, _pin("Where it happens.", "NAME")] = None,
    include: Annotated[list[str] | None, _pin("A faction to include. Repeatable.", "NAME")] = None,
    instigator: Annotated[str | None, _pin("Who moves first.", "NAME")] = None,
    target: Annotated[str | None, _pin("Whom they strike at.", "NAME")] = None,
    timing: Annotated[str | None, _pin("Why the time was right.")] = None,
    deed: Annotated[str | None, _pin("What was done.")] = None,
    reaction: Annotated[str | None, _pin("What that prompted.")] = None,
    escalation: Annotated[str | None, _pin("What it will lead to.")] = None,
    output: Output = None,
    format: OutputFormat = None,
    server: ServerUrl = None,
    token: Token = None,
) -> None:
    """Draft an intrigue from a party's history, as Markdown. With no --server, for the sample."""
    from awen_api.cli.local_power_play import LocalPowerPlayJob
    from awen_api.cli.running import run_job, validate_spec
    from awen_core.jobs.power_play import PowerPlayJob

    if server and (not campaign or world is not None):
        raise InvalidInput("With --server, give the id of your --campaign, and no --world.")
    if not server and (campaign or regenerate or sequel_to):
        raise InvalidInput("A campaign and its power plays are on a server. Give its --server.")
    pins = {"location": location, "factions": include or (), "instigator": instigator}
    pins |= {"target": target, "timing": timing, "deed": deed}
    pins |= {"reaction": reaction, "escalation": escalation}
    request = {"kind": "power_play", "seed": seed, "drafts": drafts, "factions": factions}
    if server:
        request |= {"campaign": campaign, "regenerate": regenerate, "sequel_to": sequel_to}
    else:
        request["world"] = world
    kind = PowerPlayJob if server else LocalPowerPlayJob
    spec = validate_spec(kind.model_validate, request | {"pins": pins})
    run_job(spec, output, format, server, token, default=Format.MARKDOWN)
