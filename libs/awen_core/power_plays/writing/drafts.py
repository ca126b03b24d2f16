"""Writing each plot out as a sheet."""

from random import Random

from awen_core.power_plays.generator.search import GENERATOR_VERSION, Plot, PlotSearch
from awen_core.power_plays.naming import without_article
from awen_core.power_plays.prose import capitalised, restore_references
from awen_core.power_plays.sheet.record import Sheet, Structure
from awen_core.power_plays.writing import strife
from awen_core.power_plays.writing.factions import write_faction
from awen_core.power_plays.writing.templates import TemplateFiller
from awen_core.power_plays.writing.visitors import write_visitors
from awen_core.references import redirected

_LISTED_GROUPS = 16


def write_drafts(search: PlotSearch, seed: int, count: int) -> list[Sheet]:
    """The best few drafts, best first."""
    rng = Random(seed)
    return [_sheet(rng, search, plot, seed) for plot in search.plots(rng, count)]


def _sheet(rng: Random, search: PlotSearch, plot: Plot, seed: int) -> Sheet:
    inputs, planned = search.inputs, plot.strife
    setting, kept = inputs.setting, inputs.kept
    filler = TemplateFiller(rng, plot, setting)
    # In order of the alphabet, since the order of the cluster would give the instigator away.
    cluster = sorted(plot.cluster.factions, key=lambda faction: without_article(faction.name))
    factions = [write_faction(filler, f, pinned=f in search.kept) for f in cluster]
    others = sorted((g for g in search.groups if g not in cluster), key=lambda group: -group.weight)
    present = [*cluster, *others][:_LISTED_GROUPS]
    sheet = Sheet(
        title=kept.title or filler.fill(planned.deed.title),
        location=setting.location,
        groups=kept.groups or tuple(capitalised(filler.group(group)) for group in present),
        factions=tuple(factions),
        instigators=filler.keys[planned.instigator],
        target=filler.keys[planned.target],
        timing=strife.write_timing(filler, inputs.prequel),
        deed=strife.write_deed(filler),
        reaction=filler.fill(planned.reaction.text),
        escalation=strife.write_escalation(filler),
        truth=kept.truth or strife.write_truth(filler),
        visitors=tuple(write_visitors(filler, kept.visitors)),
        structure=Structure(
            generator_version=GENERATOR_VERSION,
            seed=seed,
            matter=plot.cluster.matter,
            deed=planned.deed.kind,
            manner=planned.manner,
            reaction=planned.reaction.kind,
        ),
    )
    # Text from an earlier sheet may refer to a spot that this one lacks.
    dropped: dict[str, str | None] = {g.known.key: g.known.id for g in others if g.known.key}
    return sheet.but(**inputs.pins.sentences).rewritten(
        lambda prose: redirected(restore_references(prose, inputs.originals), dropped, {})
    )
