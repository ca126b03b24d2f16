"""`awen simulate`."""

from collections.abc import Callable
from inspect import Signature, signature
from typing import Annotated

import typer

from awen_api.base.ranges import numbers
from awen_api.cli.fighters import (
    FORM,
    SIDE,
    Fields,
    Focus,
    Injury,
    Method,
    Rounds,
    Seed,
    Trials,
    contender,
    side,
    terms,
)
from awen_api.cli.options import Output, OutputFormat, ServerUrl, Token
from awen_core.jobs.formats import Format

simulate = typer.Typer(
    help="Play out a whole conflict, such as `awen simulate fight 4 3`.", no_args_is_help=True
)

Days = Annotated[int, typer.Option("--days", help="The most days to allow.")]


def _run(spec: object, output: Output, format: OutputFormat, url: ServerUrl, token: Token) -> None:
    from awen_api.cli.running import run_job, validate_spec
    from awen_api.features.jobs.specs import parse_spec

    job = validate_spec(parse_spec, spec)
    default = Format.MARKDOWN if Format.MARKDOWN in job.formats() else Format.JSON
    run_job(job, output, format, url, token, default)


def _simulation(describe: Callable[..., Fields]) -> None:
    """Add a command named for a kind of job, with its own arguments and the shared options."""

    def command(
        trials: Trials = 10_000,
        seed: Seed = 0,
        method: Method = None,
        output: Output = None,
        format: OutputFormat = None,
        server: ServerUrl = None,
        token: Token = None,
        **own: object,
    ) -> None:
        shared = {"kind": describe.__name__, "trials": trials, "seed": seed, "method": method}
        _run(describe(**own) | shared, output, format, server, token)

    # typer reads a command's options from its signature.
    *options, _ = signature(command).parameters.values()
    vars(command)["__signature__"] = Signature([*signature(describe).parameters.values(), *options])
    simulate.command(describe.__name__.replace("_", "-"), help=describe.__doc__)(command)


@_simulation
def fight(
    party: Annotated[str, typer.Argument(help=SIDE)],
    foes: Annotated[str, typer.Argument(help="The same for the other side: 3,count=4/6.")],
    injury: Injury = "Wounded",
    focus: Focus = False,
    rounds: Rounds = 30,
) -> Fields:
    """A fight, such as `awen simulate fight 4,place=5/3 3,count=3,placing=best`."""
    return terms(injury, rounds, focus=focus) | {"party": side(party), "foes": side(foes)}


@_simulation
def project(
    worker: Annotated[str, typer.Argument(help=f"The worker's {FORM}.")],
    threat: Annotated[int, typer.Argument(help="The dice that oppose each roll.")],
    target: Annotated[int, typer.Argument(help="The successes needed.")],
    mishap: Annotated[str | None, typer.Option(help="What a lost roll inflicts.")] = None,
    spend: Annotated[int, typer.Option(help="The most wealth to spend on successes.")] = 0,
    days: Days = 365,
    heals: Annotated[bool, typer.Option(help="Treat injuries that endanger the worker.")] = True,
    rests: Annotated[bool, typer.Option(help="Do no work while waiting to be healed.")] = True,
    gives_up: Annotated[bool, typer.Option(help="Stop once put out, or past healing.")] = True,
    healer: Annotated[
        str | None, typer.Option(help="The same for a healer.", show_default="the worker")
    ] = None,
) -> Fields:
    """A project, such as `awen simulate project 4 3 15 --mishap Burned`."""
    fields: Fields = {"worker": contender(worker), "threat": threat, "target": target}
    fields |= {"heals": heals, "rests": rests, "gives_up": gives_up}
    fields |= {"healer": healer and contender(healer)}
    return fields | {"mishap": mishap and {"name": mishap}, "spend": spend, "max_days": days}


@_simulation
def healing(
    patient: Annotated[str, typer.Argument(help=f"The patient's {FORM}.")],
    ratings: Annotated[str, typer.Argument(help="The injuries to heal, such as 1-3,7.")],
    healer: Annotated[
        str | None, typer.Option(help="The same for a healer.", show_default="the patient")
    ] = None,
    injury: Injury = "Wounded",
    days: Days = 90,
) -> Fields:
    """A course of healing, such as `awen simulate healing 3 1-5 --healer 4`."""
    return {
        "patient": contender(patient) | {"injuries": numbers(ratings)},
        "healer": healer and contender(healer),
        "injury": {"name": injury},
        "max_days": days,
    }


@_simulation
def rune_duel(
    challenger: Annotated[str, typer.Argument(help=f"The challenger's {FORM}.")],
    rival: Annotated[str, typer.Argument(help="The same for the rival: 4,goads=high.")],
    target: Annotated[int, typer.Argument(help="The successes that win it.")],
) -> Fields:
    """A rune duel, such as `awen simulate rune-duel 4,place=5 4,goads=high 10`."""
    return {"challenger": contender(challenger), "rival": contender(rival), "target": target}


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
