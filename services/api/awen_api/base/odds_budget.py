"""The limit on the time that one request may spend working out odds."""

from awen_api.base.budget import checkpoint, leave_event_loop
from awen_core.odds import Odds, Side, estimated_seconds, exchange_odds
from awen_core.odds.report import OddsReport
from awen_core.refusals import TooCostly
from awen_core.simulation.allowance import Allowance

SECONDS_A_REQUEST = 0.25
SECONDS_FOR_FIGHTS = 2.0
MAX_QUESTIONS = 10


class OddsBudget:
    """The work that one request may ask for, however many times it asks."""

    def __init__(self) -> None:
        self._seconds, self._questions = SECONDS_A_REQUEST, MAX_QUESTIONS
        self._for_fights = Allowance(SECONDS_FOR_FIGHTS, checkpoint)

    def for_fights(self) -> Allowance:
        """What is left for looking ahead through whole fights, which may have to load numpy."""
        leave_event_loop()
        return self._for_fights

    def odds(self, actor: Side, opposition: Side) -> Odds:
        self.spend(estimated_seconds(actor, opposition))
        return exchange_odds(actor, opposition)

    def report(self, actor: Side, opposition: Side) -> OddsReport:
        return OddsReport.from_odds(self.odds(actor, opposition))

    def count_question(self) -> None:
        self._questions -= 1
        if self._questions < 0:
            raise TooCostly(f"One request can ask for {MAX_QUESTIONS} pieces of advice at most.")

    def spend(self, seconds: float) -> None:
        checkpoint()
        self._seconds -= seconds
        if self._seconds < 0:
            raise TooCostly(
                "These odds are too costly to work out at once. "
                "Submit them as an odds_table job, at POST /v1/jobs."
            )
