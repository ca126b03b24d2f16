"""Edge's events. A roll is an `exchange`, as in Awen, so that one plugin serves both games."""

from collections.abc import Iterator

from awen_core.campaign.narration import (
    Narrator,
    SeenChange,
    Told,
    deeds,
    life_cycle,
    on_update,
    quoted,
    setting,
)
from awen_core.campaign.regions import Region
from awen_core.edge.bands import EdgeSeverity
from awen_core.edge.character import EdgeCharacter, EdgeCharacterView, EdgeFate
from awen_core.edge.clocks import EdgeClock, EdgeClockView
from awen_core.edge.effects import EdgeAction, EdgeOutcome, EdgeStep
from awen_core.edge.harm import EdgeHarm, EdgeHarmStage, EdgeHarmView
from awen_core.edge.lines import EdgeAttribute, EdgePoolKind
from awen_core.edge.rolls import EdgeRoll, EdgeRollView, EdgeTaken
from awen_core.edge.settings import EdgeSettings
from awen_core.edge.throws import EdgeThrow
from awen_core.names import counted, listed

_Roll = SeenChange[EdgeRollView]
_Harm = SeenChange[EdgeHarmView]
_Sheet = SeenChange[EdgeCharacterView]

_ACTIONS = {
    EdgeAction.TAKE_A_RISK: "takes a risk",
    EdgeAction.RALLY: "rallies {ally}",
    EdgeAction.SEARCH: "searches",
    EdgeAction.REACTION: "reacts",
}
_OUTCOMES = {
    EdgeOutcome.BAD: "a bad outcome",
    EdgeOutcome.SUCCESS: "a success",
    EdgeOutcome.PERFECT: "a perfect success",
}
_TRACKS = (*EdgeAttribute, "willpower")


def _rolled(seen: _Roll) -> Told | None:
    """A secret roll is told to the table when it is revealed."""
    if seen.was or not seen.now or seen.now.taken_back:
        return None
    roll, name = seen.after, _roller(seen)
    intent = f": {quoted(roll.intent)}" if roll.intent.strip() else ""
    ally = seen.name(roll.rally.ally, EdgeCharacter) if roll.rally else "an ally"
    action = _ACTIONS[roll.action].format(ally=ally)
    text = f"{name} {action} and gets {roll.total}, {_OUTCOMES[roll.outcome]}"
    return Told(f"{text}{intent}.", [*_account(roll, name), *_results(seen, None)])


def _account(roll: EdgeRollView, name: str) -> Iterator[str]:
    yield f"The position is {roll.position}."
    if roll.spent:
        yield f"{name} spends {listed(f'{each.edge} from {each.pool}' for each in roll.spent)}."
    modifier = f", with a modifier of {roll.modifier:+}" if roll.modifier else ""
    yield f"The dice show {_faces(roll.throw)}{modifier}."
    for what, step in (("bonus", roll.bonus), ("consequence", roll.consequence)):
        if step is not EdgeStep.NONE:
            yield f"There is a {step} {what}."
    if roll.worsens:
        yield "The situation gets worse."


def _faces(throw: EdgeThrow) -> str:
    return listed(throw.faces) or f"{throw.total}, on the table's own dice"


def _resolved(seen: _Roll) -> str:
    return " ".join(_results(seen, seen.before))


def _results(seen: _Roll, before: EdgeRollView | None) -> Iterator[str]:
    roll, name = seen.after, _roller(seen)
    if roll.bonus_taken and not (before and before.bonus_taken):
        yield _taken(seen, f"{name} takes the bonus", roll.bonus_taken)
    if roll.consequence_taken and not (before and before.consequence_taken):
        yield _taken(seen, f"{name} faces the consequence", roll.consequence_taken)
    asked, earlier = vars(roll.search) if roll.search else {}, before and before.search
    for whose in ("own", "sheet"):
        if (answer := asked.get(f"{whose}_answer")) and answer != getattr(
            earlier, f"{whose}_answer", None
        ):
            yield f"{name} asks {quoted(asked[f'{whose}_question'])}, and learns {quoted(answer)}."


def _taken(seen: _Roll, opening: str, taken: EdgeTaken) -> str:
    how = ""
    if clock := seen.mention(taken.clock, EdgeClock):
        ticks = counted(abs(taken.ticks or 0), "tick", "ticks")
        how = f", as {ticks} {'off' if (taken.ticks or 0) < 0 else 'on'} {quoted(clock.name)}"
    elif taken.pool or taken.harm:
        whom = seen.name(taken.target, EdgeCharacter) if taken.target else "a foe"
        what = f"{taken.pool} {taken.edge}" if taken.pool else "harm"
        is_own = taken.target == seen.after.character
        how = f", as {what}" if is_own else f", as {what} {'for' if taken.pool else 'to'} {whom}"
    return f"{opening}{how}{f': {quoted(taken.words)}' if taken.words.strip() else ''}."


def _revealed(seen: _Roll) -> str | None:
    return None if seen.after.hidden else f"{_roller(seen)}'s roll is revealed."


def _roller(seen: _Roll) -> str:
    return seen.name(seen.after.character, EdgeCharacter)


def _victim(seen: _Harm) -> str:
    return seen.name(seen.after.character, EdgeCharacter) if seen.after.character else "a foe"


def _dealt(seen: _Harm) -> str | None:
    if not seen.is_new:
        return None
    harm = seen.after
    cause = f": {quoted(harm.cause)}" if harm.cause.strip() else ""
    return f"{_victim(seen)} is dealt {harm.amount} harm to {harm.attribute.title()}{cause}."


def _resisted(seen: _Harm) -> str:
    before, harm = seen.before, seen.after
    means = [f"a roll of {roll.total}" for roll in harm.resistances[len(before.resistances) :]]
    means += [f"{spent} edge"] if (spent := harm.edge_spent - before.edge_spent) else []
    return f"{_victim(seen)} resists with {listed(means)}, leaving {harm.unresisted} harm."


def _settled(seen: _Harm) -> str | None:
    harm = seen.after
    if harm.stage is not EdgeHarmStage.SETTLED:
        return None
    if not harm.unresisted:
        return f"{_victim(seen)} is unharmed."
    suffered = f"{harm.unresisted} harm to {harm.attribute.title()}"
    is_fatal = harm.severity is EdgeSeverity.FATAL  # To a mind, that is not death.
    return (
        f"{_victim(seen)} suffers {suffered}, which is {'too much' if is_fatal else harm.severity}."
    )


def _wounds_beyond(sheet: EdgeCharacterView, other: EdgeCharacterView) -> str:
    had = {pool.name for pool in other.pools}
    wounds = (pool for pool in sheet.pools if pool.kind is EdgePoolKind.WOUND)
    return listed(pool.name for pool in wounds if pool.name not in had)


def _injured(seen: _Sheet) -> str:
    wounds = _wounds_beyond(seen.after, seen.before)
    return wounds and f"{seen.after.name} takes a wound: {wounds}."


def _healed(seen: _Sheet) -> str:
    wounds = _wounds_beyond(seen.before, seen.after)
    return wounds and f"{seen.after.name} recovers from {wounds}."


def _taken_out(seen: _Sheet) -> str | None:
    fate = seen.after.fate
    return None if fate is EdgeFate.LIVING else f"{seen.after.name} is {fate}."


def _returned(seen: _Sheet) -> str | None:
    return f"{seen.after.name} is back in play." if seen.after.fate is EdgeFate.LIVING else None


def _edge_of(sheet: EdgeCharacterView) -> dict[str, str]:
    tracks = {name.title(): getattr(sheet, name) for name in _TRACKS}
    every = tracks | {pool.name: pool for pool in sheet.pools}
    levels = {name: f"{track.current} of {track.maximum}" for name, track in every.items()}
    return levels | {"temporary willpower": str(sheet.temporary_willpower)}


def _edge(seen: _Sheet) -> str:
    before, after = _edge_of(seen.before), _edge_of(seen.after)
    levels = [f"{name} at {level}" for name, level in after.items() if before.get(name) != level]
    wounds = {pool.name for pool in seen.before.pools if pool.kind is EdgePoolKind.WOUND}
    gone = [name for name in before if name not in after and name not in wounds]
    return deeds(seen.after.name, {"now has": levels, "no longer has": gone})


def _assets(seen: _Sheet) -> str:
    before, after = ({asset.name: asset for asset in v.assets} for v in (seen.before, seen.after))
    moves = {
        "gains": [name for name in after if name not in before],
        "no longer has": [name for name in before if name not in after],
        "now has": [f"{name} {a.state}" for name, a in after.items() if before.get(name, a) != a],
    }
    return deeds(seen.after.name, moves)


def _wealth(seen: _Sheet) -> str:
    sheet = seen.after
    return f"{sheet.name} now has {sheet.vinmarh} vinmarh, at tier {sheet.wealth} of Wealth."


def _entries(seen: _Sheet) -> str:
    before, after = (
        [f"the {e.kind} {quoted(e.name)}" for e in v.entries] for v in (seen.before, seen.after)
    )
    gained, lost = [e for e in after if e not in before], [e for e in before if e not in after]
    changed = deeds(seen.after.name, {"gains": gained, "no longer has": lost})
    return changed or f"An entry on {seen.after.name}'s sheet is changed."


def _downtime(seen: _Sheet) -> str | None:
    if (ticks := seen.after.downtime_ticks - seen.before.downtime_ticks) <= 0:
        return None
    return f"{seen.after.name} spends {counted(ticks, 'tick', 'ticks')} of downtime."


def _travelled(seen: _Sheet) -> str:
    place = seen.after.place
    region = seen.mention(place.region if place else None, Region)
    return f"{seen.after.name} travels{f' to {region.name}' if region and region.name else ''}."


def standing(sheet: EdgeCharacterView) -> str:
    """How a character is left, for the end of a recap."""
    if sheet.fate is not EdgeFate.LIVING:
        return sheet.fate
    levels = _edge_of(sheet).items()
    return ", ".join(f"{name} {level}" for name, level in levels if level != "0")


def _clock(seen: SeenChange[EdgeClockView]) -> str:
    seen.mention(seen.view.character, EdgeCharacter)
    return f"the clock {quoted(seen.view.name)}"


def _ticked(seen: SeenChange[EdgeClockView]) -> str | None:
    clock = seen.after
    return None if clock.full else f"{_clock(seen)} is at {clock.ticks} of {clock.size}."


def _filled(seen: SeenChange[EdgeClockView]) -> str | None:
    return f"{_clock(seen)} is full." if seen.after.full else None


_EDGE_FIELDS = (*_TRACKS, "temporary_willpower", "pools")
_TOLD_OF_A_SHEET = (
    "place downtime_ticks fate assets entries wealth wealth_name vinmarh wound_edge pending_harm"
)

NARRATORS = (
    Narrator(
        EdgeRoll,
        "exchange",
        11,
        {
            "rolled": _rolled,
            "resolved": on_update(_resolved, "bonus_taken", "consequence_taken", "search"),
            "revealed": on_update(_revealed, "hidden"),
        },
    ),
    Narrator(
        EdgeHarm,
        "harm",
        15,
        {
            "dealt": _dealt,
            "resisted": on_update(_resisted, "resistances", "edge_spent"),
            "settled": on_update(_settled, "stage"),
        },
    ),
    Narrator(
        EdgeClock,
        "clock",
        24,
        life_cycle(_clock, created="{} starts.", told_elsewhere="ticks full", can_hide=True)
        | {"ticked": on_update(_ticked, "ticks"), "filled": on_update(_filled, "full")},
    ),
    Narrator(
        EdgeCharacter,
        "character",
        31,
        life_cycle(
            lambda seen: str(seen.view.name),
            created="{} enters the story.",
            told_elsewhere=" ".join((*_EDGE_FIELDS, _TOLD_OF_A_SHEET)),
            can_hide=True,
        )
        | {
            "injured": on_update(_injured, "pools"),
            "healed": on_update(_healed, "pools"),
            "taken_out": on_update(_taken_out, "fate"),
            "returned": on_update(_returned, "fate"),
            "edge_changed": on_update(_edge, *_EDGE_FIELDS),
            "gear_changed": on_update(_assets, "assets"),
            "wealth_changed": on_update(_wealth, "wealth", "vinmarh"),
            "travelled": on_update(_travelled, "place"),
            "entries_changed": on_update(_entries, "entries"),
            "spent_downtime": on_update(_downtime, "downtime_ticks"),
        },
    ),
    Narrator(EdgeSettings, "rules", 82, setting("The settings of the game are changed.")),
)
