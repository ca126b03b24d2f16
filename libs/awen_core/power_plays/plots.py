"""The search for plots: pure structure, scored, with not a word of prose."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from random import Random

from awen_core.campaign.groups import spelling
from awen_core.power_plays.appeal import Approach, Bonds, approaches, bonds_for
from awen_core.power_plays.groups import Contender, list_groups
from awen_core.power_plays.material import Resource, material
from awen_core.power_plays.pins import Commission, cast
from awen_core.power_plays.resources import added_resources, usable
from awen_core.power_plays.strife import Feud, Holdings, strike
from awen_core.power_plays.web import Web, appeal, tightness

# Raise this with any change to the search, the writing or the material.
GENERATOR_VERSION = "1"

_SIZES = (4, 5, 5, 5, 5, 6)
_WEBS_A_DRAFT = 12
_SHORTLIST = 14
_WHIM = 140


@dataclass(frozen=True)
class Plot:
    """`added` are those of the `holdings` that the table did not write itself."""

    web: Web
    feud: Feud
    holdings: Holdings
    added: Holdings
    bonds: Bonds
    visits: Sequence[Approach]


class Search:
    """The list of groups for one commission, ready for any seed. Bad pins are refused here."""

    def __init__(self, commission: Commission) -> None:
        self.commission = commission
        self.groups = list_groups(commission.setting)
        self.casting = cast(commission, self.groups)
        prequel = commission.prequel
        self.pinned = self._called([faction.name for faction in commission.kept.factions])
        self._veterans = self._called(prequel.factions if prequel else ())
        self._drawn_in = self._called(prequel.drawn_in if prequel else ())
        self._odds = list(accumulate(group.weight for group in self.groups))

    def plots(self, chance: Random, count: int) -> list[Plot]:
        """The best of many webs, each marked down for what it shares with those already taken."""
        heroes = self.commission.setting.heroes
        size = self.commission.size or max(chance.choice(_SIZES), len(self.casting.required))
        webs = [self._web(chance, size) for _ in range(_WEBS_A_DRAFT * (count + 1))]
        # Without a whim, every seed would settle on the one or two matters that fit best.
        whim = {matter: chance.randrange(_WHIM) for matter in material().matters}
        scores = [tightness(web, heroes) + whim[web.matter] for web in webs]
        plots: list[Plot] = []
        for _ in range(count):
            best = max(range(len(webs)), key=scores.__getitem__)
            web, _ = webs.pop(best), scores.pop(best)
            plots.append(self._plot(chance, web, plots))
            scores = [score - _likeness(web, w) for score, w in zip(scores, webs, strict=True)]
        return plots

    def _called(self, names: Sequence[str]) -> list[Contender]:
        """The factions of an earlier sheet that have these names."""
        wanted = {spelling(name) for name in names}
        return [g for g in self.groups if g.known.key and spelling(g.name) in wanted]

    def _web(self, chance: Random, size: int) -> Web:
        web, casting = Web(), self.casting
        instigator = casting.instigator
        if not instigator:
            choices = self._choices(chance, web, size, casting.target)
            instigator = chance.choice([g for g in choices if g in self._drawn_in] or choices)
        web.begin(chance, instigator, self._matter(chance, instigator))
        if casting.target:
            web.add(chance, casting.target)
        while len(web.factions) < size:
            choices = self._choices(chance, web, size)
            touched = frozenset[str]().union(*(faction.heroes for faction in web.factions))
            web.add(chance, chance.choices(choices, [appeal(g, web, touched) for g in choices])[0])
        return web

    def _choices(
        self, chance: Random, web: Web, size: int, barred: Contender | None = None
    ) -> list[Contender]:
        """A shortlist for the next spot, so that a long list of groups costs no more."""

        def free(groups: Sequence[Contender]) -> list[Contender]:
            return [g for g in groups if g not in web.factions and g is not barred]

        owed = free(self.casting.required)
        spots = size - len(web.factions) - bool(barred)
        if len(owed) >= spots:
            return owed
        if (veterans := free(self._veterans)) and spots > 1:
            return veterans + owed
        drawn = chance.choices(self.groups, cum_weights=self._odds, k=_SHORTLIST)
        return free(drawn) + owed * 3 or free(self.groups)

    def _matter(self, chance: Random, instigator: Contender) -> str:
        prequel, matters = self.commission.prequel, material().matters
        if self.commission.kept.matter in matters:
            return str(self.commission.kept.matter)
        keys = [key for key in matters if not (prequel and key == prequel.matter)]
        target = self.casting.target or instigator
        stakes = [(instigator.interest[key], target.interest[key]) for key in keys]
        return chance.choices(
            keys, [1 + 10 * min(ours, 2) * (1 + bool(theirs)) for ours, theirs in stakes]
        )[0]

    def _plot(self, chance: Random, web: Web, earlier: list[Plot]) -> Plot:
        added: dict[Contender, list[Resource]] = {}
        for faction in web.factions:
            taken = [resource for held in added.values() for resource in held]
            added[faction] = added_resources(chance, faction, taken, pinned=faction in self.pinned)
        holdings = {faction: usable(faction, more) for faction, more in added.items()}
        seen = [scene for plot in earlier for scene in (plot.feud.deed, plot.feud.reaction)]
        feuds = [strike(chance, web, holdings, self.commission.pins) for _ in range(4)]
        feud = min(feuds, key=lambda feud: 2 * seen.count(feud.deed) + seen.count(feud.reaction))
        bonds = bonds_for(chance, web.factions, self.commission.setting.heroes, self.pinned)
        return Plot(web, feud, holdings, added, bonds, approaches(chance, feud, bonds))


def _likeness(one: Web, other: Web) -> int:
    ours, theirs = one.factions, other.factions
    return (
        _WHIM * (one.matter == other.matter)
        + 50 * (ours[0] is theirs[0])
        + 200 * (set(ours[:2]) == set(theirs[:2]))
        + 5 * len(set(ours) & set(theirs))
    )
