"""What a Guide asks of an encounter, and how the line-ups that were found measure up to it."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from awen_core.characters.injury_families import InjurySpec
from awen_core.encounters.line_ups import Foe, LineUpShape
from awen_core.encounters.simulated_fight import SimulatedFight
from awen_core.names import percent
from awen_core.simulation.estimates import Estimate
from awen_core.simulation.fight import MAX_A_SIDE, MAX_ROUNDS, Fighter
from awen_core.simulation.fight_plan import Targeting
from awen_core.values import Value

MAX_TRIALS = 100_000

_FEWEST_OPTIONS = 3


def _is_a_chance(number: float) -> float:
    if not 0 <= number <= 1:
        raise ValueError("must be a chance from 0 to 1, such as 0.8 for 80%")
    return number


Chance = Annotated[
    float, AfterValidator(_is_a_chance), Field(json_schema_extra={"minimum": 0, "maximum": 1})
]


class EncounterOption(Value):
    """A line-up of foes, with figures from trials that played no part in choosing it."""

    shape: LineUpShape
    """What kind of line-up it is."""
    foes: tuple[Foe, ...]
    """The foes. They can be sent as they are in a fight, or to `placeLineUp`."""
    party_wins: Estimate
    """The chance that the party wins."""
    anyone_lost: Estimate
    """The chance that at least one of the party is out of play for ever."""
    on_target: bool
    """Whether `party_wins` is within `tolerance` of `win`."""
    within_risk: bool
    """Whether `anyone_lost` is no more than `risk`."""
    fight: SimulatedFight
    """The whole simulation that confirmed it, with its seed and the risk to each fighter."""

    @property
    def is_as_asked(self) -> bool:
        return self.on_target and self.within_risk


class EncounterFindings(Value):
    """Line-ups tuned to a party."""

    kind: str
    """The kind of job."""
    rules_version: str
    """The version of the rules that it followed."""
    met: bool
    """Whether any option is both on target and within the risk. If so, none is over the risk."""
    verdict: str
    """That in words. If the request cannot be met, it says why and what comes nearest."""
    options: tuple[EncounterOption, ...]
    """The line-ups, nearest to `win` first."""
    safer: EncounterOption | None
    """If no option is within the risk: the hardest line-up found that is, if there is one."""


class EncounterSpec(Value):
    """A fight to find foes for."""

    party: tuple[Fighter, ...] = Field(min_length=1, max_length=MAX_A_SIDE)
    """The side that acts first, in the order of their turns."""
    win: Chance = 0.8
    """The wanted chance that the party wins, from 0 to 1."""
    risk: Chance = 0.05
    """The highest chance to accept that any of the party is lost for ever. 1 accepts any."""
    tolerance: Chance = 0.05
    """How far from `win` a line-up can be and still be on target."""
    shapes: tuple[LineUpShape, ...] = Field(
        tuple(LineUpShape), min_length=1, max_length=len(LineUpShape)
    )
    """The kinds of line-up to try. By default, all of them."""
    max_foes: int = Field(MAX_A_SIDE, ge=1, le=MAX_A_SIDE)
    """The most foes in a line-up."""
    injury: InjurySpec | None = None
    """The family of injuries that both sides deal. By default, Wounded."""
    party_targets: Targeting = Targeting.SPREAD
    """Whom the party attack."""
    foes_target: Targeting = Targeting.SPREAD
    """Whom the foes attack."""
    max_rounds: int = Field(30, ge=1, le=MAX_ROUNDS)
    """A fight that outlasts this is undecided, and so not won."""
    trials: int = Field(5_000, ge=100, le=MAX_TRIALS)
    """How many trials confirm each line-up. A step of the search plays a quarter at most."""
    seed: int = Field(0, ge=0, le=2**31 - 1)
    """The same seed gives the same line-ups."""

    def miss(self, option: EncounterOption) -> float:
        return abs(option.party_wins.value - self.win)

    def findings(
        self, tuned: Sequence[EncounterOption], safer: EncounterOption | None, **heading: str
    ) -> EncounterFindings:
        """`tuned` are each shape's nearest to `win`, and `safer` the hardest within the risk."""
        is_new = safer and all(safer.foes != option.foes for option in tuned)
        safer = safer if is_new and safer and safer.within_risk else None
        found = [*tuned, *filter(None, [safer])]
        met = any(option.is_as_asked for option in found)
        ranked = sorted([o for o in found if o.within_risk] if met else tuned, key=self.miss)
        options = [o for place, o in enumerate(ranked) if o.on_target or place < _FEWEST_OPTIONS]
        safer = None if any(option.within_risk for option in options) else safer
        verdict = " ".join(self._verdict(options, safer))
        return EncounterFindings(
            met=met, verdict=verdict, options=tuple(options), safer=safer, **heading
        )

    def _verdict(
        self, options: list[EncounterOption], safer: EncounterOption | None
    ) -> Iterator[str]:
        wanted = f"wins about {percent(self.win)} of the time"
        if self.risk < 1:
            wanted += f", with a chance of {percent(self.risk)} or less of losing anyone for ever"
        if count := sum(option.is_as_asked for option in options):
            yield f"Against {'the nearest line-up' if count == 1 else f'{count} line-ups'},"
            yield f"this party {wanted}."
            return
        yield f"The target cannot be met: no line-up was found against which this party {wanted}."
        yield f"Against the nearest, it {_figures(options[0])}."
        if safer:
            yield f"Against the hardest that is within the risk, it {_figures(safer)}."
        elif not any(option.within_risk for option in options):
            yield "No line-up that was tried is within the risk."
        if options[0].on_target:
            yield "Accept more risk, or ask for more wins."


def _figures(option: EncounterOption) -> str:
    wins, lost = percent(option.party_wins.value), percent(option.anyone_lost.value)
    return f"wins {wins} of the time, and loses someone for ever in {lost} of fights"
