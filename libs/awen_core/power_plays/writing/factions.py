"""Writing out a faction's spot on the sheet. The table's own words always come first."""

from collections import defaultdict

from awen_core.names import listed
from awen_core.power_plays.generator.groups import ECHOED, STATED, Connection, ListedGroup
from awen_core.power_plays.material import Phrasing, material
from awen_core.power_plays.naming import NameMatcher, without_article
from awen_core.power_plays.prose import capitalised, joined, with_full_stop
from awen_core.power_plays.sheet.record import Quarrel, SheetFaction
from awen_core.power_plays.writing.templates import TemplateFiller
from awen_core.references import Prose, sentences

_NOTES_A_FACTION = 3
_SHORTEST_NOTE = 12


def write_faction(filler: TemplateFiller, faction: ListedGroup, *, pinned: bool) -> SheetFaction:
    filler, known, plot = filler.with_slots(us=filler.group(faction)), faction.known, filler.plot
    return SheetFaction.of(
        known,
        key=filler.keys[faction],
        connection=(pinned and known.connection) or _connection(filler, faction),
        resources=_resources(known.resources, [added.text for added in plot.added[faction]]),
        agenda=(pinned and known.agenda) or _agenda(filler, faction),
        believes=filler.line(f"believes_{plot.strife.belief(faction, plot.cluster)}"),
        opposed_by=tuple(
            Quarrel(key=filler.keys[other], over=_quarrel(filler, faction, other))
            for other in plot.cluster.opponents(faction)
        ),
    )


def _connection(filler: TemplateFiller, faction: ListedGroup) -> Prose:
    """The table's own line, then one for each character whom that leaves out."""
    own, connections = faction.known.connection, filler.plot.connections[faction]
    names: dict[str, str] = {c.character.id: c.character.name for c in connections}
    named = NameMatcher(names).found_in(own) if own else []
    lines = [filler.unused_sentences(own)]
    alike: dict[Phrasing, list[Connection]] = defaultdict(list)
    for each in (c for c in connections if c.character.id not in named):
        if _has_a_note(faction, each) and len(lines) <= _NOTES_A_FACTION:
            lines.append(joined([_past(filler, [each]), filler.unused_sentences(each.note)]))
            named.append(each.character.id)
        else:
            alike[each.phrasing].append(each)
    lines += [_past(filler, group) for group in alike.values()]
    return joined(lines) or filler.line("unconnected")


def _has_a_note(faction: ListedGroup, connection: Connection) -> bool:
    """One that says more than the group's name, about someone whom the table's line leaves out."""
    covered = connection.character.name.split()[0] in faction.known.connection
    rest = connection.note.replace(without_article(faction.name), "")
    return not covered and len(rest) > _SHORTEST_NOTE


def _past(filler: TemplateFiller, alike: list[Connection]) -> Prose:
    return filler.one_of(alike[0].phrasing.past, who=filler.characters(alike), trait=alike[0].trait)


def _resources(own: str, more: list[str]) -> Prose:
    if not more:
        return own
    items = ", and ".join([", ".join(more[:-1]), more[-1]]) if more[1:] else more[0]
    return f"{with_full_stop(own)} Also {items}." if own.strip() else f"{capitalised(items)}."


def _agenda(filler: TemplateFiller, faction: ListedGroup) -> Prose:
    lines = [with_full_stop(faction.known.agenda)]
    for claim in sorted(filler.plot.cluster.claims_of(faction), key=lambda claim: -claim.fit):
        if claim.fit < STATED:
            kind = "aim_further" if any(lines) else "aim"
            kind = "aim_toward" if claim.fit >= ECHOED else kind
            lines.append(filler.line(kind, aim=filler.fill(claim.aim.text)))
    return joined(lines)


def _quarrel(filler: TemplateFiller, one: ListedGroup, other: ListedGroup) -> Prose:
    """What two factions contest. For a feud in the campaign, it is the blocked side's agenda."""
    if matters := filler.plot.cluster.contested(one, other):
        return listed(filler.fill(material().matters[matter].slots["over"]) for matter in matters)
    blocked = one if one.is_blocked_by(other) else other
    if agenda := sentences(blocked.known.agenda):
        return filler.line("declared_quarrel", agenda=agenda[0].rstrip("."))
    return filler.line("old_quarrel")
