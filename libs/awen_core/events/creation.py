"""The events of making characters, their ties, power plays and the table's own rules."""

from awen_core.campaign.factions import Faction
from awen_core.campaign.groups import Group
from awen_core.campaign.narration import Narrator, SeenChange, Told, life_cycle, quoted, setting
from awen_core.campaign.regions import Region
from awen_core.catalog.homebrew import Homebrew
from awen_core.characters.character import Character
from awen_core.creation.drafts import Draft, DraftView
from awen_core.creation.questions import Story, StoryView
from awen_core.creation.table_rules import Waivers
from awen_core.creation.ties import Tie, TieView
from awen_core.names import listed
from awen_core.power_plays.plays import PowerPlay, PowerPlayView

_MEMBER = Character, Draft


def _draft(seen: SeenChange[DraftView]) -> str:
    return f"the draft of {seen.view.name or 'a new character'}"


def _drafted(seen: SeenChange[DraftView]) -> str | None:
    if not seen.differences:
        return None
    old, new = ([*v.affinities, *(t.name for t in v.traits)] for v in (seen.before, seen.after))
    if gained := listed(name for name in new if name not in old):
        return f"{_draft(seen)} gains {gained}."
    culture = seen.after.origins.ancestral_culture
    if culture and culture != seen.before.origins.ancestral_culture:
        return f"{_draft(seen)} has ancestors among the {culture}."
    return f"{_draft(seen)} is changed: {listed(seen.differences)}."


def _discarded(seen: SeenChange[DraftView]) -> str | None:
    """A draft that is finished becomes a character with the same id."""
    is_discarded = seen.is_deleted and not seen.table.seen(Character, seen.was.id)
    return f"{_draft(seen)} is discarded." if is_discarded else None


def _answered(seen: SeenChange[StoryView]) -> Told | None:
    old = seen.before.answers if seen.was else ()
    new = [each for each in seen.after.answers if each not in old] if seen.now else []
    if not new:
        return None
    about = listed(dict.fromkeys(each.trait for each in new))
    answers = [f"{each.text} {each.answer}" for each in new]
    return Told(f"More is told of {seen.name(seen.after.id, *_MEMBER)}, as to {about}.", answers)


def _tie(seen: SeenChange[TieView]) -> str:
    tie = seen.view
    owner = seen.name(tie.character, *_MEMBER)
    other = seen.mention(tie.group or tie.faction or tie.other_character, Group, Faction, *_MEMBER)
    end = other or seen.mention(tie.place.region if tie.place else None, Region)
    return f"{owner}'s tie to {end.name}" if end and end.name else f"a tie of {owner}'s"


def _power_play(seen: SeenChange[PowerPlayView]) -> str:
    return f"the power play {quoted(seen.view.title)}" if seen.view.title else "a power play"


def _parts_revealed(seen: SeenChange[PowerPlayView]) -> Told | None:
    old = seen.before.revealed if seen.was else ()
    parts = [part for part in seen.after.revealed if part not in old] if seen.now else []
    if not parts:
        return None
    view, sections = seen.after, dict.fromkeys(part.section for part in parts)
    lines = vars(view.strife) | {"location": view.location, "truth": view.truth}
    shown = (lines.get(section) for section in sections)
    return Told(
        f"More of {_power_play(seen)} comes out: {listed(sections)}.", [*filter(None, shown)]
    )


def _play_changed(seen: SeenChange[PowerPlayView]) -> str | None:
    """To the table, a part that is concealed again is as if it had never been shown."""
    is_shown = seen.is_update and not set(seen.after.revealed) <= set(seen.before.revealed)
    return f"{_power_play(seen)} is changed." if seen.differences and not is_shown else None


NARRATORS = (
    Narrator(
        Draft,
        "draft",
        32,
        life_cycle(_draft, created="{} is begun.") | {"changed": _drafted, "deleted": _discarded},
    ),
    Narrator(Story, "story", 34, {"answered": _answered}),
    Narrator(
        Tie,
        "tie",
        68,
        life_cycle(_tie, created="{} is made.", details=lambda tie: [tie.note], can_hide=True),
    ),
    Narrator(
        PowerPlay,
        "power_play",
        70,
        life_cycle(_power_play) | {"changed": _play_changed, "revealed": _parts_revealed},
    ),
    Narrator(Homebrew, "rules", 80, setting("The campaign's homebrew is changed.")),
    Narrator(Waivers, "rules", 81, setting("The rules that are waived in creation are changed.")),
)
