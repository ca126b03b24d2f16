"""Third, from factions to strife: who did what, who gets the blame, and who is caught between."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from awen_core.power_plays.generator.factions import Cluster
from awen_core.power_plays.generator.groups import ListedGroup
from awen_core.power_plays.generator.pins import Pins
from awen_core.power_plays.material import Deed, Incident, Reaction, Resource, Twist, material
from awen_core.power_plays.sheet.record import Openness

S = TypeVar("S", bound=Incident)

Resources = Mapping[ListedGroup, Sequence[Resource]]


@dataclass(frozen=True)
class PlannedStrife:
    """What really happened. `blamed` is whom the target holds responsible, `caught` is hit by
    the reaction, and `schemer` is secretly involved.
    """

    instigator: ListedGroup
    target: ListedGroup
    moment: Incident
    deed: Deed
    resource: Resource
    manner: Openness
    blamed: ListedGroup
    reaction: Reaction
    caught: ListedGroup
    twist: Twist
    schemer: ListedGroup

    @property
    def parties(self) -> dict[str, ListedGroup]:
        roles = ("instigator", "target", "blamed", "caught", "schemer")
        return {role: getattr(self, role) for role in roles}

    def belief(self, faction: ListedGroup, cluster: Cluster) -> str:
        """What a faction makes of the deed. People suspect those whom they already dislike."""
        if faction is self.instigator:
            return "justified" if self.manner is Openness.OPEN else "safe"
        if faction is self.schemer:
            return "in_control"
        if faction is self.target:
            return "certain" if self.manner is not Openness.HIDDEN else "guessing"
        if self.manner is Openness.OPEN:
            return "provoked" if faction in cluster.opponents(self.target) else "next"
        if faction is self.blamed:
            return "wronged"
        return "staged" if faction in cluster.opponents(self.target) else "convinced"


def plan_strife(rng: Random, cluster: Cluster, resources: Resources, pins: Pins) -> PlannedStrife:
    instigator, target, *others = cluster.factions
    stock = material()
    parties = {"instigator": instigator, "target": target}
    resource = rng.choice(resources[instigator])
    deed = _pick(rng, [d for d in stock.deeds if d.means == resource.means], parties)
    deed = stock.pinned_deed if "deed" in pins.sentences else deed
    moment = _pick(rng, [m for m in stock.moments if m.kind in deed.suits.split()], parties)
    manner = rng.choice(deed.manners)
    # A scapegoat is believable only as an enemy of the target, and must leave a third party.
    suspects = [f for f in others if f in cluster.opponents(target) and len(others) > 1]
    if manner is Openness.FRAMED and (deed is stock.pinned_deed or not suspects):
        manner = Openness.HIDDEN
    guessing = manner is Openness.HIDDEN and deed is not stock.pinned_deed
    candidates = suspects if manner is Openness.FRAMED else [instigator, *suspects * guessing]
    parties["blamed"] = blamed = rng.choice(candidates)
    bystanders = [faction for faction in others if faction is not blamed]
    rng.shuffle(bystanders)
    # A secret faction makes a poor public victim and a good schemer.
    bystanders.sort(key=lambda faction: faction.known.hidden)
    parties |= {"caught": bystanders[0], "schemer": bystanders[-1]}
    means = {"any", *(held.means for held in resources[target])}
    reaction = _pick(rng, [r for r in stock.reactions if r.means in means], parties)
    return PlannedStrife(
        moment=moment,
        deed=deed,
        resource=resource,
        manner=manner,
        reaction=stock.pinned_reaction if "reaction" in pins.sentences else reaction,
        twist=_pick(rng, stock.twists, parties),
        **parties,
    )


def _pick(rng: Random, incidents: Sequence[S], parties: Mapping[str, ListedGroup]) -> S:
    """One of the incidents that do not need a crowd where the role is held by one person."""
    lone = {role for role, faction in parties.items() if faction.known.is_person}
    return rng.choice([incident for incident in incidents if lone.isdisjoint(incident.many)])
