"""The five bands of unresisted harm, and the dice that resist it."""

from enum import auto

from awen_core.edge.throws import EdgeDice
from awen_core.values import Value, Word

RESISTANCE_DICE = EdgeDice(count=2)
BONUS_DICE = EdgeDice(count=1)
RESISTANCE_WILLPOWER = 1
WOUND_EDGE_A_TRAUMA = 5


class EdgeSeverity(Word):
    """How bad unresisted harm is."""

    UNHARMED = auto()
    LIGHT = auto()
    MODERATE = auto()
    SEVERE = auto()
    CRITICAL = auto()
    FATAL = auto()


class EdgeBand(Value):
    """A range of unresisted harm, and what it does."""

    severity: EdgeSeverity
    """Its name."""
    least: int
    """The least harm in it."""
    most: int | None
    """The most harm in it. None for the last band, which has no top."""
    wound_edge: int
    """The edge of the wound that it leaves."""
    to_a_person: str
    """What it does to Endurance, Ego or Focus."""
    to_resources: str
    """What it does to Resources."""


BANDS = tuple(
    EdgeBand.model_validate(dict(zip(EdgeBand.model_fields, row, strict=True)))
    for row in (
        ("unharmed", 0, 0, 0, "Nothing", "Nothing"),
        ("light", 1, 3, 1, "A light wound", "One asset stops working, or supplies run short"),
        ("moderate", 4, 6, 2, "A moderate wound", "One asset takes damage"),
        ("severe", 7, 9, 3, "A severe wound", "One asset is gone"),
        ("critical", 10, 12, 3, "A severe wound and a critical", "One asset or one tier is gone"),
        ("fatal", 13, None, 0, "They die, or their mind breaks", "Wealth halves and assets go"),
    )
)


def band_of(harm: int) -> EdgeBand:
    return next(band for band in BANDS if band.most is None or harm <= band.most)
