"""Everything that is written down about an exchange, from its declaration to its outcome."""

from enum import auto
from typing import Annotated, Self

from pydantic import Field

from awen_core.campaign.table import Table
from awen_core.campaign.visibility import Private, Public
from awen_core.catalog.entries import Sphere
from awen_core.catalog.mechanics import Preparation
from awen_core.catalog.triggers import Circumstance
from awen_core.characters.character import Character
from awen_core.characters.departed import Departed
from awen_core.characters.tactics import Manner as Manner
from awen_core.exchange.record.calls import Call
from awen_core.exchange.record.stakes import Stakes
from awen_core.values import Id, Name, Text, Value, Word

Face = Annotated[int, Field(ge=1, le=6)]
Handful = Annotated[tuple[Face, ...], Field(max_length=100)]


class Party(Word):
    """One of the two sides of an exchange."""

    ACTOR = auto()
    OPPOSITION = auto()

    @property
    def other(self) -> "Party":
        return Party.OPPOSITION if self is Party.ACTOR else Party.ACTOR


class Stage(Word):
    """How far an exchange has got."""

    RESPONDING = auto()
    CALLING = auto()
    ALLOCATING = auto()
    DONE = auto()
    CANCELLED = auto()
    UNDONE = auto()

    @property
    def is_before_the_roll(self) -> bool:
        return self in (Stage.RESPONDING, Stage.CALLING)

    @property
    def is_open(self) -> bool:
        return self in (Stage.RESPONDING, Stage.CALLING, Stage.ALLOCATING)


class CharacterRef(Value):
    """A character as an exchange remembers them, so that it reads the same after they are gone."""

    id: Id
    name: Name
    hidden: bool
    threat_hidden: bool = False

    def seen_by(self, table: Table) -> bool:
        character = table.find(Character, self.id)
        if character:
            return character.seen_by(table)
        return table.viewer.is_guide or not self._last_known(table).hidden

    def name_for(self, table: Table) -> str:
        """The name that they had while hidden may be a secret too, so the table gets today's."""
        if table.viewer.is_guide or not self.hidden:
            return self.name
        return (table.find(Character, self.id) or self._last_known(table)).name

    def shows_dice(self, table: Table) -> bool:
        """Whether the viewer may know how many dice they roll."""
        character = table.find(Character, self.id)
        if character:
            return character.seen_by(table) and character.shows_threat(table)
        last = self._last_known(table)
        return table.viewer.is_guide or not (last.hidden or last.threat_hidden)

    def _last_known(self, table: Table) -> "Departed | CharacterRef":
        return table.find(Departed, self.id) or self


class HelpRequest(Value):
    """Help that a side asks for: one of an ally, a creature, a familiar or a piece of gear."""

    ally: Id | None = None
    """A character who has set dice aside."""
    face: Face | None = None
    """Which of the ally's dice to take. By default, the highest that can be given."""
    creature: Id | None = None
    """A creature that serves, and rolls its threat along with the hand."""
    familiar_of: Id | None = None
    """A Corpselord or Beastlord, whose embodied familiar helps."""
    gear: Name | None = None
    """The id or name of an assistant among the side's own gear."""

    @property
    def giver(self) -> Id | None:
        """The character behind it."""
        return self.ally or self.creature or self.familiar_of


class Entry(Value):
    """Faces that the table rolled with its own dice."""

    faces: Handful
    """The dice in hand, without the place die or any help."""
    helpers: tuple[Handful, ...] = Field((), max_length=20)
    """The faces of each helper who rolls with the hand, in the order that `help` lists them."""


class Bonus(Value):
    """A place die or a boost, and where it comes from."""

    source: Name
    """The boon or the gear."""
    amount: int
    """Its face, or its number of successes."""
    gear: Id | None = None
    """If it comes from gear: the gear's id."""
    preparation: Preparation | None = None
    """If that gear is an alchemist's work: what it is."""


class Helper(Value):
    name: Name
    who: CharacterRef | None = None
    gear: Id | None = None
    dice: int = 0
    """Rolled with the hand. An ally's die was rolled earlier, so they have none."""
    rolled: tuple[int, ...] = ()
    gives: int | None = None
    is_creature: bool = False


class Pool(Value):
    """All that one side brings to the roll."""

    calls: tuple[Call, ...] = ()
    dice: int = 0
    place: Bonus | None = None
    boost: Bonus | None = None
    help: tuple[Helper, ...] = ()
    boons: tuple[Name, ...] = ()
    rolled: tuple[int, ...] = ()

    @property
    def faces(self) -> list[int]:
        """Every die that is compared, highest first."""
        fixed = [helper.gives for helper in self.help] + [self.place.amount if self.place else None]
        return sorted([*self.rolled, *filter(None, fixed)], reverse=True)


class Dropped(Value):
    """A call, some gear or a helper that a hand lost before the roll."""

    name: str
    call: Call | None = None
    helper: CharacterRef | None = None


class Hand(Value):
    """One side: a character, a bare threat or, with `family`, a character's injuries."""

    who: CharacterRef | None = None
    family: Name | None = None
    threat: int | None = None
    threat_hidden: bool = False
    action: Text = ""
    manner: Manner | None = None
    stakes: Stakes = Stakes()
    calls: tuple[Call, ...] = ()
    struck: tuple[Call, ...] = ()
    place_gear: Id | None = None
    boost_gear: Id | None = None
    help: tuple[HelpRequest, ...] = ()
    entered: Entry | None = None
    ready: bool = False
    needs_binding_praxis: bool = False
    """Whether a player staked a binding, so that a praxis which binds has to be called."""
    gear_names: tuple[tuple[Id, Name], ...] = ()
    """The chosen gear's names by id, for saying what has dropped out once it is gone."""
    bound_helpers: tuple[Id, ...] = ()
    """The creatures in `help` who help because they are bound."""
    dropped: tuple[Dropped, ...] = ()
    pool: Pool | None = None
    """Fixed by the roll. Until then it is worked out afresh from the sheets."""

    @property
    def is_character(self) -> bool:
        return bool(self.who and not self.family)

    def is_of(self, who: CharacterRef | None) -> bool:
        return bool(self.who and who and self.who.id == who.id)


class ScoringStep(Value):
    """One step in counting successes (ruling 14)."""

    party: Party
    source: Name
    successes: int
    boon: bool = True


class Effect(Value):
    """Something that the exchange did to someone. `text` follows their name."""

    who: CharacterRef
    text: str
    tells_margin: bool = False
    """Whether it gives the winner's successes away."""


class DeadHeat(Value):
    """A roll that tied all the way down, and was made again."""

    actor: tuple[int, ...]
    """The actor's faces."""
    opposition: tuple[int, ...]
    """The opposition's faces."""


class RollResult(Value):
    winner: Party
    margin: int
    """The successes from the comparison alone."""
    steps: tuple[ScoringStep, ...] = ()
    spread: bool = False
    """Whether Steel Defence limits the ratings that can be placed."""

    @property
    def successes(self) -> int:
        return self.steps[-1].successes if self.steps else self.margin

    @property
    def changes(self) -> list[ScoringStep]:
        """The steps that made a difference."""
        counts = [self.margin, *(step.successes for step in self.steps)]
        return [
            step for step, was in zip(self.steps, counts, strict=False) if step.successes != was
        ]


class ExchangeState(Value):
    stage: Public[Stage] = Stage.RESPONDING
    sphere: Public[Sphere | None] = None
    circumstances: Private[tuple[Circumstance, ...]] = ()
    """Those declared with the action."""
    response_circumstances: Private[tuple[Circumstance, ...]] = ()
    takes_turn: Private[bool] = False
    actor: Private[Hand]
    opposition: Private[Hand] = Hand()
    dead_heats: Private[tuple[DeadHeat, ...]] = ()
    result: Private[RollResult | None] = None
    effects: Private[tuple[Effect, ...]] = ()

    def hand(self, party: Party) -> Hand:
        return self.actor if party is Party.ACTOR else self.opposition

    def declared_by(self, party: Party) -> tuple[Circumstance, ...]:
        return self.circumstances if party is Party.ACTOR else self.response_circumstances

    def is_cast(self, party: Party) -> bool:
        """Whether a side's dice have been seen, so that only the Guide can change its hand."""
        return bool(self.dead_heats or self.hand(party).entered)

    def with_hand(self, party: Party, **changes: object) -> Self:
        return self.but(**{party.value: self.hand(party).but(**changes)})
