"""The fields that guide a table through creation."""

from awen_api.graph.campaign import table_playing
from awen_api.graph.interfaces import Playable
from awen_api.graph.loading import loader
from awen_api.graph.types import Fields, Info
from awen_core.campaign.campaigns import CampaignView
from awen_core.campaign.rulesets import Ruleset
from awen_core.catalog.catalog import Catalog
from awen_core.catalog.homebrew import Homebrew, HomebrewView, catalog_of
from awen_core.characters.character import CharacterView
from awen_core.creation import guidance as guide
from awen_core.creation import questions
from awen_core.creation.drafts import Draft, DraftView
from awen_core.creation.party import member, seen_member
from awen_core.creation.progress import Progress, progress


def creation(info: Info) -> Progress | None:
    """Where creation stands for the whole table. Null unless it plays Awen."""
    table = table_playing(info, Ruleset.AWEN)
    return progress(table) if table else None


def catalog(info: Info) -> Catalog | None:
    """The book and the homebrew, less what is switched off. Null unless the table plays Awen."""
    table = table_playing(info, Ruleset.AWEN)
    return catalog_of(table) if table else None


def homebrew(info: Info) -> HomebrewView | None:
    """How the campaign's catalog differs from the book. Null unless it plays Awen."""
    table = table_playing(info, Ruleset.AWEN)
    return Homebrew.at(table).view(table) if table else None


def guidance(root: DraftView, info: Info) -> guide.Guidance:
    """What can be done next, and what still blocks finishing."""
    return guide.guidance(info.context.table, Draft.of(root))


def open_questions(root: DraftView | CharacterView, info: Info) -> list[questions.OpenQuestion]:
    """The questions about their traits that have no answer yet. They never block finishing."""
    table = info.context.table
    return questions.open_questions(table, member(table, root.id))


def answers(root: DraftView | CharacterView, info: Info) -> tuple[questions.Answer, ...]:
    """What has been told of their past."""
    table = info.context.table
    return questions.story_of(table, root.id).view(table).answers


def sheet(root: questions.StoryView, info: Info) -> Playable | None:
    """The character or draft whose story it is."""
    table = info.context.table
    return next(iter(loader(table).views(filter(None, [seen_member(table, root.id)]))), None)


FIELDS: Fields = {
    questions.StoryView: (sheet,),
    CampaignView: (creation, catalog, homebrew),
    DraftView: (guidance, open_questions, answers),
    CharacterView: (open_questions, answers),
}
