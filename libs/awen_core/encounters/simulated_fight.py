"""A fight's result, as a part of another job's."""

from awen_core.simulation.fight import FightFindings


class SimulatedFight(FightFindings):
    """The simulation behind an encounter or a forecast, with the fields of a fight's result."""
