"""The one record through which a game joins the service."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from awen_core.campaign.commands import Command
from awen_core.campaign.entities import Entity
from awen_core.campaign.rulesets import Ruleset
from awen_core.jobs.spec import JobSpec


@dataclass(frozen=True)
class Registration:
    """Storage, sync, export, mutations, jobs and printed sheets all follow from this."""

    ruleset: Ruleset
    commands: tuple[type[Command], ...]
    entities: tuple[type[Entity], ...]
    jobs: tuple[type[JobSpec], ...]
    character: type[Entity]
    """Which of its entities is a character sheet."""
    sheet: str
    """The name of the template that prints one."""
    importer: Callable[[Sequence[Entity]], Command]
    """Makes the command that adds a character, from the entities in their export."""
