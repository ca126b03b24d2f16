"""`awen simulate`."""

from collections.abc import Callable
from inspect import Signature, signature
from typing import Annotated, Any

import typer

from awen_api.base.ranges import numbers
from awen_api.cli.options import Output, OutputFormat, ServerUrl, Token
from awen_core.jobs.formats import Format
from awen_core.refusals import InvalidInput

simulate = typer.Typer(
    help="Play out a whole conflict, such as `awen simulate fight 4 3`.", no_args_is_help=True
)

_FORM = (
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

Fields = dict[str, Any]
Trials = Annotated[int, typer.Option(help="How many trials to play, if it is sampled.")]
Method = Annotated[
    str | None, typer.Option(help="exact or sampled.", show_default="exact where states are few")
]
Injury = Annotated[str, typer.Option(help="The family of injuries at stake.")]
Days = Annotated[int, typer.Option("--days", help="The most days to allow.")]


def _contender(text: str) -> Fields:
    """`4,place=5,helpers=2+1` as a contender's fields. The model checks the values."""
    fields: Fields = {}
    for item in text.split(","):
        name, _, value = item.partition("=") if "=" in item else ("dice", "", item)
        name = name.strip().replace("-", "_")
        if name in fields:
            raise InvalidInput(f"One contender has {name} twice. Join lists with +, as in 2+1.")
        fields[name] = [part for part in value.split("+") if part] if name in _LISTS else value
    return fields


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
        seed: Annotated[int, typer.Option(help="The same seed gives the same sample.")] = 0,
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
    party: Annotated[str, typer.Argument(help=f"Each fighter's {_FORM}. Put / between fighters.")],
    foes: Annotated[str, typer.Argument(help="The same for the other side: 3,count=4/6.")],
    injury: Injury = "Wounded",
    focus: Annotated[bool, typer.Option("--focus", help="Both sides gang up on one foe.")] = False,
    rounds: Annotated[int, typer.Option(help="A fight that outlasts this is undecided.")] = 30,
) -> Fields:
    """A fight, such as `awen simulate fight 4,place=5/3 3,count=3,placing=best`."""
    targets = dict.fromkeys(("party_targets", "foes_target"), "focus" if focus else "spread")
    sides = {"party": party, "foes": foes}
    fighters: Fields = {side: [*map(_contender, text.split("/"))] for side, text in sides.items()}
    return fighters | targets | {"injury": {"name": injury}, "max_rounds": rounds}


@_simulation
def project(
    worker: Annotated[str, typer.Argument(help=f"The worker's {_FORM}.")],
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
    fields: Fields = {"worker": _contender(worker), "threat": threat, "target": target}
    fields |= {"heals": heals, "rests": rests, "gives_up": gives_up}
    fields |= {"healer": healer and _contender(healer)}
    return fields | {"mishap": mishap and {"name": mishap}, "spend": spend, "max_days": days}


@_simulation
def healing(
    patient: Annotated[str, typer.Argument(help=f"The patient's {_FORM}.")],
    ratings: Annotated[str, typer.Argument(help="The injuries to heal, such as 1-3,7.")],
    healer: Annotated[
        str | None, typer.Option(help="The same for a healer.", show_default="the patient")
    ] = None,
    injury: Injury = "Wounded",
    days: Days = 90,
) -> Fields:
    """A course of healing, such as `awen simulate healing 3 1-5 --healer 4`."""
    return {
        "patient": _contender(patient) | {"injuries": numbers(ratings)},
        "healer": healer and _contender(healer),
        "injury": {"name": injury},
        "max_days": days,
    }


@_simulation
def rune_duel(
    challenger: Annotated[str, typer.Argument(help=f"The challenger's {_FORM}.")],
    rival: Annotated[str, typer.Argument(help="The same for the rival: 4,goads=high.")],
    target: Annotated[int, typer.Argument(help="The successes that win it.")],
) -> Fields:
    """A rune duel, such as `awen simulate rune-duel 4,place=5 4,goads=high 10`."""
    return {"challenger": _contender(challenger), "rival": _contender(rival), "target": target}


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
