"""Contenders and fights, as the commands that simulate them take them."""

from typing import Annotated, Any

import typer

from awen_core.refusals import InvalidInput

FORM = (
    "dice, then any of place=5, boost=1, helpers=2+1, injuries=1+2, ratings=4+3+2 "
    "or another field, joined by commas"
)
SIDE = f"Each fighter's {FORM}. Put / between fighters."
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
Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]
Method = Annotated[
    str | None, typer.Option(help="exact or sampled.", show_default="exact where states are few")
]
Injury = Annotated[str, typer.Option(help="The family of injuries at stake.")]
Focus = Annotated[bool, typer.Option("--focus", help="Both sides gang up on one foe.")]
Rounds = Annotated[int, typer.Option(help="A fight that outlasts this is undecided.")]


def contender(text: str) -> Fields:
    """`4,place=5,helpers=2+1` as a contender's fields. The model checks the values."""
    fields: Fields = {}
    for item in text.split(","):
        name, _, value = item.partition("=") if "=" in item else ("dice", "", item)
        name = name.strip().replace("-", "_")
        if name in fields:
            raise InvalidInput(f"One contender has {name} twice. Join lists with +, as in 2+1.")
        fields[name] = [part for part in value.split("+") if part] if name in _LISTS else value
    return fields


def side(text: str) -> list[Fields]:
    return [*map(contender, text.split("/"))]


def terms(injury: str | None, rounds: int, *, focus: bool) -> Fields:
    """The fields of a fight, apart from who is in it."""
    targeting = "focus" if focus else "spread"
    return {
        "injury": None if injury is None else {"name": injury},
        "max_rounds": rounds,
        "party_targets": targeting,
        "foes_target": targeting,
    }
