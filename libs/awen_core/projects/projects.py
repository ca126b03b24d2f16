"""A project: successes built up toward gear, a condition or a free goal (ruling 26)."""

from typing import Annotated, ClassVar

from pydantic import Field

from awen_core.campaign.commands import Command
from awen_core.campaign.entities import Entity, Identified, Removed
from awen_core.campaign.table import Table
from awen_core.catalog.costs import Span
from awen_core.catalog.entries import Sphere
from awen_core.characters.character import Character, Threat
from awen_core.characters.gear import GearSpec
from awen_core.characters.outfitting import equipped
from awen_core.injuries.families import InjurySpec
from awen_core.refusals import AgainstTheRules
from awen_core.scenes.conditions import ConditionSpec, condition_named, establish
from awen_core.scenes.timers import Timer
from awen_core.values import Id, Name, Value

Target = Annotated[int, Field(ge=1, le=100_000)]


class ConditionGoal(Value):
    """The state that a project will leave a condition in."""

    name: Name
    """The condition."""
    rating: int = Field(ge=0, le=5)
    """Its rating when the work is done. 0 removes it."""
    hostile: bool = False
    """For a new condition: whether it counts toward a series of injuries."""
    type: Sphere = Sphere.PHYSICAL
    """If hostile: the type of injuries that it joins."""


class ProjectTerms(Value):
    character: Id
    """Whose project it is, and who gets what it makes. Anyone can work on it."""
    threat: Threat
    """The dice that oppose each roll."""
    threat_hidden: bool = False
    """Whether the threat is kept from the table."""
    mishap: InjurySpec | None = None
    """What a lost roll inflicts on the worker."""
    unhurried: bool = False
    """Whether the work is slow and predictable, which Blood Memory needs."""


class ProjectFields(Value):
    name: Name
    """What is being made or done."""
    target: Target
    """The successes needed."""
    progress: int = 0
    """The successes so far."""
    gear: GearSpec | None = None
    """The gear or assistant that it makes."""
    condition: ConditionGoal | None = None
    """The condition that it builds or removes."""
    sigil: Name | None = None
    """If that condition is an aura: its praxis."""


class ProjectView(ProjectTerms, ProjectFields, Identified):
    """A running total of successes toward a goal."""

    threat: Threat | None  # type: ignore[assignment]
    """The dice that oppose each roll. None where the Guide has hidden them."""
    finished: bool
    """Whether the goal has been reached and delivered."""


class Project(ProjectTerms, ProjectFields, Entity):
    kind: ClassVar[str] = "project"
    limit: ClassVar[int] = 5000

    @property
    def needed(self) -> int:
        return self.target - self.progress

    def seen_by(self, table: Table) -> bool:
        return table.seen(Character, self.character) is not None

    def outline(self, table: Table) -> object:
        return self.threat_hidden

    def view(self, table: Table) -> ProjectView:
        known = table.viewer.is_guide or not self.threat_hidden
        return ProjectView.of(self, threat=self.threat if known else None, finished=not self.needed)


def advance(table: Table, project: Project, successes: int) -> Project:
    """Add successes, losing any surplus, and deliver the goal if that finishes it."""
    advanced = table.put(project.but(progress=min(project.target, project.progress + successes)))
    if project.needed and not advanced.needed:
        _deliver(table, project)
    return advanced


def _deliver(table: Table, project: Project) -> None:
    if project.gear and (owner := table.find(Character, project.character)):
        table.put(equipped(table, owner, project.gear))
    if not (goal := project.condition):
        return
    bearer = project.character if project.sigil else None
    old = condition_named(table, goal.name, bearer)
    if old and goal.rating:
        table.put(old.but(rating=goal.rating))
    elif old:
        table.remove(old)
    elif goal.rating:
        lasts = Timer.lasting(Span.SCENE) if project.sigil else None
        establish(table, ConditionSpec.of(goal), bearer, sigil=project.sigil, lasts=lasts)


class UpdateProject(Command):
    """Change a project as it goes along. What is left out stays as it is."""

    id: Id
    """The project."""
    name: Name | None = None
    """A new name."""
    threat: Threat | None = None
    """A new threat."""
    threat_hidden: bool | None = None
    """Hide the threat or reveal it."""
    mishap: InjurySpec | None = None
    """A new risk."""
    target: Target | None = None
    """A new number of successes needed."""
    progress: int | None = Field(None, ge=0, le=100_000)
    """A corrected total. Reaching the target delivers the goal."""

    def apply(self, table: Table) -> Project:
        project = unfinished(table, self.id)
        progress = project.progress if self.progress is None else self.progress
        return advance(table, project.but(**self.edits("progress"), progress=0), progress)


def unfinished(table: Table, id: str) -> Project:
    project = table.get(Project, id)
    if not project.needed:
        raise AgainstTheRules(f"{project.name} is already finished.")
    return project


class DeleteProject(Command):
    """Abandon a project, or clear away a finished one."""

    id: Id
    """The project."""

    def apply(self, table: Table) -> Removed:
        return table.remove(table.get(Project, self.id))
