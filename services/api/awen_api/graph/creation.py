"""The fields that guide a table through creation."""

from awen_api.graph.campaign import require_game
from awen_api.graph.types import Fields, Info
from awen_core.campaign.campaigns import CampaignView
from awen_core.campaign.rulesets import Ruleset
from awen_core.catalog.catalog import Catalog
from awen_core.catalog.homebrew import Homebrew, HomebrewView, catalog_of
from awen_core.characters.character import CharacterView
from awen_core.creation import guidance as guide
from awen_core.creation import questions
from awen_core.creation.drafts import Draft, DraftView
from awen_core.creation.party import member
from awen_core.creation.progress import Progress, progress
from awen_core.creation.ties import TieView, ties_of


def creation(info: Info) -> Progress:
    """Where creation stands for the whole table."""
    return progress(require_game(info, Ruleset.AWEN))


def catalog(info: Info) -> Catalog:
    """What can be chosen here: the book and the homebrew, less what is switched off."""
    return catalog_of(require_game(info, Ruleset.AWEN))


def homebrew(info: Info) -> HomebrewView:
    """How the campaign's catalog differs from the book."""
    table = require_game(info, Ruleset.AWEN)
    return Homebrew.at(table).view(table)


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


def ties(root: DraftView | CharacterView, info: Info) -> list[TieView]:
    """Their ties, and those of other characters to them."""
    table = info.context.table
    return [tie.view(table) for tie in ties_of(table, root.id) if tie.seen_by(table)]


FIELDS: Fields = {
    CampaignView: (creation, catalog, homebrew),
    DraftView: (guidance, open_questions, answers, ties),
    CharacterView: (open_questions, answers, ties),
}
