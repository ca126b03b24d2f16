"""Third, from factions to strife: who did what, who gets the blame, and who is caught between."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from awen_core.power_plays.groups import Contender
from awen_core.power_plays.material import Deed, Reaction, Resource, Scene, Twist, material
from awen_core.power_plays.pins import Pins
from awen_core.power_plays.sheet import Openness
from awen_core.power_plays.web import Web

S = TypeVar("S", bound=Scene)

Holdings = Mapping[Contender, Sequence[Resource]]


@dataclass(frozen=True)
class Feud:
    """The truth. `blamed` is whom the target holds responsible, and `schemer` has a secret hand."""

    instigator: Contender
    target: Contender
    moment: Scene
    deed: Deed
    resource: Resource
    manner: Openness
    blamed: Contender
    reaction: Reaction
    caught: Contender
    twist: Twist
    schemer: Contender

    @property
    def parties(self) -> dict[str, Contender]:
        roles = ("instigator", "target", "blamed", "caught", "schemer")
        return {role: getattr(self, role) for role in roles}

    def belief(self, faction: Contender, web: Web) -> str:
        """What a faction makes of the deed. People suspect those whom they already dislike."""
        if faction is self.instigator:
            return "justified" if self.manner is Openness.OPEN else "safe"
        if faction is self.schemer:
            return "in_control"
        if faction is self.target:
            return "certain" if self.manner is not Openness.HIDDEN else "guessing"
        if self.manner is Openness.OPEN:
            return "provoked" if faction in web.opponents(self.target) else "next"
        if faction is self.blamed:
            return "wronged"
        return "staged" if faction in web.opponents(self.target) else "convinced"


def strike(chance: Random, web: Web, holdings: Holdings, pins: Pins) -> Feud:
    instigator, target, *others = web.factions
    stock = material()
    parties = {"instigator": instigator, "target": target}
    resource = chance.choice(holdings[instigator])
    deed = _scene(chance, [d for d in stock.deeds if d.means == resource.means], parties)
    deed = stock.pinned_deed if "deed" in pins.sentences else deed
    moment = _scene(chance, [m for m in stock.moments if m.kind in deed.suits.split()], parties)
    manner = chance.choice(deed.manners)
    # A scapegoat is believable only as an enemy of the target, and must leave a third party.
    suspects = [f for f in others if f in web.opponents(target) and len(others) > 1]
    if manner is Openness.FRAMED and (deed is stock.pinned_deed or not suspects):
        manner = Openness.HIDDEN
    guessing = manner is Openness.HIDDEN and deed is not stock.pinned_deed
    candidates = suspects if manner is Openness.FRAMED else [instigator, *suspects * guessing]
    parties["blamed"] = blamed = chance.choice(candidates)
    bystanders = [faction for faction in others if faction is not blamed]
    chance.shuffle(bystanders)
    # A secret faction makes a poor public victim and a good schemer.
    bystanders.sort(key=lambda faction: faction.known.hidden)
    parties |= {"caught": bystanders[0], "schemer": bystanders[-1]}
    means = {"any", *(held.means for held in holdings[target])}
    reaction = _scene(chance, [r for r in stock.reactions if r.means in means], parties)
    return Feud(
        moment=moment,
        deed=deed,
        resource=resource,
        manner=manner,
        reaction=stock.pinned_reaction if "reaction" in pins.sentences else reaction,
        twist=_scene(chance, stock.twists, parties),
        **parties,
    )


def _scene(chance: Random, scenes: Sequence[S], parties: Mapping[str, Contender]) -> S:
    lone = {role for role, faction in parties.items() if faction.known.is_person}
    return chance.choice([scene for scene in scenes if lone.isdisjoint(scene.many)])
