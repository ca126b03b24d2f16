"""Counting the trials of a fight in which any of the party is lost for ever. This loads numpy.

Each member's own risk does not give that figure, since a party tends to fall together.
"""

from operator import is_

from awen_core.catalog.costs import Span
from awen_core.simulation.batches import Mask
from awen_core.simulation.estimates import Entrant, Tally
from awen_core.simulation.specs import PreparedSimulation
from awen_core.simulation.trials import Trials


def play_counting_losses(
    fight: PreparedSimulation, party: int, trials: int, seed: tuple[int, int]
) -> Tally:
    """A fight's usual tally, with one more ending that overlaps the rest: "lost"."""

    class CountingTrials(Trials):
        def retire(self, mask: Mask) -> None:
            lost = self.where(is_, self["worst"][:, :party], Span.EVER).any(axis=1)
            self.count("lost", mask & lost, self.all(0))
            super().retire(mask)

    batch = CountingTrials(fight.roster, trials, seed)
    fight.play(batch)
    members = (Entrant(name=m.sheet.name, character=m.contender.character) for m in batch.members)
    return Tally(members=tuple(members), trials=trials, counts=batch.counts)
