"""`awen simulate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from awen_api.base.ranges import numbers
from awen_api.cli.options import Output, OutputFormat, ServerUrl, Token
from awen_core.jobs.formats import Format
from awen_core.refusals import InvalidInput

simulate = typer.Typer(
    help="Play out a whole conflict, such as `awen simulate fight 4 3`.", no_args_is_help=True
)

_WHO = (
    "dice, then any of place=5, boost=1, helpers=2+1, injuries=1+2, ratings=4+3+2 "
    "or another field, joined by commas"
)
_LISTS = {
    "ratings",
    "helpers",
    "injuries",
    "calls",
    "holds_with",
    "responds_with",
    "gear",
    "creatures",
}

Trials = Annotated[int, typer.Option(help="How many trials to play, if it is sampled.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same sample.")]
Method = Annotated[
    str | None, typer.Option(help="exact or sampled.", show_default="exact where states are few")
]
Injury = Annotated[str, typer.Option(help="The family of injuries at stake.")]
Days = Annotated[int, typer.Option("--days", help="The most days to allow.")]


def _who(text: str) -> dict[str, Any]:
    """`4,place=5,helpers=2+1` as a contender's fields. The model checks the values."""
    fields: dict[str, Any] = {}
    for item in text.split(","):
        name, _, value = item.partition("=") if "=" in item else ("dice", "", item)
        name = name.strip().replace("-", "_")
        if name in fields:
            raise InvalidInput(f"One contender has {name} twice. Join lists with +, as in 2+1.")
        fields[name] = [part for part in value.split("+") if part] if name in _LISTS else value
    return fields


def _side(text: str) -> list[dict[str, Any]]:
    return [_who(fighter) for fighter in text.split("/")]


def _run(spec: object, output: Path | None, format: Format | None, *server: str | None) -> None:
    from pydantic import ValidationError

    from awen_api.cli.running import run_job
    from awen_api.features.jobs.specs import parse_spec
    from awen_core.validation import invalid_input

    try:
        job = parse_spec(spec)
    except ValidationError as error:
        raise invalid_input(error.errors()) from None
    readable = Format.MARKDOWN in job.formats()
    run_job(job, output, format, *server, default=Format.MARKDOWN if readable else Format.JSON)


@simulate.command()
def fight(
    party: Annotated[str, typer.Argument(help=f"Each fighter's {_WHO}. Put / between fighters.")],
    foes: Annotated[str, typer.Argument(help="The same for the other side: 3,count=4/6.")],
    injury: Injury = "Wounded",
    focus: Annotated[bool, typer.Option("--focus", help="Both sides gang up on one foe.")] = False,
    rounds: Annotated[int, typer.Option(help="A fight that outlasts this is undecided.")] = 30,
    trials: Trials = 10_000,
    seed: Seed = 0,
    method: Method = None,
    output: Output = None,
    format: OutputFormat = None,
    server: ServerUrl = None,
    token: Token = None,
) -> None:
    """A fight, such as `awen simulate fight 4,place=5/3 3,count=3,placing=high`."""
    targets = dict.fromkeys(("party_targets", "foes_target"), "focus" if focus else "spread")
    spec: dict[str, Any] = {
        "kind": "fight",
        "party": _side(party),
        "foes": _side(foes),
        "max_rounds": rounds,
    }
    spec |= {"injury": {"name": injury}, "trials": trials, "seed": seed, "method": method}
    _run(spec | targets, output, format, server, token)


@simulate.command()
def project(
    worker: Annotated[str, typer.Argument(help=f"The worker's {_WHO}.")],
    threat: Annotated[int, typer.Argument(help="The dice that oppose each roll.")],
    target: Annotated[int, typer.Argument(help="The successes needed.")],
    mishap: Annotated[str | None, typer.Option(help="What a lost roll inflicts.")] = None,
    spend: Annotated[int, typer.Option(help="The most wealth to spend on successes.")] = 0,
    days: Days = 365,
    trials: Trials = 10_000,
    seed: Seed = 0,
    method: Method = None,
    output: Output = None,
    format: OutputFormat = None,
    server: ServerUrl = None,
    token: Token = None,
) -> None:
    """A project, such as `awen simulate project 4 3 15 --mishap Burned`."""
    spec: dict[str, Any] = {
        "kind": "project",
        "worker": _who(worker),
        "threat": threat,
        "target": target,
    }
    spec |= {"mishap": mishap and {"name": mishap}, "spend": spend, "max_days": days}
    _run(spec | {"trials": trials, "seed": seed, "method": method}, output, format, server, token)


@simulate.command()
def healing(
    patient: Annotated[str, typer.Argument(help=f"The patient's {_WHO}.")],
    ratings: Annotated[str, typer.Argument(help="The injuries to heal, such as 1-3,7.")],
    healer: Annotated[
        str | None, typer.Option(help="The same for a healer.", show_default="the patient")
    ] = None,
    injury: Injury = "Wounded",
    days: Days = 90,
    trials: Trials = 10_000,
    seed: Seed = 0,
    method: Method = None,
    output: Output = None,
    format: OutputFormat = None,
    server: ServerUrl = None,
    token: Token = None,
) -> None:
    """A course of healing, such as `awen simulate healing 3 1-5 --healer 4`."""
    spec: dict[str, Any] = {
        "kind": "healing",
        "patient": _who(patient) | {"injuries": numbers(ratings)},
    }
    spec |= {"healer": healer and _who(healer), "injury": {"name": injury}, "max_days": days}
    _run(spec | {"trials": trials, "seed": seed, "method": method}, output, format, server, token)


@simulate.command()
def rune_duel(
    challenger: Annotated[str, typer.Argument(help=f"The challenger's {_WHO}.")],
    rival: Annotated[str, typer.Argument(help="The same for the rival: 4,goads=high.")],
    target: Annotated[int, typer.Argument(help="The successes that win it.")],
    trials: Trials = 10_000,
    seed: Seed = 0,
    method: Method = None,
    output: Output = None,
    format: OutputFormat = None,
    server: ServerUrl = None,
    token: Token = None,
) -> None:
    """A rune duel, such as `awen simulate rune-duel 4,place=5 4,goads=high 10`."""
    spec: dict[str, Any] = {
        "kind": "rune_duel",
        "challenger": _who(challenger),
        "rival": _who(rival),
    }
    spec |= {"target": target, "trials": trials, "seed": seed, "method": method}
    _run(spec, output, format, server, token)


@simulate.command("spec")
def from_spec(
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="A JSON file, or - to pipe one.")],
    output: Output = None,
    format: OutputFormat = None,
    server: ServerUrl = None,
    token: Token = None,
) -> None:
    """Any simulation, from the spec that POST /v1/jobs takes."""
    from awen_api.base.documents import read_json

    _run(read_json(file.read(), "The spec"), output, format, server, token)
