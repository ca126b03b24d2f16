"""Prose comes last: writing a plot out on a sheet."""

from dataclasses import dataclass
from random import Random

from awen_core.power_plays.groups import Contender
from awen_core.power_plays.material import material
from awen_core.power_plays.pen import Pen
from awen_core.power_plays.pins import Commission, Prequel
from awen_core.power_plays.plots import GENERATOR_VERSION, Plot, Search
from awen_core.power_plays.prose import bare, closed, joined, opening, restored, sentences
from awen_core.power_plays.sheet import Openness, Sheet, Structure
from awen_core.power_plays.writing_factions import write_faction
from awen_core.power_plays.writing_visitors import write_visitors
from awen_core.references import Prose, redirected

_LISTED_GROUPS = 16


def write_drafts(search: Search, seed: int, count: int) -> list[Sheet]:
    """The best few drafts, best first."""
    chance = Random(seed)
    return [_sheet(chance, search, plot, seed) for plot in search.plots(chance, count)]


def _sheet(chance: Random, search: Search, plot: Plot, seed: int) -> Sheet:
    commission, feud = search.commission, plot.feud
    setting, kept = commission.setting, commission.kept
    pen = Pen(chance, plot, setting)
    story = _Story(pen, plot, commission)
    # In order of the alphabet, since the order of the web would give the instigator away.
    cast = sorted(plot.web.factions, key=lambda faction: bare(faction.name))
    factions = [write_faction(pen, plot, f, pinned=f in search.pinned) for f in cast]
    others = sorted((g for g in search.groups if g not in cast), key=lambda group: -group.weight)
    present = [*cast, *others][:_LISTED_GROUPS]
    sheet = Sheet(
        title=kept.title or pen.fill(feud.deed.title),
        location=setting.location,
        groups=kept.groups or tuple(opening(pen.group(group)) for group in present),
        factions=tuple(factions),
        instigators=pen.keys[feud.instigator],
        target=pen.keys[feud.target],
        timing=story.timing(),
        deed=story.deed(),
        reaction=pen.fill(feud.reaction.text),
        escalation=story.escalation(),
        truth=kept.truth or story.truth(),
        visitors=write_visitors(pen, plot, kept.visitors),
        structure=Structure(
            generator_version=GENERATOR_VERSION,
            seed=seed,
            matter=plot.web.matter,
            deed=feud.deed.kind,
            manner=feud.manner,
            reaction=feud.reaction.kind,
        ),
    )
    # Text from an earlier sheet may refer to a spot that this one lacks.
    dropped: dict[str, str | None] = {g.known.key: g.known.id for g in others if g.known.key}
    return sheet.but(**commission.pins.sentences).rewritten(
        lambda prose: redirected(restored(prose, commission.originals), dropped, {})
    )


@dataclass(frozen=True)
class _Story:
    pen: Pen
    plot: Plot
    commission: Commission

    def timing(self) -> Prose:
        stirs, prequel = material().matters[self.plot.web.matter].stirs, self.commission.prequel
        earlier = self._recap(prequel) if prequel else ""
        return joined([earlier, self.pen.one_of(stirs), self.pen.fill(self.plot.feud.moment.text)])

    def deed(self) -> Prose:
        pen, feud = self.pen, self.plot.feud
        means = material().means[feud.resource.means]
        using = pen.one_of(means.using, resource=pen.resource(feud.resource))
        deed = pen.fill(feud.deed.text, using=using)
        if feud.manner is Openness.HIDDEN:
            return joined([deed, pen.say("hidden")])
        ending = feud.deed.boast if feud.manner is Openness.OPEN else feud.deed.frame
        return joined([deed, pen.fill(ending)])

    def escalation(self) -> Prose:
        feud, web = self.plot.feud, self.plot.web
        rest = [faction for faction in web.factions[2:] if faction is not feud.caught]
        moves = [self._move(faction) for faction in rest if faction is not feud.blamed]
        if feud.blamed in rest:
            moves.insert(0, self.pen.say("scapegoat_move"))
        doom = self.pen.one_of(material().matters[web.matter].dooms)
        return joined([self.pen.say("caught_move"), *moves, self.pen.say("doom", doom=doom)])

    def truth(self) -> Prose:
        pen, feud = self.pen, self.plot.feud
        motive = pen.say("motive", aim=pen.fill(self.plot.web.claims[0].aim.text))
        cleared = pen.say("innocent") if feud.blamed is not feud.instigator else ""
        return joined([motive, cleared, pen.fill(feud.deed.secret), pen.fill(feud.twist.text)])

    def _move(self, faction: Contender) -> Prose:
        """A faction joins in with what it has, against someone whom it already opposes."""
        pen = self.pen
        resource = pen.chance.choice(self.plot.holdings[faction])
        foe = pen.chance.choice(self.plot.web.opponents(faction))
        moves = material().means[resource.means].moves
        return pen.one_of(moves, other=pen.faction(faction), foe=pen.faction(foe))

    def _recap(self, prequel: Prequel) -> Prose:
        """What the earlier escalation said of the new instigator, and how it ended."""
        *lines, last = sentences(prequel.escalation)
        theirs = [line for line in lines if bare(self.plot.feud.instigator.name) in line]
        return self.pen.say("sequel", earlier=closed(joined([*theirs[:1], last])))
