"""The sample campaign, built by the same commands that a table would use."""

import tomllib
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.commands import Command
from awen_core.games import COMMANDS

SAMPLE = StartCampaign(
    name="The Salt Road",
    premise="Three old acquaintances meet in a harbour town where everyone owes someone.",
)


def build_sample(run: Callable[[Command], Any]) -> None:
    """Fill a new campaign from `sample.toml`. `run` applies a command as the Guide."""
    script = tomllib.loads((files(__package__) / "sample.toml").read_text(encoding="utf-8"))
    commands = {command.__name__: command for command in COMMANDS}
    ids: dict[str, str] = {}
    for step in script["steps"]:
        command, label = commands[step.pop("do")], step.pop("as", None)
        outcome = run(command.model_validate(_with_ids(step, ids)))
        if label:
            ids[f"@{label}"] = outcome.id


def _with_ids(value: Any, ids: dict[str, str]) -> Any:
    match value:
        case dict():
            return {key: _with_ids(inner, ids) for key, inner in value.items()}
        case list():
            return [_with_ids(inner, ids) for inner in value]
    return ids.get(value, value)
