"""Both sides of an exchange as one flat record, which suits a query string."""

from pydantic import Field

from awen_core.odds.report import Face, HelperDice
from awen_core.odds.side import MAX_BOOST, MAX_DICE, MAX_HELPERS, Side
from awen_core.values import Value


class OddsRequest(Value):
    """What the actor brings, and what is against them."""

    dice: int = Field(ge=0, le=MAX_DICE)
    """The actor's dice in hand."""
    against: int = Field(ge=0, le=MAX_DICE)
    """The opposition's dice in hand."""
    place: Face | None = None
    """The face of the actor's place die."""
    helpers: list[HelperDice] = Field([], max_length=MAX_HELPERS)
    """The dice of each of the actor's helpers."""
    given: list[Face] = Field([], max_length=6)
    """Faces that the actor's allies have set aside."""
    boost: int = Field(0, ge=0, le=MAX_BOOST)
    """Successes added if the actor wins."""
    against_place: Face | None = None
    """The face of the opposition's place die."""
    against_helpers: list[HelperDice] = Field([], max_length=MAX_HELPERS)
    """The dice of each of the opposition's helpers."""
    against_given: list[Face] = Field([], max_length=6)
    """Faces that the opposition's allies have set aside."""
    against_boost: int = Field(0, ge=0, le=MAX_BOOST)
    """Successes added if the opposition wins."""

    def sides(self) -> tuple[Side, Side]:
        actor = Side(self.dice, self.place, self.helpers, self.given, self.boost)
        extras = self.against_place, self.against_helpers, self.against_given
        return actor, Side(self.against, *extras, self.against_boost)
