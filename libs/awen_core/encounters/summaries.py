"""Encounters and forecasts as Markdown, laid out to be read in a terminal as they are."""

from collections.abc import Iterator

from awen_core.encounters.forecasts import ForecastFindings
from awen_core.encounters.tuning import EncounterFindings, EncounterOption
from awen_core.names import percent
from awen_core.simulation.summary import escaped, markdown_table, summary, with_interval

_HEADINGS = "Shape", "Foes", "Party wins", "Anyone lost for ever", "Note"


def encounter_summary(findings: EncounterFindings) -> Iterator[str]:
    options = [*findings.options, *filter(None, [findings.safer])]
    yield f"{findings.verdict}\n"
    yield markdown_table(_HEADINGS, [*map(_row, options)])
    yield f"\nEach is confirmed by {options[0].fight.trials:,} fresh trials, with 95% intervals.\n"


def forecast_summary(findings: ForecastFindings) -> Iterator[str]:
    yield f"{escaped(findings.verdict)}\n\n"
    yield from summary(findings.fight)
    yield "\nThis supposes that:\n\n"
    yield from (f"- {escaped(assumption)}\n" for assumption in findings.assumptions)


def _row(option: EncounterOption) -> tuple[str, ...]:
    faults = ["off target"] * (not option.on_target) + ["over the risk"] * (not option.within_risk)
    return (
        option.shape.capitalize(),
        ", ".join(foe.words for foe in option.foes),
        with_interval(option.party_wins),
        percent(option.anyone_lost.value),
        ", ".join(faults).capitalize(),
    )
