"""The search for plots: the four steps, run many times and scored, before any prose is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from random import Random

from awen_core.campaign.groups import spelling
from awen_core.power_plays.generator import appeal, factions
from awen_core.power_plays.generator.factions import Cluster
from awen_core.power_plays.generator.groups import ListedGroup, list_groups
from awen_core.power_plays.generator.inputs import GeneratorInput
from awen_core.power_plays.generator.pins import resolve_pins
from awen_core.power_plays.generator.strife import PlannedStrife, Resources, plan_strife
from awen_core.power_plays.material import Resource, material

# Raise this with any change to the search, the writing or the material.
GENERATOR_VERSION = "2"

MOST_FACTIONS = 10

_SIZES = (4, 5, 5, 5, 5, 6)
_CLUSTERS_A_DRAFT = 12
_SHORTLIST = 14
_JITTER = 140


@dataclass(frozen=True)
class Plot:
    """`added` are those of the `resources` that the table did not write itself."""

    cluster: Cluster
    strife: PlannedStrife
    resources: Resources
    added: Resources
    connections: appeal.Connections
    visitors: Sequence[appeal.PlannedVisitor]


class PlotSearch:
    """The list of groups for one request, ready for any seed. Bad pins are refused here."""

    def __init__(self, inputs: GeneratorInput) -> None:
        self.inputs = inputs
        self.groups = list_groups(inputs.setting)
        room, prequel = inputs.size or MOST_FACTIONS, inputs.prequel
        self._pins = resolve_pins(inputs.pins, inputs.kept.truth, room, self.groups)
        self.kept = self._on_earlier_sheet([faction.name for faction in inputs.kept.factions])
        self._returning = self._on_earlier_sheet(prequel.factions if prequel else ())
        self._drawn_in = self._on_earlier_sheet(prequel.drawn_in if prequel else ())
        self._cumulative_weights = list(accumulate(group.weight for group in self.groups))

    def plots(self, rng: Random, count: int) -> list[Plot]:
        """The best of many clusters, each marked down for its likeness to those already taken."""
        party_size = len(self.inputs.setting.heroes)
        size = self.inputs.size or max(rng.choice(_SIZES), len(self._pins.required))
        clusters = [self._grow_cluster(rng, size) for _ in range(_CLUSTERS_A_DRAFT * (count + 1))]
        # Without jitter, every seed would settle on the one or two matters that fit best.
        jitter = {matter: rng.randrange(_JITTER) for matter in material().matters}
        scores = [factions.tightness(c, party_size) + jitter[c.matter] for c in clusters]
        plots: list[Plot] = []
        for _ in range(count):
            best = max(range(len(clusters)), key=scores.__getitem__)
            cluster, _ = clusters.pop(best), scores.pop(best)
            plots.append(self._plan(rng, cluster, plots))
            scores = [s - _likeness(cluster, c) for s, c in zip(scores, clusters, strict=True)]
        return plots

    def _on_earlier_sheet(self, names: Sequence[str]) -> list[ListedGroup]:
        """The factions of an earlier sheet that have these names."""
        wanted = {spelling(name) for name in names}
        return [g for g in self.groups if g.known.key and spelling(g.name) in wanted]

    def _grow_cluster(self, rng: Random, size: int) -> Cluster:
        cluster, instigator, target = Cluster(), self._pins.instigator, self._pins.target
        if not instigator:
            choices = self._shortlist(rng, cluster, size, target)
            instigator = rng.choice([g for g in choices if g in self._drawn_in] or choices)
        cluster.begin(rng, instigator, self._pick_matter(rng, instigator))
        if target:
            cluster.add(rng, target)
        while len(cluster.factions) < size:
            choices = self._shortlist(rng, cluster, size)
            cluster.add(rng, rng.choices(choices, [*map(cluster.pick_weight, choices)])[0])
        return cluster

    def _shortlist(
        self, rng: Random, cluster: Cluster, size: int, barred: ListedGroup | None = None
    ) -> list[ListedGroup]:
        """A shortlist for the next spot, so that a long list of groups costs no more."""

        def free(groups: Sequence[ListedGroup]) -> list[ListedGroup]:
            return [g for g in groups if g not in cluster.factions and g is not barred]

        owed = free(self._pins.required)
        spots = size - len(cluster.factions) - bool(barred)
        if len(owed) >= spots:
            return owed
        if (returning := free(self._returning)) and spots > 1:
            return returning + owed
        drawn = rng.choices(self.groups, cum_weights=self._cumulative_weights, k=_SHORTLIST)
        return free(drawn) + owed * 3 or free(self.groups)

    def _pick_matter(self, rng: Random, instigator: ListedGroup) -> str:
        prequel, matters = self.inputs.prequel, material().matters
        if self.inputs.kept.matter in matters:
            return str(self.inputs.kept.matter)
        keys = [key for key in matters if not (prequel and key == prequel.matter)]
        target = self._pins.target or instigator
        stakes = [(instigator.best_fit[key], target.best_fit[key]) for key in keys]
        weights = [1 + 10 * min(ours, 2) * (1 + bool(theirs)) for ours, theirs in stakes]
        return rng.choices(keys, weights)[0]

    def _plan(self, rng: Random, cluster: Cluster, earlier: list[Plot]) -> Plot:
        """A pinned faction that lists its own resources is given no more."""
        added: dict[ListedGroup, list[Resource]] = {}
        for faction in cluster.factions:
            taken = [resource for held in added.values() for resource in held]
            fixed = faction in self.kept and faction.listed_resources
            added[faction] = [] if fixed else factions.added_resources(rng, faction, taken)
        resources = {f: factions.usable_resources(f, more) for f, more in added.items()}
        used = [each for plot in earlier for each in (plot.strife.deed, plot.strife.reaction)]
        options = [plan_strife(rng, cluster, resources, self.inputs.pins) for _ in range(4)]
        strife = min(options, key=lambda s: 2 * used.count(s.deed) + used.count(s.reaction))
        party = self.inputs.setting.heroes
        connections = appeal.connect_everyone(rng, cluster.factions, party, self.kept)
        visitors = appeal.plan_visitors(rng, strife, connections)
        return Plot(cluster, strife, resources, added, connections, visitors)


def _likeness(one: Cluster, other: Cluster) -> int:
    ours, theirs = one.factions, other.factions
    return (
        _JITTER * (one.matter == other.matter)
        + 50 * (ours[0] is theirs[0])
        + 200 * (set(ours[:2]) == set(theirs[:2]))
        + 5 * len(set(ours) & set(theirs))
    )
