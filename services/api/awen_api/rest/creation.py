"""Routes that guide a table through creation."""

from awen_api.context import RequestContext
from awen_api.features.search import Found
from awen_api.rest.operations import Operations
from awen_core.campaign.campaigns import require_ruleset
from awen_core.campaign.regions import Region
from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.table import Table
from awen_core.catalog.catalog import Catalog
from awen_core.catalog.homebrew import catalog_of
from awen_core.characters.character import Character
from awen_core.creation.drafts import Draft
from awen_core.creation.guidance import Guidance, guidance
from awen_core.creation.party import Member
from awen_core.creation.progress import Progress, progress
from awen_core.creation.questions import Answer, OpenQuestion, open_questions, story_of
from awen_core.creation.roots import characters_of_region
from awen_core.values import Value

operations = Operations("Creation")


class Questions(Value):
    """The questions about a character's traits."""

    open: tuple[OpenQuestion, ...]
    """Those that have no answer yet. They never block finishing."""
    answers: tuple[Answer, ...]
    """What has been told of their past."""


@operations.get("/campaigns/{id}/creation")
def get_creation(context: RequestContext) -> Progress:
    """Where creation stands for the whole table."""
    require_ruleset(context.table, Ruleset.AWEN, "Guided creation")
    return progress(context.table)


@operations.get("/campaigns/{id}/catalog")
def get_campaign_catalog(context: RequestContext) -> Catalog:
    """What can be chosen here: the book and the homebrew, less what is switched off."""
    require_ruleset(context.table, Ruleset.AWEN, "The catalog")
    return catalog_of(context.table)


@operations.get("/drafts/{id}/guidance")
def get_guidance(context: RequestContext, id: str) -> Guidance:
    """What can be done next with a draft, and what still blocks finishing it."""
    return guidance(context.table, context.table.get(Draft, id))


@operations.get("/drafts/{id}/questions")
def get_draft_questions(context: RequestContext, id: str) -> Questions:
    """The questions about a draft's traits, and the answers so far."""
    return _questions(context.table, context.table.get(Draft, id))


@operations.get("/characters/{id}/questions")
def get_character_questions(context: RequestContext, id: str) -> Questions:
    """The questions about a character's traits, and the answers so far."""
    return _questions(context.table, context.table.get(Character, id))


@operations.get("/regions/{id}/characters")
def list_characters_of_region(context: RequestContext, id: str) -> list[Found]:
    """Those whose home culture lives there, or who have a tie to the region or to a group in it."""
    found = characters_of_region(context.table, context.table.get(Region, id).id)
    return [Found(kind=each.kind, id=each.id, name=each.name) for each in found]


def _questions(table: Table, member: Member) -> Questions:
    answers = story_of(table, member.id).view(table).answers
    return Questions(open=tuple(open_questions(table, member)), answers=answers)
