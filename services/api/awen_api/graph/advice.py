"""Advice that is worked out at once, within the request's budget for odds."""

from collections.abc import Callable
from inspect import getdoc
from typing import Any, get_type_hints

from awen_api.graph.types import Fields, Info, Resolver, declare, input_argument
from awen_core.advice.purchases import best_purchases
from awen_core.advice.rolls import planned_odds
from awen_core.advice.threats import nearest_threat
from awen_core.simulation.fight_advice import placement_advice


def _advice(name: str, advise: Callable[..., object]) -> Resolver:
    """A query that calls `advise(table, question, odds)`, with an `allowance` if it takes one."""
    hints = get_type_hints(advise)

    def resolve(info: Info, input: Any) -> object:
        budget = info.context.odds_budget
        budget.count_question()
        more = [budget.for_fights()] if "allowance" in hints else []
        return advise(info.context.table, input, budget.odds, *more)

    answer, question = hints["return"], input_argument(hints["question"], "The question.")
    return declare(resolve, name, getdoc(advise) or getdoc(answer), answer | None, input=question)


FIELDS: Fields = {
    "Query": (
        _advice("planned_odds", planned_odds),
        _advice("threat_advice", nearest_threat),
        _advice("purchase_advice", best_purchases),
        _advice("placement_advice", placement_advice),
    )
}
