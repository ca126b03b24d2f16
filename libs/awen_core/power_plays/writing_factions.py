"""Writing out a faction's spot on the sheet. The table's own words always come first."""

from collections import defaultdict

from awen_core.names import listed
from awen_core.power_plays.groups import ECHOED, STATED, Bond, Contender
from awen_core.power_plays.material import Tone, material
from awen_core.power_plays.pen import Pen
from awen_core.power_plays.plots import Plot
from awen_core.power_plays.prose import Roll, bare, closed, joined, opening, sentences
from awen_core.power_plays.sheet import Quarrel, SheetFaction
from awen_core.references import Prose

_NOTES_A_FACTION = 3
_SHORTEST_NOTE = 12


def write_faction(pen: Pen, plot: Plot, faction: Contender, *, pinned: bool) -> SheetFaction:
    known, web = faction.known, plot.web
    return SheetFaction(
        key=pen.keys[faction],
        name=known.name,
        faction=known.faction,
        groups=known.groups,
        renamed=known.renamed,
        is_person=known.is_person,
        connection=(pinned and known.connection) or _connection(pen, plot, faction),
        resources=_resources(plot, faction),
        agenda=(pinned and known.agenda) or _agenda(pen, plot, faction),
        believes=pen.say(f"believes_{plot.feud.belief(faction, web)}", us=pen.faction(faction)),
        opposed_by=tuple(
            Quarrel(key=pen.keys[other], over=_over(pen, plot, faction, other))
            for other in web.opponents(faction)
        ),
    )


def _connection(pen: Pen, plot: Plot, faction: Contender) -> Prose:
    own, bonds = faction.known.connection, plot.bonds[faction]
    named = Roll({bond.hero.id: bond.hero.name for bond in bonds}).found_in(own) if own else []
    lines = [pen.fresh(own)]
    alike: dict[Tone, list[Bond]] = defaultdict(list)
    for bond in (bond for bond in bonds if bond.hero.id not in named):
        if _has_a_note(faction, bond) and len(lines) <= _NOTES_A_FACTION:
            lines.append(joined([_past(pen, faction, [bond]), pen.fresh(bond.note)]))
            named.append(bond.hero.id)
        else:
            alike[bond.tone].append(bond)
    lines += [_past(pen, faction, group) for group in alike.values()]
    return joined(lines) or pen.say("unconnected", us=pen.faction(faction))


def _has_a_note(faction: Contender, bond: Bond) -> bool:
    """One that says more than the group's name, about someone whom its connection leaves out."""
    covered = bond.hero.name.split()[0] in faction.known.connection
    return not covered and len(bond.note.replace(bare(faction.name), "")) > _SHORTEST_NOTE


def _past(pen: Pen, faction: Contender, bonds: list[Bond]) -> Prose:
    who = pen.heroes(list({bond.hero.id: bond.hero for bond in bonds}.values()))
    return pen.one_of(bonds[0].tone.past, who=who, us=pen.faction(faction), trait=bonds[0].trait)


def _resources(plot: Plot, faction: Contender) -> Prose:
    own, more = faction.known.resources, [resource.text for resource in plot.added[faction]]
    if not more:
        return own
    items = ", and ".join([", ".join(more[:-1]), more[-1]]) if more[1:] else more[0]
    return f"{closed(own)} Also {items}." if own.strip() else f"{opening(items)}."


def _agenda(pen: Pen, plot: Plot, faction: Contender) -> Prose:
    lines = [closed(faction.known.agenda)]
    for claim in sorted(plot.web.claims_of(faction), key=lambda claim: -claim.fit):
        if claim.fit < STATED:
            kind = "aim_further" if any(lines) else "aim"
            kind = "aim_toward" if claim.fit >= ECHOED else kind
            lines.append(pen.say(kind, aim=pen.fill(claim.aim.text)))
    return joined(lines)


def _over(pen: Pen, plot: Plot, one: Contender, other: Contender) -> Prose:
    """A feud that the campaign declares is over the agenda of whichever side is blocked."""
    if matters := plot.web.contested(one, other):
        return listed(pen.fill(material().matters[matter].props["over"]) for matter in matters)
    blocked = one if one.is_blocked_by(other) else other
    if agenda := sentences(blocked.known.agenda):
        return pen.say("declared_quarrel", agenda=agenda[0].rstrip("."))
    return pen.say("old_quarrel")
