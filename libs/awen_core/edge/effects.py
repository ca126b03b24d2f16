"""From a total to an outcome, and from an outcome to a bonus and a consequence."""

from enum import auto

from awen_core.campaign.visibility import Public
from awen_core.values import Value, Word

SUCCESS_FROM = 8
PERFECT_FROM = 12


class EdgeAction(Word):
    """What a character attempts. All but taking a risk have diminished effect."""

    TAKE_A_RISK = auto()
    RALLY = auto()
    SEARCH = auto()
    REACTION = auto()


class EdgePosition(Word):
    """How things stand before the roll."""

    DOMINANT = auto()
    DARING = auto()
    DELICATE = auto()
    DESPERATE = auto()


class EdgeOutcome(Word):
    """The band that a total falls in: up to 7, from 8 to 11, or from 12."""

    BAD = auto()
    SUCCESS = auto()
    PERFECT = auto()


class EdgeStep(Word):
    """The size of a bonus or a consequence."""

    NONE = auto()
    MINOR = auto()
    MODERATE = auto()
    MAJOR = auto()

    @property
    def size(self) -> int:
        return list(EdgeStep).index(self)

    @property
    def lessened(self) -> "EdgeStep":
        """One step down. Below minor there is nothing (ruling 3)."""
        return list(EdgeStep)[max(0, self.size - 1)]


NONE, MINOR, MODERATE, MAJOR = EdgeStep


class EdgeEffect(Value):
    """What one step is worth, taken in any one of three ways."""

    step: EdgeStep
    """The step."""
    ticks: int
    """As ticks on a clock."""
    edge: int
    """As the edge of an advantage or a disadvantage."""
    harm: int
    """As a fixed amount of harm, where no dice are thrown."""
    harm_dice: int
    """As six-sided dice of harm."""


EFFECTS = {
    MINOR: EdgeEffect(step=MINOR, ticks=1, edge=1, harm=1, harm_dice=0),
    MODERATE: EdgeEffect(step=MODERATE, ticks=2, edge=2, harm=0, harm_dice=1),
    MAJOR: EdgeEffect(step=MAJOR, ticks=3, edge=3, harm=0, harm_dice=2),
}

# The consequence and the bonus of a bad outcome, a success and a perfect success.
_POSITIONS = {
    EdgePosition.DOMINANT: ((NONE, NONE), (NONE, MODERATE), (NONE, MAJOR)),
    EdgePosition.DARING: ((MAJOR, NONE), (MAJOR, MAJOR), (NONE, MAJOR)),
    EdgePosition.DELICATE: ((MODERATE, NONE), (MINOR, MINOR), (NONE, MODERATE)),
    EdgePosition.DESPERATE: ((MAJOR, NONE), (MAJOR, MINOR), (NONE, MINOR)),
}


class EdgeVerdict(Value):
    """What comes of one outcome of an action."""

    action: Public[EdgeAction]
    """What is attempted."""
    position: Public[EdgePosition]
    """How things stood before the roll."""
    outcome: Public[EdgeOutcome]
    """The band of the total."""
    bonus: Public[EdgeStep]
    """The bonus, already diminished if the action's is."""
    consequence: Public[EdgeStep]
    """The consequence, already lessened by a Reaction."""
    worsens: Public[bool]
    """Whether the GM is to say how the situation gets worse."""


def outcome_of(total: int) -> EdgeOutcome:
    if total >= PERFECT_FROM:
        return EdgeOutcome.PERFECT
    return EdgeOutcome.SUCCESS if total >= SUCCESS_FROM else EdgeOutcome.BAD


def danger_of(position: EdgePosition) -> EdgeStep:
    """The consequence of a bad outcome."""
    (consequence, _), *_ = _POSITIONS[position]
    return consequence


def verdict(
    action: EdgeAction, position: EdgePosition, outcome: EdgeOutcome, danger: EdgeStep | None = None
) -> EdgeVerdict:
    """`danger` is the consequence that a Reaction faces, where it is not the position's own."""
    consequence, bonus = _POSITIONS[position][list(EdgeOutcome).index(outcome)]
    if action is EdgeAction.REACTION:
        faced = danger or consequence
        consequence = (faced, faced.lessened, NONE)[list(EdgeOutcome).index(outcome)]
    return EdgeVerdict(
        action=action,
        position=position,
        outcome=outcome,
        bonus=bonus if action is EdgeAction.TAKE_A_RISK else bonus.lessened,
        consequence=consequence,
        worsens=position is EdgePosition.DOMINANT and outcome is EdgeOutcome.BAD,
    )
