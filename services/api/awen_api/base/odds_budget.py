"""The limit on the time that one request may spend working out odds."""

from awen_api.base.budget import checkpoint
from awen_core.odds import Odds, Side, estimated_seconds, exchange_odds
from awen_core.odds.report import OddsReport
from awen_core.refusals import TooCostly

SECONDS_A_REQUEST = 0.25
MAX_QUESTIONS = 10


class OddsBudget:
    """The work that one request may ask for, however many times it asks."""

    def __init__(self) -> None:
        self._seconds, self._questions = SECONDS_A_REQUEST, MAX_QUESTIONS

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
