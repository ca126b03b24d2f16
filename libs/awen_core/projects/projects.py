"""A project: successes built up toward gear, a condition or a free goal (ruling 26)."""

from typing import Annotated

from pydantic import Field

from awen_core.campaign.commands import Command
from awen_core.campaign.entities import Entity, Identified, Removed
from awen_core.campaign.table import Table
from awen_core.campaign.updates import Update
from awen_core.campaign.visibility import Private, Public
from awen_core.catalog.costs import Span
from awen_core.characters.character import Character, Threat
from awen_core.characters.gear import GearSpec
from awen_core.characters.injury_families import InjurySpec, at_stake
from awen_core.characters.outfitting import with_gear
from awen_core.characters.timers import Timer
from awen_core.names import identity
from awen_core.projects.pricing import ConditionGoal, Pricing, inferred_pricing
from awen_core.refusals import AgainstTheRules
from awen_core.scenes.conditions import ConditionSpec, condition_named, establish
from awen_core.values import Id, Name, Value

Target = Annotated[int, Field(ge=1, le=100_000)]
NO_BUYING = "Wealth buys successes toward gear and assistants. Here the Guide must allow it."


class ProjectTerms(Value):
    character: Public[Id]
    """Whose project it is, and who gets what it makes. Anyone can work on it."""
    threat: Private[Threat]
    """The dice that oppose each roll."""
    threat_hidden: Public[bool] = False
    """Whether the threat is kept from the table."""
    mishap: Public[InjurySpec | None] = None
    """What a lost roll inflicts on the worker."""
    unhurried: Public[bool] = False
    """Whether the work is slow and predictable, which Blood Memory needs."""
    allows_wealth: Private[bool | None] = None
    """Whether a player can buy successes. By default, only toward gear and assistants."""


class ProjectFields(Value):
    name: Public[Name]
    """What is being made or done."""
    target: Public[Target]
    """The successes needed."""
    progress: Public[int] = 0
    """The successes so far."""
    gear: Public[GearSpec | None] = None
    """The gear or assistant that it makes."""
    condition: Public[ConditionGoal | None] = None
    """The condition that it builds or removes."""
    sigil: Public[Name | None] = None
    """If that condition is an aura: its praxis."""


class ProjectView(ProjectTerms, ProjectFields, Identified):
    """A running total of successes toward a goal."""

    threat: Threat | None  # type: ignore[assignment]
    """The dice that oppose each roll. None where the Guide has hidden them."""
    finished: bool
    """Whether the goal has been reached and delivered."""


class Project(ProjectTerms, ProjectFields, Entity):
    kind = "project"
    limit = 5000

    pricing: Private[Pricing | None] = None

    @property
    def needed(self) -> int:
        return self.target - self.progress

    @property
    def takes_wealth(self) -> bool:
        return self.gear is not None if self.allows_wealth is None else self.allows_wealth

    @property
    def bearer(self) -> Id | None:
        """For a sigil: who carries its aura."""
        return self.character if self.sigil else None

    def check_mishap(self) -> None:
        if self.mishap:
            at_stake(self.mishap, ())

    def check_buying(self, table: Table) -> None:
        """The Guide can always buy successes on a worker's behalf (ruling 26)."""
        if not (self.takes_wealth or table.viewer.is_guide):
            raise AgainstTheRules(NO_BUYING)

    def seen_by(self, table: Table) -> bool:
        return table.seen(Character, self.character) is not None

    def visibility_key(self, table: Table) -> object:
        return self.threat_hidden

    def view(self, table: Table) -> ProjectView:
        known = table.viewer.is_guide or not self.threat_hidden
        return self.show(
            ProjectView,
            table.viewer,
            threat=self.threat if known else None,
            allows_wealth=self.takes_wealth,
            finished=not self.needed,
        )


def reprice(table: Table, project: Project) -> Project:
    """A project whose price follows its condition as that now is. It always needs one more win.

    A target that the Guide has set to anything but the price stands.
    """
    if not ((goal := project.condition) and project.needed):
        return project
    condition = condition_named(table, goal.name, project.bearer)
    rating = condition.rating if condition else 0
    pricing = project.pricing or inferred_pricing(goal, project.target, rating)
    now = pricing.but(rating=rating)
    old, new = (max(each.price(goal), project.progress + 1) for each in (pricing, now))
    return project.but(pricing=now, target=new if project.target == old else project.target)


def reprice_projects(table: Table, condition: str) -> None:
    """Bring every project on a condition up to date, once that has changed or ended."""
    for project in table.having(Project, _condition_worked_on, identity(condition)):
        table.put(reprice(table, project))


def _condition_worked_on(project: Project) -> list[str]:
    return [identity(project.condition.name)] if project.condition else []


def advance(table: Table, project: Project, successes: int) -> Project:
    """Add successes, losing any surplus, and deliver the goal if that finishes it."""
    advanced = table.put(project.but(progress=min(project.target, project.progress + successes)))
    if project.needed and not advanced.needed:
        _deliver(table, project)
    return advanced


def _deliver(table: Table, project: Project) -> None:
    if project.gear and (owner := table.find(Character, project.character)):
        table.put(with_gear(table, owner, project.gear))
    if not ((goal := project.condition) and project.pricing and project.pricing.has_work(goal)):
        return
    old = condition_named(table, goal.name, project.bearer)
    if old and goal.rating:
        table.put(old.but(rating=goal.rating))
    elif old:
        table.remove(old)
    else:
        lasts = Timer.lasting(Span.SCENE) if project.sigil else None
        establish(table, ConditionSpec.of(goal), project.bearer, sigil=project.sigil, lasts=lasts)
    reprice_projects(table, goal.name)


class UpdateProject(
    Update,
    Command,
    of=Project,
    fields="name threat threat_hidden mishap allows_wealth target progress",
):
    """Change a project as it goes along. What is left out stays as it is."""

    id: Id
    """The project."""
    progress: int | None = Field(None, ge=0, le=100_000)
    """A corrected total. Reaching the target delivers the goal."""

    def apply(self, table: Table) -> Project:
        project = require_unfinished(table, self.id)
        progress = project.progress if self.progress is None else self.progress
        project = project.but(**self.edits("progress"), progress=0)
        project.check_mishap()
        return advance(table, project, progress)


def require_unfinished(table: Table, id: str) -> Project:
    project = table.get(Project, id)
    if not project.needed:
        raise AgainstTheRules(f"{project.name} is already finished.")
    return reprice(table, project)


class DeleteProject(Command):
    """Abandon a project, or clear away a finished one."""

    id: Id
    """The project."""

    def apply(self, table: Table) -> Removed:
        return table.remove(table.get(Project, self.id))
