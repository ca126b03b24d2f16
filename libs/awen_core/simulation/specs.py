"""What every simulation has in common: how it is asked for, staged, run and reported."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from pydantic import Field

from awen_core.refusals import TooCostly
from awen_core.simulation.contenders import Contender
from awen_core.simulation.estimates import Entrant, Method, Tally
from awen_core.simulation.policies import Policies
from awen_core.simulation.roster import Roster
from awen_core.simulation.snapshot import Snapshot
from awen_core.values import Id, Value

if TYPE_CHECKING:
    from awen_core.simulation.trials import Trials

MAX_TRIALS = 1_000_000
MAX_DAYS = 2_000


class Findings(Value):
    """What every simulation reports."""

    asides: ClassVar[frozenset[str]] = frozenset()
    """The chances that overlap with others. The rest are endings, and sum to 1."""

    kind: str
    """The kind of job."""
    rules_version: str
    """The version of the rules that it followed."""
    method: Method
    """Whether the figures are exact, to the precision of a float, or sampled."""
    trials: int | None
    """If they are sampled: how many trials were played."""
    seed: int | None
    """If they are sampled: the seed."""
    policies: tuple[Policies, ...] | None = None
    """What each contender chose to do. None in a result from rules version 2 or earlier."""


F = TypeVar("F", bound=Findings)


@dataclass(frozen=True)
class PreparedSimulation:
    """A simulation that the rules have accepted."""

    roster: Roster
    play: Callable[["Trials"], None]
    """Plays every trial to its end."""
    policies: tuple[Policies, ...] | None = None

    def run(self, method: Method | None, trials: int, seed: tuple[int, int]) -> Tally:
        """With no method: exactly if the states are few, and otherwise by sampling."""
        from awen_core.simulation.batches import TooManyStates
        from awen_core.simulation.trials import Trials

        def played(count: int | None) -> Tally:
            batch = Trials(self.roster, count, seed)
            self.play(batch)
            members, policies = self._entrants(), self.policies
            return Tally(members=members, trials=count, counts=batch.counts, policies=policies)

        try:
            return played(trials if method is Method.SAMPLED else None)
        except TooManyStates:
            if method is Method.EXACT:
                raise TooCostly(
                    "There are too many states for an exact answer. Leave out `method` to sample."
                ) from None
        return played(trials)

    def _entrants(self) -> tuple[Entrant, ...]:
        members = self.roster.members
        return tuple(Entrant(name=m.sheet.name, character=m.contender.character) for m in members)


class Sampling(Value):
    """How to reach an answer."""

    method: Method | None = None
    """By default, the answer is exact where the states are few and sampled where they are not."""
    trials: int = Field(10_000, ge=1, le=MAX_TRIALS)
    """How many trials to play, if it is sampled."""
    seed: int = Field(0, ge=0, le=2**31 - 1)
    """The same seed gives the same sample."""


class SimulationSpec(Sampling, Generic[F]):
    """A conflict to simulate."""

    @abstractmethod
    def contenders(self) -> Iterable[Contender]: ...

    def under_way(self) -> tuple[Id | None, Id | None]:
        """The project and the rune duel that it takes up from a campaign."""
        return None, None

    @abstractmethod
    def length(self) -> int:
        """The most rounds or days in one trial."""

    def plays(self) -> int:
        """How many times over its trials may be played, to compare ways of placing."""
        return 1

    def chosen(self, tally: Tally) -> Tally:
        """Which to report, of a whole job's tally and its alternatives."""
        return tally

    @abstractmethod
    def prepare(self, snapshot: Snapshot) -> PreparedSimulation:
        """Refuses whatever the rules would not allow."""

    @abstractmethod
    def findings(self, heading: Findings, tally: Tally) -> F: ...
