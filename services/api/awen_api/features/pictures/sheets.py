"""Printable pages: a character of any game, and a power play."""

from collections.abc import Iterable, Mapping

from awen_api.features.pictures.rendering import Page, page
from awen_core.campaign.campaigns import CampaignView
from awen_core.catalog.catalog import book
from awen_core.characters.injury_families import RATINGS
from awen_core.injuries.series import is_series
from awen_core.power_plays.naming import mid_sentence
from awen_core.power_plays.plays import PowerPlayView
from awen_core.power_plays.prose import capitalised
from awen_core.values import Id, Value

_LETTERS_A_LINE = 60
# The most lines that each size of print holds on one page.
_PRINT_SIZES = {"roomy": 10, "plain": 32, "close": 58, "small": 100}


def character_sheet(template: str, view: Value, campaign: CampaignView, player: str | None) -> Page:
    """A character's page, from the template that their game registers as its `sheet`."""
    return page(template, sheet=view, campaign=campaign, player=player, ratings=RATINGS, **_HELPERS)


def power_play_sheet(play: PowerPlayView, campaign: CampaignView, party: Mapping[Id, str]) -> Page:
    return page("power_play", play=play, campaign=campaign, party=party, **_HELPERS)


def print_size(lines: float, texts: Iterable[str]) -> str:
    """A page has no script to measure itself with, so its print is chosen from its length."""
    lines += sum(1 + len(line) // _LETTERS_A_LINE for text in texts for line in text.splitlines())
    return next((size for size, most in _PRINT_SIZES.items() if lines <= most), "tiny")


_HELPERS = {f.__name__: f for f in (print_size, capitalised, mid_sentence, book, is_series)}
