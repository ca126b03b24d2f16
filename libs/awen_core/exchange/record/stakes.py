"""What each side of an exchange gets if it wins (section 6, "Outcomes")."""

from enum import auto
from typing import Self

from pydantic import model_validator

from awen_core.characters.injury_families import InjurySpec
from awen_core.values import Id, Value, Word


class Outcome(Word):
    """What a win does. HOLD_OFF and LOCK_OUT come with a roll against injuries, undeclared."""

    YES_OR_NO = auto()
    INJURE = auto()
    HEAL = auto()
    PROGRESS = auto()
    DUEL = auto()
    CURSE = auto()
    OUT_OF_PLAY = auto()
    HOLD_OFF = auto()
    LOCK_OUT = auto()


_NEEDS = {
    Outcome.INJURE: {"injury"},
    Outcome.HEAL: {"injury"},
    Outcome.PROGRESS: {"project"},
    Outcome.DUEL: {"duel"},
}


class Stakes(Value):
    """What one side gets if it wins."""

    outcome: Outcome = Outcome.YES_OR_NO
    """What the win does."""
    injury: InjurySpec | None = None
    """For INJURE and HEAL: the family of injuries."""
    project: Id | None = None
    """For PROGRESS: the project."""
    duel: Id | None = None
    """For DUEL: the rune duel."""

    @property
    def harm(self) -> InjurySpec | None:
        """The injuries that a win inflicts."""
        return self.injury if self.outcome is Outcome.INJURE else None

    @property
    def healed(self) -> InjurySpec | None:
        """The injuries that a win removes."""
        return self.injury if self.outcome is Outcome.HEAL else None

    @property
    def is_harmful(self) -> bool:
        return self.outcome in (Outcome.INJURE, Outcome.CURSE, Outcome.OUT_OF_PLAY)

    @model_validator(mode="after")
    def _names_its_object(self) -> Self:
        given = {field for field in ("injury", "project", "duel") if getattr(self, field)}
        needed = _NEEDS.get(self.outcome, set())
        for field in sorted(given ^ needed):
            verb = "needs its" if field in needed else "takes no"
            raise ValueError(f"the outcome {self.outcome.name} {verb} {field}")
        return self
