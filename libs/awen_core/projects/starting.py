"""Setting a project going. Its target comes from the book's charts, unless its goal is free."""

from pydantic import Field

from awen_core.campaign.commands import Command
from awen_core.campaign.table import Table
from awen_core.catalog.catalog import book
from awen_core.catalog.costs import Difficulty
from awen_core.catalog.entries import BoonEffect
from awen_core.catalog.mechanics import Preparation
from awen_core.characters.character import Character
from awen_core.characters.gear import GearSpec
from awen_core.characters.injury_families import InjurySpec
from awen_core.projects.pricing import HIGHEST_PRICED, ConditionGoal, pricing_from
from awen_core.projects.projects import Project, ProjectTerms, Target
from awen_core.refusals import AgainstTheRules
from awen_core.scenes.conditions import Condition, condition_named
from awen_core.values import Name

_EXPLOSIVE = (Preparation.COATING, Preparation.FLASK)


def _begin(table: Table, terms: ProjectTerms, **goal: object) -> Project:
    table.get(Character, terms.character)
    project = Project.of(terms, id=table.new_id(), **goal)
    project.check_mishap()
    return table.put(project)


def _priced(old: Condition | None, goal: ConditionGoal, row: Difficulty) -> dict[str, object]:
    rating = old.rating if old else 0
    if rating > HIGHEST_PRICED:
        raise AgainstTheRules("The chart stops at rating 5. Start a project with a free goal.")
    if rating == goal.rating:
        raise AgainstTheRules(f"{goal.name} is already at rating {rating}.")
    pricing = pricing_from(rating, goal, row)
    return {"pricing": pricing, "target": pricing.price(goal)}


class StartProject(ProjectTerms, Command):
    """Start work toward a free goal, such as sealing a door."""

    name: Name
    """The goal."""
    target: Target
    """The successes needed."""

    def apply(self, table: Table) -> Project:
        return _begin(table, self)


class StartGearProject(ProjectTerms, Command):
    """Start building gear or an assistant. It takes as many successes as it would cost wealth."""

    gear: GearSpec
    """What is being made. A preparation needs the praxis that makes it."""
    unhurried: bool = True
    """Whether the work is slow and predictable, which Blood Memory needs."""

    def apply(self, table: Table) -> Project:
        gear, mishap = self.gear, self.mishap
        if gear.preparation and not mishap:
            mishap = InjurySpec(name="Burned" if gear.preparation in _EXPLOSIVE else "Poisoned")
        target = book().price(gear.effect, gear.durability, gear.rating)
        return _begin(table, self, name=gear.name, target=target, mishap=mishap)


class StartConditionProject(ProjectTerms, Command):
    """Start building, changing or removing a condition."""

    condition: ConditionGoal
    """What it will become."""
    difficulty: Difficulty
    """Which row of the chart prices it."""

    def apply(self, table: Table) -> Project:
        goal = self.condition
        price = _priced(condition_named(table, goal.name), goal, self.difficulty)
        name = f"{goal.name} {goal.rating}" if goal.rating else f"An end to {goal.name}"
        return _begin(table, self, name=name, **price)


class StartSigil(ProjectTerms, Command):
    """Start drawing a sigil. Its aura has the easy cost, risks backlash and lasts for a scene."""

    praxis: Name
    """The character's sigil praxis."""
    rating: int = Field(ge=1, le=5)
    """The aura's rating."""

    def apply(self, table: Table) -> Project:
        sigilite = table.get(Character, self.character)
        praxis = sigilite.trait(self.praxis)
        rules = praxis.rules
        if not (rules.aura and sigilite.boon(BoonEffect.AURAS)):
            sigils = (trait.name for trait in sigilite.traits if trait.rules.aura)
            raise AgainstTheRules(f"{sigilite.name} can raise no aura with {praxis.name}.", sigils)
        goal = ConditionGoal(name=rules.aura, rating=self.rating)
        backlash = InjurySpec(name=rules.backlash or "Backlash", causes=rules.backlash_causes)
        return _begin(
            table,
            self,
            name=f"{goal.name} {goal.rating}",
            condition=goal,
            sigil=praxis.name,
            mishap=self.mishap or backlash,
            **_priced(condition_named(table, goal.name, sigilite.id), goal, Difficulty.EASY),
        )
