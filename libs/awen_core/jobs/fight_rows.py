"""One row of a table of fights."""

from typing import Self

from pydantic_core import to_json

from awen_core.jobs.simulations import FightJob
from awen_core.simulation.contenders import WOUNDED
from awen_core.simulation.estimates import Method
from awen_core.simulation.fight import Fighter, FightFindings
from awen_core.values import Value

RANGED = ("dice", "count", "place", "boost", "placing")
"""The fields of a fighter that a table can range over."""

_IN_OTHER_COLUMNS = {"kind", "seen", "party", "foes", "method", "trials", "seed"}


class FightRow(Value):
    """How one fight of a table is likely to go. Chances run from 0 to 1."""

    party: str
    """The whole party, such as `dice=4,count=2/dice=3,name=Hel`."""
    foes: str
    """All the foes, in the same form."""
    settings: str
    """The fight's other fields, in the same form: `injury=Wounded` and so on."""
    party_dice: int | None
    """The plain dice of the fighter whom the party's ranges apply to."""
    party_count: int
    """How many there are of that fighter."""
    party_place: int | None
    """The face of their place die."""
    party_boost: int | None
    """The successes of their boost."""
    party_placing: str
    """How they place injuries."""
    foe_dice: int | None
    """The plain dice of the fighter whom the foes' ranges apply to."""
    foe_count: int
    """How many there are of that fighter."""
    foe_place: int | None
    """The face of their place die."""
    foe_boost: int | None
    """The successes of their boost."""
    foe_placing: str
    """How they place injuries."""
    method: Method
    """Whether the figures are exact or sampled. In an exact row, an interval has no width."""
    trials: int | None
    """If they are sampled: how many trials were played."""
    seed: int | None
    """If they are sampled: the seed."""
    party_wins: float
    """The chance that the party wins."""
    party_wins_low: float
    """The bottom of its 95% confidence interval."""
    party_wins_high: float
    """The top of that interval."""
    foes_win: float
    """The chance that the foes win."""
    foes_win_low: float
    """The bottom of its 95% confidence interval."""
    foes_win_high: float
    """The top of that interval."""
    all_fall: float
    """The chance that the last of both sides go out in the same round."""
    all_fall_low: float
    """The bottom of its 95% confidence interval."""
    all_fall_high: float
    """The top of that interval."""
    undecided: float
    """The chance that both sides still stand at the end."""
    undecided_low: float
    """The bottom of its 95% confidence interval."""
    undecided_high: float
    """The top of that interval."""
    worst_risk: float
    """The chance that the party's most endangered fighter is put out of play for ever."""
    worst_risk_low: float
    """The bottom of its 95% confidence interval."""
    worst_risk_high: float
    """The top of that interval."""
    rounds: float | None = None
    """The mean length of the decided fights. None if none is decided."""
    rounds_low: float | None = None
    """The bottom of its 95% confidence interval."""
    rounds_high: float | None = None
    """The top of that interval."""

    @classmethod
    def about(cls, fight: FightJob, ours: Fighter, theirs: Fighter, found: FightFindings) -> Self:
        """`ours` and `theirs` are the fighters whom the ranges apply to."""
        settings = fight.but(injury=fight.injury or WOUNDED)
        fields: dict[str, object] = {
            "party": _side_label(fight, fight.party),
            "foes": _side_label(fight, fight.foes),
            "settings": _label(settings.model_dump(mode="json", exclude=_IN_OTHER_COLUMNS)),
        }
        for side, fighter in (("party", ours), ("foe", theirs)):
            fields |= {f"{side}_{name}": getattr(fighter, name) for name in RANGED}
        estimates = {
            "party_wins": found.party_wins,
            "foes_win": found.foes_win,
            "all_fall": found.all_fall,
            "undecided": found.undecided,
            "worst_risk": max((risk.ever for risk in found.party), key=lambda ever: ever.value),
            "rounds": found.rounds and found.rounds.mean,
        }
        for name, each in estimates.items():
            if each:
                fields |= {name: each.value, f"{name}_low": each.low, f"{name}_high": each.high}
        return cls.model_validate(found.model_dump(include={"method", "trials", "seed"}) | fields)


def _side_label(fight: FightJob, fighters: tuple[Fighter, ...]) -> str:
    names: dict[object, str] = {sheet.id: sheet.name for sheet in fight.seen.characters}
    named = (each.but(name=each.name or names.get(each.character)) for each in fighters)
    return "/".join(_label(each.model_dump(mode="json", exclude_defaults=True)) for each in named)


def _label(fields: dict[str, object]) -> str:
    """It starts with a field's name, so a spreadsheet takes no one's name for a formula or date.

    It has no double quotes, since readers that guess a CSV's dialect guess from the first file.
    """
    pairs = (f"{name}={_text(value)}" for name, value in fields.items() if value is not None)
    return ",".join(pairs).replace('"', "'")


def _text(value: object) -> str:
    if isinstance(value, dict):
        value = [*filter(None, value.values())]
    if isinstance(value, list):
        return "+".join(map(_text, value))
    return value if isinstance(value, str) else to_json(value).decode()
