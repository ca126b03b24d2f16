"""The events of a character's sheet."""

from collections import Counter

from awen_core.campaign.narration import Narrator, SeenChange, deeds, life_cycle, on_update
from awen_core.characters.character import Character, CharacterView
from awen_core.names import listed

_Seen = SeenChange[CharacterView]


def _injuries_beyond(sheet: CharacterView, other: CharacterView) -> str:
    had = {family.name: family.ratings for family in other.injuries}
    more = {f.name: [r for r in f.ratings if r not in had.get(f.name, ())] for f in sheet.injuries}
    return "; ".join(f"{name} {listed(ratings)}" for name, ratings in more.items() if ratings)


def _injured(seen: _Seen) -> str:
    taken = _injuries_beyond(seen.after, seen.before)
    return taken and f"{seen.after.name} takes {taken}."


def _healed(seen: _Seen) -> str:
    healed = _injuries_beyond(seen.before, seen.after)
    return healed and f"{seen.after.name} is rid of {healed}."


def _taken_out(seen: _Seen) -> str | None:
    before, timer = seen.before.out_of_play, seen.after.out_of_play
    if timer is None or (before and before.span is timer.span):
        return None
    return f"{seen.after.name} is out of play {timer.words}."


def _returned(seen: _Seen) -> str | None:
    return None if seen.after.out_of_play else f"{seen.after.name} is back in play."


def _gear(seen: _Seen) -> str:
    before, after = (Counter(gear.name for gear in v.gear) for v in (seen.before, seen.after))
    gained, lost = ([*more.elements()] for more in (after - before, before - after))
    return deeds(seen.after.name, {"gains": gained, "no longer has": lost})


def _wealth(seen: _Seen) -> str:
    gain = seen.after.wealth - seen.before.wealth
    verb = "gains" if gain > 0 else "spends"
    return f"{seen.after.name} {verb} {abs(gain)} wealth, and has {seen.after.wealth}."


def _assisting(seen: _Seen) -> str | None:
    """Dice that are taken or carried into the next round are no new roll."""
    before, aside = seen.before.set_aside, seen.after.set_aside
    if not (aside and aside.this_round) or (before and before.this_round):
        return None
    return f"{seen.after.name} rolls to assist, and sets aside {listed(aside.faces) or 'no dice'}."


def standing(sheet: CharacterView) -> str:
    """How a character is left, for the end of a recap."""
    hurt = [f"{family.name} {listed(family.ratings)}" for family in sheet.injuries] or ["unhurt"]
    out = [f"out of play {sheet.out_of_play.words}"] if sheet.out_of_play else []
    return "; ".join([*out, *hurt, f"{sheet.wealth} wealth"])


NARRATOR = Narrator(
    Character,
    "character",
    30,
    life_cycle(
        lambda seen: str(seen.view.name),
        created="{} enters the story.",
        told_elsewhere="injuries out_of_play gear wealth set_aside",
        can_hide=True,
    )
    | {
        "assisted": on_update(_assisting, "set_aside"),
        "injured": on_update(_injured, "injuries"),
        "healed": on_update(_healed, "injuries"),
        "taken_out": on_update(_taken_out, "out_of_play"),
        "returned": on_update(_returned, "out_of_play"),
        "gear_changed": on_update(_gear, "gear"),
        "wealth_changed": on_update(_wealth, "wealth"),
    },
)
