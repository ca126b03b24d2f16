"""Advice that is worked out at once, within the request's budget for odds."""

from collections.abc import Callable
from inspect import getdoc
from typing import Any, get_type_hints

from awen_api.graph.types import Fields, Info, Resolver, declare, input_argument
from awen_core.advice.placements import placements
from awen_core.advice.purchases import best_purchases
from awen_core.advice.rolls import planned_odds
from awen_core.advice.threats import nearest_threat


def _advice(name: str, advise: Callable[..., object]) -> Resolver:
    """A query that calls `advise(table, question, odds)`."""
    hints = get_type_hints(advise)

    def resolve(info: Info, input: Any) -> object:
        context = info.context
        context.odds_budget.count_question()
        return advise(context.table, input, context.odds_budget.odds)

    answer, question = hints["return"], input_argument(hints["question"], "The question.")
    return declare(resolve, name, getdoc(advise) or getdoc(answer), answer | None, input=question)


FIELDS: Fields = {
    "Query": (
        _advice("planned_odds", planned_odds),
        _advice("threat_advice", nearest_threat),
        _advice("purchase_advice", best_purchases),
        _advice("placement_advice", placements),
    )
}
