"""A simulation's findings as Markdown, laid out to be read in a terminal as it is."""

import re
from collections.abc import Iterator, Sequence
from unicodedata import combining, east_asian_width

from awen_core.names import percent
from awen_core.simulation.estimates import Distribution, Estimate, Risk
from awen_core.simulation.policies import BestPlay
from awen_core.simulation.specs import Findings

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~]")
_SPANS = ("out", "scene", "day", "week", "ever")


def summary(findings: Findings) -> Iterator[str]:
    sampled = f"Sampled: {findings.trials or 0:,} trials from seed {findings.seed}"
    yield f"{sampled}, with 95% intervals.\n" if findings.trials else "Exact, in floating point.\n"
    if injury := getattr(findings, "at_stake", None):
        yield f"The injury at stake is {escaped(injury)}.\n"
    titles = {name: field.title for name, field in type(findings).model_fields.items()}
    labels = {name: title or name.replace("_", " ").capitalize() for name, title in titles.items()}
    fields = [(labels[name], value) for name, value in findings]
    chances = {
        name: with_interval(value) for name, value in findings if isinstance(value, Estimate)
    }
    for heading, aside in (("Outcome", False), ("Also", True)):
        rows = [(labels[n], c) for n, c in chances.items() if (n in findings.asides) is aside]
        yield markdown_table((heading, "Chance"), rows)
    counts = [
        (name, _mean(value.mean), str(value.median), str(value.nine_in_ten))
        for name, value in fields
        if isinstance(value, Distribution)
    ]
    yield markdown_table(("Count", "Mean", "Median", "9 in 10 within"), counts)
    values = (each for _, value in fields for each in (value if type(value) is tuple else [value]))
    listed = [value for value in values if isinstance(value, Risk)]
    risks = [(escaped(r.name), *(percent(getattr(r, s).value) for s in _SPANS)) for r in listed]
    yield markdown_table(("Who", *(span.capitalize() for span in _SPANS)), risks)
    leaving = [(escaped(risk.name), with_interval(risk.leaves)) for risk in listed if risk.leaves]
    yield markdown_table(("Who may flee or yield", "Leaves the fight"), leaving)
    policies = [
        (escaped(each.name), ", ".join(each.in_words())) for each in findings.policies or ()
    ]
    yield markdown_table(("Contender", "Policies"), policies)
    yield from (f"\nBest play: {v.account}\n" for _, v in fields if isinstance(v, BestPlay))


def escaped(name: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", name)


def with_interval(estimate: Estimate) -> str:
    interval = f" ({estimate.low:.1%} to {estimate.high:.1%})"
    return percent(estimate.value) + (interval if estimate.low < estimate.high else "")


def _mean(estimate: Estimate) -> str:
    error = estimate.high - estimate.value
    return f"{estimate.value:.2f}" + (f" ± {error:.2f}" if error else "")


def markdown_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(_width, column)) for column in zip(headings, *rows, strict=True)]
    lines = [headings, ["-" * width for width in widths], *rows] if rows else []
    padded = (" | ".join(map(_padded, line, widths)) for line in lines)
    return "".join(f"\n| {line} |" for line in padded) + "\n" * bool(rows)


def _width(text: str) -> int:
    """The columns that a terminal gives it."""
    return sum(1 + (east_asian_width(each) in "WF") for each in text if not combining(each))


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _width(text))
