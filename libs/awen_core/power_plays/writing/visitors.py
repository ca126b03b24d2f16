"""Writing out the visitors. Each has a different share of the truth, and nobody has all of it."""

from collections.abc import Sequence

from awen_core.power_plays.generator.appeal import PlannedVisitor
from awen_core.power_plays.generator.groups import Connection, ListedGroup
from awen_core.power_plays.material import material
from awen_core.power_plays.prose import joined
from awen_core.power_plays.sheet.record import Openness, SheetVisitor
from awen_core.power_plays.writing.templates import TemplateFiller
from awen_core.references import Prose

_LONGEST_STORY = 300
_FIRST_TO_LEARN = ("target", "blamed", "caught", "schemer")


def write_visitors(filler: TemplateFiller, kept: Sequence[SheetVisitor]) -> list[SheetVisitor]:
    """Pinned visitors come first, and no new one comes from the same side."""
    sides, planned = {visitor.side for visitor in kept}, filler.plot.visitors
    new = [visitor for visitor in planned if filler.keys[visitor.faction] not in sides]
    new = new[: max(len(planned) - len(kept), int(len(sides) < 2))]
    facts = _facts(filler, [visitor.role for visitor in new])
    return [*kept, *(_visitor(filler, visitor, facts.get(visitor.role, "")) for visitor in new)]


def _facts(filler: TemplateFiller, roles: Sequence[str]) -> dict[str, Prose]:
    """One has the clue, and the next a hint of the twist, unless it is their own secret."""
    informed, strife = [role for role in _FIRST_TO_LEARN if role in roles], filler.plot.strife
    leads = [strife.deed.clue] + ([strife.twist.hint] if informed[1:2] != ["schemer"] else [])
    facts = {role: filler.fill(lead) for role, lead in zip(informed, leads, strict=False)}
    return {role: facts.get(role) or filler.line("rumour") for role in informed}


def _visitor(filler: TemplateFiller, visitor: PlannedVisitor, fact: Prose) -> SheetVisitor:
    role, faction, connection = visitor.role, visitor.faction, visitor.connection
    who = filler.characters([connection] if connection else [])
    filler, strife = filler.with_slots(who=who, us=filler.group(faction)), filler.plot.strife
    deed = strife.deed
    asks = {"instigator": deed.bury, "target": deed.mend, "caught": strife.reaction.relief}
    wants = [asks[role]] if role in asks else material().lines[f"{role}_wants"]
    openness = "open" if strife.manner is Openness.OPEN else "covert"
    return SheetVisitor(
        key=filler.new_key(),
        side=filler.keys[faction],
        character=connection.character.id if connection else None,
        who=_who(filler, faction),
        why=_why(filler, connection) if connection else filler.line("strangers"),
        want=filler.one_of(wants),
        know=filler.line(f"{role}_knows_{openness}", fact=fact),
        offer=joined([_offer(filler, faction), filler.line(f"{role}_presses")]),
    )


def _who(filler: TemplateFiller, faction: ListedGroup) -> Prose:
    if faction.known.is_person:
        return filler.line("in_person")
    envoy = filler.one_of(material().group_types[faction.group_type].envoys)
    return filler.line("envoy", name=filler.unused_names.pop(), envoy=envoy)


def _why(filler: TemplateFiller, connection: Connection) -> Prose:
    reason = filler.one_of(connection.phrasing.because, trait=connection.trait)
    stories = [s.text for s in connection.character.tales if s.trait == connection.trait]
    short = [story for story in stories if len(story) <= _LONGEST_STORY]
    story = filler.unused_sentences(filler.rng.choice(short)) if short else ""
    return joined([reason, story and filler.line("tale", tale=story)])


def _offer(filler: TemplateFiller, faction: ListedGroup) -> Prose:
    resource = filler.rng.choice(filler.plot.resources[faction])
    offers = material().means[resource.means].offers
    return filler.one_of(offers, resource=filler.resource(resource))
