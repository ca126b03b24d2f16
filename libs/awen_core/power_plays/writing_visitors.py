"""Writing out the visitors. Each has a different share of the truth, and nobody has all of it."""

from collections.abc import Sequence

from awen_core.power_plays.appeal import Approach
from awen_core.power_plays.material import material
from awen_core.power_plays.pen import Pen
from awen_core.power_plays.plots import Plot
from awen_core.power_plays.prose import joined
from awen_core.power_plays.sheet import Openness, SheetVisitor
from awen_core.references import Prose

_LONGEST = 300
_FIRST_TO_LEARN = ("target", "blamed", "caught", "schemer")


def write_visitors(pen: Pen, plot: Plot, kept: Sequence[SheetVisitor]) -> tuple[SheetVisitor, ...]:
    """Pinned visitors come first, and speak for their sides."""
    spoken_for = {visitor.side for visitor in kept}
    visits = [visit for visit in plot.visits if pen.keys[visit.faction] not in spoken_for]
    visits = visits[: max(len(plot.visits) - len(kept), int(len(spoken_for) < 2))]
    facts = _facts(pen, plot, [visit.role for visit in visits])
    return (*kept, *(_visitor(pen, plot, visit, facts.get(visit.role, "")) for visit in visits))


def _facts(pen: Pen, plot: Plot, roles: Sequence[str]) -> dict[str, Prose]:
    """One has the clue, and the next a hint of the twist, unless it is their own secret."""
    informed = [role for role in _FIRST_TO_LEARN if role in roles]
    leads = [plot.feud.deed.clue]
    leads += [plot.feud.twist.hint] if informed[1:2] != ["schemer"] else []
    facts = {role: pen.fill(lead) for role, lead in zip(informed, leads, strict=False)}
    return {role: facts.get(role) or pen.say("rumour") for role in informed}


def _visitor(pen: Pen, plot: Plot, visit: Approach, fact: Prose) -> SheetVisitor:
    faction, bond, feud = visit.faction, visit.bond, plot.feud
    slots = {"who": pen.heroes([bond.hero] if bond else []), "us": pen.faction(faction)}
    wants = {
        "instigator": [feud.deed.bury],
        "target": [feud.deed.mend],
        "caught": [feud.reaction.relief],
    }
    openness = "open" if feud.manner is Openness.OPEN else "covert"
    return SheetVisitor(
        key=pen.key(),
        side=pen.keys[faction],
        character=bond.hero.id if bond else None,
        who=_who(pen, visit, slots),
        why=_why(pen, visit, slots),
        want=pen.one_of(wants.get(visit.role) or material().lines[f"{visit.role}_wants"], **slots),
        know=pen.say(f"{visit.role}_knows_{openness}", fact=fact, **slots),
        offer=_offer(pen, plot, visit, slots),
    )


def _who(pen: Pen, visit: Approach, slots: dict[str, Prose]) -> Prose:
    if visit.faction.known.is_person:
        return pen.say("in_person", **slots)
    envoy = pen.one_of(material().callings[visit.faction.calling].envoys)
    return pen.say("envoy", name=pen.name(), envoy=envoy, **slots)


def _why(pen: Pen, visit: Approach, slots: dict[str, Prose]) -> Prose:
    if not (bond := visit.bond):
        return pen.say("strangers")
    reason = pen.one_of(bond.tone.because, trait=bond.trait, **slots)
    tales = [t.text for t in bond.hero.tales if t.trait == bond.trait and len(t.text) <= _LONGEST]
    tale = pen.fresh(pen.chance.choice(tales)) if tales else ""
    return joined([reason, tale and pen.say("tale", tale=tale, **slots)])


def _offer(pen: Pen, plot: Plot, visit: Approach, slots: dict[str, Prose]) -> Prose:
    resource = pen.chance.choice(plot.holdings[visit.faction])
    offer = pen.one_of(material().means[resource.means].offers, resource=pen.resource(resource))
    return joined([offer, pen.say(f"{visit.role}_presses", **slots)])
