"""Writing out the sentences of the strife, and the truth behind them."""

from awen_core.power_plays.generator.groups import ListedGroup
from awen_core.power_plays.generator.inputs import Prequel
from awen_core.power_plays.material import material
from awen_core.power_plays.naming import without_article
from awen_core.power_plays.prose import joined, with_full_stop
from awen_core.power_plays.sheet.record import Openness
from awen_core.power_plays.writing.templates import TemplateFiller
from awen_core.references import Prose, sentences


def write_timing(filler: TemplateFiller, prequel: Prequel | None) -> Prose:
    earlier = _recap(filler, prequel) if prequel else ""
    cause = filler.one_of(filler.matter.causes)
    return joined([earlier, cause, filler.fill(filler.plot.strife.moment.text)])


def write_deed(filler: TemplateFiller) -> Prose:
    strife = filler.plot.strife
    means = material().means[strife.resource.means]
    using = filler.one_of(means.using, resource=filler.resource(strife.resource))
    deed = filler.fill(strife.deed.text, using=using)
    if strife.manner is Openness.HIDDEN:
        return joined([deed, filler.line("hidden")])
    ending = strife.deed.boast if strife.manner is Openness.OPEN else strife.deed.frame
    return joined([deed, filler.fill(ending)])


def write_escalation(filler: TemplateFiller) -> Prose:
    strife = filler.plot.strife
    rest = [faction for faction in filler.plot.cluster.factions[2:] if faction is not strife.caught]
    moves = [_move(filler, faction) for faction in rest if faction is not strife.blamed]
    if strife.blamed in rest:
        moves.insert(0, filler.line("scapegoat_move"))
    doom = filler.one_of(filler.matter.dooms)
    return joined([filler.line("caught_move"), *moves, filler.line("doom", doom=doom)])


def write_truth(filler: TemplateFiller) -> Prose:
    strife = filler.plot.strife
    motive = filler.line("motive", aim=filler.fill(filler.plot.cluster.claims[0].aim.text))
    cleared = filler.line("innocent") if strife.blamed is not strife.instigator else ""
    return joined([motive, cleared, *map(filler.fill, (strife.deed.secret, strife.twist.text))])


def _move(filler: TemplateFiller, faction: ListedGroup) -> Prose:
    """A faction joins in with what it has, against someone whom it already opposes."""
    resource = filler.rng.choice(filler.plot.resources[faction])
    foe = filler.rng.choice(filler.plot.cluster.opponents(faction))
    moves = material().means[resource.means].moves
    return filler.one_of(moves, other=filler.group(faction), foe=filler.group(foe))


def _recap(filler: TemplateFiller, prequel: Prequel) -> Prose:
    """What the earlier escalation said of the new instigator, and how it ended."""
    *lines, last = sentences(prequel.escalation)
    theirs = [line for line in lines if without_article(filler.plot.strife.instigator.name) in line]
    return filler.line("sequel", earlier=with_full_stop(joined([*theirs[:1], last])))
