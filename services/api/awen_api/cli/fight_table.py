"""`awen fight-table`."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from awen_api.base.ranges import numbers, numbers_or_none
from awen_api.cli.fighters import (
    Fields,
    Focus,
    Injury,
    Method,
    Rounds,
    Seed,
    Trials,
    side,
    terms,
)
from awen_api.cli.options import Output, OutputFormat, ServerUrl, Token
from awen_core.jobs.formats import Format
from awen_core.refusals import InvalidInput

_SIDE = (
    "The party, as in `awen simulate fight`. One fighter's dice, count, place, boost and placing "
    "can be ranges, or lists joined by +: 3-5,place=none+5,placing=low+high."
)
_RANGES: dict[str, Callable[[str], list[Any]]] = {
    "dice": numbers,
    "count": numbers,
    "place": numbers_or_none,
    "boost": numbers_or_none,
    "placing": lambda text: text.split(","),
}


def fight_table(
    party: Annotated[str, typer.Argument(help=_SIDE)],
    foes: Annotated[str, typer.Argument(help="The same for the other side: 2-4,count=1-3.")],
    injury: Injury = "Wounded",
    focus: Focus = False,
    rounds: Rounds = 30,
    trials: Trials = 10_000,
    seed: Seed = 0,
    method: Method = None,
    output: Output = None,
    format: OutputFormat = None,
    server: ServerUrl = None,
    token: Token = None,
) -> None:
    """Simulate a range of fights, such as `awen fight-table 3-5 2-4,count=1-3`, as CSV."""
    from awen_api.cli.running import run_job, validate_spec
    from awen_core.jobs.fight_table import FightTable

    ours, theirs = side(party), side(foes)
    request: Fields = {"party": ours, "party_ranges": _take_ranges(ours)}
    request |= {"foes": theirs, "foe_ranges": _take_ranges(theirs)}
    request |= terms(injury, rounds, focus=focus)
    request |= {"trials": trials, "seed": seed, "method": method}
    spec = validate_spec(FightTable.model_validate, request)
    run_job(spec, output, format, server, token, default=Format.CSV)


def _take_ranges(fighters: list[Fields]) -> Fields:
    """The ranges of the one fighter who has any. That fighter is left with the first of each."""
    found = []
    for number, fighter in enumerate(fighters, start=1):
        lists = {n: _RANGES[n](fighter[n].replace("+", ",")) for n in _RANGES if n in fighter}
        fighter.update({name: values[0] for name, values in lists.items()})
        if ranges := {name: values for name, values in lists.items() if len(values) > 1}:
            found.append({"fighter": number, **ranges})
    if len(found) > 1:
        raise InvalidInput("Only one fighter on a side can have ranges. For a group, use count.")
    return found[0] if found else {}
