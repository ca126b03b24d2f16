"""The rows of an odds table, in JSON and in CSV.

A table can hold millions of numbers, so rows are put together and taken apart as text, and each
number is formatted only once. The tests hold that text to `OddsRow`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from math import gcd

from pydantic_core import to_json

from awen_core.jobs.rows import in_words
from awen_core.odds import Side
from awen_core.values import Value


class OddsRow(Value):
    """The odds of one pairing. One that could only ever tie has no figures."""

    dice: int
    """The actor's dice in hand."""
    place: int | None
    """The face of the actor's place die."""
    helpers: tuple[int, ...]
    """The dice of each of the actor's helpers."""
    boost: int
    """Successes added if the actor wins."""
    against: int
    """The opposition's dice in hand."""
    against_place: int | None
    """The face of the opposition's place die."""
    against_helpers: tuple[int, ...]
    """The dice of each of the opposition's helpers."""
    against_boost: int
    """Successes added if the opposition wins."""
    win: float | None = None
    """The chance that the actor wins, from 0 to 1."""
    win_exact: str | None = None
    """The chance that the actor wins, as a fraction."""
    mean: float | None = None
    """The successes that the actor can expect, a loss counting as 0."""
    exactly: tuple[float, ...] = ()
    """At index N, the chance that the actor gets exactly N successes. A loss counts as 0."""
    at_least: tuple[float, ...] = ()
    """At index N, the chance that the actor gets N successes or more."""


_ROWS_AT_ONCE = 500
*_PLAIN, _, _ = OddsRow.model_fields
_LISTS = {"helpers", "against_helpers", "exactly", "at_least"}
# Each value of a row, less any brackets or quotes. A null is empty.
_VALUES = re.compile(
    ",".join(
        rf'"{name}":' + (r"\[([^\]]*)\]" if name in _LISTS else r'(?:null)?"?([^,"]*)"?')
        for name in OddsRow.model_fields
    )
)


def side_json(side: Side, dice: str, prefix: str) -> str:
    """The fields of a row that describe one side."""
    extras = {f"{prefix}{name}": getattr(side, name) for name in ("place", "helpers", "boost")}
    return to_json({dice: side.dice} | extras)[1:-1].decode()


def figures_json(rolls: Sequence[int]) -> str:
    """The rest of a row's fields, from the actor's rolls by successes."""
    if not rolls:
        return '"win":null,"win_exact":null,"mean":null,"exactly":[],"at_least":[]'
    at_least = [*accumulate(reversed(rolls))][::-1]
    decided, won = at_least[0], at_least[0] - rolls[0]
    common = gcd(won, decided)
    figures = {
        "win": won / decided,
        "win_exact": f"{won // common}/{decided // common}".removesuffix("/1"),
        "mean": (sum(at_least) - decided) / decided,
        "exactly": [count / decided for count in rolls],
        "at_least": [count / decided for count in at_least],
    }
    return to_json(figures)[1:-1].decode()


def wide_csv(outputs: Iterable[str], most: int, rules_version: str) -> Iterator[str]:
    """A line for each pairing, with columns for up to `most` successes."""
    exactly_n = (f"exactly_{n}" for n in range(most + 1))
    at_least_n = (f"at_least_{n}" for n in range(1, most + 1))
    yield ",".join([*_PLAIN, *exactly_n, *at_least_n, "rules_version"]) + "\r\n"
    for rows in _batches(outputs):
        lines = []
        for *plain, exactly, at_least in rows:
            plain[2], plain[6] = plain[2].replace(",", " "), plain[6].replace(",", " ")
            padding = (",0" if exactly else ",") * (most - exactly.count(","))
            from_one = at_least.removeprefix("1.0")
            lines.append(
                f"{','.join(plain)},{exactly}{padding}{from_one}{padding},{rules_version}\r\n"
            )
        yield "".join(lines)


def long_csv(outputs: Iterable[str], rules_version: str) -> Iterator[str]:
    """A line for each number of successes in each pairing."""
    yield ",".join(["rules_version", *_PLAIN, "successes", "exactly", "at_least"]) + "\r\n"
    for rows in _batches(outputs):
        lines = []
        for *plain, exactly, at_least in rows:
            plain[2], plain[6], plain[9] = f'"[{plain[2]}]"', f'"[{plain[6]}]"', in_words(plain[9])
            pairing = f"{rules_version},{','.join(plain)}"
            chances = enumerate(zip(exactly.split(","), at_least.split(","), strict=True))
            lines += [f"{pairing},{n},{just},{or_more}\r\n" for n, (just, or_more) in chances]
        yield "".join(lines)


def _batches(outputs: Iterable[str]) -> Iterator[list[tuple[str, ...]]]:
    """The values of a few rows at a time, which keeps each piece of a download small."""
    for output in outputs:
        rows = (found.groups() for found in _VALUES.finditer(output))
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            yield batch
