"""Printable pages: a character of either game, and a power play."""

from collections.abc import Mapping

from awen_api.features.pictures.rendering import Picture, page
from awen_core.campaign.campaigns import CampaignView
from awen_core.catalog.catalog import book
from awen_core.characters.character import CharacterView
from awen_core.characters.injury_families import RATINGS
from awen_core.edge.character import EdgeCharacterView
from awen_core.injuries.series import is_series
from awen_core.power_plays.plays import PowerPlayView
from awen_core.power_plays.prose import inside, opening
from awen_core.values import Id

_LINE = 60
# The most lines that each size of print holds on one page.
_PRINTS = {"roomy": 10, "plain": 32, "close": 58, "small": 100}


def awen_sheet(sheet: CharacterView, campaign: CampaignView, player: str | None) -> Picture:
    lines = 2.5 * len(sheet.injuries) + 1.3 * len(sheet.gear) - 20 * (not sheet.traits)
    lines += sum(len(family.named) for family in sheet.injuries) / 3
    notes = (sheet.notes, sheet.guide_notes, sheet.origins.career_note)
    lines += _lines(*notes, *(gear.description for gear in sheet.gear))
    return page(
        "awen_sheet",
        sheet=sheet,
        campaign=campaign,
        player=player,
        print=_print(lines),
        threat=next((t.name for t in book().threats if t.dice == sheet.threat), None),
        ratings=RATINGS,
        is_series=is_series,
    )


def edge_sheet(sheet: EdgeCharacterView, campaign: CampaignView, player: str | None) -> Picture:
    rows = (*sheet.pools, *sheet.entries, *sheet.assets, *sheet.search_questions)
    lines = 1.3 * len(rows) - 14
    lines += _lines(sheet.notes, sheet.guide_notes, *(e.description for e in sheet.entries))
    return page("edge_sheet", sheet=sheet, campaign=campaign, player=player, print=_print(lines))


def power_play_sheet(
    play: PowerPlayView, campaign: CampaignView, party: Mapping[Id, str]
) -> Picture:
    return page(
        "power_play",
        play=play,
        campaign=campaign,
        party=party,
        print="plain",
        opening=opening,
        inside=inside,
    )


def _lines(*texts: str) -> int:
    return sum(1 + len(line) // _LINE for text in texts for line in text.splitlines())


def _print(lines: float) -> str:
    """A page has no script to measure itself with, so its print is chosen from its length."""
    return next((size for size, most in _PRINTS.items() if lines <= most), "tiny")
